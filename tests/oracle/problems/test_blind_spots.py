"""Wrong solutions that ordinary tests miss: by shape, by an extreme and by near-equality."""

import subprocess
import sys

import pytest

import rulejudge
from rulejudge.counterexamples import budget
from rulejudge.problems import find_problem
from tests.programs import needs, write
from tests.support import case, with_jury

NARROW = """from functools import cmp_to_key
from ctypes import c_int32
Key = cmp_to_key(lambda a, b: c_int32(a[0] * b[1]).value - c_int32(b[0] * a[1]).value)"""
SPOTS = {
    "onerule": ("wide", "shape-", {"unused = list(range(n))": "unused = list(range(min(m, n)))"}),
    "corrector": (
        "many-covers",
        "most-covers-1",
        {
            "from fractions import Fraction": NARROW,
            "Fraction(votes, len(own) * len(covers))": "Key((votes, len(own) * len(covers)))",
        },
    ),
    "trees": (
        "close-residuals",
        "nearly-equal-1",
        {"r[i] != r[rows[0]]": "abs(r[i] - r[rows[0]]) > 1e-8 + 1e-5 * abs(r[rows[0]])"},
    ),
}


@pytest.fixture(params=SPOTS)
def name(request):
    return request.param


@pytest.fixture
def wrong(name, tmp_path):
    source = (find_problem(name).folder / "solutions/plain.py").read_text()
    for old, new in SPOTS[name][2].items():
        assert old in source
        source = source.replace(old, new)
    return write(tmp_path / "wrong.py", source)


def test_a_fair_input_exposes_it(name, wrong):
    given = case(f"missed/{name}-{SPOTS[name][0]}.in")
    output = subprocess.run([sys.executable, wrong], input=given, text=True, capture_output=True).stdout
    assert rulejudge.validate(given, name) == []
    assert rulejudge.check(given, output, name).verdict in ("wrong answer", "bad format")


@pytest.mark.slow
def test_the_plan_catches_it(name, wrong, tmp_path):
    problem = find_problem(name)
    cases = [each for each in problem.question().jury().plan if each.name.startswith(SPOTS[name][1])]
    pack = rulejudge.pack(tmp_path / "pack", with_jury(problem, plan=cases), seed=11).pack
    assert rulejudge.judge(pack, wrong, sandbox=False).grades[0].verdict in ("wrong answer", "crash")


@pytest.mark.slow
@needs("bwrap")
def test_stress_finds_it_in_its_default_time(name, wrong, monkeypatch):
    # Only the search is under test, and reducing the corrector's input would take its whole minute.
    monkeypatch.setattr(budget, "MIN_REDUCING_SECONDS", 1)
    assert rulejudge.stress(wrong, name, seed=1).failure
