"""Reading a table, its classes and its weights, so that no container or dtype changes a model."""

import math
from collections.abc import Hashable
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_array
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

NO_Y = "no_validation"


class Column(NamedTuple):
    name: str
    cells: list[Any]
    """The column's values. None marks a missing one, and a whole number is an int."""
    is_categorical: bool = False


def read_columns(estimator: Any, X: Any, y: Any = NO_Y) -> tuple[list[Column], Any]:
    """The columns and the checked targets. Without targets, the table must match the one from `fit`."""
    table, names, targets = _validate(estimator, X, y)
    columns, dtypes = [], getattr(X, "dtypes", [table.dtype] * len(names))
    for name, cells, dtype in zip(names, table.T, dtypes, strict=True):
        # NumPy turns the numbers of a list into text when any other cell is text.
        values = list(map(spelt, cells.astype(str).tolist())) if table.dtype.kind in "SU" else cells.tolist()
        kind = str(dtype).lower()
        values = [_plain(value, kind == "float32", name, row) for row, value in enumerate(values)]
        columns.append(Column(name, values, kind == "category"))
    return columns, targets


def read_numbers(estimator: Any, X: Any, y: Any = NO_Y) -> tuple[NDArray[np.float64], Any]:
    """As `read_columns`, for a table of finite numbers: one row a feature."""
    table, names, targets = _validate(estimator, X, y)
    with suppress(TypeError, ValueError):
        if np.isfinite(numbers := np.array(table.T, dtype=np.float64, order="C")).all():
            return numbers, targets
    name, cell, row = next(
        (name, cell, row)
        for name, cells in zip(names, table.T, strict=True)
        for row, cell in enumerate(cells.tolist())
        if not _is_finite(_plain(cell, False, name, row))
    )
    raise ValueError(f"{place(name, cell, row)}, but needs numbers, without NaN or inf")


def read_classes(labels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The classes in order, and the number of each row's class."""
    check_classification_targets(labels)
    classes, numbers = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        raise ValueError("the training data has only 1 class; two or more are needed")
    return classes, numbers


def read_weights(sample_weight: ArrayLike | None, count: int) -> tuple[NDArray[np.intp], Any, float]:
    """The rows that count, their weights in a unit that none exceeds, or None, and that unit."""
    if sample_weight is None:
        return np.arange(count), None, 1
    weights = np.full(count, sample_weight) if isinstance(sample_weight, Real) else sample_weight
    weights = check_array(weights, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (count,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but there are {count} rows")
    if weights.min() < 0:
        raise ValueError(f"sample_weight is negative in row {weights.argmin()}")
    if not weights.any():
        raise ValueError("sample_weight is zero in every row")
    # Dividing by a power of two rounds nothing. A weight whose square would underflow counts as 0.
    unit = 2.0 ** min(math.ceil(math.log2(weights.max())), 1023)
    rows = np.flatnonzero(weights / unit > 1e-100)
    return rows, weights[rows] / unit, unit


def check_learning_rate(rate: float) -> None:
    if not (isinstance(rate, Real) and 0 < rate <= 1):
        raise ValueError(f"learning_rate must be above 0 and at most 1, not {rate!r}")


def _validate(estimator: Any, X: Any, y: Any) -> tuple[NDArray[Any], list[str], Any]:
    """The checked table, its feature names and its targets, with each cell in its own type.

    A common dtype would turn one column's integers into floats or text, depending on the others.
    """
    if isinstance(X, list | tuple):
        X = np.array(X, dtype=object)
        if X.ndim == 1 and (odd := [row for row in range(len(X)) if np.size(X[row]) != np.size(X[0])]):
            raise ValueError(f"rows 0 and {odd[0]} of the table have different lengths")
    elif hasattr(X, "iloc"):
        X = X.astype(object)
    found = validate_data(estimator, X, y, reset=y is not NO_Y, dtype=None, ensure_all_finite=False)
    table, targets = (found, None) if y is NO_Y else found
    names = getattr(estimator, "feature_names_in_", [f"x{feature}" for feature in range(table.shape[1])])
    return table, list(names), targets


def _plain(cell: Any, is_float32: bool, name: str, row: int) -> Any:
    if type(cell) is not float:
        if not isinstance(cell, Hashable):
            raise TypeError(f"{place(name, cell, row)}, but each argument must be a string or a number")
        is_float32 = is_float32 or isinstance(cell, np.float32)
        cell = cell.item() if isinstance(cell, np.generic) else cell
        if isinstance(cell, int | str) or not isinstance(cell, Real | Decimal):
            # A mark for a missing value is None, or is not plainly equal to itself.
            return cell if (cell == cell) is True else None
        cell = float(cell)
    if math.isinf(cell):
        raise ValueError(f"{place(name, cell, row)}, which is not finite")
    if math.isnan(cell) or cell.is_integer():
        return None if math.isnan(cell) else int(cell)
    # A float32 stands for its shortest decimal: widening would make 0.1 into 0.10000000149.
    return float(str(np.float32(cell))) if is_float32 else cell


def _is_finite(value: Any) -> bool:
    with suppress(TypeError, ValueError):
        return math.isfinite(float(value))
    return False


def spelt(value: Any) -> Any:
    """What a text stands for, if it is just how Python writes that: "7" is a number, but "007" is not."""
    if isinstance(value, str):
        for kind in int, float:
            with suppress(ValueError):
                if str(number := kind(value)) == value and not math.isinf(number):
                    return None if math.isnan(number) else number
        return {"True": True, "False": False}.get(value, value)
    return value


def place(name: str, cell: Any, row: int) -> str:
    return f"feature {name!r} has {cell!r} in row {row}"
