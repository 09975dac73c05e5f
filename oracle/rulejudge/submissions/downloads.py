"""Whose each file is, by the names that Moodle and Canvas give them in a download."""

import re
import unicodedata
from collections.abc import Callable, Collection
from typing import NamedTuple

MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>[0-9]+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL)
CANVAS = re.compile(
    r"(?:(?P<early>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)"
    r"|(?P<name>[\w\x80-\U0010ffff-]*?)_(?P<late>(?i:late)_)?(?P<id>[1-9][0-9]*))"
    r"_(?:[1-9][0-9]*_(?P<file>.+)|(?P<typed>(?:text|link)\.html))",
    re.DOTALL,
)
"""The name of a file in Canvas's download. It keeps combining marks, which `\\w` does not match."""
LOST_IN_MOODLE = re.compile(r"""(?:amp|lt|gt);|[\x00-\x1f&<>"`|':\\/]""")
"""What Moodle drops from a name in a download.

A team's name is escaped for HTML first, so "R&D" may become "Ramp;D" as well as "RD".
"""
SPACED_IN_MOODLE = re.compile(r"[_*?\s]")
ANONYMOUS = "anon"
TYPED_FILES = ("onlinetext.html", "text.html", "link.html")
MAX_NAME_CHARS = 500


class Owner(NamedTuple):
    student: str
    id: str = ""
    late: bool | None = None
    """Whether the work was late. Only Canvas's names tell."""


Entries = dict[str, tuple[Owner, str]]
"""For each entry at the top of a download, its owner and its name within that student's work."""


def course_entries(names: Collection[str], is_canvas: bool = False) -> Entries:
    """The entries of a download, or none if these names are not of one. A folder's name ends in a slash."""
    names = [name for name in names if len(name) <= MAX_NAME_CHARS]
    if moodle := _each(names, _moodle):
        return moodle
    # Canvas's names could arise by chance, so most must have the form, unless Canvas is expected.
    canvas = _each(names, _canvas)
    return canvas if is_canvas or 2 * len(canvas) > len(names) else {}


def moodle_name(name: str) -> str:
    """What is left of a student's or a team's name in Moodle's download."""
    kept = LOST_IN_MOODLE.sub("", name[:MAX_NAME_CHARS])
    return unicodedata.normalize("NFC", SPACED_IN_MOODLE.sub(" ", kept)).strip()


def run_together(name: str) -> str:
    """The letters, marks and digits of a name, in their order and without case, as in Canvas's download."""
    folded = unicodedata.normalize("NFD", name[:MAX_NAME_CHARS]).casefold()
    return "".join(each for each in folded if each.isalnum() or unicodedata.category(each).startswith("M"))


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
        found["name"] or ANONYMOUS, found["id"] or found["anonymous"], bool(found["late"] or found["early"])
    )
    return owner, found["file"] or found["typed"]
