"""Boosted regression trees in float64: right, or refused."""

from rulejudge_fast.errors import PrecisionError
from rulejudge_fast.trees.boosting import Model, Split, Tree, fit, predict

__all__ = ["Model", "PrecisionError", "Split", "Tree", "fit", "predict"]
