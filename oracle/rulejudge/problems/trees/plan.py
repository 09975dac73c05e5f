"""The default pack: each case's name, why it exists, and its recipe."""

from dataclasses import replace
from typing import Any

from rulejudge.define import Case
from rulejudge.generation.cases import drawn_case, hard_cases, lone_row_cases, shape_cases
from rulejudge.problems.trees.formats import Dataset

WIDE, ANY_TARGET = (-1_000_000, 1_000_000), (-100, 100)
USUAL = {"x": (0, 99), "y": (-15, 15), "followers": 60, "strength": 70}
"""The usual options of a draw, with which most features say something of the target."""


def _drawn(group: str, name: str, why: str, size: tuple[int, ...], catches: str = "", **options: Any) -> Case:
    case = drawn_case(group, name, why, catches, **dict(zip("mntd", size, strict=True)), **USUAL | options)
    # Sums in the millions leave float64 few decimals, so at a tight tolerance these have no fair draw.
    return replace(case, tuned=group == "precision")


# A size is (m, n, t, d).
# fmt: off
PLAN = [
    Case("sample", "sample", "The statement's example: six stumps on ten points.", {"kind": "sample"}),
    _drawn("small", "one-stump", "One split, small enough to follow by hand.", (6, 1, 1, 1),
           x=(0, 9), decimals_lost=2),
    _drawn("small", "two-features", "A choice between features.", (8, 2, 2, 1), "last-feature-skipped",
           decimals_lost=2),
    _drawn("small", "one-feature-deep", "A feature is split again below itself.", (12, 1, 2, 3),
           "feature-used-once pairs-unsplit features-as-text", x=(0, 30), decimals_lost=2),
    _drawn("small", "neighbouring-values", "No integer lies between the values at a split.", (16, 2, 3, 2),
           "middle-rounded-down cuts-equal-values last-cut-skipped", x=(0, 4), decimals_lost=2),
    _drawn("small", "negative-values", "Negative features, and negative targets.", (16, 2, 3, 2),
           "middle-rounded-to-zero", x=(-6, 1), y=(-35, -5), decimals_lost=2),
    _drawn("small", "outliers", "The best split cuts off a single row.", (20, 3, 3, 2),
           "no-single-rows six-digits", y=ANY_TARGET, narrowing=5, outliers=4, decimals_lost=2),
    _drawn("small", "duplicate-rows", "Nodes in which no feature varies.", (24, 2, 1, 4),
           "no-split-crashes", most_values=3, decimals_lost=2),
    _drawn("small", "constant-feature", "A feature that never varies.", (20, 3, 4, 2),
           "constant-feature-stops breaks-at-constant-feature", odd_columns=30, decimals_lost=2),
    _drawn("small", "twin-features", "Splits that tie but divide the rows alike, some of them mirrored.",
           (24, 4, 4, 3), equal_columns=1, opposite_columns=1, decimals_lost=2),
    _drawn("small", "wide-values", "Features that need more than 16 bits.", (30, 3, 5, 2),
           "short-features features-as-text", x=WIDE, decimals_lost=2),
    *lone_row_cases("range-without-{}-row", m=10, n=2, t=3, d=3, x=(0, 30), y=(-15, 15), decimals_lost=2),
    _drawn("degenerate", "equal-targets", "The first root's residuals are all equal, and then all zero.",
           (12, 2, 3, 3), "stops-at-zero", y=(5, 15), most_reals=1),
    _drawn("degenerate", "zero-targets", "Nothing to fit.", (7, 2, 2, 2), "stops-at-zero", y=0),
    _drawn("degenerate", "no-feature-varies", "Every tree is a single leaf.", (9, 3, 3, 2),
           "no-split-crashes", most_values=1),
    _drawn("degenerate", "zero-gain", "After the first tree, the only split gains nothing.", (14, 1, 4, 2),
           "no-split-crashes", x=(0, 1)),
    _drawn("degenerate", "zero-gain-twins", "Mirrored splits that gain nothing, among negative values.",
           (40, 3, 3, 1), "middle-rounded-to-zero", x=(-1, 0), equal_columns=1, opposite_columns=1),
    _drawn("degenerate", "perfect-fit", "Residuals that are zero in exact arithmetic, but not in floats.",
           (60, 3, 6, 4), "stops-at-zero", most_reals=3, followers=100, strength=100),
    _drawn("degenerate", "row-a-leaf", "Every row gets a leaf of its own.", (5, 2, 3, 4),
           "stops-at-zero pairs-unsplit"),
    _drawn("degenerate", "plateau", "Many equal residuals beside unequal ones.", (120, 3, 5, 3),
           "short-features", kind="plateau", x=WIDE),
    _drawn("limits", "least-everything", "The least m, n, t and d, with whole targets.", (2, 1, 1, 1),
           "pairs-unsplit", decimals_lost=4),
    _drawn("limits", "least-rows-most-else", "Two rows, with every value at a limit.", (2, 20, 50, 4),
           "stops-at-zero pairs-unsplit", x=WIDE, y=ANY_TARGET, outliers=400),
    _drawn("limits", "most-stumps", "The most trees, of the least depth.", (300, 4, 50, 1)),
    _drawn("limits", "most-rows-one-feature", "The most rows on one line.", (2000, 1, 12, 4), x=WIDE),
    _drawn("limits", "most-rows-few-values", "Long runs of equal values.", (2000, 12, 10, 4), x=(-2, 2)),
    _drawn("limits", "most-everything", "The most m, n, t and d, with nearly all values distinct.",
           (2000, 20, 50, 4), x=WIDE, y=ANY_TARGET, narrowing=2, outliers=2, distinct=True, strength=30),
    *shape_cases(Dataset),
    _drawn("random", "noise-60", "Targets of pure noise.", (60, 4, 6, 3), "short-features",
           x=WIDE, followers=0, decimals_lost=1),
    _drawn("random", "whole-targets-100", "Targets without a point.", (100, 3, 8, 2),
           y=(-50, 50), decimals_lost=4),
    _drawn("random", "binary-150", "Features of two values.", (150, 10, 10, 3), "middle-rounded-to-zero",
           x=(-1, 0)),
    _drawn("random", "duplicates-200", "Most rows repeat another's features.", (200, 4, 1, 4),
           "no-split-crashes", most_values=2, equal_columns=1, followers=0),
    _drawn("random", "twins-250", "Half of the features repeat or mirror the rest.", (250, 8, 12, 3),
           x=(-50, 50), equal_columns=2, opposite_columns=2),
    _drawn("random", "outliers-300", "Small nodes at every depth.", (300, 5, 10, 4),
           x=WIDE, y=ANY_TARGET, narrowing=10, outliers=12),
    _drawn("random", "mixed-400", "All the traits at once.", (400, 10, 20, 3), "constant-feature-stops",
           x=(-300, 300), equal_columns=1, opposite_columns=1, odd_columns=15, repeated_rows=20, zeros=10),
    _drawn("random", "wide-500", "The most features.", (500, 20, 15, 4), x=WIDE, strength=30),
    _drawn("random", "many-trees-800", "A long run of shallow trees.", (800, 5, 40, 2),
           x=(-40_000, 40_000), clusters=5),
    _drawn("random", "deep-1200", "Deep trees on a large table.", (1200, 8, 20, 4),
           x=(-1000, 1000), y=(-80, 80)),
    *(_drawn("precision", f"small-gains-{m}", "Targets so close that no split gains much.", (m, 3, 4, 3),
             "least-gain", y=(-0.03, 0.03), followers=0) for m in (20, 40, 80)),
    *(_drawn("precision", f"large-squares-{m}", "A sum of squares in the millions, with its decimals.",
             (m, 3, 5, 2), "small-infinity single-precision six-digits", y=ANY_TARGET, followers=0)
      for m in (500, 1000, 2000)),
    *(_drawn("precision", f"offset-{offset}", "Targets far from zero, so the shortcut error cancels.",
             (600, 4, 6, 3), "single-precision", y=(offset - 1, offset + 1)) for offset in (95, -95)),
    *hard_cases("precision", "nearly-equal", "A node's residuals are far from 0, and differ by under 0.001.",
                "allclose-stops least-range least-gain-1e-6", inputs=2),
    *(_drawn("precision", f"largest-error-{n}", "Targets are at the limits, and no split explains much.",
             (2000, n, 2, 2), "infinity-1e7", x=(0, 7), y=ANY_TARGET, followers=0, outliers=20_000)
      for n in (1, 2, 3)),
    *(_drawn("precision", f"largest-sum-{limit}", "Every target is near one limit.",
             (2000, 2, 2, 2), x=(0, 7), y=targets, followers=0)
      for limit, targets in [(100, (99.5, 100)), (-100, (-100, -99.5))]),
    _drawn("precision", "largest-gain", "One split separates the targets at the two limits.",
           (2000, 1, 2, 1), kind="plateau", y=(-100, -99.5), followers=0),
    *hard_cases("precision", "overshoot", "Leaves and fitted values pass the targets' limits by far.",
                "leaves-clipped fitted-clipped", inputs=2),
]
