"""Drawing inputs on which the branches of `solve` go both ways.

Random values seldom suit the parameters. With a radius of 3 among points 100 apart, every point is noise.
"""

from typing import Any

from rulejudge.arithmetic.stream import Stream
from rulejudge.define import Input
from rulejudge.define.algorithm import Algorithm
from rulejudge.define.trace import Trace
from rulejudge.generation.recipes import draw_input

NARROWINGS = (1, 1, 3, 10, 30)
"""The divisors of a candidate's range of values. Each gets one, unless its recipe sets the range."""
STEPS = 30_000
"""The number of steps and characters after which no further candidate is drawn."""


def draw_balanced(kind: type[Input], traced: Algorithm, stream: Stream, **options: Any) -> Input:
    """The best of a few draws of one recipe. It may still be illegal."""
    candidates, left = [], STEPS
    for narrowing in NARROWINGS:
        narrowed: dict[str, Any] = {"narrowing": narrowing} if narrowing > 1 else {}
        data = draw_input(kind, stream, **narrowed | options)
        trace = Trace()
        run = None if data.broken_limits else traced.run(data, trace, requires=True)
        is_legal = run is not None and not run.error
        candidates.append((trace.balance() if is_legal else -1, data))
        left -= len(str(data)) + (run.steps if run else 0)
        if left < 0 or (is_legal and not trace.outcomes):
            break
    return max(candidates, key=lambda each: each[0])[1]
