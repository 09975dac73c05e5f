"""How a fast path refuses."""


class PrecisionError(ArithmeticError):
    """Float64 cannot vouch for the model."""
