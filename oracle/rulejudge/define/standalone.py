"""A problem file's `solve` and `check` as code that needs nothing but Python."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import groupby
from typing import Any

from rulejudge.define.declarations import Declarations
from rulejudge.define.input_reader import reading_code
from rulejudge.define.questions import Mistake
from rulejudge.define.scenarios import code_of
from rulejudge.define.source import ProblemSource, is_definition
from rulejudge.runtime.teacher_check import ENTRY

PRINTING = '''\
def _install_output_words():
    import builtins
    from builtins import any, float, getattr, hasattr, int, isinstance, list, map, repr, str

    class Lines(list):
        """The items of a wrapper."""

    def is_many(values):
        return hasattr(values, "__iter__") and not isinstance(values, str) and getattr(values, "ndim", 1)

    def labelling(text_of):
        def labelled(label, values, first=None):
            items = list(values) if is_many(values) else [values]
            if any(map(is_many, items)):
                return Lines(labelled(label, row) for row in items)
            return " ".join(map(text_of, items))

        return labelled

    def wrapper(content, axis=None):
        return Lines(content) if is_many(content) else content

    def printed(item):
        if isinstance(item, str):
            return item
        return ("\\n" if isinstance(item, Lines) else " ").join(map(printed, item))

    builtins.integers = labelling(lambda value: str(int(value)))
    builtins.reals = labelling(lambda value: repr(float(value)))
    builtins.words = labelling(str)
    builtins.unordered = builtins.up_to_sign = builtins.up_to_renaming = wrapper
    builtins.require = lambda condition, sentence: None
    return printed


def _main(_text, _printed):
{reading}
    for _item in solve({arguments}):
        _sys.stdout.write(_printed(_item) + "\\n")


_main(_sys.stdin.read(), _install_output_words())
'''
CHECKING = """\
def require(condition, sentence):
    pass


_teachers_check = {name}


def {entry}(found, expected, _text):
{reading}
    return _teachers_check({arguments})
"""
CHECKING_RESULTS = """\
def {entry}(found, expected, _arguments, _teachers_check={name}):
    return _teachers_check({results}**_arguments({fields!r}))
"""
OUR_WORDS = """\
def require(condition, sentence):
    pass


def unordered(value, axis=None):
    return value


up_to_sign = up_to_renaming = unordered
"""


def module(source: ProblemSource, heading: str, names: Collection[str]) -> str:
    """A student's module that defines these functions and classes as the source does."""
    return f'"""{heading}"""\n\n{code_of(source.statements_for(source.tree, names))}\n\n{OUR_WORDS}'


def solutions(
    source: ProblemSource,
    mistakes: Iterable[tuple[Mistake[Any], ProblemSource]],
    write: Callable[[ProblemSource, str], str],
) -> dict[str, str]:
    """The right solution and one for each mistake. `write` makes one from a source and a heading."""
    found = {"accepted/plain.py": write(source, "The problem's own solution.")}
    for number, (mistake, edited) in enumerate(mistakes, start=1):
        name = mistake.name.replace("-", "_").strip("_") if mistake.name.isascii() else f"mistake_{number}"
        found[f"wrong_answer/{name}.py"] = write(edited, f"Wrong: the mistake {mistake.name}.")
    return found


def check_source(source: ProblemSource, declared: Declarations) -> str:
    """The file's `check` as the source that a comparator runs. It is empty if there is none."""
    if declared.check is None:
        return ""
    name, parameters = declared.check
    if not source.is_program:
        results = "".join(f"{each}={each}, " for each in ("found", "expected") if each in parameters)
        fields = list(map(tuple, declared.check_parameters))
        call = CHECKING_RESULTS.format(name=name, entry=ENTRY, results=results, fields=fields)
        return f"{code_of(source.algorithm(source.tree, name))}\n\n{OUR_WORDS}\n\n{call}"
    call = CHECKING.format(name=name, entry=ENTRY, **_reading_and_arguments(declared, parameters))
    return "\n\n\n".join([*_pieces(source, name), call])


def program(source: ProblemSource, heading: str, declared: Declarations) -> str:
    """A program that reads an input, and prints what `solve` yields."""
    printing = PRINTING.format_map(_reading_and_arguments(declared, declared.parameters))
    return "\n\n\n".join([f'"""{heading}"""', *_pieces(source, "solve"), "import sys as _sys", printing])


def _pieces(source: ProblemSource, entry: str) -> list[str]:
    """The teacher's own text of all that a function needs."""
    pieces = []
    for is_apart, statements in groupby(source.algorithm(source.tree, entry), is_definition):
        texts = [source.text[slice(*source.span(statement))] for statement in statements]
        pieces += texts if is_apart else ["\n".join(texts)]
    return pieces


def _reading_and_arguments(declared: Declarations, parameters: Sequence[str]) -> dict[str, str]:
    return {
        "reading": "\n".join(f"    {line}" for line in reading_code(declared.format)),
        "arguments": ", ".join(f"{name}={name}" for name in parameters),
    }
