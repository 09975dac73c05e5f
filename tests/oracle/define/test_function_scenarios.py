"""Scenarios, which call a student's functions and classes."""

import pickle

import pytest

from rulejudge.define.starter import starter_of
from rulejudge.problems import find_problem
from tests.oracle.define.files import function_file
from tests.oracle.define.functions import VECTOR, question_in, verdict

SCENARIO = f"""
SECRET_RATE = 0.5
SECRET_LEAST = 0
PUBLIC_SHIFT = 2

def secret_helper(x):
    return x * SECRET_RATE

def halve(x):
    return secret_helper(x)

class Store:
    def __init__(self, values):
        self.values = values

    def step(self):
        self.values -= 1

def shifted(x):
    return x + PUBLIC_SHIFT

@question(asks_for=[halve, Store], points=2.5)
{VECTOR}
def scenario(x):
    require(len(x) > SECRET_LEAST and len(secret_helper(x)), "There is a value.")
    SECRET_RATE = shifted(x)
    half = halve(SECRET_RATE)
    Store(x).step()
    return half, SECRET_RATE, x
"""


class Store:
    def __init__(self, values):
        self.values = values

    def step(self):
        self._subtract(self.values)

    def _subtract(self, values):
        values -= 1


def halve_in_place(x):
    x /= 2
    return x


def test_a_scenario_ships_with_what_it_needs_and_no_more(tmp_path):
    question = question_in(tmp_path, SCENARIO)
    assert "def shifted" in question.call.scenario and "PUBLIC_SHIFT = 2" in question.call.scenario
    for secret in (
        "secret_helper",
        "SECRET_RATE = 0.5",
        "SECRET_LEAST",
        "require",
        "def halve",
        "class Store",
        "given",
        "rulejudge",
    ):
        assert secret not in question.call.scenario
    assert pickle.loads(pickle.dumps(question)).call == question.call


def test_a_student_gets_copies_unless_the_teachers_code_changes_them(tmp_path):
    question = question_in(tmp_path, SCENARIO)
    assert question.call.shared == ("Store",)
    assert verdict(question, '{"x": [1, 3]}', halve=halve_in_place, Store=Store).verdict == "accepted"
    lazy = type("Store", (Store,), {"step": lambda self: None})
    assert (
        verdict(question, '{"x": [1, 3]}', halve=halve_in_place, Store=lazy).message
        == "`x[0]` is 1.0, not 0.0"
    )


class PickledStore(Store):
    def step(self):
        pickle.dumps(self)
        super().step()


def test_a_students_class_keeps_its_identity_and_its_methods(tmp_path):
    question, before = question_in(tmp_path, SCENARIO), dict(vars(PickledStore))
    assert verdict(question, '{"x": [1, 3]}', halve=halve_in_place, Store=PickledStore).verdict == "accepted"
    assert {name: each for name, each in vars(PickledStore).items() if name != "__slotnames__"} == before


def test_the_starter_has_the_class_attributes_that_a_scenario_uses(tmp_path):
    text = f"""
class Model:
    RATE = 2
    HIDDEN = 3
    scaled = staticmethod(lambda x: Model.HIDDEN * x)

@question(asks_for=[Model])
{VECTOR}
def using(x):
    return Model.RATE * Model.scaled(x)
"""
    problem = find_problem(function_file(tmp_path, text))
    stubs = starter_of(problem.loaded.source, problem.calls).questions["using"].stubs
    assert stubs == "class Model:\n    RATE = 2\n    scaled = ..."


def test_only_what_a_scenario_asks_for_is_the_students(tmp_path):
    question = question_in(tmp_path, SCENARIO)
    names = {"halve": halve_in_place, "Store": Store, "shifted": None, "PUBLIC_SHIFT": 0, "scenario": None}
    assert verdict(question, '{"x": [1, 3]}', **names).verdict == "accepted"


def test_a_scenario_takes_a_list_for_an_array(tmp_path):
    text = f"""
def parts(x):
    return 2 * x, len(x)

@question(asks_for=[parts])
{VECTOR}
def mean_of_doubled(x):
    doubled, count = parts(x)
    return doubled.sum() / count
"""
    question, given = question_in(tmp_path, text), '{"x": [1, 3]}'
    assert verdict(question, given, parts=lambda x: ([2 * v for v in x], len(x))).verdict == "accepted"
    with pytest.raises(AttributeError, match="'NoneType' object has no attribute 'sum'"):
        verdict(question, given, parts=lambda x: (None, len(x)))


def test_mutants_leave_a_scenario_alone(tmp_path):
    diffs = "\n".join(each.change for each in question_in(tmp_path, SCENARIO).jury().all_mutants())
    assert "SECRET_RATE" in diffs and "self.values" in diffs
    assert "PUBLIC_SHIFT" not in diffs and "Store(x)" not in diffs
