"""The record of a problem: its statement and its questions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from rulejudge.arithmetic.digits import ToleranceLike
from rulejudge.define.questions import Question, question_named
from rulejudge.define.sections import Section, sections
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.files import read_text
from rulejudge.runtime.functions.calls import Call
from rulejudge.schema.format import named_limits


@dataclass(frozen=True)
class Problem:
    name: str
    folder: Path
    """The folder with a built-in problem's statements and `solutions/`."""
    questions: Sequence[Question[Any]]
    """The questions, of which a program has one."""
    languages: Sequence[str] = ("en", "ru")
    """The languages in which the statement exists."""
    file: bytes = field(default=b"", repr=False)
    """The content of a teacher's problem file."""
    digest: str = ""
    """The hash of that file."""
    secrets: Sequence[Path] = ()
    """The files that hold a solution, which the sandbox therefore hides."""

    @classmethod
    def of_program(cls, question: Question[Any]) -> Self:
        return cls(question.name, question.folder, (question,))

    @property
    def calls(self) -> tuple[Call, ...]:
        """How each function question calls a student's work. A program has none."""
        return tuple(each.call for each in self.questions if each.call)

    def question(self, tolerance: ToleranceLike = None, relative: ToleranceLike = None) -> Question[Any]:
        """The only question, with the parts of its tolerance that a user gives."""
        if len(self.questions) > 1:
            names = ", ".join(each.name for each in self.questions)
            raise RulejudgeError(f"{self.name} has several questions, and this works on one of them: {names}")
        return self.questions[0].overridden(tolerance, relative)

    def named(self, name: str) -> Question[Any]:
        return question_named(self.questions, name)

    def only(self, name: str) -> Self:
        """The problem with that one of its questions."""
        return replace(self, questions=(self.named(name),))

    def renamed(self, name: str) -> "Problem":
        """Return the problem under another name. A function question keeps the name of its function."""
        questions = self.questions if self.calls else (replace(self.question(), name=name),)
        return replace(self, name=name, questions=questions)

    def statement(self, language: str) -> list[Section]:
        """The title with the story, and then the input, the output and the constraints."""
        import jinja2

        template = jinja2.Template(
            read_text(self.folder / f"statement.{language}.md"), undefined=jinja2.StrictUndefined
        )
        return sections(template.render(named_limits(self.question().input.FORMAT)))

    def functions_in_check(self) -> list[str]:
        """The functions of the solution that a copy of the `check` would give away."""
        return []

    def solutions(self) -> dict[str, str]:
        """Each source, under a path such as "accepted/plain.py" or "wrong_answer/shrinkage.py"."""
        from rulejudge.define.example_solutions import example_solutions

        return example_solutions(self.folder)
