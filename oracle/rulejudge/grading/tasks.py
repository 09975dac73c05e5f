"""These pieces of judging run on workers. All that they need comes in their arguments."""

import time
from collections.abc import Iterator, Sequence

from rulejudge.define.diagnosis.diagnosing import Observation, diagnose
from rulejudge.define.diagnosis.records import Diagnosis
from rulejudge.grading.gradebook import Result
from rulejudge.running.programs import CompileError, Program, Runner, build
from rulejudge.running.results import JudgeConfig, Test, judge_run, observe
from rulejudge.running.settings import Settings
from rulejudge.running.sources import Source
from rulejudge.running.toolchains import JuryError
from rulejudge.running.verdicts import WRONG_OUTPUT, Verdict

TASK_SECONDS = 4
"""That pays for a sandbox and its imports, and an interruption loses little."""


def try_build(source: Source, settings: Settings) -> Program | CompileError | JuryError:
    try:
        return build(source, settings)
    except (CompileError, JuryError) as error:
        return error


def run_tests(config: JudgeConfig, program: Program, tests: Sequence[Test], forking: bool) -> list[Result]:
    """It stops after a few seconds or a time-out, and leaves the other tests to the next task."""
    results: list[Result] = []
    deadline = time.monotonic() + TASK_SECONDS
    confirmed: list[str] = []
    try:
        with Runner(program, config.settings, forking and len(tests) > 1) as runner:
            for test in tests:
                run = runner.run(test.input)
                found = judge_run(config, run, test.answer, test.input)
                is_first = found.verdict in WRONG_OUTPUT and all(test.name < name for name in confirmed)
                if is_first and run.import_seconds is not None:
                    confirmed.append(test.name)
                    run = runner.confirm(test.input, run)
                    found = judge_run(config, run, test.answer, test.input)
                usage = run.cpu_seconds, run.memory_mb
                results.append(
                    Result(test.name, test.group, found.verdict, found.message, *usage, run.traceback)
                )
                if found.verdict is Verdict.TIME or time.monotonic() > deadline:
                    break
    except JuryError as error:
        unjudged = tests[len(results) :]
        results += [Result(name, group, Verdict.JURY_FAILURE, str(error)) for name, group, *_ in unjudged]
    return results


def diagnose_results(
    config: JudgeConfig, program: Program, tests: Sequence[Test], results: Sequence[Result]
) -> Diagnosis | None:
    """Each test comes with its result. The diagnosis is None after a jury failure.

    It runs the tests with wrong outputs again, which is cheaper than keeping every such output.
    """
    ran = [(test, result.verdict) for test, result in zip(tests, results, strict=True)]
    if any(verdict is Verdict.JURY_FAILURE for _, verdict in ran):
        return None
    ran.sort(key=lambda each: (each[1] not in WRONG_OUTPUT, len(each[0].input)))

    def observations(runner: Runner) -> Iterator[Observation]:
        for test, verdict in ran:
            if verdict in WRONG_OUTPUT:
                yield observe(config, test, runner.run(test.input))
            elif verdict is not Verdict.SKIPPED:
                yield Observation(test.name, test.input, test.answer, verdict)

    try:
        with Runner(program, config.settings, forking=True) as runner:
            return diagnose(config.problem, config.tolerance, observations(runner))
    except JuryError:
        return None
