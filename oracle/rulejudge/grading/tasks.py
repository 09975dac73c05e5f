"""The pieces of judging that run on workers. All that they need comes in their arguments."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from rulejudge.define.diagnostics import Clue
from rulejudge.define.questions import Question
from rulejudge.diagnosis.diagnose import UNREPEATABLE, diagnose
from rulejudge.diagnosis.records import Diagnosis, Match
from rulejudge.grading.gradebook import Result
from rulejudge.running.programs import Runner, build
from rulejudge.running.results import JudgeConfig, judge_run
from rulejudge.running.settings import Settings
from rulejudge.running.toolchains import JuryError
from rulejudge.running.verdicts import WRONG_OUTPUT, Verdict
from rulejudge.runtime.answer import Test
from rulejudge.runtime.building.commands import Program
from rulejudge.runtime.building.sources import Source
from rulejudge.runtime.errors import CompileError
from rulejudge.runtime.messages import prefixed
from rulejudge.runtime.observations import Observation, observe

TASK_SECONDS = 4
"""The time for one task. It pays for a sandbox and its imports, and an interruption loses little."""
REPEATED_FAILURES = 8
"""How many of a task's failures on each question are run again, to show a program whose results vary."""


class Runs(NamedTuple):
    results: list[Result]
    observations: list[Observation]
    """The failures' outputs, for a diagnosis. Each question's first few are left out, to be run again."""


def try_build(source: Source, settings: Settings) -> Program | CompileError | JuryError:
    try:
        return build(source, settings)
    except (CompileError, JuryError) as error:
        return error


def run_tests(config: JudgeConfig, program: Program, tests: Sequence[Test], forking: bool) -> Runs:
    """Run tests for a few seconds, or up to a time-out. The others are left to the next task."""
    results: list[Result] = []
    observations: list[Observation] = []
    failure_counts: Counter[str] = Counter()
    deadline = time.monotonic() + TASK_SECONDS
    confirmed: list[str] = []
    try:
        with Runner(program, config.settings, forking and len(tests) > 1) as runner:
            for test in tests:
                run = runner.run(test.input)
                if config.settings.calls and not results:  # The next task would have to load the work again.
                    deadline = time.monotonic() + TASK_SECONDS
                found = judge_run(config, run, test)
                is_first = found.verdict in WRONG_OUTPUT and all(test.name < name for name in confirmed)
                if is_first and run.import_seconds is not None:
                    confirmed.append(test.name)
                    run = runner.confirm(test.input, run)
                    found = judge_run(config, run, test)
                usage = run.cpu_seconds, run.memory_mb
                results.append(
                    Result(test.name, test.group, found.verdict, found.message, *usage, run.traceback)
                )
                if needs_output(results[-1]):
                    question = config.question_of(test.input).name
                    failure_counts[question] += 1
                    if failure_counts[question] > REPEATED_FAILURES:
                        observations.append(observe(test, found.verdict, run.output))
                if found.verdict is Verdict.TIME or time.monotonic() > deadline:
                    break
    except JuryError as error:
        unjudged = tests[len(results) :]
        results += [Result(name, group, Verdict.JURY_FAILURE, str(error)) for name, group, *_ in unjudged]
    return Runs(results, observations)


def needs_output(result: Result) -> bool:
    """Whether a diagnosis needs what the program printed on this test."""
    return result.verdict in (*WRONG_OUTPUT, Verdict.CRASH)


def rerun_tests(config: JudgeConfig, program: Program, tests: Sequence[Test]) -> list[Observation] | None:
    """What a program does on these tests when it is run again.

    The result is None after a jury failure.
    """
    observations = []
    try:
        with Runner(program, config.settings, forking=True) as runner:
            for test in tests:
                run = runner.run(test.input)
                observations.append(observe(test, judge_run(config, run, test).verdict, run.output))
    except JuryError:
        return None
    return observations


def diagnose_outputs(
    config: JudgeConfig,
    tests: Sequence[Test],
    results: Sequence[Result],
    failures: Sequence[Observation],
    with_names: bool = True,
) -> Diagnosis:
    """The diagnosis of a submission, from its results and the outputs of its failures.

    Each test comes with its result. No program is run. Of several questions, each clue names its own.
    """
    if len(config.questions) == 1:
        return _diagnose_question(config.question, tests, results, failures, with_names)
    mistakes: list[Match] = []
    clues: list[Clue] = []
    for question in config.questions:
        own = [place for place, test in enumerate(tests) if test.group == question.name]
        found = _diagnose_question(
            question, [tests[place] for place in own], [results[place] for place in own], failures, with_names
        )
        mistakes += [each for each in found.mistakes if each not in mistakes]
        clues += [each._replace(text=prefixed(question.name, each.text)) for each in found.clues]
    return Diagnosis(mistakes, clues)


def _diagnose_question(
    question: Question[Any],
    tests: Sequence[Test],
    results: Sequence[Result],
    failures: Sequence[Observation],
    with_names: bool,
) -> Diagnosis:
    if all(each.verdict in (Verdict.ACCEPTED, Verdict.MISSING) for each in results):
        return Diagnosis([], [])
    again = {each.test.name: each for each in failures}
    observations, changed = [], []
    for test, result in sorted(zip(tests, results, strict=True), key=lambda each: len(each[0].input)):
        if result.verdict is not Verdict.SKIPPED:
            observations.append(again.get(test.name) or observe(test, result.verdict))
            if observations[-1].verdict != result.verdict:
                changed.append(test.name)
    found = diagnose(question, observations, with_names)
    if changed and not found.mistakes:
        return Diagnosis([], [UNREPEATABLE._replace(test=changed[0]), *found.clues])
    return found
