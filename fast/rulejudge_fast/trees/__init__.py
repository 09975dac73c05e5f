"""Boosted regression trees in float64, which raise PrecisionError where the result may be wrong."""

from rulejudge_fast.errors import PrecisionError
from rulejudge_fast.trees.boosting import Model, Split, Tree, fit, predict

__all__ = ["Model", "PrecisionError", "Split", "Tree", "fit", "predict"]
