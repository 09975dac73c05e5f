"""A small pack of function questions, its exports, and work to hand in for it."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import rulejudge
from tests.oracle.define.files import short_searches

# Whatever students must not see has `hush` in it.
FILE = '''\
"""# Huffman coding: none of it

Use NumPy.
"""

import numpy as np
from math import exp as hush_exp

from rulejudge.define import *

TRANSLATIONS = {"ru": "# Неделя 1\\n\\nИспользуйте NumPy."}
HUSH_TWO = 2


def hush_square(x):
    return x**HUSH_TWO


@question(points=2.5)
@given(n=Int(1, 3), x=Array("n", 2, of=Real(-5, 5, decimals=1)))
def squares(x):
    """Return the sum of the squares, and its gradient."""
    hush_count = x.size
    require(hush_count > 0, "There is a value.")
    gradient = 2 * x  # hush
    return hush_square(x).sum(), gradient


class Shifter:
    def fit(self, x):
        """Remember the mean, and return self."""
        self._hush_remember(x)
        return self

    def _hush_remember(self, x):
        self.hush_mean = x.mean()

    def shift(self, x):
        """Subtract the mean."""
        return x - self.hush_mean


@question(asks_for=[Shifter])
@given(n=Int(2, 4), x=Array("n", of=Real(-5, 5, decimals=1)))
def shifting(x):
    require(x.size > HUSH_TWO - 1, "There are two values.")
    return up_to_sign(Shifter().fit(x).shift(x))


def is_largest(found, xs):
    assert xs[found] == max(xs), "it is not the largest"


@question(check=is_largest)
@given(xs=List(Int(0, 5), 1, 5))
def largest(xs):
    """Return the index of any largest item."""
    hush_top = max(xs)
    return xs.index(hush_top)


MISTAKES = [Mistake("hush-half", old="2 * x", new="x", advice="Hush: mind the factor.")]
'''
SQUARES = "def squares(x):\n    return (x * x).sum(), 2 * x\n"
SHIFTER = """\
class Shifter:
    def fit(self, x):
        self.mean = np.mean(x)
        return self

    def shift(self, x):
        return self.mean - x
"""
LARGEST = "def largest(xs):\n    return max(range(len(xs)), key=lambda i: (xs[i], i))\n"
RIGHT = f"import numpy as np\n{SQUARES}{SHIFTER}{LARGEST}"
TRANSPOSED = RIGHT.replace("2 * x", "2 * x.T")
_FOLDER = TemporaryDirectory()


@cache
def function_pack():
    path = Path(_FOLDER.name, "week.py")
    path.write_text(FILE)
    with ThreadPoolExecutor(1) as executor, short_searches():
        return rulejudge.pack(path.with_name("pack"), path, seed=3, tests=6, executor=executor).pack


def function_export(format, language="en"):
    """The folder is shared, and must be left as it is."""
    return _export(format, language)


@cache
def _export(format, language):
    out = Path(_FOLDER.name, f"{format}-{language}")
    with short_searches():
        return rulejudge.export(function_pack().root, out, format, language=language).path


def starter(*definitions, language="en"):
    """The starter notebook as text, with each of these in place of its stub."""
    notebook = json.loads((function_export("student", language) / "week.ipynb").read_text())
    for code in definitions:
        name = code.partition("(")[0].partition(":")[0]
        [cell] = [cell for cell in notebook["cells"] if cell["source"][0].startswith(name)]
        cell["source"] = [code]
    return json.dumps(notebook)
