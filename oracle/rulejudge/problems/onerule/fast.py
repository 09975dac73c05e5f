"""Answers from the fast path."""

from rulejudge.errors import NoAnswerError
from rulejudge.problems.onerule.data import Dataset
from rulejudge.problems.onerule.output import layout
from rulejudge_fast import onerule


def solve(data: Dataset, digits: int, accuracy: float) -> str:
    try:
        model = onerule.fit(data.columns, data.classes, data.k, accuracy)
    except onerule.PrecisionError as error:
        raise NoAnswerError(f"{error}; solve it with the reference") from None
    decimals = f"{{:z.{digits}f}}".format
    leaves = (map(decimals, values.tolist()) for values in model.leaves)
    return layout(decimals(model.start), zip(model.features, leaves, strict=True))
