"""Measuring whether an input is fair: no noise, habitual guard or close call may change its output."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from rulejudge.arithmetic.digits import nearest_float, print_formats, room_for_error
from rulejudge.arithmetic.noisy import Lean, Noisy
from rulejudge.arithmetic.signals import OutOfSteps, Overflow
from rulejudge.define import Answer, Assessment, Input, Status
from rulejudge.define.algorithm import describe_error
from rulejudge.define.declarations import Declarations
from rulejudge.define.prover import Proof, Prover
from rulejudge.define.questions import StepNumerics
from rulejudge.runtime.comparator import Comparator, match
from rulejudge.runtime.errors import NoAnswerError
from rulejudge.runtime.teacher_check import why_rejected
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.schema.bounds import evaluate

SAFETY = 10
"""Other solutions are taken to err up to so many times more than any of our runs."""
NOISY_STEPS = 200_000
TIE_STEPS = 400_000
"""A small input gets as many runs of either kind as these steps pay for."""


class _Trial(NamedTuple):
    arithmetic: Noisy
    errors: Sequence[float]
    """Each line of output has its worst error, as a multiple of what is allowed."""
    fault: str | None


class Measurement:
    """The seed and the input decide every run, so a status is the same on every machine."""

    def __init__(
        self, prover: Prover, data: Input, comparator: Comparator, declared: Declarations, strictness: int = 1
    ) -> None:
        self._prover, self._data, self._strictness = prover, data, strictness
        self._has_rule = bool(declared.ties)
        fields = data.fields()
        self._rows = max(int(evaluate(block.count, fields)) for block, _, _ in data.declared())
        self._comparator, self._tolerance = comparator, comparator.tolerance
        self._room = room_for_error(self._tolerance) / SAFETY / strictness

    def assess(self, digits: int, significant: int, explain: bool) -> Assessment:
        try:
            proof = self._prover.prove(self._data, digits, significant)
        except NoAnswerError as error:
            return Assessment(Status.DIVERGENT, str(error).removeprefix("the input diverges: "), None)
        if reason := self._fault_of_answer(proof):
            return Assessment(Status.FRAGILE, reason, proof.answer)
        trials: list[_Trial] = []
        for trial in self._noisy_trials(proof):
            trials.append(trial)
            if trial.fault:
                break
        steps, last = _by_line(proof, trials, self._tolerance), trials[-1]
        is_close = proof.ties or any(trial.arithmetic.close_calls for trial in trials)
        if is_close and (close_call := self._close_call(proof)):
            return Assessment(*close_call, proof.answer, None, steps)
        bound = max(step.bound for step in steps)
        if last.fault:
            cause = "habitual guards of 1e-12" if last.arithmetic.is_guarded else "rounding noise"
            reason = f"with {cause}, {last.fault}"
            return Assessment(
                Status.FRAGILE, reason, proof.answer, None if math.isinf(bound) else bound, steps
            )
        reason = "as measured, no rounding noise, habitual guard or tie changes a choice"
        if not proof.answer.reals or self._comparator.check:
            return Assessment(Status.FAIR, reason, proof.answer)
        if self._tolerance.rel:
            fraction = bound / SAFETY / float(self._tolerance.scale)
            reason += f", or moves a value by over {fraction:.2g} of what is allowed"
        else:
            reason += f", or moves a value by over {bound / SAFETY:.2g}"
        return Assessment(Status.FAIR, reason, proof.answer, bound, steps)

    def _fault_of_answer(self, proof: Proof) -> str | None:
        """Why a solution could fail even if it made no error of its own."""
        if self._comparator.check:
            values = proof.floats.values
            if reason := why_rejected(self._comparator.check, values, values, str(self._data)):
                raise self._prover.check_error(self._data, reason)
            if reason := self._rejection(proof.floats, proof.floats):
                return f"{reason}; loosen the check, or ask for more digits with a tighter `tolerance=`"
        elif not self._tolerance.abs and proof.too_small is not None:
            token = proof.answer.token_at(proof.too_small)
            label = proof.answer.label_at(token.line, token.position)
            return f"the output for {label} comes to 0 in floats, and the tolerance has no absolute part"
        return None

    def _rejection(self, found: Answer, right: Answer) -> str | None:
        """Why the check rejects the values, printed in full or as coarsely as the statement allows."""
        for spec in ["", *print_formats(self._tolerance)] if found.reals else [""]:
            printed = Answer(found.rounded(spec))
            if self._comparator.error(printed, right, self._data) > 1:
                return "the check rejects the output" + (f" once it is printed as %{spec}" if spec else "")
        return None

    def _noisy_trials(self, proof: Proof) -> Iterator[_Trial]:
        """Small effects add up, so one felt guard's effect follows from those of all and of the others."""
        yield (first := self._trial(proof, 0, is_noisy=True, is_guarded=True))
        alone = list(first.arithmetic.guards_that_matter)[1:]
        runs = min(max(NOISY_STEPS // proof.steps, 2), 6)
        for number, site in zip_longest(range(1, max(runs, len(alone) + 1)), alone):
            yield self._trial(proof, number, is_noisy=True, is_guarded=site is not None, only_guard=site)

    def _close_call(self, proof: Proof) -> tuple[Status, str] | None:
        """A comparison that can go either way, and changes the output."""
        for number, lean in enumerate(_leans(proof)):
            trial = self._trial(proof, number, lean=lean)
            calls = trial.arithmetic.close_calls
            if trial.fault:
                break
            if not calls:
                return None
        else:
            return None
        if not calls or self._is_rounding_at_fault(proof):
            return Status.FRAGILE, f"in plain float64, {trial.fault}"
        alone = (
            at for at in calls if len(calls) > 1 and self._trial(proof, number, lean=lean, lines={at}).fault
        )
        line = next(alone, min(calls))
        place = self._prover.source.place(line)
        if line in proof.ties or line in trial.arithmetic.ties:
            return Status.TIED, f"{place} meets a tie, and if that goes the other way, {trial.fault}"
        gap = f"{place} compares reals that differ by " + (
            f"only {calls[line]:.2g}" if calls[line] else "less than float64 can tell"
        )
        return Status.FRAGILE, f"{gap}, and if that goes the other way, {trial.fault}"

    def _is_rounding_at_fault(self, proof: Proof) -> bool:
        """Whether the output is wrong even with each close call taken as the tie that it truly is."""
        level = self._trial(proof, 0)
        return bool(level.fault) and all(line in proof.ties for line in level.arithmetic.close_calls)

    def _trial(self, proof: Proof, number: int, **options: Any) -> _Trial:
        seed = f"{self._strictness}/{number}/{proof.steps}"
        noisy = Noisy(seed, has_rule=self._has_rule, strictness=self._strictness, rows=self._rows, **options)
        run = self._prover.program.run(self._data, noisy, 3 * proof.steps + 1000)
        found, right = run.output.answer(noisy.approximate), proof.floats
        errors, change = self._differences(found, right)
        fault = None
        if run.error:
            causes: dict[type, str] = {OutOfSteps: "does not end", Overflow: f"may overflow, as {run.error}"}
            cause = causes.get(type(run.error), f"fails with {describe_error(run.error)}")
            fault = f"{self._prover.source.place(run.line)} {cause}"
        elif len(found.values) != len(right.values) and not self._comparator.check:
            fault = "the length of the output changes"
        elif tiny := noisy.tiny_denominator:
            fault = (
                f"{self._prover.source.place(tiny[0])} gives another quotient, as it divides by {tiny[1]:.2g}"
            )
        # A run that stopped short fails a check for that reason alone.
        return _Trial(noisy, errors, (fault or change) if self._comparator.check else (change or fault))

    def _differences(self, found: Answer, right: Answer) -> tuple[list[float], str | None]:
        """Each line's worst error, and the first value that moves by more than is safe."""
        if self._comparator.check:
            rejection = self._rejection(found, right)
            return [math.inf if rejection else 0.0] * len(right.rows), rejection
        matched = match(found, right, self._tolerance.errors)
        by_place = dict(zip(matched.places, matched.errors, strict=False))
        errors = [
            max((by_place.get(place, math.inf) for place in range(start, end)), default=0.0)
            for start, end in pairwise(right.line_starts)
        ]
        if (place := next((at for at, error in by_place.items() if error > self._room), None)) is None:
            return errors, None
        token, change = right.token_at(place), "changes"
        if math.isfinite(by_place[place]):
            allowed = float(self._tolerance.allowed(Decimal(right.values[place])))
            change = f"moves by {by_place[place] * allowed:.2g}, where {self._room * allowed:.2g} is safe"
        return errors, f"the output for {right.label_at(token.line, token.position)} {change}"


def _leans(proof: Proof) -> Iterator[Lean]:
    """Among three tied items, or two ties that cancel, only chance finds the order that matters."""
    yield from (Lean.LESS, Lean.GREATER)
    yield from [Lean.RANDOM] * min(max(TIE_STEPS // proof.steps, 1), 30)


def _by_line(proof: Proof, trials: Sequence[_Trial], tolerance: Tolerance) -> list[StepNumerics]:
    steps, gaps = [], trials[0].arithmetic.gaps
    for line, row in enumerate(proof.floats.rows):
        gap, margin = (gaps[line] if line < len(gaps) else None) or (None, None)
        error = max(trial.errors[line] for trial in trials) * float(tolerance.scale)
        largest = max((abs(nearest_float(value)) for value in row if not isinstance(value, str)), default=0)
        steps.append(StepNumerics(gap, margin, largest, SAFETY * error))
    return steps
