"""The tolerances that each question of a function pack can bear."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple

from rulejudge.arithmetic.digits import LOOSEST, TIGHTEST
from rulejudge.define.questions import Question, Status
from rulejudge.diagnosis.mistakes import CAUGHT_ERROR
from rulejudge.generation.lazy import solution_that
from rulejudge.packs.error_matrix import ErrorMatrix, ProvenTest
from rulejudge.packs.manifest import Pack
from rulejudge.precision.allowance import Allowance, allowance, error_on_test
from rulejudge.precision.fair_end import tightest_fair
from rulejudge.precision.figures import MEASURED, Parts
from rulejudge.precision.pack_report import PackReport
from rulejudge.precision.window import measure_pack
from rulejudge.runtime.answer import Test
from rulejudge.runtime.errors import NoAnswerError
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.workers import Progress, begin_stage, map_in_order

if TYPE_CHECKING:
    from rulejudge.precision.submission import BuiltSubmission


class QuestionWindow(NamedTuple):
    name: str
    tolerance: Parts
    tightest: Parts | None
    """The tightest tolerance at which every test is still fair.

    It is None if none is found, or if the tolerance plays no part.
    """
    loosest: Parts | None
    """The loosest tolerance at which every mistake and lazy solution is still caught."""
    remark: str
    """What passes beyond the loosest, or why the tolerance plays no part."""
    details: PackReport
    """The measurements on this question's tests."""


@dataclass(frozen=True)
class QuestionsReport:
    name: str
    problem: str
    safe: bool
    verdict: str
    questions: Sequence[QuestionWindow]

    @property
    def ok(self) -> bool:
        return all(each.details.ok for each in self.questions)


def measure_questions(
    pack: Pack,
    questions: Sequence[Question[Any]],
    submission: "BuiltSubmission | None",
    workers: Executor,
    progress: Progress,
) -> QuestionsReport:
    """The windows of these questions of a pack, about their tolerances, which need not be the pack's."""
    parts, work = {part.question.name: part for part in pack.parts()}, []
    caught = _shared_mistakes_caught(pack, questions, workers, progress)
    for question in questions:
        if (part := parts.get(question.name)) and part.scored:
            report = measure_pack(part, question, None, None, workers, progress, caught_elsewhere=caught)
            if submission:
                tests = list(map(part.read_test, part.scored))
                report = replace(
                    report, submission=workers.submit(_used, question, tests, submission).result()
                )
            work.append((question, _least_accurate_first(part, report), report))
    if not work:
        raise NoAnswerError(f"{pack.root} holds no fair test of that; `rulejudge verify` says why")
    begin_stage(progress, "tightening each question's tolerance")
    windows = map_in_order(workers, _window, work, progress)
    faults = [
        f"{each.name}: {each.details.verdict.removesuffix(MEASURED)}"
        for each in windows
        if not each.details.safe
    ]
    verdict = " ".join(faults) or "Each question's tolerance is safe for this pack, as measured."
    return QuestionsReport(str(pack.root), pack.problem.name, not faults, verdict, windows)


def _shared_mistakes_caught(
    pack: Pack, questions: Sequence[Question[Any]], workers: Executor, progress: Progress
) -> set[str]:
    """The mistakes that some question catches, if questions share any. One such catch is enough."""
    names = [mistake.name for each in pack.questions for mistake in each.jury().mistakes]
    if len(set(names)) == len(names):
        return set()
    asked, caught = {each.name: each for each in questions}, set()
    for part in pack.parts():
        question = asked.get(part.question.name, part.question)
        tests = [ProvenTest(test, question.read_answer(test)) for test in map(part.read_test, part.scored)]
        caught |= ErrorMatrix(question, tests, workers, progress).caught()
    return caught


def _used(question: Question[Any], tests: Sequence[Test], submission: "BuiltSubmission") -> Allowance:
    attempts = submission.attempts([test.input for test in tests])
    errors = [
        error_on_test(question, attempt, question.read_answer(test), test.input.decode())
        for test, attempt in zip(tests, attempts, strict=True)
    ]
    return allowance(submission.name, errors, question.tolerance, [test.name for test in tests])


def _least_accurate_first(part: Pack, report: PackReport) -> list[str]:
    bounds = {test.name: test.bound for test in report.tests}
    tests = sorted(part.scored, key=lambda test: bounds[test.name], reverse=True)
    return [part.read_test(test).input.decode() for test in tests]


def _window(work: tuple[Question[Any], Sequence[str], PackReport]) -> QuestionWindow:
    question, texts, report = work
    heading = question.name, Parts.of(question.tolerance)
    inputs = list(map(question.load, texts))
    if question.comparator.check:
        return QuestionWindow(
            *heading, None, None, "its check decides, so the tolerance plays no part", report
        )
    if not any(answer and answer.reals for answer in map(question.plain_answer, inputs)):
        return QuestionWindow(
            *heading, None, None, "it returns no real number, so the tolerance plays no part", report
        )

    # Where a test is unfair already, the search starts from the loosest tolerance that there is.
    is_fair = all(test.status == Status.FAIR for test in report.tests)
    start = question if is_fair else question.at(Tolerance(abs=LOOSEST, rel=LOOSEST))
    tightest = None
    if is_fair or all(start.assess_quickly(data).status is Status.FAIR for data in inputs):
        tightest = Parts.of(tightest_fair(start, inputs))
    loosest = _loosened(question.tolerance, report.loosest.tolerance / float(question.tolerance.scale))
    return QuestionWindow(*heading, tightest, loosest, _first_to_pass(question, report, loosest), report)


def _loosened(tolerance: Tolerance, error: float) -> Parts | None:
    """The tolerance times the greatest power of ten that still catches `error`, given in tolerances."""
    if not error:
        return None
    most = LOOSEST.adjusted() - TIGHTEST["abs"].adjusted()
    power = most if math.isinf(error) else math.ceil(math.log10(error / CAUGHT_ERROR)) - 1
    parts: dict[str, Decimal] = {"abs": tolerance.abs.scaleb(power), "rel": tolerance.rel.scaleb(power)}
    if any(0 < value < TIGHTEST[part] for part, value in parts.items()):
        return None
    return Parts.of(Tolerance(**{part: min(value, LOOSEST) for part, value in parts.items()}))


def _first_to_pass(question: Question[Any], report: PackReport, loosest: Parts | None) -> str:
    end = report.loosest
    if loosest and all(part in (0, float(LOOSEST)) for part in loosest):
        return "no tolerance that is allowed lets a mistake pass"
    culprit = f"the mistake {end.mistake}" if end.mistake else solution_that(question, end.lazy or "")
    return f"past the loosest, {culprit} may pass" if loosest else f"no tolerance catches {culprit}"
