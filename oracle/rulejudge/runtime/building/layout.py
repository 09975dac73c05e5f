"""From a student's work and its main file to a source: which files it needs, and where they lie."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from rulejudge.runtime.building.adapters import ADAPTERS
from rulejudge.runtime.building.imports import STREAM_FILES, References, loading_statements, reachable
from rulejudge.runtime.building.sources import Source, as_text, is_code, source_of
from rulejudge.runtime.building.work import Work
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.functions.launch import DRIVER_FOLDER
from rulejudge.runtime.ipython_code import RUNNER_FOLDER
from rulejudge.runtime.language import Language
from rulejudge.runtime.messages import Message

INCLUDED = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<](?:[^">\n]*[/\\])?([^">\n/\\]*)', re.MULTILINE)
MAX_NAME_BYTES = 200
MAX_PATH_BYTES = 1000


def source_from(references: References, main: str, unnamed: Iterable[str]) -> Source:
    """The program that `main` starts. It gets the `unnamed` files, besides those that it names."""
    work = references.work
    language = work.code[main]
    source = replace(source_of(language, PurePosixPath(main), work.read(main)), entry=work.shown[main])
    files, links = _needed(references, main, unnamed)
    if len(files) == 1:
        return source
    root = _root(files, main, language)
    source = replace(
        source,
        path=main.removeprefix(root),
        others={name.removeprefix(root): content for name, content in files.items() if name != main},
        links=[[name.removeprefix(root) for name in names] for names in links],
    )
    source = ADAPTERS.get(source.suffix, lambda source: source)(source)
    _check_names(source)
    return source


def linkable(work: Work, main: str) -> list[str]:
    """The files that a compiler could be given with the main one."""
    return [name for name in work.code if PurePosixPath(name).suffix.lower() in work.code[main].links]


def _needed(
    references: References, main: str, unnamed: Iterable[str]
) -> tuple[dict[str, bytes], list[list[str]]]:
    """The program's files, and the sets of them to try linking."""
    work, language = references.work, references.work.code[main]

    def step(name: str) -> list[str]:
        modules = references.modules(name, language) if language.suffixes else []
        return [*modules, *references.spelled(name), *references.companions(name, language)]

    sources = linkable(work, main)
    named = reachable([main], step)
    needed = reachable(dict.fromkeys([*named, *unnamed]), step)
    files = {name: work.read(name) for name in needed}
    # Windows finds "Boost.h" under any case.
    for name in needed:
        for other, spelling in references.spelled(name).items():
            if other not in work.code and PurePosixPath(other).name not in references.text(name):
                files.setdefault(str(PurePosixPath(other).with_name(spelling)), files[other])

    included = {each.lower() for name in needed for each in INCLUDED.findall(references.text(name))}
    units = [
        name for name in needed[1:] if name in sources and PurePosixPath(name).name.lower() not in included
    ]
    plain = [name for name in units if not references.has_main(name)]
    # A file that was left over may not compile, and one with a `main` of its own may be needed all the same.
    sets = [plain, [name for name in plain if name in named], units]
    return files, [list(each) for each in dict.fromkeys(map(tuple, sets))]


def _root(files: dict[str, bytes], main: str, language: Language) -> str:
    """The folder to run in: the deepest that holds all the program's files, unless they name that folder."""
    root = PurePosixPath(posixpath.commonpath([posixpath.dirname(name) for name in files]))
    text = "\n".join(as_text(content) for name, content in files.items() if is_code(name, language))
    if language.uses:
        loads = loading_statements(text, language)
        is_relative = root == PurePosixPath(main).parent and re.search(r"\bfrom[ \t]+\.", loads)
        named = [
            folder
            for folder in (root, *root.parents)
            if folder.name and re.search(rf"(?<!\w){re.escape(folder.name)}([./]\w| import\b)", loads)
        ]
        root = named[-1].parent if named else root.parent if is_relative else root
    return f"{root}/" if root.name else ""


def _check_names(source: Source) -> None:
    """Refuse names that a zip can hold and no folder can."""
    names = {source.path, *source.others}
    reserved = {*names, *STREAM_FILES, RUNNER_FOLDER, DRIVER_FOLDER, source.language.keep}
    for name in sorted(names):
        raw = name.encode(errors="replace")
        if len(raw) > MAX_PATH_BYTES or max(map(len, raw.split(b"/"))) > MAX_NAME_BYTES:
            raise InputError(Message("the name {name}... is too long", name=name[:50]))
        if clash := reserved.intersection(map(str, PurePosixPath(name).parents)):
            raise InputError(Message("the folder {name} has a name that a file needs", name=min(clash)))
