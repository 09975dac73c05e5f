"""The hash of the code on which a question's tests depend, so that other edits of its file keep them."""

import ast
from collections.abc import Collection, Sequence

from rulejudge.define.names import bound_names, names_in
from rulejudge.define.source import ProblemSource, is_decorator, is_definition, is_main
from rulejudge.runtime.files import sha256


def code_digest(source: ProblemSource) -> str:
    """The hash of a file without its prose, its layout, and the definitions that only other questions use."""
    tree = _WithoutProse().visit(source.parse())
    statements = [each for each in tree.body if not is_main(each) and "TRANSLATIONS" not in bound_names(each)]
    theirs = _names_reached(statements, [each.name for each in statements if _is_question(each)])
    common = [each for each in statements if not (is_definition(each) and bound_names(each) <= theirs)]
    own = _names_reached(statements, {source.entry, *names_in(common)})
    kept = [each for each in statements if each in common or bound_names(each) & own]
    return sha256("\n".join(map(ast.unparse, kept)).encode(errors="backslashreplace"))


def _is_question(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef) and any(
        is_decorator(each, "given") for each in statement.decorator_list
    )


def _names_reached(statements: Sequence[ast.stmt], names: Collection[str]) -> set[str]:
    """The names, with those in the definitions that they lead to."""
    reached = set(names)
    while True:
        definitions = [each for each in statements if is_definition(each) and bound_names(each) & reached]
        if (further := names_in(definitions)) <= reached:
            return reached
        reached |= further


class _WithoutProse(ast.NodeTransformer):
    """Drops docstrings."""

    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node
