"""Finding the file that starts a student's program. A wrong guess fails right work, so none is made."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from rulejudge.runtime.building.imports import References, reachable
from rulejudge.runtime.building.sources import READS_INPUT
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.functions.definitions import defined_names
from rulejudge.runtime.messages import Message
from rulejudge.runtime.notebooks import is_notebook

SIDE_WORDS = re.compile(
    r"tests?|tester|conftest|gen|generate|generator|check|checker|stress|brute|plots?|report|setup|bench"
    r"|benchmark|demo|old|backup"
)
RIVAL_WORDS = {"main", "final", "new", "fixed", "latest", "last", "correct", "v", "solution", "sol"}
NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
NAMES_SHOWN = 6


def find_entry(references: References, patterns: Sequence[str], asks_for: Sequence[str] = ()) -> str:
    """The file that starts the program or, with `asks_for`, the one that defines most of those names.

    Each rule in turn keeps the files that meet it, unless none does.
    """
    work = references.work
    names = [
        name
        for name, language in work.code.items()
        if work.read(name).strip() and PurePosixPath(name).name not in language.companions
    ]
    if not names:
        raise InputError(work.faults[0] if work.faults else _nothing_to_run(references))
    programs = {name: _program(references, name) for name in names}
    loaded = {each for name in names if work.code[name].uses for each in programs[name][1:]}
    readers = {name for name in set().union(*programs.values()) if READS_INPUT.search(references.text(name))}

    def keep(rule: Callable[[str], object]) -> None:
        names[:] = list(filter(rule, names)) or names

    def starts(name: str) -> bool:
        language = work.code[name]
        return references.has_main(name) or (name not in loaded if language.uses else not language.main)

    def reads(name: str) -> bool:
        return not readers.isdisjoint(programs[name])

    own = definitions(references, asks_for)
    offered = {name: set().union(*(own.get(each, ()) for each in programs[name])) for name in names}

    def keep_most(found: Mapping[str, Collection[str]]) -> None:
        most = max(len(found.get(name, ())) for name in names)
        keep(lambda name: len(found.get(name, ())) == most)

    if asks_for:
        keep(own.__contains__)
        keep(offered.get)
    else:
        keep(starts)
        keep(reads)
    # A pattern applies to the whole class, and one student's entry may be another's library.
    for pattern in patterns:
        if chosen := [name for name in names if _matches(work.shown[name], pattern)]:
            names[:] = chosen
            break
    if asks_for:
        keep(lambda name: "checkpoint" not in _words(name))
        keep_most(offered)
        keep_most(own)
    keep(lambda name: not is_side_file(name))
    # A script with a notebook's name was exported from it.
    notebooks = {name for name in names if is_notebook(work.shown[name])}
    scripts = {_title(name) for name in names if name not in notebooks}
    keep(lambda name: name not in notebooks or _title(work.shown[name]) not in scripts)
    # A notebook may write the program to a file, and start it with %run.
    started = {each for name in notebooks for each in references.spelled(name) if each in programs[name]}
    keep(lambda name: name not in started & work.written)
    copies = {
        frozenset(tuple(work.read(each).strip().splitlines()) for each in programs[name]): name
        for name in reversed(names)
    }
    keep(lambda name: name in copies.values())
    # The usual name decides, but not beside "main2", "final" or another "main".
    mains = [name for name in names if RIVAL_WORDS.intersection(_words(PurePosixPath(name).stem))]
    keep(lambda name: mains == [name] and _is_main(name))
    # Files are no rivals where each defines other names, or none defines any.
    if asks_for and sum(len(offered[name]) for name in names) == len(
        set().union(*map(offered.__getitem__, names))
    ):
        keep(lambda name: any(each in references.text(name) for each in asks_for))
        del names[1:]
    if len(names) > 1:
        listed = _listed([work.shown[name] for name in names])
        raise InputError(
            Message(
                "it is unclear which file starts the program: {names}; name it with --entry", names=listed
            )
        )
    if work.faults and not (offered[names[0]] if asks_for else reads(names[0])):
        raise InputError(work.faults[0])
    return names[0]


def definitions(references: References, asks_for: Sequence[str]) -> dict[str, set[str]]:
    """Each Python file, with the asked-for names that it defines. There are none for a program."""
    files = [name for name in references.work.code if name.lower().endswith(".py")] if asks_for else []
    return {name: defined_names(references.text(name), asks_for) for name in files}


def is_side_file(name: str) -> bool:
    """Whether a file's name or its folder's says that it is a test, a tool or an earlier version."""
    return any(map(SIDE_WORDS.fullmatch, _words(name)))


def _program(references: References, name: str) -> list[str]:
    """The file, followed by all that it loads."""
    language = references.work.code[name]

    def step(user: str) -> list[str]:
        modules = references.modules(user, language)
        if language.uses:
            return modules
        named = [*modules, *(each for each in references.spelled(user) if each not in references.work.code)]
        return [each for each in named if not references.has_main(each)]

    return reachable([name], step)


def _is_main(name: str) -> bool:
    return PurePosixPath(name).name.partition(".")[0].lower() in ("main", "__main__")


def _title(name: str) -> str:
    """A file's stem as lower-case letters and digits, since Colab exports "My Work.ipynb" as "my_work.py"."""
    return re.sub(r"[\W_]", "", PurePosixPath(name).stem.lower())


def _words(name: str) -> list[str]:
    return [word.lower() for word in NAME_WORD.findall(name)]


def _matches(name: str, pattern: str) -> bool:
    name, pattern = f"/{name.lower()}", pattern.lower()
    return name.endswith(f"/{pattern}") or fnmatchcase(name, f"*/{pattern}")


def _nothing_to_run(references: References) -> str:
    work = references.work
    if work.code:
        return Message("there is no code in {names}", names=_listed([work.shown[name] for name in work.code]))
    if not work.shown:
        return Message("no file was handed in, not counting hidden ones")
    return Message("no file is in a known language: {names}", names=_listed(list(work.shown.values())))


def _listed(names: Sequence[str]) -> str:
    first, more = ", ".join(names[:NAMES_SHOWN]), len(names) - NAMES_SHOWN
    return Message("{names} and {count} more", names=first, count=more) if more > 0 else first
