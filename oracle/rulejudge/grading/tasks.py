"""The pieces of judging that run on workers. All that they need comes in their arguments."""

from collections.abc import Iterator, Sequence

from rulejudge.grading.gradebook import Result
from rulejudge.running.programs import CompileError, Program, Runner, Source, build
from rulejudge.running.results import JudgeConfig, Match, Test, judge_run, matches
from rulejudge.running.settings import Settings
from rulejudge.running.toolchains import JuryError
from rulejudge.running.verdicts import WRONG_OUTPUT, Verdict


def try_build(source: Source, settings: Settings) -> Program | CompileError | JuryError:
    try:
        return build(source, settings)
    except (CompileError, JuryError) as error:
        return error


def run_tests(config: JudgeConfig, program: Program, tests: Sequence[Test]) -> list[Result]:
    results: list[Result] = []
    try:
        with Runner(program, config.settings) as runner:
            for name, group, given, answer in tests:
                run = runner.run(given)
                verdict, message, _ = judge_run(config, run, answer)
                results.append(Result(name, group, verdict, message, run.cpu_seconds, run.memory_mb))
    except JuryError as error:
        unjudged = tests[len(results) :]
        results += [Result(name, group, Verdict.JURY_FAILURE, str(error)) for name, group, *_ in unjudged]
    return results


def find_mistakes(config: JudgeConfig, program: Program, failed: Sequence[Test]) -> list[Match]:
    """Runs the failed tests again, which is cheaper than keeping every wrong output."""

    def wrong_outputs(runner: Runner) -> Iterator[tuple[bytes, bytes]]:
        for test in failed:
            run = runner.run(test.input)
            if judge_run(config, run, test.answer).verdict in WRONG_OUTPUT:
                yield test.input, run.output

    try:
        with Runner(program, config.settings) as runner:
            return matches(config, wrong_outputs(runner))
    except JuryError:
        return []
