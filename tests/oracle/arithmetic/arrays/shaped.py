"""Testing an expression on generated arrays, whose shapes are written with a letter for each size."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests.oracle.arithmetic.arrays.expressions import agrees

SHAPES = {"a": "nn", "b": "nn", "x": "mn", "y": "mn", "s": "knn", "t": "kmn"}
SHAPES |= {"u": "n", "v": "n", "w": "m", "i": "n", "j": "mn"}
"""The variables that an expression may use. `i` and `j` hold small whole numbers, and the others reals."""
EXAMPLES = 6


def agrees_on_generated_arrays(code, least_size=1, **options):
    used = {name: shape for name, shape in SHAPES.items() if name in compile(code, "", "exec").co_names}

    @settings(max_examples=EXAMPLES)
    @given(st.fixed_dictionaries(dict.fromkeys("kmn", st.integers(least_size, 5))), st.data())
    def check(sizes, data):
        values = {}
        for name, letters in used.items():
            shape = tuple(sizes[letter] for letter in letters)
            if name in "ij":
                values[name] = data.draw(arrays(np.int64, shape, elements=st.integers(0, 4)))
            else:
                hundredths = arrays(np.int64, shape, elements=st.integers(-300, 300), fill=st.nothing())
                values[name] = data.draw(hundredths) / 100
        agrees(code, **options, **values)

    check()
