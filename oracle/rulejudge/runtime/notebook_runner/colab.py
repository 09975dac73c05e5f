"""Stand-ins for what only Colab has: its package and its folders."""

from __future__ import annotations

import ast
import os
from typing import Any


class ColabStandIns(ast.NodeTransformer):
    """Makes an import from Colab do nothing, unless the code is ready for that import to fail."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        return super().generic_visit(node) if isinstance(node, (ast.Module, ast.If)) else node

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> Any:
        if not is_from_colab(node):
            return node
        names = " = ".join(
            alias.asname or alias.name.partition(".")[0].replace("*", "_") for alias in node.names
        )
        (assignment,) = ast.parse(f"{names} = __import__('unittest.mock').mock.MagicMock()").body
        return ast.increment_lineno(assignment, node.lineno - 1)

    visit_ImportFrom = visit_Import


def is_from_colab(node: ast.stmt) -> bool:
    if not isinstance(node, (ast.Import, ast.ImportFrom)):
        return False
    package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
    return all(f"{package}{alias.name}.".startswith("google.colab.") for alias in node.names)


def change_folder(path: Any, *, change: Any = os.chdir) -> None:
    """`os.chdir`, which passes over Colab's folders."""
    if not str(path).startswith("/content"):
        change(path)
