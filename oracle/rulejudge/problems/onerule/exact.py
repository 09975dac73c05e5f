"""Answers from the reference."""

from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext
from itertools import count
from operator import add

from rulejudge.arithmetic.digits import exact_decimal, significant_text
from rulejudge.define import Step
from rulejudge.problems.onerule.formats import Dataset, Output
from rulejudge.runtime.answer import DEFAULT_DIGITS
from rulejudge.runtime.errors import NoAnswerError
from rulejudge.runtime.messages import Message
from rulejudge_reference import onerule
from rulejudge_reference.enclosures import Enclosure

WORKING_DIGITS = 30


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
    """An estimate of the reference's running time.

    In each round, a row costs a few long multiplications, and an addition for each unused feature.
    """
    kilobits = (3 * data.k + 4 * digits) / 1000
    return data.m * data.k * (11 + 10 * kilobits**2 + (data.n - data.k / 2) * (1 + kilobits) / 8) / 1e6


def explain(data: Dataset) -> list[Step]:
    model = fit(data, DEFAULT_DIGITS)
    printed = answer(model, DEFAULT_DIGITS).tokens()
    steps = [Step("start", 0, printed[0], f"ln({data.y.sum()} ones / {data.m - data.y.sum()} zeros)")]
    for line, rule in enumerate(model.rules, start=1):
        features = {_name(feature): feature for feature in ranking(rule)}
        errors = {name: significant_text(rule.errors[feature].low) for name, feature in features.items()}
        note = f"{name_tie(rule)}; the lowest number wins" if len(rule.best) > 1 else ""
        name = Message("round {number}", number=line)
        steps.append(Step(name, line, printed[line][1:], note, errors, _name(rule.feature), features))
    return steps


def _name(feature: int) -> str:
    return Message("feature {number}", number=feature)


def explain_rows(data: Dataset) -> list[Step]:
    """The steps with each row's working, in 40-digit decimals, from leaves that are proven to 30."""
    start, *rounds = explain(data)
    (first,), *rules = solve(data, WORKING_DIGITS).rows
    scores, steps = [Decimal(first)] * data.m, [start]
    with localcontext(prec=WORKING_DIGITS + 10, Emin=MIN_EMIN, Emax=MAX_EMAX):
        for step, (feature, *leaves) in zip(rounds, rules, strict=True):
            values = data.columns[int(feature)].tolist()
            added = [Decimal(leaves[value]) for value in values]
            working = map(_working, count(1), data.y.tolist(), scores, values, added)
            steps.append(step._replace(rows=list(working)))
            scores = list(map(add, scores, added))
    return steps


def _working(row: int, y: int, score: Decimal, value: int, leaf: Decimal) -> dict[str, str]:
    odds_of_less_likely = (-abs(score)).exp()
    greater = 1 / (1 + odds_of_less_likely)
    f, rest = (greater, odds_of_less_likely * greater)[:: 1 if score >= 0 else -1]
    return {
        "row": str(row),
        "y": str(y),
        "H": f"{score:z.6f}",
        "F": f"{float(f):.6g}",
        "r": f"{float(rest if y else -f):z.6g}",
        "F(1-F)": f"{float(f * rest):.6g}",
        "value": str(value),
        "leaf": f"{leaf:z.6f}",
        "new H": f"{score + leaf:z.6f}",
    }


def ranking(rule: onerule.Rule) -> list[int]:
    """The features of a round, best first."""
    return [*rule.best, *sorted(rule.errors.keys() - rule.best, key=lambda f: (rule.errors[f].low, f))]


def name_tie(rule: onerule.Rule) -> str:
    return f"features {', '.join(map(str, rule.best[:-1]))} and {rule.best[-1]} tie for the least error"
