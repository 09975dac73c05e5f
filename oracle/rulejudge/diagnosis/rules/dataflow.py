"""Which variables a piece of code reads and changes, and where each gets its value."""

import ast
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from rulejudge.diagnosis.rules.sites import Site, called, name_of

MUTATING_METHODS = (
    "append",
    "extend",
    "add",
    "remove",
    "pop",
    "insert",
    "update",
    "setdefault",
    "discard",
    "sort",
)


def variable_of(node: ast.AST) -> str:
    """The variable that an expression is, or is an item of."""
    return variable_of(node.value) if isinstance(node, ast.Subscript | ast.Starred) else name_of(node)


def read_by(code: ast.AST) -> set[str]:
    nodes = list(ast.walk(code))
    read = [each for each in nodes if isinstance(getattr(each, "ctx", None), ast.Load)]
    read += [each.target for each in nodes if isinstance(each, ast.AugAssign)]
    return set(filter(None, map(variable_of, read))) - _own_variables(nodes) - {"self"}


def changed_by(code: ast.AST) -> set[str]:
    """The variables that some code binds, or whose objects it changes."""
    nodes = list(ast.walk(code))
    changed = [each for each in nodes if isinstance(getattr(each, "ctx", None), ast.Store)]
    changed += [
        each.value for each in nodes if isinstance(each, ast.Attribute) and each.attr in MUTATING_METHODS
    ]
    return set(filter(None, map(variable_of, changed))) - _own_variables(nodes)


def _own_variables(nodes: Iterable[ast.AST]) -> set[str]:
    """The variables of comprehensions, which no other code sees."""
    return {name for each in nodes if isinstance(each, ast.comprehension) for name in _names(each.target)}


def _names(target: ast.AST) -> list[str]:
    return [each.id for each in ast.walk(target) if isinstance(each, ast.Name)]


@lru_cache(16)
def first_lines(function: Site) -> dict[str, int]:
    """The line on which each variable of a function first gets a value."""
    lines: dict[str, int] = {}
    for node in ast.walk(function.node):
        if isinstance(node, ast.arg):
            lines[node.arg] = 0
        elif isinstance(node, ast.Attribute) and name_of(node):
            lines[name_of(node)] = 0
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            lines[node.id] = min(node.lineno, lines.get(node.id, node.lineno))
    return lines


def assignments(code: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """The (variable, value) pairs of the assignments in some code. `a, b = c, d` gives two."""
    for node in ast.walk(code):
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                pairs = list(zip(targets, values, strict=False))
            case ast.Assign([target], value):
                pairs = [(target, value)]
            case _:
                pairs = []
        yield from ((name_of(target), value) for target, value in pairs if name_of(target))


def is_made_by(*makers: str) -> Callable[[Site], bool]:
    """A test for a use of a variable whose value comes from one of these functions or kinds of node."""

    def holds(site: Site) -> bool:
        values = (value for name, value in _assignments(site.function) if name == site.read_name)
        return any(called(value) in makers or type(value).__name__ in makers for value in values)

    return holds


@lru_cache(16)
def _assignments(function: Site) -> list[tuple[str, ast.expr]]:
    return list(assignments(function.node))


def running_indices(site: Site) -> list[str]:
    """The variables of the loops that are running at a site, from the innermost."""
    found = []
    for inner, outer in pairwise([site, *site.ancestors()]):
        if isinstance(inner.node, ast.comprehension) or inner.node is getattr(outer.node, "iter", None):
            continue
        for loop in getattr(outer.node, "generators", [outer.node]):
            if isinstance(loop, ast.For | ast.comprehension):
                found.append(_names(loop.target)[0])
    return found
