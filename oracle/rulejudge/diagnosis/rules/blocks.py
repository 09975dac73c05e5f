"""The statements around a site, and the edits that put others in their place."""

import ast
from collections.abc import Iterator, Sequence
from textwrap import indent

from rulejudge.define.source import Edit
from rulejudge.diagnosis.rules.dataflow import changed_by, first_lines, read_by
from rulejudge.diagnosis.rules.sites import Change, Site


def neighbours(site: Site) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """The statements before and after the one at a site, in its block."""
    for name in ("body", "orelse"):
        block = getattr(site.holder, name, None)
        if isinstance(block, list) and site.node in block:
            place = block.index(site.node)
            return block[:place], block[place + 1 :]
    return [], []


def margin_of(site: Site, statement: ast.stmt) -> str:
    """What stands before a statement on its line."""
    return site.source.text[site.source.offset(statement.lineno, 0) : site.source.span(statement)[0]]


def texts_of(site: Site, statements: Sequence[ast.stmt]) -> list[str]:
    """The statements as they would stand at the left margin."""
    return [site.text_of(each).replace("\n" + margin_of(site, each), "\n") for each in statements]


def with_body(site: Site, compound: ast.For | ast.While | ast.If, body: Sequence[ast.stmt]) -> str:
    start, end = site.source.span(compound)[0], site.source.span(compound.body[0])[0]
    header = site.source.text[start:end].rstrip()
    return header + "\n" + indent("\n".join(texts_of(site, body)) or "pass", "    ")


def replacing(site: Site, old: Sequence[ast.stmt], new: Sequence[str]) -> Iterator[Change]:
    """Other lines in place of some neighbouring statements, if those start their own line."""
    if not (margin := margin_of(site, old[0])).strip():
        start, end = site.source.span(old[0])[0], site.source.span(old[-1])[1]
        yield Change(Edit(start, end, "\n".join(new).replace("\n", "\n" + margin)))


def is_initialiser(site: Site, statement: ast.stmt) -> bool:
    """Whether a statement gives a first value to a variable that a later one in its block changes."""
    before, after = neighbours(site)
    block = [*before, site.node, *after]
    later = block[block.index(statement) + 1 :]
    changed = changed_by(statement) - read_by(statement)
    return isinstance(statement, ast.Assign) and any(changed & changed_by(each) for each in later)


def defined_by(site: Site, statement: ast.stmt) -> set[str]:
    """The variables that have no value before a statement."""
    lines = first_lines(site.function)
    return {name for name in changed_by(statement) if lines.get(name, 0) >= statement.lineno}
