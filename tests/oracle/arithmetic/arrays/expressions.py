"""Running a teacher's NumPy code in each arithmetic, and comparing it with real NumPy."""

import ast
import importlib
import math
from contextlib import nullcontext
from decimal import Decimal
from functools import cache
from itertools import repeat

import numpy as np
import pytest
from flint import arb, fmpq

from rulejudge.arithmetic import naive
from rulejudge.arithmetic.arrays import is_array
from rulejudge.arithmetic.exact import Exact
from rulejudge.arithmetic.noisy import Hazard, Noisy
from rulejudge.arithmetic.numbers import Arithmetic, Number
from rulejudge.arithmetic.rounded import Rounded
from rulejudge.define.algorithm import MAX_STEPS, namespace
from rulejudge.define.rewrite import compile_rewritten
from rulejudge.define.trace import Trace

ARITHMETICS = {
    "plain": Arithmetic,
    "exact": lambda: Exact(768, is_last_try=True),
    "noisy": lambda: Noisy("seed", hazards=Hazard.ROUNDING | Hazard.EXPANSION | Hazard.RANGE),
    "stable": lambda: Noisy("seed", hazards=Hazard.ROUNDING | Hazard.DRIFT, has_rule=True, margin_lines=()),
    "rounded": lambda: Rounded(50),
    "long": lambda: Rounded(80),
    "traced": Trace,
    "differences": naive.ExpandedProducts,
    "logarithms": naive.LogOfProduct,
}


def _statements(code):
    """The code, with NumPy imported and its last expression stored as `result`. It keeps its lines."""
    *body, last = ast.parse(f"import math, numpy as np; {code}" if ":\n" not in code else code).body
    stored = ast.copy_location(ast.Assign([ast.Name("result", ast.Store())], last.value), last)
    return [*body, ast.fix_missing_locations(stored)]


@cache
def _compiled(code, is_native, is_traced):
    return compile_rewritten(_statements(code), is_native, is_traced=is_traced)


def run(code, arithmetic, steps=None, **arrays):
    """The value of the code's last expression. The arrays are its input, with reals as they are written."""
    names = namespace(arithmetic, repeat(True, MAX_STEPS) if steps is None else steps, requires=False)
    built_in = names["__builtins__"]
    names["np"] = built_in["__import__"]("numpy", None, None, (), 0)
    for name, values in arrays.items():
        table = np.asarray(values)
        if table.dtype == float:
            table = np.array([Decimal(repr(each)) for each in table.ravel().tolist()]).reshape(table.shape)
        names[name] = built_in["_input_array"](table)
    with arithmetic.precision() if isinstance(arithmetic, Exact) else nullcontext():
        exec(_compiled(code, arithmetic.is_native, isinstance(arithmetic, Trace)), names)
    return names["result"]


def in_real_numpy(code, **arrays):
    names = {"np": np, **{name: np.array(values) for name, values in arrays.items()}}
    if "scipy" in code:
        importlib.import_module("scipy.special")
    with np.errstate(all="ignore"):
        exec(compile(ast.Module(_statements(code), []), "", "exec"), names)
    return names["result"]


def agrees(code, /, tolerance=1e-8, arithmetics=ARITHMETICS, **arrays):
    """Assert that code gives real NumPy's shapes, types and values in each arithmetic, and no stray float."""
    expected = in_real_numpy(code, **arrays)
    for name, make in arithmetics.items():
        arithmetic = make()
        _assert_same(run(code, arithmetic, **arrays), expected, arithmetic, tolerance, f"{code} ({name})")


def _assert_same(found, expected, arithmetic, tolerance, where):
    if isinstance(expected, np.ndarray | np.generic) and not isinstance(expected, str):
        assert is_array(found), where
        assert (found.shape, found.kind) == (expected.shape, expected.dtype.kind), where
        found, expected = found.tolist(), expected.tolist()
    elif is_array(found):
        found = found.tolist()
    if isinstance(expected, list | tuple):
        assert len(found) == len(expected), where
        for ours, theirs in zip(found, expected, strict=True):
            _assert_same(ours, theirs, arithmetic, tolerance, where)
    elif isinstance(expected, float):
        if isinstance(arithmetic, Exact) and math.isfinite(expected):
            assert type(found) is Number and type(found.value) in (fmpq, arb), where
        assert isinstance(found, float | Number), where
        value = arithmetic.approximate(found)
        assert value == pytest.approx(expected, rel=tolerance, abs=tolerance, nan_ok=True), where
    else:
        assert found == expected and isinstance(found, bool) == isinstance(expected, bool), where
