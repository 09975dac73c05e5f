import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulejudge
from rulejudge.define.diagnostics import Diagnostics
from rulejudge.diagnosis.diagnose import diagnose
from rulejudge.problems import PROBLEMS, find_problem, find_question
from rulejudge.reports.translations import wording_for
from tests.students import diagnosed, fair_tests, observed
from tests.support import with_jury

ADD, SHOW = "H[i] += w[X[i][best]]", "print(best, *w)"
ENGLISH_WORD = re.compile("[A-Za-z]{3,}")

# Each has a change to the right solution, what the clues must say, and what they must not.
CASES = [
    (
        "onerule",
        [ADD, "H[i] += 0.9 * w[X[i][best]]"],
        ["No output is wrong before line 3 (round 2)", "always right in round 1", "In round 2, given"],
        ["only where"],
    ),
    (
        "onerule",
        ["(r[i] - a) ** 2", "(r[i] - a) ** 4"],
        ["chooses a wrong feature", "the leaves are right in every round", "has the least error"],
        ["only where"],
    ),
    (
        "onerule",
        ["math.log(m1 / (m - m1))", "math.log(m1 / (m - m1)) + 0.5"],
        [
            "Line 1 (the starting score)",
            "always off by +0.5",
            "right feature in every round",
            "leaves are right",
        ],
        [],
    ),
    ("onerule", [SHOW, "print(best, *(3 * x for x in w))"], ["always 3 times the right one"], []),
    ("onerule", [SHOW, "print(best, *w[1:], w[0])"], ["in another order"], ["chooses wrongly"]),
    ("onerule", ["print(h0)", "print('h0 =', h0)"], ["numbers printed are right"], ["wrong"]),
    ("onerule", [SHOW, "print(best, w)"], ["numbers printed are right"], ["wrong"]),
    ("onerule", [SHOW, "print(best, w[1:])"], [], ["numbers printed are right"]),
    ("onerule", [SHOW, "print(best, *w, 0)"], ["one leaf for each", "values. Leaves printed"], []),
    ("onerule", ["    free.remove(best)\n", ""], ["features that it has already used", " again."], []),
    (
        "onerule",
        ["[i]) for i in g))", "[i]) + 3e-8 for i in g))"],
        ["only where F is close to 0 or 1", "right feature in every round"],
        ["update of the scores"],
    ),
    (
        "onerule",
        ["print(h0)", "print(h0 + (max(map(max, X)) >= 10))"],
        ["only where the most different values of any feature is at least 1"],
        [],
    ),
    ("onerule", ["print(h0)", "print(h0); assert k == n"], ["It crashes on", "only where n > k"], ["wrong"]),
    ("onerule", ["print(h0)", "print(h0 + (hash((m, n, k, m1)) % 2))"], ["Line 1"], ["only where"]),
    (
        "trees",
        ["f[i] += a", "f[i] += 0.8 * a"],
        ["do not add up", "a leaf is not the mean", "always agrees"],
        [],
    ),
    (
        "trees",
        ["** 2 for i in range(m)", "** 4 for i in range(m)"],
        ["is not that of its own", "but it prints"],
        ["add up"],
    ),
    ("trees", ["depth < d", "depth < d + 2"], ["more leaves than the depth allows"], ["add up"]),
    ("covers", ["in columns:", "in columns[1:]:"], ["still a cover without column", "misses no"], []),
    ("covers", ["if needed:", "if needed and len(columns) != 2:"], ["Every set", "It misses the cover"], []),
    ("covers", ["for row in rows", "for row in rows[1:]"], ["not an irreducible cover"], []),
    (
        "corrector",
        ["== 1 else -1", "== 1 else 1"],
        ["only where the top score is shared", "classes score"],
        [],
    ),
    (
        "corrector",
        ["size, len(covers))", "size, 2 * len(covers))"],
        ["number of covers is wrong", "2 times"],
        [],
    ),
]


@pytest.mark.parametrize(("problem", "edits", "said", "unsaid"), CASES)
def test_the_clues_say_what_is_so_in_either_language(problem, edits, said, unsaid):
    found = diagnosed(problem, *edits, with_names=False)
    text = " ".join(clue.text for clue in found.clues)
    assert [words for words in said if words not in text] == [], text
    assert [words for words in unsaid if words in text] == [], text
    for clue in found.clues:
        russian = wording_for("ru", find_question(problem)).translate(clue.text)
        assert not ENGLISH_WORD.search(russian)
        assert sorted(re.findall("[0-9]+", russian)) == sorted(re.findall("[0-9]+", clue.text))


def test_the_clue_about_one_test_names_the_smallest_wrong_one():
    edits = ADD, "H[i] += 0.9 * w[X[i][best]]"
    *general, last = diagnosed("onerule", *edits).clues
    assert {clue.test for clue in general} == {None}
    assert last.test == next(each.test.name for each in observed("onerule", *edits) if each.is_wrong)
    assert str(last) == f"Test {last.test}: {last.text}"


@pytest.mark.parametrize("problem", ["onerule", "trees"])
@pytest.mark.parametrize("decimals", [3, 6])
def test_no_right_output_breaks_a_claim_however_it_is_rounded(problem, decimals):
    found, checks = find_question(problem), []
    for _, _, given_input, answer, _ in fair_tests(problem):
        right = found.answer.read(answer)
        lines = [[round(x, decimals) for x in row] for row in right.rows]
        checks += found.jury().diagnostics.retrace(found.load(given_input.decode()), right, lines, 0.001)
    assert len(checks) > 50
    assert [check for check in checks if not check.holds] == []


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        (
            ["(r[i] - a) ** 2", "(r[i] - a) ** 4"],
            r"All is right before round \d. There it chooses feature \d",
        ),
        (
            [ADD, "H[i] += 0.9 * w[X[i][best]]"],
            r"always right in “the starting score”.*before line 3 \(round 2\)",
        ),
        (["print(h0)", "print(h0 + (m > 45))"], "only where m is at least"),
        ([SHOW, f"{SHOW}\nprint(0)"], "the whole right answer, and then goes on"),
        ([SHOW, "print(best, *(x * 1.003 for x in w))"], "always close to the right one"),
    ],
)
def test_a_problem_without_hooks_or_mistakes_still_gets_clues(edits, words):
    bare = with_jury(
        find_problem("onerule"), mistakes=[], diagnostics=Diagnostics(), quantities=lambda data: {}
    )
    found = diagnose(bare.question(), observed("onerule", *edits))
    assert re.search(words, " ".join(clue.text for clue in found.clues))


JUNK = ["nan", "1e308", "-1e308", "1e-9999", "0", "-1", "2.5", "700", "9" * 400, "\n", "\x1b[2J", "{x}", ""]


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("problem", PROBLEMS)
@settings(max_examples=60)
@given(st.data())
def test_any_damaged_output_is_diagnosed_in_printable_words(problem, draws):
    text = str(find_question(problem).sample())
    pieces = re.split(r"(\s)", rulejudge.solve(text, problem))
    for _ in range(draws.draw(st.integers(1, 3))):
        pieces[draws.draw(st.integers(0, len(pieces) - 1))] = draws.draw(st.sampled_from(JUNK))
    found = rulejudge.diagnose(text, "".join(pieces), problem)
    assert all(clue.text.isprintable() and len(clue.text) < 400 for clue in found.clues)
