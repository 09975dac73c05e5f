"""A built-in problem's `solve.py`, which is written and run as a teacher's `solve` is."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from rulejudge.arithmetic.digits import DEFAULT_TOLERANCE
from rulejudge.arithmetic.numbers import Arithmetic
from rulejudge.define import Answer, Input
from rulejudge.define.algorithm import Algorithm
from rulejudge.define.arguments import call_with_fields
from rulejudge.define.output import Output
from rulejudge.define.prover import Prover
from rulejudge.define.questions import Mutant
from rulejudge.define.source import ProblemSource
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
        return EditedSolution(self.source, edits)

    def steps(self, data: Input) -> int:
        return self.prover.steps(data)

    def mutants(self) -> Sequence[Mutant[Any]]:
        return self._mutants

    @cached_property
    def _mutants(self) -> Sequence[Mutant[Any]]:
        return mutants(self.prover, self.kind)


class EditedSolution:
    """A catalogued mistake that is an edit of `solve.py`. It is compiled on first use.

    Unlike a mutant, it runs without a count of its steps, so it must end by itself. With the count, `verify`
    of corrector's default pack takes 1.5 times as long, and the limit cuts off mistakes that only find more
    covers.
    """

    def __init__(self, right: ProblemSource, edits: Sequence[tuple[str, str]]) -> None:
        self._right, self._edits = right, edits

    def __call__(self, data: Input) -> Answer | None:
        """The output, or None where the mistake crashes on a missing key or index."""
        solve, output = self.function("solve"), Output()
        try:
            for line in call_with_fields(solve, data, Arithmetic()):
                output.add(line)
        except LookupError:
            return None
        return output.answer(float)

    def function(self, name: str) -> Callable[..., Any]:
        """One of the edited file's functions."""
        return self._definitions[name]

    @cached_property
    def _definitions(self) -> dict[str, Callable[..., Any]]:
        text = self._right.text
        for old, new in self._edits:
            if text.count(old) != 1:
                raise self._right.error(0, f"an edit must find {old!r} once")
            text = text.replace(old, new)
        definitions: dict[str, Any] = {}
        exec(compile(text, f"<edited {self._right.path}>", "exec"), definitions)
        return definitions
