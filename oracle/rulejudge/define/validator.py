"""A strict reader of inputs: single spaces, LF after every line, and one spelling for each integer."""

from __future__ import annotations

import re
from decimal import Decimal

INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,17}")
DECIMAL = re.compile(rb"-?(?:0|[1-9][0-9]{0,17})(?:\.([0-9]+))?")


class InvalidInputError(Exception):
    """An input that the statement does not allow."""


class Reader:
    def __init__(self, data: bytes, limits: dict[str, tuple[int, int]], sample: bool) -> None:
        self._lines = data.split(b"\n")
        self._count = 0
        self._limits = limits
        self._sample = sample

    def tokens(self, count: int) -> list[bytes]:
        """The next line, which holds so many tokens."""
        self._count += 1
        self._expect(self._count < len(self._lines), "is missing or has no line end")
        tokens = self._lines[self._count - 1].split(b" ")
        self._expect(all(tokens), "is blank or has a spare space")
        self._expect(len(tokens) == count, f"has {len(tokens)} tokens, not {count}")
        return tokens

    def integers(self, count: int) -> list[int]:
        """The next line, which holds so many integers."""
        return [self.integer(token) for token in self.tokens(count)]

    def integer(self, token: bytes) -> int:
        if not INTEGER.fullmatch(token):
            raise self._fault(f"has {token[:32]!r} in place of a plain integer")
        return int(token)

    def decimal(self, token: bytes, places: int) -> Decimal:
        """A number without an exponent, with at most so many digits after its point."""
        match = DECIMAL.fullmatch(token)
        if not match or len(match.group(1) or b"") > places:
            raise self._fault(f"has {token[:32]!r} in place of a number with at most {places} decimals")
        return Decimal(token.decode())

    def require(self, condition: bool, fault: str) -> None:
        """A rule without which the algorithm is undefined."""
        if not condition:
            raise InvalidInputError(fault)

    def restrict(self, condition: bool, fault: str) -> None:
        """A rule that a sample may break."""
        self.require(condition or self._sample, fault)

    def limit(self, name: str, value: int | Decimal) -> None:
        """One of the problem's named limits, which a sample may break."""
        least, most = self._limits[name]
        self.restrict(least <= value <= most, f"{name} = {value} is outside {least}..{most}")

    def end(self) -> None:
        self._count += 1
        self._expect(self._lines[self._count - 1 :] == [b""], "follows the end of the input")

    def _expect(self, condition: bool, fault: str) -> None:
        if not condition:
            raise self._fault(fault)

    def _fault(self, fault: str) -> InvalidInputError:
        return InvalidInputError(f"line {self._count} {fault}")
