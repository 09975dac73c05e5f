"""The statement's limits."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from rulejudge.define.problem import Limit, Violation
from rulejudge.problems.budget import Budget
from rulejudge.problems.corrector.data import Dataset

LIMITS = {
    "m": Limit(2, 60),
    "n": Limit(1, 10),
    "t": Limit(1, 20),
    "c": Limit(2, 5),
    "p": Limit(2, 20),
    "x": Limit(0, 99),
}
MAX_NAMED = 10
MAX_CELLS = 30_000_000


def violations(data: Dataset) -> list[Violation]:
    header = f"line {data.header_line}"
    found = [
        *LIMITS["m"].broken_by(data.m, header, "m"),
        *LIMITS["n"].broken_by(data.n, header, "n"),
        *LIMITS["t"].broken_by(data.t, header, "t"),
        *LIMITS["c"].broken_by(data.c, "the number of classes", "c"),
        *LIMITS["p"].broken_by(data.p, "the number of different terms", "p"),
    ]
    for kind, rows in ("object", data.objects), ("query", data.queries):
        for row, feature in np.argwhere(rows > LIMITS["x"].most)[:MAX_NAMED]:
            found += LIMITS["x"].broken_by(rows[row, feature], f"{kind} {row + 1}, feature {feature}", "x")
    present = set(data.classes.tolist())
    if len(present) < data.c:
        missing = next(label for label in range(data.c) if label not in present)
        found.append(Violation(f"class {missing} has no object, though classes go up to {data.c - 1}", True))
    return found + list(islice(_inseparable_pairs(data), MAX_NAMED))


def _inseparable_pairs(data: Dataset) -> Iterator[Violation]:
    firsts: dict[bytes, int] = {}
    for second, item in enumerate(data.objects):
        first = firsts.setdefault(item.tobytes(), second)
        if data.classes[first] != data.classes[second]:
            cause = f"they are equal, but of classes {data.classes[first]} and {data.classes[second]}"
            yield Violation(f"objects {first + 1} and {second + 1}: {cause}, so no cover exists", True)


def bounds_reached(data: Dataset) -> dict[str, bool]:
    values = {"m": [data.m], "n": [data.n], "t": [data.t], "c": [data.c], "p": [data.p]}
    values["x"] = data.objects.ravel().tolist()
    return {end: at for name, limit in LIMITS.items() for end, at in limit.ends(name, values[name]).items()}


def budget_for(data: Dataset, advice: str) -> Budget:
    """It refuses at once where the pairs of objects, and of a query and a class, are too many to set out."""
    budget = Budget(not violations(data), advice)
    pairs = sum(size * (data.m - size) + data.t for size in np.bincount(data.classes).tolist())
    if max(pairs, data.m) * data.p > MAX_CELLS:
        raise budget.refusal(f"its matrices would have more than {MAX_CELLS:,} cells")
    return budget
