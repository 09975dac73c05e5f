"""The supply of inputs for a search: drawn, changed, screened and proven, all within one budget."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from rulejudge.arithmetic.stream import Stream
from rulejudge.define import Answer, Case, Input
from rulejudge.define.questions import Question
from rulejudge.generation.budget import DRAW_STEPS, NOISY_RUNS, PROOF_RUNS, run_cost, weight_of_reals
from rulejudge.generation.draw import Draft, make_draft, why_unfair
from rulejudge.generation.recipes import draw_input
from rulejudge.runtime.errors import ProblemFileError
from rulejudge.runtime.files import sha256
from rulejudge.schema.degenerate import corner, degenerate
from rulejudge.schema.edit import changed_input, mutate_input

POWERS = (0, 0.3, 0.45, 0.6, 0.8, 1)
"""The scales of the draws. Sizes pass their least by up to these powers of their range."""
DRAWS_PER_SCALE, RUNS_AFFORDED = 5, 300
"""The draws after which the next scale is added, and the runs at the last that the budget must pay for."""
FEWEST_PIECES = 12
FAULT_STEPS = 300_000
"""The cost of an input on which `solve` fails, which the prover shrinks for its message."""


class Candidate(NamedTuple):
    """A new input within the limits."""

    data: Input
    answer: Answer | None
    """Its plain answer. There is none where it breaks a guarantee, or floats break down."""
    cost: int
    """The cost of one plain run."""


def _repaired(data: Input) -> Input:
    """The input after `repair`, or unchanged if it breaks a limit or `repair` fails.

    A teacher's `repair` is written for drawn inputs, and may fail on a changed one.
    """
    with suppress(ProblemFileError):
        return data if data.broken_limits else data.repaired()
    return data


class Candidates:
    def __init__(self, question: Question[Any], steps: int, *seeds: str | int) -> None:
        """Start a supply with a budget of `steps`. The seeds fix all that is drawn."""
        self.question, self.steps, self.left = question, steps, steps
        self.stream, self._seeds = Stream(question.name, *seeds), seeds
        self._seen: set[str] = set()
        self._bounds = [
            goal.end
            for block, name, field in question.input.declared()
            for goal in field.goals(name, block)
            if goal.name.startswith(("least", "ends")) or name not in question.input.sizes()
        ]

    def anew(self) -> "Candidates":
        """The same supply from its start, with its whole budget."""
        return Candidates(self.question, self.steps, *self._seeds)

    def draws(self, aim: Callable[[], Sequence[str]] = tuple) -> Iterator[Candidate]:
        """Random inputs for ever, and degenerate forms of them. `aim` gives the bounds that each must reach.

        Each scale gets an equal part of the budget, with what the caller spends on its draws.
        """
        spent, greatest_cost = [0], 0
        for number in count():
            scale, before = spent.index(min(spent)), self.left
            data = draw_input(
                self.question.input,
                self.stream,
                POWERS[scale],
                [*self._random_bounds(), *aim()],
                number % 4 > 0,
            )
            candidate = self.screen(self._crossed(data) if number % 3 == 1 else data)
            yield candidate or Candidate(data, None, 0)
            if candidate and candidate.answer:
                greatest_cost = max(greatest_cost, candidate.cost)
                form_of = corner if number % 9 == 0 else degenerate
                if number % 3 == 0 and (form := self.screen(form_of(data, self.stream))):
                    yield form
            spent[scale] += before - self.left
            is_cheap = greatest_cost * RUNS_AFFORDED < self.steps
            if is_cheap and len(spent) < len(POWERS) and number >= DRAWS_PER_SCALE * len(spent):
                spent.append(min(spent))

    def _crossed(self, data: Input) -> Input:
        """The input with some tables from another draw, since the traits of one draw are alike in all."""
        tables = [name for block, name, _ in data.declared() if not block.is_alone(name)]
        if len(tables) < 2 or data.broken_limits:
            return data
        pins = [
            f"{field.symbol_for(name)} = {getattr(data, name)}"
            for _, name, field in data.declared()
            if field.is_whole and name not in tables
        ]
        other = draw_input(self.question.input, self.stream, reach=pins, mixed=True)
        self.left -= DRAW_STEPS
        taken = [name for name in tables if self.stream.between(0, 1)]
        changes = {
            name: getattr(other, name)
            for name in taken
            if np.shape(getattr(other, name)) == np.shape(getattr(data, name))
        }
        return _repaired(changed_input(data, changes))

    def proof_cost(self, cost: int, runs: int = PROOF_RUNS) -> int:
        """The cost of proving an input on which a plain run has this one."""
        return int(runs * cost * weight_of_reals(self.question))

    def can_afford(self, steps: int) -> bool:
        """Whether one piece of work is a small enough part of the budget."""
        return steps * FEWEST_PIECES < self.steps

    def _random_bounds(self) -> list[str]:
        """What a draw must reach: a value of each mode, chosen evenly, and sometimes a bound of a limit."""
        stream = self.stream
        modes = [f"{name} = {stream.choice(tokens)}" for name, tokens in self.question.jury().modes.items()]
        return [stream.choice(self._bounds), *modes] if self._bounds and not stream.between(0, 2) else modes

    def neighbour(self, data: Input) -> Input:
        """A small change to an input, and now and then a large one."""
        way = self.stream.between(1, 12)
        changed = degenerate(data, self.stream) if way == 1 else mutate_input(data, self.stream)
        return _repaired(changed) if way % 3 == 0 else changed

    def screen(self, data: Input) -> Candidate | None:
        """The input with its plain answer, unless it breaks a limit or has been seen."""
        text = str(data)
        self.left -= DRAW_STEPS + len(text)
        if text in self._seen or data.broken_limits:
            return None
        self._seen.add(text)
        return self.solved(data)

    def solved(self, data: Input) -> Candidate:
        """An input that keeps the limits, with its plain answer."""
        cost = run_cost(self.question, data, len(str(data)))
        self.left -= cost
        return Candidate(data, self.question.plain_answer(data), cost)

    def prove(
        self,
        candidate: Candidate,
        group: str,
        why: str,
        catches: Callable[[Answer], Collection[str]] | None = None,
    ) -> Draft | None:
        """The candidate as a test, if it is legal and fair and, given `catches`, catches something.

        A search favours the inputs that fool the measurement, so they must pass a stricter one too.
        """
        question, data = self.question, candidate.data
        self.left -= self.proof_cost(candidate.cost)
        try:
            if data.violations:
                return None
            found = question.assess_quickly(data)
        except ProblemFileError:
            self.left -= FAULT_STEPS
            return None
        if found.answer is None or why_unfair(question, found):
            return None
        # The stricter measurement takes as many runs as this one did.
        self.left -= self.proof_cost(candidate.cost, 2 * found.noisy_runs * NOISY_RUNS)
        names = catches(found.answer) if catches else ()
        if (catches and not names) or not self.question.jury().confirm(data):
            return None
        case = Case(f"search-{sha256(str(data).encode())[:12]}", group, why, {"kind": "searched"})
        return make_draft(question, case, data, found, names)
