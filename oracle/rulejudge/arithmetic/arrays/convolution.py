"""Padding and convolution."""

from typing import Any

import numpy

from rulejudge.arithmetic.arrays.module import Numpy, provides
from rulejudge.arithmetic.signals import Misuse

PADDING_MODES = ("constant", "edge", "reflect", "symmetric", "wrap")


@provides()
def pad(np: Numpy, array: Any, pad_width: Any, mode: Any = "constant", *, constant_values: Any = 0) -> Any:
    """The array with a border.

    These modes only copy, so NumPy itself pads the positions of the values.
    """
    if mode not in PADDING_MODES:
        raise Misuse(f"the mode {mode!r} is not covered; use one of {', '.join(PADDING_MODES)}")
    array, widths = np.asarray(array), np.asarray(pad_width).data
    constants = np.asarray(constant_values).astype(array.dtype)
    np.spend(int((array.shape + numpy.broadcast_to(widths, (array.ndim, 2)).sum(axis=1)).prod()))
    options = {"constant_values": array.size + positions(constants)} if mode == "constant" else {}
    places = numpy.pad(positions(array), widths, mode, **options)
    return np.concatenate([np.ravel(array), np.ravel(constants)])[np.wrap(places)]


@provides()
def convolve(np: Numpy, a: Any, v: Any, mode: str = "full") -> Any:
    longer, shorter = sorted((np.atleast_1d(a), np.atleast_1d(v)), key=len, reverse=True)
    if longer.ndim != 1 or shorter.ndim != 1 or not len(shorter):
        raise ValueError("a and v must have one dimension, and cannot be empty")
    reach = len(shorter) - 1
    widths = {"full": (reach, reach), "same": (reach - reach // 2, reach // 2), "valid": (0, 0)}
    if mode not in widths:
        raise ValueError("mode must be one of 'valid', 'same', or 'full'")
    windows = np.lib.stride_tricks.sliding_window_view(pad(np, longer, widths[mode]), len(shorter))
    return windows @ shorter[::-1]


@provides()
def correlate(np: Numpy, a: Any, v: Any, mode: str = "valid") -> Any:
    a, v = np.asarray(a), np.asarray(v)
    return convolve(np, a, v[::-1], mode) if len(a) >= len(v) else convolve(np, v, a[::-1], mode)[::-1]


def positions(array: Any) -> Any:
    """A real NumPy array of the same shape, with each value's index in the flattened array."""
    return numpy.arange(array.size).reshape(array.shape)
