"""Answers from the reference."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from rulejudge.arithmetic.digits import exact_decimal, significant_text
from rulejudge.define import Step
from rulejudge.problems.trees.formats import Dataset, Output
from rulejudge.runtime.answer import DEFAULT_DIGITS
from rulejudge_reference import trees
from rulejudge_reference.enclosures import Enclosure


def fit(data: Dataset, picks: Iterable[int] = ()) -> trees.Model:
    return trees.fit(data.columns.tolist(), list(map(Fraction, data.y)), data.t, data.d, picks)


def answer(model: trees.Model, digits: int) -> Output:
    return Output.of(_rounded(model.errors, digits), _rounded(model.fitted, digits), digits)


def _rounded(values: Iterable[Fraction], digits: int = DEFAULT_DIGITS) -> list[Decimal]:
    return [exact_decimal(Enclosure(value, value).rounded(digits), digits) for value in values]


def solve(data: Dataset, digits: int) -> Output:
    return answer(fit(data), digits)


def seconds(data: Dataset, digits: int) -> float:
    """An estimate of the reference's running time.

    Each level of a tree passes over every cell, and the fractions grow longer with each tree.
    """
    return data.m * data.t * (7 + 0.8 * data.n * data.d) * (1 + data.t / 500) / 1e6


def explain(data: Dataset, rows: bool = False) -> list[Step]:
    """The steps: each tree's nodes, then the tree as a whole, and last the fitted values."""
    model, steps = fit(data), []
    printed = answer(model, DEFAULT_DIGITS).tokens()
    fitted = [Fraction()] * data.m
    for line, tree in enumerate(model.trees):
        steps += [_node_step(line, node, data.d) for node in tree.nodes]
        splits = [f"{name_node(node)} at {name_split(node.best[0])}" for node in tree.nodes if node.best]
        note = f"splits {', '.join(splits) or 'nothing'}; the sum of squared residuals after it"
        steps.append(
            Step(
                f"tree {line + 1}",
                line,
                printed[line],
                note,
                rows=_working(data, tree, fitted) if rows else (),
            )
        )
    return [*steps, Step("fitted values", data.t, printed[-1])]


def _working(data: Dataset, tree: trees.Tree, fitted: list[Fraction]) -> list[dict[str, str]]:
    """The table of each row's working in one tree. It also adds the tree to the fitted values."""
    table = []
    for row, leaf in sorted((row, node) for node in tree.leaves for row in node.rows):
        before, fitted[row] = fitted[row], fitted[row] + leaf.mean
        numbers = _rounded([before, Fraction(data.y[row]) - before, leaf.mean, fitted[row]], 6)
        f, r, mean, after = (f"{number:f}" for number in numbers)
        cells = {
            "y": f"{data.y[row]:f}",
            "f": f,
            "r": r,
            "leaf": leaf.path or "root",
            "mean": mean,
            "new f": after,
        }
        table.append({"row": str(row + 1), **cells})
    return table


def _node_step(line: int, node: trees.Node, depth: int) -> Step:
    name, rows = f"tree {line + 1}, {name_node(node)}", f"{len(node.rows)} row{'s' * (len(node.rows) != 1)}"
    if not node.best:
        cause = "where no feature varies" if node.error else "whose residuals are all equal"
        cause = "at the greatest depth" if len(node.path) == depth else cause
        return Step(name, line, [f"{_rounded([node.mean])[0]:f}"], f"a leaf of {rows}, {cause}")
    leaders = {split.feature: split for split in reversed(node.splits)}
    shown = [split for split in node.splits if split in (leaders[split.feature], node.runner_up, *node.best)]
    errors = {name_split(split): significant_text(node.error - node.gain(split)) for split in shown}
    tie = f"; {name_tie(node)}, and the first wins" if len(node.best) > 1 else ""
    note = f"{rows}, with error {significant_text(node.error)}{tie}"
    return Step(name, line, [], note, errors, name_split(node.best[0]))


def name_node(node: trees.Node) -> str:
    return f"node {node.path}" if node.path else "root"


def name_split(split: trees.Split) -> str:
    return f"feature {split.feature} <= {exact_decimal(5 * (split.below + split.above), 1)}"


def name_tie(node: trees.Node) -> str:
    first, second, *_ = map(name_split, node.best)
    return f"{first} and {second} tie for the least error, but split the rows differently"
