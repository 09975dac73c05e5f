"""The rules that move statements: into loops and out of them, and past each other."""

import ast
from collections.abc import Iterator, Sequence
from itertools import takewhile

from rulejudge.define.source import Edit
from rulejudge.diagnosis.rules.blocks import (
    defined_by,
    is_initialiser,
    margin_of,
    neighbours,
    replacing,
    texts_of,
    with_body,
)
from rulejudge.diagnosis.rules.dataflow import changed_by, first_lines, read_by, running_indices
from rulejudge.diagnosis.rules.patterns import keyword_of, pattern, within
from rulejudge.diagnosis.rules.sites import LOOPS, Change, Rule, Site, called, merged

MAX_DISTANCE = 4
"""The most statements that one is moved past."""
RUNNING_STEPS = {
    **dict.fromkeys(("sum", "fsum"), "_sums.get({key}, 0) + ({new})"),
    **{name: f"{name}(_sums.get({{key}}, {{new}}), {{new}})" for name in ("max", "min")},
}
"""How each function's new result joins the one that is kept under a key."""


def _hoisted(site: Site, statements: Sequence[ast.stmt], removed: Sequence[ast.stmt]) -> Iterator[Change]:
    """Put the statements before each loop that holds them, and remove some of them from it."""
    source = site.source
    needed = set().union(*map(read_by, statements)).difference(*map(changed_by, statements))
    lines = first_lines(site.function)
    for each in takewhile(lambda each: not isinstance(each.node, ast.FunctionDef), site.ancestors()):
        loop = each.node
        if isinstance(loop, LOOPS) and all(lines.get(name, 0) < loop.lineno for name in needed):
            start, margin = source.span(loop)[0], margin_of(site, loop)
            before = "".join(f"{text}\n" for text in texts_of(site, statements)).replace("\n", "\n" + margin)
            edits = [Edit(start, start, before), *(Edit(*source.span(each), "pass") for each in removed)]
            yield Change(merged(source, edits))


def _hoisted_initialisers(site: Site) -> Iterator[Change]:
    """Move an initialiser out of its loops, alone or with those that follow it."""
    if isinstance(site.node, ast.Assign) and is_initialiser(site, site.node):
        run = [site.node, *takewhile(lambda each: is_initialiser(site, each), neighbours(site)[1])]
        for count in range(1, len(run) + 1):
            yield from _hoisted(site, run[:count], run[:count])


def _running_on(site: Site) -> Iterator[Change]:
    """Make a sum or an extreme go on from the one before, as a student's accumulator would."""
    is_product = isinstance(getattr(site.node, "op", None), ast.MatMult)
    step = RUNNING_STEPS.get("sum" if is_product else called(site.node) or "")
    function = site.function.node
    if step and isinstance(site.node, ast.expr) and isinstance(function, ast.FunctionDef):
        indices, (start, _) = running_indices(site), site.source.span(function.body[0])
        table = Edit(start, start, f"_sums = {{}}\n{margin_of(site, function.body[0])}")
        # Each of the inner loops may have an accumulator for each of its passes.
        for kept in range(len(indices)):
            key = f"({site.source.span(site.node)[0]}, {', '.join(indices[:kept])})"
            added = step.format(key=key, new=site.text_of(site.node))
            total = f"(_sums.update({{{key}: {added}}}) or _sums[{key}])"
            yield Change(site.renamed(total), f"{kept} of {len(indices)}", further_edits=[table])


def _sums_along_axis(site: Site) -> bool:
    return called(site.node) in ("sum", "mean") and keyword_of(site, "axis") is not None


def _computed_once(site: Site) -> Iterator[Change]:
    """Move an assignment before its loop.

    The assignments that lead up to it are also made there, so that it can be.
    """
    if isinstance(site.node, ast.Assign) and not is_initialiser(site, site.node):
        needed, leading = read_by(site.node), [site.node]
        for each in reversed(neighbours(site)[0]):
            if isinstance(each, ast.Assign) and changed_by(each) & needed:
                leading.insert(0, each)
                needed |= read_by(each)
        if not changed_by(site.node) & read_by(site.node):
            yield from _hoisted(site, leading, [site.node])


def _reset_in_loop(site: Site) -> Iterator[Change]:
    loop = site.node
    if isinstance(loop, LOOPS) and not loop.orelse:
        for each in neighbours(site)[0]:
            if isinstance(each, ast.Assign) and changed_by(each) & changed_by(loop):
                yield from replacing(site, [loop], [with_body(site, loop, [each, *loop.body])])


def _indented(site: Site) -> Iterator[Change]:
    compound = site.node
    if isinstance(compound, ast.For | ast.While | ast.If) and not compound.orelse:
        after = neighbours(site)[1][:MAX_DISTANCE]
        for count in range(1, len(after) + 1):
            body = [*compound.body, *after[:count]]
            yield from replacing(site, [compound, *after[:count]], [with_body(site, compound, body)])


def _dedented(site: Site) -> Iterator[Change]:
    compound = site.node
    if isinstance(compound, ast.For | ast.If) and not compound.orelse:
        for kept in range(max(len(compound.body) - MAX_DISTANCE, 0), len(compound.body)):
            header = with_body(site, compound, compound.body[:kept])
            yield from replacing(site, [compound], [header, *texts_of(site, compound.body[kept:])])


def _reordered(site: Site) -> Iterator[Change]:
    """Move a statement past a later one that it affects or is affected by, and that one before it."""
    first = site.node
    if not isinstance(first, ast.stmt):
        return
    after = neighbours(site)[1][:MAX_DISTANCE]
    for count, last in enumerate(after):
        between, old = after[:count], [first, *after[: count + 1]]
        is_related = changed_by(first) & read_by(last) or changed_by(last) & read_by(first)
        if not is_related or isinstance(last, ast.Return):
            continue
        if not any(defined_by(site, first) & read_by(each) for each in old[1:]):
            yield from replacing(site, old, texts_of(site, [*between, last, first]))
        if not any(defined_by(site, each) & read_by(last) for each in old[:-1]):
            yield from replacing(site, old, texts_of(site, [last, first, *between]))


def _recomputed(site: Site) -> Iterator[Change]:
    """After an update, work out again all that was worked out from the old value."""
    update, (before, after) = site.node, neighbours(site)
    if isinstance(update, ast.stmt) and after:
        affected, repeated = changed_by(update) - defined_by(site, update), []
        for each in before:
            is_fresh = isinstance(each, ast.Assign) and defined_by(site, each) == changed_by(each)
            if is_fresh and read_by(each) & affected:
                repeated.append(each)
                affected |= changed_by(each)
        if repeated:
            yield from replacing(site, [update], texts_of(site, [update, *repeated]))


def _before_last_update(site: Site) -> Iterator[Change]:
    """Work out what follows a loop at the start of each pass, so that it misses the last update."""
    loop = site.node
    if isinstance(loop, LOOPS) and not loop.orelse:
        after = list(takewhile(lambda each: isinstance(each, ast.Assign), neighbours(site)[1]))[:MAX_DISTANCE]
        for count in range(1, len(after) + 1):
            body = [*after[:count], *loop.body]
            yield from replacing(site, [loop, *after[:count]], [with_body(site, loop, body)])


def _dropped(site: Site) -> Iterator[Change]:
    match site.node:
        case (
            ast.Assign() | ast.AugAssign() | ast.Expr(ast.Call()) | ast.Break() | ast.Continue() as statement
        ):
            if not defined_by(site, statement):
                yield Change(site.edit(ast.Pass()))


def _partly_dropped(site: Site) -> Iterator[Change]:
    """Let one of the variables in `a, b = c, d` keep its value."""
    match site.node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) as statement:
            if not defined_by(site, statement):
                for target, value in zip(targets, values, strict=False):
                    yield Change(Edit(*site.source.span(value), site.text_of(target)))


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
MISSING_STEP = Rule(
    "leaves out a step, so that some value is never updated",
    "Go through the statement step by step, and check that each result is stored.",
    _dropped,
    _partly_dropped,
    name="missing-step",
)
