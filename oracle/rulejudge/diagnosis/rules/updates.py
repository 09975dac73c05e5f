"""The rules for how a value is updated: added to or replaced, in place or in a copy."""

import ast
import re
from collections.abc import Iterator

from rulejudge.define.source import Edit
from rulejudge.diagnosis.rules.blocks import (
    is_initialiser,
    margin_of,
    neighbours,
    replacing,
)
from rulejudge.diagnosis.rules.dataflow import assignments, changed_by, first_lines, read_by, variable_of
from rulejudge.diagnosis.rules.patterns import pattern
from rulejudge.diagnosis.rules.sites import Change, Rule, Site, called


def _one_at_a_time(site: Site) -> Iterator[Change]:
    """`a, b = c, d` as two assignments."""
    match site.node:
        case ast.Assign([ast.Tuple(targets) as all_targets], ast.Tuple(values) as all_values) as statement:
            if changed_by(all_targets) & read_by(all_values):
                pairs = zip(targets, values, strict=False)
                lines = [f"{site.text_of(target)} = {site.text_of(value)}" for target, value in pairs]
                yield from replacing(site, [statement], lines)


def _in_place(site: Site) -> Iterator[Change]:
    """Update a list in place, so that its next values are made from those of them that are ready."""
    statement = site.node
    if not isinstance(statement, ast.Assign | ast.Expr):
        return
    new = next(iter(sorted(changed_by(statement))), "")
    copies = [(old, read_by(value)) for old, value in assignments(site.function.node) if _is_variable(value)]
    for old in sorted({new, *(old for old, sources in copies if new in sources)}):
        match statement:
            case ast.Assign([ast.Name()], ast.ListComp() as items) if old in read_by(items):
                for text in _with_temporaries(site, site.text_of(items)[1:-1], old):
                    terms = re.sub(rf"\b{old}\b", "_mixed", text)
                    loop = f"for _place, _item in enumerate({terms}): _mixed[_place] = _item"
                    lines = [f"_mixed = list({old})", loop, f"{new} = _mixed"]
                    yield from replacing(site, [statement], lines)
            case ast.Assign([ast.Name()]) if old != new and is_initialiser(site, statement):
                yield from replacing(site, [statement], [f"{new} = {old}"])
            case ast.Expr(call) if old != new and called(call) == "append" and site.parent:
                uses = [each for each in site.parent.inner if each.read_name == old]
                if edits := [each.renamed(f"[*{new}, *{old}[len({new}):]]") for each in uses]:
                    yield Change(edits[0], further_edits=edits[1:])


def _from_snapshot(site: Site) -> Iterator[Change]:
    """Make a loop that replaces a list's items one by one read them from a copy made before it."""
    loop = site.node
    if isinstance(loop, ast.For):
        items = [each for each in site.inner if isinstance(each.holder, ast.Subscript) and each.read_name]
        stored = {each.read_name for each in items if _is_stored(each)}
        for name in sorted(stored):
            uses = [each.renamed("_old") for each in items if each.read_name == name and not _is_stored(each)]
            start = site.source.span(loop)[0]
            if uses and first_lines(site.function).get(name, 0) < loop.lineno:
                yield Change(
                    Edit(start, start, f"_old = {name}.copy()\n{margin_of(site, loop)}"), further_edits=uses
                )


def _is_stored(site: Site) -> bool:
    """Whether an item of this list is assigned to."""
    item = site.holder
    return isinstance(item, ast.Subscript) and item.value is site.node and isinstance(item.ctx, ast.Store)


def _with_temporaries(site: Site, text: str, source: str) -> Iterator[str]:
    """Some code as it is, and with each earlier variable that is made from the source written out."""
    yield text
    for statement in neighbours(site)[0]:
        if isinstance(statement, ast.Assign) and source in read_by(statement.value):
            name, value = site.text_of(statement.targets[0]), site.text_of(statement.value)
            yield f"({value})".join(re.split(rf"\b{re.escape(name)}\b", text))


def _is_variable(value: ast.expr) -> bool:
    """Whether a value is a variable or a copy of one."""
    is_copy = called(value) in ("list", "copy") or isinstance(value, ast.Subscript)
    return isinstance(value, ast.Name) or is_copy


def _shared_lists(site: Site) -> Iterator[Change]:
    """Make two lists that start alike one list."""
    match site.node, neighbours(site)[0][-1:]:
        case ast.Assign([ast.Name()], value), [ast.Assign([ast.Name(other)], earlier)]:
            if ast.dump(value) == ast.dump(earlier) and not isinstance(value, ast.Constant):
                yield Change(Edit(*site.source.span(value), other))


def _views(site: Site) -> Iterator[Change]:
    """Make a list that starts as part of another, and whose items are then replaced, a view of the other."""
    match site.node:
        case ast.Assign([ast.Name(name)], ast.Subscript() | ast.ListComp() as value):
            items = (each for each in ast.walk(site.function.node) if isinstance(each, ast.Subscript))
            if any(isinstance(each.ctx, ast.Store) and variable_of(each) == name for each in items):
                for source in sorted(read_by(value).intersection(first_lines(site.function)) - {*site.sizes}):
                    yield Change(Edit(*site.source.span(value), source))


OVERWRITTEN_SUM = Rule(
    "replaces a value where it should add to it, as with = for +=",
    "Where the statement adds terms up or updates a value, keep what was there before.",
    pattern("A += B", "A = B", where=lambda site, holes: not isinstance(holes["B"], ast.Constant)),
    pattern("sum(A)", "[0, *A][-1]", where=lambda site, holes: isinstance(holes["sum"], ast.Name)),
    pattern("A -= B", "A = -B", "A = B"),
    pattern("A *= B", "A = B"),
    pattern("A = A + B", "A = B"),
    pattern("M.add.at(A, I, B)", "A[I] = B"),
    *(pattern(total, "A[-1]") for total in ("A.sum(axis=0)", "sum(A, axis=0)")),
    *(pattern(total, "A[:, -1]") for total in ("A.sum(axis=1)", "sum(A, axis=1)")),
    *(pattern(total, "np.ravel(A)[-1]") for total in ("A.sum()", "M.sum(A)")),
    *(pattern(mean, "np.ravel(A)[-1] / np.size(A)") for mean in ("A.mean()", "M.mean(A)")),
    name="overwritten-sum",
)
UPDATE_IN_PLACE = Rule(
    "updates values one by one, so that the later ones are made from those already changed",
    "Work out all the new values from the old ones, and only then replace them.",
    _in_place,
    _one_at_a_time,
    name="update-in-place",
)
OLD_VALUES = Rule(
    "works out all the new values from the old ones, where each must see those that are already updated",
    "Check whether the statement uses each new value at once, or only in the next pass.",
    _from_snapshot,
    name="old-values",
)
ALIAS_FOR_COPY = Rule(
    "has two names for one list or array, so that a change to one changes the other",
    "Give each list or array its own storage: neither a = b nor [[0] * n] * m makes a copy.",
    *(pattern(copy, "A") for copy in ("A.copy()", "A[:]", "copy(A)", "deepcopy(A)", "[R[:] for R in A]")),
    *(
        pattern(copy, "A", where=lambda site, holes: isinstance(holes["A"], ast.Name | ast.Subscript))
        for copy in ("list(A)", "dict(A)", "array(A)", "[list(R) for R in A]")
    ),
    pattern(
        "[A for I in range(N)]",
        "[A] * N",
        where=lambda site, holes: not read_by(holes["A"]) & changed_by(holes["I"]),
    ),
    _shared_lists,
    _views,
    name="alias-for-copy",
)
STUCK_COUNTER = Rule(
    "has a counter that never gets past its first value",
    "Check that each count, of items or of steps, goes up by one every time.",
    pattern("A += 1", "A = 1"),
    name="stuck-counter",
)
