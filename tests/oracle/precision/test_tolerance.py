import html
import math
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal

import pytest

import rulejudge
from absolute_error import absolute_error
from rulejudge.arithmetic.digits import DEFAULT_TOLERANCE
from rulejudge.define import Answer
from rulejudge.define.questions import Mistake
from rulejudge.packs.opening import open_pack
from rulejudge.precision.figures import figure
from rulejudge.precision.pack_report import End
from rulejudge.precision.printing import Printing, printed_error
from rulejudge.precision.window import measure_pack
from rulejudge.precision.window_wording import span
from rulejudge.problems import PROBLEMS, find_problem, find_question
from rulejudge.runtime.comparator import read_output
from rulejudge.runtime.files import sha256
from rulejudge.workers import no_progress
from tests.programs import PLAIN, SOLUTIONS, plain_with, write
from tests.support import CASES, case, with_jury

PACK = CASES / "pack-v1"
ONERULE = find_problem("onerule")


@pytest.fixture
def executor():
    with ThreadPoolExecutor(1) as pool:
        yield pool


def test_a_fair_input_has_its_figures_round_by_round():
    report = rulejudge.tolerance(case("sample.in"))
    first, *_, last = report.steps
    errors = [float(error) for error in rulejudge.explain(case("sample.in"))[1].errors.values()]
    assert (report.status, len(report.steps), last.gap) == ("fair", 4, None)
    assert first.gap == pytest.approx(errors[1] - errors[0])
    assert first.largest_score == pytest.approx(math.log(6 / 4))
    assert 1e-12 < first.noise < 1.1e-12
    assert 1e-12 < first.bound <= report.bound == max(step.bound for step in report.steps) < 1e-9


def test_a_tighter_tolerance_needs_more_bits():
    loose, tight = (rulejudge.tolerance(case("sample.in"), tolerance=x).bits_needed for x in (1e-3, 1e-9))
    assert 11 <= loose <= 15
    assert tight - loose == pytest.approx(math.log2(1e6), abs=3)


def test_a_fragile_input_needs_bits_enough_to_hold_one_minus_f():
    report = rulejudge.tolerance(CASES / "fragile.in")
    assert report.reason.startswith("round 3, feature 2, value 2: scores reach 68.2, so float64 may keep no")
    assert report.bits_needed == math.ceil(68.2 / math.log(2))


@pytest.mark.parametrize(
    ("m", "k", "status"), [(340, 2, "fair"), (400, 1, "fair"), (400, 2, "fragile"), (720, 1, "fragile")]
)
def test_a_score_that_overflows_exp_or_its_square_is_fragile(m, k, status):
    """The one row of class 1 has a value to itself, and so a leaf of m."""
    rows = ["1 1 1"] + [f"0 {row % 2} 0" for row in range(m - 1)]
    found = rulejudge.assess("\n".join([f"{m} 2 {k}", *rows]))
    assert found.status == status
    assert ("round 1, feature 0, value 1" in found.reason) == (status == "fragile")


def test_a_divergent_input_shows_the_rounds_before_it_diverges():
    report = rulejudge.tolerance(case("divergent.in"))
    shorter = rulejudge.tolerance(case("divergent.in").replace("25 5 5", "25 5 4"))
    assert (report.status, report.bits_needed) == ("divergent", None)
    assert report.reason.startswith("round 4, feature 1, value 0")
    assert [step.bound for step in report.steps] == [step.bound for step in shorter.steps]
    assert len(report.steps) == 4


@pytest.mark.parametrize("answer", ["tied.ans", "tied.other.out"])
def test_a_submission_may_break_a_tie_either_way(tmp_path, answer):
    program = write(tmp_path / "a.py", f"print({case(answer)!r})")
    report = rulejudge.tolerance(case("tied.in"), submission=program, sandbox=False)
    assert (report.status, report.steps[0].gap, report.submission.passes) == ("tied", 0, True)
    assert report.submission.share < 1


@pytest.mark.parametrize(
    ("source", "share", "words"),
    [
        (plain_with("{h0:.6f}", "{h0 + 0.0008:.9f}"), 0.8, "uses 80% of the allowance"),
        (plain_with("{h0:.6f}", "{h0 + 0.002:.9f}"), 2, "using 200% of the allowance: the starting score"),
        ("1 / 0", math.inf, "ZeroDivisionError"),
        (PLAIN + "print(0)", math.inf, "follows the end"),
    ],
    ids=["within", "beyond", "crash", "format"],
)
def test_a_submission_uses_a_share_of_the_allowance(tmp_path, source, share, words):
    report = rulejudge.tolerance(
        case("sample.in"), submission=write(tmp_path / "a.py", source), sandbox=False
    )
    assert report.submission.share == pytest.approx(share, rel=1e-4)
    assert report.ok == (share < 1)
    assert words in report.submission.verdict


def test_a_submission_is_measured_on_each_test_of_a_pack(executor):
    program = SOLUTIONS / "accepted" / "plain.py"
    used = rulejudge.tolerance(PACK, submission=program, sandbox=False, executor=executor).submission
    assert list(used.errors) == ["001", "002", "003"]
    assert 4e-7 < used.worst_error == used.errors[used.worst_test] < 5.01e-7


def shifted(data, shift, digits=9):
    values = ONERULE.question().jury().solve(data, 12).values
    return Answer([[x if isinstance(x, int) else float(x) + shift for x in values]], digits)


def measured(executor, tolerance="0.001", decimals=3, hardest=None):
    """The stored pack, with two mistakes whose sizes are known. It is too small to try lazy solutions on."""
    mistakes = [
        Mistake("crashes", "crashes", "", lambda data: None),
        Mistake("drifts", "drifts", "", lambda data: shifted(data, 0.02 if data.n == 4 else 0.005)),
    ]
    problem = with_jury(ONERULE, mistakes=mistakes, effort=0)
    pack = replace(open_pack(PACK), problem=problem, questions=problem.questions)
    return measure_pack(
        pack, pack.question.overridden(tolerance, None), decimals, None, executor, no_progress, hardest
    )


@pytest.mark.parametrize("tolerance", ["0.001", "0.03"])
def test_asking_for_the_hardest_mistake_only_shortens_the_list(executor, tolerance):
    whole = measured(executor, tolerance)
    assert measured(executor, tolerance, hardest=1) == replace(whole, mistakes=whole.mistakes[:1])


def test_the_ends_of_the_window_are_where_the_checker_changes_its_mind(executor):
    report = measured(executor)
    assert report.safe
    assert report.loosest == End(pytest.approx(0.02), "001", "drifts")
    assert [(each.name, len(each.tests)) for each in report.mistakes] == [("drifts", 3), ("crashes", 3)]

    text = (PACK / "tests" / f"{report.tightest.test}.in").read_text()
    three_decimals = str(shifted(ONERULE.question().load(text), 0, digits=3))
    assert rulejudge.check(text, three_decimals, tolerance=report.tightest.tolerance + 1e-9)
    assert not rulejudge.check(text, three_decimals, tolerance=report.tightest.tolerance - 1e-8)


@pytest.mark.parametrize(
    ("tolerance", "decimals", "objection"),
    [
        ("0.0001", 3, "a correct solution that prints 3 decimals can fail"),
        ("0.001", 2, "prints 2 decimals can fail"),
        ("0.0001", 4, None),
        ("0.01", 3, None),
        ("0.03", 3, "the mistake drifts passes"),
    ],
)
def test_a_tolerance_outside_the_window_is_not_safe(executor, tolerance, decimals, objection):
    report = measured(executor, tolerance, decimals)
    assert report.safe == (objection is None)
    assert (objection or "is safe") in report.verdict


def test_a_test_that_a_tighter_tolerance_makes_fragile_is_named(executor):
    def assess(data, tolerance, digits, following):
        return ONERULE.question(tolerance.abs / 10**12).assess(data, digits)

    problem = with_jury(ONERULE, assess=assess, mistakes=[], effort=0)
    pack = replace(open_pack(PACK), problem=problem, questions=problem.questions)
    report = measure_pack(pack, pack.question, 3, None, executor, no_progress)
    assert report.verdict.endswith("is not safe for this pack: test 001 is fragile, like 2 others.")


def test_a_wrong_answer_under_a_right_hash_is_refused(tmp_path, executor):
    copy = shutil.copytree(PACK, tmp_path / "pack")
    answer, manifest = copy / "tests" / "002.ans", copy / "manifest.json"
    before = answer.read_bytes()
    answer.write_bytes(b"1" + before.lstrip(b"-"))
    manifest.write_text(manifest.read_text().replace(sha256(before), sha256(answer.read_bytes())))
    with pytest.raises(rulejudge.RejectedError, match="test 002: its answer is not the reference's"):
        rulejudge.tolerance(copy, executor=executor)


@pytest.mark.parametrize("name", PROBLEMS)
def test_every_problem_gets_reports_and_pages(tmp_path, executor, name):
    first_cases = find_question(name).jury().plan[:2]
    problem = with_jury(find_problem(name), plan=first_cases)
    rulejudge.pack(tmp_path / "pack", problem, seed=1, tests=2, executor=executor)
    pack = rulejudge.tolerance(tmp_path / "pack", html=tmp_path / "pack.html", executor=executor)
    one = rulejudge.tolerance(tmp_path / "pack/tests/002.in", name, html=tmp_path / "input.html")
    rounds = problem.question().jury().solve_rounded is not None
    assert (one.status, one.bits_needed is not None, bool(one.steps)) == ("fair", rounds, rounds)
    assert (pack.tightest.tolerance > 0) == rounds
    assert one.verdict in (tmp_path / "input.html").read_text(encoding="utf-8")
    assert pack.verdict in html.unescape((tmp_path / "pack.html").read_text(encoding="utf-8"))


def test_an_error_can_tip_the_printing_to_the_far_side():
    assert printed_error(
        Answer([[7, Decimal("0.1234")]]), 0, Printing(3, None), DEFAULT_TOLERANCE
    ) == pytest.approx(0.0004)
    assert printed_error(
        Answer([[7, Decimal("0.1234")]]), 0.0002, Printing(3, None), DEFAULT_TOLERANCE
    ) == pytest.approx(0.0006)
    assert printed_error(Answer([[7, 8]]), 0, Printing(3, None), DEFAULT_TOLERANCE) == 0


def test_the_window_is_rounded_inwards():
    assert span(End(0.00050001), End(0.0019999)) == "from 0.000501 to 0.00199"
    assert span(End(0.0005), End(math.inf)) == "from 0.0005 up"
    assert span(End(0.0005), End(0.0004)) == "empty"


@pytest.mark.parametrize(
    ("output", "error"),
    [
        (b"\xef\xbb\xbf3\r\n1e17", 0.25),
        *((wrong, math.inf) for wrong in [b"4 1e17", b"3.0 1e17", b"3 nan", b"3", b"3 1e17 0"]),
    ],
)
def test_errors_are_exact(output, error):
    answer = Answer([[3, Decimal("100000000000000000.25")]])
    assert absolute_error(answer, read_output(output)) == error


def test_figures_are_short():
    values = [0, 0.000123456, 1863.2, 2.5e-17, 1e300, None, math.inf]
    assert list(map(figure, values)) == ["0", "0.000123", "1,860", "2.5e-17", "1e+300", "-", "fails"]
