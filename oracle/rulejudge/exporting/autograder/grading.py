"""Grading one submission, as root. Only this process reads answers and writes results."""

import json
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rulejudge.exporting.autograder.config import Config, Part
from rulejudge.exporting.autograder.isolation import Isolated, isolated
from rulejudge.exporting.autograder.mistakes import stored_matches
from rulejudge.exporting.autograder.results import Findings, deciding_tests, results
from rulejudge.running.settings import Channel, Settings
from rulejudge.running.toolchains import JuryError
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.answer import Test
from rulejudge.runtime.comparator import ACCEPTED
from rulejudge.runtime.errors import CompileError, InputError
from rulejudge.runtime.failures import Ending
from rulejudge.runtime.files import write_atomically
from rulejudge.runtime.functions.launch import asked_names
from rulejudge.runtime.observations import observe
from rulejudge.runtime.shipped_questions import calls_of
from rulejudge.submissions.assemble import read_work

USABLE_FRACTION = 0.9
"""The fraction of the service's time that grading may take.

The rest is for the service's own start, and for writing the results.
"""
PRACTICE_FRACTION = 0.05
"""The fraction of the time that the practice tests get.

They must come first, but the time belongs to the tests that give the mark.
"""


class OutOfTime(BaseException):
    """The deadline has passed. It is no Exception, so that no handler of errors takes it for one."""


def main(config: Config) -> int:
    if os.geteuid() != 0:
        sys.exit("the autograder needs root, to run the submission as another user")
    root = Path(sys.argv[1])
    path = root / "results" / "results.json"
    if not (root / "submission").is_dir() or not (root / "source").is_dir():
        sys.exit(f"{root} must hold the folders source and submission")
    root.chmod(0o700)
    # These results stand if the autograder itself fails.
    write_atomically(path, json.dumps(results(config, Findings(unjudged=""))).encode())
    findings = Findings()
    try:
        _grade(config, root, findings, time.monotonic() + USABLE_FRACTION * 60 * config.minutes)
    except OutOfTime:
        findings.is_cut_short = True
    write_atomically(path, json.dumps(results(config, findings), indent=2).encode())
    return 0


def _grade(config: Config, root: Path, findings: Findings, deadline: float) -> None:
    """Build the submission and run its tests, filling in `findings`.

    All that is quoted comes from before the first secret test, so no program can repeat any of one.
    """
    calls = calls_of([part.question for part in config.parts])
    try:
        with _until(deadline):
            source = read_work(root / "submission", config.languages, asks_for=asked_names(calls))
    except InputError as error:
        findings.not_run = error.message
        return
    settings = Settings(config.limits, Channel(config.io), sandbox=False, calls=calls)
    with isolated(source, settings, config.wording) as submission:
        try:
            with _until(deadline):
                submission.build()
            _practise(config, root / "source", submission, findings, deadline)
        except CompileError as error:
            findings.compiler_log = error.log or error.message
            return
        except JuryError as error:
            findings.unjudged = error.message
            return
        try:
            with _until(deadline):
                _test(config, root / "source", submission, findings)
        except (CompileError, JuryError) as error:
            print(f"not judged: {error}")  # Only the staff see this.
            findings.unjudged = ""


def _practise(
    config: Config, folder: Path, submission: Isolated, findings: Findings, deadline: float
) -> None:
    """Run each question's practice tests, up to its first failure.

    The questions share the practice's time. As long again lets a test that has started show a time-out.
    """
    seconds = PRACTICE_FRACTION * 60 * config.minutes
    with suppress(OutOfTime), _until(min(time.monotonic() + 2 * seconds, deadline)):
        for part in config.parts:
            end = time.monotonic() + seconds / len(config.parts)
            for name in part.practice:
                if time.monotonic() >= end:
                    break
                test = Test.read(folder / "practice", name)
                findings.practice[name] = part.question.failure(test, _run(part, submission, test))
                if findings.practice[name]:
                    break
        return
    submission.stop()


def _test(config: Config, folder: Path, submission: Isolated, findings: Findings) -> None:
    verdicts, observations = findings.verdicts, {}
    parts = {name: part for part in config.parts for name in part.tests}
    while name := next_test(config, findings):
        part = parts[name]
        if _has_timed_out(part, findings):
            verdicts[name] = Verdict.SKIPPED
            continue
        test = Test.read(folder / "tests", name)
        ending = _run(part, submission, test)
        verdicts[name] = Verdict(ending.fault or _verdict(part, test, ending.output))
        observations[name] = observe(
            test, verdicts[name], b"" if verdicts[name] == ACCEPTED else ending.output
        )
    for part in config.parts:
        # The order of the tests decides between those of one size, so it must be the judge's.
        in_order = [observations[name] for name in part.tests if name in observations]
        names = stored_matches(folder / "mistakes", part.mistakes, in_order, part.question.comparator)
        findings.mistakes += [
            part.mistakes[name] for name in names if part.mistakes[name] not in findings.mistakes
        ]


def _has_timed_out(part: Part, findings: Findings) -> bool:
    late = {name for name in part.tests if findings.verdicts.get(name) is Verdict.TIME}
    return bool(late) and late.issuperset(part.trial)


def next_test(config: Config, findings: Findings) -> str | None:
    """The secret test to run next, if any is left.

    Tests that can no longer change the mark go last, in case the time runs out.
    """
    left = [name for name in config.tests if name not in findings.verdicts]
    trial = [name for part in config.parts for name in part.trial if name in left]
    return next(iter(trial or deciding_tests(config, findings) or left), None)


def _run(part: Part, submission: Isolated, test: Test) -> Ending:
    return submission.run(test.input, lambda output: _verdict(part, test, output) == ACCEPTED)


def _verdict(part: Part, test: Test, output: bytes) -> str:
    comparator = part.question.comparator
    return comparator.compare(output, comparator.read_answer(test.answer, test.types), test.input).verdict


@contextmanager
def _until(deadline: float) -> Iterator[None]:
    def interrupt(*signal_and_frame: object) -> None:
        raise OutOfTime

    signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, max(deadline - time.monotonic(), 0.001))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
