"""What a prover remembers of its inputs."""

import gc
import weakref
from unittest.mock import patch

from rulejudge.problems import find_problem
from tests.oracle.define.files import column, problem_file


def test_an_input_is_costed_once_and_not_kept_alive(tmp_path):
    problem = find_problem(problem_file(tmp_path, 'yield reals("sum", sum(2 * each for each in x))'))
    prover = problem.loaded.prover
    inputs = [problem.question().load(column(*range(size))) for size in range(1, 21)]
    allowances = [prover.allowance(data) for data in inputs]
    assert allowances == sorted(set(allowances))

    with patch.object(prover.program, "run") as run:
        assert [prover.allowance(data) for data in inputs] == allowances
    run.assert_not_called()

    first = weakref.ref(inputs.pop(0))
    gc.collect()
    assert first() is None
