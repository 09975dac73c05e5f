"""The plain solution in emulated floats with a given number of bits."""

from itertools import takewhile

import numpy as np

from rulejudge.arithmetic.emulation import Machine
from rulejudge.problems.onerule.formats import Dataset, Output
from rulejudge.problems.onerule.plain import Round, Solver

SCREENING_BITS = 50
MAX_CONTENDERS = 3


@np.errstate(all="ignore")
def solve(data: Dataset, bits: int, seed: int | None) -> Output | None:
    start = (Machine(bits, seed).numbers([data.y.sum()]) / (data.m - data.y.sum())).log()
    solver = Solver(
        first_scores=lambda _: start[np.zeros(data.m, dtype=np.int64)],
        sigmoid=lambda scores: 1 / (1 + (-scores).exp()),
        totals=lambda column, terms, _: terms.group_totals(column),
        errors=_contenders_errors,
        choose=lambda errors: min(errors, key=errors.get, default=0),
    )
    rules = takewhile(lambda rule: rule[1].finite(), (each[2:] for each in solver.rounds(data)))
    rows = [start.decimals(), *([feature, *leaves.decimals()] for feature, leaves in rules)]
    return Output(rows) if len(rows) > data.k else None


def _contenders_errors(now: Round) -> dict[int, object]:
    """Return the emulated errors of the features that may win this round.

    Emulation is slow, so float64 first drops the features that lose by more than rounding can make up.
    """
    r, bits = now.residuals.floats(), now.residuals.machine.bits
    explained = now.over_groups(now.totals(r) ** 2, now.sizes)
    reach = (len(r) + 16) * 2.0 ** -min(bits, SCREENING_BITS) * (r * r).sum()
    close = np.argsort(-explained, kind="stable")[: np.sum(explained >= explained.max() - reach)].tolist()
    errors: dict[int, object] = {} if close[1:] else dict.fromkeys(close)
    # With few bits every feature is close, and if any overtakes the best, one of the nearest likely does.
    for place in sorted(close[: MAX_CONTENDERS if bits < SCREENING_BITS else None]) if close[1:] else ():
        column = now.data.columns[now.candidates[place]]
        misses = now.residuals - (now.residuals.group_totals(column) / np.bincount(column))[column]
        errors[place] = ((misses * misses).total() / len(column)).keys()
    return errors
