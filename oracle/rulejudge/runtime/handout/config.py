"""What an export fixes for its handout, or for its tests under pytest."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any, NamedTuple

from rulejudge.runtime.errors import InputError
from rulejudge.runtime.language import Language
from rulejudge.runtime.messages import Message
from rulejudge.runtime.shipped_questions import ShippedQuestion
from rulejudge.runtime.wording import Wording

CONFIG_FILE = "config.json"


class HandoutConfig(NamedTuple):
    tests: Mapping[str, str]
    """The group of each test, which for functions is its question's name."""
    questions: Sequence[ShippedQuestion]
    seconds: float
    memory_mb: int
    uses_files: bool
    """Whether a solution has only input.txt and output.txt, and not the standard streams as well."""
    languages: Sequence[Language]
    wording: Wording

    def to_json(self) -> str:
        fields = self._asdict() | {
            "questions": [each.as_record() for each in self.questions],
            "languages": list(map(astuple, self.languages)),
        }
        return json.dumps(fields, ensure_ascii=False, indent=1) + "\n"

    @classmethod
    def read(cls, library: Path) -> HandoutConfig:
        fields = json.loads((library / CONFIG_FILE).read_bytes())
        fields["questions"] = list(map(ShippedQuestion.from_record, fields["questions"]))
        fields["languages"] = [Language(*each) for each in _as_tuples(fields["languages"])]
        fields["wording"] = Wording(*fields["wording"])
        return cls(**fields)

    def tests_of(self, question: str) -> list[str]:
        """The names of a function question's tests, the smallest first."""
        names = [each.call.name for each in self.questions if each.call]
        if question not in names:
            message = Message(
                "There is no question {name}; choose from {names}.", name=question, names=", ".join(names)
            )
            raise InputError(message)
        return [name for name, group in self.tests.items() if group == question]


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value
