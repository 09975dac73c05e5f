"""Sources: a submitted file, with its language and any files that it needs."""

import codecs
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from rulejudge.runtime.files import decode
from rulejudge.runtime.ipython_code import needs_ipython, with_magics_restored
from rulejudge.runtime.language import Language

MAX_SOURCE_BYTES = 32 * 2**20
MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1251", "replace") for byte in range(128, 256)}
"""A character for each byte that is not UTF-8. Each has its own, so names that differ stay different."""
LIBRARY_NAME = re.compile(r"[\w@][\w@./+-]{0,99}")
READS_INPUT = re.compile(
    r"(?i)stdin|\binput\s*\(|input\.txt(?!\W{3,6}w\W)|fileinput|\b(?:open|readFileSync|read)\(\s*0|\bcin\b|scan[f(]"
    r"|getchar|System\.in\b|Console\.(?:Read|In\b|OpenStandardInput)|fmt\.F?scan|\breadln\b"
)
DECLARED_NAME = re.compile(r"\b(?:package|namespace|mod)[ \t]+(\w+)")


@dataclass(frozen=True)
class Source:
    language: Language
    suffix: str
    content: bytes
    path: str = ""
    """The main file's path among the others. A lone file has none, and gets a name of ours."""
    others: Mapping[str, bytes] = field(default_factory=dict)
    links: Sequence[Sequence[str]] = ((),)
    """The sets of other files that are built with the main one in turn, until a build succeeds."""
    entry: str = ""
    """The main file's name in a student's work, where it had to be found."""
    launched: str = ""
    """The file among the others that the main file starts, where that is a launcher of ours."""

    def text(self) -> str:
        return as_text(self.content)

    def all_text(self) -> str:
        """The code of all the files."""
        return "\n".join(map(as_text, [self.content, *self.code().values()]))

    def code(self) -> dict[str, bytes]:
        """The other files that are in the language."""
        return {name: each for name, each in self.others.items() if is_code(name, self.language)}

    @property
    def runs_in_ipython(self) -> bool:
        """Whether it is a notebook or an exported script, or imports one that asks for IPython."""
        if self.suffix != ".py" or self.language.keep:
            return False
        return needs_ipython(self.content) or any(b"\nget_ipython()" in each for each in self.code().values())

    def libraries(self) -> tuple[str, ...]:
        """The libraries that the code imports, less the student's own modules.

        A group of the language's pattern may hold a list, as in `import a, b as c`.
        """
        text = self.all_text()
        matches = re.finditer(self.language.imports, text, re.MULTILINE) if self.language.imports else ()
        items = (item for match in matches for group in match.groups("") for item in group.split(","))
        names = {name[0]: None for item in items if (name := LIBRARY_NAME.match(item.strip()))}
        # A fault in a student's own module must not pass for a missing library.
        own = {part for name in (self.path, *self.others) for part in re.split(r"[/.]", name.lower())}
        own.update(DECLARED_NAME.findall(text.lower()) if self.others else ())
        return tuple(name for name in names if name.lower().partition(".")[0] not in own)


def as_text(content: bytes) -> str:
    return content.decode(errors="surrogateescape").translate(STRAY_BYTES)


def is_code(name: str, language: Language) -> bool:
    return PurePath(name).suffix.lower() in map(str.lower, language.suffixes + language.links)


def unmarked(content: bytes) -> bytes:
    """The content in UTF-8 if it has a byte order mark. Compilers refuse UTF-16, and some refuse any mark."""
    return decode(content).encode() if content.startswith(MARKS) else content


def source_of(language: Language, name: PurePath, content: bytes) -> Source:
    suffix = name.suffix if name.suffix in language.suffixes else name.suffix.lower()
    # A user's command may be given a binary.
    content = unmarked(content) if language.suffixes else content
    return Source(language, suffix, with_magics_restored(content) if suffix == ".py" else content)
