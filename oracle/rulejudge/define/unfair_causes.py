"""Why an input is unfair, found by trying each cause alone, and what a teacher can do about it."""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from rulejudge.arithmetic.noisy import CANCELLATION, UNDERFLOW, Hazard, Lean, Noisy
from rulejudge.arithmetic.numbers import COMPUTED, Number, Operation, current_line
from rulejudge.arithmetic.rounded import FLOAT64_BITS, Rounded
from rulejudge.arithmetic.signals import Overflow
from rulejudge.define import Status
from rulejudge.define.prover import DivergenceError, Proof, UndeterminedError
from rulejudge.define.trials import SAFETY, Run, Trial, Trials, Variant
from rulejudge.runtime.errors import NoAnswerError

STABLE = "`@question(stable=True)`"
NARROW = "narrow the limits"
STATE_THE_RULE = "state the rule for ties in TIES, or accept every outcome with `unordered` or `check=`"
MAX_SUSPECTS = 5
"""The most lines that are tried alone, of those where sums cancel. The worst are taken."""


class Cause(NamedTuple):
    reason: str
    cure: str
    status: Status = Status.FRAGILE


def of_divergence(error: NoAnswerError) -> Cause:
    """The cause where an input has no proven answer."""
    if isinstance(error, UndeterminedError):
        cure = "rule out such inputs with `structure=` or `require`"
    elif not isinstance(error, DivergenceError):
        cure = "make `solve` yield a value on every legal input"
    elif error.is_overflow:
        cure = f"{NARROW}, or use a stable formula with {STABLE}"
    else:
        cure = f"{NARROW}, above all those of the step size and of the number of steps"
    return Cause(str(error).removeprefix("the input diverges: "), cure, Status.DIVERGENT)


def of_repeated_eigenvalue(change: str) -> Cause:
    """The cause where the answer depends on the basis of a repeated value's space."""
    cure = "return the values or the projection, or accept every outcome with `check=`"
    return Cause(f"an eigenvalue repeats, and with other vectors for it {change}", cure, Status.TIED)


class CauseFinder:
    """Finds a cause by rerunning a faulty trial with less and less of what made it differ from `solve`."""

    def __init__(
        self, trials: Trials, proof: Proof, is_stable: bool, is_fair_if_stable: Callable[[], bool]
    ) -> None:
        self._trials, self._proof, self._is_stable = trials, proof, is_stable
        self._is_fair_if_stable = is_fair_if_stable
        self._place = trials.prover.source.place

    def _fault(self, variant: Variant, **changes: Any) -> str | None:
        return self._trials.trial(variant._replace(**changes), self._proof).fault

    def basis(self, trial: Trial) -> Cause | None:
        """The cause if the signs or the bases that a factorization returns change the output."""
        if not (lines := trial.run.arithmetic.free_vectors):
            return None
        changed, plain = (
            self._trials.run(trial.run.variant._replace(hazards=hazards), self._proof.steps)
            for hazards in (Hazard.BASIS, Hazard.NONE)
        )
        if not self._outcomes_differ(changed, plain):
            return None
        places = " or ".join(map(self._place, lines))
        return Cause(
            f"{places} leaves a sign, a basis or an order to the library, and so {trial.fault}",
            "wrap vectors in `up_to_sign`, sort what `eig` returns, or accept every basis with `check=`",
            Status.TIED,
        )

    def close_call(self, trial: Trial) -> Cause | None:
        """The comparison at fault in a leaning trial, or None if every way of deciding it is wrong."""
        variant, calls = trial.run.variant, trial.run.arithmetic.close_calls
        others = (lean for lean in Lean if lean not in (variant.lean, Lean.RANDOM))
        if not calls or all(self._fault(variant, lean=lean) for lean in others):
            return None
        line = next((at for at in calls if len(calls) > 1 and self._fault(variant, lines={at})), min(calls))
        outcome = f"and if that goes the other way, {trial.fault}"
        is_exact = line in trial.run.arithmetic.ties
        if not (is_exact or line in self._proof.ties):
            gap = f"only {calls[line]:.2g}" if calls[line] else "less than float64 can tell"
            cure = f"{NARROW} so that those reals stay apart, or accept either outcome with `check=`"
            return Cause(
                f"{self._place(line)} compares reals that differ by {gap}, {outcome}",
                self._or_stable(cure),
            )
        if is_exact and not self._fault(variant, lines={line}, has_rule=True):
            cure = STATE_THE_RULE
        else:
            cure = (
                "no rule settles a tie of computed reals, so compare integers there, "
                "draw from more values, or accept every outcome with `check=`"
            )
        return Cause(f"{self._place(line)} meets a tie, {outcome}", cure, Status.TIED)

    def arithmetic(self, trial: Trial) -> Cause:
        """The cause of a fault that no close call explains."""
        variant, error = trial.run.variant, trial.run.execution.error
        hazards = variant.hazards
        if isinstance(error, Overflow):
            reason = f"{self._place(trial.run.execution.line)} may overflow, as {error}"
            return Cause(reason, f"{NARROW}, or use {self._stable_solve}")
        if fault := self._fault(variant, hazards=hazards & Hazard.ROUNDING):
            return self._of_own_formula(variant, fault)
        if Hazard.EXPANSION in hazards and (fault := self._fault(variant, hazards=hazards & ~Hazard.GUARDS)):
            reason = "a product of differences suffers cancellation if it is multiplied out, as in the "
            cure = f"declare {STABLE}, which makes that formula a mistake"
            return Cause(
                f"{reason}one-pass variance, and then {fault}",
                cure if self._is_fair_if_stable() else self._cure_for_cancellation,
            )
        if Hazard.GUARDS in hazards and (fault := self._fault(variant, hazards=Hazard.GUARDS)):
            cure = f"{NARROW} so that denominators and the arguments of `log` and `sqrt` stay away from 0"
            reason = f"with an epsilon of 1e-12, which a correct solution may add, {fault}"
            return Cause(reason, self._or_stable(cure))
        if Hazard.DRIFT in hazards:
            reason = f"with the cancellation of a running mean, as in Welford's method, {trial.fault}"
        else:
            reason = f"with rounding noise and an epsilon of 1e-12 together, {trial.fault}"
        return Cause(reason, self._or_stable(f"loosen the tolerance, or {NARROW}"))

    def _or_stable(self, cure: str) -> str:
        """The cure, led by `stable=True` if that alone makes the input fair."""
        if self._is_stable or not self._is_fair_if_stable():
            return cure
        return f"declare {STABLE}, which makes an epsilon a mistake, or {cure}"

    @property
    def _stable_solve(self) -> str:
        return "a more stable formula" if self._is_stable else f"a stable formula with {STABLE}"

    @property
    def _cure_for_cancellation(self) -> str:
        return f"loosen the tolerance, {NARROW}, or use {self._stable_solve}"

    def _of_own_formula(self, variant: Variant, fault: str) -> Cause:
        """The cause where rounding alone spoils the formula of `solve` itself."""
        trials, steps, quiet = self._trials, self._proof.steps, variant._replace(hazards=Hazard.NONE)
        plain = trials.run(quiet, steps, _Watched)
        watched = plain.arithmetic
        assert isinstance(watched, _Watched)
        if watched.underflow and trials.judged(plain, self._proof).fault and self._is_right_unbounded():
            reason = f"{self._place(watched.underflow)} underflows, and so {fault}"
            return Cause(reason, f"{NARROW}, or use {self._stable_solve}")
        for line in sorted(watched.remainders, key=watched.remainders.__getitem__)[:MAX_SUSPECTS]:
            shaken = trials.run(quiet, steps, partial(_Watched, shaken_line=line))
            if self._outcomes_differ(shaken, plain):
                reason = f"{self._place(line)} loses digits to cancellation, and so {fault}"
                return Cause(reason, self._cure_for_cancellation)
        has_relative_part = trials.comparator.tolerance.rel
        looser = "loosen the tolerance" if has_relative_part else "give the tolerance a relative part"
        return Cause(f"with rounding noise, {fault}", f"{looser}, or {NARROW}")

    def _outcomes_differ(self, run: Run, plain: Run) -> bool:
        if plain.execution.error:
            return not run.execution.error
        _, change = self._trials.differences(run.output, plain.output)
        return bool(run.execution.error or change)

    def _is_right_unbounded(self) -> bool:
        """Whether `solve` is right in floats that are as precise, but have no least exponent."""
        trials = self._trials
        found = trials.prover.program.answer(trials.data, Rounded(FLOAT64_BITS + 1), 3 * self._proof.steps)
        return trials.comparator.error(found, self._proof.floats, trials.data) <= 1


class _Watched(Noisy):
    """Floats that note where they cancel and underflow. On `shaken_line`, a sum that cancels errs."""

    notes_losses = True

    def __init__(self, seed: str, shaken_line: int | None = None, **options: Any) -> None:
        super().__init__(seed, **options)
        self.remainders: dict[int, float] = {}
        """For each line where a sum cancels, the least fraction of its terms that was left."""
        self.underflow: int | None = None
        """The first line that underflows."""
        self._shaken_line, self._size = shaken_line, SAFETY * options["noise"]

    def apply(self, operation: Operation, a: Number, b: Number) -> Number:
        result = super().apply(operation, a, b)
        if operation in (operator.mul, operator.truediv):
            return self._checked(result) if a.value and b.value and math.isfinite(b.value) else result
        if result.origin or not abs(result.value) < CANCELLATION * result.span:
            return result
        line = current_line()
        self.remainders[line] = min(abs(result.value) / result.span, self.remainders.get(line, 1.0))
        if line != self._shaken_line:
            return result
        return Number(self, result.value + result.span * self._size * self.chance(), COMPUTED, result.span)

    def evaluate(self, name: str, x: Number) -> Number:
        result = super().evaluate(name, x)
        return self._checked(result) if name in ("exp", "erfc") and not x.is_infinite else result

    def _checked(self, result: Number) -> Number:
        if abs(result.value) < UNDERFLOW and self.underflow is None:
            self.underflow = current_line()
        return result
