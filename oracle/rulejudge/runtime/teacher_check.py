"""Running a teacher's `check` on an output, within a number of steps."""

from __future__ import annotations

import ast
from functools import lru_cache
from itertools import count
from types import CodeType
from typing import Any

from rulejudge.runtime.messages import Message
from rulejudge.runtime.printable import printable

ENTRY = "_check"
"""The name of the function that runs a check.

The source defines `_check(found, expected, _given)`, which gets the fields and calls the teacher's.
"""
MAX_CHECK_STEPS = 30_000_000
MAX_REASON_CHARS = 200


class _OutOfSteps(BaseException):
    """A check has used up its steps. It is no Exception, so the check's own `except` cannot swallow it."""


class _StepCounting(ast.NodeTransformer):
    """Rewrites a check to count the passes of its loops.

    A wrong output can send a check round a loop for ever, as one that follows a permutation's cycles.
    """

    def visit_For(self, node: ast.For | ast.While) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(ast.Call(ast.Name("_step", ast.Load()), [], [])))
        return node

    visit_While = visit_For

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.ifs.insert(0, ast.Call(ast.Name("_step", ast.Load()), [], []))
        return node


@lru_cache(8)
def _compiled(source: str) -> CodeType:
    tree = ast.fix_missing_locations(_StepCounting().visit(ast.parse(source)))
    # Under `python -O` the asserts would be dropped, and every output accepted.
    return compile(tree, "<check>", "exec", dont_inherit=True, optimize=0)


def why_rejected(source: str, found: Any, expected: Any, given: Any) -> str | None:
    """The reason for which a check rejects what is found, or None if it accepts that."""
    steps = count()

    def step() -> bool:
        if next(steps) > MAX_CHECK_STEPS:
            raise _OutOfSteps
        return True

    # A dataclass looks for its module among those that are imported.
    names: dict[str, Any] = {"__name__": "builtins", "_step": step}
    exec(_compiled(source), names)
    try:
        # A check that returns False, in place of asserting, must not pass every output.
        # NumPy has a False of its own.
        returned = names[ENTRY](found, expected, given)
        if type(returned).__name__.startswith("bool") and not returned:
            raise AssertionError
    except AssertionError as error:
        return printable(str(error)[:MAX_REASON_CHARS]) or Message("the output fails the problem's check")
    except (Exception, SystemExit, _OutOfSteps):
        return Message("the output is not of the form that the statement asks for")
    return None
