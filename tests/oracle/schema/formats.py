"""Problems that are little more than a format, for the tests of inputs."""

from functools import cache

from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.extents import modes_of
from rulejudge.generation.plan import derived_plan
from rulejudge.generation.recipes import draw_input
from rulejudge.problems.from_file import derive
from rulejudge.schema.ragged import as_lists
from tests.oracle.define.files import HEAD

MESSAGES = """[
    Line(m=Int(0, 12), kernel=Choice("flat", "L2", "cosine"), rate=Choice(1, 0.5), loud=Choice(True, False)),
    Rows("m", label=Choice("spam", "ham"), k=Int(0, 6), text=Word(1, 5, count="k"), x=Int(0, 9, count="k")),
    Line(key=Word(2, 8), q=Int(0, 4), asked=Word(1, 5, count="q"), z=Real(-1, 1, decimals=2, count="2 * q")),
]"""
RUSSIAN = 'TRANSLATIONS = {"ru": "# Задача\\n\\nТекст.\\n\\n## Вывод\\n\\nЧисла."}'


@cache
def problem_of(format, body='yield integers("it", len(fields))', after=RUSSIAN):
    source = f"{HEAD}INPUT = {format}\ndef solve(**fields):\n    {body}\n{after}\n"
    return derive("task", "task.py", source.encode(), ())


def kind_of(format, after=RUSSIAN):
    return problem_of(format, after=after).question().input


def planned_inputs(kind, seed=0):
    """One draw of each case of the default plan."""
    recipes = [dict(case.recipe) for case in derived_plan(kind, True, modes_of(kind, ()))[1:]]
    return [
        draw_input(kind, Stream(seed, number), **{key: each for key, each in recipe.items() if key != "kind"})
        for number, recipe in enumerate(recipes)
    ]


def values(data):
    return {name: as_lists(value) for name, value in data.fields().items()}
