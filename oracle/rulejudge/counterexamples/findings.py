"""What `stress` reports, and the files that it leaves."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from rulejudge.define.diagnostics import Clue
from rulejudge.define.pasting import pasteable
from rulejudge.define.questions import Step
from rulejudge.diagnosis.diagnose import diagnose
from rulejudge.diagnosis.fault_clues import step_at
from rulejudge.diagnosis.records import Diagnosis, Match
from rulejudge.fuzzing.reduce import Reduction
from rulejudge.fuzzing.trials import ConfirmedFailure, Trials
from rulejudge.generation.draw import legal_draws
from rulejudge.running.programs import Runner
from rulejudge.running.results import JudgeConfig
from rulejudge.running.verdicts import WRONG_OUTPUT, Verdict
from rulejudge.runtime.answer import Test
from rulejudge.runtime.building.commands import Program
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.files import read_bytes, sha256, write_atomically
from rulejudge.runtime.functions.calls import call_text
from rulejudge.runtime.functions.results import result_text
from rulejudge.runtime.observations import Observation, observe
from rulejudge.runtime.tokens import is_real, shown, tokens

SAVED_HASHES = ".rulejudge-stress.json"
"""The hashes of the files that we wrote, which alone may be replaced."""
MAX_BYTES_SHOWN = 100_000
MAX_CONFIRMING_CHARS = 20_000
MAX_CONFIRMING_SECONDS = 10
MAX_CONFIRMING_SECONDS_OF_QUESTION = 2
"""The time for confirming a function question's failure.

A function's tests are quick, and several questions may fail.
"""


class FirstDifference(NamedTuple):
    """The first step at which the output leaves the reference's."""

    step: Step
    expected: Sequence[str]
    found: Sequence[str]
    chosen: str | None
    """The candidate that the output names, if it is among the step's."""


@dataclass(frozen=True)
class Counterexample:
    verdict: Verdict
    message: str
    input: str
    expected: str
    actual: str
    parting: FirstDifference | None
    mistakes: Sequence[Match]
    original_lines: int
    """The input's length before it was reduced."""
    minimal: bool
    """Whether the reducer ran out of cuts, as against time."""
    repeatable: bool
    legal: bool
    """Whether the input is within the limits. Only the statement's sample can break them."""
    traceback: str = ""
    clues: Sequence[Clue] = ()
    call: str = ""
    """A function's input as Python to paste, after any scenario. `expected` and `actual` are Python too."""

    @property
    def diagnosis(self) -> Diagnosis:
        return Diagnosis(self.mistakes, self.clues)


@dataclass(frozen=True)
class StressReport:
    submission: str
    seed: int
    tested: Mapping[str, int]
    """How many inputs were judged, by family."""
    unfair: int
    """How many more were set aside as tied, fragile or divergent."""
    complete: bool
    """Whether the search got through every family at least once."""
    seconds: float
    failure: Counterexample | None = None
    saved: Sequence[str] = ()
    """The files with the input, the expected output and the actual one."""
    question: str = ""
    questions: Sequence["StressReport"] = ()
    """A report for each question of a function problem. The fields above then have the first failure."""

    @classmethod
    def of_questions(cls, reports: Sequence["StressReport"]) -> "StressReport":
        first = next((each for each in reports if each.failure), None)
        return replace(
            first or replace(reports[0], question=""),
            tested=dict(sum((Counter(each.tested) for each in reports), Counter())),
            unfair=sum(each.unfair for each in reports),
            complete=all(each.complete or each.failure for each in reports),
            seconds=round(sum(each.seconds for each in reports), 2),
            questions=reports,
        )


def explain_failure(
    config: JudgeConfig, reduction: Reduction, original: ConfirmedFailure, program: Program
) -> Counterexample:
    failure = reduction.failure
    seen = [_observation("", failure), _observation("original", original)][: 1 + (failure != original)]
    if failure.result.verdict in (*WRONG_OUTPUT, Verdict.CRASH):
        seen += _on_planned_cases(config, program)
    diagnosis = diagnose(config.question, seen)
    found = Counterexample(
        failure.result.verdict,
        failure.result.message,
        failure.input,
        str(failure.answer),
        failure.output[:MAX_BYTES_SHOWN].decode(errors="replace"),
        _first_difference(config, failure),
        diagnosis.mistakes,
        original.input.count("\n"),
        reduction.finished,
        reduction.repeatable,
        legal=not config.question.input.parse(failure.input).violations,
        traceback=failure.result.traceback,
        clues=[clue for clue in diagnosis.clues if clue.test is None],
    )
    if not (call := config.question.call):
        return found
    return replace(
        found,
        expected=result_text(failure.test.answer),
        actual=result_text(failure.output),
        call=pasteable(call, call_text(call, failure.test.input)),
    )


def _observation(name: str, failure: ConfirmedFailure) -> Observation:
    return observe(failure.test._replace(name=name), failure.result.verdict, failure.output)


def _on_planned_cases(config: JudgeConfig, program: Program) -> Iterator[Observation]:
    """What the program does on the small planned cases.

    Many mistakes agree on a reduced input, so the diagnosis also sees these.
    """
    question = config.question
    seconds = MAX_CONFIRMING_SECONDS_OF_QUESTION if question.call else MAX_CONFIRMING_SECONDS
    with Runner(program, config.settings, forking=True) as runner:
        trials = Trials(config, runner)
        for case in question.jury().plan:
            for _, data in legal_draws(question, case, "diagnosis", most=1):
                if len(text := str(data)) > MAX_CONFIRMING_CHARS or trials.effort() > seconds:
                    continue
                judged = trials.judged
                if failure := trials.attempt(data):
                    yield _observation(case.name, failure)
                elif trials.judged > judged and (answer := trials.screened_answer(data)):
                    yield Observation(Test.of(text, answer, case.name), Verdict.ACCEPTED)


def _first_difference(config: JudgeConfig, failure: ConfirmedFailure) -> FirstDifference | None:
    if (token := failure.result.expected) is None or failure.result.verdict is not Verdict.WRONG_ANSWER:
        return None
    if failure.answer.freedoms or config.question.call:
        return None  # The output's lines need not stand where the answer's do, and a result has none.
    if (step := step_at(config.question, failure.input.encode(), token.line)) is None:
        return None
    lines = failure.answer.tokens()
    expected = lines[token.line]
    # The checker ignores line ends, so the output's own line is found by counting tokens.
    before = sum(map(len, lines[: token.line]))
    rest = list(islice(tokens(failure.output), before, before + 2 * len(expected) + 50))
    found = [shown(each.text) for each in rest if each.line == rest[0].line]
    if rest[0].position > 0 or len(found) <= token.position:
        found = [shown(each.text) for each in rest[: len(expected)]]
    is_choice = not is_real(failure.answer.rows[token.line][token.position])
    named = (name for name, number in step.printed_as.items() if str(number) == found[token.position])
    return FirstDifference(step, expected, found, next(named, None) if is_choice else None)


def save(folder: Path, failure: ConfirmedFailure) -> list[str]:
    """Write failing.in, .ans and .out; if a file of the user's has such a name, failing-2.in and so on.

    A function's files are named after its question, as failing-softmax.in.
    """
    name = f"failing-{failure.test.group}" if failure.test.group else "failing"
    contents = {".in": failure.input.encode(), ".ans": failure.answer.encode(), ".out": failure.output}
    try:
        ours = msgspec.json.decode(read_bytes(folder / SAVED_HASHES), type=dict[str, str])
    except (InputError, UnicodeError, msgspec.DecodeError):
        ours = {}

    def is_free(path: Path) -> bool:
        return not path.exists() or (path.is_file() and _digest(path) == ours.get(path.name))

    for number in count(1):
        stem = name if number == 1 else f"{name}-{number}"
        files = {folder / f"{stem}{suffix}": content for suffix, content in contents.items()}
        if all(map(is_free, files)):
            break
    for path, content in files.items():
        write_atomically(path, content)
        ours[path.name] = sha256(content)
    write_atomically(folder / SAVED_HASHES, msgspec.json.encode(ours))
    return [str(path) for path in files]


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
