"""Answers from the reference."""

from collections.abc import Iterable
from fractions import Fraction

from rulejudge.define.problem import Step
from rulejudge.numerics.digits import DEFAULT_DIGITS, decimal_text, significant_text
from rulejudge.problems.trees.data import Dataset
from rulejudge.problems.trees.output import layout
from rulejudge_reference import trees
from rulejudge_reference.enclosures import Enclosure


def fit(data: Dataset, picks: Iterable[int] = ()) -> trees.Model:
    return trees.fit(data.columns.tolist(), data.targets.tolist(), data.t, data.d, picks)


def answer(model: trees.Model, digits: int) -> str:
    return layout(_decimals(model.errors, digits), _decimals(model.fitted, digits))


def solve(data: Dataset, digits: int) -> str:
    return answer(fit(data), digits)


def explain(data: Dataset) -> list[Step]:
    """Each tree's nodes and then the tree as a whole; at the end, the fitted values."""
    model = fit(data)
    steps = []
    for line, (tree, error) in enumerate(zip(model.trees, model.errors, strict=True)):
        steps += [_node_step(line, node, data.d) for node in tree.nodes]
        splits = [f"{name_node(node)} at {name_split(node.best[0])}" for node in tree.nodes if node.best]
        note = f"splits {', '.join(splits) or 'nothing'}; the sum of squared residuals after it"
        steps.append(Step(f"tree {line + 1}", line, {}, None, _decimals([error]), note))
    return [*steps, Step("fitted values", data.t, {}, None, _decimals(model.fitted))]


def _node_step(line: int, node: trees.Node, depth: int) -> Step:
    name = f"tree {line + 1}, {name_node(node)}"
    rows = f"{len(node.rows)} row{'s' * (len(node.rows) != 1)}"
    if not node.best:
        if len(node.path) == depth:
            cause = "at the greatest depth"
        else:
            cause = "where no feature varies" if node.error else "whose residuals are all equal"
        return Step(name, line, {}, None, _decimals([node.mean]), f"a leaf of {rows}, {cause}")

    leaders: dict[int, trees.Split] = {}
    for split in node.splits:
        leaders.setdefault(split.feature, split)
    shown = [split for split in node.splits if split in (leaders[split.feature], node.runner_up, *node.best)]
    errors = {name_split(split): significant_text(node.error - node.gain(split)) for split in shown}
    note = f"{rows}, with error {significant_text(node.error)}"
    if len(node.best) > 1:
        note += f"; {name_tie(node)}, and the first wins"
    return Step(name, line, errors, name_split(node.best[0]), [], note)


def name_node(node: trees.Node) -> str:
    return f"node {node.path}" if node.path else "root"


def name_split(split: trees.Split) -> str:
    return f"feature {split.feature} <= {decimal_text(5 * (split.below + split.above), 1)}"


def name_tie(node: trees.Node) -> str:
    first, second, *_ = map(name_split, node.best)
    return f"{first} and {second} tie for the least error, but part the rows differently"


def _decimals(values: Iterable[Fraction], digits: int = DEFAULT_DIGITS) -> list[str]:
    return [decimal_text(Enclosure(value, value).rounded(digits), digits) for value in values]
