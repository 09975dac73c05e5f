"""The record of a question, which is all that the engine needs to make tests and judge outputs."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import StrEnum
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from rulejudge.arithmetic.digits import (
    DEFAULT_TOLERANCE,
    LOOSEST,
    ToleranceLike,
    checked_tolerance,
    jury_digits,
)
from rulejudge.define.diagnostics import Diagnostics
from rulejudge.runtime.answer import Answer, Test
from rulejudge.runtime.comparator import Comparator, Comparison
from rulejudge.runtime.errors import InputError, NoAnswerError, RulejudgeError
from rulejudge.runtime.files import decode, read_text
from rulejudge.runtime.functions.calls import QUESTION_KEY, Call
from rulejudge.runtime.messages import Message
from rulejudge.runtime.scoring import TOTAL_POINTS
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.schema.input import Data

if TYPE_CHECKING:  # It loads the stand-in for NumPy, which a built-in problem does without.
    from rulejudge.define.trace import Trace
from rulejudge.schema.parser import read_object

Recipe = Mapping[str, Any]

STORED_NAME = re.compile(rf'{{"{QUESTION_KEY}": "(\w+)"'.encode())
SAMPLE_GROUP = "sample"
ADDED_GROUP = "added"
SCREENING_MARGIN = 100
"""The factor by which the fast path's error must be below the tolerance when it screens an input."""


class Status(StrEnum):
    FAIR = "fair"
    TIED = "tied"
    FRAGILE = "fragile"
    DIVERGENT = "divergent"


class StepNumerics(NamedTuple):
    """What rounding and epsilons can do to one step of the algorithm."""

    gap: float | None
    """The exact lead of the best choice in the closest comparison, or None where there is only one choice."""
    noise: float | None
    """The most by which a correct solution misjudges that lead."""
    largest_score: float
    bound: float
    """The most by which a correct solution errs in the step's values. It is infinite if none is proven."""

    @property
    def margin(self) -> float:
        return math.inf if self.gap is None or self.noise is None else self.gap / self.noise


class Assessment(NamedTuple):
    """An input's worth as a test. It is the same, bit for bit, on every machine."""

    status: Status
    reason: str
    """The reason, in one sentence. For an unfair input it names the step, the place and the cause."""
    answer: Answer | None
    """The reference's answer, or None where the input is divergent."""
    bound: float | None = None
    """The most that any printed value can be off, in the units of `Tolerance.scale`.

    It is None if none is proven, or nothing is rounded.
    """
    steps: Sequence[StepNumerics] = ()
    cure: str = ""
    """What a teacher can change in the problem file, where most inputs are unfair for this reason."""
    noisy_runs: int = 0
    """The number of noisy runs that measured a fair input, which a search counts against its budget."""

    def value_margin(self, tolerance: Tolerance) -> float | None:
        return float(tolerance.scale) / self.bound if self.bound else None

    @property
    def choice_margin(self) -> float | None:
        """The least ratio of a gap to its noise."""
        return min((step.margin for step in self.steps if step.gap is not None), default=None)


class Step(NamedTuple):
    """One decision of the algorithm, as `explain` and `stress` show it."""

    name: str
    line: int
    """The line of the output, from 0, that this step produces."""
    values: Sequence[str] = ()
    note: str = ""
    errors: Mapping[str, str] = {}
    """What each candidate scored, the best first."""
    winner: str | None = None
    printed_as: Mapping[str, int] = {}
    """The integer by which an output names each candidate, where it names them."""
    rows: Sequence[Mapping[str, str]] = ()
    """The working of each row of the input, by column heading. `explain --rows` shows it."""
    variables: Mapping[str, str] = {}
    """The variables that a teacher's `solve` has set since the step before."""


@dataclass(frozen=True)
class Mistake(Generic[Data]):
    """A wrong solution from the catalogue. A problem file gives it as `new` text in place of `old`."""

    name: str
    description: str = ""
    """The words that complete the sentence "matches a solution that ..."."""
    advice: str = ""
    run: Callable[[Data], Answer | None] = field(default=lambda data: None, repr=False)
    """The wrong solution. It gives the same output on every machine, and None where it would crash."""
    old: str = ""
    new: str = ""


@dataclass(frozen=True, kw_only=True)
class Mutant(Mistake[Data]):
    """A rule applied at a place in the solution. It may be harmless."""

    rule: str
    """The rule's name, which students and gradebooks see. The mutant's own reveals the teacher's code."""
    change: str
    """A diff for the teacher, or a sentence where the change is to the arithmetic."""


@dataclass(frozen=True)
class Case:
    """A planned test. The builder redraws it until it is legal, fair and catches what it should."""

    name: str
    group: str
    why: str
    recipe: Recipe
    catches: str = ""
    """The names of the mistakes that it should catch, or shell patterns for them, separated by spaces."""
    tuned: bool = False
    """Whether it is made for the default tolerance, so that at another one more draws would not help."""
    perturbed: bool = False
    """Whether its recipe only reorders a stored input, so that the builder must change that by the seed."""

    scale: float = 0
    """Its size as a fraction of the largest input's. Where that is costly, later cases are left out."""

    def targets(self, mistakes: Sequence[Mistake[Data]]) -> list[Mistake[Data]]:
        return [each for each in mistakes if any(fnmatchcase(each.name, p) for p in self.catches.split())]


@dataclass(frozen=True)
class Jury(Generic[Data]):
    """The parts of a question that make and prove tests."""

    solve: Callable[[Data, int], Answer]
    """The reference, which takes an input and the number of decimals to give."""
    explain: Callable[[Data], Sequence[Step]]
    plan: Sequence[Case]
    """The cases of the default pack, easy ones first.

    Group "sample" may break the limits, and "random" is drawn again for larger packs.
    """
    recipes: Mapping[str, Callable[..., Data]]
    """The generator for each kind of recipe: a function of a stream and the recipe's options."""
    mistakes: Sequence[Mistake[Data]]
    """The catalogue of mistakes. It holds only those that a fair test can expose at the default tolerance."""
    quantities: Callable[[Data], Mapping[str, Sequence[float]]]
    """The values that each quantity of a solution takes on a fair input, at steps where it decides something.

    Students assume bounds on them, so a pack should reach far both ways.
    """
    assess: Callable[[Data, Tolerance, int, Sequence[str] | None], Assessment] | None = None
    """The rule for `Question.assess`. Without one, every input is fair."""
    solve_rounded: Callable[[Data, int, int | None], Answer | None] | None = None
    """The plain formula at a given number of bits, which gives None where it breaks down.

    Given a seed, it rounds at random instead of to nearest. A problem without reals has none.
    """
    seconds: Callable[[Data, int], float] = lambda data, digits: 0
    """An estimate of the reference's time for a number of decimals, so that a long wait can be announced."""
    solve_plain: Callable[[Data], Answer | None] | None = None
    """The plain formula in floats that are the same on every machine. It screens inputs before the proof."""
    diagnostics: Diagnostics[Data] = field(default_factory=Diagnostics)
    mutants: Callable[[], Sequence[Mutant[Data]]] | None = None
    effort: float = 0.25
    """The scale of the builder's searches, of which a written plan needs little. At 0 there are none."""
    modes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The tokens of the values of each parameter that chooses a way of solving."""
    parameter_guarantees: Sequence[str] = ()
    """The sentences of the guarantees that only narrow the limits of parameters."""
    trace: "Callable[[Data], Trace] | None" = None
    """How the branches of the solution go on an input, and how far its values range."""
    steps: Callable[[Data], int] = lambda data: 0
    """A count of the work on an input, where the input's length is no guide. Budgets are spent by it."""
    closeness: Callable[[Data], float] | None = None
    """The gap of the closest comparison on an input, over its margin.

    A search narrows it, so that a coarse solution chooses wrongly.
    """
    assess_quickly: Callable[[Data], Assessment] | None = None
    """As `assess`, but an unfair input need get no answer, reason or cure, which take further runs."""
    confirm: Callable[[Data], bool] = lambda data: True
    """A stricter check that a test found by a search must pass too, where fairness is measured."""
    check_before_build: Callable[[], None] = lambda: None
    """A check that raises an error if no sound pack can be drawn."""

    def all_mutants(self) -> Sequence[Mutant[Data]]:
        return self.mutants() if self.mutants else []


@dataclass(frozen=True)
class Question(Generic[Data]):
    """One thing that students are asked for, at one tolerance."""

    name: str
    """The name, which seeds the draws. A program's question has its problem's name."""
    folder: Path
    """The folder with a built-in question's `sample.in` and hard inputs."""
    input: type[Data]
    answer: type[Answer]
    solve_fast: Callable[[Data, int, float], Answer]
    """The fast path, which takes an input, a number of decimals and an accuracy.

    It raises NoAnswerError short of that accuracy.
    """
    jury: Callable[[], Jury[Data]]
    """A function that imports and returns the jury, which is slow to load and which `solve --fast` skips."""
    step_name: str = "step"
    value_limit: int | None = None
    """The bound on the size of reals in a pack's answers, so that careless printing does no harm."""
    comparator: Comparator = field(default=Comparator(DEFAULT_TOLERANCE))
    digest: str = ""
    """The hash of a teacher's file, so that an edit never meets old results."""
    call: Call | None = None
    """How a student's work is called. A program has none."""
    points: float = TOTAL_POINTS
    code_digest: str = ""
    """The hash of the part of that file on which the tests depend. It outlasts an edit of a docstring."""

    @property
    def tolerance(self) -> Tolerance:
        return self.comparator.tolerance

    @property
    def is_measured(self) -> bool:
        """Whether fairness rests on runs with noise and epsilons, and not on a proven bound."""
        return bool(self.digest)

    @property
    def limits(self) -> list[str]:
        """The sentences of `limits_in`, in the language of the problem file's docstring."""
        return self.limits_in(None)

    def limits_in(self, language: str | None) -> list[str]:
        """Markdown sentences with a function question's limits. A program's are in its statement."""
        return []

    def at(self, tolerance: Tolerance) -> "Question[Data]":
        """The same question at another tolerance."""
        if not tolerance.abs:
            raise RulejudgeError(f"the bounds of {self.name} are absolute, so its tolerance cannot be 0")
        return replace(self, comparator=self.comparator._replace(tolerance=tolerance))

    def overridden(self, absolute: ToleranceLike, relative: ToleranceLike) -> "Question[Data]":
        """The question with the parts of its tolerance that a user gives."""
        if absolute is None and relative is None:
            return self
        absolute = self.tolerance.abs if absolute is None else absolute
        if relative is None:
            relative = self.relative_part_for(checked_tolerance(absolute, LOOSEST).abs)
        return self.at(checked_tolerance(absolute, relative))

    def relative_part_for(self, absolute: Decimal) -> Decimal:
        """The relative part that goes with a new absolute one."""
        return self.tolerance.rel

    def load(self, text: str) -> Data:
        """Parse an input on which the algorithm is defined, whether or not it keeps the limits."""
        data = self.input.parse(text)
        for violation in data.broken_limits:
            if violation.fatal:
                raise InputError(violation.message)
        return data

    def sample(self) -> Data:
        return self.input.parse(read_text(self.folder / "sample.in"))

    def assess(
        self, data: Data, digits: int | None = None, following: Sequence[str] | None = None
    ) -> Assessment:
        """Return an input's fairness, with the answer to `digits` decimals, or to those of a jury's file.

        Given an output's tokens to follow, a tie is broken as the output breaks it, and then does not count
        as unfair. Where the output cannot be followed, the status stays `tied`.
        """
        jury, digits = self.jury(), digits or jury_digits(self.tolerance)
        if jury.assess is None:
            reason = "the answer is unique, and nothing is rounded"
            return Assessment(Status.FAIR, reason, jury.solve(data, digits))
        return jury.assess(data, self.tolerance, digits, following)

    def assess_quickly(self, data: Data) -> Assessment:
        """The same as `assess` for a fair input. Of an unfair one it tells only that it is not fair."""
        return (self.jury().assess_quickly or self.assess)(data)

    def screened_answer(self, data: Data) -> Answer | None:
        """The fast path's answer, if it can vouch for one. It nearly always can on a fair input."""
        accuracy = float(self.tolerance.scale) / SCREENING_MARGIN
        try:
            return self.solve_fast(data, jury_digits(self.tolerance), accuracy)
        except NoAnswerError:
            return None

    def plain_answer(self, data: Data) -> Answer | None:
        """An answer in floats that are the same on every machine. It screens inputs before the proof."""
        return (self.jury().solve_plain or self.screened_answer)(data)

    def read_answer(self, test: Test) -> Answer:
        """A test's answer, with its types and labels."""
        return self.answer.read(test.answer, test.types)

    def compare(self, output: bytes, answer: Answer, given: bytes) -> Comparison:
        """The comparator's verdict, with its message led by what the value at fault means."""
        comparison = self.comparator.compare(output, answer, given)
        if (
            not self.call
            and (token := comparison.expected)
            and (label := answer.label_at(token.line, token.position))
        ):
            message = Message("{label}: {fault}", label=label, fault=comparison.message)
            return comparison._replace(message=message)
        return comparison


def question_named(questions: Sequence[Question[Any]], name: object) -> Question[Any]:
    for question in questions:
        if question.name == name:
            return question
    names = ", ".join(each.name for each in questions)
    raise InputError(f"there is no question {name!r}; the questions are {names}")


def question_of(questions: Sequence[Question[Any]], test_input: bytes) -> Question[Any]:
    """The question that an input is for. Where there are several, the input names it."""
    if len(questions) == 1:
        return questions[0]
    # A stored test starts with the name, and may be long.
    if match := STORED_NAME.match(test_input):
        return question_named(questions, match[1].decode())
    given = read_object(decode(test_input))
    if QUESTION_KEY not in given:
        raise InputError(f'the input must name its question, as in "{QUESTION_KEY}": "{questions[0].name}"')
    return question_named(questions, given[QUESTION_KEY])
