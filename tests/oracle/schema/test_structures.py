"""Drawing, searching and shrinking keep each structure, by checks that share no code with the package."""

from collections import Counter
from fractions import Fraction
from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.recipes import draw_input
from rulejudge.generation.strategies import strategies
from rulejudge.schema.edit import mutate_cell, mutate_input, shuffle_input
from rulejudge.schema.simplify import simpler_inputs
from rulejudge.schema.structures import STRUCTURES
from rulejudge.schema.validator import InvalidInputError, validate
from tests.oracle.schema.formats import kind_of, planned_inputs, values


def is_symmetric(a):
    return a == [list(column) for column in zip(*a, strict=True)]


def has_positive_pivots(a):
    while a:
        (pivot, *top), *rest = [list(map(Fraction, row)) for row in a]
        if pivot <= 0:
            return False
        a = [[x - row[0] * y / pivot for x, y in zip(row[1:], top, strict=True)] for row in rest]
    return True


OF_VECTORS = {
    "increasing": lambda v: all(a < b for a, b in pairwise(v)),
    "distinct": lambda v: len(set(v)) == len(v),
    "permutation": lambda v: sorted(v) == list(range(len(v))),
    "probabilities": lambda v: sum(v) == 1 and min(v) >= 0,
}
OF_MATRICES = {
    "symmetric": is_symmetric,
    "positive definite": lambda a: is_symmetric(a) and has_positive_pivots(a),
    "diagonally dominant": lambda a: all(
        abs(row[i]) > sum(map(abs, row[:i] + row[i + 1 :])) for i, row in enumerate(a)
    ),
    "lower triangular": lambda a: not any(any(row[i + 1 :]) for i, row in enumerate(a)),
    "upper triangular": lambda a: not any(any(row[:i]) for i, row in enumerate(a)),
}
VECTORS = {
    "increasing": ["Int(-3, 3", "Real(0, 0.6, decimals=1", "Real(-50, 50", "Word(1, 3"],
    "distinct": ["Int(1, 7", "Real(-5, 5, decimals=2", "Word(1, 1", "Choice(*'abcdefg'"],
    "permutation": ['Int(0, "max(n - 1, 6)"'],
    "probabilities": ["Real(0, 1, decimals=3", "Real(0.1, 1, decimals=2", "Real(-2, 2", "Int(0, 1"],
}
LAYOUTS = {
    "line": 'Line(n=Int(1, 7)), Line(x={}, count="n", structure="{}"))',
    "own line": 'Line(n=Int(1, 7), x={}, count="n", structure="{}"))',
    "column": 'Line(n=Int(1, 7)), Rows("n", x={}, structure="{}"), y=Int(0, 9))',
    "rows": 'Line(n=Int(1, 7), m=Int(1, 4)), Rows("m", x={}, count="n", structure="{}"))',
    "ragged": 'Line(n=Int(1, 5)), Rows("n", k=Int(1, 7), x={}, count="k", structure="{}"))',
}
SQUARE = 'Line(n=Int(1, 7)), Rows("n", x={}, count="n", structure="{}"), y=Real(0, 1, decimals=1))'
CELLS = [
    "Real(-100, 100, decimals=2",
    "Int(-3, 3",
    "Int(0, 1",
    "Real(1, 9.5, decimals=1",
    "Int(-10**14, 10**14",
]
CASES = [
    *(
        pytest.param(f"[{layout.format(cell, name)}]", name, id=f"{name}, {where}, {cell}")
        for name, cells in VECTORS.items()
        for number, cell in enumerate(cells)
        for where, layout in LAYOUTS.items()
        if number == 0 or where in ("column", "ragged")
    ),
    *(
        pytest.param(f"[{SQUARE.format(cell, name)}]", name, id=f"{name}, {cell}")
        for name in OF_MATRICES
        for cell in CELLS
    ),
]


def square(structure, cell="Real(-100, 100, decimals=2", most=12):
    return f'[Line(n=Int(1, {most})), Rows("n", x={cell}, count="n", structure="{structure}"))]'


def has_structure(data, name):
    x = values(data)["x"]
    if name in OF_MATRICES:
        return OF_MATRICES[name](x)
    return all(map(OF_VECTORS[name], x if isinstance(x[0], list) else [x]))


def test_every_structure_has_a_check_here():
    assert {*OF_VECTORS, *OF_MATRICES} == set(STRUCTURES)


@pytest.mark.parametrize(("format", "name"), CASES)
def test_drawing_searching_and_shrinking_keep_the_structure_and_the_bounds(format, name):
    kind, stream = kind_of(format), Stream(name)
    drawn = planned_inputs(kind)
    assert [data for data in drawn if data.violations] == []
    edits = [mutate_input, mutate_input, mutate_cell, shuffle_input]
    mutated = [edits[number % 4](data, stream) for number, data in enumerate(drawn)]
    for data in [*drawn, *mutated, *islice(simpler_inputs(drawn[-2]), 60)]:
        # Only a size may pass its limits, as when a row is repeated.
        if not any(" n = " in each.message or " m = " in each.message for each in data.violations):
            assert has_structure(data, name) and not data.violations, str(data)
            validate(kind.FORMAT, str(data).encode(), sample=False)
    assert sum(str(before) != str(after) for before, after in zip(drawn, mutated, strict=True)) > 5


@pytest.mark.parametrize("name", STRUCTURES)
@settings(max_examples=10)
@given(st.data())
def test_stress_draws_the_structure(name, draws):
    format = square(name) if name in OF_MATRICES else f"[{LAYOUTS['ragged'].format(VECTORS[name][0], name)}]"
    assert has_structure(draws.draw(st.one_of(*strategies(kind_of(format)).values())), name)


@pytest.mark.parametrize("name", STRUCTURES)
def test_shrinking_ends_on_a_plain_input(name):
    format = square(name) if name in OF_MATRICES else f"[{LAYOUTS['line'].format(VECTORS[name][0], name)}]"
    data = draw_input(kind_of(format), Stream(name), reach=["n = 6"])
    for _ in range(200):
        simpler = next((each for each in simpler_inputs(data) if each.n >= 3 and not each.violations), None)
        if simpler is None:
            break
        data = simpler
    assert simpler is None and data.n == 3
    assert all(value == int(value) and abs(value) <= 3 for value in data.x.flat), str(data)


@pytest.mark.parametrize("name", STRUCTURES)
@settings(max_examples=60)
@given(st.data())
def test_the_checks_agree_with_the_definitions(name, draws):
    n = draws.draw(st.integers(1, 3))
    cells = st.sampled_from(["0", "0", "1", "2", "-1", "3"] + ["0.5"] * 2 * (name != "permutation"))
    rows = [draws.draw(st.lists(cells, min_size=n, max_size=n)) for _ in range(n)]
    if draws.draw(st.booleans()):
        rows = [[rows[max(i, j)][min(i, j)] for j in range(n)] for i in range(n)]
    kind = kind_of(square(name, "Int(-20, 20" if name == "permutation" else "Real(-9, 9, decimals=1"))
    text = f"{n}\n" + "".join(" ".join(row) + "\n" for row in rows)
    data = kind.parse(text)
    assert (not data.violations) == has_structure(data, name)
    if data.violations:
        with pytest.raises(InvalidInputError, match=name):
            validate(kind.FORMAT, text.encode(), sample=True)


def test_positive_definiteness_is_decided_exactly():
    kind, big = kind_of(square("positive definite", "Int(-10**14, 10**14")), 10**13
    assert not kind.parse(f"2\n{big} {big - 1}\n{big - 1} {big - 1}\n").violations
    # The determinant is -1, and its two products are the same float.
    [violation] = kind.parse(f"2\n{big + 1} {big}\n{big} {big - 1}\n").violations
    assert violation.fatal and violation.message == (
        'line 2: x must be "positive definite", but the determinant of its first 2 x 2 block is not positive'
    )


def test_positive_definite_matrices_are_varied_and_mostly_well_conditioned():
    kind = kind_of(square("positive definite"))
    matrices = [draw_input(kind, Stream(seed), 1, mixed=True).x.astype(float) for seed in range(1200)]
    assert set(map(len, matrices)) == set(range(1, 13))
    large = [a for a in matrices if len(a) >= 4]
    dominant = sum(OF_MATRICES["diagonally dominant"](a.tolist()) for a in large)
    decades = Counter(int(np.log10(np.linalg.cond(a))) for a in large)
    assert dominant < len(large) / 5 and sum((a < 0).any() for a in large) > len(large) / 2
    assert min(decades[0], decades[1], decades[2]) > len(large) / 20
    assert sum(count for decade, count in decades.items() if decade >= 4) < len(large) / 20


def test_bounds_spare_only_structural_zeros():
    kind = kind_of(square("lower triangular", "Int(1, 9"))
    assert not kind.parse("2\n1 0\n2 3\n").violations
    [violation] = kind.parse("2\n1 0\n0 3\n").violations
    assert violation.message == "row 2, x 0: x = 0 is outside 1..9"


def test_an_end_that_the_structure_forbids_is_no_goal():
    for least, is_goal in [(-9, False), (-8, True)]:
        inputs = planned_inputs(kind_of(square("positive definite", f"Int({least}, 9")))
        assert (f"x = {least}" in inputs[0].bounds_reached) == is_goal
        assert any(data.bounds_reached.get(f"x = {least}") for data in inputs) == is_goal


def test_a_repair_keeps_the_structure():
    repair = 'def repair(x):\n    x[0][-1] = 7\n    return {"x": x}'
    for data in planned_inputs(kind_of(square("symmetric"), repair)):
        assert data.x[0, -1] == data.x[-1, 0] == 7 and not data.violations
