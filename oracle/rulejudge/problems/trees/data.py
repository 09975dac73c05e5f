"""An input, as text and as arrays."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count
from math import lcm

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rulejudge.define.parsing import Line, Reader
from rulejudge.numerics.digits import decimal_text

Integers = NDArray[np.int64]
Fractions = NDArray[np.object_]

# Exact denominators grow with every tree, so these keep the reference's work within reason.
MAX_TREES = 1000
MAX_DEPTH = 32
MAX_RESIDUALS = 2_000_000
MAX_PLACES = 30
MAX_WHOLE_DIGITS = 15

_FEATURE = re.compile(rf"[+-]?[0-9]{{1,{MAX_WHOLE_DIGITS}}}")
_FEATURES = re.compile(rf"(?:{_FEATURE.pattern} )*")
_TARGET = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?")


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: Integers
    """One row a feature."""
    targets: Fractions
    t: int
    d: int
    header_line: int = 1

    @property
    def m(self) -> int:
        return len(self.targets)

    @property
    def n(self) -> int:
        return len(self.columns)

    @cached_property
    def floats(self) -> NDArray[np.float64]:
        """The targets as a solution reads them."""
        return self.targets.astype(np.float64)

    @cached_property
    def places(self) -> int:
        """The decimals that the targets need."""
        denominator = lcm(*(y.denominator for y in self.targets))
        return next(places for places in count() if 10**places % denominator == 0)

    def target_text(self, row: int) -> str:
        y = self.targets[row]
        units = y.numerator * 10**self.places // y.denominator
        return decimal_text(units, self.places) if self.places else str(units)

    def __repr__(self) -> str:
        """So that a failing example can be pasted."""
        return f"parse({render(self)!r})"


def decimals(units: ArrayLike, places: int) -> Fractions:
    """Targets, from whole units of their last decimal."""
    return np.array([Fraction(int(unit), 10**places) for unit in np.ravel(units)], dtype=object)


def parse(text: str) -> Dataset:
    reader = Reader(text, "m", "n", "t", "d")
    m, n, t, d = reader.header
    for name, value, most in ("t", t, MAX_TREES), ("d", d, MAX_DEPTH), ("m x t", m * t, MAX_RESIDUALS):
        if value > most:
            raise reader.header_line.error(f"{name} = {value:,} is past the size limit of {most:,}")
    lines = reader.rows(m, n)
    features, targets = [], []
    for line in lines:
        *tokens, target = line.tokens(n + 1, f"{n} features and a target")
        features.append(_features(line, tokens))
        targets.append(_target(line, target, n))
    reader.finish()
    columns = np.loadtxt(features, dtype=np.int64, ndmin=2).T.copy()
    return Dataset(columns, np.array(targets, dtype=object), t, d, reader.header_line.number)


def _features(line: Line, tokens: list[str]) -> str:
    text = " ".join(tokens) + " "
    if not _FEATURES.fullmatch(text):
        position, token = next(pair for pair in enumerate(tokens) if not _FEATURE.fullmatch(pair[1]))
        fault = "is too large" if re.fullmatch(r"[+-]?[0-9]+", token) else "is not a whole number"
        raise line.token_error(token, position, fault)
    return text


def _target(line: Line, token: str, position: int) -> Fraction:
    if not _TARGET.fullmatch(token):
        fault = "has a decimal comma; write a point" if "," in token else "is not a decimal number"
    elif len(token) > 100:
        fault = "is too long"
    elif abs((target := Fraction(token)).numerator) >= 10**MAX_WHOLE_DIGITS * target.denominator:
        fault = "is too large"
    elif 10**MAX_PLACES % target.denominator:
        fault = f"has more than {MAX_PLACES} decimals"
    else:
        return target
    raise line.token_error(token, position, fault)


def render(data: Dataset) -> str:
    rows = [[*features, data.target_text(row)] for row, features in enumerate(data.columns.T.tolist())]
    return f"{data.m} {data.n} {data.t} {data.d}\n" + "".join(" ".join(map(str, row)) + "\n" for row in rows)
