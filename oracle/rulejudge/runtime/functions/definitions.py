"""Which names a file really defines, told from its text alone, since it may not parse."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

STRING_OR_COMMENT = re.compile(
    r"""#.*|"{3}[\s\S]*?(?:"{3}|\Z)|'{3}[\s\S]*?(?:'{3}|\Z)|"[^"\n]*"?|'[^'\n]*'?"""
)
HEADER = re.compile(r"(?:def|class)[ \t]+(\w+)")
ASSIGNMENT = re.compile(r"(\w+) *=(?!=)")
STUB_LINE = re.compile(r"(?:(?:def|class)\b.*:)? *(?:r|pass|\.\.\.|raise NotImplementedError.*|@.*)?")
"""A line of a starter's stub. A raw docstring leaves its `r` behind."""


def defined_names(code: str, names: Collection[str]) -> set[str]:
    """Those of the names that the code defines by more than a starter's stub."""
    found = set()
    name, depth = "", 0
    for indent, line in _logical_lines(STRING_OR_COMMENT.sub("", code)):
        if indent <= depth or not name:
            start = HEADER.match(line) or (None if indent else ASSIGNMENT.match(line))
            name, depth = start[1] if start and start[1] in names else "", indent
        if name and not STUB_LINE.fullmatch(line):
            found.add(name)
    return found


def _logical_lines(code: str) -> Iterator[tuple[int, str]]:
    """The code's logical lines, each with its indentation.

    A definition ends any bracket that was left open before it.
    """
    parts: list[str] = []
    indent = depth = 0
    for line in filter(str.strip, code.splitlines()):
        if depth <= 0 or HEADER.match(line):
            if parts:
                yield indent, " ".join(parts)
            parts, indent, depth = [], len(line) - len(line.lstrip()), 0
        parts.append(line.strip())
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
    yield indent, " ".join(parts)
