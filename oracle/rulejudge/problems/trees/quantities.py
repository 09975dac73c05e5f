"""The quantities that a solution works out, on which students assume bounds."""

from collections import defaultdict

import numpy as np

from rulejudge.arithmetic.floats import Floats, total
from rulejudge.problems.trees.formats import Dataset
from rulejudge.problems.trees.plain import Node, Solver
from rulejudge.runtime.messages import Message

NOISE = 1e-10
"""The gain below which it is only rounding, since a fair one is over 1e-9."""


def quantities(data: Dataset) -> dict[str, list[float]]:
    found: dict[str, list[float]] = defaultdict(list)

    def merits(node: Node) -> Floats:
        r, gains = node.residuals, node.gains()
        best, whole = gains[node.distinct].max(), total(r)
        if (gain := best - whole * whole / node.size) > NOISE:
            found["best split's gain"].append(gain)
            found["best split's error"].append(max(total(r * r) - best, 0))
            found["range of a split node's residuals"].append(float(np.ptp(r)))
            found["node's sum"].append(whole)
        return gains

    def update(fitted: Floats, step: Floats) -> Floats:
        found["leaf"] += step.min(), step.max()
        found["fitted value"] += (after := fitted + step).min(), after.max()
        return after

    Solver(merits=merits, update=update).fit(data)
    return {Message(name): values for name, values in found.items()}
