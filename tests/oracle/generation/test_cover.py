from collections import Counter

import pytest

import rulejudge
from check_seeds import TIMES_CAUGHT, seldom_caught
from rulejudge.define.questions import Case
from rulejudge.generation.cover import greedy_cover
from rulejudge.generation.draw import Draft
from rulejudge.generation.selection import evenly_spaced, extend_plan, gap_fillers, strongest
from rulejudge.problems.onerule import QUESTION
from tests.support import with_jury


def once(goal, times):
    return int(not times)


def test_a_cover_takes_the_greatest_gain_and_stops_when_nothing_gains():
    assert list(greedy_cover(["ab", "abc", "cd", "d"], once, Counter())) == [1, 2]
    assert list(greedy_cover(["ab", "abc", "cd", "d"], once, Counter("abc"))) == [2]


def test_a_candidate_that_is_turned_down_covers_nothing_and_only_picks_are_asked_about():
    asked = []

    def accept(index):
        asked.append(index)
        return index != 1

    assert list(greedy_cover(["ab", "abc", "cd", "d"], once, Counter(), accept)) == [0, 2]
    assert asked == [1, 0, 2]


def draft(name, catches, group="small", bounds="", lazy=""):
    goals = frozenset(bounds), frozenset(lazy), frozenset(catches)
    return Draft(Case(name, group, "", {}), None, {}, {}, *goals, cost=1)


def names(drafts):
    return [one.case.name for one in drafts]


def test_a_small_pack_keeps_the_sample_and_covers_the_most_mistakes():
    drafts = [draft("sample", "", "sample"), draft("rare", "z"), draft("less", "ab"), draft("most", "abc")]
    assert names(strongest(drafts, 1)) == ["sample"]
    assert names(strongest(drafts, 2)) == ["sample", "most"]
    assert names(strongest(drafts, 3)) == ["sample", "rare", "most"]


def test_lazy_solutions_come_first_and_limits_before_second_catches():
    drafts = [draft("all", "ab"), draft("again", "ab"), draft("limit", "", bounds="m"), draft("idle", "")]
    assert names(strongest(drafts, 2)) == ["all", "limit"]
    assert names(strongest(drafts, 3)) == ["all", "again", "limit"]
    assert names(strongest([*drafts, draft("lazy", "", lazy="0")], 1)) == ["lazy"]


def test_gaps_are_filled_with_few_drafts():
    drafts = [
        draft("b", "b"),
        draft("held", "a"),
        draft("both", "b", bounds="m"),
        draft("other", "", "large"),
    ]
    assert names(gap_fillers([draft("mine", "a")], drafts, ["mistake", "bound"])) == ["both"]


def test_a_larger_plan_repeats_the_random_cases_in_their_place():
    plan = [Case(name, group, "", {}) for name, group in [("a", "random"), ("b", "random"), ("c", "real")]]
    larger = [case.name for case in extend_plan(plan, 6)]
    assert larger == ["a", "b", "a-again-1", "b-again-1", "a-again-2", "c"]
    assert extend_plan(plan, 2) == plan


def test_a_part_of_a_plan_has_both_its_ends():
    assert evenly_spaced(range(10), 4) == [0, 3, 6, 9]


@pytest.mark.slow
def test_the_survey_of_a_seed_counts_as_verify_does(tmp_path):
    problem = with_jury(QUESTION, plan=QUESTION.jury().plan[:6])
    rulejudge.pack(tmp_path, problem, seed=3, jobs=1)
    counts = {name: len(tests) for name, tests in rulejudge.verify(tmp_path, jobs=1).mistakes.items()}
    assert {0, 1, 2, 6} <= set(counts.values())
    assert seldom_caught(problem.question(), 3) == {name: n for name, n in counts.items() if n < TIMES_CAUGHT}
