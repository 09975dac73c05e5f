"""Searching for the bugs that a pack has let through in a class's work.

Drawing and solving an input costs more than running most programs, so each input serves the whole class.
"""

import math
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from rulejudge.counterexamples.budget import SearchBudget
from rulejudge.counterexamples.findings import Counterexample, explain_failure, save
from rulejudge.define.questions import Question
from rulejudge.fuzzing.reduce import reduce
from rulejudge.fuzzing.search import BATCH_SECONDS, PLANNED, Batch, BatchResult, search_with
from rulejudge.fuzzing.trials import ConfirmedFailure, Draws, Solved, Trials
from rulejudge.grading.gradebook import Grade
from rulejudge.grading.tasks import try_build
from rulejudge.running.programs import Runner
from rulejudge.running.results import JudgeConfig
from rulejudge.running.scheduler import Job, Task, interleave
from rulejudge.running.toolchains import JuryError
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.building.commands import Program
from rulejudge.runtime.building.sources import Source
from rulejudge.runtime.files import StrPath

MAX_FOLDER_CHARS = 50


class Attempt(NamedTuple):
    """The search's result for one accepted submission."""

    name: str
    submission: str
    tested: int
    failure: Counterexample | None
    saved: Sequence[str]
    jury_failure: str
    """Why this machine could not go on trying the submission, if it could not."""
    question: str = ""
    """The question tried. A function pack has an attempt for each one that it accepts of a submission."""


@dataclass(frozen=True)
class ClassReport:
    submissions: int
    seed: int
    drawn: Mapping[str, int]
    """How many fair inputs were drawn, by family."""
    complete: bool
    seconds: float
    accepted: Sequence[Attempt]

    @property
    def failed(self) -> list[Attempt]:
        return [each for each in self.accepted if each.failure]

    @classmethod
    def of_questions(cls, reports: Sequence["ClassReport"]) -> "ClassReport":
        return replace(
            reports[0],
            drawn=dict(sum((Counter(each.drawn) for each in reports), Counter())),
            complete=all(each.complete for each in reports),
            seconds=round(sum(each.seconds for each in reports), 2),
            accepted=[attempt for each in reports for attempt in each.accepted],
        )


class Work(NamedTuple):
    grade: Grade
    source: Source
    folder: Path | None
    """The folder in which its failures are saved."""


def is_accepted(grade: Grade, question: Question[Any]) -> bool:
    """Whether a submission passes all of the pack's tests of a question."""
    if not question.call:
        return grade.verdict is Verdict.ACCEPTED
    return {each.verdict for each in grade.results if each.group == question.name} == {Verdict.ACCEPTED}


@dataclass
class _Candidate:
    """A program that the search tries to break. Identical submissions are one candidate."""

    folder: Path | None
    program: Program | None = None
    tested: int = 0
    first: ConfirmedFailure | None = None
    failure: Counterexample | None = None
    saved: Sequence[str] = field(default_factory=list)
    jury_failure: str = ""

    def take_build(self, built: Program | Exception) -> None:
        self.program, self.jury_failure = (built, "") if isinstance(built, Program) else (None, str(built))

    def take_trial(self, result: tuple[int, ConfirmedFailure | None, str]) -> None:
        self.tested += result[0]
        self.first, self.jury_failure = self.first or result[1], self.jury_failure or result[2]

    def take_reduction(self, result: tuple[ConfirmedFailure, Counterexample] | str) -> None:
        if isinstance(result, str):
            self.jury_failure = result
        else:
            self.failure, self.saved = result[1], save(self.folder, result[0]) if self.folder else []


def stress_class(
    config: JudgeConfig,
    work: Sequence[Work],
    plan: Iterator[Batch],
    new_search: Callable[[], SearchBudget],
    workers: Executor,
    cores: int,
    on_failure: Callable[[str], None],
) -> ClassReport:
    def unbroken() -> list[_Candidate]:
        return [each for each in candidates.values() if not (each.first or each.jury_failure)]

    def try_batch(batch: Batch, share: int, seconds: float) -> Job:
        drawn: list[tuple[BatchResult, list[Solved]]] = []
        started = time.monotonic()
        yield [Task(partial(_draw, config, batch, share, seconds), drawn.append)]
        (result, inputs), left = drawn[0], unbroken()
        searching.count(result)
        # A slow program gets fewer of the random inputs, and the time that is left is shared evenly.
        allowed = (seconds - (time.monotonic() - started)) / max(1, len(left))
        allowed = min(allowed, math.inf if batch.family == PLANNED else BATCH_SECONDS)
        yield [
            Task(partial(_try, config, each.program, inputs, allowed), each.take_trial)
            for each in left
            if each.program
        ]
        searching.is_done = not unbroken()

    def run_all(tasks: list[Task]) -> None:
        interleave(workers, ((stage for stage in [[task]]) for task in tasks), 2 * cores)

    started = time.monotonic()
    candidates: dict[object, _Candidate] = {}
    builds = []
    accepted = [each for each in work if is_accepted(each.grade, config.question)]
    for _, source, folder in accepted:
        if _identity(source) not in candidates:
            candidate = _Candidate(folder)
            candidates[_identity(source)] = candidate
            builds.append(Task(partial(try_build, source, config.settings), candidate.take_build))
    run_all(builds)
    searching = new_search()
    searching.is_done = not unbroken()
    interleave(workers, [searching.lane(plan, try_batch) for _ in range(cores)], cores)

    reductions = []
    for each in candidates.values():
        if each.first and each.program:
            on_failure(each.first.input)
            task = partial(_reduced, config, each.program, each.first, searching.reducing_seconds)
            reductions.append(Task(task, each.take_reduction))
    run_all(reductions)
    name = config.question.name if config.question.call else ""
    attempts = [
        Attempt(grade.name, grade.submission, each.tested, each.failure, each.saved, each.jury_failure, name)
        for grade, each in ((grade, candidates[_identity(source)]) for grade, source, _ in accepted)
    ]
    seconds = round(time.monotonic() - started, 2)
    return ClassReport(
        0, 0, dict(searching.tested), searching.complete or searching.is_done, seconds, attempts
    )


def _identity(source: Source) -> object:
    return source.language, source.content, source.path, *source.others.items()


def with_folders(accepted: Sequence[tuple[Grade, Source]], out: StrPath | None) -> list[Work]:
    """A folder for each distinct source. A name from a download is not safe as a path, nor unique."""
    names: dict[object, str] = {}
    for grade, source in accepted:
        words = re.findall(r"\w+", grade.name if grade.student else Path(grade.submission).stem)
        name = "-".join(words)[:MAX_FOLDER_CHARS] or "work"
        is_taken = name.lower() in map(str.lower, names.values())
        names.setdefault(_identity(source), f"{name}.{len(names) + 1}" if is_taken else name)
    return [
        Work(grade, source, None if out is None else Path(out, names[_identity(source)]))
        for grade, source in accepted
    ]


def _draw(
    config: JudgeConfig, batch: Batch, most_inputs: int, seconds: float
) -> tuple[BatchResult, list[Solved]]:
    draws = Draws(config)
    search_with(draws, batch, most_inputs, seconds)
    return BatchResult(batch.family, draws.judged, draws.unfair, None), draws.inputs


def _try(
    config: JudgeConfig, program: Program, inputs: Sequence[Solved], seconds: float
) -> tuple[int, ConfirmedFailure | None, str]:
    """Run a program on inputs, and return the number judged, any failure, and any failure of the jury."""
    with Runner(program, config.settings, forking=True) as runner:
        trials = Trials(config, runner)
        left, sizes = iter(inputs), trials.group_sizes()
        try:
            while together := list(islice(left, next(sizes))):
                if (failure := trials.run_together(together)) or trials.effort() > seconds:
                    return trials.judged, failure, ""
        except JuryError as error:
            return trials.judged, None, str(error)
    return trials.judged, None, ""


def _reduced(
    config: JudgeConfig, program: Program, first: ConfirmedFailure, seconds: float
) -> tuple[ConfirmedFailure, Counterexample] | str:
    try:
        reduction = reduce(config, program, first, seconds)
        return reduction.failure, explain_failure(config, reduction, first, program)
    except JuryError as error:
        return str(error)
