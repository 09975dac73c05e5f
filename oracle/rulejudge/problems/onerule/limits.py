"""The statement's limits."""

import numpy as np

from rulejudge.define.problem import Limit, Violation
from rulejudge.problems.onerule.data import Dataset, Integers

LIMITS = {"m": Limit(10, 1750), "n": Limit(5, 60), "s": Limit(3, 49)}


def rounds_limit(n: int) -> Limit:
    """3n/4 <= k <= n."""
    return Limit(-(-3 * n // 4), n)


def violations(data: Dataset) -> list[Violation]:
    header = f"line {data.header_line}"
    found = LIMITS["m"].broken_by(data.m, header, "m") + LIMITS["n"].broken_by(data.n, header, "n")
    if data.k > data.n:
        found.append(Violation(f"{header}: k = {data.k} is above n = {data.n}, the number of features", True))
    else:
        found += rounds_limit(data.n).broken_by(data.k, header, "k")
    for feature, (column, s) in enumerate(zip(data.columns, data.value_counts, strict=True)):
        if (missing := _first_missing(column)) < s:
            cause = f"value {missing} is missing, though values go up to {s - 1}"
            found.append(Violation(f"feature {feature}: {cause}", True))
        else:
            found += LIMITS["s"].broken_by(s, f"feature {feature}", "s")
    if data.classes.min() == data.classes.max():
        cause = f"all {data.m} rows are of class {data.classes[0]}, and both classes are needed"
        found.append(Violation(f"column {data.n + 1}: {cause}", True))
    return found


def _first_missing(column: Integers) -> int:
    # A column misses some value up to its own length, so larger values need no counting.
    return int(np.bincount(np.minimum(column, len(column) + 1), minlength=len(column) + 1).argmin())


def bounds_reached(data: Dataset) -> dict[str, bool]:
    return {
        **LIMITS["m"].ends("m", [data.m]),
        **LIMITS["n"].ends("n", [data.n]),
        "k = ceil(3n/4)": data.k == rounds_limit(data.n).least,
        "k = n": data.k == data.n,
        **LIMITS["s"].ends("s", data.value_counts),
    }
