"""NumPy for a teacher's code, in any arithmetic.

`module` is the stand-in and its registry, `array` has the array and the scalar, and `storage` holds and
computes the reals of each arithmetic. Every other file registers functions when it is imported.
"""

from rulejudge.arithmetic.arrays import (  # noqa: F401
    calculus,
    constructors,
    contractions,
    convolution,
    distances,
    distributions,
    dtypes,
    elementwise,
    histograms,
    iteration,
    linalg,
    matmul,
    polynomials,
    reductions,
    rounding,
    selection,
    shapes,
    sorting,
    special,
    statistics,
)
from rulejudge.arithmetic.arrays.array import is_array
from rulejudge.arithmetic.arrays.module import Numpy, module_names

__all__ = ["Numpy", "is_array", "module_names"]
