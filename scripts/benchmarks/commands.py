"""Every command and its Python function on each kind of problem, small and at ten times the usual size."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import rulejudge
from benchmarks import Comparison, Timing, best_time
from example_programs import EXAMPLES
from rulejudge.packs.manifest import Pack
from rulejudge.runtime.answer import Test
from rulejudge.runtime.files import write_atomically

PROBLEMS = {
    "OneRule": None,
    "Program file": EXAMPLES / "course/bayes.py",
    "Functions": EXAMPLES / "assignments/boosting.py",
}
SMALL, LARGE = "small", "large"
SMALL_PACK_TESTS, LARGE_PACK_TESTS = 10, 900
STRESS_INPUTS = {SMALL: 100, LARGE: 1000}
REPEATED = ("solve", "explain", "check, right", "check, wrong", "pack, after a docstring's edit")
"""What a teacher repeats while writing a file. On a small input each must take at most a second."""
TURNS = 3


class Job(NamedTuple):
    """One piece of work, as a command and as a function."""

    name: str
    command: str
    function: Callable[[], object]
    prepare: Callable[[], object] = lambda: None
    """What is done before each run, and is not timed."""


def measure() -> Iterator[Comparison | Timing]:
    for kind, path in PROBLEMS.items():
        with TemporaryDirectory() as folder, chdir(folder):
            os.environ["XDG_CACHE_HOME"] = str(Path(folder, "cache"))
            problem = shutil.copy(path, path.name) if path else "onerule"
            for timing in _timings(kind, str(problem)):
                yield timing
                if path and timing.size == SMALL and timing.job in REPEATED:
                    yield Comparison(f"{kind}: {timing.job}", timing.command, "the limit", 1, 1)


def _timings(kind: str, problem: str) -> Iterator[Timing]:
    usual = rulejudge.pack("usual", problem, seed=2).pack
    _write_class(usual)
    for size, test in _inputs(usual).items():
        for job in _on_an_input(problem, test):
            yield _timed(kind, size, job, TURNS if size == SMALL else 1)
    for size, tests in (SMALL, SMALL_PACK_TESTS), (LARGE, LARGE_PACK_TESTS):
        for job in _on_a_pack(problem, tests // len(usual.questions), STRESS_INPUTS[size]):
            turns = TURNS if size == SMALL and job.name in REPEATED else 1
            yield _timed(kind, size, job, turns, with_function=size == SMALL)


def _inputs(pack: Pack) -> dict[str, Test]:
    """A pack's small test, and the one nearest to ten times the usual length."""
    tests = sorted(map(pack.read_test, pack.tests), key=lambda test: len(test.input))
    wanted = 10 * median(len(test.input) for test in tests)
    return {SMALL: tests[len(tests) // 4], LARGE: min(tests, key=lambda test: abs(len(test.input) - wanted))}


def _on_an_input(problem: str, test: Test) -> list[Job]:
    text, right = test.input.decode(), test.answer.decode()
    wrong = right.replace(".1", ".3").replace(".2", ".4").replace(".0", ".2")
    for name, content in {"test.in": text, "right.out": right, "wrong.out": wrong}.items():
        Path(name).write_text(content)
    if rulejudge.check(text, wrong, problem):
        raise ValueError(f"the changed answer of {problem} is still right")
    given = f"--problem {problem} test.in"
    return [
        Job("solve", f"solve {given}", partial(rulejudge.solve, text, problem)),
        Job("validate", f"validate {given}", partial(rulejudge.validate, text, problem)),
        Job("explain", f"explain {given}", partial(rulejudge.explain, text, problem)),
        Job("check, right", f"check {given} right.out", partial(rulejudge.check, text, right, problem)),
        Job("check, wrong", f"check {given} wrong.out", partial(rulejudge.diagnose, text, wrong, problem)),
        Job("tolerance, an input", f"tolerance {given}", partial(rulejudge.tolerance, "test.in", problem)),
    ]


def _on_a_pack(problem: str, tests: int, inputs: int) -> Iterator[Job]:
    def removing(name: str) -> Callable[[], None]:
        return partial(shutil.rmtree, name, ignore_errors=True)

    def edit_docstring() -> None:
        Path(problem).write_text(Path(problem).read_text().replace('"""# ', '"""# Z', 1))

    build = partial(rulejudge.pack, "pack", problem, seed=3, tests=tests)
    command = f"pack pack --problem {problem} --seed 3 --tests {tests}"
    yield Job("pack", command, build, removing("pack"))
    if problem != "onerule":
        yield Job("pack, after a docstring's edit", command, build, edit_docstring)
    yield Job("verify", "verify pack", partial(rulejudge.verify, "pack"))
    yield Job("tolerance, a pack", "tolerance pack", partial(rulejudge.tolerance, "pack"))
    judge = partial(rulejudge.judge, "pack", "class", fresh=True)
    yield Job("judge, a right and a wrong solution", "judge --pack pack class --fresh", judge)
    export = partial(rulejudge.export, "pack", "out", "pytest")
    yield Job("export", "export pack out --format pytest", export, removing("out"))
    stress = partial(rulejudge.stress, "class/right.py", problem, tests=inputs, seed=1)
    yield Job("stress", f"stress class/right.py --problem {problem} --tests {inputs} --seed 1", stress)


def _write_class(pack: Pack) -> None:
    solutions = pack.problem.solutions()
    wrong = next(name for name in solutions if name.startswith("wrong_answer/") and name.endswith(".py"))
    write_atomically("class/right.py", solutions["accepted/plain.py"].encode())
    write_atomically("class/wrong.py", solutions[wrong].encode())


def _timed(kind: str, size: str, job: Job, turns: int, with_function: bool = True) -> Timing:
    """The command's best time of `turns`, and the time of the function's one call in this process."""

    def seconds(work: Callable[[], object]) -> float:
        job.prepare()
        return best_time(work)

    command = min(seconds(partial(_run, job.command)) for _ in range(turns))
    return Timing(job.name, kind, size, command, seconds(job.function) if with_function else None)


def _run(command: str) -> None:
    # An installed package has its bytecode; a checkout must be allowed to write it.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    words = [sys.executable, "-m", "rulejudge", *command.split()]
    result = subprocess.run(words, env=environment, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1) or "Traceback" in result.stderr:
        raise ValueError(f"{command}: {result.stderr}")
