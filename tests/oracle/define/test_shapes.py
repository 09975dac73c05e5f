from itertools import product

import pytest

from rulejudge.define.shapes import orders_reached
from rulejudge.numerics.digits import DEFAULT_TOLERANCE
from rulejudge.packs.drawing import draw
from rulejudge.problems import PROBLEMS, find_problem


def test_only_the_orders_that_the_limits_allow_are_wanted():
    every = {f"{a} {sign} {b}" for (a, b), sign in product(["mn", "mk", "ms", "nk", "ns", "ks"], "<=>")}
    assert every - set(orders_reached(find_problem("onerule").sample())) == {"n < k", "m < s"}


@pytest.mark.parametrize("name", PROBLEMS)
def test_fair_tests_reach_every_order(name):
    problem = find_problem(name)
    cases = [case for case in problem.jury().plan if case.recipe["kind"] == "shape"]
    reached = {order for case in cases for order in draw(problem, 5, DEFAULT_TOLERANCE, case).bounds}
    assert set(orders_reached(problem.sample())) <= reached
