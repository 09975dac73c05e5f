"""The statement's limits."""

import numpy as np

from rulejudge.define.problem import Limit, Violation
from rulejudge.problems.trees.data import Dataset

LIMITS = {
    "m": Limit(2, 2000),
    "n": Limit(1, 20),
    "t": Limit(1, 50),
    "d": Limit(1, 4),
    "x": Limit(-1_000_000, 1_000_000),
    # Larger targets would give sums of squares that float64 cannot hold to the tolerance with room to spare.
    "y": Limit(-100, 100),
    "decimals": Limit(0, 4),
}


def violations(data: Dataset) -> list[Violation]:
    """The algorithm is defined on whatever parses, so none is fatal."""
    found = []
    for name, value in _header(data).items():
        found += LIMITS[name].broken_by(value, f"line {data.header_line}", name)
    for feature, column in enumerate(data.columns):
        row = int(np.abs(column).argmax())
        found += LIMITS["x"].broken_by(int(column[row]), f"row {row + 1}, feature {feature}", "x")
    least, most = LIMITS["y"]
    if outside := [row for row, y in enumerate(data.targets) if not least <= y <= most]:
        row = outside[0]
        found.append(Violation(f"row {row + 1}: y = {data.target_text(row)} is outside {least}..{most}"))
    if data.places > (most := LIMITS["decimals"].most):
        row = next(row for row, y in enumerate(data.targets) if 10**most % y.denominator)
        found.append(Violation(f"row {row + 1}: y = {data.target_text(row)} has more than {most} decimals"))
    return found


def bounds_reached(data: Dataset) -> dict[str, bool]:
    values = {
        **{name: [value] for name, value in _header(data).items()},
        "x": [int(data.columns.min()), int(data.columns.max())],
        "y": [min(data.targets), max(data.targets)],
        "decimals": [data.places],
    }
    return {end: reached for name in LIMITS for end, reached in LIMITS[name].ends(name, values[name]).items()}


def _header(data: Dataset) -> dict[str, int]:
    return {"m": data.m, "n": data.n, "t": data.t, "d": data.d}
