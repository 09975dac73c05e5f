"""`numpy.linalg` in any arithmetic.

`kernels` factorizes one matrix in floats, `balls` proves the factors, and `noise` varies them as another
library might. `stacks` takes arrays to those and back, and the other files register functions.
"""

from rulejudge.arithmetic.arrays.linalg import composed, factorizations, least_squares  # noqa: F401
