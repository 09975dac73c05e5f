"""The C++ checker, and the Python one under PyPy, held to the verdicts that rulejudge itself gives."""

import subprocess
from dataclasses import replace
from decimal import Context, Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulejudge.exporting.programs import cpp_checker
from rulejudge.problems import PROBLEMS
from rulejudge.runtime import comparator
from rulejudge.runtime.tolerance import Tolerance
from tests.consumers.tools import environment
from tests.oracle.exporting.outputs import TABLE
from tests.oracle.exporting.packs import exported, quick_pack, run_alone
from tests.support import compare

pytestmark = pytest.mark.consumers

TOLERANCE = Tolerance(abs="0.001")
VERDICTS = [comparator.ACCEPTED, comparator.WRONG_ANSWER, comparator.BAD_FORMAT, comparator.JURY_FAILURE]
# p2d's testlib would give a wrong answer and a bad format the same status.
EXIT_CODES = ["-DOK_EXIT_CODE=0", "-DWA_EXIT_CODE=1", "-DPE_EXIT_CODE=2", "-DFAIL_EXIT_CODE=3"]


@pytest.fixture(scope="module")
def twin(tmp_path_factory):
    return built_twin(tmp_path_factory.mktemp("twin"), TOLERANCE)


def built_twin(folder, tolerance):
    """The C++ checker's verdict. It is built on p2d's testlib, which speaks the Kattis protocol."""
    (testlib,) = environment("p2d").glob("lib/*/site-packages/p2d/testlib")
    source = folder / "check.cpp"
    pack = quick_pack()
    question = replace(pack.question, comparator=pack.question.comparator._replace(tolerance=tolerance))
    source.write_text(cpp_checker(replace(pack, questions=(question,))))
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-D_GLIBCXX_ASSERTIONS", "-isystem", testlib]
    subprocess.run(["g++", *flags, *EXIT_CODES, source, "-o", folder / "check"], check=True)

    def verdict(output, answer):
        (folder / "ans").write_bytes(answer)
        run = subprocess.run(["./check", "ans", "ans", "./"], input=output, cwd=folder, capture_output=True)
        assert run.returncode >= 0, run.stderr
        message = folder / "judgemessage.txt"
        assert 0 < len(message.read_text("ascii")) < 200
        message.unlink()
        return VERDICTS[run.returncode]

    return verdict


@pytest.mark.parametrize("row", range(len(TABLE)))
def test_all_three_follow_the_table(row, twin, tmp_path):
    output, answer, verdict = TABLE[row]
    assert compare(output, answer, TOLERANCE).verdict == verdict
    assert twin(output, answer) == verdict
    (tmp_path / "out").write_bytes(output)
    (tmp_path / "ans").write_bytes(answer)
    run = run_alone(exported("cats") / "checker.py", "in", "out", "ans", cwd=tmp_path, python="pypy3")
    assert VERDICTS[run.returncode] == verdict
    assert run.stdout.decode().startswith(verdict)


JUNK = st.one_of(
    st.text("0123456789+-.eE", max_size=8),
    st.text(max_size=3),
    st.sampled_from(
        ["1.7976931348623158e308", "-1.7976931348623159e308", "0" * 2000, "0" * 2001, "1e-20001"]
    ),
)


@st.composite
def near(draw, truth, tolerance):
    """A spelling of a number at, just inside or just outside the edge of what is right."""
    if isinstance(truth, int):
        return draw(st.sampled_from([f"{truth}", f"{truth:+05}", f"{truth}", f"{truth + 1}", f"{truth}.0"]))
    allowed = tolerance.allowed(truth)
    hair = Decimal(draw(st.integers(-9, 9))).scaleb(allowed.adjusted() - draw(st.integers(1, 57)))
    exact = Context(prec=100)
    value = exact.add(exact.add(truth, draw(st.integers(-1, 1)) * allowed), hair)
    return format(value, draw(st.sampled_from(["f", "+f", "e", "E", "070f"])))


@st.composite
def outputs_and_answers(draw, tolerance):
    reals = st.decimals(-1000, 1000, places=9) | st.decimals("-0.002", "0.002", places=4)
    reals |= st.builds(Decimal.scaleb, reals, st.integers(-200, 200))
    truths = draw(st.lists(reals | st.integers(-(10**20), 10**20), min_size=1, max_size=3))
    tokens = [draw(near(truth, tolerance)) for truth in truths]
    if draw(st.booleans()):
        place = draw(st.integers(0, len(tokens)))
        tokens[place : place + 1] = [draw(JUNK)]
    text = draw(st.sampled_from([" ", "\n", "\r\n", "\t", "\f", "\v", "\r", "\x1c"])).join(tokens)
    mark, encoding = draw(
        st.sampled_from([("", "utf-8"), *(("\ufeff", f"utf-{e}") for e in ["8", "16le", "16be"])])
    )
    tail = draw(st.just(b"") | st.just(b"") | st.binary(max_size=2))
    answer = " ".join(str(truth) if isinstance(truth, int) else f"{truth:.14e}" for truth in truths)
    return (mark + text).encode(encoding) + tail, answer.encode()


@pytest.mark.parametrize(
    "tolerance", [TOLERANCE, Tolerance(abs=0.001, rel=1e-5), Tolerance(rel=3.5e-12)], ids=str
)
def test_the_twins_agree_near_the_edge_and_on_junk(tolerance, tmp_path):
    twin, verdicts = built_twin(tmp_path, tolerance), set()

    @settings(max_examples=1200)
    @given(outputs_and_answers(tolerance))
    def agree(case):
        verdicts.add(verdict := twin(*case))
        assert verdict == compare(*case, tolerance).verdict

    agree()
    assert verdicts == set(VERDICTS[:3])


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_cats_validator_runs_under_pypy(problem):
    folder = exported("cats", problem)
    for test in quick_pack(problem).tests:
        arguments = f"tests/{test.name}.in", "--group", test.group
        assert run_alone("validator.py", *arguments, cwd=folder, python="pypy3").returncode == 0
    assert run_alone("validator.py", "problem.xml", cwd=folder, python="pypy3").stderr.startswith(
        b"line 1 has"
    )
