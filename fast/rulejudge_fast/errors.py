"""The error that a fast path raises when it refuses to answer."""


class PrecisionError(ArithmeticError):
    """Raised where float64 is too coarse to guarantee the model."""
