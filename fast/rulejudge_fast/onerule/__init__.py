"""OneRule boosting in float64: right, or refused."""

from rulejudge_fast.errors import PrecisionError
from rulejudge_fast.onerule.boosting import Model, fit

__all__ = ["Model", "PrecisionError", "fit"]
