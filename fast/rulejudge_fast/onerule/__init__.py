"""OneRule boosting in float64: right, or refused."""

from rulejudge_fast.onerule.boosting import Model, PrecisionError, fit

__all__ = ["Model", "PrecisionError", "fit"]
