"""Which of a student's files need which, as far as their text shows it."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import PurePosixPath

from rulejudge.runtime.building.sources import as_text, is_code
from rulejudge.runtime.building.work import Work
from rulejudge.runtime.java import COMMENT_OR_LITERAL
from rulejudge.runtime.language import Language

WORD = re.compile(r"\w+")
FILE_NAME = re.compile(r"""[^\s"'`<>(){}/\\,;:=]+""")
QUOTED_NAME = re.compile(r"""(?<=["'/\\])[^"'/\\\n]{1,100}(?=["'])""")
FOLDER_NAME = re.compile(r'\b(\w+)(?:[./\\"]|::| import\b)')
STAND_FOR_FOLDER = ("__init__", "index", "mod")
STREAM_FILES = ("input.txt", "output.txt")
"""The files that the judge provides, so a student's own copies are left out."""


class References:
    def __init__(self, work: Work) -> None:
        self.work = work
        self._by_name: dict[str, list[str]] = {}
        for name in sorted(work.shown):
            self._by_name.setdefault(PurePosixPath(name).name.lower(), []).append(name)
        self._module_words = {name: _module_words(name) for name in work.code}
        # Each file is searched once, however many programs hold it.
        self.text, self.has_main = cache(self._text), cache(self._has_main)
        self.modules, self.spelled = cache(self._modules), cache(self._spelled)

    def _text(self, name: str) -> str:
        return as_text(self.work.read(name))

    def _has_main(self, name: str) -> bool:
        language = self.work.code.get(name)
        if not (language and language.main):
            return False
        # Students leave an earlier `main` behind in a comment.
        code = self.text(name) if language.uses else COMMENT_OR_LITERAL.sub(" ", self.text(name))
        return bool(re.search(language.main, code, re.MULTILINE))

    def _modules(self, name: str, language: Language) -> list[str]:
        """The sources that a file loads or, where its language has no statement for that, names."""
        text = loading_statements(self.text(name), language) if language.uses else self.text(name)
        words = set(WORD.findall(text.lower()))
        named = [
            other
            for other, needed in self._module_words.items()
            if needed and needed <= words and is_code(other, language)
        ]
        return [each for each in nearest(named, name, text) if each != name]

    def _spelled(self, name: str) -> dict[str, str]:
        """The files that a file names in full, as headers and data are, each with the form used there."""
        text = self.text(name)
        found: dict[str, str] = {}
        for spelling in sorted({*FILE_NAME.findall(text), *QUOTED_NAME.findall(text)}):
            if "." in spelling and spelling.lower() not in STREAM_FILES:
                found |= dict.fromkeys(self._by_name.get(spelling.lower(), ()), spelling)
        return {each: found[each] for each in nearest(found, name, text) if each != name}

    def companions(self, name: str, language: Language) -> list[str]:
        paths = (folder / each for folder in PurePosixPath(name).parents for each in language.companions)
        return [str(path) for path in paths if str(path) in self.work.shown]


def loading_statements(text: str, language: Language) -> str:
    return "\n".join(match[0].strip() for match in re.finditer(language.uses, text, re.MULTILINE))


def reachable(starts: Iterable[str], step: Callable[[str], Iterable[str]]) -> list[str]:
    found = list(starts)
    seen = set(found)
    for name in found:
        found += (new := [each for each in dict.fromkeys(step(name)) if each not in seen])
        seen.update(new)
    return found


def nearest(names: Iterable[str], user: str, text: str) -> list[str]:
    """The names, less the far copies of a file that the work holds twice.

    Of files with one name, one that is far from `user` counts only if its folder is named.
    """
    names = list(names)
    if len({name.rpartition("/")[2] for name in names}) == len(names):
        return names
    paths = {name: PurePosixPath(name) for name in names}
    above = set(PurePosixPath(user).parents)
    closeness = {name: len(above.intersection(path.parents)) for name, path in paths.items()}
    best: dict[str, int] = {}
    for name, path in paths.items():
        best[path.name] = max(best.get(path.name, 0), closeness[name])
    far = {name for name, path in paths.items() if closeness[name] < best[path.name]}
    folders = set(FOLDER_NAME.findall(text)) if far else set()
    # Where the two copies have the same folders, the name of one tells nothing.
    taken = {path.parts[-2:] for name, path in paths.items() if name not in far}
    return [
        name
        for name, path in paths.items()
        if name not in far or (path.parent.name in folders and path.parts[-2:] not in taken)
    ]


def _module_words(name: str) -> set[str]:
    path = PurePosixPath(name.lower())
    stem = (
        path.parent.name if path.stem in STAND_FOR_FOLDER and path.parent.name.isidentifier() else path.stem
    )
    return set(WORD.findall(stem))
