"""Problem files of function questions: their inputs, their scenarios and their faults."""

import json
import pickle

import numpy as np
import pytest

import rulejudge
from rulejudge.arithmetic.stream import Stream
from rulejudge.define.starter import starter_of
from rulejudge.generation.recipes import draw_input
from rulejudge.problems import find_problem
from rulejudge.runtime.functions.calls import Call, call_text, run_call
from rulejudge.runtime.functions.results import encode_result
from rulejudge.schema.simplify import shrink
from tests.oracle.define.files import column, function_file, problem_file

REAL = "Real(-5, 5, decimals=2)"
VECTOR = f'@given(n=Int(1, 6), x=Array("n", of={REAL}))'


def question_in(folder, text):
    return find_problem(function_file(folder, text)).questions[-1]


def verdict(question, text, **names):
    """The comparison for a student's definitions on one input."""
    data = question.load(text)
    given = str(data).encode()
    result = encode_result(run_call(question.call, names, given))
    return question.compare(result, question.assess(data).answer, given)


def lengths_of(value, depth):
    return [len(value)] if not depth else [n for item in value for n in lengths_of(item, depth - 1)]


@pytest.mark.parametrize(
    ("declared", "holds"),
    [
        (f'Array("n", of={REAL})', lambda x, n: (x.shape, x.dtype) == ((n,), np.float64)),
        (
            'Array(2, "n + 1", "n", 3, of=Int(-1, 9))',
            lambda x, n: (x.shape, x.dtype) == ((2, n + 1, n, 3), int),
        ),
        (f'Array("n - 1", 2, of={REAL})', lambda x, n: (x.shape, x.dtype) == ((n - 1, 2), np.float64)),
        ('Array("n", 2, of=Choice(True, False))', lambda x, n: (x.shape, x.dtype) == ((n, 2), bool)),
        ('Array("n", 2, of=Word(1, 3))', lambda x, n: type(x) is list and np.shape(x) == (n, 2)),
        (
            'Array(2, "n", 3, of=Real(0, 1, decimals=2), structure="probabilities")',
            lambda x, n: np.allclose(x.sum(axis=-1), 1),
        ),
        (
            f'Array("n", "n", of={REAL}, structure="positive definite")',
            lambda x, n: (x == x.T).all() and np.linalg.eigvalsh(x)[0] > 0,
        ),
        (f"List({REAL}, 0, 4)", lambda x, n: len(x) <= 4 and all(type(each) is float for each in x)),
        ('List(Int(0, 9, structure="distinct"), "n", "n")', lambda x, n: len(set(x)) == len(x) == n),
        ("List(List(Word(1, 2), 0, 3), 1, 4)", lambda x, n: max(lengths_of(x, 1)) <= 3),
        (
            "List(List(List(Int(0, 9), 1, 2), 0, 3), 1, 2)",
            lambda x, n: max(lengths_of(x, 1)) <= 3 and set(lengths_of(x, 2)) <= {1, 2},
        ),
        (f'List(Array("n", 2, of={REAL}), 0, 3)', lambda x, n: all(each.shape == (n, 2) for each in x)),
        (
            f'List(List(Array("n", of={REAL}), 1, 3), 1, 2)',
            lambda x, n: all(each.shape == (n,) for inner in x for each in inner),
        ),
    ],
)
def test_an_argument_is_drawn_stored_and_passed_as_declared(tmp_path, declared, holds):
    question = question_in(tmp_path, f"@given(n=Int(1, 4), x={declared})\ndef same(x, n):\n    return x, n")
    for seed in range(12):
        data = draw_input(question.input, Stream(seed), seed / 11, mixed=True)
        again, given = question.load(str(data)), str(data).encode()
        assert str(again) == str(data) and not again.broken_limits
        assert run_call(question.call, {"same": holds}, given)
        assert eval(call_text(question.call, given), {"np": np, "same": holds})
        assert verdict(question, str(data), same=lambda x, n: (x, n)).verdict == "accepted"
    smallest, _ = shrink(data, lambda each: not each.broken_limits, lambda: False)
    assert json.loads(str(smallest))["n"] == 1


@pytest.mark.parametrize(
    "text",
    ['{"x": [1, 2.5]}', '\ufeff{"question": "total",\r\n\r\n "n": 2, "x": [1.00, 25e-1]}\r\n'],
)
def test_an_input_may_leave_out_what_its_lists_show(tmp_path, text):
    question = question_in(tmp_path, f"{VECTOR}\ndef total(x):\n    return x.sum()")
    assert json.loads(str(question.load(text))) == {"question": "total", "n": 2, "x": [1.0, 2.5]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2\n1 2", "line 2: a function's input is a JSON object"),
        ("[1, 2]", "a JSON object of its fields"),
        ("{}", "`n` is missing"),
        ('{"n": 3, "x": [1, 2]}', "`x` must have 3 items along its axis 0"),
        ('{"x": 1}', "`n` is missing"),
        ('{"x": [[1]]}', "`x` has a list or nothing where a single value is due"),
        ('{"x": [null]}', "`x` may hold only numbers"),
        ('{"x": [NaN]}', "`x`: 'NaN' is not a decimal number"),
        ('{"n": 1.5, "x": [1]}', "`n`: '1.5' is not"),
        ('{"n": 999999999999, "x": [1]}', "must have 999999999999 items"),
        ('{"y": [1]}', "total has no field 'y'; its fields are n, x"),
        ('{"question": "other", "x": [1]}', "is for the question 'other'"),
    ],
)
def test_a_bad_input_is_named(tmp_path, text, message):
    question = question_in(tmp_path, f"{VECTOR}\ndef total(x):\n    return x.sum()")
    with pytest.raises(rulejudge.InputError, match=message):
        question.load(text)


def test_arguments_go_by_position_until_one_is_skipped(tmp_path):
    text = "@given(b=Int(0, 9), a=Int(0, 9), c=Int(0, 9))\ndef mix(a, b, scale=10, c=0): return a + b - c"
    question = question_in(tmp_path, text)
    assert call_text(question.call, b'{"a": 1, "b": 2, "c": 3}') == "mix(1, 2, c=3)"
    assert Call.decode(question.call.encode()) == question.call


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


def test_a_check_gets_the_result_in_the_teachers_containers(tmp_path):
    text = f"""
def is_a_maximum(found, x):
    place, doubled = found
    assert x[place] == x.max(), "that is no maximum"
    return np.isclose(doubled / 2, x).all()

@question(check=is_a_maximum)
{VECTOR}
def best(x):
    return int(x.argmax()), 2 * x
"""
    question, given = question_in(tmp_path, text), '{"x": [3, 1, 3]}'
    assert question.assess(question.load(given)).status == "fair"
    assert verdict(question, given, best=lambda x: [2.0, [6, 2, 6]]).verdict == "accepted"
    assert verdict(question, given, best=lambda x: (1, 2 * x)).message == "that is no maximum"
    assert verdict(question, given, best=lambda x: (0, x)).verdict == "wrong answer"
    assert verdict(question, given, best=lambda x: (0, x * np.nan)).message == "`result[1][0]` is nan"
    assert verdict(question, given, best=lambda x: None).verdict == "wrong answer"


@pytest.mark.parametrize(
    ("returned", "status"),
    [
        (
            "[[i for i in range(2) if x[i] * 3 / 3 > x[0]], [i for i in range(2) if x[i] * 3 / 3 <= x[0]]]",
            "tied",
        ),
        ("{int(x[1] * 3 / 3 > x[0]): 1}", "tied"),
        ("unordered([int(np.argmax(x)), int(np.argmin(x))]) if x[0] != x[1] else []", "fair"),
    ],
)
def test_a_tie_that_changes_only_the_shape_of_a_result_is_unfair(tmp_path, returned, status):
    question = question_in(tmp_path, f"{VECTOR}\ndef split(x):\n    return {returned}")
    assert question.assess(question.load('{"x": [0.1, 0.1]}')).status == status


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("return x >= t", "fair"),
        ("return (x[0] > x[1:]) + (x[1:] == x[0]) / 2", "fair"),
        ("return x[0] > x[1:]", "tied"),
        ("return np.argmax(x)", "tied"),
        (
            "best = 0\n    for i in range(len(x)):\n"
            "        if x[i] > x[best] or (x[i] == x[best] and i < best):\n"
            "            best = i\n    return best",
            "tied",
        ),
    ],
)
def test_equality_is_tested_at_a_threshold_and_where_it_has_a_case(tmp_path, body, status):
    question = question_in(tmp_path, f"@given(t={REAL}, x=Array(3, of={REAL}))\ndef f(x, t):\n    {body}")
    assert question.assess(question.load('{"t": 0.3, "x": [0.3, 0.3, 0.1]}')).status == status


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("1 if x[0] * x[1] > 0 else 2", "tied"),
        ("1 if x[0] > 0 else 2", "fair"),
        ("1 if abs(x[0] * x[1]) > 0 else 2", "fair"),
        ("[1 if w * x[1] > 0 else 2 for w in (0.0, x[0])]", "fair"),
    ],
)
def test_only_a_chance_zero_in_a_test_of_sign_is_a_tie(tmp_path, body, status):
    question = question_in(tmp_path, f"@given(x=Array(2, of={REAL}))\ndef f(x):\n    return {body}")
    assert question.assess(question.load('{"x": [0, 0.3]}')).status == status


@pytest.mark.parametrize("masked", ["np.where(keep, x, -1e9)", "x + (1 - keep) * -1e9"])
@pytest.mark.parametrize("size", [2, 20])
def test_a_mask_is_fair_unless_it_covers_everything(tmp_path, masked, size):
    text = f"""
@given(x=Array({size}, of={REAL}), keep=Array({size}, of=Int(0, 1)))
def attention(x, keep):
    scores = {masked}
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()
"""
    question = question_in(tmp_path, text)
    inputs = [{"x": [0.5, 2] * (size // 2), "keep": [first, 0] * (size // 2)} for first in (1, 0)]
    assert [question.assess(question.load(json.dumps(each))).status for each in inputs] == ["fair", "fragile"]


@pytest.mark.parametrize("reading", ["1e8 + x[i]", "1e8 + np.full(9, x[i])"])
def test_the_first_step_of_welfords_method_is_exact_on_a_computed_value(tmp_path, reading):
    text = f"""
@question(stable=True)
{VECTOR}
def squares(x):
    mean = total = 0.0
    for i in range(len(x)):
        value = {reading}
        step = value - mean
        mean = mean + step / (i + 1)
        total = total + step * (value - mean)
    return total
"""
    question = question_in(tmp_path, text)
    assert question.assess(question.load('{"x": [1.5, -3.25, 4.9, -5]}')).status == "fair"


def test_a_wrapped_result_is_an_ordinary_value_to_other_code(tmp_path):
    text = f"""
{VECTOR}
def direction(x):
    return up_to_sign(x)

{VECTOR}
def squares(x):
    return direction(x) ** 2, x, direction(x)
"""
    question = question_in(tmp_path, text)
    assert verdict(question, '{"x": [1, 2]}', squares=lambda x: (x * x, x, -x)).verdict == "accepted"
    assert verdict(question, '{"x": [1, 2]}', squares=lambda x: (x * x, -x, x)).verdict == "wrong answer"


def test_a_teachers_prints_warnings_and_abstract_classes_do_no_harm(tmp_path, capsys, recwarn):
    text = f"""
import warnings
from abc import ABC, abstractmethod

class Model(ABC):
    @abstractmethod
    def total(self, x): ...

class Adder(Model):
    def total(self, x):
        print(f"adding {{x[0]:.2f}}")
        warnings.warn("%d values from %.1f" % (len(x), x[0]))
        return x.sum()

print(Adder().total(np.ones(2)))

@question(asks_for=[Adder])
{VECTOR}
def adding(x):
    return Adder().total(x)
"""
    assert float(rulejudge.solve('{"x": [1, 2.5]}', function_file(tmp_path, text))) == 3.5
    assert (capsys.readouterr().out, list(recwarn)) == ("", [])


def test_a_teachers_class_may_define_powers(tmp_path):
    text = """
class Tagged:
    def __pow__(self, k):
        return 10 + k

    def __rpow__(self, base):
        return 20 + base

@given(k=Int(0, 9))
def powers(k):
    return Tagged() ** k, Tagged() ** -1, k ** Tagged()
"""
    assert rulejudge.solve('{"k": 2}', function_file(tmp_path, text)) == '{"tuple": [12, 9, 22]}\n'


def test_repair_takes_and_gives_arguments(tmp_path):
    text = f"""
def in_order(x):
    return {{"x": np.sort(x, axis=1)}}

@question(repair=in_order)
@given(n=Int(1, 4), x=Array("n", 3, of={REAL}))
def first(x):
    return x[:, 0]
"""
    question = question_in(tmp_path, text)
    assert json.loads(str(question.load('{"x": [[3, 1, 2.5]]}').repaired()))["x"] == [[1, 2.5, 3]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{VECTOR}\ndef f(x, y): return x", "line 5: `f` takes `y`, which `@given` does not declare"),
        (f"{VECTOR}\ndef points(x): return x", "line 4: a question cannot be called `points`"),
        (
            f"{VECTOR}\ndef f(x): return x\n{VECTOR}\ndef F(x): return x",
            "line 6: two questions are called `F`",
        ),
        (f"{VECTOR}\nclass Model: pass", "line 4: `Model` is no top-level function"),
        (f"{VECTOR}\ndef f(x): return x\n@question\ndef g(x): return x", "line 6: give `g` one `@given"),
        (f"INPUT = []\n{VECTOR}\ndef f(x): return x", "line 4: a file holds one program or some function"),
        (f"@question(points=-1)\n{VECTOR}\ndef f(x): return x", "line 4: .*`points` must be a number"),
        ('@given(x=Array("n", of=Int(0, 9)))\ndef f(x): return x', "line 4: the field `x` has the count 'n'"),
        (f"{VECTOR}\ndef сумма(x): return x", "line 4: a question's name .* Latin letters"),
        (
            "@given(x=List(Int(0, 3), 5, 2))\ndef f(x): return x",
            "line 4: the length of a list of `x` can have no",
        ),
        (
            f"def r(x): return x[[0, 0]]\n@question(repair=r)\n{VECTOR}\ndef f(x): return x",
            "`repair` must return",
        ),
        ("@given(x=Array(3))\ndef f(x): return x", "line 4: .*write an array as its sizes"),
        ("@given(x=[1, 2])\ndef f(x): return x", "line 4: the field `x` must be an `Int`"),
        ("@given(x=Int(0, 9, count=3))\ndef f(x): return x", "make it an `Array` or a `List`"),
        ('@given(x=Array(2, 3, of=Int(0, 9), structure="symmetric"))\ndef f(x): return x', "is not square"),
        (f'@question(asks_for=["g"])\n{VECTOR}\ndef f(x): return x', "with no quotes"),
        (
            f"def g(): pass\n@question(asks_for=[g])\n{VECTOR}\ndef f(x): return x",
            "asks for `g`, but never uses",
        ),
        (
            f"{VECTOR}\ndef f(x): return x\ndef g(x): return x\n"
            f"@question(asks_for=[g])\n{VECTOR}\ndef both(x): return g(f(x))",
            "line 9: the scenario `both` is public, but uses `f`, which is a solution",
        ),
        (
            f"def h(x): return x\ndef g(x): return h(x)\n"
            f"@question(asks_for=[g])\n{VECTOR}\ndef s(x): return g(h(x))",
            "uses `h`, which is a part of the solution `g`",
        ),
        (
            f"def g(x): return x\n@question(asks_for=[g])\n{VECTOR}\ndef s(x): return g(x + 1)\n"
            'MISTAKES = [Mistake("m", old="x + 1", new="x")]',
            "finds 'x \\+ 1' in no solution",
        ),
        (f"{VECTOR}\ndef f(x): return lambda: x", "line 5: the result holds a `function`, which is no data"),
        (f"{VECTOR}\ndef f(x): x += 1", "`f` returns None on every"),
    ],
)
def test_a_fault_of_the_file_is_named_with_its_line(tmp_path, threads, text, message):
    with pytest.raises(rulejudge.RulejudgeError, match=message):
        rulejudge.pack(tmp_path / "pack", function_file(tmp_path, text), tests=2, **threads)
    assert not (tmp_path / "pack").exists()


def test_a_program_may_still_use_our_new_words_for_its_own(tmp_path):
    before = "from typing import List\nRow = List[float]\ngiven = 2"
    path = problem_file(tmp_path, "row: Row = x\nyield reals('it', [given * row[0]])", before=before)
    assert rulejudge.solve(column(1.5), path, digits=1) == "3.0\n"


def test_the_limits_are_stated_in_both_languages(tmp_path):
    text = f'@given(n=Int(1, 4), x=List(Array("n", of={REAL}), 1, 3))\ndef f(x): return x'
    question = question_in(tmp_path, text)
    assert question.limits[:2] == [
        "$n$ is from $1$ to $4$.",
        "$x$ is a list of $1$ to $3$ items, each of them an array of float64 with the shape `(n,)`. "
        "Each value of $x$ is from $-5$ to $5$, with at most $2$ digits after the point.",
    ]
    assert "список длины от $1$ до $3$" in question.limits_in("ru")[1]
