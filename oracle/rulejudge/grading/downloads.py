"""Whose each file is, by the names that Moodle and Canvas give them in a download."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection
from typing import NamedTuple

MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>[0-9]+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL)
CANVAS = re.compile(
    r"(?:(?P<early>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)"
    r"|(?P<name>[\w-]*?)_(?P<late>(?i:late)_)?(?P<id>[1-9][0-9]*))"
    r"_(?:[1-9][0-9]*_(?P<file>.+)|(?P<typed>(?:text|link)\.html))",
    re.DOTALL,
)
RESUBMITTED = re.compile(r"-[0-9]{1,2}(?=\.[^-]*$)")
MAX_NAME_CHARS = 500


class Owner(NamedTuple):
    student: str
    id: str = ""
    late: bool | None = None
    """Only Canvas's names tell."""


Entries = dict[str, tuple[Owner, str]]
"""Each entry at the top of a download has its owner, and its name within that student's work."""


def course_entries(names: Collection[str]) -> Entries:
    """There are none unless these names are those of a download. A folder's name ends in a slash."""
    names = [name for name in names if len(name) <= MAX_NAME_CHARS]
    if moodle := _each(names, _moodle):
        return moodle
    # Canvas's names could arise by chance, so most must have the form.
    canvas = _each(names, _canvas)
    return _without_counters(canvas) if 2 * len(canvas) > len(names) else {}


def name_key(name: str) -> tuple[str, ...]:
    """A name may stand in either order, as "Last, First" does."""
    return tuple(sorted(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())))


def _each(names: Collection[str], parse: Callable[[str], tuple[Owner, str] | None]) -> Entries:
    return {name: found for name in names if (found := parse(name))}


def _moodle(name: str) -> tuple[Owner, str] | None:
    found = MOODLE.fullmatch(name.removesuffix("/"))
    if not found:
        return None
    inner = (found["file"] or "").lstrip("_") if name.endswith("/") else found["file"] or "file"
    return Owner(found["name"], found["id"] or ""), f"{inner}/" if inner and name.endswith("/") else inner


def _canvas(name: str) -> tuple[Owner, str] | None:
    found = CANVAS.fullmatch(name)
    if not found:
        return None
    owner = Owner(
        found["name"] or "anon", found["id"] or found["anonymous"], bool(found["late"] or found["early"])
    )
    return owner, found["file"] or found["typed"]


def _without_counters(entries: Entries) -> Entries:
    """Canvas calls a file that is handed in again "boost-1.py", under which no import finds it."""
    bare = {name: (owner, RESUBMITTED.sub("", inner)) for name, (owner, inner) in entries.items()}
    counts = Counter(bare.values())
    return {name: bare[name] if counts[bare[name]] == 1 else entries[name] for name in entries}
