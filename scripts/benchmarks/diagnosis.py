"""`judge` on a class with diagnosis, beside the same without it. Half of the class has made a mistake."""

import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import rulejudge
from benchmarks import Comparison, best_time
from example_programs import EXAMPLES
from mutate_solution import mutants
from rulejudge.grading.runs import JudgeRun
from rulejudge.runtime.files import write_atomically

CLASS_SIZE = 30
SUBJECTS: dict[str, tuple[str | Path, Path]] = {
    "OneRule": ("onerule", EXAMPLES / "onerule/vectorised.py"),
    "logistic regression": (
        EXAMPLES / "course/logistic.py",
        EXAMPLES / "course/solutions/logistic/with_numpy.py",
    ),
    "the layers": (
        EXAMPLES / "assignments/layers.py",
        EXAMPLES / "assignments/solutions/layers/vectorised.py",
    ),
}
FEEDBACK_CLASS_SIZE = 12
FEEDBACK_SUBJECT = EXAMPLES / "course/ridge.py", EXAMPLES / "course/solutions/ridge/with_numpy.py"


def measure() -> Iterator[Comparison]:
    for subject, (problem, solution) in SUBJECTS.items():
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
            rulejudge.pack(scratch / "pack", problem, seed=1)
            write_class(scratch / "class", solution.read_text(), CLASS_SIZE)
            judge = partial(rulejudge.judge, scratch / "pack", scratch / "class", fresh=True)
            whole, bare = best_time(judge), best_time(partial(without_diagnosis, judge))
        yield Comparison(f"judge, {CLASS_SIZE} solutions to {subject}", whole, "without diagnosis", bare, 1.5)
    yield with_feedback()


def with_feedback() -> Comparison:
    """`judge` with the practice tests that feedback needs, which the handout's export has already drawn."""
    problem, solution = FEEDBACK_SUBJECT
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
        rulejudge.pack(scratch / "pack", problem, seed=1)
        rulejudge.export(scratch / "pack", scratch / "handout", "student")
        write_class(scratch / "class", solution.read_text(), FEEDBACK_CLASS_SIZE)
        judge = partial(rulejudge.judge, scratch / "pack", scratch / "class", fresh=True)
        bare, whole = best_time(judge), best_time(partial(judge, practice=True))
    subject = f"judge --feedback, {FEEDBACK_CLASS_SIZE} solutions to {problem.stem}"
    return Comparison(subject, whole, "without feedback", bare, None)


def write_class(folder: Path, solution: str, size: int) -> None:
    """The wrong solutions are mutants of a student's code, which is not the teacher's."""
    changed, count = mutants(solution), size // 2
    wrong = [changed[(2 * place + 1) * len(changed) // (2 * count)].source for place in range(count)]
    for number, source in enumerate([*wrong, *[solution] * count]):
        write_atomically(folder / f"{number}.py", f"{source}\n# Student {number}\n".encode())


def without_diagnosis(judge: Callable[[], object]) -> None:
    """Judge, but run no failed test a second time, and look into no output."""
    with (
        patch.object(JudgeRun, "_left_to_rerun", return_value=[]),
        patch.object(JudgeRun, "_diagnose", return_value=()),
    ):
        judge()
