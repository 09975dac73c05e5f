"""What the tests of a derived pack cover besides mistakes: branches, pairs, extremes and large shapes."""

import numpy as np
import pytest

import rulejudge
from rulejudge.arithmetic.stream import Stream
from rulejudge.problems import find_question
from rulejudge.schema.degenerate import degenerate
from tests.oracle.define.files import WHOLE, column, problem_file, short_searches

MATRIX = '[Line(n=Int(3, 3)), Rows("n", a=Real(-9, 9, decimals=1, count="n"), y=Int(0, 1))]'


@pytest.fixture
def inputs_of(tmp_path, threads):
    def built(*parts, **options):
        pack = rulejudge.pack(
            tmp_path / "pack", problem_file(tmp_path, *parts, **options), seed=1, **threads
        ).pack
        return [pack.question.load(pack.input_path(test).read_text()) for test in pack.tests]

    return built


def test_a_traced_run_records_branches_equalities_and_ranges(tmp_path):
    body = 'total = 0\nfor v in x:\n    if v < 3:\n        total += v * v\nyield integers("it", total)'
    question = find_question(problem_file(tmp_path, body, WHOLE))
    trace = question.jury().trace(question.load(column(-5, 2, 3, 9)))
    assert (sorted(trace.outcomes.values()), list(trace.equalities.values())) == ([2, 2], [1])
    assert [is_less for _, is_less in trace.neighbours] == [True]
    assert sorted(trace.ranges.values()) == [[1 / 5, 1], [1, 8], [4, 25], [25, 29]]


def test_the_int32_mutant_wraps_sums_and_products(tmp_path):
    body = 'yield integers("it", [sum(x), x[0] * x[1], x[0] // 2])'
    question = find_question(problem_file(tmp_path, body, WHOLE.replace("100", "2000000000")))
    [mutant] = [each for each in question.jury().mutants() if each.name == "int32"]
    values = np.array([2 * 10**9, 2 * 10**9 - 1], dtype=np.int32)
    wrapped = [values.sum(dtype=np.int32), values.prod(dtype=np.int32), 10**9]
    assert mutant.run(question.load(column(*values))).values == wrapped


def test_degenerate_forms_include_an_identity_and_a_zero_pivot_and_stay_readable(tmp_path):
    question = find_question(problem_file(tmp_path, 'yield integers("it", y)', MATRIX, parameters="y"))
    data = question.load("3\n1 2 4 1\n3 -1 2.5 1\n-2 5 1 1\n")
    forms = [
        question.input.parse(str(degenerate(data, Stream(number)))).a.astype(float) for number in range(600)
    ]
    forms = [a for a in forms if len(a) == 3]
    assert any(a[0, 0] and (a == a[0, 0] * np.eye(3)).all() for a in forms)
    assert any(
        a[0, 0] and a[0, 0] * a[1, 1] == a[0, 1] * a[1, 0] and abs(np.linalg.det(a)) > 1 for a in forms
    )
    assert any((a == a.T).all() and a.all() for a in forms)


@pytest.mark.slow
def test_every_mode_meets_the_edge_of_its_window_and_a_radius_of_0(inputs_of):
    format = '[Line(m=Int(1, 30), mode=Int(0, 4), r=Int(0, 100)), Rows("m", x=Int(-100, 100))]'
    body = """
        near = [v for v in x if abs(v) <= r]
        yield integers("it", [len(near) + 1, [sum, len, sum, len, sum][mode](near)])
    """
    inputs = inputs_of(body, format, parameters="mode, r, x")
    assert {data.mode for data in inputs if data.r and data.r in abs(data.x)} == set(range(5))
    assert {data.mode for data in inputs if data.r == 0} == set(range(5))


def test_sizes_spread_and_large_tests_have_many_shapes(inputs_of):
    with short_searches():
        inputs = inputs_of(
            'yield integers("it", sum(x))', '[Line(m=Int(1, 5000)), Rows("m", x=Int(-1000000, 1000000))]'
        )
    assert {data.m // 1000 for data in inputs} == set(range(6))
    large = [data.x for data in inputs if data.m == 5000]
    assert max(x.sum() for x in large) > 2**31 and min(x.sum() for x in large) < -(2**31)
    assert any(len(set(x)) == 5000 for x in large) and any((np.diff(x) >= 0).all() for x in large)


@pytest.mark.slow
def test_what_pack_calls_unreached_agrees_with_verify_under_a_repair(tmp_path, threads):
    repair = 'def repair(x):\n    return {"x": [round(v) / 2 for v in x]}'
    path = problem_file(
        tmp_path,
        'require(all(2 * v == round(2 * v) for v in x), "Halves.")\nyield reals("it", x)',
        after=repair,
    )
    with short_searches():
        built = rulejudge.pack(tmp_path / "pack", path, seed=1, **threads)
    bounds = rulejudge.verify(built.pack.root, **threads).bounds
    assert "decimals of x = 2" in built.unreached
    assert built.unreached == sorted(bound for bound, tests in bounds.items() if not tests)
