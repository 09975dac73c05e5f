"""A small function problem, with right and wrong work for it."""

PROBLEM = '''"""# Lines

Use NumPy.
"""

import numpy as np

from rulejudge.define import Array, Int, Mistake, Real, given, question


@question(points=2.5)
@given(
    n=Int(1, 6),
    d=Int(1, 3),
    x=Array("n", "d", of=Real(-9, 9, decimals=2)),
    w=Array("d", of=Real(-9, 9, decimals=2)),
)
def loss(x, w):
    """Return the mean of `(x @ w) ** 2`, and its gradient in `w`."""
    value = ((x @ w) ** 2).mean()
    gradient = 2 * x.T @ (x @ w) / len(x)
    return value, gradient


def twice(function, start):
    """Return `function(function(start))`."""
    return function(function(start))


@question(asks_for=[twice])
@given(a=Real(-9, 9, decimals=2), start=Real(-9, 9, decimals=2))
def twice_a_line(a, start):
    return twice(lambda point: a * point + 1, start)


MISTAKES = [Mistake("off-a-little", old="2 * x.T", new="2.01 * x.T", advice="The factor is 2.")]
'''
LOSS = """
import numpy as np


def loss(x, w):
    errors = np.dot(x, w)
    return float(np.mean(errors**2)), 2 * errors.dot(x) / len(x)
"""
TWICE = """

def twice(f, x):
    return f(f(x))
"""
RIGHT = LOSS + TWICE
AS_COLUMN = RIGHT.replace("2 * errors.dot(x)", "2 * errors.dot(x)[:, None]")
ONCE = RIGHT.replace("f(f(x))", "f(x)")
WRONG_ON_FOUR_ROWS = RIGHT.replace("/ len(x)", "/ (5 if len(x) == 4 else len(x))")
INPUT = '{"question": "loss", "x": [[1, 2], [3, 4]], "w": [0.5, 0.25]}'
"""Its loss is 3.625, and its gradient is [8.5, 12]."""
