"""The status of an input, from noise, guards and ties."""

import pytest

import rulejudge
from tests.oracle.define.files import FIRST_LINE, REALS, WHOLE, column, problem_file

TIES = 'TIES = "The earliest wins."'
CHOICES = {
    "max": "best = max(range(m), key=lambda i: x[i])",
    "min of negatives": "best = min(range(m), key=lambda i: -x[i])",
    "pairs": "best = min((-value, i) for i, value in enumerate(x))[1]",
    "sorted": "best = sorted(range(m), key=x.__getitem__, reverse=True)[0]",
    "sort": "order = [(-value, i) for i, value in enumerate(x)]\norder.sort()\nbest = order[0][1]",
    "index": "best = x.index(max(x))",
    "loop": "best = 0\nfor i in range(1, m):\n    if x[i] > x[best]:\n        best = i",
    "loop with a sentinel": "top = -math.inf\nfor i, value in enumerate(x):\n"
    "    if top < value:\n        top, best = value, i",
    "counter": "from collections import Counter\nbest = Counter(dict(enumerate(x))).most_common(1)[0][0]",
    "heap": "import heapq\nbest = heapq.nlargest(1, range(m), key=x.__getitem__)[0]",
}


def status(path, *values, tolerance="0.001"):
    return rulejudge.assess(column(*values), path, tolerance).status


@pytest.mark.parametrize("format", [WHOLE, REALS], ids=["integers", "input reals"])
@pytest.mark.parametrize("choice", CHOICES.values(), ids=CHOICES)
def test_an_exact_tie_needs_a_rule_only_if_it_changes_the_output(tmp_path, choice, format):
    place = problem_file(tmp_path, f'{choice}\nyield integers("place", best)', format)
    assert [status(place, 1, 5, 5, 2), status(place, 1, 1, 5, 2)] == ["tied", "fair"]
    value = problem_file(tmp_path, f'{choice}\nyield reals("value", x[best])', format)
    assert status(value, 1, 5, 5, 2) == "fair"
    ruled = problem_file(tmp_path, f'{choice}\nyield integers("place", best)', format, TIES)
    assert status(ruled, 1, 5, 5, 2) == "fair"


def test_the_middle_of_three_tied_items_counts(tmp_path):
    path = problem_file(tmp_path, 'yield integers("is third", max(range(m), key=x.__getitem__) == 2)', WHOLE)
    assert status(path, 7, 7, 7, 7, 7) == "tied"


@pytest.mark.parametrize(
    ("expression", "unfair", "fair"),
    [
        ("x[0] + x[1] <= x[2]", (0.1, 0.2, 0.3), (0.1, 0.2, 0.31)),
        ("x[0] + x[1] == x[2]", (1, 2, 3), (1, 2, 4)),
        ("math.sqrt(x[0]) * math.sqrt(x[1]) < x[2]", (2, 8, 4), (2, 8, 5)),
        ("int(x[0] / x[1])", (0.3, 0.1, 0), (0.35, 0.1, 0)),
        ("math.ceil(x[0] * x[1])", (0.1, 30, 0), (0.1, 31, 0)),
        ("round(x[0])", (2.5, 0, 0), (2, 0, 0)),
        ("x[0] // x[1]", (0.3, 0.1, 0), (0.35, 0.1, 0)),
        ("len({x[0] + x[1], x[2] + x[2]})", (0.1, 0.2, 0.15), (0.1, 0.2, 0.2)),
    ],
)
def test_no_rule_makes_a_tie_of_computed_reals_fair(tmp_path, expression, unfair, fair):
    path = problem_file(tmp_path, f'yield reals("it", {expression})', after=TIES)
    assert [status(path, *unfair) == "fair", status(path, *fair)] == [False, "fair"]


@pytest.mark.parametrize(
    "expression",
    [
        "x[0] >= 0",
        "x[1] == x[2]",
        "math.floor(x[1])",
        "math.ceil(m / 2 + 0 * m) > 0",
        "int((m + 1) / 2)",
        "0 / m == 0",
    ],
)
def test_what_is_exact_in_every_language_is_no_tie(tmp_path, expression):
    assert status(problem_file(tmp_path, f'yield integers("it", {expression})'), 0, 2, 2) == "fair"


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("(1e15 + x[0]) - 1e15", "moves by"),
        ("1e-11 / (x[0] * 1e-11)", "an epsilon of 1e-12"),
        ("math.log(x[0] * 1e-11)", "an epsilon of 1e-12"),
        ("x[0] * 1e160 / 1e160", "may overflow"),
        ("1 / (1 + math.exp(-4000 * x[0]))", "may overflow"),
        ("x[0] + 1e-13 > x[0] + 0", "differ by only 1e-13"),
        ("((x[0] + 1e7) - (x[1] + 1e7)) ** 2", "moves by"),
    ],
)
def test_fragile_inputs_name_their_cause(tmp_path, expression, cause):
    found = rulejudge.assess(column(0.3, 0.1), problem_file(tmp_path, f'yield reals("it", {expression})'))
    assert (found.status, cause in found.reason) == ("fragile", True), found.reason


def test_the_reason_names_the_line_of_the_tie_that_matters(tmp_path):
    body = """
        harmless = max(x[0] + 0, x[1] + 0)
        yield reals("top", harmless)
        yield integers("place", max(range(m), key=lambda i: x[i] * 3))
    """
    path = problem_file(tmp_path, body)
    found = rulejudge.assess(column(1, 1), path)
    assert found.status == "tied"
    assert (
        found.reason.startswith(f"line {FIRST_LINE + 2} of {path} meets a tie")
        and "for place" in found.reason
    )
    assert rulejudge.check(column(1, 1), "3 1", path).verdict == "no verdict"


def test_an_input_whose_values_explode_is_divergent(tmp_path):
    path = problem_file(tmp_path, 'yield reals("it", math.exp(math.exp(x[0])))')
    assert [status(path, 1), status(path, 50)] == ["fair", "divergent"]


def test_tolerance_gives_the_bits_and_says_that_it_measures(tmp_path):
    path = problem_file(tmp_path, 'yield reals("it", (2**20 + x[0]) - 2**20)')
    report = rulejudge.tolerance(column(0.3), path)
    # At b bits the sum's last bit is 2 ** (21 - b), and that must be about the tolerance.
    assert 29 <= report.bits_needed <= 32
    assert report.measured and "measured, not proven" in report.verdict


def test_a_guard_is_not_excused_by_another_that_cancels_it(tmp_path):
    # Both logarithms move by 0.001, so only a guard on one of them shows.
    path = problem_file(tmp_path, 'yield reals("it", math.log(x[0] * 1e-9) - math.log(x[1] * 1e-9))')
    found = rulejudge.assess(column(1, 1), path)
    assert (found.status, "an epsilon of 1e-12" in found.reason) == ("fragile", True), found.reason


def test_a_denominator_that_a_guard_swamps_is_fragile_even_if_the_output_recovers(tmp_path):
    path = problem_file(tmp_path, 'share = 1e-20 / (x[0] * 1e-20)\nyield reals("it", x[1] + 0 * share)')
    found = rulejudge.assess(column(1, 2), path)
    assert (found.status, "divides by 1e-20" in found.reason) == ("fragile", True), found.reason


def test_a_guard_on_a_mean_counts_where_solve_has_the_sum(tmp_path):
    path = problem_file(tmp_path, 'yield reals("it", 1e-7 / sum(value * 1e-9 for value in x))')
    # Both sums are 1e-7, but the mean of the second is so small that 1e-12 moves the quotient by 2.5e-4.
    assert [status(path, 100), status(path, *[4] * 25)] == ["fair", "fragile"]


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ("1 / m", "(m - 1) / m", "tied"),
        ("0 / m * x[0]", "0 / m * x[1]", "tied"),
        ("x[0] - x[1]", "x[1] - x[0]", "tied"),
        ("math.log(m - 1)", "math.log(m / 2)", "tied"),
        ("1 / m", "0.5", "fair"),
        ("x[0] - x[1]", "0", "fair"),
    ],
)
def test_equal_exact_results_tie_with_each_other_but_not_with_a_threshold(tmp_path, first, second, status):
    path = problem_file(tmp_path, f'yield words("it", "a" if {first} > {second} else "b")')
    assert rulejudge.assess(column(3, 3), path).status == status


def test_a_term_of_a_series_is_not_clipped_as_a_probability_is(tmp_path):
    series = 'p = math.exp(-x[0])\nfor j in range(1, 51):\n    p = p * x[0] / j\nyield reals("it", p)'
    ratio = 'p = math.exp(-x[0]) / (1 + math.exp(-x[0]))\nyield reals("it", p * 10**22)'
    paths = [problem_file(tmp_path, body, name=name) for name, body in [("a.py", series), ("b.py", ratio)]]
    assert [rulejudge.assess(column(50), path).status for path in paths] == ["fair", "fragile"]
