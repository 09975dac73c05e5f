"""What is wrong with each test of a setter's own set, and the pack that its fair tests make."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from enum import StrEnum
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from rulejudge.arithmetic.digits import ToleranceLike, room_for_error
from rulejudge.define import Assessment, Status
from rulejudge.define.questions import SAMPLE_GROUP, Question
from rulejudge.generation.draw import margins
from rulejudge.packs.layouts import SetTest, UnusedFile, is_set, read_set
from rulejudge.packs.manifest import MANIFEST, Pack, PackTest, file_hashes
from rulejudge.packs.originals import check_original, is_version_of, outdated_error
from rulejudge.problems import ProblemLike, find_problem
from rulejudge.runtime import comparator
from rulejudge.runtime.answer import Test
from rulejudge.runtime.errors import InputError, NoAnswerError, RulejudgeError
from rulejudge.runtime.files import StrPath, decode
from rulejudge.workers import Progress, begin_stage, map_in_order

SECRET_GROUP = "secret"
UNPAIRED = (
    "it looks like part of a test, but belongs to none; name the two files as 01.in and 01.ans, or list them"
)


class Fault(StrEnum):
    NO_INPUT = "no input"
    ILLEGAL = "illegal"
    TIED = "tied"
    FRAGILE = "fragile"
    DIVERGENT = "divergent"
    WRONG_ANSWER = "wrong answer"
    COARSE_ANSWER = "coarse answer"
    NOT_USED = "not used"


class AuditFinding(NamedTuple):
    test: str
    """The test's number, if it has one. `file` is the setter's name for it."""
    file: str
    fault: Fault
    reason: str

    @property
    def is_of_answer(self) -> bool:
        """Whether the fault is in the answer alone. Such a test still counts, with the proven answer."""
        return self.fault in (Fault.WRONG_ANSWER, Fault.COARSE_ANSWER)


class _Audit(NamedTuple):
    fault: tuple[Fault, str] | None
    test: Test = Test("", "", b"", b"")
    """The test with its proven answer. It is empty unless the input is fair."""
    margins: dict[str, float | None] | None = None
    is_sample: bool = False


def is_foreign(source: StrPath, problem: ProblemLike | None) -> bool:
    """Whether a path holds a setter's own set, which cannot say what its problem is."""
    if (Path(source) / MANIFEST).is_file() or not is_set(source):
        return False
    if problem is None:
        raise InputError(
            f"{source} is not a pack: it has no {MANIFEST}; for a set of your own, give --problem"
        )
    return True


def check_request(
    pack: Pack, problem: ProblemLike | None, tolerance: ToleranceLike = None, relative: ToleranceLike = None
) -> None:
    """Refuse another problem or tolerance than the pack's, and a pack that its problem file has outdated."""
    own, named = pack.problem, find_problem(problem or pack.problem)
    if problem is None:
        check_original(pack)
    elif own.digest != named.digest and is_version_of(pack, named):
        raise outdated_error(
            pack, os.fspath(problem) if isinstance(problem, str | os.PathLike) else f"{own.name}.py"
        )
    if (own.digest or own.name) != (named.digest or named.name):
        ours, theirs = (f"{each.name}.py" if each.file else each.name for each in (own, named))
        raise RulejudgeError(f"{pack.root} is a pack of {ours}, not {theirs}")
    for question in pack.questions:
        if (asked := question.overridden(tolerance, relative).tolerance) != question.tolerance:
            raise RulejudgeError(f"{pack.root} is a pack for the tolerance {question.tolerance}, not {asked}")


@contextmanager
def audit_set(
    source: StrPath,
    problem: ProblemLike,
    tolerance: ToleranceLike,
    relative: ToleranceLike,
    workers: Executor,
    progress: Progress,
) -> Iterator[tuple[Pack, list[AuditFinding], list[str]]]:
    """A temporary pack of the set's tests with proven answers, the set's faults, and its other files.

    The tests that are not fair are void.
    """
    unused: list[UnusedFile] = []
    found, tests = find_problem(problem), read_set(source, unused.append)
    if found.calls:
        cure = f"build one with `rulejudge pack DIR --problem {found.name}.py`, and give your inputs to --add"
        raise InputError(f"{source} is not a pack, and function questions need one; {cure}")
    question = found.question(tolerance, relative)
    begin_stage(progress, "proving your tests")
    audits = map_in_order(workers, partial(_audit, question), tests, progress)
    records, findings = [], []
    for number, (test, audit) in enumerate(zip(tests, audits, strict=True), start=1):
        findings += [AuditFinding(f"{number:03}", test.name, *audit.fault)] if audit.fault else []
        about = f"{number:03}", test.name, SAMPLE_GROUP if audit.is_sample else SECRET_GROUP, ""
        void = ": ".join(audit.fault) if audit.fault and not audit.test.answer else None
        records.append(
            PackTest(*about, {}, margins=audit.margins or {}, void=void, **file_hashes(audit.test))
        )
    findings += [AuditFinding("", file.name, Fault.NOT_USED, UNPAIRED) for file in unused if file.is_test]
    with TemporaryDirectory() as folder:
        pack = Pack(Path(folder), found, 0, (question,), tuple(records))
        (pack.root / "tests").mkdir()
        for record, audit in zip(records, audits, strict=True):
            for path, content in pack.files_of(record, audit.test).items():
                path.write_bytes(content)
        yield pack, findings, [file.name for file in unused if not file.is_test]


def _audit(question: Question[Any], test: SetTest) -> _Audit:
    if test.input is None:
        return _Audit(
            (Fault.NO_INPUT, "the set does not hold it; for a package, take the one with all files")
        )
    try:
        data = question.load(decode(test.input))
        is_sample = test.is_sample or str(data) == str(question.sample())
        if data.violations and not is_sample:
            return _Audit((Fault.ILLEGAL, "; ".join(each.message for each in data.violations[:3])))
        found = question.assess(data)
    except (InputError, NoAnswerError) as error:
        return _Audit((Fault.ILLEGAL, str(error)))
    if found.status != Status.FAIR or found.answer is None:
        return _Audit((Fault(found.status), found.reason))
    proven = Test.of(data, found.answer)
    fault = None if test.answer is None else _answer_fault(question, found, test.answer, proven.input)
    return _Audit(fault, proven, margins(found, question.tolerance), is_sample)


def _answer_fault(
    question: Question[Any], found: Assessment, theirs: bytes, given: bytes
) -> tuple[Fault, str] | None:
    assert found.answer is not None
    comparison = question.compare(theirs, found.answer, given)
    if comparison.verdict != comparator.ACCEPTED:
        return Fault.WRONG_ANSWER, comparison.message
    scale = float(question.tolerance.scale)
    error = comparison.error * scale
    if error + (found.bound or 0) > room_for_error(question.tolerance) * scale:
        harm = (
            "a correct solution that prints the decimals asked for can differ from it by over the tolerance"
        )
        return Fault.COARSE_ANSWER, f"it is off by {error:.2g}, so {harm}"
    return None


def summary(findings: Sequence[AuditFinding]) -> str:
    faults = [finding.fault for finding in findings]
    return ", ".join(f"{faults.count(fault)} {fault}" for fault in Fault if fault in faults)
