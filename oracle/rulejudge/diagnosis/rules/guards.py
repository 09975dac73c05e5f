"""The rules that add an epsilon, a clip, a rounding or an early stop which the statement lacks."""

import ast
from collections.abc import Iterator

from rulejudge.diagnosis.rules.patterns import Holes, pattern, within
from rulejudge.diagnosis.rules.sites import Change, Rule, Site, called


def _divides_by_a_real(site: Site, holes: Holes) -> bool:
    """Whether the denominator is not a count.

    An epsilon on a whole number shows only where the input is chaotic.
    """
    return not site.is_count(holes["B"])


def _capped_ranges(site: Site) -> Iterator[Change]:
    if called(site.holder) == "range" and (cap := site.inputs.caps.get(site.read_name)):
        yield Change(site.renamed(f"min({site.read_name}, {cap})"))


EPSILON = Rule(
    "has an epsilon that the statement lacks",
    "Remove the epsilon: in these tests it changes the answer.",
    pattern("A / B", "A / (B + 1e-6)", "A / (B + 1e-9)", "A / greater(B, 1e-6)", where=_divides_by_a_real),
    pattern("log(A)", "log(A + 1e-6)", "log(greater(A, 1e-6))", "log(greater(A, 1e-8))"),
    pattern("sqrt(A)", "sqrt(A + 1e-6)", "sqrt(A + 1e-8)"),
    *(
        pattern(f"A {order} B", f"A {order} B + 1e-6", f"A {order} B - 1e-6")
        for order in ("<", "<=", ">", ">=")
    ),
    name="epsilon",
)
CLIP = Rule(
    "clips a value, or drops its sign, where the statement does not",
    "Leave the values as the formulas give them: in these tests they can be large, or negative.",
    pattern("A / B", "abs(A / B)", "greater(lesser(A / B, 100), -100)"),
    pattern("A - B", "abs(A - B)", where=lambda site, holes: not site.is_count(site.node)),
    pattern("exp(A)", "exp(greater(lesser(A, 10), -10))"),
    name="clip",
)
EARLY_ROUNDING = Rule(
    "rounds a value that it goes on to use",
    "Round only what you print: later steps can magnify the error.",
    pattern("A / B", "rounded(A / B, 2)", "rounded(A / B, 4)", "rounded(A / B, 6)"),
    within(lambda site: called(site.node) in ("sqrt", "dist", "hypot"), "rounded(A, 2)"),
    within(
        lambda site: isinstance(site.holder, ast.keyword) and site.holder.arg == "key",
        "lambda item: round(A(item), 2)",
        "lambda item: round(A(item), 6)",
    ),
    name="early-rounding",
)
EARLY_STOP = Rule(
    "stops before it has taken all the steps",
    "Take as many steps as the input asks for, however little they seem to change.",
    _capped_ranges,
    name="early-stop",
)
