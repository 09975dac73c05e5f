"""The top-level names that a statement of a teacher's file binds, and those that it reads."""

import ast
import symtable
import warnings
from collections.abc import Iterable
from functools import lru_cache


def names_in(nodes: Iterable[ast.AST]) -> set[str]:
    """Every name that stands in some code, whatever its scope."""
    return {node.id for each in nodes for node in ast.walk(each) if isinstance(node, ast.Name)}


@lru_cache(256)
def global_names(definition: str) -> frozenset[str]:
    """The names that a function or a class looks up in its module. Most mutants leave most of these alone."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tables = [symtable.symtable(definition, "", "exec")]
    except SyntaxError:  # Compiling the file reports it.
        return frozenset()
    for table in tables:
        tables += table.get_children()
    symbols = ((table, symbol) for table in tables for symbol in table.get_symbols())
    # A class's body may read a global before it binds that name.
    return frozenset(
        symbol.get_name() for table, symbol in symbols if symbol.is_global() or table.get_type() == "class"
    )


def bound_names(statement: ast.stmt) -> set[str]:
    """The top-level names that a statement binds, or whose objects it may change."""
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            return {each.asname or each.name.partition(".")[0] for each in aliases}
        case ast.Assign(targets):
            return names_in(targets)
        case ast.AugAssign(target) | ast.AnnAssign(target) | ast.Expr(ast.Call(ast.Attribute(target))):
            return names_in([target])
    inner = (each for each in ast.iter_child_nodes(statement) if isinstance(each, ast.stmt))
    return names_in([statement.target] if isinstance(statement, ast.For) else []).union(
        *map(bound_names, inner)
    )
