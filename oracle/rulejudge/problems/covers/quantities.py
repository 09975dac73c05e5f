"""The quantities that a solution works out, on which students assume bounds."""

from rulejudge.problems.covers import fast
from rulejudge.problems.covers.formats import Matrix


def quantities(data: Matrix) -> dict[str, list[float]]:
    sizes: list[float] = list(map(len, fast.search(data)))
    return {"number of covers": [len(sizes)], "cover's size": sizes, "columns in all covers": [sum(sizes)]}
