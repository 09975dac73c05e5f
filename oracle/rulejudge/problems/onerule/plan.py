"""The default pack: each case's name, why it exists, and its recipe."""

from rulejudge.problem import Case


def _drawn(group: str, name: str, why: str, s: tuple[int, int], **options: int) -> Case:
    return Case(name, group, why, {"kind": "random", "s_least": s[0], "s_most": s[1], **options})


# fmt: off
SAMPLE = [Case("sample", "sample", "The statement's example, which is below its limits.", {"kind": "sample"})]

SMALL = [
    _drawn("small", "tiny", "Small enough to follow by hand.",
           m=12, n=5, k=4, s=(3, 3), ones_percent=42),
    _drawn("small", "balanced", "Equal classes start every score at exactly 0.",
           m=16, n=5, k=5, s=(3, 4)),
    _drawn("small", "more-zeros", "A negative starting score.",
           m=20, n=6, k=5, s=(3, 4), ones_percent=30),
    _drawn("small", "more-ones", "A positive starting score.",
           m=20, n=6, k=6, s=(3, 4), ones_percent=70),
    _drawn("small", "singletons", "Groups of one row.",
           m=24, n=6, k=6, s=(4, 7), singletons=3),
    _drawn("small", "own-s", "Each feature has its own number of values.",
           m=30, n=6, k=5, s=(3, 9), ones_percent=60),
    _drawn("small", "one-strong-feature", "A used feature would win again.",
           m=36, n=8, k=6, s=(3, 5), informative=1, strength=90),
    _drawn("small", "two-digit-values", "Values past 9 sort otherwise as text.",
           m=40, n=5, k=4, s=(11, 14), ones_percent=45),
    _drawn("small", "duplicate-rows", "Repeated rows count each time.",
           m=40, n=6, k=5, s=(3, 5), duplicate_rows_percent=50),
    _drawn("small", "skewed", "Groups of very unequal size.",
           m=40, n=7, k=6, s=(3, 6), skew=2),
    _drawn("small", "two-digit-features", "Feature numbers past 9.",
           m=60, n=12, k=11, s=(3, 5), ones_percent=40),
]

LIMITS = [
    _drawn("limits", "least-everything", "The least m, n, k and s.",
           m=10, n=5, k=4, s=(3, 3), ones_percent=40),
    _drawn("limits", "least-rows", "The least m, with k = n.",
           m=10, n=5, k=5, s=(3, 5), ones_percent=60),
    _drawn("limits", "most-values-few-rows", "The most values, on few rows.",
           m=70, n=5, k=4, s=(3, 49)),
    _drawn("limits", "most-features-few-rows", "The most features, with the least k for them.",
           m=150, n=60, k=45, s=(3, 4)),
    _drawn("limits", "most-rows-least-features", "The most rows, with the fewest features.",
           m=1750, n=5, k=5, s=(3, 49), ones_percent=35),
    _drawn("limits", "most-rows-least-values", "The largest groups.",
           m=1750, n=8, k=6, s=(3, 3), informative=2),
    _drawn("limits", "largest-least-rounds", "The largest table, with the least k.",
           m=1750, n=60, k=45, s=(3, 49), ones_percent=60),
    _drawn("limits", "most-everything", "The most m, n, k and s.",
           m=1750, n=60, k=60, s=(49, 49), ones_percent=45),
]

RANDOM = [
    _drawn("random", "uniform-100", "Uniform noise.",
           m=100, n=10, k=8, s=(3, 10), ones_percent=45),
    _drawn("random", "skewed-120", "Skewed values.",
           m=120, n=9, k=9, s=(3, 12), skew=1, ones_percent=55),
    _drawn("random", "informative-150", "Some features follow the class.",
           m=150, n=12, k=10, s=(3, 8), informative=4),
    _drawn("random", "correlated-200", "Features that nearly repeat others.",
           m=200, n=14, k=12, s=(4, 8), correlated=6, strength=90),
    _drawn("random", "duplicates-200", "Most rows are repeats.",
           m=200, n=8, k=7, s=(3, 6), duplicate_rows_percent=70),
    _drawn("random", "singletons-250", "Many groups of one row.",
           m=250, n=10, k=10, s=(5, 25), singletons=4),
    _drawn("random", "rare-ones-300", "Few rows of class 1.",
           m=300, n=8, k=7, s=(3, 6), ones_percent=8),
    _drawn("random", "rare-zeros-300", "Few rows of class 0.",
           m=300, n=8, k=8, s=(3, 6), ones_percent=92),
    _drawn("random", "mixed-400", "All the traits at once.",
           m=400, n=18, k=16, s=(3, 20), informative=3, correlated=3, singletons=2, skew=1,
           duplicate_rows_percent=10, ones_percent=40),
    _drawn("random", "wide-500", "Many rounds.",
           m=500, n=40, k=35, s=(3, 10), ones_percent=55),
    _drawn("random", "skewed-800", "Skewed values, unequal classes.",
           m=800, n=16, k=13, s=(3, 30), skew=2, ones_percent=30),
    _drawn("random", "correlated-1000", "Close races between near copies.",
           m=1000, n=20, k=18, s=(5, 9), correlated=12, strength=98),
    _drawn("random", "rare-ones-1200", "A rare class in a large table.",
           m=1200, n=12, k=10, s=(3, 8), ones_percent=3),
    _drawn("random", "rare-zeros-1500", "A rare class in a large table.",
           m=1500, n=10, k=9, s=(3, 8), ones_percent=97),
]

REAL = [
    Case(f"tic-tac-toe-{k}", "real", "80% of the tic-tac-toe end boards, whose symmetry makes close races.",
         {"kind": "tic-tac-toe", "percent": 80, "k": k})
    for k in (7, 8, 9)
]

PRECISION = [
    _drawn("precision", f"separable-{k}-{percent}", "Scores grow by about 1 a round, so F(1-F) shrinks.",
           m=60, n=k, k=k, s=(4, 12), informative=k // 2, strength=90, ones_percent=percent)
    for k in (10, 12, 14, 16) for percent in (35, 65)
]
# fmt: on


def plan() -> list[Case]:
    return [*SAMPLE, *SMALL, *LIMITS, *RANDOM, *REAL, *PRECISION]
