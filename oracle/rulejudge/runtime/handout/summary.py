"""What the script and the notebook say of one function question."""

from __future__ import annotations

from rulejudge.runtime.failures import Failure
from rulejudge.runtime.functions.faults import MISSING
from rulejudge.runtime.messages import prefixed
from rulejudge.runtime.wording import Wording, failure_text


def question_summary(question: str, failure: Failure | None, tests: int, say: Wording) -> str:
    """The first failure in full, unless the student has yet to start on the question."""
    if not failure:
        return prefixed(question, say("Practice tests passed: {count} of {count}.", count=tests))
    if failure.verdict == MISSING:
        return prefixed(question, say.translate(failure.message))
    if failure.message.startswith("NotImplementedError"):
        return prefixed(question, say("not written yet; some of it still raises NotImplementedError"))
    return failure_text(failure, say, is_call=True)
