"""Which inputs of function questions are fair."""

import json

import pytest

from tests.oracle.define.functions import REAL, VECTOR, question_in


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
