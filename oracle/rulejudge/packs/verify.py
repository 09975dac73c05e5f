"""Checking a pack again, trusting nothing that its manifest claims."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

import msgspec

from rulejudge.archives import is_litter
from rulejudge.arithmetic.digits import DEFAULT_TOLERANCE, ToleranceLike
from rulejudge.define.questions import SAMPLE_GROUP, Question
from rulejudge.diagnosis.mistakes import CAUGHT_ERROR, caught
from rulejudge.generation.draw import margins, why_unfair
from rulejudge.generation.strength import limits_reached
from rulejudge.generation.surviving_mutants import surviving_mutants
from rulejudge.packs.audit import audit_set, check_request, is_foreign
from rulejudge.packs.error_matrix import ErrorMatrix, ProvenTest
from rulejudge.packs.extremes import Ranges, extremes_over, ranges_on
from rulejudge.packs.manifest import Pack, file_fault
from rulejudge.packs.opening import read_manifest
from rulejudge.packs.verification import Cause, Verification, combined
from rulejudge.packs.weakness import STAGE, pack_weaknesses
from rulejudge.problems import ProblemLike
from rulejudge.runtime.answer import Answer, Test
from rulejudge.runtime.equivalence import Freedom
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.files import StrPath
from rulejudge.schema.input import Data
from rulejudge.workers import Progress, begin_stage, map_in_order, no_progress, with_prefix, workers_for


class _Types(msgspec.Struct):
    lines: list[list[tuple[str, str, Annotated[int, msgspec.Meta(ge=0, lt=2**31)], int | None]]] = []
    freedoms: list[Freedom] = []
    names: list[str] = []


@dataclass
class _Recheck:
    faults: list[str]
    margins: Mapping[str, float | None] = field(default_factory=dict)
    answer: Answer | None = None
    """The proven answer, if the test is fair."""
    ranges: Ranges = field(default_factory=dict)


def verify(
    directory: StrPath,
    problem: ProblemLike | None = None,
    tolerance: ToleranceLike = None,
    *,
    relative_tolerance: ToleranceLike = None,
    every_catch: bool = True,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> Verification:
    """Recheck a pack's hashes, limits, answers and fairness, and run lazy solutions and mistakes on it.

    With a `problem`, it also takes a setter's own set: a folder or zip of tests, or a judge system's package.
    Without `every_catch`, a mistake runs only until it is caught, which gives the same verdict sooner.
    """
    with workers_for(executor, jobs) as workers:
        if not is_foreign(directory, problem):
            check_request(
                pack := read_manifest(directory, problem, workers), problem, tolerance, relative_tolerance
            )
            return _verified(pack, workers, progress, every_catch, is_own_set=False)
        assert problem is not None
        with audit_set(directory, problem, tolerance, relative_tolerance, workers, progress) as (
            pack,
            findings,
            unused,
        ):
            report = _verified(pack, workers, progress, every_catch, is_own_set=True)
    faults = [f"{each.file}: {each.fault}: {each.reason}" for each in findings]
    return replace(
        report, ok=report.ok and not faults, faults=report.faults + faults, findings=findings, unused=unused
    )


def _verified(
    pack: Pack, workers: Executor, progress: Progress, every_catch: bool, is_own_set: bool
) -> Verification:
    known = pack.hashes()
    strays = [
        path for path in sorted(pack.root.glob("tests/*")) if path not in known and not is_litter(path.name)
    ]
    if not pack.problem.calls:
        return _verified_question(pack, strays, workers, progress, every_catch, is_own_set)
    reports: dict[str, Verification] = {}
    for part in pack.parts():
        name, unreported = part.question.name, [] if reports else strays
        reports[name] = _verified_question(
            part, unreported, workers, with_prefix(progress, f"{name}: "), every_catch, is_own_set=False
        )
    return combined(reports)


def _verified_question(
    pack: Pack,
    strays: Sequence[Path],
    workers: Executor,
    progress: Progress,
    every_catch: bool,
    is_own_set: bool,
) -> Verification:
    """The report on a pack of one question. The `strays` lie among its tests, and are none of them."""
    damage = {
        path: fault for path, digest in pack.hashes().items() if (fault := file_fault(pack, path, digest))
    }
    damage |= dict.fromkeys(strays, "is not in the manifest")
    whole = [test for test in pack.scored if damage.keys().isdisjoint(pack.hashes_of(test))]
    work = partial(_recheck, pack.question)
    contents = list(map(pack.read_test, whole))
    begin_stage(progress, "proving each test again")
    results = map_in_order(workers, work, contents, progress)
    sound = [test for test, each in zip(contents, results, strict=True) if not each.faults]
    rechecks = {test.name: result for test, result in zip(whole, results, strict=True)}

    unfair = [test for test in pack.tests if test.void and not test.void_by_hand and not is_own_set]
    by_cause = {
        Cause.DAMAGED: [f"{path.relative_to(pack.root).as_posix()} {why}" for path, why in damage.items()],
        Cause.UNSOUND: [f"test {name}: {why}" for name, each in rechecks.items() for why in each.faults],
        Cause.UNFAIR: [f"test {test.name}: {test.void}" for test in unfair],
    }
    faults = [fault for each in by_cause.values() for fault in each]
    if unfair:
        faults.append("`judge` and `export` leave the unfair tests out; `rulejudge pack DIR` replaces them")

    fair = [
        ProvenTest(test, each.answer) for test, each in zip(contents, results, strict=True) if each.answer
    ]
    matrix = ErrorMatrix(pack.question, fair, workers, progress)
    matrix.fill(math.inf if every_catch else CAUGHT_ERROR)
    mistakes = {each.name: matrix.catching(each.name) for each in pack.question.jury().mistakes}
    passing = [mistake for mistake, tests in mistakes.items() if not tests]
    excused: set[str] = set()
    if not is_own_set and pack.tolerance != DEFAULT_TOLERANCE and not pack.question.is_measured:
        at_default = float(pack.tolerance.abs / DEFAULT_TOLERANCE.abs)
        excused |= caught({name: matrix.worst(name) * at_default for name in passing})
        jury = pack.question.jury()
        excused.update(each.name for case in jury.plan if case.tuned for each in case.targets(jury.mistakes))
    survivors = [mistake for mistake in passing if mistake not in excused]
    families: dict[str, list[str]] = {}
    for each in pack.question.jury().mistakes:
        if each.name in survivors:
            families.setdefault(each.advice, []).append(each.name)
    begin_stage(progress, STAGE)
    # A test that cannot be trusted may be the very one that catches a lazy solution.
    is_complete = 0 < len(sound) == len(pack.scored)
    lazy = pack_weaknesses(pack) if is_complete else []
    mutants = surviving_mutants(pack.question, sound, pack.seed, workers, progress)
    return Verification(
        ok=not faults and not survivors and not lazy,
        problem=pack.problem.name,
        tests=len(pack.tests),
        faults=faults,
        least_margins={
            kind: min((x for result in results if (x := result.margins.get(kind)) is not None), default=None)
            for kind in ("values", "choices")
        },
        bounds=limits_reached(pack.question, sound),
        mistakes=mistakes,
        survivors=survivors,
        tolerated=[mistake for mistake in passing if mistake in excused],
        extremes=extremes_over({name: each.ranges for name, each in rechecks.items()}),
        void=pack.void,
        families=families,
        mutants={each.name: each.change for each in mutants},
        measured=pack.question.is_measured,
        is_own_set=is_own_set,
        faults_by_cause={cause: each for cause, each in by_cause.items() if each},
        surviving_mutants=mutants,
        weaknesses=lazy,
    )


def _stored_freedoms(test: Test) -> list[Freedom] | None:
    """The freedoms in a test's types, or None if those cannot be read."""
    try:
        return msgspec.json.decode(test.types or b"{}", type=_Types).freedoms
    except (msgspec.DecodeError, UnicodeError):
        return None


def _recheck(question: Question[Data], test: Test) -> _Recheck:
    group, text, answer = test.group, test.input.decode(), test.answer.decode()
    try:
        data = question.load(text)
        assessment = question.assess(data)
    except InputError as error:
        return _Recheck([str(error)])
    faults = [] if group == SAMPLE_GROUP else [violation.message for violation in data.violations]
    if reason := why_unfair(question, assessment):
        faults.append(reason)
    if assessment.answer is None:
        return _Recheck(faults)
    if answer != (right := str(assessment.answer)):
        pairs = enumerate(zip_longest(answer.split("\n"), right.split("\n")), start=1)
        line = next(number for number, (stored, proven) in pairs if stored != proven)
        faults.append(f"line {line} of its answer is not the reference's")
    elif _stored_freedoms(test) != assessment.answer.freedoms:
        faults.append(
            "its types are damaged, or let the answer be printed in other ways than the problem does"
        )
    return _Recheck(
        faults,
        margins(assessment, question.tolerance),
        None if reason else assessment.answer,
        {} if faults else ranges_on(question, data),
    )
