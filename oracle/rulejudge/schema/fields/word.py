"""The field of words, which all come from one vocabulary in each drawn input."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from itertools import chain, islice, product
from typing import TYPE_CHECKING, Any, ClassVar, Iterator, Sequence

import numpy as np

from rulejudge.schema.bounds import Grid, evaluate
from rulejudge.schema.fields.base import Encoding, Field, TokenError

if TYPE_CHECKING:
    from rulejudge.arithmetic.stream import Stream
    from rulejudge.schema.drawing import Drawing
    from rulejudge.schema.fields.base import Between, Fields, Table
    from rulejudge.schema.format import Rows
    from rulejudge.schema.input import Integers
    from rulejudge.schema.limits import Column, LimitCheck
    from rulejudge.schema.structures import Structure
    from rulejudge.schema.traits import Traits

ALPHABET = "abcdefghijklmnopqrstuvwxyz"
MAX_LETTERS = 1000
MAX_LETTERS_IN_ALL = 10_000_000
LOWERCASE_WORD = re.compile("[a-z]+")
VOCABULARY_PERCENTS = (3, 10, 20, 40, 100)
MAX_NEAR_MISSES = 1000
CHEAP_LENGTHS = 30
"""The number of different word lengths that even a small input may have, since letters cost little."""
ALPHABET_SIZES = (2, 4, 26, 26)
"""The alphabet sizes to draw from. Over few letters, words are often prefixes or anagrams of each other."""


class Word(Field):
    """A word of lowercase Latin letters. The bounds are on its length."""

    value_type = str
    ALLOWED_STRUCTURES = ("distinct", "increasing")
    PHRASES: ClassVar = {
        "en": {
            "one": "a word {name}",
            "many": "{count} words {name}",
            "range": "{name} has from {least} to {most} lowercase Latin letters",
            "ranges": "each word of {name} has from {least} to {most} lowercase Latin letters",
        },
        "ru": {
            "one": "слово {name}",
            "many": "{count} слов {name}",
            "range": "{name} состоит из строчных латинских букв, их от {least} до {most}",
            "ranges": "каждое слово {name} состоит из строчных латинских букв, их от {least} до {most}",
        },
    }

    def symbol_for(self, name: str) -> str:
        return self.symbol or f"length of {name}"

    def _lengths(self, fields: Fields) -> range:
        least, most = evaluate(self.least, fields), evaluate(self.most, fields)
        return range(max(math.ceil(least), 1), math.floor(most) + 1)

    def _legal(self, words: Sequence[str], fields: Fields) -> list[str]:
        lengths = self._lengths(fields)
        return [word for word in words if len(word) in lengths and LOWERCASE_WORD.fullmatch(word)]

    def _plainest_words(self, fields: Fields) -> Iterator[str]:
        """Every legal word, the shortest first and then by the alphabet."""
        by_length = (product(ALPHABET, repeat=length) for length in self._lengths(fields))
        return map("".join, chain.from_iterable(by_length))

    def declaration_fault(self, block: Rows) -> str | None:
        if isinstance(self.least, (int, float)) and self.least < 1:
            return "can be an empty word, which no line can hold; make its least length 1"
        return None

    def has_values(self, rows: int, fields: Fields) -> bool:
        return bool(self._lengths(fields))

    def size_fault(self, cells: int, fields: Fields) -> str | None:
        if evaluate(self.most, fields) > MAX_LETTERS:
            return f"can have over {MAX_LETTERS:,} letters; lower its most length"
        if cells * evaluate(self.most, fields) > MAX_LETTERS_IN_ALL:
            return f"can have over {MAX_LETTERS_IN_ALL:,} letters in all; lower its most length or its count"
        return None

    def fits(self, structure: Structure, length: int, fields: Fields) -> bool:
        # No input has as many words as there are of five letters.
        count = sum(len(ALPHABET) ** min(each, 5) for each in self._lengths(fields)[:5])
        return structure.fits(length, Grid(1, count))

    def encoded(self, table: Table, structure: Structure, fields: Fields) -> Encoding:
        """The table as positions in a sorted list of words, with spare ones to replace the repeats."""
        words = set(table.flat)
        spare = (word for word in self._plainest_words(fields) if word not in words)
        return Encoding.by_position(table, sorted([*words, *islice(spare, table.size - len(words))]))

    def read_strictly(self, token: bytes) -> str:
        if not LOWERCASE_WORD.fullmatch(token.decode("latin-1")):
            raise TokenError("a word of the letters a to z")
        return token.decode()

    def read_row(self, tokens: Sequence[str]) -> Sequence[str]:
        for position, token in enumerate(tokens):
            if not LOWERCASE_WORD.fullmatch(token):
                raise TokenError("is not a word of the letters a to z", position)
        return tokens

    def reading_code(self, token: str) -> str:
        return token

    def from_argument(self, value: Any) -> Table:
        table = np.array(value, dtype=object)
        self.read_row(list(table.flat))
        return table

    def check_column(self, check: LimitCheck, name: str, column: Column) -> None:
        lengths = list(map(len, column.values))
        for length in sorted({min(lengths), max(lengths)}):
            check.check_bounds(column.place(lengths.index(length)), name, self, length)

    def letters_in(self, table: Table) -> Integers:
        return np.array(list(map(len, table.flat)))

    def draw_parameter(self, drawing: Drawing, pin: str | None, is_count: bool, power: float) -> Any:
        if pin is not None:
            return self._new_word(drawing, math.ceil(evaluate(pin, drawing.fields)))
        return drawing.stream.choice(self._vocabulary(drawing, cells=1))

    def choose_parameter(self, drawing: Drawing, between: Between, size: Between) -> Any:
        return self.choose_table(drawing, 1, 1, between).item()

    def draw_table(self, drawing: Drawing, height: int, width: int) -> Integers:
        """A table of codes, which are positions in the input's vocabulary."""
        stream, words = drawing.stream, self._vocabulary(drawing, height * width)
        positions = {word: position for position, word in enumerate(drawing.vocabulary.words)}
        # As in real text, a few words are often far more common than the rest.
        skewed = replace(
            drawing, traits=replace(drawing.traits, skew=drawing.traits.skew + stream.between(0, 2))
        )
        columns = [
            stream.permutation(len(words))[:height]
            if drawing.traits.distinct and len(words) >= height
            else skewed.ranks(len(words), height, among=1 if drawing.is_odd_column() else len(words))
            for _ in range(width)
        ]
        return np.array([positions[word] for word in words])[np.array(columns).T]

    def finish_table(self, drawing: Drawing, codes: Integers, clusters: Integers | None) -> Table:
        table, lengths = (
            np.array(drawing.vocabulary.words, dtype=object)[codes],
            self._lengths(drawing.fields),
        )
        for length in [lengths[0], lengths[-1]][: drawing.traits.outliers]:
            table.flat[drawing.stream.between(0, table.size - 1)] = self._new_word(drawing, length)
        return table

    def choose_table(self, drawing: Drawing, height: int, width: int, between: Between) -> Table:
        words = self._vocabulary(drawing, height * width)
        rows = [[words[between(0, len(words) - 1)] for _ in range(width)] for _ in range(height)]
        return np.array(rows, dtype=object)

    def _vocabulary(self, drawing: Drawing, cells: int) -> list[str]:
        """The input's words that suit this field, after adding enough for `cells` cells."""
        stream, traits, lengths = drawing.stream, drawing.traits, self._lengths(drawing.fields)
        known = self._legal(drawing.vocabulary.words, drawing.fields)
        if drawing.vocabulary.percent is None:
            drawing.vocabulary.percent = stream.choice(VOCABULARY_PERCENTS)
            drawing.vocabulary.has_near_misses = bool(stream.between(0, 1))
        wanted = 2 + cells * drawing.vocabulary.percent // 100
        wanted = 2 * cells if traits.distinct else int(min(wanted, traits.most_values, traits.units + 1))
        # A later field may have a few words that no earlier one has.
        count = max(wanted - len(known), stream.choice([0, 1, 2]))
        longest = traits.largest_size(lengths[0], lengths[-1])
        if traits.distinct or (traits.power and stream.between(0, 1)):
            longest = max(longest, lengths[:CHEAP_LENGTHS][-1])
        ends = np.cumsum(lengths[0] + stream.integers(longest - lengths[0] + 1, count)).tolist()
        letters = _random_letters(ends[-1] if ends else 0, drawing)
        new = [letters[start:end] for start, end in zip([0, *ends], ends)]
        words = [*known, *new]
        if drawing.vocabulary.has_near_misses:
            # A later field, such as the queries, misspells the earlier words. The first misspells its own.
            models = (known or new[: len(new) // 2])[: min(cells, MAX_NEAR_MISSES)]
            misses = self._legal(_near_misses(models, stream), drawing.fields)
            if traits.distinct:
                words += misses
            elif known:
                # Among all the words of a large dictionary, the misses would seldom be drawn.
                words = [*models, *misses, *new[: len(models)]]
            else:
                words = [*new[: len(new) - len(misses)], *misses]
            words = [words[index] for index in stream.permutation(len(words))]
        drawing.vocabulary.words = list(dict.fromkeys([*drawing.vocabulary.words, *words]))
        return list(dict.fromkeys(words))

    def _new_word(self, drawing: Drawing, length: int) -> str:
        lengths = self._lengths(drawing.fields)
        word = _random_letters(min(max(length, lengths[0]), lengths[-1]), drawing)
        if word not in drawing.vocabulary.words:
            drawing.vocabulary.words.append(word)
        return word

    def can_copy(self, table: Table, fields: Fields) -> bool:
        return isinstance(table.item(0), str) and len(self._legal(list(table.flat), fields)) == table.size

    def aimed_at(self, pin: str, traits: Traits) -> tuple[Field, Traits]:
        return self, replace(traits, outliers=2, copied_rows=0)

    def nearest(self, value: Any, fields: Fields) -> Any:
        lengths = self._lengths(fields)
        return value[: lengths[-1]].ljust(lengths[0], "a") if lengths else value

    def plainest(self, fields: Fields) -> Any:
        return self.nearest("a", fields)

    def mutate_cell(self, value: Any, other: Any, fields: Fields, stream: Stream) -> Any:
        """Another word of the input, or one that a careless comparison takes for such a one."""
        if other != value and stream.between(0, 1):
            return other
        return self.nearest(_near_misses([other], stream)[0], fields)

    def mutate_table(self, table: Table, others: Sequence[Any], fields: Fields, stream: Stream) -> bool:
        cell = stream.between(0, table.size - 1)
        other = stream.choice(self._legal(others, fields) or [self.plainest(fields)])
        table.flat[cell] = self.mutate_cell(table.flat[cell], other, fields, stream)
        return True

    def complexity(self, value: Any) -> Any:
        return len(value), value

    def plainer_values(self, value: Any, fields: Fields) -> list[Any]:
        words = [*islice(self._plainest_words(fields), 3), value[: len(value) // 2], value[:-1], value[1:]]
        legal = dict.fromkeys(self._legal(words, fields))
        return [word for word in legal if self.complexity(word) < self.complexity(value)]

    def plainer_tables(self, table: Table, fields: Fields) -> list[Table]:
        """No tables, as words matter by where they repeat. They shrink by `renamings` instead."""
        return []

    def renamings(self, values: Sequence[Any], fields: Fields) -> Iterator[tuple[Any, Any]]:
        taken = set(values)
        unused = list(islice((word for word in self._plainest_words(fields) if word not in taken), 1))
        for word in self._legal(list(dict.fromkeys(values)), fields):
            for plainer in dict.fromkeys([*self.plainer_values(word, fields), *unused]):
                if self.complexity(plainer) < self.complexity(word):
                    yield word, plainer


def _near_misses(words: Sequence[str], stream: Stream) -> list[str]:
    """A misspelling of each word. It may be empty, or the word itself."""
    misses = []
    for word in words:
        at, letter = stream.between(0, len(word) - 1), stream.choice(ALPHABET)
        head, tail = word[:at], word[at:]
        swapped = head + tail[1:2] + tail[0] + tail[2:]
        changed, added, dropped = head + letter + tail[1:], head + letter + tail, head + tail[1:]
        misses.append(
            stream.choice([swapped, swapped, changed, added, dropped, word + letter, head, word[::-1]])
        )
    return misses


def _random_letters(count: int, drawing: Drawing) -> str:
    size = len(ALPHABET) if drawing.traits.distinct else drawing.stream.choice(ALPHABET_SIZES)
    codes = drawing.stream.integers(size, count)
    return "".join(ALPHABET[code] for code in codes.tolist())
