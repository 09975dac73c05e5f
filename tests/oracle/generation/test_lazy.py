"""The lazy solutions that follow from a problem."""

import pytest

from rulejudge.generation.lazy import lazy_catches, lazy_solutions
from rulejudge.problems import find_question
from tests.oracle.define.files import WHOLE, column, problem_file

MODE = '[Line(m=Int(1, 30), mode=Int(0, 2)), Rows("m", x=Int(-100, 100))]'


def names(question):
    return [each.name for each in lazy_solutions(question)]


def test_each_part_and_each_limit_has_its_lazy_solution(tmp_path):
    body = 'for i in range(m):\n    yield reals(f"half {i}", x[i] / 2), integers("next", x[i] + 1)'
    question = find_question(problem_file(tmp_path, body, WHOLE, f"SAMPLE = {column(4)!r}"))
    assert names(question) == [
        "always prints 0",
        "always prints 2 5",
        "prints 0 for “half …”",
        "negates “half …”",
        "prints 0 for “next”",
        "negates “next”",
        "prints 0 when m > 15",
        "prints 0 when |x| > 50",
    ]

    def caught_by(*values):
        data = question.load(column(*values))
        return lazy_catches(question, data, question.assess(data).answer, lazy_solutions(question)[2:])

    assert caught_by(0) == {"prints 0 for “next”", "negates “next”"}
    assert caught_by(-1) == {"prints 0 for “half …”", "negates “half …”"}
    assert caught_by(-51) - caught_by(50) == {"prints 0 when |x| > 50"}
    assert caught_by(*[1] * 16) - caught_by(*[1] * 15) == {"prints 0 when m > 15"}


def test_the_commonest_answer_comes_first(tmp_path):
    path = problem_file(tmp_path, 'yield words("it", "yes" if sum(x) == 77 else "no")', WHOLE)
    assert names(find_question(path))[0] == "always prints no"


def test_a_word_among_other_parts_may_be_always_the_commonest(tmp_path):
    body = 'yield integers("sum", sum(x)), words("flag", "yes" if sum(x) == 77 else "no")'
    assert [name for name in names(find_question(problem_file(tmp_path, body, WHOLE))) if "flag" in name] == [
        "prints no for “flag”"
    ]


def test_a_long_answer_is_read_to_its_end_for_a_part_that_comes_last(tmp_path):
    body = 'for v in x:\n    yield integers("value", v)\nyield integers("sum", sum(x))'
    question = find_question(problem_file(tmp_path, body, WHOLE))
    data = question.load(column(*[0] * 29, 1))
    caught = lazy_catches(question, data, question.assess(data).answer, lazy_solutions(question))
    assert {"always prints 0", "negates “value”", "prints 0 for “sum”"} <= caught


def test_a_part_that_is_free_in_its_sign_is_not_negated(tmp_path):
    path = problem_file(tmp_path, 'yield reals("axis", up_to_sign(x))\nyield integers("sum", sum(x))', WHOLE)
    assert [name for name in names(find_question(path)) if "negates" in name] == ["negates “sum”"]


@pytest.mark.parametrize(
    ("body", "is_choice"),
    [
        ("total = sum(x) if mode == 0 else max(x)", True),
        ("total = [sum, min, max][mode](x)", True),
        ("total = pick(x, mode)", True),
        ("total = pick(x, way=mode)", True),
        ("total = sum(x) if mode in (0, 2) else max(x)", True),
        ("total = sum(x) + mode", False),
        ("total = sum(x) if mode < m else max(x)", False),
        ("total = sum(x)", False),
    ],
)
def test_a_small_integer_that_only_selects_is_a_choice(tmp_path, body, is_choice):
    helper = "def pick(values, way):\n    return max(values) if way > 1 else sum(values)"
    path = problem_file(tmp_path, f'{body}\nyield integers("it", total)', MODE, helper, "m, mode, x")
    choices = [name for name in names(find_question(path)) if "mode =" in name]
    assert choices == ([f"prints 0 when mode = {value}" for value in range(3)] if is_choice else [])
