from dataclasses import replace

import pytest

from rulejudge.define import Answer, Input, Int, Line, Mistake
from rulejudge.define.diagnostics import Diagnostics
from rulejudge.diagnosis.behaviours import mistakes_behind
from rulejudge.diagnosis.diagnose import diagnose
from rulejudge.exporting.autograder.mistakes import stored_matches
from rulejudge.exporting.gradescope import stored_behaviours
from rulejudge.problems import PROBLEMS, find_question
from rulejudge.runtime.answer import Test
from rulejudge.runtime.observations import Observation
from tests.students import diagnosed, fair_tests, observed
from tests.support import with_jury

ROUNDS, FEATURES, ADD = "for t in range(k):", "    for j in free:", "H[i] += w[X[i][best]]"
LEAF = "sum(r[i] for i in g) / sum(F[i] * (1 - F[i]) for i in g)"
KEEP, RETIRE = "            best = j\n", "    free.remove(best)\n"
ERROR = "sum((r[i] - a) ** 2 for i in g)"
MEAN = "        for g in groups:\n            a = sum(r[i] for i in g) / len(g)"
TALLIED = """        for v, g in enumerate(groups):
            S[v] += sum(r[i] for i in g); N[v] += len(g); a = S[v] / N[v]"""
ADD_GROUPS = """for g in groups:
                z = sum(r[i] for i in g) / sum(F[i] * (1 - F[i]) for i in g)
                for i in g: H[i] += z
"""

SLIPS = {
    "onerule": {
        "reuses-features": [RETIRE, ""],
        "errors-not-reset": [ROUNDS, f"E = [0] * n\n{ROUNDS}", "err /= m", "E[j] += err / m; err = E[j]"],
        "best-error-not-reset": ['    best_err = float("inf")\n', "", ROUNDS, f"best_err = 9\n{ROUNDS}"],
        "error-runs-on": ["        err = 0\n", "", FEATURES, f"    err = 0\n{FEATURES}"],
        "means-not-reset": [
            ROUNDS,
            f"T = [([0] * 49, [0] * 49) for _ in free]\n{ROUNDS}",
            MEAN,
            f"        S, N = T[j]\n{TALLIED}",
        ],
        "groups-not-reset": [FEATURES, f"    S, N = [0] * 49, [0] * 49\n{FEATURES}", MEAN, TALLIED],
        "sums-not-reset": [
            FEATURES,
            f"    S = [0] * 49\n{FEATURES}",
            MEAN,
            f"        N = [0] * 49\n{TALLIED}",
        ],
        "numerators-not-reset": [
            ROUNDS,
            f"S = [0] * 49\n{ROUNDS}",
            "w.append(sum(r[i] for i in g)",
            "S[len(w)] += sum(r[i] for i in g); w.append(S[len(w)]",
        ],
        "rules-added-again": [ROUNDS, f"D = [0] * m\n{ROUNDS}", ADD, "D[i] += w[X[i][best]]; H[i] += D[i]"],
        "scores-from-start": [ADD, "H[i] = h0 + w[X[i][best]]"],
        "groups-aliased": ["[[] for _ in range(s)]", "[[]] * s"],
        "scores-aliased": ["    r = [", "    H = F\n    r = ["],
        "classes-aliased": ["    r = [", "    r = y = ["],
        "removes-in-loop": [
            KEEP,
            f"{KEEP}            free.remove(j)\n",
            RETIRE,
            "    assert best is not None\n",
        ],
        "removes-used-in-loop": [
            ROUNDS,
            f"used = []\n{ROUNDS}",
            RETIRE,
            "    used.append(best + 0 * free.index(best))\n",
            FEATURES,
            f"{FEATURES}\n        if j in used: free.remove(j); continue",
        ],
        "retires-leaders": [
            FEATURES,
            "    for j in free[:]:",
            KEEP,
            f"{KEEP}            free.remove(j)\n",
            RETIRE,
            "    assert best is not None\n",
        ],
        "zero-as-no-feature": ["if err < best_err", "if not best or err < best_err"],
        "value-0-not-weighed": ["for g in groups:", "for g in groups[1:]:"],
        "features-backwards": ["            best_err = err\n", ""],
        "integer-scores": ["[h0] * m", "[int(h0)] * m", ADD, "H[i] = int(H[i] + w[X[i][best]])"],
        "means-floored": [") / len(g)", ") // len(g)"],
        "adds-every-leader": [KEEP, f"{KEEP}            {ADD_GROUPS}", ADD, "pass"],
        "adds-unfinished-leaves": [
            ADD,
            f"g = [q for q in best_groups[X[i][best]] if q <= i]; H[i] += {LEAF}",
        ],
        "residual-negated": ["y[i] - F[i]", "F[i] - y[i]"],
        "denominator-plus-1e-8": [LEAF, "sum(r[i] for i in g) / (sum(F[i] * (1 - F[i]) for i in g) + 1e-8)"],
    },
    "trees": {
        "left-sum-not-reset": [
            "                s = 0.0\n",
            "",
            "            total =",
            "            s = 0\n            total =",
        ],
        "targets-aliased": ["        r = [", "        r = y = ["],
        "zero-as-no-feature": ["if best is None:", "if best is None or not best[1]:"],
        "last-row-never-alone": ["range(1, len(o))", "range(1, len(o) - 1)"],
        "removes-in-loop": [
            "grow([i for i in ids if X[i][j] < thr]",
            "grow([ids.remove(i) or i for i in ids if X[i][j] < thr]",
            "[i for i in ids if X[i][j] >= thr]",
            "ids",
        ],
        "means-floored": ["in ids) / max", "in ids) // max"],
    },
    "covers": {
        "last-column-decides": ["if covers(s ^ 1 << j): needed = False", "needed = not covers(s ^ 1 << j)"],
        "all-covers": ["if needed:", "if True:"],
        "covers-aliased": ["found.sort()", "found = [[]] * len(found)"],
        "zero-as-no-column": ["range(1, 1 << n)", "range(2, 1 << n, 2)"],
    },
    "corrector": {
        "votes-run-over-classes": ["        v = 0\n", "", "    scores = []", "    scores, v = [], 0"],
        "class-0-as-refusal": ["scores.index(top) if", "(scores.index(top) or -1) if"],
        "query-zeros-missing": ["mask(q)", "mask([x or None for x in q])"],
    },
}


@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_right_solution_has_no_diagnosis(problem):
    assert len(observed(problem)) >= 10
    assert all(each.passed for each in observed(problem))
    assert diagnosed(problem) == ([], [])


@pytest.mark.parametrize(
    ("problem", "name"), [(problem, name) for problem in SLIPS for name in SLIPS[problem]]
)
def test_a_slip_written_apart_from_the_catalogue_is_named_alone(problem, name):
    found = diagnosed(problem, *SLIPS[problem][name])
    assert ([match.name for match in found.mistakes], found.clues) == ([name], [])


@pytest.mark.slow
@pytest.mark.parametrize(
    "problem", [pytest.param(name, marks=pytest.mark.slow if name == "onerule" else []) for name in PROBLEMS]
)
def test_the_autograder_names_the_same_from_stored_outputs(problem, tmp_path):
    question = find_question(problem)
    for test in fair_tests(problem):
        (tmp_path / f"{test.name}.json").write_text(stored_behaviours([question], test))
    catalogue = [each.name for each in question.jury().mistakes]
    for name, edits in SLIPS[problem].items():
        assert stored_matches(tmp_path, catalogue, observed(problem, *edits), question.comparator) == [name]


@pytest.mark.parametrize(
    "edits",
    [
        [RETIRE, "    if m > 30: free.remove(best)\n"],
        [RETIRE, "", "print(h0)", "print(h0 + (m == 60))"],
        ["print(h0)", "print(h0); assert m < 20"],
        ["print(h0)", "assert False"],
        ["print(h0)", "print('h0:', h0)"],
        [ERROR, "sum(abs(r[i] - a) ** 1.5 for i in g)"],
        [LEAF, "sum(r[i] for i in g) / (sum(F[i] * (1 - F[i]) for i in g) + 3e-7)"],
    ],
)
def test_a_solution_that_is_only_like_a_mistake_is_not_named(edits):
    assert not all(each.passed for each in observed("onerule", *edits))
    assert diagnosed("onerule", *edits).mistakes == []


def test_an_output_in_utf_16_is_named():
    seen = [
        each._replace(output=each.output.decode().encode("utf-16"))
        for each in observed("onerule", RETIRE, "")
    ]
    found = diagnose(find_question("onerule"), seen)
    assert [match.name for match in found.mistakes] == ["reuses-features"]


class Number(Input):
    FORMAT = (Line(x=Int(0, 99)),)
    x: int


def names(catalogue, *results, variants=lambda run, data, output: ()):
    """The right output for x is "x x". A result is x with what was printed, or with another verdict."""
    mistakes = [
        Mistake(name, "", "", lambda data, run=run: (row := run(data.x)) and Answer([row]))
        for name, run in catalogue.items()
    ]
    problem = replace(find_question("covers"), input=Number)
    problem = with_jury(problem, mistakes=mistakes, diagnostics=Diagnostics(variants=variants))
    seen = [
        Observation(
            Test("", "", b"%d" % x, b"%d %d" % (x, x)),
            *([each] if isinstance(each, str) else ["wrong answer", each]),
        )
        for x, each in results
    ]
    return [mistake.name for mistake in mistakes_behind(problem.question("0.1"), seen)]


CAPS = {f"cap-{cap}": lambda x, cap=cap: [min(x, cap), x] for cap in (5, 6)} | {"five": lambda x: [5, x]}


def test_every_test_that_ran_must_match():
    assert names(CAPS, (9, b"5 9")) == ["cap-5", "five"]
    assert names(CAPS, (9, b"5 9"), (1, "accepted")) == ["cap-5"]
    assert names(CAPS, (9, b"5 9"), (8, "accepted")) == []
    assert names(CAPS, (9, b"5 9"), (8, b"5 8"), (7, b"5 7"), (10, b"5 10"), (11, b"5 0")) == []
    assert names(CAPS, (9, b"5 9"), (8, "crash")) == []
    assert names(CAPS, (9, b"6 9"), (8, "time limit")) == ["cap-6"]


def test_only_the_settled_part_of_a_mistakes_output_must_match():
    def variants(run, data, output):
        return [Answer([[output.values[0], 0]])] if data.x == 8 else []

    assert names(CAPS, (9, b"6 9"), (8, b"6 3")) == []
    assert names(CAPS, (9, b"6 9"), (8, b"6 3"), variants=variants) == ["cap-6"]
    assert names(CAPS, (9, b"6 9"), (8, b"7 3"), variants=variants) == []
    assert names(CAPS, (8, b"6 3"), variants=variants) == []


def test_crashes_name_a_mistake_only_if_they_are_several_and_not_everywhere():
    small, never = {"small": lambda x: [x, x] if x < 5 else None}, {"never": lambda x: None}
    crashes = [(x, "crash") for x in (5, 6, 7)]
    assert names(small, (1, "accepted"), *crashes) == ["small"]
    assert names(small, (1, "accepted"), *crashes[:2]) == []
    assert names(small, (1, "accepted"), (9, "accepted"), *crashes) == []
    assert names(never, *crashes) == []
