import math
import subprocess
import sys

import pytest

from rulejudge.define.mistakes import caught, deviation, diagnose
from rulejudge.numerics.digits import DEFAULT_TOLERANCE
from rulejudge.numerics.stream import Stream
from rulejudge.problems.onerule import PROBLEM

PLAN = {case.name: case for case in PROBLEM.plan()}
PLAIN = (PROBLEM.folder / "solutions/plain.py").read_text()


def names(data, output):
    return [mistake.name for mistake in diagnose(PROBLEM, data, output, DEFAULT_TOLERANCE)]


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("0.5\n3 1.25", 0),
        ("0.5 3 1.5", 0.25),
        ("0.5 4 1.25", math.inf),
        ("0.5 3", math.inf),
        ("nan 3 1.25", math.inf),
        (None, math.inf),
    ],
)
def test_deviation(output, expected):
    assert deviation(output, "0.5\n3 1.25\n") == expected


def test_an_error_at_the_tolerance_is_not_caught():
    assert caught({"at": 0.626 - 0.625, "past": 0.0011}, DEFAULT_TOLERANCE) == {"past"}


@pytest.mark.parametrize(
    ("name", "case", "right", "wrong"),
    [
        ("reuses-features", "one-strong-feature", "unused.remove(best)", "pass"),
        ("features-from-1", "tiny", "print(best,", "print(best + 1,"),
        ("start-base-2", "tiny", "math.log(", "math.log2("),
        (
            "denominator-plus-1e-15",
            "faint-1",
            "(1 - f[j]) for j in group)",
            "(1 - f[j]) + 1e-15 / len(group) for j in group)",
        ),
        (
            "leaves-within-100",
            "leaps-1",
            "leaves.append(",
            "(lambda w: leaves.append(max(-100, min(w, 100))))(",
        ),
    ],
)
def test_a_bug_written_apart_from_the_catalogue_is_named(name, case, right, wrong):
    data = PROBLEM.expand(PLAN[case].recipe, Stream(0))
    assert right in PLAIN
    program = [sys.executable, "-c", PLAIN.replace(right, wrong)]
    found = names(data, subprocess.check_output(program, input=PROBLEM.render(data).encode()))
    assert name in found
    assert len(found) <= 2


def test_all_that_match_are_listed():
    data = PROBLEM.expand(PLAN["least-everything"].recipe, Stream(0))
    one_round_more = next(mistake for mistake in PROBLEM.mistakes() if mistake.name == "n-rounds").run(data)
    assert names(data, one_round_more.encode("utf-16")) == ["n-rounds", "one-round-over"]


@pytest.mark.parametrize("output", [b"", b"42.0\n", b"nan\n", b"\0\xff"])
def test_nothing_is_said_where_nothing_matches(output):
    assert names(PROBLEM.expand(PLAN["tiny"].recipe, Stream(0)), output) == []
