"""The arguments of function questions: how they are drawn, read and passed."""

import json

import numpy as np
import pytest

import rulejudge
from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.recipes import draw_input
from rulejudge.runtime.functions.calls import Call, call_text, run_call
from rulejudge.schema.simplify import shrink
from tests.oracle.define.functions import REAL, VECTOR, question_in, verdict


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
