"""The planned cases, against solutions that share nothing with the reference."""

from collections import Counter
from decimal import Decimal
from fractions import Fraction
from functools import cache

import pytest
from sklearn.ensemble import GradientBoostingRegressor

import rulejudge
from absolute_error import absolute_error
from example_programs import example_folder
from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.draw import draw, expand
from rulejudge.generation.kill_matrix import with_catches
from rulejudge.problems.trees import QUESTION, exact
from rulejudge.problems.trees.bounds import bounds
from rulejudge.problems.trees.plain import SOLUTION, Solver
from tests.oracle.problems.trees.spellings import SPELLINGS, Shape
from tests.programs import needs

SOLUTIONS = example_folder(QUESTION.name)
TOOLS = {".py": "python3", ".cpp": "g++", ".go": "go", ".js": "node"}


@cache
def drafts(seed):
    """The quick cases."""

    def is_quick(case):
        data = expand(QUESTION, case.recipe, Stream())
        return data.m * data.t <= 2000 or case.group == "precision"

    cases = filter(is_quick, QUESTION.jury().plan)
    return [draw(QUESTION, seed, case) for case in cases]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [2, 3])
def test_scikit_learn_fits_the_same_values(seed):
    for draft in drafts(seed):
        data = QUESTION.input.parse(draft.test.input.decode())
        witness = GradientBoostingRegressor(
            init="zero", learning_rate=1, n_estimators=data.t, max_depth=data.d, random_state=seed
        ).fit(data.columns.T, data.floats)
        fitted = list(map(float, draft.test.answer.splitlines()[-1].split()))
        assert witness.predict(data.columns.T) == pytest.approx(fitted, abs=1e-8), draft.case.name


@pytest.mark.parametrize("seed", [2, 3])
def test_three_cases_catch_each_mistake_among_the_quick(seed, threads):
    wanted = {mistake.name: 3 for mistake in QUESTION.jury().mistakes}
    tried = with_catches(QUESTION, drafts(seed), wanted, threads["executor"])
    catches = Counter(name for draft in tried for name in draft.catches)
    assert [mistake.name for mistake in QUESTION.jury().mistakes if catches[mistake.name] < 3] == []


@pytest.mark.parametrize("name", SPELLINGS)
def test_no_spelling_exceeds_the_bound(name):
    for draft in drafts(2):
        model = exact.fit(data := QUESTION.input.parse(draft.test.input.decode()))
        contested = [[node for node in tree.nodes if node.runner_up] for tree in model.trees]
        shapes = [Shape.of(data, *each) for each in zip(model.trees, contested, strict=True)]
        steps = zip(
            SPELLINGS[name].run(data, shapes), bounds(data, model), model.errors, contested, strict=True
        )
        for (errors, squares, fitted), bound, true_squares, nodes in steps:
            assert abs(Fraction(squares) - true_squares) <= bound.squares_error, draft.case.name
            for node, lead in zip(nodes, errors[1::2] - errors[::2], strict=True):
                gap = node.gain(node.best[0]) - node.gain(node.runner_up)
                assert abs(Fraction(lead) - gap) <= bound.lead_errors[node.path], draft.case.name
            last = fitted, bound.fitted_error
        truth = exact.answer(model, 30).rows[-1]
        assert max(abs(Decimal(x) - y) for x, y in zip(last[0], truth, strict=True)) <= last[1]


def deviation(found, answer):
    return absolute_error(QUESTION.answer.read(answer), found)


def test_the_solver_that_the_mistakes_vary_is_right():
    for draft in drafts(2):
        assert (
            deviation(Solver()(QUESTION.input.parse(draft.test.input.decode())), draft.test.answer) < 1e-6
        ), draft.case.name


def test_the_plain_solution_gives_the_references_values_and_labels():
    for draft in drafts(2):
        found = SOLUTION(QUESTION.input.parse(draft.test.input.decode()))
        assert deviation(found, draft.test.answer) < 1e-6, draft.case.name
        answer = QUESTION.answer.read(draft.test.answer)
        places = [(line, position) for line, row in enumerate(answer.rows) for position in range(len(row))]
        assert [found.label_at(*place) for place in places] == [answer.label_at(*place) for place in places]


@pytest.mark.slow
def test_the_plain_solution_ends_within_the_step_limit_on_the_largest_input():
    (case,) = (case for case in QUESTION.jury().plan if case.name == "most-everything")
    assert SOLUTION(expand(QUESTION, case.recipe, Stream())) is not None


def test_more_bits_bring_the_rounded_solution_to_the_answer():
    for draft in drafts(2)[:20]:
        data = QUESTION.input.parse(draft.test.input.decode())
        assert deviation(QUESTION.jury().solve_rounded(data, 53, 1), draft.test.answer) < 1e-8, (
            draft.case.name
        )
    sample = drafts(2)[0]
    assert (
        deviation(
            QUESTION.jury().solve_rounded(QUESTION.input.parse(sample.test.input.decode()), 8, None),
            sample.test.answer,
        )
        > 1e-3
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [
        pytest.param(p, marks=needs("bwrap", TOOLS[p.suffix]), id=p.name)
        for p in sorted(SOLUTIONS.glob("*/*.*"))
    ],
)
def test_each_example_solution_gets_its_folders_verdict(path, small_pack_of):
    (grade,) = rulejudge.judge(small_pack_of("trees"), path, jobs=1).grades
    assert grade.verdict == path.parent.name.replace("_", " ")
