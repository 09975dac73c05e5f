"""Runs of `solve` as another correct solution might compute it, each compared with the proven answer."""

import math
from collections.abc import Callable, Container, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rulejudge.arithmetic.digits import print_formats, room_for_error
from rulejudge.arithmetic.noisy import NOISE, Hazard, Lean, Noisy, Site
from rulejudge.arithmetic.signals import OutOfSteps, Overflow
from rulejudge.define import Answer, Input
from rulejudge.define.algorithm import Execution, describe_error
from rulejudge.define.prover import Proof, Prover
from rulejudge.runtime.comparator import Comparator, match
from rulejudge.schema.bounds import evaluate

SAFETY = 10
"""The safety factor: other solutions are taken to err up to this many times more than any of our runs."""


class Variant(NamedTuple):
    """How one run differs from `solve`. These are options of `Noisy`."""

    number: int
    """The number that seeds the run."""
    hazards: Hazard
    has_rule: bool
    margin_lines: Container[int] | None = None
    lean: Lean = Lean.EQUAL
    lines: Container[int] | None = None
    only_guard: Site | None = None
    thresholds: Container[int] = ()
    noise: float = NOISE


class Run(NamedTuple):
    variant: Variant
    arithmetic: Noisy
    execution: Execution

    @property
    def output(self) -> Answer:
        return self.execution.output.answer(self.arithmetic.approximate)


class Trial(NamedTuple):
    run: Run
    errors: Sequence[float]
    """The worst error on each line of output, as a multiple of what is allowed."""
    fault: str | None
    """What went wrong, as in "the output for the mean moves by 0.01, where 5e-05 is safe"."""


class Trials:
    """The runs on one input. The seed and the input decide each, so it is the same on every machine."""

    def __init__(self, prover: Prover, data: Input, comparator: Comparator, strictness: int) -> None:
        self.prover, self.data, self.comparator = prover, data, comparator
        # A function's result is not rounded for printing.
        room = room_for_error(comparator.tolerance) if prover.source.is_program else 1
        self.room = room / SAFETY / strictness
        """The fraction of what is allowed past which a run's error is a fault."""
        self._strictness = strictness

    @cached_property
    def _rows(self) -> int:
        fields = self.data.fields()
        return max(int(evaluate(block.count, fields)) for block, _, _ in self.data.declared())

    def run(self, variant: Variant, steps: int, kind: Callable[..., Noisy] = Noisy) -> Run:
        """One run, given the steps that `solve` takes."""
        options = variant._asdict()
        seed = f"{self._strictness}/{variant.number}/{steps}"
        options |= {"ruled_lines": self.prover.ruled_lines, "sign_tests": self.prover.sign_tests()}
        noisy = kind(seed, strictness=self._strictness, rows=self._rows, **options)
        return Run(variant, noisy, self.prover.program.run(self.data, noisy, 3 * steps + 1000))

    def trial(self, variant: Variant, proof: Proof) -> Trial:
        return self.judged(self.run(variant, proof.steps), proof)

    def judged(self, run: Run, proof: Proof) -> Trial:
        right = proof.floats
        found, place, error = run.output, self.prover.source.place, run.execution.error
        errors, change = self.differences(found, right)
        fault = None
        if error:
            causes: dict[type, str] = {OutOfSteps: "does not end", Overflow: f"may overflow, as {error}"}
            cause = causes.get(type(error), f"fails with {describe_error(error)}")
            fault = f"{place(run.execution.line)} {cause}"
        elif len(found.values) != len(right.values) and not self.comparator.check:
            fault = "the length of the output changes"
        # If the proof meets no such denominator, it is the residue of a 0, and any quotient is as good.
        elif (tiny := run.arithmetic.tiny_denominator) and proof.has_small_denominator:
            fault = f"{place(tiny[0])} gives another quotient, as it divides by {tiny[1]:.2g}"
        # A run that stopped short fails a check for that reason alone, and a function's returns nothing.
        is_cut = bool(error) and not self.prover.source.is_program
        return Trial(run, errors, (fault or change) if self.comparator.check or is_cut else (change or fault))

    def rejection(self, found: Answer, right: Answer) -> str | None:
        """Why the check rejects the values, printed in full or as coarsely as the statement allows."""
        if not self.prover.source.is_program:
            return (
                "the check rejects the result" if self.comparator.error(found, right, self.data) > 1 else None
            )
        for spec in ["", *print_formats(self.comparator.tolerance)] if found.reals else [""]:
            if self.comparator.error(Answer(found.rounded(spec)), right, self.data) > 1:
                return "the check rejects the output" + (f" once it is printed as %{spec}" if spec else "")
        return None

    def differences(self, found: Answer, right: Answer) -> tuple[list[float], str | None]:
        """Each line's worst error, and the first value that moves by more than is safe."""
        if self.comparator.check:
            rejection = self.rejection(found, right)
            return [math.inf if rejection else 0.0] * len(right.rows), rejection
        if (shaped := right.shaped(found)) is None:
            return [math.inf] * len(right.rows), "the shape of the result changes"
        tolerance = self.comparator.tolerance
        matched = match(shaped, right, tolerance.errors)
        by_place = [math.inf] * len(right.values)
        first = None
        for place, error in zip(matched.places, matched.errors, strict=False):
            by_place[place] = error
            if first is None and error > self.room:
                first = place
        errors = [max(by_place[start:end], default=0.0) for start, end in pairwise(right.line_starts)]
        if first is None:
            return errors, None
        token, change = right.token_at(first), "changes"
        if math.isfinite(by_place[first]):
            allowed = float(tolerance.allowed(Decimal(right.values[first])))
            change = f"moves by {by_place[first] * allowed:.2g}, where {self.room * allowed:.2g} is safe"
        return errors, f"the output for {right.label_at(token.line, token.position)} {change}"
