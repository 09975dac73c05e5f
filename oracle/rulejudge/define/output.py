"""The functions with which `solve` gives its output, and the lines and freedoms that they produce."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from rulejudge.arithmetic.numbers import Arithmetic, Number
from rulejudge.arithmetic.signals import Misuse
from rulejudge.define.wrappers import Wrapper, as_list, unordered, up_to_renaming, up_to_sign
from rulejudge.runtime.answer import DEFAULT_DIGITS, LabelledAnswer, Values
from rulejudge.runtime.equivalence import COLUMN_SIGNS, ORDER, RENAMING, ROW_SIGNS, SIGN, Freedom
from rulejudge.runtime.tokens import MAX_TOKEN_CHARS, REAL

INTEGER_BOUND = 10 ** (MAX_TOKEN_CHARS - 1)
"""The bound below which an integer, with its sign, fits in the comparator's longest token."""
NESTED = "give a flat list, and yield once for each line"
WHAT_TO_YIELD = (
    "yield `integers(label, values)`, `reals(label, values)`, `words(label, values)` or a tuple of those"
)


def output_words(arithmetic: Arithmetic) -> dict[str, Callable[..., Any]]:
    """The functions that one run of `solve` gives its output with."""

    def real(item: Any) -> Any:
        try:
            number = arithmetic.real(item)
        except (TypeError, ValueError):
            raise Misuse(f"`reals` is given {item!r}, which is no number; {NESTED}") from None
        if not arithmetic.is_native and number.is_infinite:
            raise ValueError("an infinity cannot be printed")
        if not arithmetic.is_native and number.is_nan:
            raise ValueError("a NaN reaches the output")
        return number

    return {
        "integers": _labelling("integer", _integer),
        "reals": _labelling("real", real),
        "words": _labelling("word", _word),
        **{wrapper.__name__: wrapper for wrapper in (unordered, up_to_sign, up_to_renaming)},
    }


def _labelling(type: str, convert: Callable[[Any], Any]) -> Callable[..., Values | Wrapper]:
    def labelled(label: str, values: Any = None, first: int | None = None) -> Values | Wrapper:
        if not isinstance(label, str):
            raise Misuse('the label comes first, as in `reals("the weights", weights)`')
        if not isinstance(values, Wrapper):
            return Values(label, list(map(convert, as_list(values))), type, first)
        items = values.content
        if not any(isinstance(item, list | tuple | set | frozenset | Wrapper) for item in items):
            return Wrapper(values.kind, Values(label, list(map(convert, items)), type, first))
        rows = [labelled(f"{label}, row {number}", row, first) for number, row in enumerate(items, 1)]
        return Wrapper(values.kind, rows)

    return labelled


def _integer(item: Any) -> int:
    if isinstance(item, Number | float):
        raise Misuse(
            f"`integers` is given {item!r}, a real; use `reals`, or make it whole with `round` or `//`"
        )
    if not isinstance(item, int):
        cure = "use `words`" if isinstance(item, str) else NESTED
        raise Misuse(f"`integers` is given {item!r}, which is no number; {cure}")
    if abs(item) >= INTEGER_BOUND:
        raise ValueError(f"a judge reads no integer of {MAX_TOKEN_CHARS:,} digits or more; lower the limits")
    return int(item)


def _word(item: Any) -> str:
    if not isinstance(item, str):
        cure = NESTED if isinstance(item, Iterable) else "give the word that is to be printed"
        raise Misuse(f"`words` is given {item!r}, which is no string; {cure}")
    if item.split() != [item] or not item.isprintable() or len(item.encode()) > MAX_TOKEN_CHARS:
        raise Misuse(f"`words` is given {item[:40]!r}, which is not one word; give each word as an item")
    if REAL.fullmatch(item):
        raise Misuse(
            f"`words` is given {item!r}, which a judge would read as a number; use `integers` or `reals`"
        )
    return item


@dataclass
class Output:
    """What one run of `solve` has yielded so far."""

    lines: list[list[Values]] = field(default_factory=list)
    freedoms: list[Freedom] = field(default_factory=list)
    count: int = 0
    """The number of values."""

    def add(self, item: Any) -> None:
        """Add a line, or the lines in a wrapper."""
        if isinstance(item, Wrapper) and not isinstance(item.content, Values):
            self._add_lines(item)
            return
        runs = [item] if isinstance(item, Values | Wrapper) else item
        if not isinstance(runs, tuple | list):
            raise Misuse(WHAT_TO_YIELD)
        self.lines.append([self._add_run(run) for run in runs])

    def answer(self, real: Callable[[Any], Any], digits: int = DEFAULT_DIGITS) -> LabelledAnswer:
        """The output, with each real put through a function."""
        lines = [
            [run._replace(values=[*map(real, run.values)]) if run.type == "real" else run for run in line]
            for line in self.lines
        ]
        rows = [[value for run in line for value in run.values] for line in lines]
        return LabelledAnswer(rows, digits, lines, self.freedoms)

    def _add_run(self, item: Any) -> Values:
        run = item.content if isinstance(item, Wrapper) else item
        if not isinstance(run, Values):
            raise Misuse("yield a wrapper of several lines alone" if run is not item else WHAT_TO_YIELD)
        if isinstance(item, Wrapper) and run.values:
            _check_types(item.kind, [run])
            # One row is a vector, and as in NumPy it has only one axis.
            kind = SIGN if item.kind in (COLUMN_SIGNS, ROW_SIGNS) else item.kind
            lengths = [1] * len(run.values) if kind == ORDER else [len(run.values)]
            self.freedoms.append(Freedom(kind, self.count, lengths))
        self.count += len(run.values)
        return run

    def _add_lines(self, wrapper: Wrapper) -> None:
        start, first_line, first_freedom = self.count, len(self.lines), len(self.freedoms)
        lengths = []
        for item in wrapper.content:
            before = self.count
            self.add(item)
            lengths.append(self.count - before)
        kind, lines = wrapper.kind, self.lines[first_line:]
        _check_types(kind, [run for line in lines for run in line])
        if kind != ORDER and len(self.freedoms) > first_freedom:
            raise Misuse("only the items of `unordered` may hold another wrapper")
        if len(set(lengths)) > 1 and (kind == COLUMN_SIGNS or len(lines) > len(lengths)):
            raise Misuse("the items of this wrapper must all have one length")
        lengths = [length for length in lengths if length]
        if kind == ROW_SIGNS:
            for length in lengths:
                self.freedoms.append(Freedom(SIGN, start, [length]))
                start += length
        elif lengths:
            self.freedoms.insert(first_freedom, Freedom(kind, start, lengths))


def _check_types(kind: str, runs: Sequence[Values]) -> None:
    types = {run.type for run in runs}
    if kind == RENAMING and "real" in types:
        raise Misuse("`up_to_renaming` takes integers or words, not reals")
    if kind not in (ORDER, RENAMING) and "word" in types:
        raise Misuse("`up_to_sign` takes numbers, not words")
