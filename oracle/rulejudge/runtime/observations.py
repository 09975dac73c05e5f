"""What a submission did on a test, as far as a diagnosis needs it."""

from typing import NamedTuple

from rulejudge.runtime import comparator
from rulejudge.runtime.answer import Test

CRASH = "crash"
TIME_LIMIT = "time limit"


class Observation(NamedTuple):
    """What a submission did on one fair test."""

    test: Test
    """The test. It has no name if it is the only one, which no clue need then name."""
    verdict: str
    output: bytes = b""
    """The output. It is needed only where it is wrong, or is what was printed before a crash."""
    is_cut: bool = False
    """Whether the output was too long to keep whole."""

    @property
    def passed(self) -> bool:
        return self.verdict == comparator.ACCEPTED

    @property
    def is_wrong(self) -> bool:
        return self.verdict in (comparator.WRONG_ANSWER, comparator.BAD_FORMAT)

    @property
    def crashed(self) -> bool:
        return self.verdict == CRASH


def observe(test: Test, verdict: str, output: bytes = b"") -> Observation:
    """An observation with any flood of output cut, since no mistake prints much more than the answer."""
    most = 8 * len(test.answer) + 2**18
    return Observation(test, verdict, output[:most], len(output) > most)
