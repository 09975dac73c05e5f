"""A pack of a problem file as release 0.2.0 stored it, with points, a void and an added test."""

import json
import shutil
from unittest.mock import patch

import pytest
import yaml

import rulejudge
from rulejudge.define import Tolerance
from rulejudge.define.algorithm import Algorithm
from rulejudge.define.format_checks import RESERVED
from rulejudge.packs.opening import open_pack
from rulejudge.problems import find_problem
from tests.oracle.define.files import short_searches
from tests.oracle.exporting.packs import tree
from tests.support import CASES

SOLUTION = """\
m, n, *x = map(float, open(0).read().split())
for j in range(int(n)):
    column = x[j :: int(n)]
    print(format(sum(v * v for v in column), "{}"), sum(v {} 0 for v in column))
"""
MARKS = {(".3f", ">"): 100, ("g", ">"): 23, (".3f", ">="): 53}
"""Release 0.2.0 gave these marks. Under today's default tolerance the second solution would be right."""


@pytest.fixture
def stored(tmp_path):
    root = shutil.copytree(CASES / "pack-v2", tmp_path / "pack")
    find_problem(root / "moments.py")
    return root


def grades(root, threads):
    paths = [root.parent / f"solution{number}.py" for number in range(len(MARKS))]
    for path, parts in zip(paths, MARKS, strict=True):
        path.write_text(SOLUTION.format(*parts))
    return rulejudge.judge(root, paths, sandbox=False, fresh=True, **threads).grades


def test_it_opens_with_its_tests_points_voids_and_marks_and_is_left_as_it_is(stored, threads):
    before, pack = tree(stored), open_pack(stored, executor=threads["executor"])
    assert (len(pack.tests), pack.tolerance) == (8, Tolerance(abs="0.001"))
    assert pack.void == {"003": "The lecture did not cover this."}
    points = {group: (each.points, each.all_or_nothing) for group, each in pack.scoring().items()}
    assert points["traits"] == (23, False) and points["added"] == (30, True)
    right, coarse, wrong = grades(stored, threads)
    assert [each.points for each in (right, coarse, wrong)] == list(MARKS.values())
    assert wrong.message.startswith("column 1, the count: ") and wrong.mistakes[0].name == "zero-counts"
    report = rulejudge.verify(stored, **threads)
    assert (report.faults, report.survivors) == ([], [])
    assert "earns the points of the group traits" in report.weaknesses[-1].fault
    assert tree(stored) == before


def test_solve_is_run_for_the_labels_only_on_first_opening(stored, threads):
    first = open_pack(stored, executor=threads["executor"])
    with patch.object(Algorithm, "run", side_effect=AssertionError):
        again = open_pack(stored, executor=threads["executor"])
        assert again.question.read_answer(again.read_test(again.tests[0])).label_at(0, 0) == "column 1"
    assert again == first


@pytest.mark.slow
def test_an_export_keeps_its_uuid(stored, tmp_path):
    package = rulejudge.export(stored, tmp_path / "moments", "kattis")
    metadata = yaml.safe_load((package.path / "problem.yaml").read_bytes())
    assert metadata["uuid"] == "ca477bb9-0cc5-543e-9a61-e6002228576e"


def test_a_change_stores_format_3_with_the_same_tests_and_marks(stored, threads):
    before = tree(stored / "tests")
    rulejudge.pack(stored, restore=["3"], **threads)
    rulejudge.pack(stored, void={"3": "Again."}, **threads)
    manifest = json.loads((stored / "manifest.json").read_text())
    assert manifest["format_version"] == 3
    assert manifest["questions"] == [
        {"name": "solve", "call": "program", "tolerance": {"abs": "0.001", "rel": "0"}}
    ]
    assert before.items() < tree(stored / "tests").items()
    assert [each.points for each in grades(stored, threads)] == list(MARKS.values())


def test_a_rebuild_keeps_the_rule_until_another_is_asked_for(stored, threads):
    with short_searches():
        assert rulejudge.pack(stored, seed=2, tests=3, **threads).pack.tolerance == Tolerance(abs="0.001")
        assert rulejudge.pack(stored, tolerance=0.01, **threads).pack.tolerance == Tolerance(abs="0.01")
        rulejudge.pack(stored, relative_tolerance=1e-5, **threads)
    assert grades(stored, threads)[1].points == 100


def test_a_question_of_an_unknown_kind_asks_for_an_upgrade(stored, threads):
    rulejudge.pack(stored, restore=["3"], **threads)
    path = stored / "manifest.json"
    path.write_text(path.read_text().replace('"program"', '"interactive"'))
    with pytest.raises(rulejudge.InputError, match="'interactive'; upgrade rulejudge"):
        open_pack(stored)


def test_no_name_that_a_field_could_have_then_is_taken_now():
    """A new attribute of `Input` would keep a stored pack with a field of that name from opening."""
    taken_then = """FORMAT NEEDS_ROWS SIZE_LIMITS abs bounds_reached broken_limits ceil declared
        extra_cuts fields floor lines max min of parse repaired respelled sizes violations"""
    assert {name for name in RESERVED if not name.startswith("_")} <= set(taken_then.split())
