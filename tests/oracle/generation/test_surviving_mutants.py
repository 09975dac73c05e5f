"""Which mutants that pass a set of tests are listed, and in what order."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from rulejudge.define.questions import Status
from rulejudge.diagnosis.mistakes import caught, errors_of
from rulejudge.generation import surviving_mutants as module
from rulejudge.generation.surviving_mutants import MOST_LISTED, surviving_mutants
from rulejudge.problems import find_problem
from rulejudge.runtime import answer
from rulejudge.workers import no_progress
from tests.oracle.define.files import COURSE, WHOLE, column, problem_file

ABSOLUTE_SUM = 'yield integers("it", sum(abs(value) for value in x) + 0 * m)'
WITHOUT_ABS = re.compile(r"sum\(+value for value in x\)")


@pytest.fixture(autouse=True)
def short_budgets(monkeypatch):
    monkeypatch.setattr(module, "SEARCH_STEPS", 1_500_000)


def listed(question, texts, jobs=1):
    inputs = map(question.load, texts)
    tests = [answer.Test.of(data, question.assess(data).answer) for data in inputs]
    with ThreadPoolExecutor(jobs) as workers:
        return surviving_mutants(question, tests, 1, workers, no_progress)


def question_of(*arguments):
    return find_problem(problem_file(*arguments)).question()


def test_only_the_wrong_mutants_are_listed_among_the_right_ones(tmp_path):
    question = question_of(tmp_path, ABSOLUTE_SUM, WHOLE)
    gaps = listed(question, [column(1, 2, 2, 7), column(5)])
    assert gaps and all(gap.is_gap and WITHOUT_ABS.search(gap.change) for gap in gaps)
    assert listed(question, [column(1, 2, 2, 7), *(gap.input for gap in gaps)]) == []


def test_a_mutant_that_only_a_costly_test_catches_is_not_listed(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "TRYING_STEPS", 100)
    question = question_of(tmp_path, ABSOLUTE_SUM, WHOLE)
    assert listed(question, [column(1, 2, 2, 7), column(*range(70, 100))]) != []
    assert listed(question, [column(1, 2, 2, 7), column(*range(-100, -71), 99)]) == []


def test_rounding_and_errors_far_below_the_tolerance_are_no_gaps(tmp_path):
    question = question_of(tmp_path, 'yield reals("it", [sum(x) / 7])')
    tests = [column("1.11", "1.11", "-2.53", 9), column(*[-100] * 30), column(*[99] * 30)]
    assert any("round(sum(x) / 7, 4)" in each.change for each in question.jury().all_mutants())
    assert listed(question, tests) == []


def test_a_mutant_that_differs_only_on_unfair_inputs_is_no_gap(tmp_path):
    body = """
        best = 0
        for place in range(m):
            if x[place] / 3 > x[best] / 3:
                best = place
        yield integers("place", best)
    """
    question = question_of(tmp_path, body)
    assert any(">=" in each.change for each in question.jury().all_mutants())
    assert not any(">=" in each.change for each in listed(question, [column(1, 5, 2), column(3, 1, 4)]))


def test_a_near_miss_comes_after_the_gaps(tmp_path):
    question = question_of(tmp_path, 'yield reals("it", [abs(x[0]), 16 * (m / 7)])')
    found = listed(question, [column(*[2] * 7), column(*[3] * 14)])
    assert found[0].is_gap and not found[-1].is_gap
    assert "round(m / 7, 4)" in found[-1].change and 0.5 < found[-1].error < 1


def test_weak_tests_give_a_short_list_of_distinct_gaps_whatever_the_jobs():
    question = find_problem(COURSE / "metrics.py").question()
    found = listed(question, ["2 0.5 1\n0.9 1\n0.1 0\n"])
    assert 1 < len(found) <= MOST_LISTED
    mutants = {each.name: each for each in question.jury().all_mutants()}
    for place, gap in enumerate(found):
        data = question.load(gap.input)
        assessment = question.assess(data)
        assert (data.violations, assessment.status) == ([], Status.FAIR)
        this_and_later = [mutants[each.name] for each in found[place:]]
        assert caught(errors_of(question, this_and_later, data, assessment.answer)) == {gap.name}
    assert listed(question, ["2 0.5 1\n0.9 1\n0.1 0\n"], jobs=3) == found
