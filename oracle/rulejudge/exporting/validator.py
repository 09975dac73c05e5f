"""The input validator of a package, as one self-contained file."""

import ast
import inspect
from collections.abc import Iterator, Sequence
from pathlib import Path

from rulejudge import schema
from rulejudge.exporting.programs import program, source_of
from rulejudge.schema.format import Format, Hook

MODULES = (
    "bounds",
    "structures",
    "fields/base",
    "format",
    "fields/integer_field",
    "fields/number",
    "fields/integer",
    "fields/real",
    "fields/category",
    "fields/word",
    "fields/choice",
    "limits",
    "validator",
)
"""The modules of `schema` that the validator is cut from, each after those that it imports."""
HEADER = (
    '"""Validate a test: `validator.py [FILE] [--group sample]`."""\n\nfrom __future__ import annotations\n'
)


def validator(format: Format, valid: int = 0, invalid: int = 1) -> str:
    """The input validator, with these two exit statuses."""
    hooks = [inspect.getsource(part.function) for part in format if isinstance(part, Hook)]
    declaration = "INPUT = [\n" + "".join(f"    {part!r},\n" for part in format) + "]\n"
    call = f"main(INPUT, {valid=}, {invalid=})"
    library = "\n".join(source_of(Path(schema.__file__).parent / f"{name}.py") for name in MODULES)
    parts = [HEADER + _used_part(library, declaration + call), *hooks, declaration]
    return program(["\n\n".join(parts)], call)


def _used_part(library: str, program: str) -> str:
    """The imports, constants, functions, classes and methods of a library that a program can reach by name.

    A field also draws and shrinks its values, with NumPy. None of that is reached, so none of it is shipped.
    """
    statements = ast.parse(library).body
    definitions = [each for each in statements if _defined_name(each)]
    used = set(_names_read(ast.parse(program)))
    while (reached := {name for each in _kept(definitions, used) for name in _names_read(each)}) - used:
        used |= reached

    lines = library.splitlines(keepends=True)

    def text(first: ast.stmt, last_line: int | None) -> str:
        return "".join(lines[_first_line(first) - 1 : last_line])

    pieces = ["".join(f"{line}\n" for line in sorted(set(_used_imports(statements, used))))]
    for each in definitions:
        if _defined_name(each) not in used:
            continue
        if isinstance(each, ast.ClassDef):
            members = [text(member, member.end_lineno) for member in each.body if _is_used(member, used)]
            heading = text(each, each.body[0].end_lineno if ast.get_docstring(each) else each.lineno)
            pieces.append("\n".join([heading, *members]))
        else:
            pieces.append(text(each, each.end_lineno))
    return "\n" + "\n\n".join(pieces)


def _kept(definitions: Sequence[ast.stmt], used: set[str]) -> Iterator[ast.AST]:
    """The code of the definitions that are used. Of a class that is its header and its used members."""
    for each in definitions:
        if _defined_name(each) not in used:
            continue
        if isinstance(each, ast.ClassDef):
            yield from (*each.decorator_list, *each.bases)
            yield from (member for member in each.body if _is_used(member, used))
        else:
            yield each


def _is_used(member: ast.stmt, used: set[str]) -> bool:
    """Whether a member of a class must be kept.

    Special methods and a record's fields belong to a class whether or not code names them.
    """
    name = _defined_name(member)
    if isinstance(member, ast.AnnAssign) and "ClassVar" not in ast.unparse(member.annotation):
        return True
    return name in used or name.startswith("__")


def _defined_name(statement: ast.stmt) -> str:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return ""


def _names_read(node: ast.AST) -> Iterator[str]:
    """The names and attributes in some code. Annotations are never evaluated, so they do not count."""
    if isinstance(node, ast.Name):
        yield node.id
    elif isinstance(node, ast.Attribute):
        yield node.attr
    elif isinstance(node, ast.AnnAssign) and "ClassVar" in ast.unparse(node.annotation):
        yield "ClassVar"  # A dataclass looks this one up.
    annotations = [getattr(node, "annotation", None), getattr(node, "returns", None)]
    for child in ast.iter_child_nodes(node):
        if child not in annotations:
            yield from _names_read(child)


def _used_imports(statements: Sequence[ast.stmt], used: set[str]) -> Iterator[str]:
    for each in statements:
        if isinstance(each, ast.Import | ast.ImportFrom):
            module = getattr(each, "module", "")
            prefix = f"from {module} " if module else ""
            if not module.startswith(("rulejudge", "__future__")):
                names = (alias for alias in each.names if (alias.asname or alias.name) in used)
                yield from (f"{prefix}import {ast.unparse(alias)}" for alias in names)


def _first_line(statement: ast.stmt) -> int:
    return min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
