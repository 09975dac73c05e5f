"""A built-in problem's `solve.py`, which is written and run as a teacher's `solve` is."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from rulejudge.arithmetic.digits import DEFAULT_TOLERANCE
from rulejudge.arithmetic.numbers import Arithmetic
from rulejudge.define import Answer, Input
from rulejudge.define.algorithm import Algorithm
from rulejudge.define.prover import Prover
from rulejudge.define.questions import Mutant
from rulejudge.define.source import Edit, ProblemSource
from rulejudge.diagnosis.mutants import mutants
from rulejudge.runtime.files import read_text


class PlainSolution:
    """The algorithm in plain floats. Mistakes and mutants edit it, and no jury's answer comes from it."""

    def __init__(self, path: Path, kind: type[Input]) -> None:
        self.source, self.kind = ProblemSource(path.name, read_text(path)), kind
        self.prover = Prover(Algorithm(self.source), DEFAULT_TOLERANCE)

    def __call__(self, data: Input) -> Answer | None:
        return self.prover.plain_run(data).answer(float)

    def edited(self, *edits: tuple[str, str]) -> "EditedSolution":
        """The solution with each old text, which must occur once, replaced by its new one."""
        return EditedSolution(self, edits)

    def steps(self, data: Input) -> int:
        return self.prover.plain_run(data).steps

    def mutants(self) -> Sequence[Mutant[Any]]:
        return self._mutants

    @cached_property
    def _mutants(self) -> Sequence[Mutant[Any]]:
        return mutants(self.prover, self.kind)


class EditedSolution:
    """A wrong solution. It is compiled on first use, since a command runs few of a catalogue."""

    def __init__(self, right: PlainSolution, edits: Sequence[tuple[str, str]]) -> None:
        self.right, self.edits = right, edits

    @cached_property
    def algorithm(self) -> Algorithm:
        source = self.right.source
        for old, new in self.edits:
            if source.text.count(old) != 1:
                raise source.error(0, f"an edit must find {old!r} once")
            start = source.text.index(old)
            source = source.edited(Edit(start, start + len(old), new))
        return Algorithm(source)

    def __call__(self, data: Input) -> Answer | None:
        return self.algorithm.answer(data, Arithmetic(), self.right.prover.allowance(data))
