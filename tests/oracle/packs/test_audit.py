"""Verifying, judging on and adding a setter's own set."""

import json

import pytest

import rulejudge
from rulejudge.problems.onerule import QUESTION
from tests.programs import SOLUTIONS, write
from tests.support import CASES, case, drawn_table, run, with_jury

FAIR = [str(drawn_table(n, m=60, n=5, k=4, x=(3, 4))) for n in range(3)]
SHORT = with_jury(QUESTION, plan=QUESTION.jury().plan[:9])
FAULTS = [
    ("03.in", "wrong answer"),
    ("04.in", "coarse answer"),
    ("05.in", "tied"),
    ("06.in", "fragile"),
    ("07.in", "divergent"),
    ("08.in", "illegal"),
    ("09.in", "illegal"),
]


def shifted(text, by):
    first, rest = rulejudge.solve(text).split("\n", 1)
    return f"{float(first) + by:.6f}\n{rest}"


@pytest.fixture
def own(tmp_path):
    tests = [
        (case("sample.in"), case("sample.ans")),
        (FAIR[0].replace("\n", "\r\n"), rulejudge.solve(FAIR[0])),
        (FAIR[1], shifted(FAIR[1], 0.1)),
        (FAIR[2], shifted(FAIR[2], 0.0008)),
        *((case(f"{name}.in"), "0") for name in ("tied", "fragile", "divergent")),
        (FAIR[0].replace("60 5 4", "60 5 1"), "0"),
        ("not a table", "0"),
    ]
    for number, (given, answer) in enumerate(tests, start=1):
        write(tmp_path / f"own/{number:02}.in", given)
        write(tmp_path / f"own/{number:02}.out", answer)
    return tmp_path / "own"


def test_verify_goes_on_past_every_fault_and_changes_nothing(own, threads):
    before = {path: path.read_bytes() for path in own.iterdir()}
    report = rulejudge.verify(own, "onerule", **threads)
    assert [(each.file, each.fault) for each in report.findings] == FAULTS
    assert (report.ok, report.bounds["m = 1750"], report.mistakes["start-zero"][0]) == (False, [], "001")
    assert "1749-rows" in report.families["Make room for 1750 rows, 60 features, 60 rounds and 49 values."]
    assert {path: path.read_bytes() for path in own.iterdir()} == before


def test_the_command_gives_one_table_and_asks_for_the_problem(own):
    result = run("verify", own, "--problem", "onerule", "-j1", "--verbose")
    table = result.stdout[result.stdout.index("\nwhere ") : result.stdout.index("limit or order reached")]
    assert result.exit_code == 1 and "never reached" in result.stdout
    assert all(words in table for words in ["005 05.in", "coarse answer", "1749-rows"])
    assert "give --problem" in run("verify", own).stderr


def test_a_set_without_a_fair_test_is_still_reported_but_not_judged(tmp_path, threads):
    write(tmp_path / "own/1.in", case("tied.in"))
    assert [each.fault for each in rulejudge.verify(tmp_path / "own", "onerule", **threads).findings] == [
        "tied"
    ]
    with pytest.raises(rulejudge.InputError, match="no fair test"):
        rulejudge.judge(tmp_path / "own", CASES / "guarded.py", problem="onerule", **threads)


def test_judge_counts_only_fair_tests_by_the_proven_answers_and_says_so(own):
    programs = SOLUTIONS / "accepted/plain.py", SOLUTIONS / "wrong_answer/reuses_features.py"
    result = run("judge", "--pack", own, "--problem", "onerule", "--no-sandbox", "--json", "-j1", *programs)
    right, wrong = json.loads(result.stdout)["grades"]
    assert (right["verdict"], right["passed"], wrong["failing_test"]) == ("accepted", 4, "01.in")
    assert "03.in: wrong answer, so the proven answer is used" in result.stderr
    assert "05.in: tied, so left out of the score" in result.stderr


def test_tolerance_calls_a_set_with_faults_unsafe(own, tmp_path, threads):
    report = rulejudge.tolerance(own, "onerule", html=tmp_path / "page.html", **threads)
    assert (report.safe, report.name, len(report.tests), len(report.findings)) == (False, str(own), 4, 7)
    assert "2 illegal, 1 tied" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("verify own --problem onerule", 1),
        ("tolerance own --problem onerule", 1),
        (f"judge --pack own --problem onerule --no-sandbox {CASES / 'guarded.py'}", 0),
        ("pack pack --tests 0 --add own", 0),
    ],
)
def test_every_command_names_the_files_that_it_did_not_use(tmp_path, monkeypatch, command, status):
    monkeypatch.chdir(tmp_path)
    for name, text in {"01.in": FAIR[0], "02.dat": FAIR[1], "02.ans": "0", "notes.md": "Old."}.items():
        write(tmp_path / "own" / name, text)
    result = run(*command.split(), "-j1")
    assert result.exit_code == status
    assert all(name in result.output for name in ("02.dat", "02.ans", "notes.md"))


def test_a_pack_refuses_another_problem_or_tolerance():
    for options in {"problem": "trees"}, {"tolerance": 0.1}:
        with pytest.raises(
            rulejudge.RulejudgeError, match=r"is a pack (of onerule|for the tolerance 0\.001)"
        ):
            rulejudge.verify(CASES / "pack-v1", **options)


def test_a_pack_can_hold_the_fair_tests_of_a_set_alone(own, tmp_path, threads):
    built = rulejudge.pack(tmp_path / "pack", tests=0, add=[own], **threads)
    assert [built.pack.input_path(test).read_text() for test in built.pack.tests] == [
        str(QUESTION.sample()),
        *FAIR,
    ]
    assert [line.split(": ")[1] for line in built.left_out] == [name for name, _ in FAULTS[2:]]
    assert rulejudge.pack(tmp_path / "pack", **threads).pack == built.pack


@pytest.mark.parametrize("at_once", [False, True])
@pytest.mark.slow
def test_filling_adds_few_tests_and_misses_no_more_than_the_plan(own, tmp_path, threads, at_once):
    if not at_once:
        rulejudge.pack(tmp_path / "pack", SHORT, seed=1, tests=0, add=[own], **threads)
    built = rulejudge.pack(tmp_path / "pack", SHORT, seed=1, add=[own] * at_once, fill=True, **threads)
    whole = rulejudge.pack(tmp_path / "whole", SHORT, seed=1, **threads)
    assert [test.group for test in built.pack.tests[:4]] == ["sample", *["added"] * 3]
    assert 4 < len(built.pack.tests) < 4 + 8
    assert set(built.uncaught) <= set(whole.uncaught)
    assert rulejudge.verify(tmp_path / "pack", **threads).survivors == built.uncaught
    assert rulejudge.pack(tmp_path / "pack", SHORT, fill=True, **threads).pack == built.pack
