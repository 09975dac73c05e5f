"""The comparisons of a function question whose ties are a case of the problem, and need no `ties=`."""

import ast

from rulejudge.define.rewrite import ORDERS, keeps_the_best
from rulejudge.define.source import ProblemSource


def lines_with_a_case_for_ties(source: ProblemSource) -> frozenset[int]:
    """The lines that order two values which the solution also tests for equality.

    `(a > b) + (a == b) / 2` says what a tie is worth. A loop that keeps the best only chooses among rivals,
    which another solution may do otherwise.
    """
    nodes = [] if source.is_program else [node for each in source.solution() for node in ast.walk(each)]
    branches = [node for node in nodes if isinstance(node, ast.If)]
    contests = {test for each in branches for test in ast.walk(each.test) if keeps_the_best(test, each)}
    comparisons = [node for node in nodes if isinstance(node, ast.Compare) and node not in contests]
    equated = {_sides(each) for each in comparisons if isinstance(each.ops[0], ast.Eq)}
    return frozenset(
        each.lineno for each in comparisons if type(each.ops[0]) in ORDERS and _sides(each) in equated
    )


def _sides(comparison: ast.Compare) -> frozenset[str]:
    return frozenset(map(ast.dump, [comparison.left, *comparison.comparators]))
