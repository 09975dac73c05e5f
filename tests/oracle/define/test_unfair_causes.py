"""An unfair input names its true cause and a cure that works, and the quick assessment agrees."""

import pytest

import rulejudge
from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.recipes import draw_input
from rulejudge.problems import find_question
from tests.oracle.define.files import COURSE, FIRST_LINE, WHOLE, column, problem_file

STABLE = "@question(stable=True)"
CAUSES = ("cancellation", "overflow", "underflow", "epsilon", "tie", "rounding noise")
CHAOS = "v = x[0]\nfor _ in range(150):\n    v = 3.7 * v * (1 - v)\nyield reals('it', v)"


def printing(expression):
    return f'yield reals("it", {expression})'


@pytest.mark.parametrize(
    ("body", "before", "cause", "cure"),
    [
        (printing("(1e15 + x[0]) - 1e15"), "", "cancellation", "use a stable formula"),
        (printing("(1e15 + x[0]) - 1e15"), STABLE, "cancellation", "a more stable formula"),
        (printing("1 / ((1e17 + x[0]) - 1e17)"), STABLE, "cancellation", "a more stable formula"),
        (printing("((x[0] + 1e7) - (x[1] + 1e7)) ** 2"), "", "cancellation", f"declare `{STABLE}`"),
        (printing("math.log(x[0] * 1e-11)"), "", "epsilon", f"declare `{STABLE}`"),
        (printing("1e-20 / (x[0] * 1e-20)"), "", "epsilon", f"declare `{STABLE}`"),
        (printing("1 / (1 + math.exp(-4000 * x[0]))"), "", "overflow", f"a stable formula with `{STABLE}`"),
        (printing("1 / (1 + math.exp(4000 * x[0]))"), STABLE, "overflow", "narrow the limits"),
        (printing("x[0] * 1e200 * 1e200 / 1e300"), STABLE, "overflow", "narrow the limits"),
        (printing("math.log(math.exp(-4000 * x[0]))"), STABLE, "underflow", "a more stable formula"),
        (printing("x[0] * 1e-200 * 1e-200 * 1e300 * 1e100"), STABLE, "underflow", "a more stable formula"),
        (printing("x[0] * 1e14"), "@question(tolerance=Tolerance(abs=0.01))", "rounding noise", "relative"),
        (CHAOS, STABLE, "rounding noise", "loosen the tolerance"),
        (printing("int(x[0] / x[1])"), "", "tie", "no rule settles"),
    ],
)
def test_only_the_true_cause_is_named(tmp_path, body, before, cause, cure):
    found = rulejudge.assess(column(0.3, 0.1), problem_file(tmp_path, body, before=before))
    reason = found.reason.replace(str(tmp_path), "")
    assert [each for each in CAUSES if each in reason.replace("quotient", "")] == [cause], reason
    assert cure in found.cure and found.cure[0].islower() and not found.cure.endswith(".")
    if found.cure.startswith("declare"):
        cured = problem_file(tmp_path, body, before=STABLE)
        assert rulejudge.assess(column(0.3, 0.1), cured).status == "fair"


def test_a_harmless_cancellation_or_close_call_is_not_blamed(tmp_path):
    body = """
        small = max((x[0] + 1) - 1.3, x[0] * 1e-13)
        lost = (1e15 + x[0]) - 1e15
        yield reals("it", small + lost)
    """
    found = rulejudge.assess(column(0.3), path := problem_file(tmp_path, body))
    assert found.reason.startswith(f"line {FIRST_LINE + 1} of {path} loses digits to cancellation")


def test_a_tiny_likelihood_that_is_compared_with_0_needs_a_stable_question(tmp_path):
    body = 'total = math.prod(x) * 1e-70\nyield reals("it", total if total > 0 else 0)'
    before = "@question(tolerance=Tolerance(rel=1e-6), stable={})"
    found = rulejudge.assess(column(0.2, 0.2), problem_file(tmp_path, body, before=before.format(False)))
    assert "differ by only 4e-72" in found.reason and found.cure.startswith(f"declare `{STABLE}`")
    cured = problem_file(tmp_path, body, before=before.format(True))
    assert rulejudge.assess(column(0.2, 0.2), cured).status == "fair"


@pytest.mark.parametrize(("values", "status"), [((1, 3, 3, 1), "fair"), ((1, 3, 2, 2), "tied")])
def test_a_gain_of_exactly_0_is_fair_unless_it_decides_a_choice(tmp_path, values, status):
    body = """
        gain = (sum(x[:2]) / 2 - sum(x[2:]) / 2) ** 2
        yield reals("gain", gain if gain > 0 else 0), integers("splits", x[0] != x[3] and gain > 0)
    """
    assert rulejudge.assess(column(*values), problem_file(tmp_path, body)).status == status


def test_a_rule_is_the_cure_for_an_exact_tie(tmp_path):
    path = problem_file(tmp_path, 'yield integers("place", x.index(max(x)))', WHOLE)
    assert "state the rule for ties in TIES" in rulejudge.assess(column(5, 5), path).cure


def test_a_divergent_input_has_a_cure(tmp_path):
    found = rulejudge.assess(column(50), problem_file(tmp_path, printing("math.exp(math.exp(x[0]))")))
    assert (found.status, found.cure.startswith("narrow the limits")) == ("divergent", True)


@pytest.mark.parametrize("name", ["spam", "shrunken", "overflowing"])
def test_the_quick_assessment_differs_only_in_what_it_says_of_an_unfair_input(tmp_path, name):
    overflowing = problem_file(tmp_path, printing("1 / (1 + math.exp(9 * x[0])) + 1 / (1e-9 + x[-1] ** 2)"))
    question = find_question(overflowing if name == "overflowing" else COURSE / f"{name}.py")
    are_fair = set()
    for seed in range(40):
        if not (data := draw_input(question.input, Stream(seed), 0.3, mixed=True)).violations:
            full, quick = question.assess(data), question.assess_quickly(data)
            assert quick == full if full.status == "fair" else quick.status != "fair" and full.cure
            are_fair.add(full.status == "fair")
    assert are_fair == {True, False}
