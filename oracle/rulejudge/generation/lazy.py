"""Lazy solutions, which earn points without solving the problem. They follow from any question."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any, TypeVar

import numpy as np

from rulejudge.arithmetic.stream import Stream
from rulejudge.define import Answer, Input
from rulejudge.define.questions import Question
from rulejudge.diagnosis.faults import general_label
from rulejudge.diagnosis.mistakes import CAUGHT_ERROR
from rulejudge.generation.extents import ends, past_half, widest_bounds
from rulejudge.generation.recipes import draw_input
from rulejudge.runtime.answer import Values
from rulejudge.runtime.equivalence import ORDER
from rulejudge.runtime.tokens import is_real
from rulejudge.schema.bounds import names_in
from rulejudge.schema.fields.base import Field
from rulejudge.schema.input import counting_sizes
from rulejudge.schema.ragged import cells_of

PROBE_POWERS = (0, 0.3, 0.45) * 8
PROBE_STEPS = 300_000
MAX_PARTS = 12
COMMON_FRACTION = 0.2
"""The least fraction of the inputs that must have an answer for it to be common."""
CHARS_SHOWN = 30
FIRST_LINES = 20

Item = TypeVar("Item")


@dataclass(frozen=True)
class LazySolution:
    """A lazy solution, which in this base prints 0 for every value.

    A subclass does so on some inputs only, or prints another thing.
    """

    name: str = "always prints 0"
    """A phrase that completes "a solution that ..."."""
    subject: str = ""
    """A phrase that completes "inputs with ...", for those on which the solution gives up."""
    aims: Sequence[Sequence[str]] = ((),)
    """Lists of bounds. A draw that reaches one of them is likely to be such an input."""
    may_be_right: bool = False
    """Whether an ordinary problem can have the very answers that it prints."""

    def gives_up_on(self, data: Input) -> bool:
        return True

    def output(self, answer: Answer) -> Answer:
        return Answer([[_zero(value) for value in row] for row in answer.rows])

    def error(self, question: Question[Any], data: Input, answer: Answer) -> float:
        """Its error on an input, as a multiple of what is allowed."""
        return question.comparator.error(self.output(answer), answer, data) if self.gives_up_on(data) else 0.0


ZERO = LazySolution()


@dataclass(frozen=True, kw_only=True)
class Constant(LazySolution):
    rows: tuple[tuple[Any, ...], ...]

    @classmethod
    def of(cls, answer: Answer) -> "Constant":
        text = " ".join(f"{float(value):.6g}" if is_real(value) else str(value) for value in answer.values)
        shown = text if len(text) <= CHARS_SHOWN else f"{text[:CHARS_SHOWN]}…"
        return cls(f"always prints {shown}", rows=tuple(map(tuple, answer.rows)))

    def output(self, answer: Answer) -> Answer:
        return Answer(self.rows)


@dataclass(frozen=True, kw_only=True)
class WrongPart(LazySolution):
    """A solution that is right but for the values under one label, each of which it changes."""

    label: str
    change: Callable[[Any], Any]

    def output(self, answer: Answer) -> Answer:
        rows: list[list[Any]] = [list(row) for row in answer.rows]
        for line, start, run in _runs(answer):
            if general_label(run.label) == self.label:
                places = slice(start, start + len(run.values))
                rows[line][places] = map(self.change, rows[line][places])
        return Answer(rows)


@dataclass(frozen=True, kw_only=True)
class UpToHalf(LazySolution):
    """A solution that gives up where a size or a value is past half of its limit."""

    field: str
    half: Any
    is_category: bool

    def gives_up_on(self, data: Input) -> bool:
        cells = cells_of(getattr(data, self.field))
        return bool(cells.size and np.abs(cells.ravel()).max() + self.is_category > self.half)


@dataclass(frozen=True, kw_only=True)
class AllButOneChoice(LazySolution):
    field: str
    token: str

    def gives_up_on(self, data: Input) -> bool:
        return self.token in map(str, cells_of(getattr(data, self.field)).flat)


@lru_cache(32)
def lazy_solutions(question: Question[Any]) -> list[LazySolution]:
    """A question's lazy solutions. The first prints the commonest answer, or 0 if no answer is common."""
    sample = question.plain_answer(question.sample())
    answers = [answer for _, answer in probes(question)]
    constants = [
        *_common_constants(question, probes(question)),
        ZERO,
        *([Constant.of(sample)] if sample else []),
    ]
    found = [
        *constants,
        *_wrong_parts([sample, sample, *answers] if sample else answers),
        *_up_to_half(question),
        *_all_but_one_choice(question),
    ]
    by_name: dict[str, LazySolution] = {}
    for each in found:
        by_name.setdefault(each.name, each)
    return list(by_name.values())


def lazy_named(question: Question[Any], name: str) -> LazySolution:
    return next(each for each in lazy_solutions(question) if each.name == name)


def solution_that(question: Question[Any], name: str) -> str:
    """A lazy solution's name as a phrase. A function returns what a program prints."""
    return f"a solution that {name.replace('prints', 'returns', 1) if question.call else name}"


def is_constant(lazy: LazySolution) -> bool:
    return type(lazy) in (LazySolution, Constant)


def is_telling(question: Question[Any], data: Input, answer: Answer) -> bool:
    """Whether an answer is another than the commonest, behind which a slip in the working seldom shows."""
    return bool(lazy_catches(question, data, answer, lazy_solutions(question)[:1]))


def lazy_catches(
    question: Question[Any], data: Input, answer: Answer, solutions: Iterable[LazySolution]
) -> frozenset[str]:
    """The names of those lazy solutions that fail on an input."""
    # Where values are compared one by one, the first lines of a long answer nearly always settle it.
    is_positional = not (answer.freedoms or question.comparator.check)
    head = [_first_lines(answer)] if is_positional and len(answer.rows) > FIRST_LINES else []

    def fails(lazy: LazySolution) -> bool:
        parts = [answer] if isinstance(lazy, Constant) else [*head, answer]
        return any(lazy.error(question, data, part) > CAUGHT_ERROR for part in parts)

    zero_fails = fails(ZERO)
    return frozenset(
        each.name
        for each in solutions
        if (fails(each) if isinstance(each, Constant | WrongPart) else zero_fails and each.gives_up_on(data))
    )


def _first_lines(answer: Answer) -> Answer:
    head = copy(answer)
    head.rows = answer.rows[:FIRST_LINES]
    head.values = answer.values[: sum(map(len, head.rows))]
    return head


@lru_cache(32)
def probes(question: Question[Any]) -> list[tuple[Input, Answer]]:
    """A few small inputs with their plain answers. They depend on no seed, and need not be fair."""
    found, left = [], PROBE_STEPS
    for number, power in enumerate(PROBE_POWERS):
        data = draw_input(question.input, Stream("probe", number), power, mixed=number % 2 == 1)
        if left > 0 and not data.broken_limits:
            left -= question.jury().steps(data)
            if answer := question.plain_answer(data):
                found.append((data, answer))
    return found


def _common_constants(question: Question[Any], solved: Sequence[tuple[Input, Answer]]) -> list[LazySolution]:
    """The constants that many of these inputs have as their answer, the commonest first."""
    constants = [
        ZERO if ZERO.error(question, data, answer) <= 1 else Constant.of(answer) for data, answer in solved
    ]
    counts, by_name = Counter(each.name for each in constants), {each.name: each for each in constants}
    return [by_name[name] for name in common_items(counts)]


def common_items(counts: Counter[Item]) -> list[Item]:
    """The items that recur and make up a good part of all, the commonest first."""
    least = max(COMMON_FRACTION * counts.total(), 2)
    return [item for item, count in counts.most_common() if count >= least]


def _zero(value: Any) -> Any:
    return 0.0 if is_real(value) else 0


def _runs(answer: Answer) -> Iterator[tuple[int, int, Values]]:
    """Each labelled run of values, after its line and its first position there."""
    for line, row in enumerate(answer.rows):
        start = 0
        for run in answer.label(line, row):
            yield line, start, run
            start += len(run.values)


def _wrong_parts(answers: Iterable[Answer]) -> Iterator[LazySolution]:
    counts: Counter[tuple[str, str]] = Counter()
    values: defaultdict[str, Counter[Any]] = defaultdict(Counter)
    signless = set()
    for answer in answers:
        starts, parts = answer.line_starts, dict[tuple[str, str], None]()
        for line, start, run in _runs(answer):
            parts[label := general_label(run.label), run.type] = None
            values[label].update(run.values)
            if any(
                each.kind != ORDER and each.start <= starts[line] + start < each.end
                for each in answer.freedoms
            ):
                signless.add(label)
        counts.update(list(parts))
    for (label, kind), count in counts.most_common(MAX_PARTS):
        # A label that only one input has is made from that input's own words.
        if count == 1:
            continue
        if len(counts) > 1 and kind == "word":
            for word in common_items(values[label])[:1]:
                yield WrongPart(
                    f"prints {word} for “{label}”",
                    may_be_right=True,
                    label=label,
                    change=partial(_always, word),
                )
        elif len(counts) > 1:
            # A real may be 0 by an identity, as a mean is after centring.
            yield WrongPart(f"prints 0 for “{label}”", may_be_right=kind == "real", label=label, change=_zero)
        if kind != "word" and label not in signless:
            yield WrongPart(f"negates “{label}”", may_be_right=True, label=label, change=_negated)


def _always(constant: Any, value: Any) -> Any:
    return constant


def _negated(value: Any) -> Any:
    return value if isinstance(value, str) else -value


def _up_to_half(question: Question[Any]) -> Iterator[LazySolution]:
    kind = question.input
    for block, name, field in kind.declared():
        is_category = not field.is_number and field.is_size(is_alone=False)
        if not (field.is_number or is_category) or field.is_flag or name in question.jury().modes:
            continue
        least, most = widest_bounds(kind)[name]
        end = most if abs(most) >= abs(least) else least
        half = abs(end) // 2 if field.value_type is int else Decimal(str(float(abs(end) / 2)))
        if not half or half < least or most < -half:
            continue
        symbol = field.symbol_for(name)
        subject = f"{f'|{symbol}|' if least < 0 else symbol} > {float(half):.15g}"
        # With the other sizes small, a large one may be unfair or illegal in every draw.
        aims = list(_aims_past_half(kind, name, field, end, is_exact=block.is_alone(name) or is_category))
        yield UpToHalf(
            f"prints 0 when {subject}",
            subject,
            [*aims, [*aims[0], *past_half(kind, question.jury().modes)]],
            may_be_right=name not in counting_sizes(kind),
            field=name,
            half=half,
            is_category=is_category,
        )


def _aims_past_half(
    kind: type[Input], name: str, field: Field, end: Any, is_exact: bool
) -> Iterator[list[str]]:
    """The lists of bounds with which a draw takes a field past half of its limit.

    A bound that depends on other fields is far only where those are large.
    """
    others = ends(kind, "most") if names_in(field.least) or names_in(field.most) else []
    symbol = field.symbol_for(name)
    if not is_exact:
        yield from [others, [*others, f"{symbol} = {field.most}"]]
        return
    for percent in (55, 75, 100):
        value = float(end) * percent / 100
        yield [*others, f"{symbol} = {math.ceil(value) if field.value_type is int else value}"]


def _all_but_one_choice(question: Question[Any]) -> Iterator[LazySolution]:
    for _, name, field in question.input.declared():
        for token in question.jury().modes.get(name, field.choices):
            subject = f"{name} = {token}"
            yield AllButOneChoice(
                f"prints 0 when {subject}", subject, [[subject]], True, field=name, token=token
            )
