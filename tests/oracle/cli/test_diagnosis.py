import csv
import io
import json
from decimal import Decimal
from itertools import pairwise

import pytest

import rulejudge
from rulejudge.problems import PROBLEMS, find_question
from tests.programs import needs, plain_with, write
from tests.students import observed
from tests.support import CASES, ROOT, case, run

SAMPLE = CASES / "sample.in"


def on_sample(*edits):
    return next(each.output for each in observed("onerule", *edits) if each.test.name == "sample")


def test_check_names_a_mistake_and_warns_that_one_input_proves_little():
    result = run("check", SAMPLE, "-", stdin=on_sample("print(best,", "print(best + 1,"))
    assert result.exit_code == 1
    assert "matches a solution that numbers the features from 1" in result.stdout
    assert "On one input" in result.stdout


def test_check_gives_clues_where_nothing_matches():
    output = on_sample("+= w[", "+= 0.9 * w[")
    assert "In round 2, given the lines before it" in run("check", SAMPLE, "-", stdin=output).stdout
    report = json.loads(run("check", SAMPLE, "-", "--json", stdin=output).stdout)
    assert (report["verdict"], report["mistakes"]) == ("wrong answer", [])
    assert report["clues"][-1]["text"].startswith("In round 2")


@pytest.mark.parametrize(
    "names", [("sample.in", "sample.ans"), ("fragile.in", "sample.ans"), ("tied.in", "tied.other.out")]
)
def test_check_diagnoses_nothing_that_it_does_not_call_wrong(names):
    assert len(run("check", *(CASES / name for name in names)).stdout.splitlines()) == 1


@pytest.mark.slow
@needs("bwrap")
def test_judge_gives_clues_in_every_form_and_from_its_cache(small_pack, tmp_path):
    source = write(tmp_path / "a.py", case("students/onerule.py").replace("+= w[", "+= 0.9 * w["))

    def judge(*options):
        return run("judge", "--pack", small_pack, source, "--jobs", 1, *options).stdout

    words = "No output is wrong before line 3 (round 2)."
    assert words in judge()
    assert words in next(csv.DictReader(io.StringIO(judge("--csv"))))["clues"]
    assert words in str(json.loads(judge("--json"))["grades"][0]["clues"])


@needs("bwrap")
def test_a_random_solution_is_said_to_be_so(small_pack, tmp_path, threads):
    text = "import os\nprint([1234, 'word'][os.urandom(1)[0] % 3])\n"  # It fails in one of three ways.
    grades = rulejudge.judge(small_pack, write(tmp_path / "a.py", text), **threads).grades
    assert grades[0].clues[0].text.startswith("A second run")


@pytest.mark.slow
@needs("bwrap")
def test_stress_names_only_what_other_inputs_bear_out(tmp_path, threads, monkeypatch):
    monkeypatch.setattr("rulejudge.schema.simplify.simpler_inputs", lambda data: ())

    def names(shown):
        source = write(tmp_path / "a.py", plain_with("print(best,", f"print({shown},"))
        return [each.name for each in rulejudge.stress(source, input=SAMPLE, **threads).failure.mistakes]

    assert names("best + 1") == ["features-from-1"]
    assert names("best + (m == 10)") == []


def test_the_rows_of_a_round_give_its_leaves_and_the_next_scores():
    _, *rounds = rulejudge.explain(case("sample.in"), rows=True)
    assert rounds[0].rows[0]["H"] == "0.405465"
    for step, following in pairwise(rounds):
        assert [row["new H"] for row in step.rows] == [row["H"] for row in following.rows]
        for value, leaf in enumerate(step.values):
            group = [row for row in step.rows if row["value"] == str(value)]
            r, weight = (sum(float(row[name]) for row in group) for name in ("r", "F(1-F)"))
            assert r / weight == pytest.approx(float(leaf), abs=1e-4)
            assert all(
                float(row["r"]) == pytest.approx(int(row["y"]) - float(row["F"]), abs=1e-6) for row in group
            )


def test_the_rows_of_a_tree_give_its_sum_of_squares():
    steps = [
        step for step in rulejudge.explain("4 1 2 1\n1 0\n1 2\n2 9\n3 12\n", "trees", rows=True) if step.rows
    ]
    assert " ".join(steps[0].rows[3].values()) == "4 12 0.000000 12.000000 R 10.500000 10.500000"
    for step in steps:
        squares = sum((Decimal(row["y"]) - Decimal(row["new f"])) ** 2 for row in step.rows)
        assert squares == pytest.approx(Decimal(step.values[0]), abs=Decimal("1e-4"))
    assert len(steps) == 2


def test_the_rows_of_a_cover_and_of_a_query():
    _, first, _ = rulejudge.explain("2 3\n1 1 0\n0 1 1\n", "covers", rows=True)
    assert [row["covered by"] for row in first.rows] == ["0", "2"]
    *_, query = rulejudge.explain("2 2 1\n0 0 0\n1 1 1\n0 7\n", "corrector", rows=True)
    assert [list(row.values()) for row in query.rows] == [
        ["1", "0", "x1=0", "1", "2"],
        ["2", "1", "x0=1 x1=1", "0", "2"],
    ]


@pytest.mark.parametrize("problem", PROBLEMS)
def test_explain_shows_rows_only_when_asked(problem):
    text = str(find_question(problem).sample())
    plain, worked = (
        run("explain", "-", "--problem", problem, *more, stdin=text).stdout for more in ([], ["--rows"])
    )
    assert [line for line in worked.splitlines() if not line.startswith("    ")] == plain.splitlines()
    assert len(worked) > len(plain)


def test_a_teachers_problem_is_explained_and_diagnosed():
    problem, text = ROOT / "examples/course/kmeans.py", "4 1 2 2\n0\n1\n9\n10.5\n"
    assert "  nearest = [0, 0, 1, 1]" in run("explain", "-", "--problem", problem, stdin=text).stdout
    assert "no working by row" in run("explain", "-", "--rows", "--problem", problem, stdin=text).stderr
    found = rulejudge.diagnose(text, "0\n6.8333\n0 1 1 1\n", problem)
    assert [match.name for match in found.mistakes] == ["one-step-short"]
    assert "another order" in rulejudge.diagnose(text, "9.75\n0.5\n1 1 0 0\n", problem).clues[0].text


@pytest.mark.parametrize(("rows", "names"), [(80, ["columns-from-one"]), (81, [])])
def test_the_catalogue_is_not_tried_on_a_long_input_outside_the_limits(rows, names):
    found = rulejudge.diagnose(f"{rows} 2\n" + "1 1\n" * rows, "2\n1 1\n1 2\n", "covers")
    assert ([match.name for match in found.mistakes], bool(found.clues)) == (names, not names)
