"""Each judge's way of adding up gives the pack's mark, whichever tests pass."""

import shutil
from collections import Counter
from itertools import compress, product
from xml.etree import ElementTree

import pytest
import yaml

import rulejudge
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.scoring import mark
from tests.oracle.exporting.packs import grouped_pack


def cats_mark(folder, passes):
    root = ElementTree.parse(folder / "problem.xml")
    tests = {int(test.get("rank")): test for test in root.iter("Test")}
    passed = {rank for rank, test in tests.items() if passes(folder / test.find("In").get("src"))}
    total = sum(int(tests[rank].get("points", 0)) for rank in passed)
    for group in root.iterfind(".//Testset[@points]"):
        ranges = [list(map(int, each.split("-"))) for each in group.get("tests").split(",")]
        total += int(group.get("points")) * all(passed >= set(range(a, b + 1)) for a, b in ranges)
    return total


def polygon_mark(folder, passes):
    root, total = ElementTree.parse(folder / "problem.xml"), 0
    for group in root.iter("group"):
        tests = [
            (float(test.get("points")), passes(folder / f"tests/{number:02}"))
            for number, test in enumerate(root.iter("test"), start=1)
            if test.get("group") == group.get("name")
        ]
        if group.get("points-policy") == "each-test" or all(passed for _, passed in tests):
            total += sum(points for points, passed in tests if passed)
    return total


def dmoj_mark(folder, passes):
    total = 0
    for case in yaml.safe_load((folder / "init.yml").read_bytes())["test_cases"]:
        if all(passes(folder / test["in"]) for test in case.get("batched", [case])):
            total += case["points"]
        elif not case["points"]:
            break
    return total


def changed(tmp_path, threads, points):
    folder = shutil.copytree(grouped_pack().root, tmp_path / "pack")
    return rulejudge.pack(
        folder, points=points, all_or_nothing={"one": False}, void={"6": "why"}, **threads
    ).pack


@pytest.mark.slow
@pytest.mark.parametrize(
    ("format", "judge", "points"),
    [("cats", cats_mark, 60), ("polygon", polygon_mark, 60), ("dmoj", dmoj_mark, 70)],
)
def test_the_mark_is_the_packs(tmp_path, threads, format, judge, points):
    pack = changed(tmp_path, threads, {"one": points})
    folder = rulejudge.export(pack.root, tmp_path / "out", format).path
    for outcome in product([False, True], repeat=len(pack.scored)):
        passed = list(compress(pack.scored, outcome))
        inputs = {pack.input_path(test).read_bytes() for test in passed}
        theirs = judge(folder, lambda path, inputs=inputs: path.read_bytes() in inputs)
        assert round(theirs, 2) == mark(pack.scoring(), Counter(test.group for test in passed))


@pytest.mark.parametrize("format", ["cats", "polygon"])
def test_a_judge_without_fractions_is_refused_rather_than_given_other_marks(tmp_path, threads, format):
    pack = changed(tmp_path, threads, {"one": 70})
    with pytest.raises(RulejudgeError, match="one divides 70 among 3 tests"):
        rulejudge.export(pack.root, tmp_path / "out", format)
    assert not (tmp_path / "out").exists()
