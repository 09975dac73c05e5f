"""The default pack: each case's name, why it exists, and its recipe."""

from functools import partial

from rulejudge.define import Case
from rulejudge.generation.cases import drawn_case, lone_row_cases, shape_cases
from rulejudge.problems.covers.formats import Matrix

_drawn = partial(drawn_case, zero_rows=False)


def _weighted(group: str, name: str, why: str, ones: tuple[int, int], catches: str = "", **size: int) -> Case:
    return Case(name, group, why, {"kind": "weighted", "ones": list(ones), **size}, catches)


def _blocks(group: str, name: str, why: str, *shapes: tuple[int, int]) -> Case:
    return Case(name, group, why, {"kind": "blocks", "shapes": list(map(list, shapes))})


# fmt: off
PLAN = [
    Case("sample", "sample", "The statement's example.", {"kind": "sample"}),
    _drawn("small", "tiny", "Small enough to follow by hand.",
           m=4, n=6, catches="reducible-covers size-first"),
    _blocks("small", "triangle", "Each cover has two columns from one row.", (3, 2)),
    _blocks("small", "identity", "The only cover is all the columns.", (4, 1)),
    _drawn("small", "zero-row", "One row of zeros leaves no cover.",
           m=5, n=5, zero_rows=True, catches="skips-zero-rows"),
    _drawn("small", "full-column", "A cover of one column, beside larger ones.",
           m=6, n=7, odd_columns=15, catches="no-single-columns minimum-only"),
    _drawn("small", "zero-columns", "Columns of zeros keep their numbers.",
           m=6, n=9, ones=40, odd_columns=30, catches="renumbers-columns"),
    _drawn("small", "equal-rows", "Equal rows count as one.",
           m=9, n=7, repeated_rows=45, catches="drops-both-twins"),
    _drawn("small", "equal-columns", "Equal columns make covers of their own.",
           m=6, n=9, ones=40, equal_columns=3, catches="merges-equal-columns"),
    _drawn("small", "nested-rows", "Rows that contain others.",
           m=10, n=7, catches="drops-subsets"),
    _drawn("small", "two-digit-columns", "Columns past 9 sort otherwise as text.",
           m=5, n=12, ones=35, catches="order-of-text"),
    *lone_row_cases("columns-found-without-{}-row", m=6, n=7, zero_rows=False),
    _drawn("limits", "single-one", "The least matrix, with a cover.", m=1, n=1, ones=100),
    _drawn("limits", "single-zero", "The least matrix, without a cover.", m=1, n=1, ones=0, zero_rows=True),
    _drawn("limits", "one-row", "Every 1 of the only row is a cover.", m=1, n=20, ones=70),
    _drawn("limits", "one-column", "The most rows, all equal.", m=80, n=1, ones=100),
    _drawn("limits", "all-ones", "The largest matrix, with the smallest covers.", m=80, n=20, ones=100),
    _blocks("limits", "largest-cover", "One cover, of all the columns.", (20, 1)),
    _drawn("limits", "largest-without-cover", "The largest matrix, with a row of zeros.",
           m=80, n=20, ones=20, zero_rows=True, catches="skips-zero-rows"),
    _weighted("limits", "largest-sparse", "The largest matrix, with long covers.", m=80, n=20, ones=(2, 3)),
    _drawn("limits", "largest-dense", "The largest matrix, with short covers.", m=80, n=20, ones=65),
    _weighted("limits", "largest-even", "The largest matrix, near the density with the most covers.",
              m=80, n=20, ones=(6, 7)),
    *shape_cases(Matrix),
    _drawn("random", "square-10", "A square matrix.", m=10, n=10, ones=40),
    _drawn("random", "wide-6", "Few rows with many ones.", m=6, n=20, ones=35),
    _weighted("random", "graph-24", "The vertex covers of a graph.", m=24, n=16, ones=(2, 2)),
    _drawn("random", "mixed-30", "All the traits at once.", m=30, n=18, ones=35, repeated_rows=20,
           equal_columns=2, odd_columns=15,
           catches="renumbers-columns merges-equal-columns drops-both-twins"),
    _weighted("random", "uneven-40", "Rows of very unequal length.", m=40, n=17, ones=(2, 14)),
    _drawn("random", "repeats-50", "Most rows are repeats, and some columns are empty.",
           m=50, n=19, ones=30, repeated_rows=70, odd_columns=15, catches="renumbers-columns"),
    _weighted("random", "tall-65", "One row more than a machine word has bits.",
              m=65, n=14, ones=(4, 4), catches="64-rows"),
    _weighted("random", "tall-75", "Many rows on few columns.", m=75, n=11, ones=(4, 6)),
    Case("fano", "structured", "The Fano plane's covers are its own lines.", {"kind": "fano", "planes": 1}),
    Case("two-fanos", "structured", "Two Fano planes have 49 covers.", {"kind": "fano", "planes": 2}),
    Case("threshold", "structured", "Many rows with only 9 covers.", {"kind": "threshold", "n": 16}),
    _blocks("structured", "complete-graph", "Each cover lacks one column.", (13, 2)),
    _blocks("structured", "matching", "Ten disjoint pairs have 1,024 covers.", *[(2, 2)] * 10),
    _blocks("structured", "many-short", "Disjoint blocks with 6,000 covers.", (5, 4), (5, 4), (5, 4), (4, 3)),
    _blocks("structured", "many-long", "Disjoint blocks with 6,750 covers.", (6, 3), (6, 3), (6, 3), (2, 2)),
    _blocks("structured", "most-covers", "Disjoint blocks with 24,500 covers.", (6, 4), (7, 4), (7, 5)),
]
