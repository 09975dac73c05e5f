"""Which edits of a problem file keep a pack's tests."""

from unittest.mock import patch

import pytest

import rulejudge
from rulejudge.generation.builder import Builder
from rulejudge.problems import find_problem
from tests.oracle.define.files import WHOLE, function_file, problem_file, short_searches

FUNCTIONS = """
SCALE = 2

def scaled(x):
    return SCALE * x

def shifted(x):
    return x + 1

def is_near(found, expected):
    assert abs(found - expected) < 0.5

@given(x=Int(1, 90))
def double(x):
    "Return twice x."
    return scaled(x)

@question(check=is_near)
@given(x=Int(1, 80))
def following(x):
    return shifted(x)
"""


def digests(folder, text):
    return {each.name: each.code_digest for each in find_problem(function_file(folder, text)).questions}


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("Return twice x.", "Give 2x.", []),
        ("    return x + 1", "\n    # One more.\n    return (x+1)", []),
        ("SCALE = 2", "SCALE = 2\nif __name__ == '__main__':\n    print(1)", []),
        ("SCALE * x", "SCALE * x * x", ["double"]),
        ("Int(1, 90)", "Int(1, 91)", ["double"]),
        ("x + 1", "x + 2", ["following"]),
        ("< 0.5", "< 0.25", ["following"]),
        ("SCALE = 2", "SCALE = 3", ["double", "following"]),
    ],
)
def test_an_edit_changes_the_questions_that_may_depend_on_it(tmp_path, old, new, changed):
    before, after = digests(tmp_path, FUNCTIONS), digests(tmp_path, FUNCTIONS.replace(old, new))
    assert [name for name in before if before[name] != after[name]] == changed


def test_a_programs_repair_counts_though_nothing_names_it(tmp_path):
    def digest(least):
        after = f"def repair(x):\n    return {{'x': [max(each, {least}) for each in x]}}"
        path = problem_file(tmp_path, 'yield integers("the sum", sum(x))', WHOLE, after=after)
        return find_problem(path).question().code_digest

    assert digest(0) != digest(1)


def test_a_rebuild_draws_only_the_edited_question_and_stores_the_new_text(tmp_path, threads):
    def build(text):
        spy = patch.object(Builder, "build", autospec=True, side_effect=Builder.build)
        with short_searches(), spy as builds:
            path = function_file(tmp_path, text)
            pack = rulejudge.pack(tmp_path / "pack", path, seed=1, tests=4, **threads).pack
        assert (pack.root / path.name).read_text() == path.read_text()
        return builds.call_count, [pack.read_test(test) for test in pack.tests]

    count, tests = build(FUNCTIONS)
    assert count == 2
    assert build(FUNCTIONS.replace("Return twice x.", "Give 2x.")) == (0, tests)
    count, edited = build(FUNCTIONS.replace("x + 1", "x + 2"))
    assert (count, edited[:4]) == (1, tests[:4])
    assert edited[4:] != tests[4:]
    assert rulejudge.verify(tmp_path / "pack", **threads).faults == []
