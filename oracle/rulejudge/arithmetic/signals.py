"""The ways in which we end a run of a teacher's code."""


class Signal(BaseException):
    """What ends a run. It is no Exception, so that the teacher's own `except` cannot swallow it."""


class OutOfSteps(Signal):
    """The run has used up its passes through loops and its calls."""


class BrokenGuarantee(Signal):
    """The condition of a `require` is false. The message is its sentence."""


class Misuse(Signal):
    """The file does what no proof can follow. The message says what, and the cure."""


class Imprecise(Signal):
    """The balls are too wide to go on."""


class Overflow(Signal):
    """A value is so large that another implementation of the formula would overflow."""


class Undetermined(ValueError):
    """NumPy may fail on these values, as on a singular matrix, or give any of several results.

    The teacher's code may catch it. Otherwise the input is unfair, and the file is not at fault.
    """
