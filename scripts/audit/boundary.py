"""OneRule inputs at the edge of fairness, on both sides. Random inputs seldom land there."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import rulejudge
from rulejudge.arithmetic.digits import DEFAULT_TOLERANCE, room_for_error
from rulejudge.arithmetic.stream import Stream
from rulejudge.define import Integers
from rulejudge.define.questions import Assessment, Recipe, Status
from rulejudge.generation.cases import drawn_recipe
from rulejudge.generation.draw import expand
from rulejudge.problems.onerule import QUESTION
from rulejudge.problems.onerule.bounds import GUARD
from rulejudge.problems.onerule.formats import Dataset
from rulejudge.problems.onerule.plain import Solver
from rulejudge.schema.format import named_limits

LIMITS = named_limits(Dataset.FORMAT)
CLOSE = 100
"""The factor within which a fair input's bound or gap counts as close to the rule's."""
SATURATING_SCORE = 30
"""The score past which an input counts as close too, whatever its margin: near 37, F rounds to 1."""
RISKS = (1e-6, 1e-1)
"""The estimated errors in a leaf that are sought. The rule draws its line at 5e-4."""
DIGITS = 20
MAX_DRAWS = 40
SWAPS = 34
TWINS = 4


class Example(NamedTuple):
    family: str
    text: str
    assessment: Assessment

    @property
    def margin(self) -> float:
        """The least margin of any step's values or choice. The rule of fairness asks for 1."""
        room = room_for_error(DEFAULT_TOLERANCE) * float(DEFAULT_TOLERANCE.abs)
        return min(min(room / step.bound, step.margin) for step in self.assessment.steps)

    @property
    def largest_score(self) -> float:
        return max(step.largest_score for step in self.assessment.steps)

    @property
    def wanted(self) -> bool:
        if self.assessment.status != Status.FAIR:
            return self.assessment.status == Status.FRAGILE
        return self.margin < CLOSE or self.largest_score > SATURATING_SCORE


def examples(*seeds: int) -> list[Example]:
    """The legal inputs, fair or fragile, that one draw yields. There may be none."""
    stream = Stream("audit", *seeds)
    family = stream.choice([_separable] * 2 + [_rare_class] * 8 + [_close_race])
    return [found for found in family(stream) if found.wanted and not rulejudge.validate(found.text)]


def _example(family: str, data: Dataset) -> Example:
    text = str(data)
    return Example(family, text, QUESTION.assess(data, DIGITS))


def _rows(stream: Stream, least: int, most: int) -> int:
    """Draw a number of rows.

    They are mostly few, since proving takes time, but one draw in 25 goes up to the limit.
    """
    return stream.between(least, most if stream.between(1, 25) > 1 else int(LIMITS["m"].most))


def _separable(stream: Stream) -> Iterator[Example]:
    """Draw a separable input, whose scores grow by about 1 a round until 1 - F cancels."""
    recipe = drawn_recipe(
        m=_rows(stream, 20, 50),
        n=44,
        k=44,
        x=(4, stream.between(6, 14)),
        ones=stream.between(20, 80),
        followers=100,
        strength=stream.between(70, 85),
    )
    return _cut_near_the_edge("separable", recipe, stream)


def _rare_class(stream: Stream) -> Iterator[Example]:
    """Draw an input in which a small group of the rare class overshoots, and its scores jump."""
    n, rare = stream.between(6, 12), stream.between(3, 10)
    recipe = drawn_recipe(
        m=_rows(stream, 50, 120),
        n=n,
        k=n,
        x=(3, stream.between(15, int(LIMITS["s"].most))),
        ones=stream.choice([rare, 100 - rare]),
        skew=stream.between(0, 4),
    )
    return _cut_near_the_edge("rare class", recipe, stream)


def _cut_near_the_edge(family: str, recipe: Recipe, stream: Stream) -> Iterator[Example]:
    """Draw until some round looks close to the boundary, and make that round the last."""
    for _ in range(MAX_DRAWS):
        data = expand(QUESTION, recipe, stream)
        winners, close = _scout(data)
        if close := [k for k in close if 4 * k // 3 >= int(LIMITS["n"].least)]:
            k = stream.choice(close)
            # Dropping features that have not won keeps k within its limit and changes no round.
            features = winners + [feature for feature in range(data.n) if feature not in winners]
            yield _example(family, Dataset(data.x[:, sorted(features[: 4 * k // 3])], data.y, k))
            return


@np.errstate(all="ignore")
def _scout(data: Dataset) -> tuple[list[int], list[int]]:
    """A cheap float64 run: its winners, and the rounds, from 1, with risky leaves or saturated rows."""
    winners, close, risk = [], [], 0.0
    for number, (now, _, feature, leaves) in enumerate(Solver().rounds(data), start=1):
        winners.append(feature)
        sizes, weights = (np.bincount(data.columns[feature], terms) for terms in (None, now.weights))
        risk = np.maximum(risk, (GUARD * (sizes + 1) / weights * np.maximum(np.abs(leaves), 1)).max())
        if not risk < RISKS[1]:
            break
        if risk > RISKS[0] or np.abs(now.scores).max() > SATURATING_SCORE:
            close.append(number)
    return winners, close


def _close_race(stream: Stream) -> Iterator[Example]:
    """Draw inputs in which the last winner has a twin, whose error differs by 0.01 to 1,000 epsilons."""
    k = stream.between(5, 6)
    recipe = drawn_recipe(m=_rows(stream, 220, 300), n=k, k=k, x=(3, 6), ones=stream.between(25, 75))
    data = expand(QUESTION, recipe, stream)
    lines = [line.split() for line in rulejudge.solve(str(data), digits=17).splitlines()]
    scores = np.full(data.m, float(lines[0][0]))
    for feature, *leaves in lines[1:-1]:
        scores += np.array(leaves, dtype=float)[data.columns[int(feature)]]
    residuals = data.y - 1 / (1 + np.exp(-scores))
    column = data.columns[int(lines[-1][0])]
    for _ in range(TWINS):
        twin = _twin(column, residuals, gap=GUARD * 10 ** (stream.between(-200, 300) / 100))
        columns = np.vstack([data.columns, twin])[stream.permutation(k + 1)]
        yield _example("close race", Dataset(columns.T, data.y, k))


def _twin(column: Integers, residuals: NDArray[np.float64], gap: float) -> Integers:
    """Swap rows between the two largest groups, so that the residuals moved all but cancel."""
    one, other = (np.flatnonzero(column == value) for value in np.argsort(np.bincount(column))[-2:])
    moved = residuals[other] - residuals[one, np.newaxis]
    # Rows with equal residuals would make a tie.
    distances = np.where(np.abs(moved) > 1e-9, np.abs(moved), np.inf)
    swaps = []
    for _ in range(min(SWAPS, len(one))):
        i, j = np.unravel_index(distances.argmin(), distances.shape)
        distances[i, :] = distances[:, j] = np.inf
        swaps.append((i, j))
    slope = 2 * (residuals[one].mean() - residuals[other].mean()) / len(column)
    twin = column.copy()
    for index in _subset_with_sum(np.array([moved[swap] for swap in swaps]), gap / slope):
        i, j = swaps[index]
        twin[one[i]], twin[other[j]] = column[other[j]], column[one[i]]
    return twin


def _subset_with_sum(terms: NDArray[np.float64], target: float) -> list[int]:
    """The indices of terms that add up to just over the target, or under a negative one."""
    terms, half = terms * np.sign(target), len(terms) // 2
    left, right = _subset_sums(terms[:half]), _subset_sums(terms[half:])
    order = right.argsort()
    partners = order[np.searchsorted(right[order], abs(target) - left).clip(max=len(right) - 1)]
    excess = left + right[partners] - abs(target)
    best = int(np.where(excess >= 0, excess, np.inf).argmin())
    chosen = best | int(partners[best]) << half
    return [index for index in range(len(terms)) if chosen >> index & 1]


def _subset_sums(terms: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the sum of every subset. The bits of an index say which terms are in its sum."""
    sums = np.zeros(1)
    for term in terms:
        sums = np.concatenate([sums, sums + term])
    return sums
