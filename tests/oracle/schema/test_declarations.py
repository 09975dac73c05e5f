"""A declared field is stated in the statement and the validator, or else refused with a cure."""

import shutil
import sys

import pytest

from rulejudge.exporting.validator import validator
from rulejudge.runtime.errors import ProblemFileError
from rulejudge.schema.structures import STRUCTURES
from tests.oracle.exporting.packs import run_alone
from tests.oracle.schema.formats import MESSAGES, kind_of, planned_inputs, problem_of

N = "Line(n=Int(1, 20), m=Int(1, 9))"
EVERY_STRUCTURE = "[Line(n=Int(2, 4)), {}]".format(
    ", ".join(
        f'Rows("n", f{number}=Int(0, 9, count="n", structure="{name}"))'
        for number, name in enumerate(STRUCTURES)
    )
)


@pytest.mark.parametrize(
    ("block", "words"),
    [
        ('Rows("m", x=Int(0, 9, count="n", structure="symmetric"))', "is not square"),
        ('Line(x=Int(0, 9, count="n", structure="lower triangular"))', "is not square"),
        ('Line(x=Int(0, 9, structure="distinct"))', "is a single value"),
        ('Rows("n", x=Int(0, 9, structure="sorted"))', 'may have "increasing", "distinct"'),
        ('Rows("n", x=Real(0, 99, structure="permutation"))', "a `Real` may have"),
        ('Rows("n", x=Word(1, 9, structure="probabilities"))', 'a `Word` may have "distinct", "increasing"'),
        ('Rows("m", x=Category(1, 9, structure="distinct"))', "can have none"),
        ('Rows("n", x=Int(0, 9, structure="distinct"))', 'cannot be "distinct" at a count of 20'),
        ('Rows("n", x=Choice("a", "b", structure="distinct"))', 'cannot be "distinct" at a count of 20'),
        ('Rows("n", x=Int(1, "n", structure="permutation"))', "allow 0 and every whole number"),
        ('Rows("n", x=Real(0.1, 1, structure="probabilities"))', "to add up to 1"),
        ('Rows("n", k=Int(0, 3), x=Real(0, 1, count="k", structure="probabilities"))', "at a count of 0"),
        (
            'Rows("n", x=Int(-9, 0, count="n", structure="positive definite"))',
            "a positive value for the diagonal",
        ),
        ('Rows("n", x=Int(1, 9, count="n", structure="diagonally dominant"))', "at a count of 20"),
        ('Rows("9 * n", x=Int(0, 9, count="9*n", structure="positive definite"))', "lower the limit to 100"),
        ('Rows("n", k=Int(0, 3), x=Category(1, 2, count="k"))', "needs whole columns"),
        ('Rows("n", k=Int(0, 3), x=Int(1, 2, count="k - 1"))', "can have a count of -1"),
        ('Rows("n", k=Real(0, 3), x=Int(1, 2, count="k"))', "over the earlier integers (n, m)"),
        ('Rows("n", k=Int(0, 30, structure="distinct"), x=Int(1, 2, count="k"))', "which has a structure"),
        ('Rows("n", k=Int(0, 10**5), x=Int(1, 2, count="k"))', "too large to prove"),
        ('Line(c=Choice(1, 2)), Rows("c", x=Int(0, 9))', "has the count 'c'"),
        ("Line(x=Choice())", "has 0 choices"),
        ('Line(x=Choice(["a", "b"]))', "list words, numbers or booleans"),
        ('Line(x=Choice("a b"))', "with no space"),
        ("Line(x=Choice(1, 1.0))", "the same choice twice"),
        ('Line(x=Choice(True, "true"))', "the same choice twice"),
        ("Line(x=Choice(1, math.inf))", 'make it the word "inf"'),
        ("Line(x=Word(0, 5))", "make its least length 1"),
        ("Line(x=Word(6, 5))", "can have no value"),
        ("Line(x=Word(1, 5000))", "over 1,000 letters"),
        ('Rows("1000 * n", x=Word(1, 1000))', "letters in all"),
    ],
)
def test_a_misused_word_is_refused_with_its_cure(block, words):
    with pytest.raises(ProblemFileError, match="line 11: the field `x`") as error:
        problem_of(f"[{N}, {block}]")
    assert words in str(error.value)


def stated(format, language):
    return "\n".join(section.markdown for section in problem_of(format).statement(language))


def test_the_statement_describes_words_choices_and_ragged_rows():
    english, russian = stated(MESSAGES, "en"), stated(MESSAGES, "ru")
    assert "holds an integer $m$, a word `kernel`, a real number `rate` and a word `loud`." in english
    assert "$m$ lines holds a word `label`, an integer $k$, $k$ words `text` and $k$ integers $x$." in english
    assert "- `kernel` is one of `flat`, `L2`, `cosine`." in english
    assert "- Each word of `text` has from $1$ to $5$ lowercase Latin letters." in english
    assert "целое число $k$, $k$ слов `text`" in russian
    assert "- `loud` — одно из значений `true`, `false`." in russian


def test_the_statement_states_every_structure():
    english, russian = stated(EVERY_STRUCTURE, "en"), stated(EVERY_STRUCTURE, "ru")
    assert "The values of `f0` in each line are strictly increasing." in english
    assert "Матрица `f5` симметрична и положительно определена." in russian
    for number in range(len(STRUCTURES)):
        assert english.count(f"`f{number}`") == russian.count(f"`f{number}`") == 3


@pytest.mark.parametrize("python", [sys.executable, pytest.param("pypy3", marks=pytest.mark.consumers)])
@pytest.mark.parametrize(
    ("format", "token", "fault"),
    [(MESSAGES, "x", "in place of a plain decimal"), (EVERY_STRUCTURE, "10", "f8 = 10 is outside 0..9")],
    ids=["words", "structures"],
)
def test_the_exported_validator_needs_only_the_standard_library(python, format, token, fault, tmp_path):
    if not (python := shutil.which(python)):
        pytest.skip("needs PyPy")
    (path := tmp_path / "validator.py").write_text(validator(kind_of(format).FORMAT), encoding="utf-8")
    text = max(map(str, planned_inputs(kind_of(format))), key=len)
    assert run_alone(path, stdin=text.encode(), python=python).returncode == 0
    spoiled = run_alone(path, stdin=f"{text.rpartition(' ')[0]} {token}\n".encode(), python=python)
    assert spoiled.returncode == 1 and fault in spoiled.stderr.decode()


def test_decimals_are_credited_as_the_text_has_them():
    format = '[Line(n=Int(1, 3)), Rows("n", x=Real(0, 9, decimals=2, count=2))]'
    kind = kind_of(format, 'def repair(x):\n    return {"x": [[1.5, 2]] * len(x)}')
    for data in kind.parse("1\n0 0\n").repaired(), kind.parse("1\n1.5 2\n"), kind.parse("1\n1.50 2.00\n"):
        assert not data.bounds_reached["decimals of x = 0"] and not data.bounds_reached["decimals of x = 2"]
    assert kind.parse("1\n1.25 2\n").bounds_reached["decimals of x = 2"]
