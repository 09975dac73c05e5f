"""Drawing the example of a statement that has none."""

from collections.abc import Iterator
from typing import Any

from rulejudge.arithmetic.stream import Stream
from rulejudge.define import Input
from rulejudge.define.questions import Question, Status
from rulejudge.generation.recipes import draw_input

DRAWS, PLAIN_DRAWS = 600, 30
STEPS = 3_000_000


def small_fair_input(question: Question[Any], refused: list[Input]) -> Input | None:
    """The first fair draw, if there is any. The draws before it are added to `refused`."""
    for data in _draws(question):
        if not data.violations and question.assess_quickly(data).status is Status.FAIR:
            return data
        refused.append(data)
    return None


def _draws(question: Question[Any]) -> Iterator[Input]:
    """Draws for the sample: plain small inputs first, and then ever stranger and larger ones."""
    left = STEPS
    for attempt in range(DRAWS):
        plain = {"units": 99, "decimals_lost": attempt % 3}
        options: dict[str, Any] = plain if attempt < PLAIN_DRAWS else {"mixed": True}
        yield (data := draw_input(question.input, Stream("sample", attempt), attempt / DRAWS, **options))
        left -= len(str(data)) + (0 if data.broken_limits else question.jury().steps(data))
        if left < 0:
            return
