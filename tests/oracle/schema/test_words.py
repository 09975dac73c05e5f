"""Choices, words, rows of varying length and long lines, from their text to the statement."""

import os
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from itertools import chain, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulejudge
from rulejudge.arithmetic.stream import Stream
from rulejudge.diagnosis.field_traits import traits_of_field
from rulejudge.generation.recipes import draw_input
from rulejudge.generation.strategies import strategies
from rulejudge.runtime.errors import InputError
from rulejudge.schema.edit import mutate_input, shuffle_input
from rulejudge.schema.shapes import orders_reached
from rulejudge.schema.simplify import simpler_inputs
from rulejudge.schema.validator import InvalidInputError, validate
from tests.oracle.define.files import problem_file, short_searches
from tests.oracle.schema.formats import MESSAGES, kind_of, planned_inputs, problem_of, values
from tests.support import ROOT

KIND = kind_of(MESSAGES)
TEXT = "3 L2 0.5 true\nspam 2 win cash 1 2\nham 0\nham 1 win 9\nkey 1 cash 0.5 -1.0\n"
TOKENS = [
    "",
    "0",
    "1",
    "2",
    "7",
    "-1",
    "0.5",
    "0.125",
    "a",
    "spam",
    "toolong",
    "L2",
    "false",
    "Win",
    "a b",
    "é",
]


def is_valid(text):
    with suppress(InvalidInputError):
        validate(KIND.FORMAT, text.encode(), sample=False)
        return True
    return False


def test_the_text_is_read_into_its_fields():
    assert values(KIND.parse(TEXT)) == {
        "m": 3,
        "kernel": "L2",
        "rate": "0.5",
        "loud": "true",
        "label": ["spam", "ham", "ham"],
        "k": [2, 0, 1],
        "text": [["win", "cash"], [], ["win"]],
        "x": [[1, 2], [], [9]],
        "key": "key",
        "q": 1,
        "asked": ["cash"],
        "z": [Decimal("0.5"), Decimal(-1)],
    }


def test_other_spellings_are_read_but_are_not_valid():
    for old, new in [
        ("0.5 true", "5e-1 true"),
        ("true", "True"),
        ("\n", " \r\n\r\n"),
        ("spam 2", "spam\t+2"),
    ]:
        assert str(KIND.parse(text := TEXT.replace(old, new))) == TEXT and not is_valid(text)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("L2", "l2", "line 1, token 2: 'l2' is not one of flat, L2, cosine"),
        ("0.5 true", "2 true", "line 1, token 3: '2' is not one of 1, 0.5"),
        ("win cash", "win Cash", "line 2, token 4: 'Cash' is not a word of the letters a to z"),
        (
            "win cash",
            "win",
            "line 2: expected 6 values (label and k and 2 text values and 2 x values), found 5",
        ),
        ("ham 0", "ham 0 a", "line 3: expected 2 values"),
        ("ham 0", "ham", "line 3: the line ends before k, which is its token 2"),
        ("ham 0", "ham two", "line 3, token 2: 'two' is not a whole number"),
        ("ham 0", "ham -1", "line 3: k = -1 cannot be the number of values of text"),
        ("ham 0", "ham 99999999999", "line 3: 200,000,000,000 values are past the size limit"),
        ("win 9", "win -9", "line 4, token 4: '-9' is negative"),
    ],
)
def test_an_unreadable_input_gets_the_place_and_the_cause(old, new, message):
    with pytest.raises(InputError) as error:
        KIND.parse(TEXT.replace(old, new))
    assert message in str(error.value)


def test_broken_limits_are_placed_in_ragged_rows():
    text = TEXT.replace("1 win 9", "1 winner 10").replace("key", "k")
    assert rulejudge.validate(text, problem_of(MESSAGES)) == [
        "row 3, text 0: length of text = 6 is outside 1..5",
        "row 3, x 0: x = 10 is outside 0..9",
        "line 5: length of key = 1 is outside 2..8",
    ]


@pytest.mark.slow
@settings(max_examples=60)
@given(st.one_of(*strategies(KIND).values()), st.integers(0, 99))
def test_inputs_survive_their_text_and_every_edit(data, seed):
    edited = [mutate_input(data, Stream(seed)), shuffle_input(data, Stream(seed))]
    for each in [data, *edited, *islice(simpler_inputs(data), seed % 7, 70, 7)]:
        again = KIND.parse(text := str(each))
        assert (values(again), str(again)) == (values(each), text)
        assert is_valid(text) == (not each.violations)
        assert again.bounds_reached == each.bounds_reached


@settings(max_examples=300)
@given(st.data())
def test_the_validator_agrees_with_the_parser(draws):
    rows = [line.split() for line in TEXT.splitlines()]
    for _ in range(draws.draw(st.integers(1, 2))):
        row = draws.draw(st.sampled_from(rows))
        row[draws.draw(st.integers(0, len(row) - 1))] = draws.draw(st.sampled_from(TOKENS))
    text, is_legal = "".join(" ".join(filter(None, row)) + "\n" for row in rows), False
    with suppress(InputError):
        is_legal = not KIND.parse(text).violations
    assert is_valid(text) == is_legal


def test_the_plan_is_legal_and_reaches_every_end():
    inputs = planned_inputs(KIND)
    assert [data for data in inputs if data.violations] == []
    reached = {end for data in inputs for end, is_reached in data.bounds_reached.items() if is_reached}
    assert reached == {end for data in inputs for end in data.bounds_reached}
    assert {"kernel = cosine", "label = ham", "k = 0", "k = 6", "length of text = 5", "q = 0"} <= reached
    assert any(data.m == 12 and set(data.k) == {6} for data in inputs)


def test_a_choice_is_no_size_and_its_values_share_the_tests():
    kind = kind_of('[Line(n=Int(1, 9), method=Choice(0, 1, 2, 3, 4)), Rows("n", x=Int(0, 9))]')
    inputs = planned_inputs(kind)
    assert orders_reached(inputs[0]) == {}
    shares = Counter(data.method for data in inputs)
    assert len(shares) == 5 and min(shares.values()) > len(inputs) / 7


def test_words_repeat_within_and_across_fields_in_vocabularies_of_many_sizes():
    kind = kind_of("[Line(a=Word(3, 9, count=60)), Line(b=Word(3, 9, count=20))]")
    inputs = [values(draw_input(kind, Stream(seed))) for seed in range(60)]
    sizes = [len(set(each["a"])) for each in inputs]
    assert min(sizes) <= 4 and 25 <= max(sizes) < 60
    assert all(set(each["a"]) & set(each["b"]) for each in inputs)
    assert 10 < sum(not set(each["b"]) <= set(each["a"]) for each in inputs) < 55


def test_shrinking_keeps_a_repeat_across_fields_while_it_makes_the_word_plain():
    def fails(data):
        return not data.violations and set(data.asked) & set(chain(*data.text.tolist()))

    data = KIND.parse(TEXT.replace("win cash", "win house").replace("1 cash", "1 house"))
    while simpler := next(filter(fails, simpler_inputs(data)), None):
        data = simpler
    assert str(data) == "1 flat 1 true\nspam 1 a 0\naa 1 a 0 0\n"


def test_solve_and_its_standalone_copy_get_the_declared_values(tmp_path):
    wanted = "('L2', 1.0, True, [['win', 'cash'], [], ['win']], [[1, 2], [], [9]], 'key', ['cash'])"
    given = "kernel, 2 * rate, loud, text, x, key, asked"
    body = f"[{', '.join(values(KIND.parse(TEXT)))}] = fields.values()\n"
    problem = problem_of(MESSAGES, f'{body}    yield integers("it", [({given}) == {wanted}, loud is True])')
    (tmp_path / "plain.py").write_text(problem.solutions()["accepted/plain.py"])
    run = subprocess.run([sys.executable, tmp_path / "plain.py"], input=TEXT, capture_output=True, text=True)
    assert run.stdout == rulejudge.solve(TEXT, problem) == "1 1\n"


def test_a_repair_may_change_words_choices_and_the_lengths_of_rows():
    format = '[Line(m=Int(1, 9), c=Choice(1, 0.5)), Rows("m", k=Int(1, 6), w=Word(1, 2, count="k"))]'
    repair = 'def repair(w):\n    return {"c": 0.5, "w": [sorted(set(row)) for row in w]}'
    kind = kind_of(format, repair)
    assert str(kind.parse("2 1\n3 b a b\n1 c\n").repaired()) == "2 0.5\n2 a b\n1 c\n"


def test_a_line_may_be_as_long_as_an_input():
    kind = kind_of('[Line(n=Int(1, 50_000)), Line(x=Int(-9, 9, count="n"))]')
    data = draw_input(kind, Stream(1), reach=["n = 50000"])
    text = str(data)
    assert not kind.parse(text).violations and len(set(data.x)) == 19
    validate(kind.FORMAT, text.encode(), sample=False)
    [violation] = kind.parse(text.rpartition(" ")[0] + " 10\n").violations
    assert violation.message == "line 2, x 49999: x = 10 is outside -9..9"


def test_a_diagnosis_can_name_a_choice_a_length_or_a_repeat():
    data = KIND.parse(TEXT.replace("win cash", "win win"))
    traits = {
        each.phrase.text: each.value for part in data.declared() for each in traits_of_field(data, *part)
    }
    assert {
        "kernel is L2": True,
        "some value of label is spam": True,
        "the maximum of the lengths in asked": 4,
        "the minimum of the values of k": 0,
        "some row of text holds a value twice": True,
        "some row of x holds a value twice": False,
    }.items() <= traits.items()


def test_tolerance_takes_a_pack_in_which_some_tests_have_no_word(tmp_path, threads):
    format = '[Line(k=Int(0, 3), x=Real(1, 2), w=Word(1, 2, count="k"))]'
    path = problem_file(tmp_path, 'yield reals("it", x / 3 + len(w))', format, parameters="x, w")
    with short_searches():
        pack = rulejudge.pack(tmp_path / "pack", path, seed=1, **threads).pack
    report = rulejudge.tolerance(pack.root, **threads)
    assert report.bounds["k = 0"] and report.bounds["length of w = 2"]


@pytest.mark.slow
def test_no_order_of_a_set_decides_what_is_drawn():
    script = (
        "from tests.oracle.schema.test_words import *\n"
        "for data in planned_inputs(KIND):\n"
        "    print(data, mutate_input(data, Stream(1)), *islice(simpler_inputs(data), 0, 60, 20))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=ROOT, env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second
