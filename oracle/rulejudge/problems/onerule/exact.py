"""Answers from the reference."""

from collections.abc import Mapping

from rulejudge.define.problem import Step
from rulejudge.errors import NoAnswerError
from rulejudge.numerics.digits import DEFAULT_DIGITS, decimal_text, significant_text
from rulejudge.problems.onerule.data import Dataset
from rulejudge.problems.onerule.output import layout
from rulejudge_reference import onerule
from rulejudge_reference.enclosures import Enclosure


def attempt(data: Dataset, digits: int, preferred: Mapping[int, int] | None = None) -> onerule.Model:
    """May raise the reference's own error, which holds the rounds before a divergence."""
    return onerule.fit(data.columns.tolist(), data.classes.tolist(), data.k, digits, preferred)


def fit(data: Dataset, digits: int, preferred: Mapping[int, int] | None = None) -> onerule.Model:
    try:
        return attempt(data, digits, preferred)
    except onerule.DivergenceError as error:
        raise NoAnswerError(f"the input diverges: {error}") from None


def answer(model: onerule.Model, digits: int) -> str:
    rules = ((rule.feature, (_decimals(leaf, digits) for leaf in rule.leaves)) for rule in model.rules)
    return layout(_decimals(model.start, digits), rules)


def solve(data: Dataset, digits: int) -> str:
    return answer(fit(data, digits), digits)


def explain(data: Dataset) -> list[Step]:
    model = fit(data, DEFAULT_DIGITS)
    ones = int(data.classes.sum())
    start = [_decimals(model.start, DEFAULT_DIGITS)]
    steps = [Step("start", 0, {}, None, start, f"ln({ones} ones / {data.m - ones} zeros)")]
    for number, rule in enumerate(model.rules, start=1):
        errors = {f"feature {f}": significant_text(rule.errors[f].low) for f in ranking(rule)}
        leaves = [_decimals(leaf, DEFAULT_DIGITS) for leaf in rule.leaves]
        note = f"{name_tie(rule)}; the lowest number wins" if len(rule.best) > 1 else ""
        steps.append(Step(f"round {number}", number, errors, f"feature {rule.feature}", leaves, note))
    return steps


def ranking(rule: onerule.Rule) -> list[int]:
    """The features of a round, best first."""
    return [*rule.best, *sorted(rule.errors.keys() - rule.best, key=lambda f: (rule.errors[f].low, f))]


def name_tie(rule: onerule.Rule) -> str:
    return f"features {', '.join(map(str, rule.best[:-1]))} and {rule.best[-1]} tie for the least error"


def _decimals(value: Enclosure, digits: int) -> str:
    return decimal_text(value.rounded(digits), digits)
