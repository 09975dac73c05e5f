"""Building, changing and verifying a pack of several function questions."""

import json
import shutil

import pytest

import rulejudge
from rulejudge.packs.opening import open_pack
from rulejudge.packs.practice import practice_pool
from rulejudge.runtime.functions.calls import question_name
from rulejudge.runtime.tolerance import Tolerance
from tests.oracle.define.files import function_file, short_searches
from tests.support import run

QUESTIONS = """
def centred(x):
    return x - x.sum() / len(x)

@question(points=1.5, tolerance=Tolerance(abs=1e-6))
@given(n=Int(2, 6), x=Array("n", of=Real(-9, 9, decimals=1)))
def sum_of_squares(x):
    return (centred(x) ** 2).sum()

@question(points=3)
@given(words=List(Word(1, 2), 1, 6))
def lengths(words):
    return {word: len(word) + words.count(word) for word in words}

MISTAKES = [Mistake("no-mean", old="x.sum() / len(x)", new="x.sum()")]
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("functions")
    rulejudge.pack(folder / "pack", function_file(folder, QUESTIONS), seed=1, tests=5, jobs=1)
    return folder


@pytest.fixture
def root(original, tmp_path):
    shutil.copytree(original, tmp_path, dirs_exist_ok=True)
    return tmp_path / "pack"


def opened(root):
    return open_pack(root, root.parent / "task.py")


def test_each_question_is_a_group_with_its_points_and_its_tolerance(root):
    pack = opened(root)
    assert pack.scoring() == {"sum_of_squares": (5, 1.5, True), "lengths": (5, 3, True)}
    assert pack.total_points == 4.5
    assert [each.tolerance for each in pack.questions] == [Tolerance(abs=1e-6), Tolerance(abs=1e-8, rel=1e-5)]
    assert all(question_name(pack.read_test(test).input) == test.group for test in pack.tests)


def test_the_seed_alone_decides_the_bytes(root, tmp_path, threads):
    rulejudge.pack(tmp_path / "again", tmp_path / "task.py", seed=1, tests=5, **threads)
    assert (tmp_path / "again" / "manifest.json").read_bytes() == (root / "manifest.json").read_bytes()


def test_an_added_input_goes_to_its_question_and_the_others_keep_their_numbers(root, tmp_path, threads):
    before, own = opened(root).tests, tmp_path / "own.json"
    own.write_text('{"x": [1, 2, 6.5]}')
    with pytest.raises(rulejudge.InputError, match="json: the input must name its question"):
        rulejudge.pack(root, add=[own], **threads)
    own.write_text('{"x": [1, 2, 6.5], "question": "sum_of_squares"}')
    *kept, added = rulejudge.pack(root, add=[own], **threads).pack.tests
    assert (tuple(kept), added.group, added.is_added) == (before, "sum_of_squares", True)
    redrawn = rulejudge.pack(root, seed=2, tests=3, **threads).pack
    assert [test.input_sha256 for test in redrawn.tests if test.is_added] == [added.input_sha256]


def test_points_that_are_given_last_until_the_file_gives_others(root, tmp_path, threads):
    assert run("pack", root, "--problem", tmp_path / "task.py", "--points", "lengths=0.25").exit_code == 0
    path = function_file(tmp_path, QUESTIONS.replace("points=1.5", "points=7"))
    scoring = rulejudge.pack(root, path, all_or_nothing={"lengths": False}, **threads).pack.scoring()
    assert scoring == {"sum_of_squares": (5, 7, True), "lengths": (5, 0.25, False)}
    with pytest.raises(rulejudge.RulejudgeError, match="the groups are sum_of_squares, lengths"):
        rulejudge.pack(root, points={"small": 1}, **threads)


def test_a_void_stays_with_its_question_through_a_rebuild(root, tmp_path, threads):
    voided = rulejudge.pack(root, tmp_path / "task.py", void={"6": "Not taught."}, **threads).pack
    rebuilt = rulejudge.pack(root, seed=2, tests=5, **threads)
    assert voided.void == {"006": "Not taught."}
    assert [(test.question, test.case) for test in rebuilt.pack.tests if test.void] == [("lengths", "sample")]


def test_a_question_may_be_added_to_the_file(root, tmp_path, threads):
    assert len(opened(root).questions) == 2
    path = function_file(tmp_path, f"@given(k=Int(1, 99))\ndef twice(k):\n    return 2 * k\n{QUESTIONS}")
    assert list(rulejudge.pack(root, path, **threads).pack.scoring()) == [
        "twice",
        "sum_of_squares",
        "lengths",
    ]


@pytest.mark.slow
def test_verify_reports_on_all_the_questions_at_once(root, tmp_path, threads):
    report = rulejudge.verify(root, tmp_path / "task.py", **threads)
    assert report.ok and report.tests == 10 and report.mistakes["no-mean"]
    assert "lengths: len(words) = 6" in report.bounds
    (root / "tests" / "stray.txt").write_text("")
    (root / "tests" / "007.ans").write_text("{}")
    assert rulejudge.verify(root, **threads).faults == [
        "tests/stray.txt is not in the manifest",
        "tests/007.ans differs from its recorded hash",
    ]


def test_one_question_that_tests_nothing_stops_the_build(tmp_path, threads):
    tiny = "@given(x=Real(1, 2, decimals=2))\ndef tiny(x):\n    return x * 1e-12"
    with (
        pytest.raises(
            rulejudge.RejectedError, match="in `tiny` no fair test catches a solution that always returns 0"
        ),
        short_searches(),
    ):
        rulejudge.pack(tmp_path / "pack", function_file(tmp_path, tiny + QUESTIONS), tests=3, **threads)
    assert not (tmp_path / "pack").exists()


@pytest.mark.parametrize(("options", "is_named"), [("", True), ("ties='The first wins.'", False)])
def test_a_tie_that_is_left_out_for_want_of_a_rule_is_named(tmp_path, threads, options, is_named):
    text = f"@question({options})\n@given(x=List(Int(0, 9), 2, 5))\ndef best(x):\n    return np.argmax(x)"
    with short_searches():
        built = rulejudge.pack(tmp_path / "pack", function_file(tmp_path, text), seed=1, **threads)
    assert ("line 7 of" in built.reasons.get("a tie", "")) == is_named


def test_a_small_pack_still_searches_for_a_named_mistake(tmp_path, threads):
    text = """
@given(a=Int(1, 40), b=Int(1, 40))
def total(a, b):
    return a + b

MISTAKES = [Mistake("rare", old="a + b", new="a + b + (a == 23)")]
"""
    assert not rulejudge.pack(
        tmp_path / "pack", function_file(tmp_path, text), seed=1, tests=4, **threads
    ).uncaught


def test_a_manifest_must_have_its_problems_questions(root):
    manifest = json.loads((root / "manifest.json").read_text())
    manifest["questions"].reverse()
    (root / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(rulejudge.InputError, match="its questions are not those of its problem"):
        opened(root)


def test_each_question_has_practice_tests_of_its_own(root, threads):
    with short_searches():
        pool = practice_pool(opened(root), threads["executor"])
    assert {test.group for test in pool} == {"sum_of_squares", "lengths"}
    assert len({test.name for test in pool}) == len(pool)
    assert all(question_name(test.input) == test.group for test in pool)


def test_new_starts_function_questions_that_build(tmp_path, threads):
    assert run("new", tmp_path / "week4", "--functions").exit_code == 0
    built = rulejudge.pack(tmp_path / "pack", tmp_path / "week4.py", tests=4, **threads)
    assert (built.pack.total_points, built.uncaught, built.weaknesses) == (5, [], [])
