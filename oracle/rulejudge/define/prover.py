"""The proven answer to an input, or the reason why the problem file gives none."""

import ast
import traceback
from collections.abc import Callable, Container, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from rulejudge.arithmetic.digits import DEFAULT_TOLERANCE, exact_decimal, jury_digits, jury_significant_digits
from rulejudge.arithmetic.exact import Exact
from rulejudge.arithmetic.numbers import COMPUTED, FILENAME, Arithmetic, Number
from rulejudge.arithmetic.signals import BrokenGuarantee, Imprecise, OutOfSteps, Overflow, Undetermined
from rulejudge.define import Input
from rulejudge.define.algorithm import MAX_STEPS, Algorithm, Execution, describe_error
from rulejudge.define.stated_ties import lines_with_a_case_for_ties
from rulejudge.runtime.answer import DEFAULT_DIGITS, LabelledAnswer
from rulejudge.runtime.errors import InputError, NoAnswerError, RulejudgeError
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.schema.simplify import shrink

BITS = 768
LEAST_MAGNITUDE = -290
"""The power of ten below which float64 begins to lose digits."""
LEAST_PRINTED_MAGNITUDE = -1000
GROWTH = (1, 4, 16)
PROBE_STEPS = 50_000
SHRINKING_STEPS = 5_000_000
STEPS_PER_TRY = 2000
MAX_LINES_SHOWN = 30
RULE_OUT = "rule it out before that line with `require(condition, sentence)`"


class BrokenGuaranteeError(InputError):
    """The input is illegal by a `require`."""


class DivergenceError(NoAnswerError):
    """The values of an input grow too large, or too uncertain, to be proven."""

    def __init__(self, message: str, is_overflow: bool = False) -> None:
        super().__init__(message)
        self.is_overflow = is_overflow


class UndeterminedError(NoAnswerError):
    """A function of NumPy has no one result on an input."""


class Proof(NamedTuple):
    answer: LabelledAnswer
    floats: LabelledAnswer
    """The same answer before it is rounded for printing."""
    steps: int
    ties: frozenset[int]
    """The lines on which two different numbers were equal."""
    computed_ties: frozenset[int]
    """The lines of ties in which one of the two numbers was computed."""
    thresholds: frozenset[int]
    """The lines on which a computed 0 was compared with a tiny threshold."""
    has_small_denominator: bool
    too_small: int | None
    """The index of the first real that is a computed 0, or too near 0 for a float."""
    has_repeated_eigenvalue: bool


class _Cost(NamedTuple):
    """The steps of a plain run, and whether it ended in an error."""

    steps: int
    failed: bool


class Prover:
    """Proves the answers of one algorithm.

    It remembers its last few inputs, since limits, fairness and mistakes all ask about the same one.
    """

    def __init__(self, program: Algorithm, tolerance: Tolerance = DEFAULT_TOLERANCE) -> None:
        """Set up a prover whose default digits are those of the tolerance.

        Whoever asks for no digits gets those, and so shares the jury's proof.
        """
        self.program, self.source = program, program.source
        self.ruled_lines = lines_with_a_case_for_ties(program.source)
        self.sign_tests: Callable[[], Container[int]] = tuple
        """Gives the lines that `rare_sign_tests` finds, which takes inputs that a prover cannot draw."""
        self.plain_run = lru_cache(4)(lambda data: program.run(data, Arithmetic(), requires=True))
        self._costs: WeakKeyDictionary[Input, _Cost] = WeakKeyDictionary()
        """The cost of every live input, since a mutant runs on more of them than `plain_run` remembers."""
        self._remembered_run = lru_cache(4)(self._checked_run)
        self._default_digits = jury_digits(tolerance), jury_significant_digits(tolerance)

    def _cost(self, data: Input) -> _Cost:
        if data not in self._costs:
            run = self.plain_run(data)
            self._costs[data] = _Cost(run.steps, run.error is not None)
        return self._costs[data]

    def steps(self, data: Input) -> int:
        """The number of steps that the solution takes in plain floats."""
        return self._cost(data).steps

    def allowance(self, data: Input) -> int:
        """The number of steps past which a variant of the solution is not going to end."""
        cost = self._cost(data)
        return MAX_STEPS if cost.failed else min(20 * cost.steps + PROBE_STEPS, 2 * MAX_STEPS)

    def check_steps(self, data: Input) -> None:
        if isinstance((run := self.plain_run(data)).error, OutOfSteps):
            raise self._too_long(data, run)

    def _checked_run(self, data: Input, digits: int, significant: int) -> tuple[Execution, Proof | None]:
        self.check_steps(data)
        return self.exact_run(data, digits, self.allowance(data), significant=significant)

    def prove(self, data: Input, digits: int | None = None, significant: int = 0) -> Proof:
        """The proven answer, with `digits` decimals in a real, or more to give it `significant` digits."""
        precision = self._default_digits if digits is None else (digits, significant)
        run, proof = self._remembered_run(data, *precision)
        match run.error:
            case None if proof and proof.answer.values:
                return proof
            case None:
                raise NoAnswerError("`solve` yields no value, and an empty output cannot be judged")
            case BrokenGuarantee():
                raise BrokenGuaranteeError(f"the input breaks a guarantee: {run.error}")
            case Undetermined():
                raise UndeterminedError(f"at {self.source.place(run.line)}, {run.error}")
            case Imprecise() | Overflow():
                fault = f"the input diverges: at {self.source.place(run.line)}, {run.error}"
                raise DivergenceError(fault, isinstance(run.error, Overflow))
        raise self._failure(data, run)

    def exact_run(
        self,
        data: Input,
        digits: int,
        most_steps: int,
        watch: Callable[[Mapping[str, Any]], None] | None = None,
        significant: int = 0,
        turns_vectors: bool = False,
    ) -> tuple[Execution, Proof | None]:
        """An exact run, with its proof if it has one.

        The precision rises until every comparison and every printed digit is decided.
        """
        for growth in GROWTH:
            exact = Exact(growth * (BITS + 4 * digits), growth == GROWTH[-1], turns_vectors)
            with exact.precision():
                run = self.program.run(data, exact, most_steps, requires=True, watch=watch)
                if not run.error:
                    try:
                        return run, _rounded(run, exact, digits, significant)
                    except (Imprecise, Overflow) as error:
                        run = run._replace(error=error)
            if not isinstance(run.error, Imprecise):
                break
        return run, None

    def _failure(self, data: Input, run: Execution) -> RulejudgeError:
        assert run.error is not None
        is_endless = isinstance(run.error, OutOfSteps)
        line = self._loop_line(run) if is_endless else run.line or self.source.line_of(self.source.entry)
        fault = (
            "the loop ends in floats, but not in exact arithmetic"
            if is_endless
            else describe_error(run.error)
        )
        if not isinstance(run.error, Exception | OutOfSteps) or isinstance(run.error, NameError):
            return self.source.error(line, fault)
        if broken := data.broken_limits:
            return InputError(f"{broken[0].message}, and so {self.source.place(line)} fails: {fault}")

        def fails_alike(candidate: Input) -> tuple[bool, int]:
            again, _ = self.exact_run(
                candidate, DEFAULT_DIGITS, min(self.allowance(candidate), run.steps + 1000)
            )
            return type(again.error) is type(run.error) and (
                is_endless or again.line == run.line
            ), again.steps

        cure = f"Handle that case in `{self.source.entry}` and in the statement, or {RULE_OUT}."
        cure = "Stop at a stated tolerance, or after a stated number of rounds." if is_endless else cure
        return _showing(
            self.source.error(line, f"{fault}, on this legal input:"), _smallest(data, fails_alike), cure
        )

    def check_error(self, data: Input, reason: str) -> RulejudgeError:
        """The error for a `check` that rejects the answer of `solve` itself."""
        fault = f"the check rejects the answer of `{self.source.entry}` ({reason}), on this input:"
        found = "a flat list of the printed values" if self.source.is_program else "the whole result"
        cure = f"It gets `found` as {found}, and must accept every right output."
        return _showing(self.source.error(self.source.line_of(self.source.entry), fault), data, cure)

    def _too_long(self, data: Input, run: Execution) -> RulejudgeError:
        """The error for an input that runs out of steps.

        A loop is endless if even an input that is as small as can be does not get through it.
        """
        length = f"over {MAX_STEPS:,} steps, which are passes of loops and calls"
        if broken := data.broken_limits:
            return InputError(f"{broken[0].message}, and the input takes {length}")

        def is_long(candidate: Input) -> tuple[bool, int]:
            again = self.program.run(candidate, Arithmetic(), PROBE_STEPS, requires=True)
            return isinstance(again.error, OutOfSteps), again.steps

        small = _smallest(data, is_long)
        again = self.plain_run(small)
        if isinstance(again.error, OutOfSteps) and len(str(small)) < PROBE_STEPS // 10:
            error = self.source.error(self._loop_line(again), "the loop does not end, on this legal input:")
            return _showing(error, small, f"Bound the number of its passes, or {RULE_OUT}.")
        alone = [name for block, name, _ in data.declared() if block.is_alone(name)]
        sizes = ", ".join(f"{name} = {getattr(data, name)}" for name in alone)
        work = f"at {sizes}, `{self.source.entry}` takes {length}"
        fault = f"the limits are too large to prove in reasonable time: {work}"
        return self.source.error(self.source.input_line, f"{fault}; lower them, or speed up line {run.line}")

    def _loop_line(self, run: Execution) -> int:
        """The line of the `while` loop in which the steps ran out, or else the line that was running.

        The steps run out anywhere, but only a `while` around that place is likely to be at fault.
        """
        assert run.error is not None
        frames = traceback.walk_tb(run.error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == FILENAME]
        loops = [node for node in ast.walk(self.source.tree) if isinstance(node, ast.While)]
        around = (
            loop.lineno for line in lines for loop in loops if loop.lineno <= line <= (loop.end_lineno or 0)
        )
        return next(around, run.line)


def _rounded(run: Execution, exact: Exact, digits: int, significant: int) -> Proof:
    def printed(value: Number) -> Decimal:
        decimals, units = digits, round(value * 10**digits)
        if abs(units) < least_units and (magnitude := exact.magnitude(value)) > LEAST_PRINTED_MAGNITUDE:
            # The magnitude is an estimate, and the proven digits decide.
            decimals = max(digits, significant - 2 - int(magnitude))
            while abs(units := round(value * 10**decimals)) < least_units:
                decimals += 1
        return exact_decimal(units, decimals)

    least_units = 10**significant // 10
    # Rounding compares too, and its ties are not those of `solve`.
    lines = frozenset(exact.ties), frozenset(exact.computed_ties), frozenset(exact.thresholds)
    answer, floats = run.output.answer(printed, digits), run.output.answer(exact.approximate)
    values = run.output.answer(lambda value: value).values
    too_small = (
        index
        for index, value in enumerate(values if significant else ())
        if isinstance(value, Number) and value.origin == COMPUTED and exact.magnitude(value) < LEAST_MAGNITUDE
    )
    findings = exact.has_small_denominator, next(too_small, None), exact.has_repeated_eigenvalue
    return Proof(answer, floats, run.steps, *lines, *findings)


def _smallest(data: Input, fails: Callable[[Input], tuple[bool, int]]) -> Input:
    """The input, shrunk for as long as it fails. `fails` also says how many steps it took to tell."""
    left = SHRINKING_STEPS

    def still_fails(candidate: Input) -> bool:
        nonlocal left
        is_failing, steps = (False, 0) if candidate.broken_limits else fails(candidate)
        left -= steps + STEPS_PER_TRY
        return is_failing

    return shrink(data, still_fails, lambda: left < 0)[0]


def _showing(error: RulejudgeError, data: Input, cure: str) -> RulejudgeError:
    lines = str(data).splitlines()
    rest = [f"and {len(lines) - MAX_LINES_SHOWN} more lines"] if len(lines) > MAX_LINES_SHOWN else []
    error.add_note("\n".join([*(f"    {line}" for line in lines[:MAX_LINES_SHOWN]), *rest, cure]))
    return error
