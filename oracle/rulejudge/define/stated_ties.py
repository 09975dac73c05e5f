"""Which exact ties a function question can be taken to rule on, though it has no `ties=`."""

import ast
from collections import Counter
from collections.abc import Sequence

from rulejudge.define.rewrite import ORDERS, keeps_the_best
from rulejudge.define.source import ProblemSource
from rulejudge.define.trace import Trace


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


def rare_sign_tests(traces: Sequence[Trace]) -> frozenset[int]:
    """The lines whose comparisons go both ways, and meet equal values in few of these runs.

    A teacher overlooks that bisection may hit the root. One knows that a perceptron starts at a margin of 0,
    and a test such as `width > 0` is there for nothing but equality.
    """
    outcomes, equalities = Counter[tuple[str, bool]](), Counter[str]()
    for trace in traces:
        outcomes += trace.outcomes
        equalities += trace.equalities
    tied_runs = Counter(place for trace in traces for place in +trace.equalities)
    return frozenset(
        int(place.partition(".")[0])
        for place, _ in outcomes
        if 2 * tied_runs[place] < len(traces)
        and not {0, equalities[place]} & {outcomes[place, True], outcomes[place, False]}
    )


def _sides(comparison: ast.Compare) -> frozenset[str]:
    return frozenset(map(ast.dump, [comparison.left, *comparison.comparators]))
