"""A diagnosis in another language."""

from typing import Any

from rulejudge.define.diagnosis.records import Diagnosis
from rulejudge.define.problem import Problem


def translated(diagnosis: Diagnosis, problem: Problem[Any], language: str) -> Diagnosis:
    """Whatever has no translation stays as it was written."""
    table = problem.jury().diagnostics.translations(language)

    def text(english: str) -> str:
        return table.get(english, english)

    return Diagnosis(
        [
            each._replace(description=text(each.description), advice=text(each.advice))
            for each in diagnosis.mistakes
        ],
        [each._replace(text=text(each.template).format_map(each.values)) for each in diagnosis.clues],
    )
