"""The record of a problem, derived from a teacher's file."""

import ast
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from rulejudge.arithmetic.digits import (
    jury_digits,
    jury_significant_digits,
    program_tolerance,
)
from rulejudge.arithmetic.math_module import PRIMITIVES
from rulejudge.arithmetic.numbers import Arithmetic
from rulejudge.arithmetic.scalars import QUICK
from rulejudge.define import (
    Answer,
    Assessment,
    Input,
    Jury,
    Problem,
    Status,
    explain,
    function_statement,
    standalone,
)
from rulejudge.define.algorithm import Algorithm, describe_error
from rulejudge.define.diagnostics import Diagnostics
from rulejudge.define.measured_fairness import Measurement
from rulejudge.define.named_mistakes import mistake_error
from rulejudge.define.names import bound_names
from rulejudge.define.parameter_uses import guarantees_on, is_switch
from rulejudge.define.questions import Question
from rulejudge.define.sections import Section
from rulejudge.define.source import ProblemSource
from rulejudge.define.trust import digest_of
from rulejudge.generation import plan
from rulejudge.generation.balanced import draw_balanced
from rulejudge.generation.extents import largest_input, modes_of
from rulejudge.generation.obstacles import commonest_refusal
from rulejudge.generation.sample import small_fair_input
from rulejudge.problems.loaded_file import LoadedFile, load_file
from rulejudge.runtime.answer import LabelledAnswer
from rulejudge.runtime.comparator import Comparator
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.functions.answer import Result
from rulejudge.runtime.functions.comparator import ResultComparator
from rulejudge.runtime.tolerance import Tolerance

CACHED_QUESTIONS = 128
FUNCTION_EFFORT = 0.4
"""The `Jury.effort` of a function question. A function is a fraction of a program, and a file has several."""
REFUSALS_EXPLAINED = 20
CONFIRMING_STRICTNESS = 10
SECONDS_PER_STEP = 2e-6
SLOW_FUNCTION_WEIGHT = 6
"""The factor on a step's cost where `solve` calls a function that is worked out in long floats."""


class _FileJury:
    """The jury of a problem file at one tolerance."""

    def __init__(self, file: LoadedFile, comparator: Comparator) -> None:
        self._file, self._comparator, self._tolerance = file, comparator, comparator.tolerance

    @cached_property
    def sample(self) -> Input:
        return self._small_fair_input if self._file.given_sample is None else self._file.given_sample

    @cached_property
    def _small_fair_input(self) -> Input:
        file, refused = self._file, list[Input]()
        question = _question(file.source.entry if file.source.call else "", file, self._tolerance)
        if (found := small_fair_input(question, refused)) is not None:
            return found
        refusal = commonest_refusal(question, refused[:: len(refused) // REFUSALS_EXPLAINED + 1])
        assert refusal is not None
        line = next(
            (
                at
                for sentence, at in file.declared.guarantees.items()
                if sentence.rstrip(".") in refusal.cause
            ),
            None,
        )
        fault = f"nothing satisfies the limits fairly: in most of {len(refused)} draws, {refusal.cause}"
        raise file.source.error(line or file.source.input_line, f"{fault}; {refusal.cure}")

    def check_before_build(self) -> None:
        """Check the sample, the named mistakes and the step limit before a build starts."""
        file = self._file
        if file.given_sample is not None:
            try:
                found = self._measure(file.given_sample)
            except InputError as error:
                raise file.sample_error(f"is not legal: {error}") from None
            if found.status is not Status.FAIR:
                raise file.sample_error(
                    f"is {found.status}: {found.reason}; choose another or delete it, or {found.cure}"
                )
        small = self._small_fair_input
        if file.source.call and all(
            map(_is_none, chain([file.solve_plain(small)], (each for _, each in file.probes())))
        ):
            fault = f"`{file.source.entry}` returns None on every input; to compare what a function changes"
            raise file.source.error(
                file.source.input_line, f"{fault}, return that from a scenario with `asks_for=`"
            )
        for mistake, edited in file.declared.mistakes:
            failure = Algorithm(edited).run(small, Arithmetic(), file.prover.allowance(small)).error
            if isinstance(failure, NameError):
                fault = f"cannot run; fix its `new`: {describe_error(failure)}"
                raise mistake_error(file.source, mistake, fault)
        largest = largest_input(file.kind)
        if not largest.broken_limits:
            file.prover.check_steps(largest)

    def solve(self, data: Input, digits: int, accuracy: float = 0) -> Answer:
        return self._file.prover.prove(data, digits, self._significant(digits)).answer

    def _significant(self, digits: int) -> int:
        """Return the number of significant digits that goes with `digits` decimals.

        Whoever asks for more decimals than a jury's gets as many more digits of a tiny value.
        """
        significant = jury_significant_digits(self._tolerance)
        return significant and significant + max(digits - jury_digits(self._tolerance), 0)

    def _measure(self, data: Input, digits: int = 0, strictness: int = 1, explain: bool = True) -> Assessment:
        file, digits = self._file, digits or jury_digits(self._tolerance)
        measurement = Measurement(file.prover, data, self._comparator, file.declared, strictness)
        return measurement.assess(digits, self._significant(digits), explain)

    def _confirm(self, data: Input) -> bool:
        return self._measure(data, strictness=CONFIRMING_STRICTNESS, explain=False).status is Status.FAIR

    @cached_property
    def record(self) -> Jury[Input]:
        file = self._file
        weight = SLOW_FUNCTION_WEIGHT if _calls_slow_function(file.source) else 1
        alone = [name for block, name, _ in file.kind.declared() if block.is_alone(name)]
        modes = modes_of(
            file.kind, [name for name in file.declared.parameters if is_switch(file.source, name)]
        )
        return Jury(
            self.solve,
            partial(explain.explain, file.prover, significant=jury_significant_digits(self._tolerance)),
            plan.derived_plan(file.kind, bool(file.declared.ties), modes),
            {"balanced": partial(draw_balanced, file.kind, file.traced)},
            file.mistakes_for(self._comparator),
            file.quantities,
            lambda data, tolerance, digits, following: self._measure(data, digits),
            file.solve_rounded,
            lambda data, digits: file.steps(data) * SECONDS_PER_STEP * (1 + digits / 200),
            file.solve_plain,
            diagnostics=Diagnostics(
                mutants=lambda: file.mutants, steps=lambda data: file.steps(data) * weight
            ),
            mutants=lambda: file.mutants,
            effort=FUNCTION_EFFORT if file.source.call else 1,
            modes=modes,
            parameter_guarantees=guarantees_on(file.source, alone),
            trace=file.trace,
            steps=lambda data: file.steps(data) * weight,
            closeness=file.closeness,
            assess_quickly=partial(self._measure, explain=False),
            confirm=self._confirm,
            check_before_build=self.check_before_build,
        )


def _is_none(answer: Answer | None) -> bool:
    return isinstance(answer, Result) and answer.data is None


def _calls_slow_function(source: ProblemSource) -> bool:
    nodes = (node for statement in source.algorithm(source.tree) for node in ast.walk(statement))
    called = (node.func for node in nodes if isinstance(node, ast.Call))
    names = {getattr(each, "attr", None) or getattr(each, "id", None) for each in called}
    return any(name in names and name not in QUICK for name in PRIMITIVES)


@dataclass(frozen=True)
class FileQuestion(Question[Input]):
    file: LoadedFile = field(kw_only=True, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return _question, (self.name, self.file, self.tolerance)

    def __dask_tokenize__(self) -> tuple[str, str, str]:
        """Return a key for Dask, which would otherwise hash each field, and cannot pickle derived classes."""
        return self.name, self.digest, repr(self.tolerance)

    def at(self, tolerance: Tolerance) -> "FileQuestion":
        return _question(self.name, self.file, tolerance)

    def relative_part_for(self, absolute: Decimal) -> Decimal:
        """Return the relative tolerance that goes with a new absolute one.

        A default follows the absolute part. One that was chosen, or that an older pack has, stays.
        """
        is_chosen = self.call or self.file.declared.tolerance
        is_default = not is_chosen and self.tolerance == program_tolerance(self.tolerance.abs)
        return program_tolerance(absolute).rel if is_default else self.tolerance.rel

    def sample(self) -> Input:
        return _jury(self.file, self.comparator).sample

    def limits_in(self, language: str | None) -> list[str]:
        declared = self.file.declared
        return function_statement.limits(
            declared, self.tolerance, language or next(iter(declared.statements))
        )


@dataclass(frozen=True)
class FileProblem(Problem):
    @property
    def _files(self) -> list[LoadedFile]:
        return [each.file for each in self.questions if isinstance(each, FileQuestion)]

    @property
    def loaded(self) -> LoadedFile:
        """The first question's file. All have the same text and statement."""
        return self._files[0]

    def __dask_tokenize__(self) -> tuple[str, ...]:
        return self.name, self.digest, *(each.name for each in self.questions)

    def statement(self, language: str) -> list[Section]:
        return self.loaded.statement(language)

    def solutions(self) -> dict[str, str]:
        mistakes = {each[0].name: each for file in self._files for each in file.declared.mistakes}
        if asked := [name for call in self.calls for name in call.asks_for]:
            write = partial(standalone.module, names=asked)
        else:
            write = partial(standalone.program, declared=self.loaded.declared)
        return standalone.solutions(self.loaded.source, mistakes.values(), write)

    def functions_in_check(self) -> list[str]:
        source = self.loaded.source
        checks = [file.declared.check.name for file in self._files if file.declared.check]
        solutions = {
            name for file in self._files for each in file.source.solution() for name in bound_names(each)
        }
        return sorted(solutions & {name for check in checks for name in source.functions_used_by(check)})


def derive(name: str, path: str, content: bytes, secrets: tuple[Path, ...]) -> FileProblem:
    """The problem in a file's content, which this runs. `path` is only for messages."""
    files = load_file(path, content)
    questions = tuple(
        _question(each.source.entry if each.source.call else name, each, each.tolerance) for each in files
    )
    languages = tuple(files[0].declared.statements)
    return FileProblem(name, Path(), questions, languages, content, digest_of(content), secrets)


@lru_cache(CACHED_QUESTIONS)
def _question(name: str, file: LoadedFile, tolerance: Tolerance) -> FileQuestion:
    call, check = file.source.call, standalone.check_source(file.source, file.declared)
    comparator = (ResultComparator if call else Comparator)(tolerance, check)
    jury = _jury(file, comparator)
    return FileQuestion(
        name,
        folder=Path(),
        input=file.kind,
        answer=Result if call else LabelledAnswer,
        solve_fast=jury.solve,
        jury=lambda: jury.record,
        step_name="line",
        comparator=comparator,
        digest=digest_of(file.content),
        call=call,
        points=file.declared.points,
        code_digest=file.code_digest,
        file=file,
    )


_jury = lru_cache(CACHED_QUESTIONS)(_FileJury)
