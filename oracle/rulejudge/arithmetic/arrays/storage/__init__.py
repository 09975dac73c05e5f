"""How each arithmetic stores an array's reals and computes with them."""

from rulejudge.arithmetic.arrays.storage.base import Reals, Table, is_real
from rulejudge.arithmetic.arrays.storage.floats import PlainReals, RoundedReals
from rulejudge.arithmetic.arrays.storage.naive import DifferenceReals, LogarithmReals, OtherFormulaReals
from rulejudge.arithmetic.arrays.storage.noisy import NoisyReals
from rulejudge.arithmetic.arrays.storage.objects import ExactReals, ObjectReals
from rulejudge.arithmetic.exact import Exact
from rulejudge.arithmetic.naive import KeepingTerms, MarkingLogarithms, Naive
from rulejudge.arithmetic.noisy import Noisy
from rulejudge.arithmetic.numbers import Arithmetic
from rulejudge.arithmetic.rounded import FLOAT64_BITS, Rounded

__all__ = ["Reals", "Table", "is_real", "reals_of"]


def reals_of(arithmetic: Arithmetic) -> Reals:
    match arithmetic:
        case Exact():
            return ExactReals(arithmetic)
        case Noisy():
            return NoisyReals(arithmetic)
        case Rounded():
            return RoundedReals(arithmetic) if arithmetic.bits <= FLOAT64_BITS else ObjectReals(arithmetic)
        case KeepingTerms():
            return DifferenceReals(arithmetic)
        case MarkingLogarithms():
            return LogarithmReals(arithmetic)
        case Naive():
            return OtherFormulaReals(arithmetic)
    return PlainReals(arithmetic)
