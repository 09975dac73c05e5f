"""The rules that move statements: into loops and out of them, and past each other."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from textwrap import indent

from rulejudge.define.source import Edit
from rulejudge.diagnosis.rules.patterns import keyword_of, pattern, within
from rulejudge.diagnosis.rules.sites import LOOPS, Change, Rule, Site, called, merged
from rulejudge.diagnosis.rules.variables import (
    assignments,
    changed_by,
    first_lines,
    read_by,
    running_indices,
    variable_of,
)

MAX_DISTANCE = 4
"""A statement is moved past at most so many others."""
RUNNING_STEPS = {
    **dict.fromkeys(("sum", "fsum"), "_sums.get({key}, 0) + ({new})"),
    **{name: f"{name}(_sums.get({{key}}, {{new}}), {{new}})" for name in ("max", "min")},
}
"""How each function's new result joins the one that is kept under a key."""


def _block(site: Site) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """The statements before and after the one at a site, in its block."""
    for name in ("body", "orelse"):
        block = getattr(site.holder, name, None)
        if isinstance(block, list) and site.node in block:
            place = block.index(site.node)
            return block[:place], block[place + 1 :]
    return [], []


def _margin(site: Site, statement: ast.stmt) -> str:
    """What stands before a statement on its line."""
    return site.source.text[site.source.offset(statement.lineno, 0) : site.source.span(statement)[0]]


def _texts(site: Site, statements: Sequence[ast.stmt]) -> list[str]:
    """The statements as they would stand at the left margin."""
    return [site.text_of(each).replace("\n" + _margin(site, each), "\n") for each in statements]


def _with_body(site: Site, compound: ast.For | ast.While | ast.If, body: Sequence[ast.stmt]) -> str:
    start, end = site.source.span(compound)[0], site.source.span(compound.body[0])[0]
    header = site.source.text[start:end].rstrip()
    return header + "\n" + indent("\n".join(_texts(site, body)) or "pass", "    ")


def _replacing(site: Site, old: Sequence[ast.stmt], new: Sequence[str]) -> Iterator[Change]:
    """Other lines in place of some neighbouring statements, if those start their own line."""
    if not (margin := _margin(site, old[0])).strip():
        start, end = site.source.span(old[0])[0], site.source.span(old[-1])[1]
        yield Change(Edit(start, end, "\n".join(new).replace("\n", "\n" + margin)))


def _hoisted(site: Site, statements: Sequence[ast.stmt], removed: Sequence[ast.stmt]) -> Iterator[Change]:
    """The statements before each loop that holds them, and some of them removed from it."""
    source = site.source
    needed = set().union(*map(read_by, statements)).difference(*map(changed_by, statements))
    lines = first_lines(site.function)
    for each in takewhile(lambda each: not isinstance(each.node, ast.FunctionDef), site.ancestors()):
        loop = each.node
        if isinstance(loop, LOOPS) and all(lines.get(name, 0) < loop.lineno for name in needed):
            start, margin = source.span(loop)[0], _margin(site, loop)
            before = "".join(f"{text}\n" for text in _texts(site, statements)).replace("\n", "\n" + margin)
            edits = [Edit(start, start, before), *(Edit(*source.span(each), "pass") for each in removed)]
            yield Change(merged(source, edits))


def _is_initialiser(site: Site, statement: ast.stmt) -> bool:
    """Whether a statement gives a first value to a variable that a later one in its block changes."""
    before, after = _block(site)
    block = [*before, site.node, *after]
    later = block[block.index(statement) + 1 :]
    changed = changed_by(statement) - read_by(statement)
    return isinstance(statement, ast.Assign) and any(changed & changed_by(each) for each in later)


def _hoisted_initialisers(site: Site) -> Iterator[Change]:
    """An initialiser goes alone, or with those that follow it."""
    if isinstance(site.node, ast.Assign) and _is_initialiser(site, site.node):
        run = [site.node, *takewhile(lambda each: _is_initialiser(site, each), _block(site)[1])]
        for count in range(1, len(run) + 1):
            yield from _hoisted(site, run[:count], run[:count])


def started_from_zero(site: Site) -> Iterator[Change]:
    """A first value that is worked out, and that a loop goes on from, is 0."""
    match site.node:
        case ast.Assign([ast.Name()], value) if read_by(value) and not isinstance(value, ast.BinOp):
            loops = (each for each in _block(site)[1] if isinstance(each, LOOPS))
            if any(changed_by(site.node) & changed_by(loop) for loop in loops):
                yield Change(Edit(*site.source.span(value), f"0 * ({site.text_of(value)})"))


def _running_on(site: Site) -> Iterator[Change]:
    """A sum or an extreme goes on from the one before, as a student's accumulator would."""
    is_product = isinstance(getattr(site.node, "op", None), ast.MatMult)
    step = RUNNING_STEPS.get("sum" if is_product else called(site.node) or "")
    function = site.function.node
    if step and isinstance(site.node, ast.expr) and isinstance(function, ast.FunctionDef):
        indices, (start, _) = running_indices(site), site.source.span(function.body[0])
        table = Edit(start, start, f"_sums = {{}}\n{_margin(site, function.body[0])}")
        # Each of the inner loops may have an accumulator for each of its passes.
        for kept in range(len(indices)):
            key = f"({site.source.span(site.node)[0]}, {', '.join(indices[:kept])})"
            added = step.format(key=key, new=site.text_of(site.node))
            total = f"(_sums.update({{{key}: {added}}}) or _sums[{key}])"
            yield Change(site.renamed(total), f"{kept} of {len(indices)}", further_edits=[table])


def _sums_along_axis(site: Site) -> bool:
    return called(site.node) in ("sum", "mean") and keyword_of(site, "axis") is not None


def _computed_once(site: Site) -> Iterator[Change]:
    """The assignments that lead up to this one are also made before the loop, so that it can be."""
    if isinstance(site.node, ast.Assign) and not _is_initialiser(site, site.node):
        needed, leading = read_by(site.node), [site.node]
        for each in reversed(_block(site)[0]):
            if isinstance(each, ast.Assign) and changed_by(each) & needed:
                leading.insert(0, each)
                needed |= read_by(each)
        if not changed_by(site.node) & read_by(site.node):
            yield from _hoisted(site, leading, [site.node])


def _reset_in_loop(site: Site) -> Iterator[Change]:
    loop = site.node
    if isinstance(loop, LOOPS) and not loop.orelse:
        for each in _block(site)[0]:
            if isinstance(each, ast.Assign) and changed_by(each) & changed_by(loop):
                yield from _replacing(site, [loop], [_with_body(site, loop, [each, *loop.body])])


def _indented(site: Site) -> Iterator[Change]:
    compound = site.node
    if isinstance(compound, ast.For | ast.While | ast.If) and not compound.orelse:
        after = _block(site)[1][:MAX_DISTANCE]
        for count in range(1, len(after) + 1):
            body = [*compound.body, *after[:count]]
            yield from _replacing(site, [compound, *after[:count]], [_with_body(site, compound, body)])


def _dedented(site: Site) -> Iterator[Change]:
    compound = site.node
    if isinstance(compound, ast.For | ast.If) and not compound.orelse:
        for kept in range(max(len(compound.body) - MAX_DISTANCE, 0), len(compound.body)):
            header = _with_body(site, compound, compound.body[:kept])
            yield from _replacing(site, [compound], [header, *_texts(site, compound.body[kept:])])


def _defines(site: Site, statement: ast.stmt) -> set[str]:
    """The variables that have no value before a statement."""
    lines = first_lines(site.function)
    return {name for name in changed_by(statement) if lines.get(name, 0) >= statement.lineno}


def _reordered(site: Site) -> Iterator[Change]:
    """A statement past a later one that it affects or is affected by, and that one before it."""
    first = site.node
    if not isinstance(first, ast.stmt):
        return
    after = _block(site)[1][:MAX_DISTANCE]
    for count, last in enumerate(after):
        between, old = after[:count], [first, *after[: count + 1]]
        is_related = changed_by(first) & read_by(last) or changed_by(last) & read_by(first)
        if not is_related or isinstance(last, ast.Return):
            continue
        if not any(_defines(site, first) & read_by(each) for each in old[1:]):
            yield from _replacing(site, old, _texts(site, [*between, last, first]))
        if not any(_defines(site, each) & read_by(last) for each in old[:-1]):
            yield from _replacing(site, old, _texts(site, [last, first, *between]))


def _recomputed(site: Site) -> Iterator[Change]:
    """After an update, all that was worked out from the old value is worked out again."""
    update, (before, after) = site.node, _block(site)
    if isinstance(update, ast.stmt) and after:
        affected, repeated = changed_by(update) - _defines(site, update), []
        for each in before:
            is_fresh = isinstance(each, ast.Assign) and _defines(site, each) == changed_by(each)
            if is_fresh and read_by(each) & affected:
                repeated.append(each)
                affected |= changed_by(each)
        if repeated:
            yield from _replacing(site, [update], _texts(site, [update, *repeated]))


def _before_last_update(site: Site) -> Iterator[Change]:
    """What follows a loop is worked out at the start of each pass, and so misses the last update."""
    loop = site.node
    if isinstance(loop, LOOPS) and not loop.orelse:
        after = list(takewhile(lambda each: isinstance(each, ast.Assign), _block(site)[1]))[:MAX_DISTANCE]
        for count in range(1, len(after) + 1):
            body = [*after[:count], *loop.body]
            yield from _replacing(site, [loop, *after[:count]], [_with_body(site, loop, body)])


def _one_at_a_time(site: Site) -> Iterator[Change]:
    """`a, b = c, d` as two assignments."""
    match site.node:
        case ast.Assign([ast.Tuple(targets) as all_targets], ast.Tuple(values) as all_values) as statement:
            if changed_by(all_targets) & read_by(all_values):
                pairs = zip(targets, values, strict=False)
                lines = [f"{site.text_of(target)} = {site.text_of(value)}" for target, value in pairs]
                yield from _replacing(site, [statement], lines)


def _in_place(site: Site) -> Iterator[Change]:
    """The next values of a list are made from those of them that are ready, in place of the present ones."""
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
                    yield from _replacing(site, [statement], lines)
            case ast.Assign([ast.Name()]) if old != new and _is_initialiser(site, statement):
                yield from _replacing(site, [statement], [f"{new} = {old}"])
            case ast.Expr(call) if old != new and called(call) == "append" and site.parent:
                uses = [each for each in site.parent.inner if each.read_name == old]
                if edits := [each.renamed(f"[*{new}, *{old}[len({new}):]]") for each in uses]:
                    yield Change(edits[0], further_edits=edits[1:])


def _from_snapshot(site: Site) -> Iterator[Change]:
    """A loop that replaces a list's items one by one reads them from a copy that is made before it."""
    loop = site.node
    if isinstance(loop, ast.For):
        items = [each for each in site.inner if isinstance(each.holder, ast.Subscript) and each.read_name]
        stored = {each.read_name for each in items if _is_stored(each)}
        for name in sorted(stored):
            uses = [each.renamed("_old") for each in items if each.read_name == name and not _is_stored(each)]
            start = site.source.span(loop)[0]
            if uses and first_lines(site.function).get(name, 0) < loop.lineno:
                yield Change(
                    Edit(start, start, f"_old = {name}.copy()\n{_margin(site, loop)}"), further_edits=uses
                )


def _is_stored(site: Site) -> bool:
    """Whether an item of this list is assigned to."""
    item = site.holder
    return isinstance(item, ast.Subscript) and item.value is site.node and isinstance(item.ctx, ast.Store)


def _with_temporaries(site: Site, text: str, source: str) -> Iterator[str]:
    """Some code as it is, and with each earlier variable that is made from the source written out."""
    yield text
    for statement in _block(site)[0]:
        if isinstance(statement, ast.Assign) and source in read_by(statement.value):
            name, value = site.text_of(statement.targets[0]), site.text_of(statement.value)
            yield f"({value})".join(re.split(rf"\b{re.escape(name)}\b", text))


def _is_variable(value: ast.expr) -> bool:
    """Whether a value is a variable or a copy of one."""
    is_copy = called(value) in ("list", "copy") or isinstance(value, ast.Subscript)
    return isinstance(value, ast.Name) or is_copy


def _shared_lists(site: Site) -> Iterator[Change]:
    """Two lists that start alike are one."""
    match site.node, _block(site)[0][-1:]:
        case ast.Assign([ast.Name()], value), [ast.Assign([ast.Name(other)], earlier)]:
            if ast.dump(value) == ast.dump(earlier) and not isinstance(value, ast.Constant):
                yield Change(Edit(*site.source.span(value), other))


def _views(site: Site) -> Iterator[Change]:
    """A list that starts as part of another, and whose items are then replaced, is that other list."""
    match site.node:
        case ast.Assign([ast.Name(name)], ast.Subscript() | ast.ListComp() as value):
            items = (each for each in ast.walk(site.function.node) if isinstance(each, ast.Subscript))
            if any(isinstance(each.ctx, ast.Store) and variable_of(each) == name for each in items):
                for source in sorted(read_by(value).intersection(first_lines(site.function)) - {*site.sizes}):
                    yield Change(Edit(*site.source.span(value), source))


def _dropped(site: Site) -> Iterator[Change]:
    match site.node:
        case (
            ast.Assign() | ast.AugAssign() | ast.Expr(ast.Call()) | ast.Break() | ast.Continue() as statement
        ):
            if not _defines(site, statement):
                yield Change(site.edit(ast.Pass()))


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
HOISTED_INITIALISER = Rule(
    "does not reset a sum, a list or a best value between the passes of a loop",
    "Start each pass of a loop afresh. Only what the statement carries over may be left from the one before.",
    _hoisted_initialisers,
    _running_on,
    within(_sums_along_axis, "np.cumsum(A, axis=0)"),
    name="hoisted-initialiser",
)
COMPUTED_ONCE = Rule(
    "works out a value once, and keeps it after what it depends on has changed",
    "In each pass of the loop, work out again whatever depends on the values that the loop changes.",
    _computed_once,
    name="computed-once",
)
RESET_IN_LOOP = Rule(
    "starts a value afresh in each pass of a loop, where it must carry over",
    "Give a first value once, before the loop, to whatever one pass hands to the next.",
    _reset_in_loop,
    name="reset-in-loop",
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
ORDER_OF_STEPS = Rule(
    "takes two steps in the wrong order, so that one sees a value before or after its update",
    "Follow the statement's order, and check for each formula whether it takes the old values or the new.",
    _reordered,
    _recomputed,
    _before_last_update,
    name="order-of-steps",
)
INDENTED = Rule(
    "does inside a loop or a branch what belongs after it",
    "Check your indentation and braces: finish a loop before you use, divide or print its result.",
    _indented,
    name="indented",
)
DEDENTED = Rule(
    "does after a loop or a branch what belongs inside it",
    "Check your indentation and braces: what the statement does for each item must be inside its loop.",
    _dedented,
    pattern("continue", "break"),
    pattern("break", "continue"),
    name="dedented",
)
STUCK_COUNTER = Rule(
    "has a counter that never gets past its first value",
    "Check that each count, of items or of steps, goes up by one every time.",
    pattern("A += 1", "A = 1"),
    name="stuck-counter",
)
MISSING_STEP = Rule(
    "leaves out a step, so that some value is never updated",
    "Go through the statement step by step, and check that each result is stored.",
    _dropped,
    name="missing-step",
)
