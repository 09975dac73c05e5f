"""The rules for a formula that is misread or mistyped."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from rulejudge.define.source import Edit
from rulejudge.diagnosis.rules.blocks import neighbours
from rulejudge.diagnosis.rules.dataflow import changed_by, is_made_by, read_by
from rulejudge.diagnosis.rules.patterns import Holes, pattern, renamed, within
from rulejudge.diagnosis.rules.sites import LOOPS, Change, Rule, Site, called


def _other_constants(site: Site) -> Iterator[Change]:
    match site.node:
        case ast.Constant(bool(value)):
            yield Change(site.renamed(str(not value)))
        case ast.Constant(int(value) | float(value)) if not _is_position(site):
            for other in (value - 1, value + 1):
                yield Change(site.edit(ast.parse(repr(other), mode="eval").body), f"{value} {other}")


def _swapped_constants(site: Site) -> Iterator[Change]:
    """Two constant factors of one statement, each in the other's place."""
    if isinstance(site.node, ast.Assign | ast.AugAssign | ast.Return):
        constants = [
            each
            for each in site.inner
            if isinstance(each.node, ast.Constant) and isinstance(each.holder, ast.BinOp)
        ]
        for first, second in pairwise(constants):
            yield Change(first.edit(second.node), further_edits=[second.edit(first.node)])


def _is_real_term(site: Site) -> bool:
    """Whether an expression is a product or a quotient that is added to or taken from something."""
    is_term = isinstance(getattr(site.holder, "op", None), ast.Add | ast.Sub)
    is_product = isinstance(getattr(site.node, "op", None), ast.Mult | ast.Div | ast.MatMult)
    return is_term and is_product and not site.is_count(site.node)


def _is_sum_of_squares(site: Site) -> bool:
    """Whether a call sums squares, or is to one of the file's own functions, which may."""
    squares = (each for each in ast.walk(site.node) if isinstance(each, ast.Pow))
    return (called(site.node) in ("sum", "mean") and any(squares)) or site.source.defines(
        called(site.node) or ""
    )


def _is_own_argument(site: Site) -> bool:
    return site.source.defines(called(site.holder) or "") and site.node in getattr(site.holder, "args", ())


def _is_position(site: Site) -> bool:
    """Whether a constant is an index or an axis, which have rules of their own."""
    holder = site.holder
    return isinstance(holder, ast.Subscript | ast.Slice) or getattr(holder, "arg", "") == "axis"


def _is_start(site: Site, holes: Holes) -> bool:
    """Whether a value is assigned, alone or as the items of a list."""
    holders = (ast.Tuple, ast.List, ast.UnaryOp, ast.ListComp)
    outer = (each.node for each in site.ancestors())
    is_repeated = isinstance(site.holder, ast.List)
    return is_repeated or isinstance(
        next(each for each in outer if not isinstance(each, holders)), ast.Assign
    )


def _started_from_zero(site: Site) -> Iterator[Change]:
    """Replace by 0 a first value that is worked out, and that a loop goes on from."""
    match site.node:
        case ast.Assign([ast.Name()], value) if read_by(value) and not isinstance(value, ast.BinOp):
            loops = (each for each in neighbours(site)[1] if isinstance(each, LOOPS))
            if any(changed_by(site.node) & changed_by(loop) for loop in loops):
                yield Change(Edit(*site.source.span(value), f"0 * ({site.text_of(value)})"))


def _starts_with_parameter(site: Site, holes: Holes) -> bool:
    return ast.unparse(holes["A"]).removeprefix("self.") in site.inputs.reals


def _is_not_count(site: Site, holes: Holes) -> bool:
    return not site.is_count(holes["B"])


def _swapped_arguments(site: Site) -> Iterator[Change]:
    """Swap neighbouring arguments of one of the file's own functions, or the two values of a `where`."""
    call = site.node
    if isinstance(call, ast.Call) and (called(call) == "where" or site.source.defines(called(call) or "")):
        for place in range(called(call) == "where", len(call.args) - 1):
            arguments = [*call.args[:place], call.args[place + 1], call.args[place], *call.args[place + 2 :]]
            yield Change(site.edit(ast.Call(call.func, arguments, call.keywords)))


def _own_function_left_out(site: Site) -> Iterator[Change]:
    match site.node:
        case ast.Call(ast.Name(name), [argument], []) if site.source.defines(name):
            yield Change(site.edit(argument), name)


WRONG_SIGN = Rule(
    "has a wrong sign, or subtracts the wrong way round",
    "Check each sign, and the order of each difference, against the statement.",
    pattern("A + B", "A - B"),
    pattern("A - B", "A + B", "B - A"),
    pattern("-A", "A", where=lambda site, holes: not isinstance(site.holder, ast.Slice)),
    name="wrong-sign",
)
END_FOR_MIDDLE = Rule(
    "takes one of two values where the middle between them is due",
    "Where the statement takes a midpoint, or the mean of two values, use both.",
    *(pattern(middle, "A", "B") for middle in ("(A + B) / 2", "0.5 * (A + B)", "(A + B) * 0.5")),
    name="end-for-middle",
)
SWAPPED_WEIGHTS = Rule(
    "swaps the two weights of a blend, so that each term has the other's",
    "See which term the statement multiplies by the weight, and which by 1 less the weight.",
    pattern("(1 - A) * B + A * C", "A * B + (1 - A) * C"),
    pattern("A * B + (1 - A) * C", "(1 - A) * B + A * C"),
    name="swapped-weights",
)
WRONG_NORM = Rule(
    "measures a length or a distance in another norm",
    "Check whether the statement takes a sum of absolute values, their maximum, or a root of squares.",
    *(
        pattern(old, *(new for new in norms if new != old))
        for norms in [
            ("sum(abs(A) for I in R)", "max(abs(A) for I in R)", "sum(A ** 2 for I in R) ** 0.5"),
            ("abs(A).sum()", "abs(A).max()", "(A ** 2).sum() ** 0.5"),
            ("abs(A).sum(axis=I)", "abs(A).max(axis=I)", "(A ** 2).sum(axis=I) ** 0.5"),
        ]
        for old in norms
    ),
    pattern("sqrt(sum(A ** 2 for I in R))", "sum(abs(A) for I in R)", "max(abs(A) for I in R)"),
    pattern("norm(A)", "abs(A).sum()", "abs(A).max()"),
    pattern("norm(A, axis=I)", "abs(A).sum(axis=I)"),
    name="wrong-norm",
)
MISSING_ROOT = Rule(
    "leaves out a square root, or takes a variance for a standard deviation",
    "Check where the statement takes a root, and where it does not.",
    pattern("sqrt(A)", "A"),
    pattern("A ** 0.5", "A"),
    renamed(("std", "var")),
    within(is_made_by("std", "sqrt", "norm"), "A ** 2"),
    *(
        pattern(length, f"{length} ** 2")
        for length in ("norm(A)", "norm(A, axis=I)", "dist(A, B)", "hypot(A, B)")
    ),
    name="missing-root",
)
WRONG_POWER = Rule(
    "has a wrong power: it leaves out a square, takes an absolute value for one, or takes a root too many",
    "Check each power in your formulas. A variance is the square of a standard deviation.",
    pattern("A ** 2", "A", "abs(A)", "A * 2"),
    pattern("A * A", "A", "abs(A)"),
    pattern("square(A)", "A", "abs(A)"),
    pattern("A ** B", "A", "A * B", "A ** (B - 1)", "A ** (B + 1)"),
    pattern("abs(A)", "A ** 2"),
    renamed(("var", "std")),
    within(is_made_by("var"), "A ** 0.5"),
    within(_is_sum_of_squares, "A ** 0.5"),
    name="wrong-power",
)
MISSING_ABSOLUTE_VALUE = Rule(
    "keeps the sign of a value whose absolute value is due",
    "Take the absolute value wherever the statement measures a size or a distance.",
    pattern("abs(A)", "A"),
    pattern("fabs(A)", "A"),
    name="missing-absolute-value",
)
LOGARITHM_BASE = Rule(
    "takes logarithms to another base",
    "Check which base the statement has. In most languages, log is the natural logarithm.",
    renamed(("log", "log2"), ("log", "log10"), ("log2", "log"), ("log2", "log10"), ("log10", "log")),
    pattern("log(A, B)", "log(A)"),
    name="logarithm-base",
)
MISSING_FUNCTION = Rule(
    "leaves out a function, such as a logarithm or an activation, and goes on with its argument",
    "Check that each function in the statement's formulas is applied in yours.",
    *(pattern(f"{name}(A)", "A") for name in ("log", "log2", "exp", "tanh", "sign", "expit", "cumsum")),
    _own_function_left_out,
    name="missing-function",
)
MISPLACED_BRACKETS = Rule(
    "has a term on the wrong side of a bracket, a root or a division",
    "Compare your brackets with the statement's, above all around denominators and under roots.",
    *(pattern(f"{name}(A + B)", f"{name}(A) + B") for name in ("sqrt", "log", "tanh")),
    pattern("maximum(A + B, C)", "maximum(A, C) + B"),
    pattern("(A * B) @ C", "A * (B @ C)"),
    pattern("sqrt(A) + B", "sqrt(A + B)"),
    pattern("sqrt(A / B)", "sqrt(A) / B"),
    pattern("sqrt(A) / B", "sqrt(A / B)"),
    pattern("A / (B * C)", "A / B * C"),
    pattern("A * B ** C", "(A * B) ** C"),
    pattern("(A * B) ** C", "A * B ** C"),
    pattern("-A ** B", "(-A) ** B"),
    pattern("A // B + C", "(A + C) // B"),
    pattern("(A + B) // C", "A + B // C"),
    *(
        pattern(old.replace("+", sign), *(each.replace("+", sign) for each in new))
        for sign in "+-"
        for old, *new in [
            ("A / (B + C)", "A / B + C"),
            ("(A + B) / C", "A + B / C", "A / C + B"),
            ("A * (B + C)", "A * B + C"),
            ("(A + B) * C", "A + B * C"),
            ("(A + B) ** C", "A ** C + B ** C"),
            ("A / B + C", "(A + C) / B"),
            ("A + B / C", "(A + B) / C"),
            ("A * B + C", "A * (B + C)"),
        ]
    ),
    name="misplaced-brackets",
)
FUNCTION_OF_SUM = Rule(
    "applies a function, such as a square, to a sum where each term needs its own, or the reverse",
    "Check which comes first in the statement: the function, or the sum.",
    *(
        pattern(total.format(function.format("A")), function.format(total.format("A")))
        for function in ("({}) ** 2", "abs({})", "log({})")
        for total in (
            "sum({} for I in R)",
            "sum({})",
            "mean({})",
            "sum({}, axis=I)",
            "({}).sum()",
            "({}).mean()",
            "({}).sum(axis=I)",
            "max({} for I in R)",
            "max({})",
            "({}).max()",
        )
    ),
    pattern("sqrt(sum(A for I in R))", "sum(sqrt(A) for I in R)"),
    name="function-of-sum",
)
DROPPED_TERM = Rule(
    "leaves a term out of a sum or a difference",
    "Count the terms of each formula in the statement, and check that yours has them all.",
    pattern("A + B", "A", "B"),
    pattern("A - B", "A", "B", "-B"),
    within(_is_own_argument, "0"),
    name="dropped-term",
)
DROPPED_FACTOR = Rule(
    "leaves out a factor or a divisor",
    "Check each product and each fraction against the statement, constants included.",
    pattern("A * B", "A", "B"),
    pattern("A / B", "A", "B"),
    name="dropped-factor",
)
MOVING_AVERAGE = Rule(
    "takes a moving average where the statement adds the new term with its full weight",
    "Check the weight of each term in the update. Books and libraries differ in it.",
    pattern("A * B + C", "A * B + (1 - A) * C", where=_starts_with_parameter),
    name="moving-average",
)
FACTOR_OF_TWO = Rule(
    "has a factor of 2 too many or too few",
    "Check each 2 and each half, such as the one that the derivative of a square brings.",
    *(pattern(old, "A") for old in ("2 * A", "A * 2", "A / 2", "0.5 * A", "2.0 * A", "A / 2.0")),
    pattern("A * B", "2 * A * B", "A * B / 2", where=_starts_with_parameter),
    within(_is_real_term, "2 * A", "A / 2"),
    name="factor-of-two",
)
WRONG_START = Rule(
    "starts a sum, a product or a search for the best from the wrong value",
    "Check each first value. A search for a maximum cannot start from 0 if the values may be negative.",
    *(pattern(infinity, "0", where=_is_start) for infinity in ("M.inf", "float('inf')", "float('-inf')")),
    *(pattern(zero, "1", where=_is_start) for zero in ("0", "0.0")),
    *(pattern(one, "0", where=_is_start) for one in ("1", "1.0")),
    renamed(("zeros", "ones"), ("ones", "zeros"), ("zeros_like", "ones_like")),
    pattern("max(A)", "max([0, *A])", where=lambda site, holes: isinstance(holes["max"], ast.Name)),
    _started_from_zero,
    pattern("A.max()", "greater(A.max(), 0)"),
    pattern("A.max(axis=I)", "greater(A.max(axis=I), 0)"),
    name="wrong-start",
)
WRONG_CONSTANT = Rule(
    "has a wrong constant",
    "Check each number in your formulas against the statement.",
    _other_constants,
    _swapped_constants,
    pattern("M.inf", "0"),
    pattern("A / B", "A / (B - 1)", "A / (B + 1)", where=_is_not_count),
    name="wrong-constant",
)
WRONG_OPERATION = Rule(
    "has a wrong operation, such as a product for a quotient, or its operands the wrong way round",
    "Check each operation, and the order of its operands, against the statement.",
    pattern("A + B", "A * B"),
    pattern("A * B", "A + B", "A / B"),
    pattern("A / B", "A * B", "B / A"),
    pattern("A // B", "A / B", "A", "B"),
    pattern("A % B", "A // B", "A", "B"),
    *(pattern(f"A {operator} B", "A", "B") for operator in ("&", "|", "^", "<<", ">>")),
    _swapped_arguments,
    name="wrong-operation",
)
WRONG_ROUNDING = Rule(
    "rounds to a whole number in the wrong direction",
    "Check whether the statement rounds down, up or to the nearest. Below 0, cutting off rounds up.",
    renamed(("floor", "ceil"), ("ceil", "floor"), ("round", "int"), ("int", "round")),
    pattern("floor(A)", "int(A)", "round(A)"),
    name="wrong-rounding",
)
