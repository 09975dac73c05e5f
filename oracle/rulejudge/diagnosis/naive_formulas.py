"""The mistakes of a stable question: the naive forms of the formulas in the teacher's `solve`."""

import ast
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from rulejudge.arithmetic import naive
from rulejudge.arithmetic.noisy import GUARD
from rulejudge.define import Answer, Input, Mistake
from rulejudge.define.algorithm import Algorithm
from rulejudge.define.prover import Prover
from rulejudge.runtime.comparator import Comparator
from rulejudge.runtime.messages import Message

WITNESSES = 3
"""The number of fair inputs that must show a formula for it to be a mistake to catch."""
CLEAR_ERROR = 10
"""The multiple of what is allowed by which those inputs must show it.

Students' versions differ in their rounding.
"""
CALLS = {ast.Sub: "_subtract", ast.Div: "_divide"}
COMPOSED = {
    "Sub": ("subtract", "var", "std", "cov", "corrcoef"),
    "Div": ("divide", "true_divide", "softmax"),
    "exp": ("softmax", "log_softmax", "logsumexp", "logaddexp", "expit", "log_expit"),
    "log": ("log_softmax", "logsumexp", "xlogy"),
    "log1p": ("logaddexp", "log_expit"),
    "sqrt": ("std", "norm"),
}
"""For each operation, the functions of NumPy and SciPy that also use it."""

NO_EPSILON = Message("Remove the epsilon: here the true values can be as small as it is.")
SHIFT = Message("Subtract the largest argument from all of them before you take exp.")


class NaiveFormula(NamedTuple):
    name: str
    needs: Sequence[str]
    """The names and operators of which `solve` must use one for the formula to differ from it."""
    arithmetic: Callable[[], naive.Naive]
    description: Message
    advice: Message


FORMULAS = [
    NaiveFormula(
        "expanded-product",
        ["Sub"],
        naive.ExpandedProducts,
        Message("multiplies out a product of differences, as the one-pass variance does"),
        Message("Subtract first, and multiply afterwards: large products that nearly cancel keep no digits."),
    ),
    NaiveFormula(
        "exp-overflow",
        ["exp"],
        partial(naive.UnshiftedExp, 1),
        Message("takes exp of large values without a shift, so that it overflows"),
        SHIFT,
    ),
    NaiveFormula(
        "exp-underflow",
        ["exp"],
        partial(naive.UnshiftedExp, -1),
        Message("takes exp of very negative values without a shift, so that all of them come to 0"),
        SHIFT,
    ),
    NaiveFormula(
        "exp-of-either-sign",
        ["exp"],
        naive.MirroredExp,
        Message("takes exp of a value of either sign, so that it overflows"),
        Message("Rearrange the formula for each sign, so that the argument of exp is never positive."),
    ),
    NaiveFormula(
        "log-of-product",
        ["log", "log1p"],
        naive.LogOfProduct,
        Message("takes the logarithm of a product that is too small or too large for a float"),
        Message("Add the logarithms of the factors."),
    ),
    NaiveFormula(
        "log-of-probability",
        ["log", "log1p"],
        naive.LogOfProbability,
        Message("takes the logarithm of a probability that has come to 0"),
        Message("Find the logarithm directly, as a difference of logarithms, and not from the probability."),
    ),
    NaiveFormula(
        "naive-log1p",
        ["log1p"],
        partial(naive.OtherFunction, "log1p", lambda evaluate, x: evaluate("log", 1 + x)),
        Message("computes log(1 + x), which loses the digits of a tiny x"),
        Message("Use the function log1p."),
    ),
    NaiveFormula(
        "naive-expm1",
        ["expm1"],
        partial(naive.OtherFunction, "expm1", lambda evaluate, x: evaluate("exp", x) - 1),
        Message("computes exp(x) - 1, which loses the digits of a tiny x"),
        Message("Use the function expm1."),
    ),
    NaiveFormula(
        "naive-hypot",
        ["hypot", "dist"],
        naive.UnscaledHypot,
        Message("finds a length from squares that are too small or too large for a float"),
        Message("Use the function hypot, or divide by the largest coordinate first."),
    ),
    NaiveFormula(
        "epsilon-in-denominator",
        ["Div"],
        naive.GuardedDivision,
        Message("adds an epsilon to a denominator"),
        NO_EPSILON,
    ),
    NaiveFormula(
        "epsilon-in-log",
        ["log"],
        partial(naive.OtherFunction, "log", lambda evaluate, x: evaluate("log", x + GUARD)),
        Message("adds an epsilon under a logarithm"),
        NO_EPSILON,
    ),
    NaiveFormula(
        "epsilon-in-sqrt",
        ["sqrt"],
        partial(naive.OtherFunction, "sqrt", lambda evaluate, x: evaluate("sqrt", x + GUARD)),
        Message("adds an epsilon under a square root"),
        NO_EPSILON,
    ),
]


def naive_formulas(prover: Prover) -> list[Mistake[Any]]:
    """The naive formulas that may differ from `solve`, whether or not a fair test can show it."""
    source = prover.source
    nodes = [node for statement in source.algorithm(source.tree) for node in ast.walk(statement)]
    used = {getattr(node, "id", None) or getattr(node, "attr", type(node).__name__) for node in nodes}
    used |= {part for part, wholes in COMPOSED.items() if used.intersection(wholes)}
    tree = ast.fix_missing_locations(_OperatorsAsCalls().visit(source.parse()))
    program = Algorithm(replace(source, text=ast.unparse(tree)))

    def run(formula: NaiveFormula, data: Input) -> Answer | None:
        return program.answer(data, formula.arithmetic(), prover.allowance(data))

    return [
        Mistake(formula.name, formula.description, formula.advice, partial(run, formula))
        for formula in FORMULAS
        if used.intersection(formula.needs)
    ]


def catchable(
    mistakes: Sequence[Mistake[Any]],
    draws: Iterable[tuple[Input, Answer]],
    comparator: Comparator,
    is_fair: Callable[[Input], bool],
) -> list[Mistake[Any]]:
    """The mistakes that clearly fail on several fair inputs among the draws, given with their answers."""
    missing = {mistake.name: WITNESSES for mistake in mistakes}
    for data, answer in draws:
        if not (undecided := [each for each in mistakes if missing[each.name]]):
            break
        failing = [each for each in undecided if comparator.error(each.run(data), answer, data) > CLEAR_ERROR]
        if failing and is_fair(data):
            for mistake in failing:
                missing[mistake.name] -= 1
    return [mistake for mistake in mistakes if not missing[mistake.name]]


class _OperatorsAsCalls(ast.NodeTransformer):
    """Rewrites subtractions and divisions as calls, so that an arithmetic of plain floats sees them."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        name = CALLS.get(type(node.op))
        return ast.Call(ast.Name(name, ast.Load()), [node.left, node.right], []) if name else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        # A target with a call in it must be evaluated only once.
        if type(node.op) not in CALLS or any(isinstance(each, ast.Call) for each in ast.walk(node.target)):
            return self.generic_visit(node)
        function = ast.Name(CALLS[type(node.op)], ast.Load())
        arguments = [function, deepcopy(node.target), self.visit(node.value)]
        return ast.Assign([node.target], ast.Call(ast.Name("_update", ast.Load()), arguments, []))
