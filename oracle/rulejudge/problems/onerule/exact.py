"""Answers from the reference."""

from decimal import Decimal

from rulejudge.define import Step
from rulejudge.errors import NoAnswerError
from rulejudge.numerics.digits import DEFAULT_DIGITS, exact_decimal, significant_text
from rulejudge.problems.onerule.formats import Dataset, Output
from rulejudge_reference import onerule
from rulejudge_reference.enclosures import Enclosure


def fit(data: Dataset, digits: int) -> onerule.Model:
    try:
        return onerule.fit(data.columns.tolist(), data.y.tolist(), data.k, digits)
    except onerule.DivergenceError as error:
        raise NoAnswerError(f"the input diverges: {error}") from None


def answer(model: onerule.Model, digits: int) -> Output:
    def rounded(*values: Enclosure) -> list[int | Decimal]:
        return [exact_decimal(value.rounded(digits), digits) for value in values]

    return Output([rounded(model.start), *([r.feature, *rounded(*r.leaves)] for r in model.rules)], digits)


def solve(data: Dataset, digits: int) -> Output:
    return answer(fit(data, digits), digits)


def seconds(data: Dataset, digits: int) -> float:
    """In each round, a row costs a few long multiplications, and an addition for each unused feature."""
    kilobits = (3 * data.k + 4 * digits) / 1000
    return data.m * data.k * (11 + 10 * kilobits**2 + (data.n - data.k / 2) * (1 + kilobits) / 8) / 1e6


def explain(data: Dataset) -> list[Step]:
    model = fit(data, DEFAULT_DIGITS)
    printed = answer(model, DEFAULT_DIGITS).tokens()
    steps = [Step("start", 0, printed[0], f"ln({data.y.sum()} ones / {data.m - data.y.sum()} zeros)")]
    for line, rule in enumerate(model.rules, start=1):
        features = {f"feature {feature}": feature for feature in ranking(rule)}
        errors = {name: significant_text(rule.errors[feature].low) for name, feature in features.items()}
        note = f"{name_tie(rule)}; the lowest number wins" if len(rule.best) > 1 else ""
        steps.append(
            Step(f"round {line}", line, printed[line][1:], note, errors, f"feature {rule.feature}", features)
        )
    return steps


def ranking(rule: onerule.Rule) -> list[int]:
    """The features of a round, best first."""
    return [*rule.best, *sorted(rule.errors.keys() - rule.best, key=lambda f: (rule.errors[f].low, f))]


def name_tie(rule: onerule.Rule) -> str:
    return f"features {', '.join(map(str, rule.best[:-1]))} and {rule.best[-1]} tie for the least error"
