"""Every command on a problem of function questions."""

import csv
import html
import io
import json
import re
import shlex
import shutil

import numpy as np
import pytest

import rulejudge
from rulejudge.define import Tolerance
from rulejudge.define.pasting import pasteable
from rulejudge.problems import find_problem
from rulejudge.runtime.functions.calls import Call
from tests import two_questions as work
from tests.oracle.define.files import short_searches
from tests.programs import needs, write
from tests.support import run

pytestmark = pytest.mark.slow

MOODLE = """\
Identifier,Full name,Grade,Maximum Grade,Feedback comments
Participant 1,right,,70.00,
Participant 2,column,,70.00,"loss: 2.5/2.5, twice_a_line: 0/1"
Participant 3,absent,,70.00,Well done
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lines")
    write(folder / "lines.py", work.PROBLEM)
    with pytest.MonkeyPatch.context() as patch, short_searches():
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        rulejudge.pack(folder / "pack", folder / "lines.py", seed=1, tests=6, jobs=1)
    return folder


@pytest.fixture(autouse=True)
def in_teachers_folder(built, tmp_path, monkeypatch, private_cache):
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "test.in", work.INPUT)
    find_problem("lines.py")


def on_lines(*arguments, stdin=None):
    return run(*arguments, "--problem", "lines.py", stdin=stdin)


def pasted(call, source):
    """The value of a call's last line, below a student's code."""
    *definitions, last = call.splitlines()
    exec("\n".join([source, *definitions]), names := {})
    return eval(last, names)


def test_an_input_is_solved_validated_and_explained():
    answer = on_lines("solve", "test.in").stdout
    assert json.loads(answer) == {"tuple": [3.625, {"array": [8.5, 12]}]}
    assert on_lines("check", "test.in", "-", stdin=answer).exit_code == 0
    assert on_lines("validate", "test.in").stdout == "test.in: legal\n"
    assert "w" in rulejudge.validate(work.INPUT.replace("0.5", "10"), "lines.py")[0]
    assert "3.625" in on_lines("explain", "test.in").stdout


@pytest.mark.parametrize(
    ("result", "verdict"),
    [
        ("[3.625, [8.5, 12]]", "accepted"),
        ("(np.float64(3.625), array([ 8.5, 12. ]))", "accepted"),
        ((3.625, np.array([8.5, 12])), "accepted"),
        ("(3.625, [8.5, 12.01])", "wrong answer"),
        ("3.625 [ 8.5 12. ]", "bad format"),
    ],
)
def test_a_result_is_json_a_literal_or_a_value(result, verdict):
    assert rulejudge.check(work.INPUT, result, "lines.py").verdict == verdict


@pytest.mark.parametrize("command", ["solve", "validate", "explain", "tolerance"])
def test_an_input_names_its_question_or_the_option_does(command):
    bare = '{"a": 2, "start": 1.5}'
    assert on_lines(command, "-", "--question", "twice_a_line", stdin=bare).exit_code == 0
    for arguments, cause in [
        (["-"], "must name its question"),
        (["-", "--question=lost"], "twice_a_line"),
        (["test.in", "--question=twice_a_line"], "is for the question 'loss', not 'twice_a_line'"),
    ]:
        refused = on_lines(command, *arguments, stdin=bare)
        assert (refused.exit_code, cause in refused.stderr) == (2, True), refused.stderr


@needs("bwrap")
def test_each_question_has_its_points_and_its_call_everywhere(tmp_path):
    for name, source in {"right": work.RIGHT, "column": work.AS_COLUMN, "absent": work.LOSS}.items():
        write(tmp_path / "class" / name / "lines.py", source)
    write(tmp_path / "grades.csv", MOODLE)
    judge = "judge", "class", "--pack=pack", "--per-folder", "-j1"
    with short_searches():
        table = run(*judge, "--worksheet=grades.csv", "--feedback=pages", "--html=book.html").stdout
    assert re.search(r"column +wrong answer +\d+/\d+ +1/3.5 +0/2.5 +1/1 ", table)
    assert re.search(r"twice_a_line: not defined on test \d+: `twice` is not defined", table)
    assert "<td>0/2.5" in (tmp_path / "book.html").read_text()

    rows = csv.DictReader(io.StringIO(run(*judge, "--csv").stdout))
    points = {row["student"]: [row["loss"], row["twice_a_line"], row["points"]] for row in rows}
    assert points == {"right": ["2.5", "1", "3.5"], "column": ["0", "1", "1"], "absent": ["2.5", "0", "2.5"]}
    book = json.loads(run(*judge, "--json").stdout)
    assert (book["total_points"], book["grades"][0]["group_points"]) == (
        3.5,
        {"loss": 2.5, "twice_a_line": 0},
    )

    _, *filled = csv.reader(io.StringIO((tmp_path / "grades-filled.csv").read_text()))
    assert [row[2::2] for row in filled] == [
        ["70.00", "loss: 2.5/2.5, twice_a_line: 1/1"],
        ["20.00", "loss: 0/2.5, twice_a_line: 1/1"],
        ["50.00", "Well done"],
    ]

    page = html.unescape((tmp_path / "pages/column.html").read_text())
    assert "Mark: 1 of 3.5" in page
    call, due, returned = re.findall(r"<pre[^>]*>\n(.*?)</pre>", page, re.DOTALL)
    assert pasted(call, work.AS_COLUMN)[1] == pytest.approx(pasted(returned, work.RIGHT)[1])
    assert pasted(call, work.RIGHT)[1] == pytest.approx(pasted(due, work.RIGHT)[1])
    secret = [json.loads(path.read_text()) for path in tmp_path.glob("pack/tests/*.in")]
    assert not any(f"{test['x']}), np.array({test['w']}" in page for test in secret if "x" in test)
    assert "<code>twice</code> is not defined" in (tmp_path / "pages/absent.html").read_text()

    run(*judge, "--feedback=pages", "--language=ru")
    page = (tmp_path / "pages/column.html").read_text()
    assert "Оценка: 1 из 3.5" in page
    assert "has shape" not in page


@needs("bwrap")
def test_stress_reduces_to_a_call_past_a_missing_function(tmp_path):
    write(tmp_path / "mine.py", work.WRONG_ON_FOUR_ROWS.replace("def twice", "def thrice"))
    found = on_lines("stress", "mine.py", "--seed=1", "--seconds=600", "-j1")
    assert found.exit_code == 1
    assert "twice_a_line: `twice` is not defined" in found.stdout
    (call,) = re.findall(r"^ +(loss\(.*)", found.stdout, re.MULTILINE)
    assert pasted(call.replace("loss", "(lambda x, w: x.shape)"), work.RIGHT) == (4, 1)
    assert pasted(call, work.WRONG_ON_FOUR_ROWS)[1] == pytest.approx(pasted(call, work.RIGHT)[1] * 4 / 5)

    (replay,) = re.findall("replay: rulejudge (.*)", found.stdout)
    again = json.loads(run(*shlex.split(replay), "--json", "-j1").stdout)
    assert (again["question"], again["failure"]["call"].splitlines()[-1]) == ("loss", call)
    assert on_lines("check", "stress/failing-loss.in", "stress/failing-loss.out").exit_code == 1
    (addition,) = re.findall("add to a pack: rulejudge pack DIR (.*)", found.stdout)
    with short_searches():
        assert run("pack", "pack", *shlex.split(addition), "-j1").exit_code == 0
    stored = [path.read_text() for path in tmp_path.glob("pack/tests/*.in")]
    assert again["failure"]["input"] in stored


@needs("bwrap")
def test_stress_tries_one_question_and_shows_its_scenario(tmp_path, threads):
    mine = write(tmp_path / "mine.py", work.ONCE)
    passed = rulejudge.stress(mine, "lines.py", question="loss", tests=100, **threads)
    assert (passed.failure, sum(passed.tested.values()), len(passed.questions)) == (None, 100, 1)
    failure = rulejudge.stress(mine, "lines.py", question="twice_a_line", tests=100, **threads).failure
    assert pasted(failure.call, work.ONCE) == pytest.approx(float(failure.actual))
    assert pasted(failure.call, work.RIGHT) == pytest.approx(float(failure.expected))


@needs("bwrap")
def test_stress_tries_each_function_of_a_class_that_the_pack_accepts(tmp_path):
    """The cheat knows the sums of the pack's inputs, and is wrong on all others."""
    tests = [json.loads(path.read_text()) for path in tmp_path.glob("pack/tests/*.in")]
    known = [test["x"] for test in tests if "x" in test]
    write(
        tmp_path / "class/cheat.py", work.ONCE.replace("/ len(x)", f"/ len(x) + (x.tolist() not in {known})")
    )
    write(tmp_path / "class/right.py", work.RIGHT)
    found = run("stress", "class", "--pack=pack", "--tests=20", "--seed=1", "-j1")
    rows = re.findall(r"^class/(\w+).py, (\w+) +\d+ +(.*)", found.stdout, re.MULTILINE)
    assert rows == [
        ("cheat", "loss", "wrong answer"),
        ("right", "loss", "no failure"),
        ("right", "twice_a_line", "no failure"),
    ]
    assert "rulejudge pack pack --add stress/cheat/failing-loss.in" in found.stdout


def test_the_tolerances_in_the_table_can_be_pasted_and_are_the_ends(tmp_path, threads):
    shown = run("tolerance", "pack", "--question=loss", "--html=report.html", "-j1")
    assert shown.exit_code == 0
    assert not re.search("print|decimal|twice", shown.stdout)
    (row,) = re.findall(r"^loss +(Tolerance\(.*?\)) +(Tolerance\(.*?\))", shown.stdout, re.MULTILINE)
    assert all(text in (tmp_path / "report.html").read_text() for text in row)
    tightest, loosest = (eval(text, {"Tolerance": Tolerance}) for text in row)
    assert loosest == Tolerance(abs=1e-6, rel=1e-3)  # The mistake errs by 0.005 of the gradient.

    inputs = [text for path in tmp_path.glob("pack/tests/*.in") if '"loss"' in (text := path.read_text())]

    def is_fair(absolute, relative):
        return all(rulejudge.assess(text, "lines.py", absolute, relative).status == "fair" for text in inputs)

    assert is_fair(tightest.abs, tightest.rel)
    assert not is_fair(
        tightest.abs / 10, max(tightest.rel / 10, tightest.rel.scaleb(-15 - tightest.rel.adjusted()))
    )
    too_loose = rulejudge.tolerance("pack", relative_tolerance=loosest.rel * 10, question="loss", **threads)
    assert (too_loose.safe, "off-a-little passes" in too_loose.verdict) == (False, True)
    too_tight = rulejudge.tolerance(
        "pack", None, tightest.abs / 10, relative_tolerance=tightest.rel / 10, question="loss", **threads
    )
    assert ("is fragile" in too_tight.verdict, too_tight.safe) == (True, False)
    assert too_tight.questions[0].tightest is not None
    assert "build its pack" in run("tolerance", "lines.py").stderr
    assert "--decimals does not apply" in run("tolerance", "pack", "--decimals=3").stderr


@needs("bwrap")
def test_tolerance_measures_a_submission_on_each_question(tmp_path, threads):
    report = rulejudge.tolerance("pack", submission=write(tmp_path / "mine.py", work.AS_COLUMN), **threads)
    loss, twice = (each.details.submission for each in report.questions)
    assert (report.safe, report.ok, loss.passes, twice.passes) == (True, False, False, True)
    assert "`gradient` has shape" in loss.verdict


def test_a_pasted_scenario_brings_numpy_and_its_wrappers():
    scenario = "def both(x):\n    return up_to_sign(double(x))\n"
    call = pasteable(Call("both", ("double",), (), scenario), "both(x=np.array([1.5]))")
    assert pasted(call, "def double(x): return 2 * x").tolist() == [3]
