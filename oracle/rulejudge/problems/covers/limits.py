"""The statement's limits."""

from rulejudge.define.problem import Limit, Violation
from rulejudge.problems.covers.data import Matrix

LIMITS = {"m": Limit(1, 80), "n": Limit(1, 20)}


def violations(data: Matrix) -> list[Violation]:
    header = f"line {data.header_line}"
    return LIMITS["m"].broken_by(data.m, header, "m") + LIMITS["n"].broken_by(data.n, header, "n")


def bounds_reached(data: Matrix) -> dict[str, bool]:
    return LIMITS["m"].ends("m", [data.m]) | LIMITS["n"].ends("n", [data.n])
