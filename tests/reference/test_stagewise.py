import doctest
from fractions import Fraction

from rulejudge_reference.stagewise import Stage, forward_stagewise, least_loss
from tests.support import ROOT


def test_each_stage_adds_its_scaled_base_and_sees_the_earlier_ones():
    def next_stage(scores, earlier):
        return Stage([stage.coefficient for stage in earlier], [1, -2], Fraction(1, len(earlier) + 1))

    steps = list(forward_stagewise([10, 0], next_stage, 3))
    assert [stage.base for stage, _ in steps] == [[], [1], [1, Fraction(1, 2)]]
    assert [scores for _, scores in steps[:2]] == [[11, -2], [Fraction(23, 2), -3]]


def test_least_loss_picks_the_base_and_the_coefficient():
    def candidates(scores):
        return (Stage(name, h, c) for name, h in (("a", [1, 0]), ("b", [0, 1])) for c in range(-5, 6))

    lower = least_loss(lambda f: abs(f[0] - 2) + abs(f[1] + 4), candidates)
    assert [(s.base, s.coefficient) for s, _ in forward_stagewise([0, 0], lower, 2)] == [("b", -4), ("a", 2)]


def test_the_manuals_example():
    failed, attempted = doctest.testfile(str(ROOT / "docs/library/stagewise.md"), module_relative=False)
    assert attempted and not failed
