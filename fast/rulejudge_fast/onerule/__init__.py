"""OneRule boosting in float64, which raises PrecisionError where its result may be wrong."""

from rulejudge_fast.errors import PrecisionError
from rulejudge_fast.onerule.boosting import Model, fit

__all__ = ["Model", "PrecisionError", "fit"]
