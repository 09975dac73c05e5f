"""The ties that a function question's tests leave out, only because it states no rule for them."""

from typing import Any

from rulejudge.arithmetic.stream import Stream
from rulejudge.define.questions import Question
from rulejudge.define.unfair_causes import STATE_THE_RULE
from rulejudge.generation.recipes import draw_input
from rulejudge.schema.traits import FEW_DECIMALS

DRAWS, POWER = 24, 0.45


def unstated_ties(question: Question[Any]) -> dict[str, str]:
    """A note, if some small draw has such a tie. A docstring may well give a rule that `ties=` does not."""
    for number in range(DRAWS):
        few: dict[str, Any] = {"units": 1 + number % 3, "most_values": 2 + number % 3, **FEW_DECIMALS}
        data = draw_input(question.input, Stream("ties", number), POWER, **few)
        if not data.violations and (found := question.assess(data)).cure == STATE_THE_RULE:
            cure = "if your docstring says how it is broken, give `@question` that sentence as `ties=`"
            return {"a tie": f"{found.reason.partition(', and if')[0]}; {cure}"}
    return {}
