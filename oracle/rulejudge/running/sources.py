"""A source is a submitted file, with its language."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rulejudge.errors import InputError
from rulejudge.files import StrPath, decode, read_bytes
from rulejudge.running.languages import Language, language_of, load_languages
from rulejudge.running.settings import MB

MAX_SOURCE_BYTES = 32 * MB
MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1251", "replace") for byte in range(128, 256)}
"""Each byte has a character of its own, so names that differ stay different."""
LIBRARY_NAME = re.compile(r"[\w@][\w@./+-]{0,99}")


@dataclass(frozen=True)
class Source:
    language: Language
    suffix: str
    content: bytes

    def text(self) -> str:
        return self.content.decode(errors="surrogateescape").translate(STRAY_BYTES)

    def libraries(self) -> tuple[str, ...]:
        """A group of the language's pattern may hold a list, as in `import a, b as c`."""
        matches = (
            re.finditer(self.language.imports, self.text(), re.MULTILINE) if self.language.imports else ()
        )
        items = (item for match in matches for group in match.groups("") for item in group.split(","))
        return tuple({name[0]: None for item in items if (name := LIBRARY_NAME.match(item.strip()))})


def read_source(path: StrPath, languages: Sequence[Language] | None = None) -> Source:
    file = Path(path)
    if not file.is_file():
        raise InputError(f"{path}: {'not a file' if file.exists() else 'no such file'}")
    language = language_of(file, languages or load_languages())
    if not language:
        raise InputError(f"{path}: no language has the suffix {file.suffix!r}; use --command or --languages")
    if file.stat().st_size > MAX_SOURCE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_SOURCE_BYTES // MB} MB")
    content = read_bytes(file)
    # Compilers refuse UTF-16, and some refuse any mark. A user's command may be given a binary, though.
    if language.suffixes and content.startswith(MARKS):
        content = decode(content).encode()
    return Source(language, file.suffix if file.suffix in language.suffixes else file.suffix.lower(), content)
