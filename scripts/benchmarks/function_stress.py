"""`stress` on a function, beside a Hypothesis test that compares the same two functions in one process."""

import runpy
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import rulejudge
from benchmarks import Comparison
from rulejudge.workers import core_count

STRESS_SECONDS = 20
EXAMPLES = 3000
PROBLEM = Path(__file__).parents[2] / "tests" / "cases" / "layers.py"
QUESTION = "softmax_loss"
SUBMISSION = """import numpy as np


def softmax_loss(w, x, y, reg):
    scores, targets = x @ w, np.eye(w.shape[1])[y]
    log_p = scores - np.log(np.exp(scores).sum(axis=1))[:, None]
    loss = -(targets * log_p).sum() / len(x) + reg * np.sum(w**2)
    return loss, x.T @ (np.exp(log_p) - targets) / len(x) + 2 * reg * w
"""


def measure() -> Iterator[Comparison]:
    with TemporaryDirectory() as folder:
        submission = Path(folder, "mine.py")
        submission.write_text(SUBMISSION)
        theirs = _hypothesis_seconds(*(runpy.run_path(str(each))[QUESTION] for each in (PROBLEM, submission)))
        for subject, jobs, at_most in [("", core_count(), 3), (", on one core", 1, None)]:
            report = rulejudge.stress(
                submission, PROBLEM, question=QUESTION, seconds=STRESS_SECONDS, seed=1, jobs=jobs
            )
            assert report.failure is None
            ours = report.seconds / sum(report.tested.values())
            subject = f"stress, an input of {QUESTION}{subject}"
            yield Comparison(subject, 1000 * ours, "a Hypothesis test", 1000 * theirs, at_most, "ms")


@st.composite
def _arguments(draw: st.DrawFn) -> tuple[Any, ...]:
    n, d, c = draw(st.integers(1, 30)), draw(st.integers(1, 6)), draw(st.integers(2, 5))
    w, x = (draw(arrays(float, shape, elements=st.floats(-1, 1))) for shape in [(d, c), (n, d)])
    return w, x, draw(arrays(int, n, elements=st.integers(0, c - 1))), draw(st.floats(0, 1))


def _hypothesis_seconds(teacher: Callable[..., Any], student: Callable[..., Any]) -> float:
    """The time that one example takes."""
    tried = 0

    @settings(max_examples=EXAMPLES, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
    @given(_arguments())
    def agree(arguments: tuple[Any, ...]) -> None:
        nonlocal tried
        tried += 1
        assert all(map(np.allclose, student(*arguments), teacher(*arguments)))

    started = time.perf_counter()
    agree()
    return (time.perf_counter() - started) / tried
