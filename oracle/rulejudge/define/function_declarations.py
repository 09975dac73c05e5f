"""Reading a problem file's function questions. Each fault is named with its line and its cure."""

import ast
import inspect
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rulejudge.define import declarations
from rulejudge.define.declarations import Declarations
from rulejudge.define.format_checks import checked_fields, field_error
from rulejudge.define.named_mistakes import read_mistakes
from rulejudge.define.options import Options, fields_of, options_of
from rulejudge.define.scenarios import parameters_of, result_names, scenario_source
from rulejudge.define.source import ProblemSource, is_decorator
from rulejudge.runtime.functions.calls import QUESTION_KEY, Call
from rulejudge.schema.layout import Layout, format_of

MAX_QUESTIONS = 50
MAX_NAME_CHARS = 60
RESERVED_NAMES = (
    *("submission", "language", "verdict", "passed", "tests", "cpu_seconds", "memory_mb", "failing_test"),
    *("message", "mistakes", "clues", "student", "id", "late", "points", "entry", "identical"),
    *("sample", "added"),
)
"""The names in use for other CSV columns and groups of tests, since a question names one of each."""


def has_function_questions(source: ProblemSource) -> bool:
    functions = (node for node in ast.walk(source.tree) if isinstance(node, ast.FunctionDef | ast.ClassDef))
    return not source.defines("given") and any(_decorators(each, "given") for each in functions)


def read_function_questions(file: ProblemSource) -> list[tuple[ProblemSource, Declarations]]:
    """Each question's view of the file, with what it declares."""
    functions = _question_functions(file)
    names = declarations.declared_names(replace(file, result_names=()))
    for part in ("INPUT", "SAMPLE"):
        if part in names:
            cure = "a file holds one program or some function questions, and the latter have no "
            raise file.error(file.line_of(part), f"{cure}{part}; delete it")
    sources = [replace(file, entry=each.name, result_names=result_names(each)) for each in functions]
    options = {each.entry: options_of(names[each.entry]) for each in sources}
    if "repair" in names and "repair" not in options and not any(each.repair for each in options.values()):
        raise file.error(file.line_of("repair"), "give `repair=repair` to the `@question` that it is for")
    asked = {each.entry: _asked_for(each, names, options[each.entry]) for each in sources}
    solutions = [name for own in asked.values() for name in own]
    secret = {name: solution for solution in solutions for name in sources[0].functions_used_by(solution)}
    secret |= {solution: solution for solution in solutions}
    mistakes = read_mistakes(sources[0], names.get("MISTAKES", []), solutions)
    return [_question(source, names, asked[source.entry], secret, mistakes) for source in sources]


def _decorators(definition: ast.FunctionDef | ast.ClassDef, name: str) -> list[ast.expr]:
    return [each for each in definition.decorator_list if is_decorator(each, name)]


def _question_functions(file: ProblemSource) -> list[ast.FunctionDef]:
    found: dict[str, ast.FunctionDef] = {}
    for node in ast.walk(file.tree):
        if not isinstance(node, ast.FunctionDef | ast.ClassDef):
            continue
        if not (ours := [*_decorators(node, "question"), *_decorators(node, "given")]):
            continue
        name, line = node.name, ours[0].lineno
        if not isinstance(node, ast.FunctionDef) or node not in file.tree.body:
            cure = "write a function that uses it, with `@question(asks_for=[...])` and `@given(...)`"
            raise file.error(line, f"`{name}` is no top-level function, so it cannot be a question; {cure}")
        if len(_decorators(node, "given")) != 1:
            raise file.error(line, f"give `{name}` one `@given(...)`, with all its inputs")
        if {*ours} != {*node.decorator_list[: len(ours)]}:
            raise file.error(line, "`@question` and `@given` go above any other decorator")
        if name.startswith("_") or not name.isascii() or len(name) > MAX_NAME_CHARS:
            fault = f"a question's name starts with a letter, and has up to {MAX_NAME_CHARS} Latin letters"
            raise file.error(line, f"{fault}, digits and underscores; rename `{name}`")
        if name in RESERVED_NAMES:
            fault = (
                f"a question cannot be called `{name}`, since it names a column of marks and a group of tests"
            )
            raise file.error(line, f"{fault}; rename it, or ask for it in a scenario with `asks_for=`")
        if name.lower() in found:
            raise file.error(line, f"two questions are called `{name}`; rename one")
        found[name.lower()] = node
    if len(found) > MAX_QUESTIONS:
        raise file.error(0, f"it has {len(found)} questions; split it into files of at most {MAX_QUESTIONS}")
    return list(found.values())


def _asked_for(source: ProblemSource, names: Mapping[str, Any], options: Options) -> tuple[str, ...]:
    if not options.asks_for:
        return (source.entry,)
    asked = tuple(dict.fromkeys(getattr(each, "__name__", "") for each in options.asks_for))
    used = source.functions_used_by(source.entry)
    for each in options.asks_for:
        if names.get(name := getattr(each, "__name__", "")) is not each or not source.line_of(name):
            cure = "`asks_for` lists functions and classes that are defined above, with no quotes"
            raise source.error(source.line_of(source.entry), cure)
        if name not in used:
            fault = f"the scenario `{source.entry}` asks for `{name}`, but never uses it"
            raise source.error(source.line_of(source.entry), fault)
    return asked


def _layouts(source: ProblemSource, function: Any) -> dict[str, Layout]:
    layouts = {}
    for name, declared in fields_of(function).items():
        try:
            if name == QUESTION_KEY:
                raise TypeError("has a name that is taken; choose another")
            layouts[name] = Layout.of(name, declared)
        except TypeError as error:
            raise field_error(source, name, str(error)) from None
    for name in layouts.keys() & {hidden for each in layouts.values() for hidden in each.length_fields}:
        raise field_error(source, name, "has a name that is taken; choose another")
    return layouts


def _question(
    source: ProblemSource,
    names: Mapping[str, Any],
    asks_for: tuple[str, ...],
    secret: Mapping[str, str],
    mistakes: Sequence[Any],
) -> tuple[ProblemSource, Declarations]:
    function = names[source.entry]
    options, layouts = options_of(function), _layouts(source, function)
    if inspect.isgeneratorfunction(function) and options.asks_for:
        raise source.error(source.line_of(source.entry), "a scenario must `return` what is compared")
    format, fields = checked_fields(source, format_of(list(layouts.values()))), list(layouts)
    parameters = declarations.parameters(source, names, source.entry, fields)
    scenario = scenario_source(source, asks_for, secret) if options.asks_for else ""
    call = Call(source.entry, asks_for, parameters_of(function, layouts), scenario)
    source = replace(source, call=call)
    solution = source.solution()
    own_mistakes = [
        (mistake, replace(source, text=edited.text, edited_lines=edited.edited_lines))
        for mistake, edited in mistakes
        if any(each.lineno <= edited.edited_lines.start <= (each.end_lineno or 0) for each in solution)
    ]
    declared = Declarations(
        format,
        declarations.statements(source, names.get("TRANSLATIONS", {})),
        None,
        options.ties or names.get("TIES") or "",
        declarations.guarantees(source, names),
        own_mistakes,
        parameters,
        declarations.repair_code(source, names, options, fields) if options.repair else None,
        options.tolerance,
        declarations.check_function(source, names, options, fields),
        options.stable,
        layouts,
        1 if options.points is None else options.points,
        Call("repair", (), parameters_of(options.repair, layouts)) if options.repair else None,
        parameters_of(options.check, layouts, by_keyword=True) if options.check else (),
    )
    return source, declared
