"""The rules for conditions, choices, and the bounds of loops and slices."""

import ast
from collections.abc import Iterator

from rulejudge.define.rewrite import keeps_the_best
from rulejudge.define.source import Edit
from rulejudge.diagnosis.rules.dataflow import assignments, is_made_by
from rulejudge.diagnosis.rules.patterns import (
    Holes,
    is_argument,
    keyword_of,
    pattern,
    renamed,
    with_keyword,
    within,
)
from rulejudge.diagnosis.rules.sites import Change, Rule, Site, called
from rulejudge.diagnosis.rules.variables import inputs_as

ONE_OFF = ("A - 1", "A + 1")
WITHOUT_AN_END = ("list(A)[1:]", "list(A)[:-1]")


def _is_bound(site: Site) -> bool:
    """Whether an expression is a bound of a range or of a slice."""
    is_in_range = called(site.holder) == "range" and site.node in getattr(site.holder, "args", ())[:2]
    return is_in_range or isinstance(site.holder, ast.Slice)


def _has_number_as_index(site: Site, holes: Holes) -> bool:
    return isinstance(holes["I"], ast.Name | ast.BinOp) or site.is_count(holes["I"])


def _is_looped_over(site: Site) -> bool:
    holder = site.holder
    is_looped = isinstance(holder, ast.For | ast.comprehension) and site.node is holder.iter
    is_reduced = is_argument("sum", "fsum", "sorted", "min", "max")(site)
    return (is_looped and called(site.node) != "range") or is_reduced


def _is_condition(site: Site) -> bool:
    holder = site.holder
    is_filter = isinstance(holder, ast.comprehension) and site.node in holder.ifs
    return is_filter or (isinstance(holder, ast.If) and site.node is holder.test)


def _other_order(site: Site) -> Iterator[Change]:
    if called(site.node) in ("sorted", "sort") and keyword_of(site, "axis") is None:
        yield Change(with_keyword(site, "reverse", None if keyword_of(site, "reverse") else "True"))


def _lists_for_sets(site: Site) -> Iterator[Change]:
    if isinstance(site.node, ast.SetComp):
        yield Change(site.edit(ast.ListComp(site.node.elt, site.node.generators)))


def _joined_otherwise(site: Site) -> Iterator[Change]:
    if isinstance(site.node, ast.BoolOp):
        other = ast.Or() if isinstance(site.node.op, ast.And) else ast.And()
        yield Change(site.edit(ast.BoolOp(other, site.node.values)))


def _parts_of_condition(site: Site) -> Iterator[Change]:
    if isinstance(site.node, ast.BoolOp):
        yield from (Change(site.edit(each)) for each in site.node.values)


def _guarded_otherwise(site: Site) -> Iterator[Change]:
    """Always take a branch that guards a division, and count a denominator of 0 as 1."""
    if isinstance(site.node, ast.If):
        divisions = (
            each
            for each in ast.walk(site.node)
            if isinstance(each, ast.BinOp) and isinstance(each.op, ast.Div)
        )
        edits = [
            Edit(*site.source.span(each.right), f"({site.text_of(each.right)} or 1)") for each in divisions
        ]
        if edits:
            yield Change(Edit(*site.source.span(site.node.test), "True"), further_edits=edits)


def _zero_as_nothing_yet(site: Site) -> Iterator[Change]:
    """Make a search for the best take any candidate for as long as the best one is 0."""
    branch = site.holder
    if isinstance(branch, ast.If) and keeps_the_best(site.node, branch):
        for name, _ in assignments(branch):
            yield Change(site.renamed(f"not {name} or {site.text_of(site.node)}"))


FALSY_ZERO = Rule(
    "takes a 0 for a missing value, as `if not best` does",
    "A 0 is a value like any other. Mark what is missing with None, and test for that with `is None`.",
    _zero_as_nothing_yet,
    pattern("A is None", "not A"),
    pattern("A is not None", "A"),
    pattern("A in B", "B.get(A)"),
    pattern("A not in B", "not B.get(A)"),
    name="falsy-zero",
)
BOUNDARY = Rule(
    "goes the wrong way where two compared values are equal, as with < for <=",
    "Check what the statement says of ties and of values exactly on a boundary.",
    pattern("A < B", "A <= B"),
    pattern("A <= B", "A < B"),
    pattern("A > B", "A >= B"),
    pattern("A >= B", "A > B"),
    pattern("A <= B < C", "A < B < C", "A <= B <= C"),
    pattern("A <= B <= C", "A < B <= C", "A <= B < C"),
    pattern("min(A, key=K)", "min(list(A)[::-1], key=K)"),
    pattern("max(A, key=K)", "max(list(A)[::-1], key=K)"),
    pattern("sorted(A, key=K)", "sorted(list(A)[::-1], key=K)"),
    pattern("sorted(A, key=K, reverse=True)", "sorted(A, key=K)[::-1]"),
    pattern("A.index(B)", "len(A) - 1 - A[::-1].index(B)"),
    *(pattern(f"A.{name}()", f"A.size - 1 - A.ravel()[::-1].{name}()") for name in ("argmin", "argmax")),
    *(pattern(f"{name}(A)", f"len(A) - 1 - {name}(A[::-1])") for name in ("argmin", "argmax")),
    *(
        pattern(old.format(name), f"A.shape[I] - 1 - np.flip(A, I).{name}(axis=I)")
        for name in ("argmin", "argmax")
        for old in ("A.{}(axis=I)", "{}(A, axis=I)")
    ),
    name="boundary",
)
OFF_BY_ONE = Rule(
    "is off by one: a loop takes one step too few or too many, or an index is shifted",
    "Check the first and the last pass of each loop, and whether the statement counts from 0 or from 1.",
    within(_is_bound, *ONE_OFF),
    pattern("range(A)", "range(1, A)", "range(1, A + 1)"),
    pattern("range(1, A + 1)", "range(A)"),
    pattern("enumerate(A, 1)", "enumerate(A)"),
    pattern("enumerate(A, start=1)", "enumerate(A)"),
    pattern("enumerate(A)", "enumerate(A, 1)"),
    within(_is_looped_over, *WITHOUT_AN_END),
    # A student's loop ends in time, where the same shift in the teacher's would run past the list.
    pattern("A[I]", "A[I - 1]", "A[(I + 1) % len(A)]", where=_has_number_as_index),
    pattern("A + 1", "A", where=lambda site, holes: isinstance(site.holder, ast.Subscript | ast.Slice)),
    inputs_as(lambda inputs: inputs.caps, "({} + 1)", "({} - 1)"),
    name="off-by-one",
)
SHORT_BATCH = Rule(
    "leaves out the last batch or block when it is shorter than the others",
    "Check what the statement says of the items that are left over after the last full one.",
    pattern("range(0, B, C)", "range(0, B - C + 1, C)"),
    name="short-batch",
)
WRONG_DIRECTION = Rule(
    "goes forwards through a loop that must go backwards",
    "Check in which order the statement takes the steps, and which results each one needs.",
    pattern("range(A, B, -1)", "range(B + 1, A + 1)"),
    pattern("reversed(range(A))", "range(A)"),
    name="wrong-direction",
)
OPPOSITE_CHOICE = Rule(
    "takes the greatest for the least, or sorts or compares the wrong way round",
    "Check the direction of each comparison and each sorting against the statement.",
    *(renamed(pair, pair[::-1]) for pair in [("min", "max"), ("argmin", "argmax"), ("minimum", "maximum")]),
    pattern("A < B", "A > B"),
    pattern("A <= B", "A >= B"),
    pattern("A > B", "A < B"),
    pattern("A >= B", "A <= B"),
    pattern("A[::-1]", "A"),
    pattern("A[:, ::-1]", "A"),
    pattern("reversed(A)", "A"),
    _other_order,
    name="opposite-choice",
)
NOT_SORTED = Rule(
    "takes values in the order in which they come, where they must be sorted",
    "Do not assume that the input, a set or a dictionary is in order.",
    pattern("sorted(A)", "list(A)"),
    pattern("sorted(A, key=K)", "list(A)"),
    pattern("sort(A)", "A"),
    name="not-sorted",
)
REPEATS = Rule(
    "counts repeated values once where each counts, or the reverse",
    "Check whether the statement counts all the values or the different ones.",
    pattern("set(A)", "list(A)"),
    _lists_for_sets,
    pattern("unique(A)", "np.sort(A)"),
    within(_is_looped_over, "list(dict.fromkeys(A))"),
    name="repeats",
)
MISSING_CASE = Rule(
    "leaves out a special case or a condition, and treats every value alike",
    "Look in the statement for each case that it treats apart, such as an empty group, a zero or a bound.",
    within(_is_condition, "True", "False"),
    pattern("A if C else B", "A", "B"),
    pattern("where(C, A, B)", "np.where(np.ones_like(C), A, B)", "np.where(np.zeros_like(C), A, B)"),
    *(pattern(f"{name}(A, B)", "A", "B") for name in ("min", "max", "minimum", "maximum")),
    pattern("clip(A, B, C)", "A", "np.maximum(A, B)", "np.minimum(A, C)"),
    _parts_of_condition,
    within(is_made_by("Compare"), "np.ones_like(A)"),
    name="missing-case",
)
OTHER_FALLBACK = Rule(
    "avoids a division by zero in its own way, and so gives another result than the statement in that case",
    "See what the statement prescribes for an empty group, or wherever a denominator is 0.",
    _guarded_otherwise,
    pattern("A / B if C else D", "A / (B or 1)", "A / B if C else 1 - D", "A / B if C else 0"),
    name="other-fallback",
)
WRONG_CONDITION = Rule(
    "tests a wrong condition",
    "Check each condition against the statement: equal or not, all or any, and or or.",
    pattern("A < B", "A != B"),
    pattern("A > B", "A != B"),
    pattern("A == B", "A != B", "A <= B", "A >= B"),
    pattern("A != B", "A == B", "A < B", "A > B"),
    pattern("A is B", "A is not B"),
    pattern("A is not B", "A is B"),
    pattern("A in B", "A not in B"),
    pattern("A not in B", "A in B"),
    pattern("not A", "A"),
    pattern("~A", "A"),
    renamed(("all", "any"), ("any", "all")),
    _joined_otherwise,
    name="wrong-condition",
)
