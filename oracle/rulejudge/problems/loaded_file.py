"""A teacher's file once it is loaded, and the runs of its `solve` that need no tolerance."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial
from importlib.util import decode_source
from itertools import islice
from typing import Any

from rulejudge.arithmetic.digits import (
    FUNCTION_TOLERANCE,
    jury_digits,
    jury_significant_digits,
    nearest_float,
    program_tolerance,
)
from rulejudge.arithmetic.noisy import Hazard, Noisy
from rulejudge.arithmetic.rounded import Rounded
from rulejudge.arithmetic.stream import Stream
from rulejudge.define import (
    Answer,
    Input,
    Mistake,
    Status,
    function_statement,
    statement,
)
from rulejudge.define.algorithm import Algorithm
from rulejudge.define.code_digest import code_digest
from rulejudge.define.declarations import Declarations, read_declarations
from rulejudge.define.file_input import FileInput, input_kind
from rulejudge.define.function_declarations import has_function_questions, read_function_questions
from rulejudge.define.function_input import FunctionInput
from rulejudge.define.measured_fairness import Measurement
from rulejudge.define.prover import Prover
from rulejudge.define.questions import Mutant
from rulejudge.define.sections import Section
from rulejudge.define.source import ProblemSource
from rulejudge.define.stated_ties import rare_sign_tests
from rulejudge.define.trace import Trace
from rulejudge.diagnosis import mutants
from rulejudge.diagnosis.faults import general_label
from rulejudge.diagnosis.naive_formulas import catchable, naive_formulas
from rulejudge.generation.feasibility import check_limits
from rulejudge.generation.recipes import draw_input
from rulejudge.runtime.comparator import Comparator
from rulejudge.runtime.errors import InputError, ProblemFileError, RulejudgeError
from rulejudge.runtime.functions.calls import Call

PROBES = 120
PROBING_STEPS = 50_000
"""The most steps for the `PROBES` draws that decide which naive formulas can be caught."""
PROBING_STRICTNESS = 10
SHARING_PROBES = 30


class LoadedFile:
    """One question of a problem file, with all that does not depend on the tolerance."""

    def __init__(self, content: bytes, source: ProblemSource, declared: Declarations) -> None:
        self.content, self.source, self.declared = content, source, declared
        self.tolerance = declared.tolerance or (FUNCTION_TOLERANCE if source.call else program_tolerance())
        self.prover = Prover(Algorithm(source), self.tolerance)
        self.kind = input_kind(declared, self.prover, FunctionInput if source.call else FileInput)
        self.traced = Algorithm(source, is_traced=True)
        if source.call:
            self.prover.sign_tests = cache(
                lambda: rare_sign_tests([self.trace(data) for data, _ in self.probes()])
            )
        check_limits(source, self.kind)
        self.given_sample = (
            None if self.declared.sample is None else self._parsed_sample(self.declared.sample)
        )
        for language in self.declared.statements:
            self.statement(language)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the file's content, since a worker has no access to the file."""
        return _question_of_file, (self.source.path, self.content, self.source.entry)

    def _parsed_sample(self, text: str) -> Input:
        try:
            sample = self.kind.parse(text)
            if fatal := [each.message for each in sample.broken_limits if each.fatal]:
                raise InputError(fatal[0])
        except InputError as error:
            raise self.sample_error(
                f"does not fit INPUT: its {error}; fix either, or delete SAMPLE"
            ) from None
        return sample

    def sample_error(self, fault: str) -> ProblemFileError:
        return self.source.error(self.source.line_of("SAMPLE"), f"SAMPLE {fault}")

    def statement(self, language: str) -> list[Section]:
        if self.source.call:
            return function_statement.statement(self.source, self.declared, language)
        is_sample_legal = self.given_sample is None or not self.given_sample.broken_limits
        return statement.statement(self.source, self.declared, language, is_sample_legal)

    def mistakes_for(self, comparator: Comparator) -> list[Mistake[Any]]:
        """The named mistakes and, in a stable question, the naive formulas that a fair test can catch."""
        named = mutants.named_mistakes(self.declared, self.prover)
        if not self.declared.is_stable:
            return named
        digits = jury_digits(comparator.tolerance), jury_significant_digits(comparator.tolerance)

        def is_fair(data: Input) -> bool:
            with suppress(RulejudgeError):  # A fault of the file is for the build to report.
                measurement = Measurement(self.prover, data, comparator, self.declared, PROBING_STRICTNESS)
                return measurement.assess(*digits, explain=False).status is Status.FAIR
            return False

        names = {mistake.name for mistake in named}
        formulas = [each for each in naive_formulas(self.prover) if each.name not in names]
        return named + catchable(formulas, self.probes(), comparator, is_fair)

    def with_sharing(self) -> "LoadedFile":
        """The question, with its scenario's own arrays given to whatever must change them in place.

        Finding those would double the time of a short command, so the user's cache keeps their names.
        """
        call = self.source.call
        if call is None or not call.scenario:
            return self
        from rulejudge.caching import cached

        key = self.source.entry, self.code_digest
        return self._sharing(call, cached("in-place", key, list[str], partial(self._working_in_place, call)))

    def _working_in_place(self, call: Call) -> list[str]:
        """The definitions that give another result, on some probe, if they alone get copies."""
        probes = list(islice(self._sharing(call, call.asks_for).probes(), SHARING_PROBES))

        def needs_originals(name: str) -> bool:
            others = self._sharing(call, [each for each in call.asks_for if each != name])
            return any(others.solve_plain(data) != answer for data, answer in probes)

        return list(filter(needs_originals, call.asks_for))

    def _sharing(self, call: Call, names: Iterable[str]) -> "LoadedFile":
        own = call._replace(shared=tuple(names))
        mistakes = [(each, replace(source, call=own)) for each, source in self.declared.mistakes]
        return LoadedFile(
            self.content, replace(self.source, call=own), replace(self.declared, mistakes=mistakes)
        )

    def probes(self) -> Iterator[tuple[Input, Answer]]:
        """Different inputs of growing size, with their answers in floats."""
        seen, left = set(), PROBING_STEPS
        for number in range(PROBES):
            data = draw_input(self.kind, Stream("probe", number), (number + 1) / PROBES, mixed=True)
            if data in seen or data.broken_limits:
                continue
            seen.add(data)
            if answer := self.solve_plain(data):
                yield data, answer
            if (left := left - self.steps(data)) < 0:
                return

    @cached_property
    def code_digest(self) -> str:
        """The hash of the code on which this question's tests depend."""
        return code_digest(self.source)

    @cached_property
    def mutants(self) -> list[Mutant[Any]]:
        return mutants.mutants(self.prover, self.kind, bool(self.declared.ties))

    def trace(self, data: Input) -> Trace:
        self.traced.run(data, trace := Trace())
        return trace

    def steps(self, data: Input) -> int:
        return self.prover.steps(data)

    def closeness(self, data: Input) -> float:
        """Return the gap of the closest comparison on an input, over its margin.

        It is infinite where the run fails, or has a close call, which is likely to be unfair.
        """
        hazards = Hazard.NONE if self.declared.is_stable else Hazard.EXPANSION | Hazard.RANGE
        noisy = Noisy("", hazards=hazards, has_rule=True)
        if self.prover.program.run(data, noisy, self.prover.allowance(data), requires=True).error:
            return math.inf
        return min(
            (gap / margin for gap, margin in filter(None, noisy.gaps) if not noisy.close_calls),
            default=math.inf,
        )

    def solve_plain(self, data: Input) -> Answer | None:
        return self.prover.plain_run(data).answer(float)

    def solve_rounded(self, data: Input, bits: int, seed: int | None) -> Answer | None:
        return self.prover.program.answer(data, Rounded(bits, seed), self.prover.allowance(data))

    def quantities(self, data: Input) -> dict[str, Sequence[float]]:
        """Return the output's numbers by label.

        Labels that differ only in their numbers name one quantity.
        """
        found: dict[str, list[float]] = {}
        answer = self.prover.prove(data).floats
        runs = (run for line, row in enumerate(answer.rows) for run in answer.label(line, row))
        for run in (run for run in runs if run.type != "word"):
            label = general_label(run.label)
            found.setdefault(f"value in “{label}”", []).extend(map(nearest_float, run.values))
        return dict(islice(found.items(), 20))


@lru_cache(8)
def load_file(path: str, content: bytes) -> list[LoadedFile]:
    """The questions in a file's content, which this runs. A program is one."""
    try:
        source = ProblemSource(path, decode_source(content))
    except (SyntaxError, UnicodeError, LookupError):
        raise ProblemFileError(f"{path}: this is not text that Python reads; save it as UTF-8") from None
    if not has_function_questions(source):
        return [LoadedFile(content, source, read_declarations(source))]
    return [LoadedFile(content, *each).with_sharing() for each in read_function_questions(source)]


def _question_of_file(path: str, content: bytes, entry: str) -> LoadedFile:
    return next(each for each in load_file(path, content) if each.source.entry == entry)
