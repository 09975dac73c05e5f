"""Measuring whether an input is fair: no noise, epsilon or close call may change its output."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from rulejudge.arithmetic.arrays.linalg.noise import runs_for_signs
from rulejudge.arithmetic.digits import nearest_float
from rulejudge.arithmetic.noisy import NOISE, Hazard, Lean
from rulejudge.arithmetic.signals import BrokenGuarantee, OutOfSteps, Overflow
from rulejudge.define import Assessment, Input, Status, unfair_causes
from rulejudge.define.declarations import Declarations
from rulejudge.define.prover import Proof, Prover
from rulejudge.define.questions import StepNumerics
from rulejudge.define.trials import SAFETY, Run, Trial, Trials, Variant
from rulejudge.define.unfair_causes import Cause, CauseFinder
from rulejudge.runtime.comparator import Comparator
from rulejudge.runtime.errors import NoAnswerError
from rulejudge.runtime.tolerance import Tolerance

NOISY_STEPS = 200_000
TIE_STEPS = 400_000
"""The steps that pay for a small input's runs of either kind. It gets as many runs as they cover."""
ORDINARY_HAZARDS = Hazard.ROUNDING | Hazard.EXPANSION | Hazard.RANGE | Hazard.BASIS
STABLE_HAZARDS = Hazard.ROUNDING | Hazard.DRIFT | Hazard.BASIS
AMPLIFICATION = 1000
UNEXPLAINED = Assessment(Status.FRAGILE, "the input is not fair", None)


class Measurement:
    """The fairness of one input. `strictness` divides the room for error, and widens close calls."""

    def __init__(
        self, prover: Prover, data: Input, comparator: Comparator, declared: Declarations, strictness: int = 1
    ) -> None:
        self._prover, self._data, self._comparator = prover, data, comparator
        self._declared, self._strictness = declared, strictness
        self._trials = Trials(prover, data, comparator, strictness)

    def assess(self, digits: int, significant: int, explain: bool) -> Assessment:
        """The input's assessment.

        Without `explain`, an unfair input gets no true status, answer or cause, which take more runs.
        """
        screening = self._screening_run()
        if screening and not explain and _overflows(screening):
            return UNEXPLAINED
        try:
            proof = self._prover.prove(self._data, digits, significant)
        except NoAnswerError as error:
            cause = unfair_causes.of_divergence(error)
            return Assessment(cause.status, cause.reason, None, cure=cause.cure)
        if flaw := self._flaw_of_answer(proof):
            return Assessment(flaw.status, flaw.reason, proof.answer, cure=flaw.cure)
        trials: list[Trial] = []
        for trial in self._all_trials(proof, screening):
            trials.append(trial)
            if trial.fault:
                return self._unfair(proof, trials) if explain else UNEXPLAINED
        if proof.has_repeated_eigenvalue and (change := self._change_with_basis(proof, digits)):
            cause = unfair_causes.of_repeated_eigenvalue(change)
            return Assessment(cause.status, cause.reason, proof.answer, cure=cause.cure)
        return self._fair(proof, trials)

    def _change_with_basis(self, proof: Proof, digits: int) -> str | None:
        """What changes with another basis for a repeated eigenvalue.

        Noise may split such values in the same way in every run, as where a whole matrix is the residue of 0.
        """
        steps = self._prover.allowance(self._data)
        _, other = self._prover.exact_run(self._data, digits, steps, turns_vectors=True)
        if other is None or len(other.floats.values) != len(proof.floats.values):
            return "the run has another outcome"
        return self._trials.differences(other.floats, proof.floats)[1]

    def _variant(self, number: int, proof: Proof | None = None) -> Variant:
        """A run with the noise that the question allows for."""
        has_rule = bool(self._declared.ties)
        if not self._declared.is_stable:
            return Variant(number, ORDINARY_HAZARDS, has_rule)
        # With no epsilons in comparisons, two tiny values are close only if they may truly be equal.
        return Variant(number, STABLE_HAZARDS, has_rule, proof.ties if proof else ())

    def _screening_run(self) -> Run | None:
        """The first noisy run. It comes before the proof, which it often makes needless."""
        plain = self._prover.plain_run(self._data)
        if self._declared.is_stable or isinstance(plain.error, BrokenGuarantee | OutOfSteps):
            return None
        return self._trials.run(_guarded(self._variant(0)), plain.steps)

    def _flaw_of_answer(self, proof: Proof) -> Cause | None:
        """Why a solution could fail even if it made no error of its own."""
        if self._comparator.check:
            if reason := self._comparator.rejection(proof.floats, proof.floats, str(self._data)):
                raise self._prover.check_error(self._data, reason)
            if reason := self._trials.rejection(proof.floats, proof.floats):
                return Cause(reason, "loosen the check, or ask for more digits with a tighter `tolerance=`")
        elif not self._comparator.tolerance.abs and proof.too_small is not None:
            token = proof.answer.token_at(proof.too_small)
            label = proof.answer.label_at(token.line, token.position)
            return Cause(
                f"the output for {label} comes to 0 in floats, and the tolerance has no absolute part",
                "give the tolerance an absolute part, below the answers that matter",
            )
        return None

    def _all_trials(self, proof: Proof, screening: Run | None) -> Iterator[Trial]:
        is_close, is_computed = bool(proof.computed_ties), False
        for trial in self._noisy_trials(proof, screening):
            yield trial
            is_close |= bool(trial.run.arithmetic.close_calls)
            is_computed |= trial.run.arithmetic.has_computed_call
        if is_close:
            yield from self._leaning_trials(proof)
        # Under cancellation, noise can split two equal values by more than a close call's margin.
        if is_computed or (self._declared.is_stable and proof.computed_ties):
            yield from self._residue_trials(proof)
        if proof.thresholds and not self._comparator.check:
            yield from self._threshold_trials(proof)

    def _noisy_trials(self, proof: Proof, screening: Run | None) -> Iterator[Trial]:
        """The runs with noise: one with all the epsilons, and then others, some with one epsilon alone.

        Small effects add up, so one epsilon's effect follows from those of all and of the others.
        """
        is_reusable = self._prover.steps(self._data) == proof.steps
        if screening and (is_reusable or _overflows(screening)):
            first = self._trials.judged(screening, proof)
        else:
            first = self._trials.trial(_guarded(self._variant(0, proof)), proof)
        yield first
        alone = list(first.run.arithmetic.guards_that_matter)[1:]
        for_signs = runs_for_signs(first.run.arithmetic.free_vectors.total())
        for number, site in zip_longest(range(1, max(_noisy_runs(proof), for_signs, len(alone) + 1)), alone):
            variant = self._variant(number, proof)
            yield self._trials.trial(_guarded(variant)._replace(only_guard=site) if site else variant, proof)

    def _leaning_trials(self, proof: Proof) -> Iterator[Trial]:
        """Runs without noise, in which close calls go one way, then the other, and then at random.

        Among three tied items, or two ties that cancel, only chance finds the order that matters.
        """
        leans = [Lean.LESS, Lean.GREATER, *[Lean.RANDOM] * min(max(TIE_STEPS // proof.steps, 1), 30)]
        for number, lean in enumerate(leans):
            variant = self._variant(number, proof)
            hazards = variant.hazards & ~(Hazard.ROUNDING | Hazard.DRIFT)
            yield (trial := self._trials.trial(variant._replace(hazards=hazards, lean=lean), proof))
            if not trial.run.arithmetic.close_calls:
                return

    def _residue_trials(self, proof: Proof) -> Iterator[Trial]:
        """Noisy runs in which a 0 that comes from cancellation goes on as the residue that floats leave.

        The other noisy runs take it for 0, and so see nothing where `solve` then gives a constant.
        """
        for number in range(_noisy_runs(proof)):
            variant = self._variant(number, proof)._replace(lean=Lean.FLOATS)
            yield self._trials.trial(variant if number else _guarded(variant), proof)

    def _threshold_trials(self, proof: Proof) -> Iterator[Trial]:
        """Noisy runs in which such a residue also gets past a threshold, as in `abs(pivot) < 1e-9`.

        They count only if the error grows with the noise. Then the threshold is a mere shortcut, which a
        correct solution can lack. Otherwise it is a rule of the problem.
        """
        for number in range(min(_noisy_runs(proof), 3)):
            variant = self._variant(number, proof)._replace(lean=Lean.FLOATS, thresholds=proof.thresholds)
            trial = self._trials.trial(variant, proof)
            if trial.fault:
                louder = self._trials.trial(variant._replace(noise=AMPLIFICATION * NOISE), proof)
                if math.sqrt(AMPLIFICATION) * max(trial.errors) < max(louder.errors) < math.inf:
                    yield trial
                return

    def _fair(self, proof: Proof, trials: Sequence[Trial]) -> Assessment:
        tolerance = self._comparator.tolerance
        hazards = "rounding noise or tie" if self._declared.is_stable else "rounding noise, epsilon or tie"
        reason = f"as measured, no {hazards} changes a choice"
        if not proof.answer.reals or self._comparator.check:
            return Assessment(Status.FAIR, reason, proof.answer, noisy_runs=len(trials))
        steps = _by_line(proof, trials, tolerance)
        bound = max(step.bound for step in steps)
        if tolerance.rel:
            fraction = bound / SAFETY / float(tolerance.scale)
            reason += f", or moves a value by over {fraction:.2g} of what is allowed"
        else:
            reason += f", or moves a value by over {bound / SAFETY:.2g}"
        return Assessment(Status.FAIR, reason, proof.answer, bound, steps, noisy_runs=len(trials))

    def _unfair(self, proof: Proof, trials: Sequence[Trial]) -> Assessment:
        """The assessment of an input whose last trial is faulty. A close call is blamed before noise."""
        steps = _by_line(proof, trials, self._comparator.tolerance)
        finder = CauseFinder(
            self._trials, proof, self._declared.is_stable, lambda: self._is_fair_if_stable(proof)
        )
        if cause := finder.basis(trials[-1]):
            return Assessment(cause.status, cause.reason, proof.answer, None, steps, cause.cure)
        leaning = None if _is_noisy(trials[-1]) else trials[-1]
        if not leaning and (proof.computed_ties or any(trial.run.arithmetic.close_calls for trial in trials)):
            leaning = next((trial for trial in self._leaning_trials(proof) if trial.fault), None)
        if leaning and (cause := finder.close_call(leaning)):
            return Assessment(cause.status, cause.reason, proof.answer, None, steps, cause.cure)
        cause = finder.arithmetic(trials[-1])
        bound = max(step.bound for step in steps)
        return Assessment(
            cause.status, cause.reason, proof.answer, None if math.isinf(bound) else bound, steps, cause.cure
        )

    def _is_fair_if_stable(self, proof: Proof) -> bool:
        declared = replace(self._declared, is_stable=True)
        stable = Measurement(self._prover, self._data, self._comparator, declared, self._strictness)
        return not any(trial.fault for trial in stable._all_trials(proof, None))


def _guarded(variant: Variant) -> Variant:
    """The variant with epsilons, unless it is that of a stable question, which allows none."""
    if variant.hazards == STABLE_HAZARDS:
        return variant
    return variant._replace(hazards=variant.hazards | Hazard.GUARDS)


def _noisy_runs(proof: Proof) -> int:
    return min(max(NOISY_STEPS // proof.steps, 2), 6)


def _overflows(run: Run) -> bool:
    return isinstance(run.execution.error, Overflow)


def _is_noisy(trial: Trial) -> bool:
    return Hazard.ROUNDING in trial.run.variant.hazards


def _by_line(proof: Proof, trials: Sequence[Trial], tolerance: Tolerance) -> list[StepNumerics]:
    steps, gaps = [], trials[0].run.arithmetic.gaps
    errors = map(max, zip(*(trial.errors for trial in trials if _is_noisy(trial)), strict=True))
    for line, (row, error) in enumerate(zip(proof.floats.rows, errors, strict=True)):
        gap, margin = (gaps[line] if line < len(gaps) else None) or (None, None)
        largest = max((abs(nearest_float(value)) for value in row if not isinstance(value, str)), default=0)
        steps.append(StepNumerics(gap, margin, largest, SAFETY * (error * float(tolerance.scale))))
    return steps
