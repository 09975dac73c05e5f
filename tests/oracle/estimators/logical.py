"""Estimators and data that the tests of the logical classifiers share."""

import numpy as np
import pandas as pd
import pytest

from rulejudge.datasets import tic_tac_toe
from rulejudge.estimators import (
    MonotoneCorrector,
    NonMonotoneCorrector,
    RepresentativeVoting,
)
from tests.matrices import random_matrix

every_kind = pytest.mark.parametrize("kind", [MonotoneCorrector, NonMonotoneCorrector, RepresentativeVoting])
BOARDS, WON = map(np.array, zip(*tic_tac_toe(), strict=True))
FRUIT = pd.DataFrame({"colour": ["red", "red", "green", "yellow"], "size": [1, 3, 3, 2]})
NAMES = ["cherry", "apple", "apple", "lemon"]


def noise(height, width):
    return random_matrix(0, height, width, 0.5).astype(int), np.arange(height) % 2
