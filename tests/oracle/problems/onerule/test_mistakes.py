from decimal import Decimal
from functools import cache

import pytest

import rulejudge
from hunting.climbing import hunt
from hunting.goals import GOALS, Goal, against
from measure_guards import finest_caught
from rulejudge.define.mistakes import caught, errors_of
from rulejudge.numerics.digits import DEFAULT_TOLERANCE
from rulejudge.numerics.stream import Stream
from rulejudge.packs.manifest import sha256
from rulejudge.problems.onerule import PROBLEM
from rulejudge.problems.onerule.guards import GUARDS
from rulejudge.problems.onerule.plain import Solver
from rulejudge.problems.onerule.recipes import HARD, permuted
from tests.support import case

CATALOGUE = {mistake.name: mistake for mistake in PROBLEM.jury().mistakes}
PLAN = {planned.name: planned for planned in PROBLEM.jury().plan}
DIGESTS = dict(line.split() for line in case("mistake-digests.txt").splitlines())
# Most are moved by ten tolerances or more. The others are at the boundary of what a fair test can show.
EXPOSED = {
    "faint": {"denominator-plus-1e-15": 10, "denominator-at-least-1e-13": 10},
    "sunk": {"chances-above-1e-15": 10, "exponents-above-minus-36": 2, "weight-at-least-1e-16": 1},
    "risen": {"chances-short-of-1-by-1e-12": 10, "exponents-below-30": 1},
    "leaps": {"leaves-above-minus-500": 10, "leaves-below-500": 10},
    "swings": {"scores-above-minus-100": 10, "scores-below-100": 10, "best-error-starts-at-0.5": 10},
    "lever": {"first-score-rounded-to-1e-9": 1, "float32-start": 10, "float32-leaves": 10},
    "settled": {"stops-at-error-1e-18": 10, "stops-at-residuals-1e-8": 10},
}


@cache
def drawn(name, seed=0):
    return PROBLEM.expand(PLAN[name].recipe, Stream(seed))


@pytest.mark.parametrize(
    "name", ["sample", "two-digit-values", "mixed-400", "idle-102", "faint-1", "lever-1"]
)
def test_the_plain_solver_is_right(name):
    data = drawn(name)
    assert PROBLEM.jury().solve(data, 9).error_of(Solver()(data)) < 1e-5


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_mistake_prints_the_same_on_every_machine(name):
    outputs = "".join(str(CATALOGUE[name].run(drawn(planned))) for planned in ("tiny", "lever-1"))
    assert sha256(outputs.encode())[:12] == DIGESTS[name]


def test_the_recipes_for_hard_inputs_never_change():
    texts = "".join(str(drawn(name)) for name in PLAN if PLAN[name].recipe["kind"] != "random")
    assert sha256(texts.encode())[:16] == "8a29ad6140a16f83"


@pytest.mark.parametrize("name", ["divergent.in", "fragile.in", "tied.in"])
def test_no_mistake_raises_on_an_unfair_input(name):
    data = PROBLEM.load(case(name))
    outputs = [str(mistake.run(data)) for mistake in CATALOGUE.values()]
    assert not [output for output in outputs if output and ("nan" in output or "inf" in output)]


def test_a_permutation_changes_the_text_but_not_the_leaves():
    data = drawn("leaps-1")
    other = permuted(data, Stream(1))
    assert str(other) != str(data)
    first, second = (
        [sorted(line.split()[1:]) for line in str(PROBLEM.jury().solve(one, 9)).splitlines()]
        for one in (data, other)
    )
    assert first == second


def test_each_goal_has_its_inputs_in_the_plan():
    names = {f"{goal}-{number}" for goal in GOALS for number in (1, 2, 3)}
    assert {path.stem for path in HARD.iterdir()} == names <= set(PLAN)


@pytest.mark.parametrize("name", sorted(path.stem for path in HARD.iterdir()))
def test_a_hard_input_is_legal_and_fair_and_exposes_its_family(name):
    data = drawn(name, seed=name)
    assessment = PROBLEM.assess(data, DEFAULT_TOLERANCE, 9)
    assert (assessment.status, data.violations) == ("fair", [])
    goal = name.rpartition("-")[0]
    if goal == "races":
        assert min(step.gap for step in assessment.steps) < 1e-12
    for mistake, tolerances in EXPOSED.get(goal, {}).items():
        assert assessment.answer.error_of(CATALOGUE[mistake].run(data)) > tolerances * 1e-3, mistake


def test_the_hunt_finds_what_random_draws_miss():
    guard = [CATALOGUE["leaves-within-100"]]
    found = hunt(Goal([against("leaves-within", 3, 110)]), seed=0, seconds=60)
    text = str(found.data)
    assert (found.complete, rulejudge.validate(text), rulejudge.assess(text).status) == (True, [], "fair")
    assert caught(errors_of(guard, found.data, PROBLEM.jury().solve(found.data, 9)), Decimal("0.01"))


def test_a_hunt_that_cannot_succeed_says_how_far_it_got():
    found = hunt(Goal([against("leaves-within", 1, 1e6)]), seed=0, seconds=0.5)
    assert not found.complete
    assert 1 < found.reached["leaves-within"] < 1400


def test_the_boundary_of_a_guard_lies_at_or_past_the_catalogue():
    tests = [(data, PROBLEM.jury().solve(data, 9)) for data in [drawn("faint-1")]]
    assert finest_caught(GUARDS["denominator-at-least"], tests) == (1e-13, 1e-14)
    assert finest_caught(GUARDS["decimals"], tests) == (2, 3)
