import tracemalloc

import pytest

import rulejudge
from rulejudge.problems.onerule.formats import Dataset
from tests.support import case, run

LEGAL = case("tied.in")


def with_line(number, line):
    lines = LEGAL.splitlines()
    lines[number - 1] = line
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the input is empty"),
        ("10 5\n", "line 1: expected 3 numbers (m n k), found 2"),
        (LEGAL[:-12], "line 10: the input ends here, after 9 of 10 rows"),
        (LEGAL[:-4], "line 11: expected 6 numbers (5 features and a class), found 4"),
        (LEGAL + "0 0 0 0 0 0\n", "line 12: more rows than the header announces"),
        (with_line(3, "0 2 4 1 1 0 0"), "line 3: expected 6 numbers"),
        (with_line(3, "0,2,4,1,1,0"), "separate them with spaces"),
        (with_line(3, "0 two 4 1 1 0"), "line 3, token 2: 'two' is not a whole number"),
        (with_line(3, "0 2.0 4 1 1 0"), "line 3, token 2: '2.0' is not a whole number"),
        (with_line(3, "0 \x1b[2J 4 1 1 0"), r"'\x1b[2J' is not a whole number"),
        (with_line(3, "0 -2 4 1 1 0"), "line 3, token 2: '-2' is negative"),
        (with_line(3, f"0 {'9' * 5000} 4 1 1 0"), "is too large"),
        (with_line(3, "0 2 4 1 1 2"), "line 3, token 6: '2' is not 0 or 1"),
        (with_line(3, "0 2000000000 4 1 1 0"), "feature 1: value 3 is missing"),
        (with_line(1, "10 5 6"), "line 1: k = 6 is above n = 5"),
        (with_line(1, "10 5 -1"), "line 1: k = -1 is outside 4..5"),
        (LEGAL.replace(" 1\n", " 0\n"), "the classes: all 10 rows have 0, and both"),
        ("0 5 5\n", "line 1: there must be at least one row"),
        ("1000000000 60 60\n", "line 1: 1,000,000,000 x 60 is past the size limit"),
    ],
    ids=range(19),
)
@pytest.mark.parametrize("command", [["solve"], ["solve", "--fast"], ["explain"]], ids=" ".join)
def test_bad_input_gets_one_line_that_names_the_place(command, text, message):
    result = run(*command, "-", stdin=text)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


def test_a_header_alone_allocates_nothing():
    tracemalloc.start()
    with pytest.raises(rulejudge.InputError, match="after 0 of 20000 rows"):
        Dataset.parse("20000 1000 1000\n")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


@pytest.mark.parametrize("value", ["7", "007", "+7", "12345678", "123456789", "2147483647"])
def test_values_of_any_length_are_read(value):
    assert Dataset.parse(f"2 2 1\n{value} 10 1\n0 {value} 0").columns.tolist() == [
        [int(value), 0],
        [10, int(value)],
    ]


def test_each_broken_limit_is_named():
    assert rulejudge.validate(LEGAL) == []
    assert rulejudge.validate("\n" + with_line(1, "10 5 3")) == ["line 2: k = 3 is outside 4..5"]
    assert rulejudge.validate(case("sample.in")) == [
        "line 1: n = 4 is outside 5..60",
        "feature 2: s = 2 is outside 3..49",
        "feature 3: s = 2 is outside 3..49",
    ]
