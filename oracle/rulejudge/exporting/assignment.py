"""What students read about function questions, in one language: the statement and the starter's code."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from rulejudge.define.questions import Question
from rulejudge.define.sections import Section
from rulejudge.define.starter import starter_of
from rulejudge.exporting.settings import ExportSettings
from rulejudge.exporting.statements import PHRASES
from rulejudge.packs.manifest import Pack
from rulejudge.problems.from_file import FileProblem
from rulejudge.reports.translations import wording_for
from rulejudge.runtime.wording import Wording

CLOSING_SENTENCES = 3
"""The number of sentences, on ties, the tolerance and epsilons, that close a question's limits.

They are often the same for all questions.
"""


class Exercise(NamedTuple):
    """One question. Its code leaves out whatever an earlier one has defined."""

    name: str
    heading: str
    markdown: str
    stubs: str
    scenario_note: str
    scenario: str


class Assignment(NamedTuple):
    language: str
    title: str
    """The title as plain text, never markup."""
    story: str
    limits: str
    """The sentence with the limits on time and memory."""
    imports: str
    uses_numpy: bool
    exercises: list[Exercise]

    def sections(self) -> list[Section]:
        return [
            Section(each.heading, each.markdown).ending_with(
                _fenced(each.stubs), each.scenario_note, _fenced(each.scenario)
            )
            for each in self.exercises
        ]


def load_assignment(pack: Pack, language: str, settings: ExportSettings) -> Assignment:
    problem, say = pack.problem, wording_for(language)
    assert isinstance(problem, FileProblem)
    story, *others = problem.statement(language)
    title = settings.title or story.heading
    story = story.ending_with(*(f"## {each.heading}\n\n{each.markdown}" for each in others))
    limits = PHRASES[language]["limits"].format(seconds=settings.time_limit, megabytes=settings.memory_limit)
    starter, scoring = starter_of(problem.loaded.source, problem.calls), pack.scoring()
    note = say("The tests call your code as below. They use their own copy of this, so leave it as it is.")
    own_limits = [question.limits_in(language) for question in pack.questions]
    shared = [each for each in own_limits[0][-CLOSING_SENTENCES:] if all(each in own for own in own_limits)]
    exercises = []
    for question in pack.questions:
        # A question whose tests are all void has no points.
        points = scoring[question.name].points if question.name in scoring else 0
        stubs, scenario = starter.questions[question.name]
        heading = say("{question} (points: {points:g})", question=question.name, points=points)
        markdown = _task(question, language, say, shared)
        exercises.append(
            Exercise(question.name, heading, markdown, stubs, note if scenario else "", scenario)
        )
    uses_numpy = "numpy" in starter.imports
    return Assignment(
        language,
        title,
        story.ending_with(" ".join(shared)).markdown,
        limits,
        starter.imports,
        uses_numpy,
        exercises,
    )


def _task(question: Question[Any], language: str, say: Wording, shared: Collection[str]) -> str:
    """What a question asks for, and its limits but for those that all the questions share."""
    assert question.call
    names = ", ".join(f"`{name}`" for name in question.call.asks_for)
    limits = "\n".join(f"- {sentence}" for sentence in question.limits_in(language) if sentence not in shared)
    return say("This question tests {names}.", names=names) + f"\n\n{limits}"


def _fenced(code: str) -> str:
    """The code as a block of Markdown.

    A docstring may hold a fence of its own, so this one is longer.
    """
    fence = "`" + max(re.findall("`{2,}", code), key=len, default="``")
    return f"{fence}python\n{code}\n{fence}" if code else ""
