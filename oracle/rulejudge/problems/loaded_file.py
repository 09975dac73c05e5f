"""A teacher's file once it is loaded, and the runs of its `solve` that need no tolerance."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from importlib.util import decode_source
from itertools import islice
from typing import Any

from rulejudge.arithmetic.digits import jury_digits, jury_significant_digits, nearest_float, program_tolerance
from rulejudge.arithmetic.noisy import Hazard, Noisy
from rulejudge.arithmetic.rounded import Rounded
from rulejudge.arithmetic.stream import Stream
from rulejudge.define import (
    Answer,
    Input,
    Mistake,
    Status,
    statement,
)
from rulejudge.define.algorithm import Algorithm
from rulejudge.define.declarations import read_declarations
from rulejudge.define.file_input import input_kind
from rulejudge.define.measured_fairness import Measurement
from rulejudge.define.prover import Prover
from rulejudge.define.sections import Section
from rulejudge.define.source import ProblemSource
from rulejudge.diagnosis import mutants
from rulejudge.diagnosis.naive_formulas import catchable, naive_formulas
from rulejudge.generation.feasibility import check_limits
from rulejudge.generation.lazy import general_label
from rulejudge.generation.recipes import draw_input
from rulejudge.runtime.comparator import Comparator
from rulejudge.runtime.errors import InputError, ProblemFileError, RulejudgeError

PROBES = 120
PROBING_STEPS = 50_000
"""These many draws, within these many steps, decide which naive formulas can be caught."""
PROBING_STRICTNESS = 10


class LoadedFile:
    """A problem file that has been run and checked, with all that does not depend on the tolerance."""

    def __init__(self, path: str, content: bytes) -> None:
        try:
            source = ProblemSource(path, decode_source(content))
        except (SyntaxError, UnicodeError, LookupError):
            raise ProblemFileError(f"{path}: this is not text that Python reads; save it as UTF-8") from None
        self.content, self.source, self.declared = content, source, read_declarations(source)
        self.tolerance = self.declared.tolerance or program_tolerance()
        self.prover = Prover(Algorithm(source), self.tolerance)
        self.kind = input_kind(self.declared, self.prover)
        check_limits(source, self.kind)
        self.given_sample = (
            None if self.declared.sample is None else self._parsed_sample(self.declared.sample)
        )
        for language in self.declared.statements:
            self.statement(language)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker has no access to the file, and so gets its content."""
        return load_file, (self.source.path, self.content)

    def _parsed_sample(self, text: str) -> Input:
        try:
            sample = self.kind.parse(text)
            if fatal := [each.message for each in sample.broken_limits if each.fatal]:
                raise InputError(fatal[0])
        except InputError as error:
            raise self.sample_error(
                f"does not fit INPUT: its {error}; mend either, or delete SAMPLE"
            ) from None
        return sample

    def sample_error(self, fault: str) -> ProblemFileError:
        return self.source.error(self.source.line_of("SAMPLE"), f"SAMPLE {fault}")

    def statement(self, language: str) -> list[Section]:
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
        return named + catchable(formulas, self._probes(), comparator, is_fair)

    def _probes(self) -> Iterator[tuple[Input, Answer]]:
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
    def mutants(self) -> list[Mistake[Any]]:
        return mutants.mutants(self.declared, self.prover)

    def steps(self, data: Input) -> int:
        return self.prover.plain_run(data).steps

    def closeness(self, data: Input) -> float:
        """It is infinite where the run fails, or has a close call, which is likely to be unfair."""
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
        """Labels that differ only in their numbers name one quantity."""
        found: dict[str, list[float]] = {}
        for run in (
            run for line in self.prover.prove(data).floats.lines for run in line if run.type != "word"
        ):
            label = general_label(run.label)
            found.setdefault(f"value in “{label}”", []).extend(map(nearest_float, run.values))
        return dict(islice(found.items(), 20))


@lru_cache(8)
def load_file(path: str, content: bytes) -> LoadedFile:
    return LoadedFile(path, content)
