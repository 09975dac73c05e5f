"""A submission's run on the practice tests, which is all that its author may see of its outputs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rulejudge.define.diagnostics import Clue
from rulejudge.grading.gradebook import Result
from rulejudge.grading.tasks import diagnose_outputs, needs_output, rerun_tests, run_tests
from rulejudge.running.programs import Runner
from rulejudge.running.results import JudgeConfig
from rulejudge.running.toolchains import JuryError
from rulejudge.running.verdicts import WRONG_OUTPUT, Verdict
from rulejudge.runtime.answer import Test
from rulejudge.runtime.building.commands import Program
from rulejudge.runtime.failures import Ending, Failure, failure_of
from rulejudge.runtime.observations import Observation


class Practice(NamedTuple):
    tests: int
    failure: Failure | None
    """The failure on the smallest test that fails."""
    clues: Sequence[Clue] = ()
    label: str = ""
    """What the value at which that test goes wrong means."""
    questions: Mapping[str, "Practice"] = {}
    """Each function question's own result. The fields above are then those of the first that fails."""
    searched: int = 0
    """How many further inputs a search tried. If any, the failure is on one of those, and has no name."""

    @staticmethod
    def of(config: JudgeConfig, tests: int, questions: Mapping[str, "Practice"]) -> "Practice":
        """The whole of a submission's practice, from each question's."""
        first = min(questions.values(), key=lambda each: each.failure is None)
        return first._replace(tests=tests, questions=questions if config.settings.calls else {})


def practise(config: JudgeConfig, program: Program, pool: Sequence[Test]) -> Practice | None:
    """A program's results on the practice tests.

    The pool has each question's smallest tests first. The result is None after a jury failure.

    No sandbox here has held a secret test, so a program has nothing of one to repeat.
    """
    asked = {test.name: config.question_of(test.input) for test in pool}
    results: dict[str, Result] = {}
    observations: dict[str, Observation] = {}
    left = list(pool)
    while left:
        runs = run_tests(config, program, left, forking=True)
        results |= {each.test: each for each in runs.results}
        observations |= {each.test.name: each for each in runs.observations}
        # A question's larger tests would only time out as well.
        late = {asked[name].name for name, each in results.items() if each.verdict is Verdict.TIME}
        left = [test for test in left if test.name not in results and asked[test.name].name not in late]
    if any(each.verdict is Verdict.JURY_FAILURE for each in results.values()):
        return None
    to_rerun = {name for name, each in results.items() if needs_output(each) and name not in observations}
    reruns = rerun_tests(config, program, [test for test in pool if test.name in to_rerun])
    if reruns is None:
        return None
    failures = [*observations.values(), *reruns]
    found = {}
    try:
        with Runner(program, config.settings) as runner:
            for question in config.questions:
                tests = [test for test in pool if asked[test.name] is question]
                own = config._replace(questions=[question])
                found[question.name] = _practice_of(own, runner, tests, results, failures)
    except JuryError:
        return None
    return Practice.of(config, len(pool), found)


def _practice_of(
    config: JudgeConfig,
    runner: Runner,
    pool: Sequence[Test],
    known: Mapping[str, Result],
    failures: Sequence[Observation],
) -> Practice:
    """What the results show of one question."""
    tests = [test for test in pool if test.name in known]
    results = [known[test.name] for test in tests]
    failed = [test for test in tests if known[test.name].verdict is not Verdict.ACCEPTED]
    for test in failed:
        if failure := shown_failure(config, runner, test, known[test.name]):
            # Only the secret tests name a mistake, since they may refute one that these tests allow.
            clues = diagnose_outputs(config, tests, results, failures, with_names=False).clues
            return Practice(len(pool), failure, clues, label_of(config, failure, test))
    return Practice(len(pool), None)


def label_of(config: JudgeConfig, failure: Failure, test: Test) -> str:
    """What the first wrong value means, if the failure has one."""
    if failure.answer_token is None or failure.verdict != Verdict.WRONG_ANSWER:
        return ""
    answer = config.question.read_answer(test)
    token = answer.token_at(failure.answer_token)
    return answer.label_at(token.line, token.position)


def shown_failure(
    config: JudgeConfig, runner: Runner, test: Test, result: Result | None = None
) -> Failure | None:
    """The failure on a test with its output, or None if it passes this time.

    The test runs again, because a result does not keep the output. A call that failed has none.
    """
    question = config.question
    if question.call and result and result.verdict not in WRONG_OUTPUT:
        ending = Ending(b"", result.verdict, result.message, result.traceback)
    else:
        run = runner.run(test.input)
        ending = Ending(run.output, run.fault, run.message, run.traceback)
    return failure_of(test, ending, question.comparator, question.call)
