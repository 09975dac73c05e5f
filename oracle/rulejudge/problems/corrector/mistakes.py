"""The catalogue of wrong solutions, each some edits of `solve.py`."""

from pathlib import Path

from rulejudge.define import Mistake
from rulejudge.diagnosis.mistakes import catalogue
from rulejudge.problems.corrector.formats import Dataset
from rulejudge.problems.plain_solution import EditedSolution, PlainSolution

SOLUTION = PlainSolution(Path(__file__).with_name("solve.py"), Dataset)
_edited = SOLUTION.edited

MAX_REPEATS = 20_000
"""The number of covers at which a search that repeats them stops, long after its count has gone wrong."""
MAX_IRREDUCIBLE = 184_756
"""The most irreducible covers of a legal input, since no one of these sets of 20 terms contains another."""

# Several mistakes edit each of these places.
ROWS = "[a & ~b for a in own for b in others]"
COVERS = "minimum_covers(without_supersets(rows), len(bits))"
VOTES = "count_votes(covers, own, asked[q])"
SCORE = "Fraction(votes[q][k], sizes[k] * counts[k])"
DECISION = "scores.index(top) if scores.count(top) == 1 else -1"

OR_NO_COVERS = "sizes[k] * counts[k]", "sizes[k] * counts[k] or 1"
"""The edit that gives the score 0 to a class that a mistake has left without covers."""
ALL_SIZES = "range(1, most + 1)", "[most]"
"""The edit with which the search finds all the irreducible covers."""

GREEDY_COVER = """
from collections import Counter

def greedy_cover(rows, width):
    if not all(rows):
        return []
    cover, left = 0, Counter(rows)
    while left:
        best = max(range(width), key=lambda term: sum(left[row] for row in left if row >> term & 1))
        cover |= 1 << best
        left = {row: left[row] for row in left if not row & cover}
    return [cover]
"""
ONE_VALUE_A_FEATURE = """
def one_value_a_feature(covers, bits):
    features = {}
    for (feature, _), bit in bits.items():
        features[feature] = features.get(feature, 0) | bit
    for terms in features.values():
        covers = [cover for cover in covers if size_of(cover & terms) <= 1]
    least = min(map(size_of, covers), default=0)
    return [cover for cover in covers if size_of(cover) == least]
"""
NARROW_PRODUCTS = """
from functools import cmp_to_key

def wrapped(product):
    return (product + 2**31) % 2**32 - 2**31

narrow_ratio = cmp_to_key(lambda a, b: wrapped(a[0] * b[1]) - wrapped(b[0] * a[1]))
"""
VOTES_OF_A_COVER = """\
        for terms in lacking:
            if not cover & terms:
                votes += 1
"""
FRACTION_OF_A_COVER = """\
        votes += [cover & terms for terms in lacking].count(0) / len(own)
"""


def _defining(code: str) -> tuple[str, str]:
    """The edit that adds definitions for other edits to use."""
    return "def solve(", f"{code}\n\ndef solve("


def _stopping_at(count: int) -> tuple[str, str]:
    """The edit that ends the search once it has `count` covers."""
    return "if not uncovered:", f"if len(covers) == {count}:\n            return\n        if not uncovered:"


def _first_doing(*statements: str) -> EditedSolution:
    """The solution that starts by changing its input."""
    return _edited(("    bits: ", "".join(f"    {each}\n" for each in statements) + "    bits: "))


# fmt: off
MISTAKES: list[Mistake[Dataset]] = catalogue({
    "A class has a row for each of its objects with each object of any other class. The row holds the terms "
    "that the first has and the second lacks.": [
        ("either-way", "lets a term separate a pair whichever of the two holds it",
         _edited(("a & ~b", "a ^ b"))),
        ("pairs-reversed", "takes the terms that the other object has and the class's own lacks",
         _edited(("a & ~b", "b & ~a"))),
        ("next-class-only", "separates a class from the next one alone",
         _edited(("label != k", "label == (k + 1) % c"), OR_NO_COVERS)),
        ("64-rows", "loses the pairs past the 64th, as a 64-bit set of rows does",
         _edited((ROWS, f"{ROWS}[:64]"))),
        ("last-pair-skipped", "ignores a class's last pair", _edited((ROWS, f"{ROWS}[:-1]"))),
        ("first-pair-skipped", "ignores a class's first pair", _edited((ROWS, f"{ROWS}[1:]"))),
    ],
    "A cover is a set of terms. It may hold several values of a feature, and more than n terms.": [
        ("one-value-a-feature", "takes at most one value of a feature into a cover",
         _edited(_defining(ONE_VALUE_A_FEATURE), (COVERS, f"one_value_a_feature({COVERS}, bits)"),
                 ALL_SIZES, _stopping_at(MAX_IRREDUCIBLE), OR_NO_COVERS)),
        ("depth-n", "tries no cover of more than n terms",
         _edited(("(rows), len(bits))", "(rows), len(x[0]))"), OR_NO_COVERS)),
        ("no-single-terms", "misses the covers of one term",
         _edited(("return covers", "return [cover for cover in covers if size > 1]"), OR_NO_COVERS)),
    ],
    "Find every cover of the least size, each once, and let just those vote.": [
        ("greedy-cover", "builds one cover greedily",
         _edited(_defining(GREEDY_COVER), (COVERS, "greedy_cover(rows, len(bits))"))),
        ("first-cover-only", "stops at the first minimum cover",
         _edited(("return covers", "return covers[:1]"))),
        ("repeats-covers", "counts a cover once for each order in which it finds it",
         _edited(("barred |= 1 << term", "pass"), _stopping_at(MAX_REPEATS))),
        ("bars-whole-row", "takes no second term from a row that it branched on",
         _edited(("barred, room - 1", "barred | rows[first], room - 1"), OR_NO_COVERS)),
        ("all-irreducible", "counts all irreducible covers, and votes with them",
         _edited(ALL_SIZES, _stopping_at(MAX_IRREDUCIBLE))),
        ("one-cover-votes", "counts the minimum covers, but votes with one of them",
         _edited(("for cover in covers:", "for cover in covers[:1]:"), (" * counts[k]", ""))),
    ],
    "An object votes when the query holds every term of the cover that the object holds.": [
        ("equal-responses", "wants the query and the object to hold the same terms of the cover",
         _edited(("terms & ~query", "terms ^ query"))),
        ("vote-reversed", "wants the object to hold the cover's terms that the query holds",
         _edited(("terms & ~query", "query & ~terms"))),
        ("whole-cover", "wants the query to hold the whole cover", _edited(("terms & ~query", "~query"))),
        ("one-vote-a-cover", "gives a cover one vote if any object gives one",
         _edited((VOTES_OF_A_COVER, f"{VOTES_OF_A_COVER}                break\n"), ("sizes[k] * ", ""))),
        ("drops-duplicates", "lets equal objects vote once",
         _first_doing("kept = [i for i in range(len(x)) if x[i] not in x[:i]]",
                      "x, y = [x[i] for i in kept], [y[i] for i in kept]")),
    ],
    "Divide a class's votes by both its number of objects and its number of minimum covers.": [
        ("raw-votes", "compares the numbers of votes", _edited((SCORE, "votes[q][k]"))),
        ("class-size-ignored", "does not divide by the size of the class",
         _edited(("sizes[k] * counts[k]", "counts[k]"))),
        ("cover-count-ignored", "does not divide by the number of covers",
         _edited(("sizes[k] * counts[k]", "sizes[k]"))),
        ("integer-division", "divides the votes in integers",
         _edited((SCORE, "votes[q][k] // (sizes[k] * counts[k])"))),
        ("divisors-added", "divides by the sum of the class's size and its number of covers",
         _edited(("sizes[k] * counts[k]", "sizes[k] + counts[k]"))),
        ("times-covers", "multiplies by the number of covers instead of dividing",
         _edited((SCORE, "Fraction(votes[q][k] * counts[k], sizes[k])"))),
    ],
    "Compare scores exactly, by cross-multiplying in 64-bit integers.": [
        ("floats-by-cover", "adds up each cover's fraction in floating point, and tests for a tie with ==",
         _edited((VOTES_OF_A_COVER, FRACTION_OF_A_COVER), (SCORE, "votes[q][k] / counts[k]"))),
        ("floats-by-vote", "adds up each vote's weight in floating point, and tests for a tie with ==",
         _edited(("votes += 1", "votes += 1 / (len(own) * len(covers))"), (SCORE, "votes[q][k]"))),
        ("divides-twice", "divides twice in floating point, and tests for a tie with ==",
         _edited((SCORE, "votes[q][k] / sizes[k] / counts[k]"))),
        ("32-bit-products", "cross-multiplies in 32-bit integers",
         _edited(_defining(NARROW_PRODUCTS), (SCORE, "narrow_ratio((votes[q][k], sizes[k] * counts[k]))"))),
        ("whole-percents", "rounds the scores to whole percents", _edited((SCORE, f"round(100 * {SCORE})"))),
    ],
    "Print -1 exactly when two or more classes have the top score, even if that is 0.": [
        ("first-of-tied", "gives a tie to the first class", _edited((DECISION, "scores.index(top)"))),
        ("last-of-tied", "gives a tie to the last class",
         _edited((DECISION, "len(scores) - 1 - scores[::-1].index(top)"))),
        ("refuses-zeros-only", "refuses only where every score is 0",
         _edited(("scores.count(top) == 1", "top > 0"))),
        ("zeros-to-class-0", "answers 0 where every score is 0",
         _edited(("scores.count(top) == 1", "scores.count(top) == 1 or top == 0"))),
        ("tie-never-forgotten", "refuses after a tie that a later class beats",
         _edited(("scores.count(top) == 1",
                  "all(scores[k] != max(scores[:k]) for k in range(1, len(scores)))"))),
        ("refuses-all-equal-only", "refuses only where all the classes tie",
         _edited(("scores.count(top) == 1", "len(set(scores)) > 1"))),
        ("refuses-any-tie", "refuses where any two classes have equal scores, even below the top",
         _edited(("scores.count(top) == 1", "len(set(scores)) == len(scores)"))),
        ("least-score-wins", "gives the query to the class with the least score",
         _edited(("max(scores)", "min(scores)"))),
    ],
    "A term is a feature with a value of up to two digits. A query's value may occur in no object.": [
        ("ten-values", "numbers a term as 10 * feature + value",
         _edited(("list(enumerate(values))", "[10 * j + value for j, value in enumerate(values)]"),
                 OR_NO_COVERS)),
        ("feature-forgotten", "takes equal values of different features for one term",
         _edited(("list(enumerate(values))", "values"), OR_NO_COVERS)),
        ("unseen-crashes", "crashes on a value that no object has", _edited((" if term in bits}", "}"))),
        ("unseen-as-first", "reads a value that no object has as the feature's first value",
         _edited(("bits[term] for term in terms_of(values) if term in bits",
                  "bits.get(term, bits[term[0], x[0][term[0]]]) for term in terms_of(values)"))),
        ("terms-without-first-object", "lists the terms without the first object",
         _edited(("for values in x:", "for values in x[1:]:"), OR_NO_COVERS)),
        ("terms-without-last-object", "lists the terms without the last object",
         _edited(("for values in x:", "for values in x[:-1]:"), OR_NO_COVERS)),
    ],
    "Count the votes from 0 for each query and each class. [[0] * c] * t is one list, not t of them.": [
        ("votes-run-over-classes", "does not clear the votes between classes",
         _edited((VOTES, f"votes[q][k - 1] + {VOTES}"))),
        ("votes-run-over-queries", "does not clear the votes between queries",
         _edited((VOTES, f"votes[q - 1][k] + {VOTES}"))),
        ("votes-aliased", "has one list of votes for all the queries",
         _edited(("[[0] * c for _ in range(t)]", "[[0] * c] * t"))),
    ],
    "Class 0 and value 0 are like any others. Mark what is missing with None or -1, and test for that.": [
        ("class-0-as-refusal", "takes a win of class 0 for a refusal",
         _edited(("decision(scores))", "decision(scores) or -1)"))),
        ("class-0-as-no-class", "takes class 0 for no best class yet, so that it never wins",
         _edited(("decision(scores))", "decision([-1, *scores[1:]]))"))),
        ("query-zeros-missing", "takes the value 0 in a query for a missing one",
         _first_doing("queries = [[value or -1 for value in values] for values in queries]")),
    ],
    "Classes keep their numbers, and there may be more than two.": [
        ("classes-as-met", "numbers the classes in the order in which it meets them",
         _first_doing("met = list(dict.fromkeys(y))", "y = [met.index(label) for label in y]")),
        ("two-classes", "takes every class but 0 for class 1",
         _first_doing("y = [min(label, 1) for label in y]")),
        ("classes-without-first-object", "counts the classes without the first object",
         _edited(("max(y)", "max(y[1:], default=-1)"))),
        ("classes-without-last-object", "counts the classes without the last object",
         _edited(("max(y)", "max(y[:-1], default=-1)"))),
    ],
})
