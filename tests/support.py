"""What several test modules share."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from click.testing import CliRunner

from rulejudge.arithmetic.digits import DEFAULT_TOLERANCE
from rulejudge.arithmetic.stream import Stream
from rulejudge.cli.main import main
from rulejudge.define.problem import Problem
from rulejudge.define.questions import Question
from rulejudge.generation.cases import drawn_recipe
from rulejudge.generation.draw import expand
from rulejudge.problems import find_question
from rulejudge.runtime.answer import Answer
from rulejudge.runtime.comparator import Comparator

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"


def case(name):
    return (CASES / name).read_text()


def run(*arguments, stdin=None):
    """The command line, in this process; an uncaught exception fails the test."""
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def drawn_table(seed, **options):
    """An input of OneRule, with the sizes and the traits that `drawn_recipe` takes."""
    return expand(find_question("onerule"), drawn_recipe(**options), Stream(seed))


def with_jury(problem, **changes):
    """The problem, with another plan, catalogue or other part of its jury. A given plan is kept to."""
    changes = {"effort": 0, **changes} if "plan" in changes else changes
    problem = Problem.of_program(problem) if isinstance(problem, Question) else problem
    question = problem.question()
    changed = replace(question, jury=lambda: replace(question.jury(), **changes))
    return replace(problem, questions=(changed,))


def compare(output, answer, tolerance=DEFAULT_TOLERANCE):
    """The comparison of an output with the text of an answer."""
    return Comparator(tolerance).compare(output, Answer.read(answer))


@cache
def quick_plan(name):
    """A problem's planned cases that are small enough to prove in a moment."""
    question = find_question(name)
    plan = [c for c in question.jury().plan if not (c.tuned and c.name.endswith(("-2", "-3")))]
    short = [c for c in plan if len(str(expand(question, c.recipe, Stream(0)))) < 3000]
    return [replace(c, perturbed=False) for c in short if c.recipe["kind"] != "opposites"]


def assert_same_values_and_labels(found, answer):
    assert found == answer
    for line, row in enumerate(answer.rows):
        for position in range(len(row)):
            assert found.label_at(line, position) == answer.label_at(line, position)
