"""A notebook's cell that runs one question's practice tests on the definitions in the kernel."""

from __future__ import annotations

import io
import traceback
from collections.abc import Mapping
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from rulejudge.runtime.answer import Test
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.failures import Ending
from rulejudge.runtime.functions.calls import SCENARIO_FILE, Call, MissingName, run_call
from rulejudge.runtime.functions.faults import CRASH, MISSING
from rulejudge.runtime.functions.results import encode_result
from rulejudge.runtime.handout.config import HandoutConfig
from rulejudge.runtime.handout.summary import question_summary
from rulejudge.runtime.messages import Message
from rulejudge.runtime.observations import TIME_LIMIT
from rulejudge.runtime.shipped_questions import question_for
from rulejudge.runtime.wording import excerpt

MAX_PRINTED_CHARS = 10_000
FRAMES_SHOWN = 6
RUNTIME = str(Path(__file__).parents[1])


class Printed(io.StringIO):
    """The start of what a call prints. An endless loop may print too."""

    def write(self, text: str) -> int:
        super().write(text[: MAX_PRINTED_CHARS - self.tell()])
        return len(text)


def main(folder: str, question: str, names: Mapping[str, Any]) -> None:
    """Print the first failure, or that there is none. It raises nothing, so "Run all" goes on."""
    config = HandoutConfig.read(Path(folder))
    say = config.wording
    try:
        tests = [Test.read(Path(folder, "tests"), name) for name in config.tests_of(question)]
    except InputError as error:
        print(say.translate(error.message))
        return
    failure, printed = None, Printed()
    for test in tests:
        shipped, printed = question_for(config.questions, test), Printed()
        assert shipped.call
        with redirect_stdout(printed), redirect_stderr(printed):
            ending = _ending(shipped.call, names, test.input)
        if failure := shipped.failure(test, ending):
            break
    print(question_summary(question, failure, len(tests), say))
    if failure and printed.getvalue().strip():
        print("", say("Your code printed:"), excerpt(printed.getvalue()), sep="\n")


def _ending(call: Call, names: Mapping[str, Any], given: bytes) -> Ending:
    try:
        return Ending(encode_result(run_call(call, names, given)))
    except MissingName as error:
        return Ending(b"", MISSING, Message("{fault}; run the cell that defines it", fault=error.message))
    except KeyboardInterrupt as error:  # This is how a student stops an endless loop.
        return Ending(b"", TIME_LIMIT, Message("the call was interrupted"), _traceback(error))
    except (Exception, SystemExit) as error:
        return Ending(b"", CRASH, _summary(error), _traceback(error))


def _summary(error: BaseException) -> str:
    return " ".join(excerpt("".join(traceback.format_exception_only(type(error), error))).split())


def _traceback(error: BaseException) -> str:
    """The last frames that are the student's own, and not ours or a library's."""
    frames = [
        f"line {frame.lineno}, in {frame.name}\n    {frame.line}"
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((RUNTIME, SCENARIO_FILE)) and "-packages" not in frame.filename
    ]
    return "\n".join(frames[-FRAMES_SHOWN:])
