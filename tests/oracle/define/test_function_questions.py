"""Problem files of function questions: what a teacher's code may do, and its faults."""

import json

import numpy as np
import pytest

import rulejudge
from tests.oracle.define.files import column, function_file, problem_file
from tests.oracle.define.functions import REAL, VECTOR, question_in, verdict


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
