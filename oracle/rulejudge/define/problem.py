"""All that the shared machinery knows about a problem."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from rulejudge.errors import InputError

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from rulejudge.numerics.stream import Stream

Data = TypeVar("Data")
Recipe = Mapping[str, Any]

SAFETY_MARGIN = 100
"""How many times smaller than the tolerance, and than any gap, float64's errors are on a fair input."""
FLOAT32 = "float32"
"""The formulation that is measured for comparison, and has no say in fairness."""


class Status(StrEnum):
    FAIR = "fair"
    TIED = "tied"
    FRAGILE = "fragile"
    DIVERGENT = "divergent"


class Violation(NamedTuple):
    message: str
    fatal: bool = False
    """Whether the algorithm is undefined on the input, which is worse than being outside the limits."""


class Limit(NamedTuple):
    """A range from the statement, both ends included."""

    least: int
    most: int

    def broken_by(self, value: int, place: str, name: str) -> list[Violation]:
        if self.least <= value <= self.most:
            return []
        return [Violation(f"{place}: {name} = {value} is outside {self.least}..{self.most}")]

    def ends(self, name: str, values: Sequence[int]) -> dict[str, bool]:
        """Each end, and whether one of the values is at it."""
        return {f"{name} = {end}": end in values for end in self}


class StepNumerics(NamedTuple):
    """What rounding does to one step of the algorithm. Every figure but the gap is measured."""

    gap: float | None
    """The exact distance between the two best choices; None where there is only one."""
    noise: float
    """The most that a float64 formulation errs in comparing the choices."""
    largest_score: float
    errors: Mapping[str, float]
    """The worst error in this step's printed values, by formulation; infinite once it breaks down."""


class Assessment(NamedTuple):
    """An input's worth as a test. It is the same, bit for bit, on every machine."""

    status: Status
    reason: str
    """One sentence; for an unfair input it names the step, the place and the cause."""
    answer: str | None
    """The reference's output; None where the input is divergent."""
    value_margin: float | None = None
    """The tolerance over the worst float64 error; None where nothing is rounded."""
    choice_margin: float | None = None
    """The least ratio of a gap to the noise in it; None where nothing is rounded."""
    steps: Sequence[StepNumerics] = ()


class Step(NamedTuple):
    """One decision of the algorithm, as `explain` and `stress` show it."""

    name: str
    line: int
    """The line of the output, from 0, that this step produces."""
    errors: Mapping[str, str]
    """What each candidate scored, best first."""
    winner: str | None
    values: Sequence[str]
    note: str = ""


@dataclass(frozen=True)
class Case:
    """A planned test. The builder redraws it until it is legal, fair and catches what it should."""

    name: str
    group: str
    why: str
    recipe: Recipe
    catches: tuple[str, ...] = ()
    tuned: bool = False
    """Whether it is made for the default tolerance, so that at another one more draws would not help."""


@dataclass(frozen=True)
class Mistake(Generic[Data]):
    """A wrong solution from the catalogue."""

    name: str
    description: str
    """Completes the sentence "matches a solution that ..."."""
    advice: str
    run: Callable[[Data], str | None] = field(repr=False)
    """Its output, the same on every machine; None where it would crash."""


@dataclass(frozen=True)
class Problem(Generic[Data]):
    """A record of functions over one type of parsed input.

    In an output, a token with a decimal point is a real and any other is an exact integer.
    """

    name: str
    folder: Path
    """Holds the statement, the judges' validator and `solutions/`."""
    limits: Mapping[str, Limit]
    step_name: str
    """What one step of the algorithm is called, such as "round"."""
    value_limit: int | None
    """Reals in a pack's answers stay below this size, so that careless printing does no harm."""

    parse: Callable[[str], Data]
    render: Callable[[Data], str]
    violations: Callable[[Data], Sequence[Violation]]
    bounds_reached: Callable[[Data], Mapping[str, bool]]
    """Every end of every limit, such as "m = 10", and whether this input reaches it."""

    solve_exact: Callable[[Data, int], str]
    """The reference's output, with so many decimals."""
    solve_fast: Callable[[Data, int, float], str]
    """The fast path's output, with so many decimals; NoAnswerError where it misses the given accuracy."""
    solve_rounded: Callable[[Data, int, int | None], str | None] | None
    """The plain formula's output at so many bits, or None where it breaks down.

    Given a seed, it rounds at random instead of to nearest. None for a problem without reals.
    """
    name_token: Callable[[int, int, bool], str]
    """What a token means, as "round 2, leaf for value 0", given its line and its position, both from 0, and
    whether that line is the answer's last."""
    explain: Callable[[Data], Sequence[Step]]
    assess: Callable[[Data, Decimal, int], Assessment]
    """Fairness at a tolerance, with the answer to so many decimals."""
    assess_along: Callable[[Data, Decimal, int, Sequence[str]], Assessment]
    """As `assess`, for judging the output whose tokens are given: a tie is broken as the output breaks it,
    and then does not count as unfair. Where that cannot be followed, the status stays `tied`."""

    plan: Callable[[], Sequence[Case]]
    """The default pack, easy cases first. Group "sample" may break the limits; "random" is drawn again
    for larger packs."""
    expand: Callable[[Recipe, Stream], Data]
    strategies: Callable[[], Mapping[str, SearchStrategy[Data]]]
    """Hypothesis strategies for legal inputs, by name, the smallest inputs first."""
    smaller: Callable[[Data], Iterator[Data]]
    """Strictly simpler inputs for the reducer, the boldest cuts first. They need not be legal."""
    mistakes: Callable[[], Sequence[Mistake[Data]]]
    """Only mistakes that a fair test can expose at the default tolerance."""

    def load(self, text: str) -> Data:
        """Parse an input on which the algorithm is defined, whether or not it keeps the limits."""
        data = self.parse(text)
        for violation in self.violations(data):
            if violation.fatal:
                raise InputError(violation.message)
        return data


@dataclass(frozen=True)
class Deferred:
    """A function that is imported when first called, so that a command loads only what it uses."""

    module: str
    function: str

    def __call__(self, *arguments: Any) -> Any:
        return getattr(import_module(self.module), self.function)(*arguments)
