"""Checking a problem file's `INPUT`, so that all that is derived from it can take it on trust."""

import ast
import math
from collections.abc import Mapping, Sequence

from rulejudge.define import Input, Rows
from rulejudge.define.source import ProblemSource, is_decorator
from rulejudge.runtime.errors import ProblemFileError
from rulejudge.schema.bounds import FUNCTIONS, Bound
from rulejudge.schema.fields.base import Field
from rulejudge.schema.layout import LENGTH_FIELD
from rulejudge.schema.structures import STRUCTURES

RESERVED = {*dir(Input), *Input.__annotations__, *FUNCTIONS}
EXPRESSION = (
    ast.Expression,
    ast.BinOp,
    ast.UnaryOp,
    ast.Call,
    ast.Name,
    ast.Constant,
    ast.Load,
    ast.operator,
    ast.USub,
)


def checked_format(source: ProblemSource, given: object) -> list[Rows]:
    line = source.line_of("INPUT")
    if not isinstance(given, list | tuple) or not all(
        isinstance(each, Rows) and each.fields for each in given
    ):
        raise source.error(
            line, "INPUT must be a list of `Line(...)` and `Rows(count, ...)`, each with some field"
        )
    if not given or not given[0].is_line:
        raise source.error(line, "INPUT must start with a `Line`, which gives the sizes")
    return checked_fields(source, given)


def checked_fields(source: ProblemSource, given: Sequence[Rows]) -> list[Rows]:
    """The blocks, once each field's name, bounds, count and structure are known to be sound."""
    earlier: dict[str, tuple[Rows, Field]] = {}
    for block in given:
        for name, field in block.fields.items():
            if fault := _field_fault(block, name, field, earlier):
                raise field_error(source, name, fault)
            earlier[name] = block, field
    # Messages and shapes tell categories apart by their symbols.
    if sum(field.is_size(is_alone=False) for _, field in earlier.values()) > 1 or "s" in earlier:
        for name, (block, field) in earlier.items():
            block.fields[name] = field.with_own_symbol(name)
    return list(given)


def _field_fault(
    block: Rows, name: str, field: object, earlier: Mapping[str, tuple[Rows, Field]]
) -> str | None:
    if not isinstance(field, Field):
        kinds = "`Int(least, most)`, a `Real(least, most, decimals=)`, a `Category(least, most)`"
        return f"must be an {kinds}, a `Choice(value, ...)` or a `Word(least, most)`"
    if name in earlier or name in RESERVED or name.startswith("_") or not name.isidentifier():
        return "has a name that is taken; choose another"
    if fault := field.declaration_fault(block):
        return fault
    alone = {each: kind for each, (own, kind) in earlier.items() if own.is_alone(each)}
    bounding = [each for each, kind in alone.items() if field.may_be_bounded_by(kind)]
    sizes = [each for each, kind in alone.items() if kind.is_whole and earlier[each][0] is not block]
    own = [
        each for each, (its, kind) in earlier.items() if its is block and kind.is_whole and kind.count is None
    ]
    for bound, known, role, scope in [
        (field.least, bounding, "bound", "fields"),
        (field.most, bounding, "bound", "fields"),
        (block.count, sizes, "count", "lines"),
        (1 if field.count is None else field.count, [*sizes, *own], "count", "integers"),
    ]:
        if not _is_expression(bound, known) or (role == "count" and isinstance(bound, float)):
            names = f"over the earlier {scope} ({', '.join(known) or 'none'})"
            cure = f"write a number, or an expression {names} with {', '.join(FUNCTIONS)}"
            return f"has the {role} {bound!r}; {cure}"
    if block.is_ragged(name):
        if field.has_own_columns:
            return "needs whole columns, but its rows differ in length; make it an `Int`"
        for counter in block.counters_of(name):
            if block.fields[counter].structure:
                return f"is counted by `{counter}`, which has a structure; state that with `require` instead"
    return None if field.structure is None else _structure_fault(block, name, field)


def _structure_fault(block: Rows, name: str, field: Field) -> str | None:
    if field.structure not in field.ALLOWED_STRUCTURES:
        allowed = ", ".join(f'"{each}"' for each in field.ALLOWED_STRUCTURES)
        cure = f"may have {allowed}" if allowed else "can have none, so make it an `Int`"
        return f"has the structure {field.structure!r}; a `{type(field).__name__}` {cure}"
    if block.is_alone(name):
        cure = "give it a `count`, or put it in `Rows` or an `Array`"
        return f'is a single value, which cannot be "{field.structure}"; {cure}'
    is_square = not block.is_line and _count_text(field.count) == _count_text(block.count)
    if STRUCTURES[str(field.structure)].is_matrix and not is_square:
        rows = f'`Rows("n", {name}=Int(0, 9, count="n"))`'
        cure = f'declare one matrix with two equal counts, as in {rows} or `Array("n", "n", of=...)`'
        return f'is not square, or is a stack of matrices, so it cannot be "{field.structure}"; {cure}'
    return None


def _count_text(count: Bound | None) -> str:
    return "".join(str(count).split())


def _is_expression(bound: object, known: list[str]) -> bool:
    if not isinstance(bound, str):
        return type(bound) is int or (type(bound) is float and math.isfinite(bound))
    try:
        nodes = list(ast.walk(ast.parse(bound, mode="eval")))
    except (SyntaxError, ValueError):
        return False
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    return all(isinstance(node, EXPRESSION) for node in nodes) and names <= {*known, *FUNCTIONS}


def field_error(source: ProblemSource, name: str, fault: str) -> ProblemFileError:
    """An error at the line that declares a field."""
    subject = f"the field `{name}`"
    if not source.is_program and (length := LENGTH_FIELD.fullmatch(name)):
        name, subject = length[1], f"the length of a list of `{length[1]}`"
    own = [each for each in source.tree.body if source.is_program or each.lineno == source.input_line]
    calls = (node for each in own for node in ast.walk(each) if isinstance(node, ast.Call))
    keywords = (
        each for call in calls if is_decorator(call, "Line", "Rows", "given") for each in call.keywords
    )
    line = max((each.lineno for each in keywords if each.arg == name), default=source.input_line)
    return source.error(line, f"{subject} {fault}")
