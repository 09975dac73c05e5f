"""The ufuncs: arithmetic, comparisons, logic and elementary functions."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy

from rulejudge.arithmetic.arrays.array import Scalar
from rulejudge.arithmetic.arrays.conversion import table_of, without_overflow
from rulejudge.arithmetic.arrays.module import Numpy, provides
from rulejudge.arithmetic.arrays.storage import Table, is_real
from rulejudge.arithmetic.arrays.ufuncs import ufunc
from rulejudge.arithmetic.math_module import MAX_SQUARED_EXPONENT, MAX_WHOLE_POWER
from rulejudge.arithmetic.numbers import Operation

ARITHMETIC = {"add": operator.add, "subtract": operator.sub, "multiply": operator.mul}
COMPARISONS = {"less": operator.lt, "less_equal": operator.le, "equal": operator.eq}
COMPARISONS |= {"greater": operator.gt, "greater_equal": operator.ge, "not_equal": operator.ne}
ON_INTEGERS = ("bitwise_and", "bitwise_or", "bitwise_xor", "right_shift", "gcd")
LOGIC = ("logical_and", "logical_or", "logical_xor")
ELEMENTARY = ("exp", "expm1", "log", "log2", "log10", "log1p", "sqrt")
ELEMENTARY_WITH_INVERSES = ("sin", "cos", "tan", "sinh", "cosh", "tanh")

OnTables = Callable[..., Any]


def by_kind(np: Numpy, on_reals: OnTables | None, on_others: OnTables, *operands: Any) -> Any:
    """One of two functions of storage, on the broadcast operands. The first gets at least one axis."""
    tables = np.common(*operands)
    shape = numpy.broadcast(*tables).shape
    np.spend(math.prod(shape))
    if not is_real(tables[0]):
        return np.wrap(on_others(*tables))
    if on_reals is None:
        raise TypeError("this operation takes integers or booleans, not reals")
    if shape:
        return np.wrap(on_reals(*tables))
    return np.wrap(on_reals(*(table.reshape(1) for table in tables))[0])


def _arithmetic(operation: Operation, np: Numpy, a: Any, b: Any) -> Any:
    return by_kind(np, partial(np.reals.apply, operation), partial(without_overflow, operation), a, b)


def _comparison(holds: Operation, np: Numpy, a: Any, b: Any) -> Any:
    return by_kind(np, partial(np.reals.compare, holds), holds, a, b)


def _on_integers(name: str, np: Numpy, *operands: Any) -> Any:
    return by_kind(np, None, getattr(numpy, name), *operands)


def _logic(name: str, np: Numpy, *operands: Any) -> Any:
    return _on_integers(name, np, *(np.asarray(each, bool) for each in operands))


def _elementary(name: str, np: Numpy, x: Any) -> Any:
    return np.elementary(name, x)


def _is_special(test: OnTables, np: Numpy, x: Any) -> Any:
    return by_kind(np, lambda table: test(np.reals.specials(table)), test, x)


for _name, _operation in ARITHMETIC.items():
    ufunc(_name, operands=2)(partial(_arithmetic, _operation))
for _name, _operation in COMPARISONS.items():
    ufunc(_name, operands=2)(partial(_comparison, _operation))
for _name in ON_INTEGERS:
    ufunc(_name, operands=2)(partial(_on_integers, _name))
for _name in LOGIC:
    ufunc(_name, operands=2)(partial(_logic, _name))
for _name in (*ELEMENTARY, *ELEMENTARY_WITH_INVERSES):
    ufunc(_name)(partial(_elementary, _name))
for _name in ELEMENTARY_WITH_INVERSES:
    ufunc(f"arc{_name}", f"a{_name}")(partial(_elementary, f"a{_name}"))
for _name in ("isnan", "isinf", "isfinite", "isposinf", "isneginf"):
    ufunc(_name)(partial(_is_special, getattr(numpy, _name)))
ufunc("invert", "bitwise_not")(partial(_on_integers, "invert"))
ufunc("logical_not")(partial(_logic, "logical_not"))


def are_reals(np: Numpy, *operands: Any) -> bool:
    return any(is_real(table_of(np, each)) for each in operands)


@ufunc("divide", "true_divide", operands=2)
def divide(np: Numpy, a: Any, b: Any) -> Any:
    return _arithmetic(operator.truediv, np, np.asarray(a, float), b)


@ufunc(operands=2)
def floor_divide(np: Numpy, a: Any, b: Any) -> Any:
    return np.floor(np.divide(a, b)) if are_reals(np, a, b) else _on_integers("floor_divide", np, a, b)


@ufunc("mod", "remainder", operands=2)
def mod(np: Numpy, a: Any, b: Any) -> Any:
    if are_reals(np, a, b):
        return np.subtract(a, np.multiply(b, floor_divide(np, a, b)))
    return _on_integers("mod", np, a, b)


@ufunc(operands=2)
def fmod(np: Numpy, a: Any, b: Any) -> Any:
    return np.sign(a) * mod(np, np.abs(a), np.abs(b))


@provides()
def divmod_(np: Numpy, a: Any, b: Any) -> tuple[Any, Any]:
    return np.floor_divide(a, b), np.mod(a, b)


@ufunc(operands=2)
def left_shift(np: Numpy, a: Any, b: Any) -> Any:
    return np.multiply(a, np.power(2, b))


@ufunc(operands=2)
def lcm(np: Numpy, a: Any, b: Any) -> Any:
    return np.abs(np.multiply(np.floor_divide(a, np.gcd(a, b)), b))


@ufunc()
def negative(np: Numpy, x: Any) -> Any:
    return by_kind(np, np.reals.negative, partial(without_overflow, operator.neg), x)


@ufunc()
def positive(np: Numpy, x: Any) -> Any:
    return np.wrap(np.array(x).data)


@ufunc("absolute", "abs")
def absolute(np: Numpy, x: Any) -> Any:
    return by_kind(np, np.reals.absolute, partial(without_overflow, abs), x)


@ufunc()
def fabs(np: Numpy, x: Any) -> Any:
    return absolute(np, np.asarray(x, float))


@ufunc("maximum", operands=2)
def maximum(np: Numpy, a: Any, b: Any) -> Any:
    return by_kind(np, partial(np.reals.pick, operator.gt), numpy.maximum, a, b)


@ufunc("minimum", operands=2)
def minimum(np: Numpy, a: Any, b: Any) -> Any:
    return by_kind(np, partial(np.reals.pick, operator.lt), numpy.minimum, a, b)


@ufunc(operands=2)
def fmax(np: Numpy, a: Any, b: Any) -> Any:
    return maximum(np, np.where(np.isnan(a), b, a), np.where(np.isnan(b), a, b))


@ufunc(operands=2)
def fmin(np: Numpy, a: Any, b: Any) -> Any:
    return minimum(np, np.where(np.isnan(a), b, a), np.where(np.isnan(b), a, b))


@ufunc()
def sign(np: Numpy, x: Any) -> Any:
    signs = np.greater(x, 0).astype(int) - np.less(x, 0)
    return signs.astype(float) if are_reals(np, x) else signs


@ufunc(operands=2)
def copysign(np: Numpy, x: Any, y: Any) -> Any:
    size = fabs(np, x)
    return np.where(np.less(y, 0), -size, size)[()]


@ufunc(operands=2)
def heaviside(np: Numpy, x: Any, at_zero: Any) -> Any:
    return np.where(np.equal(x, 0), at_zero, np.greater(x, 0).astype(float))[()]


@ufunc()
def square(np: Numpy, x: Any) -> Any:
    x = x if type(x) is Scalar else np.asarray(x)
    return x * x


@ufunc()
def reciprocal(np: Numpy, x: Any) -> Any:
    return divide(np, 1, x) if are_reals(np, x) else _on_integers("reciprocal", np, x)


@ufunc("power", "pow", operands=2)
def power(np: Numpy, x: Any, y: Any) -> Any:
    if type(y) is int and y == 2 and np.asarray(x).kind != "b":
        return square(np, x)
    if not are_reals(np, x, y):
        return by_kind(np, None, partial(without_overflow, operator.pow), x, y)
    x, y = np.asarray(x, float), np.asarray(y, float)
    given = np.reals.known(y.data)
    if given is not None and (given == numpy.rint(given)).all() and (abs(given) < MAX_WHOLE_POWER).all():
        return _whole_power(np, x, given.astype(numpy.int64))
    if given is not None and not given.ndim and given == 0.5:
        return np.sqrt(x)
    return _real_power(np, *np.broadcast_arrays(x, y))[()]


def _whole_power(np: Numpy, x: Any, powers: Table) -> Any:
    """The power by repeated squaring, which keeps fractions exact."""
    result = np.ones(numpy.broadcast(x.data, powers).shape)
    is_started = numpy.zeros(powers.shape, bool)
    for bit in range(int(abs(powers).max(initial=0)).bit_length()):
        left = numpy.abs(powers) >> bit
        if bit:
            x = square(np, x if left.all() else np.where(left > 0, x, 1))
        if (is_odd := left % 2 == 1).any():
            product = np.where(is_started, result * x, x) if is_started.any() else x
            result, is_started = np.where(is_odd, product, result), is_started | is_odd
    if (powers < 0).any():
        result = np.where(powers < 0, 1 / np.where(powers < 0, result, 1), result)
    return result[()]


def _real_power(np: Numpy, x: Any, y: Any) -> Any:
    is_zero, is_negative = x == 0, x < 0
    result = np.array(np.exp(y * np.log(np.where(is_zero, 1, abs(x)))))
    if is_zero.any():
        result[is_zero] = np.select([y[is_zero] > 0, y[is_zero] < 0], [0, math.inf], 1)
    if is_negative.any():
        whole = np.rint(powers := y[is_negative])
        result[is_negative] *= np.where(powers == whole, 1 - 2 * (whole.astype(int) % 2), math.nan)
    return result


@ufunc(operands=2)
def float_power(np: Numpy, x: Any, y: Any) -> Any:
    return power(np, np.asarray(x, float), y)


@ufunc()
def exp2(np: Numpy, x: Any) -> Any:
    return float_power(np, 2, x)


@ufunc()
def cbrt(np: Numpy, x: Any) -> Any:
    return copysign(np, float_power(np, np.abs(x), Fraction(1, 3)), x)


@ufunc(operands=2)
def hypot(np: Numpy, x: Any, y: Any) -> Any:
    x, y = fabs(np, x), fabs(np, y)
    exponents = numpy.frexp(numpy.maximum(np.reals.floats(x.data), np.reals.floats(y.data)))[1]
    is_extreme = abs(exponents) > MAX_SQUARED_EXPONENT
    if not (np.arithmetic.has_safe_hypot and is_extreme.any()):
        return np.sqrt(x * x + y * y)
    unit = np.where(is_extreme, maximum(np, x, y), 1)
    return unit * np.sqrt(square(np, x / unit) + square(np, y / unit))


@ufunc("arctan2", "atan2", operands=2)
def arctan2(np: Numpy, y: Any, x: Any) -> Any:
    """The angle of each point.

    As in `math`, the smaller coordinate is divided by the larger.
    """
    y, x = np.asarray(y, float), np.asarray(x, float)
    is_steep, half_turn = abs(y) > abs(x), np.where(y < 0, -np.pi, np.pi)
    larger = np.where(is_steep, y, x)
    angle = np.arctan(np.where(is_steep, x, y) / np.where(larger == 0, 1, larger))
    return np.select([is_steep, x < 0], [half_turn / 2 - angle, angle + half_turn], angle)[()]


@ufunc(operands=2)
def logaddexp(np: Numpy, a: Any, b: Any) -> Any:
    most, least = maximum(np, a, b), minimum(np, a, b)
    is_infinite = np.isinf(most)
    gap = np.where(is_infinite, -math.inf, least) - np.where(is_infinite, 0, most)
    return most + np.log1p(np.exp(gap))


@provides()
def sinc(np: Numpy, x: Any) -> Any:
    is_zero = np.equal(x, 0)
    angle = np.pi * np.where(is_zero, 1, x)
    return np.where(is_zero, 1, np.sin(angle) / angle)[()]


@provides()
def modf(np: Numpy, x: Any) -> tuple[Any, Any]:
    whole = np.trunc(np.asarray(x, float))
    return x - whole, whole


@ufunc("radians", "deg2rad")
def radians(np: Numpy, x: Any) -> Any:
    return np.multiply(x, np.pi) / 180


@ufunc("degrees", "rad2deg")
def degrees(np: Numpy, x: Any) -> Any:
    return np.asarray(x, float) * 180 / np.pi
