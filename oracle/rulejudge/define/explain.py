"""The steps of a teacher's `solve`: a step a line of output, with the variables that led to it."""

import reprlib
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from rulejudge.arithmetic.arrays import is_array
from rulejudge.arithmetic.numbers import Number
from rulejudge.define import Input, Step
from rulejudge.define.prover import Prover
from rulejudge.runtime.answer import DEFAULT_DIGITS
from rulejudge.runtime.functions.results import result_text
from rulejudge.runtime.functions.shapes import RESULT


class _ShortRepr(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        """An integer as text, rounded if it is long. Python refuses to write out thousands of digits."""
        return super().repr_int(x, level) if abs(x) < 10**self.maxlong else f"{Decimal(x):.9e}"

    def repr_NdArray(self, x: Any, level: int) -> str:
        return self.repr1(x.tolist(), level)


SHORT = _ShortRepr()
SHORT.maxlevel, SHORT.maxlist, SHORT.maxtuple, SHORT.maxdict, SHORT.maxset = 2, 8, 8, 8, 8


def explain(prover: Prover, data: Input, significant: int = 0) -> list[Step]:
    """A step for each line of output, with the variables that have changed since the line before."""
    answer, states = prover.prove(data, DEFAULT_DIGITS, significant).answer, []
    given = data.fields()

    def watch(variables: Mapping[str, Any]) -> None:
        states.append(
            {
                name: SHORT.repr(value)
                for name, value in variables.items()
                if name not in given
                and name[0] != "_"
                and (isinstance(value, int | Number | list | tuple | dict) or is_array(value))
            }
        )

    prover.exact_run(data, DEFAULT_DIGITS, prover.allowance(data), watch)
    if not prover.source.is_program:
        return [Step(RESULT, 0, [result_text(answer.encode())], variables=states[-1])]
    # A rerun at a higher precision shows the lines again.
    states = states[-len(answer.rows) :]
    steps = []
    for line, (runs, tokens, state) in enumerate(zip(answer.lines, answer.tokens(), states, strict=True)):
        changed = {
            name: text for name, text in state.items() if not line or states[line - 1].get(name) != text
        }
        steps.append(Step(", ".join(run.label for run in runs), line, tokens, variables=changed))
    return steps
