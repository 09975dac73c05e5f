"""The checker of a package. A judge gives it three files, so it holds all else that a verdict needs."""

from __future__ import annotations

import hashlib
from typing import Mapping, NamedTuple, Sequence

from rulejudge.runtime.answer import Answer
from rulejudge.runtime.comparator import JURY_FAILURE, Comparator, Comparison
from rulejudge.runtime.equivalence import Freedom


def input_key(given: bytes) -> str:
    """A hash of an input, whatever a judge has done to its line ends."""
    return hashlib.sha256(b" ".join(given.split())).hexdigest()[:24]


class Checker(NamedTuple):
    comparator: Comparator
    freedoms: Mapping[str, Sequence[Freedom]]
    """Each test's freedoms under its `input_key`, if any answer may be printed in several ways."""

    @property
    def needs_input(self) -> bool:
        return bool(self.freedoms or self.comparator.check)

    def verdict(self, output: bytes, stored: bytes, given: bytes) -> Comparison:
        answer = Answer.read(stored)
        if self.freedoms:
            if input_key(given) not in self.freedoms:
                return Comparison(JURY_FAILURE, "this checker was not exported for that input")
            answer.freedoms = list(self.freedoms[input_key(given)])
        return self.comparator.compare(output, answer, given)
