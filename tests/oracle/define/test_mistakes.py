import subprocess
import sys

import pytest

from rulejudge.define.diagnosis.diagnosing import Observation, diagnose
from rulejudge.define.mistakes import caught
from rulejudge.numerics.digits import DEFAULT_TOLERANCE
from rulejudge.numerics.stream import Stream
from rulejudge.problems.onerule import PROBLEM

PLAN = {case.name: case for case in PROBLEM.jury().plan}
PLAIN = (PROBLEM.folder / "solutions/plain.py").read_text()


def names(data, output):
    seen = Observation(
        None, str(data).encode(), PROBLEM.jury().solve(data, 9).encode(), "wrong answer", output
    )
    return [match.name for match in diagnose(PROBLEM, DEFAULT_TOLERANCE, [seen]).mistakes]


def test_an_error_at_the_tolerance_is_not_caught():
    assert caught({"at": 0.626 - 0.625, "past": 0.0011}, DEFAULT_TOLERANCE) == {"past"}


@pytest.mark.parametrize(
    ("name", "case", "right", "wrong"),
    [
        ("reuses-features", "one-strong-feature", "unused.remove(best)", "pass"),
        ("features-from-1", "tiny", "print(best,", "print(best + 1,"),
        ("start-base-2", "tiny", "math.log(", "math.log2("),
        (
            "denominator-plus-1e-9",
            "small-denominator-1",
            "(1 - f[j]) for j in group)",
            "(1 - f[j]) + 1e-9 / len(group) for j in group)",
        ),
        (
            "leaves-within-100",
            "large-leaves-1",
            "leaves.append(",
            "(lambda w: leaves.append(max(-100, min(w, 100))))(",
        ),
    ],
)
def test_a_bug_written_apart_from_the_catalogue_is_named(name, case, right, wrong):
    data = PROBLEM.expand(PLAN[case].recipe, Stream(0))
    assert right in PLAIN
    program = [sys.executable, "-c", PLAIN.replace(right, wrong)]
    found = names(data, subprocess.check_output(program, input=str(data).encode()))
    assert name in found
    assert len(found) <= 2


def test_all_that_match_are_listed():
    data = PROBLEM.expand(PLAN["least-everything"].recipe, Stream(0))
    one_round_more = next(mistake for mistake in PROBLEM.jury().mistakes if mistake.name == "n-rounds").run(
        data
    )
    assert names(data, str(one_round_more).encode("utf-16")) == ["n-rounds", "one-round-over"]


@pytest.mark.parametrize("output", [b"", b"42.0\n", b"nan\n", b"\0\xff"])
def test_nothing_is_said_where_nothing_matches(output):
    assert names(PROBLEM.expand(PLAN["tiny"].recipe, Stream(0)), output) == []
