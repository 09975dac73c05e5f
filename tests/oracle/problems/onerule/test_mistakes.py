from functools import cache

import pytest

import rulejudge
from absolute_error import absolute_error
from hunting.climbing import hunt
from hunting.goals import GOALS, Goal, against
from measure_guards import finest_caught
from rulejudge.arithmetic.stream import Stream
from rulejudge.diagnosis.mistakes import caught, errors_of
from rulejudge.generation.draw import draw, expand
from rulejudge.problems.onerule import QUESTION
from rulejudge.problems.onerule.guards import GUARDS
from rulejudge.problems.onerule.plain import SOLUTION, Solver
from rulejudge.problems.onerule.recipes import HARD, permuted
from rulejudge.runtime.files import sha256
from tests.students import diagnosed
from tests.support import case

CATALOGUE = {mistake.name: mistake for mistake in QUESTION.jury().mistakes}
PLAN = {planned.name: planned for planned in QUESTION.jury().plan}
DIGESTS = dict(line.split() for line in case("mistake-digests.txt").splitlines())


@cache
def drawn(name, seed=0):
    return expand(QUESTION, PLAN[name].recipe, Stream(seed))


@pytest.mark.parametrize(
    "name",
    ["sample", "two-digit-values", "mixed-400", "small-gain-62", "small-denominator-1", "error-growth-1"],
)
@pytest.mark.parametrize("solve", [Solver(), SOLUTION], ids=["solver", "solve.py"])
def test_the_plain_solver_is_right(name, solve):
    data = drawn(name)
    assert absolute_error(QUESTION.jury().solve(data, 9), solve(data)) < 1e-5


def test_solve_labels_its_output_as_the_jury_does():
    data = drawn("two-digit-values")
    answer, output = QUESTION.jury().solve(data, 9), SOLUTION(data)
    places = [(line, position) for line, row in enumerate(answer.rows) for position in range(len(row))]
    assert [output.label_at(*place) for place in places] == [answer.label_at(*place) for place in places]


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_mistake_prints_the_same_on_every_machine(name):
    inputs = QUESTION.load(case("tiny.in")), drawn("error-growth-1")
    outputs = "".join(str(CATALOGUE[name].run(data)) for data in inputs)
    assert sha256(outputs.encode())[:12] == DIGESTS[name]


@pytest.mark.parametrize(
    ("name", "logit"),
    [
        ("logit-of-1", "math.log(F[i] / (1 - F[i]))"),
        ("chances-carried", "(math.log(F[i] / (1 - F[i])) if F[i] < 1 else math.inf)"),
    ],
)
def test_a_solution_that_recovers_the_scores_from_the_chances_is_named(name, logit):
    found = diagnosed("onerule", "H[i] += ", f"H[i] = {logit} + ")
    assert [match.name for match in found.mistakes] == [name]


def test_the_recipes_for_hard_inputs_never_change():
    texts = "".join(str(drawn(name)) for name in PLAN if PLAN[name].recipe["kind"] != "drawn")
    assert sha256(texts.encode())[:16] == "2914458db1049f2f"


@pytest.mark.parametrize("name", ["divergent.in", "fragile.in", "tied.in"])
def test_no_mistake_raises_on_an_unfair_input(name):
    data = QUESTION.load(case(name))
    outputs = [str(mistake.run(data)) for mistake in CATALOGUE.values()]
    assert not [output for output in outputs if output and ("nan" in output or "inf" in output)]


def test_a_permutation_changes_the_text_but_not_the_leaves():
    data = drawn("large-leaves-1")
    other = permuted(data, Stream(1))
    assert str(other) != str(data)
    first, second = (
        [sorted(line.split()[1:]) for line in str(QUESTION.jury().solve(one, 9)).splitlines()]
        for one in (data, other)
    )
    assert first == second


def test_each_goal_has_its_inputs_in_the_plan():
    used = {planned.recipe["name"] for planned in PLAN.values() if planned.recipe["kind"] == "hard"}
    assert {path.stem for path in HARD.iterdir()} == used
    assert {name.rpartition("-")[0] for name in used} == set(GOALS)


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(path.stem for path in HARD.iterdir()))
def test_a_hard_input_is_fair_and_catches_its_targets_with_other_leaves_under_each_seed(name):
    drafts = [draw(QUESTION, seed, PLAN[name]) for seed in (1, 2)]
    first, second = (
        sorted(round(x, 3) for x in QUESTION.read_answer(draft.test).reals[1:]) for draft in drafts
    )
    assert first != second
    for draft in drafts:
        assert (
            rulejudge.assess(draft.test.input.decode()).status,
            rulejudge.validate(draft.test.input.decode()),
        ) == ("fair", [])
        assert draft.catches == {each.name for each in PLAN[name].targets(CATALOGUE.values())}


def test_the_hunt_finds_what_random_draws_miss():
    guard = [CATALOGUE["leaves-within-100"]]
    found = hunt(Goal([against("leaves-within", 3, 110)]), seed=0, seconds=60)
    text = str(found.data)
    assert (found.complete, rulejudge.validate(text), rulejudge.assess(text).status) == (True, [], "fair")
    assert caught(
        errors_of(QUESTION.overridden("0.01", None), guard, found.data, QUESTION.jury().solve(found.data, 9))
    )


def test_a_hunt_that_cannot_succeed_says_how_far_it_got():
    found = hunt(Goal([against("leaves-within", 1, 1e6)]), seed=0, seconds=0.5)
    assert not found.complete
    assert 1 < found.reached["leaves-within"] < 1400


def test_the_boundary_of_a_guard_lies_at_or_past_the_catalogue():
    tests = [(data, QUESTION.jury().solve(data, 9)) for data in [drawn("small-denominator-1")]]
    assert finest_caught(GUARDS["denominator-at-least"], tests) == (1e-8, 1e-9)
    assert finest_caught(GUARDS["decimals"], tests) == (2, 3)
