"""The default pack: each case's name, why it exists, and its recipe."""

from typing import Any

from rulejudge.define import Case
from rulejudge.generation.cases import drawn_case, lone_row_cases, shape_cases
from rulejudge.problems.corrector.formats import Dataset


def _drawn(group: str, name: str, why: str, top: int, catches: str = "", **options: Any) -> Case:
    """A drawn case, whose values go from 0 to `top`. `y` is the number of classes."""
    return drawn_case(group, name, why, catches, **{"x": (0, top), "queries": (0, top), **options})


def _exact_tie(number: int, *classes: str, queries: str) -> Case:
    """A case with an exact tie, kept whole since about one random input in a hundred has such a tie."""
    recipe = {"kind": "given", "classes": [*classes], "queries": queries}
    return Case(
        f"exact-tie-{number}", "ties", "Equal scores that come out unequal in floating point.", recipe
    )


# fmt: off
PLAN = [
    Case("sample", "sample", "The statement's example.", {"kind": "sample"}),
    _drawn("small", "tiny", "Small enough to follow by hand.",
           m=4, n=3, t=4, y=2, top=1, catches="first-of-tied"),
    _drawn("small", "one-feature", "A cover holds all the values of its class.",
           m=6, n=1, t=5, y=2, top=7, distinct=True, catches="depth-n zeros-to-class-0 unseen-as-first"),
    _drawn("small", "three-classes", "A class is told from all the others at once.",
           m=7, n=3, t=8, y=3, top=2, catches="next-class-only classes-as-met"),
    _drawn("small", "unequal-classes", "Scores are fractions of the class.",
           m=9, n=4, t=12, y=2, top=2, ones=25, catches="class-size-ignored cover-count-ignored"),
    _drawn("small", "equal-objects", "Equal objects each have a vote.",
           m=12, n=4, t=16, y=2, top=2, repeated_rows=45, catches="drops-duplicates"),
    _drawn("small", "unseen-values", "Queries with values that no object has.",
           m=8, n=3, t=10, y=2, top=2, queries=(3, 4), catches="unseen-as-first zeros-to-class-0"),
    _drawn("small", "two-digit-values", "Values past 9, with gaps between them.",
           m=8, n=3, t=8, y=2, top=15, most_values=4, catches="ten-values"),
    _drawn("small", "constant-features", "Features that separate nothing.",
           m=6, n=4, t=6, y=2, top=2, odd_columns=50, catches="last-pair-skipped"),
    _drawn("small", "known-queries", "A training object gets its own class.",
           m=10, n=3, t=8, y=3, top=2, copied_rows=100),
    *lone_row_cases("*-without-{}-object", m=7, n=3, t=6, y=3, x=(0, 2), queries=(0, 2)),
    _drawn("limits", "least-everything", "The least m, n, t, c and p.", m=2, n=1, t=1, y=2, top=1),
    _drawn("limits", "two-objects", "Each feature in which they differ is a cover.",
           m=2, n=10, t=20, y=2, top=1, distinct=True),
    _drawn("limits", "one-object-a-class", "The most classes, on the fewest objects.",
           m=5, n=10, t=20, y=5, top=1),
    _drawn("limits", "most-values", "All the terms are in one feature.",
           m=60, n=1, t=20, y=2, top=99, most_values=20, ones=25),
    _drawn("limits", "most-pairs", "The tallest matrices, with large covers.",
           m=60, n=10, t=20, y=2, top=1),
    _drawn("limits", "most-pairs-few-features", "The tallest matrices, with short rows.",
           m=60, n=5, t=20, y=2, top=99, most_values=4),
    _drawn("limits", "most-everything", "The most m, n, t, c and p, with the greatest values.",
           m=60, n=10, t=20, y=5, top=99, x=(98, 99)),
    _drawn("limits", "many-covers", "Copied features multiply the covers.",
           m=60, n=10, t=20, y=2, top=1, equal_columns=2, opposite_columns=3, repeated_rows=60),
    *(Case(f"most-covers-{number}", "limits", "Thousands of covers a class, so cross products pass 32 bits.",
           {"kind": "opposites", "others": 30, "t": 4}, "32-bit-products") for number in (1, 2, 3)),
    _drawn("limits", "largest-cover", "One class has 19 of the only feature's 20 values.",
           m=20, n=1, t=5, y=2, top=19, distinct=True, ones=0),
    *shape_cases(Dataset),
    _drawn("random", "binary-12", "Few objects on many features.", m=12, n=10, t=20, y=2, top=1),
    _drawn("random", "ternary-20", "Three classes.", m=20, n=6, t=20, y=3, top=2),
    _drawn("random", "by-rule-30", "Classes that a few terms describe.",
           m=30, n=5, t=20, y=4, top=3, followers=40, strength=100, catches="no-single-terms"),
    _drawn("random", "duplicates-40", "Most objects are repeats.",
           m=40, n=8, t=20, y=3, top=1, repeated_rows=70, catches="drops-duplicates"),
    _drawn("random", "rare-class-40", "One class has most of the objects.",
           m=40, n=7, t=20, y=2, top=1, ones=12),
    _drawn("random", "scattered-25", "Values with gaps, some of them unseen.",
           m=25, n=4, t=20, y=3, top=19, most_values=5, catches="ten-values"),
    _drawn("random", "mixed-35", "All the traits at once.",
           m=35, n=6, t=20, y=4, top=15, most_values=3, equal_columns=1, odd_columns=15, skew=1,
           repeated_rows=30, copied_rows=15, catches="ten-values drops-duplicates"),
    *(_drawn("ties", f"shared-top-{c}", "Some classes tie, at the top or below it.",
             m=c + 3, n=5, t=20, y=c, top=1, catches="tie-never-forgotten refuses-all-equal-only")
      for c in (3, 4, 5)),
    _exact_tie(1, "100011 001110 011100", "110001 111111 111001 111110 001000",
               queries="010010 000000 101100"),
    _exact_tie(2, "110101 001110 000110", "101110 111111 001000", "000011 100001 100110 110010 101001",
               queries="101011 010101 111000"),
    _exact_tie(3, "100111 000011 100110 101101 000010", "001110 111001 000000",
               "111100 010010 001000 010101 111110 110001", queries="011011 101001 110100"),
    _exact_tie(4, "000011 110110 101001 101100 111010 011101", "001011 000100 001110 101011 100110",
               "100111 110100 001000 011100 110001", queries="100000 111111 101000"),
    *(_drawn("ties", f"close-race-{m}", "Unequal scores within a percent of each other.",
             m=m, n=9, t=20, y=3, top=1, catches="whole-percents")
      for m in (12, 14, 16)),
]
