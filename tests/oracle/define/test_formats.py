"""Whatever format the checks let through, all that is derived from it works."""

from itertools import islice

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.draw import expand
from rulejudge.generation.strategies import strategies
from rulejudge.problems.from_file import derive
from rulejudge.runtime.errors import ProblemFileError
from rulejudge.schema import validator
from rulejudge.schema.edit import mutate_input
from rulejudge.schema.shapes import orders_reached
from rulejudge.schema.simplify import simpler_inputs
from tests.oracle.define.files import HEAD

SCALARS = [
    "Int(1, 6)",
    "Int(0, 1)",
    "Int(-5, 5)",
    "Int(0, 4)",
    'Int(1, "m")',
    'Int("m / 2", "m + 3")',
    "Int(3, 3)",
]
SCALARS += [
    "Real(0.01, 0.5, decimals=2)",
    "Real(-1, 1)",
    'Real(0, "m / 3", decimals=1)',
    "Real(0, 9, decimals=0)",
]
SCALARS += ['Choice("a", 2, 0.5, True)', "Word(1, 4)", 'Word("m", "m")']
CELLS = [*SCALARS, "Category(2, 2)", "Category(1, 4)", 'Category(2, "m")', "Int(-10**14, 10**14)"]
COUNTS = ['"m"', '"m - 1"', '"2 * m"', '"f0"', "2", '"ceil(m / 2)"']


@st.composite
def formats(draw):
    parts, names = [f"Line(m=Int(2, 7), f0={draw(st.sampled_from(SCALARS))})"], iter(range(1, 99))
    for _ in range(draw(st.integers(0, 3))):
        is_line, fields = draw(st.booleans()), []
        for _ in range(draw(st.integers(1, 2))):
            kind = draw(st.sampled_from(SCALARS if is_line else CELLS))
            count = draw(st.none() | st.sampled_from([*COUNTS, "own"]))
            if count == "own":
                count = f'"f{(number := next(names))}"'
                fields.append(f"f{number}=Int(0, 3)")
            fields.append(f"f{next(names)}={kind[:-1]}{f', count={count}' if count else ''})")
        head = "Line(" if is_line else f"Rows({draw(st.sampled_from(COUNTS))}, "
        parts.append(f"{head}{', '.join(fields)})")
    return f"[{', '.join(parts)}]"


@pytest.mark.slow
@settings(max_examples=15)
@given(formats(), st.data())
def test_drawn_varied_and_shrunk_inputs_survive_their_text(format, draws):
    source = f'{HEAD}INPUT = {format}\ndef solve(**fields):\n    yield integers("it", len(fields))\n'
    try:
        problem = derive("task", "task.py", source.encode(), ())
    except ProblemFileError:
        assume(False)
    stream = Stream(draws.draw(st.integers(0, 99)))
    inputs = [expand(problem.question(), case.recipe, stream) for case in problem.question().jury().plan]
    legal = [data for data in inputs if not data.violations]
    assert len(legal) > len(inputs) / 2
    inputs = [*legal, *(mutate_input(data, stream) for data in legal), *islice(simpler_inputs(legal[-1]), 30)]
    inputs.append(draws.draw(st.one_of(*strategies(problem.question().input).values())))
    for data in (data for data in inputs if not data.violations):
        again = problem.question().input.parse(text := str(data))
        assert (str(again), again.violations, orders_reached(again)) == (text, [], orders_reached(data))
        validator.validate(problem.question().input.FORMAT, text.encode(), sample=False)
