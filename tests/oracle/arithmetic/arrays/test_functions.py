# ruff: noqa: E501
"""Each function against real NumPy, in each arithmetic."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests.oracle.arithmetic.arrays.expressions import agrees

# x and y are n by d, v has d reals and w is d by 2. i is n by d, and k has n labels below d.
TABLE = """
x + y, x - v, 2 * x, x / 3, 1 - x, 1 / (abs(x) + 1), -x, +x, x + 0.5, x * [2], [1.5] - x, x * x[0, 0]
i + 1, i * i, i - k[:, None], i / 2, i // 2, i % 3, -i, abs(i), i * 0.5, 7 // (k + 1), divmod(i, 2), i + x
x // 2, x % 2, 7.005 % (abs(v) + 1), np.fmod(x, 2), np.fmod(i, 3), np.remainder(i, -2), np.floor_divide(x, 4)
x ** 2, x ** 3, x ** 0, x ** -1, abs(x) ** 0.5, abs(x) ** 1.5, 2 ** x, i ** 2, 2 ** k, 0.5 ** k, x ** 2.0
v[:, None] ** np.arange(5), (abs(x) + 1) ** i, np.power(abs(x), y / 3), x ** 0.3, np.float_power(i, 2)
x < y, x >= 0, i == 1, i != k[:, None], x <= i, 0.5 > x, x == x, (x > 0) & (y > 0), (x > 0) | (i > 0), ~(x > 0)
(x > 0) ^ (y > 0), (x > 0) + (y > 0), (x > 0) * x, (x > 0) * 1.0, (x > 0) / 2, i & 1, i >> 1, 1 << k, ~i
np.logical_and(x, i), np.logical_or(x > 0, i), np.logical_xor(x, y), np.logical_not(x), np.gcd(i, 6), np.lcm(i, 4)
np.add(1, 2), np.subtract([1, 2], 0.5), np.multiply(x, 2), np.true_divide(1, 2), np.negative(x), np.square(i)
np.reciprocal(x), np.sign(x), np.sign(i), np.fabs(i), np.copysign(x, i), np.heaviside(x, 0.5), np.positive(x)
np.exp(x), np.expm1(x / 9), np.log(x), np.log2(x), np.log10(x), np.log1p(x), np.sqrt(x), np.exp2(x), np.cbrt(x)
np.sin(9 * x), np.cos(9 * x), np.tan(x), np.sinh(x), np.cosh(x), np.tanh(x), np.exp(i), np.log(2), np.sqrt([4, 2])
np.arcsin(v), np.arccos(v), np.arctan(v), np.arcsinh(v), np.arccosh(v), np.arctanh(v), np.arctan2(v, v[::-1])
np.hypot(x, y), np.logaddexp(x, y), np.logaddexp(-np.inf, [-np.inf, 0]), np.radians(i), np.degrees(v), np.pi, np.e
np.floor(x), np.ceil(x), np.trunc(x), np.rint(x), np.round(np.exp(x), 1), x.round(), np.round(i * 7, -1), np.fix(x)
np.rint([0.5, 1.5, -2.5]), np.floor([np.inf, 1.5]), x.astype(int), i.astype(float), x.astype(bool), k.astype(str)
np.maximum(x, y), np.minimum(x, 0), np.maximum(i, 0), np.clip(x, -1, 1), x.clip(min=0), np.clip(i, None, 0.5)
np.fmax(np.log(x), 0), np.fmin(np.log(x), 0), np.maximum(np.log(x), 0), np.nan_to_num(np.log(x), neginf=0)
x / i, np.isnan(x / i), np.isinf(x / i), np.isfinite(np.log(x)), np.isposinf(x / i), np.isneginf(x / i), np.isnan(i)
np.where(x > 0, x * np.log(x), 0), np.exp(np.where(i > 0, x, -np.inf)), x + np.triu(np.full(x.shape, -np.inf), 1)
np.where(i, 1, 0), np.where(x > 0), np.select([x > 1, x < 0], [x, 2], 0.5), x.nonzero(), np.flatnonzero(i), np.argwhere(x)
np.isclose(x, x + 1e-9), np.allclose(x, y), np.isclose([np.inf, np.nan], np.inf), np.array_equal(i, i * 1.0)
x.sum(), x.sum(0), x.sum(axis=1, keepdims=True), i.sum(), (x > 0).sum(1), x[None].sum((0, 2)), x[:0].sum(0)
x.prod(1), i.prod(), x.mean(), i.mean(0), (x > 0).mean(), np.mean([1, 2]), np.sum(i, dtype=float), np.prod([])
x.max(), x.min(0), i.max(1), np.amax(x, keepdims=True), np.ptp(x, 1), x[:0].max(initial=1), np.amin([v[0], 0])
x.any(), (x > 0).all(1), np.count_nonzero(x), np.count_nonzero(i, axis=0), x.cumsum(), x.cumsum(0), i.cumprod(1)
x.argmax(), x.argmin(0), i.argmax(1), np.argmin(i, axis=0, keepdims=True), (x > 0).argmax(1), np.cumprod(v)
x @ w, x @ v, v @ w, v @ v, x.T @ y, i @ i.T, i @ w, np.dot(x, w), x.dot(v), np.dot(2, v), [[1]] @ v[None]
np.stack([x, y]) @ w, np.stack([x, y]) @ v, v @ np.stack([w, w]), np.dot(x, np.stack([w, w])), x[:, :0] @ w[:0]
np.exp(x) @ w, np.stack([x, y]) @ np.stack([w, -w]), np.full((1, 2), np.inf) @ np.ones(2), (x > 0) @ (w > 0)
np.sort(x), np.sort(i, axis=0), np.sort(x, axis=None), x.argsort(kind="stable"), np.argsort(-i, 0, kind="stable")
np.lexsort((x[:, 0], k)), np.sort(np.partition(v, 1)[:1]), v[np.argpartition(v, -1)[-1]], np.isin(x, y), np.isin(i, k)
np.unique(x), np.unique(k, return_counts=True), np.unique(x, True, True), np.unique(i, axis=0, return_counts=True)
np.searchsorted(np.sort(v), x), np.sort(k).searchsorted(1, "right"), np.searchsorted([0, 1], x, side="right")
np.union1d(x, i), np.intersect1d(i, k), np.setdiff1d(x, y), np.setxor1d(i, k)
np.array([[1, 2.5], v[:2]]), np.array([x[0, 0], 1]), np.array([True, 2]), np.array([]), np.array(3), np.array(range(3))
np.asarray(i, dtype=np.float64), np.array(v, ndmin=2), np.array([1, 2], "float"), np.fromiter(iter(v), float), np.copy(x)
np.zeros(3), np.ones((2, k[0]), int), np.empty(0), np.full((2, 2), 7), np.full(2, 0.5), np.zeros(2, dtype=bool)
np.zeros_like(x), np.ones_like(i), np.full_like(i, 2.5), np.zeros_like(i, dtype=float), np.empty_like(x).shape
np.eye(3), np.eye(2, 3, 1, dtype=int), np.identity(2), np.tri(3), np.eye(9)[k], np.diag(v), np.diag(x, 1), np.diag(k, -1)
np.tril(x), np.triu(i, 1), np.diagflat(v), x.diagonal(), np.triu_indices(3, 1), np.tril_indices_from(x), np.diag_indices(2)
np.arange(4), np.arange(5, 0, -2), np.arange(0, 1, 0.3), np.arange(3.0), np.arange(k[0]), np.arange(3, dtype=float)
np.linspace(0, 1, 5), np.linspace(v[0], 2, 3, endpoint=False, retstep=True), np.linspace(v, 0, 2), np.linspace(0, 1, 1)
np.logspace(-1, 1, 3), np.geomspace(1, 8, 4), np.meshgrid(v, k), np.meshgrid(v, k, indexing="ij"), np.indices((2, 3))
x[0], x[-1, 1], x[:, ::-1], x[..., None], x[k[0] % 2], x[np.arange(len(k)), k], x[x > 0], x[:, [1, 0]], x[[]], v[k]
x[k > 0], x[np.ix_([0, 1], k)], x[: k[0]], x[range(len(k)), k], list(v), [*x], len(x), v[0] in v, list(x.flat), x.flat[1]
x.T, x.reshape(-1), x.reshape(1, -1), x.reshape((-1, 1), order="F"), x.ravel(), x.flatten(), x[None].transpose(2, 0, 1)
np.swapaxes(x, 0, 1), np.moveaxis(x[None], 0, 2), x[None].squeeze(), np.expand_dims(v, 1), np.atleast_2d(v), x.mT
np.flip(x), np.fliplr(x), np.flipud(i), np.rot90(x), np.roll(x, 1, axis=0), np.tile(v, (2, 2)), np.repeat(x, k, axis=0)
np.concatenate([x, i]), np.stack([v, v], axis=1), np.hstack([v, 1]), np.vstack([x, v]), np.column_stack([k, x])
np.dstack([x, y]), np.block([[x, i], [y, x]]), np.r_[v, 0, 1:3], np.c_[np.ones(len(x)), x], np.append(k, 0.5)
np.split(x, [1]), np.array_split(v, 3), np.hsplit(x, [1]), np.insert(x, 0, 1, axis=1), np.delete(v, 0), np.resize(v, 7)
np.take(v, k), v.take(1), np.take_along_axis(x, k[:, None], 1), np.broadcast_to(v, x.shape), np.broadcast_arrays(v, i)
np.lib.stride_tricks.sliding_window_view(x, (2, 2)).max((2, 3)), np.unravel_index(x.argmax(), x.shape), np.shape([1])
np.apply_along_axis(np.cumsum, 0, x), np.apply_along_axis(lambda r: r @ r, 1, x), np.vectorize(lambda a: a / 2)(i)
np.add.outer(v, k), np.maximum.accumulate(x), np.add.reduce(x), np.logaddexp.reduce(x, axis=1), np.add.accumulate(v)
np.divide(x, i, out=np.zeros_like(x), where=i != 0), np.fromfunction(lambda a, b: a / 2 + b, (2, 2)), list(np.ndindex(2, 1))
x.shape, x.ndim, x.size, x.tolist(), x.item(1), x.dtype == float, i.dtype == np.int64, np.issubdtype(i.dtype, np.integer)
x.sum().item(), v[0].round(), v[0].astype(int), ~(v[0] < v[1]), float(v[0]), int(v[0]), math.exp(v[0]), math.floor(v[0])
round(v[0]), round(np.exp(v[0]), 1), k[0] / 2, v[0] / k[0], v[0] ** 2, 2 ** k[0], (v[0] > 0) + (v[1] > 0), [1, 2] - v[0], -v[0]
[0] * k[0], sum(v), max(v), sorted(v), math.hypot(*v), {k[0]: 1}[k[0]], list(range(k[0])), np.float64(2), np.int64(v[0])
isinstance(x, np.ndarray), isinstance(v[0], np.ndarray), isinstance(k[0], np.integer), np.isscalar(v[0]), np.isscalar(v)
np.finfo(float).eps * 2**52, np.iinfo(int).max, x / math.factorial(25), math.log(abs(v[0]) + 1), 0.5 // (abs(v) + 0.003)
s = np.array(["b", "a", "cc", "a", "d"]); s[k], s == "a", np.unique(s, return_counts=True), np.sort(s), s[0], np.isin(s, ["a"])
np.piecewise(x, [x < 0, x > 1], [abs, 1, np.exp]), np.choose(k % 2, [k, 0.5]), x.compress(k, 0), np.extract(i, x)
np.sinc(x), np.modf(x), np.mgrid[:2, 1:3], np.ogrid[:2, :3], np.real(x), x.conj(), np.testing.assert_allclose(x, x * 1)
v[0] ** 3, v[0] ** -1, v[0] ** 0.5, v[0] ** k[0], np.log(v[0]), np.exp(k[0]), isinstance(v[0], float), isinstance(k[0], int)
it = np.nditer(x, flags=["multi_index"], op_flags=["readwrite"]); [(it.multi_index, each.fill(it.multi_index[0])) for each in it], it.finished, x
np.around(x), np.absolute(x), np.mod(i, 2), np.pow(i, 2), np.deg2rad(x), np.rad2deg(x), np.bitwise_not(i), np.atan2(v, 1)
np.asin(v), np.acos(v), np.atan(v), np.asinh(v), np.acosh(v), np.atanh(v), np.asanyarray(k), np.ascontiguousarray(x.T)
np.concat([v, v]), np.vsplit(x, [1]), np.atleast_1d(1, v), np.atleast_3d(x), np.permute_dims(x), np.matrix_transpose(x)
np.ravel_multi_index((k, k), (9, 9)), np.broadcast_shapes((2, 1), 3), np.triu_indices_from(x), list(np.ndenumerate(x))
np.diag_indices_from(np.eye(2)), np.ndim(x), np.size(x, 0), np.dtype(float) == x.dtype, np.left_shift(k, 1), np.invert(i)
x.sum(where=x > 0), i.mean(0, where=i > -9), x.max(1, where=x > 0, initial=0), np.add.reduceat(x, [0, 2, 1]), np.vecdot(x, v)
f"{np.squeeze(k[:1]):3d}", f"{v[0]:.2f}", str(k[0]), np.result_type(x, k) == float, np.result_type(int, k).name, str(x.dtype)
x += y; x *= 2; x -= v; x /= 4; x **= 2; i //= 2; i %= 3; x, i
row = x[0]; row += 1; row **= 2; x.T[1] = 0; x.reshape(-1)[-1] = 5; x[1, 0] /= 2; x
x[x < 0] = 0; y[np.arange(len(k)), k] -= 1; i[0] = 2.7; v[[0, 1]] = v[[1, 0]]; w[:] = [1, 2]; x, y, i, v, w
z = x.copy(); z[0] = 9; u = x[[0]]; u[:] = 9; t = np.array(x); t.fill(9); np.asarray(y)[0] = 9; x, y, t
np.add.at(v, k, 1); np.add.at(w, (k, 0), x[:, 0]); np.maximum.at(i, (0, k), k); v, w, i
np.add.at(v, np.arange(x.size) % 2, x.ravel()); np.add.at(w, (0 * i, 1), i); v, w, np.bincount(i.ravel() > 0, y.ravel())
np.exp(x, out=x); np.add(y, 1, y); np.clip(v, 0, 1, out=v); i.sort(axis=0); np.fill_diagonal(w, 0); x, y, v, i, w
np.put_along_axis(x, k[:, None], 0.5, 1); np.put(v, [0], [2]); np.copyto(y, 0, where=y < 0); w.flat[::2] = 1; x, v, y, w
z = np.zeros_like(v[0]); z[...] = 2; s = v[0]; s += 1; z, s, v
from numpy import exp, ndarray; import numpy.typing as npt; a: npt.NDArray[np.float64] | ndarray = exp(v); a
"""


@st.composite
def inputs(draw):
    n, d = draw(st.integers(2, 4)), draw(st.integers(2, 4))
    # Hypothesis likes zeros and repeats, and the offsets make most other elements differ.
    offsets = draw(st.sampled_from([37, 0]))

    def reals(*shape):
        hundredths = draw(arrays(np.int64, shape, elements=st.integers(-300, 300)))
        return (
            (hundredths + offsets * np.arange(hundredths.size).reshape(shape) ** 2 + 300) % 601 - 300
        ) / 100

    return {
        "x": reals(n + 1, d),
        "y": reals(n + 1, d)[::-1],
        "v": reals(d),
        "w": reals(d, 2),
        "i": draw(arrays(np.int64, (n + 1, d), elements=st.integers(-3, 3), fill=st.nothing())),
        "k": draw(arrays(np.int64, n + 1, elements=st.integers(0, d - 1), fill=st.nothing())),
    }


@pytest.mark.parametrize("code", TABLE.strip().splitlines())
@settings(max_examples=4, derandomize=True, deadline=None)
@given(given_arrays=inputs())
def test_code_gives_what_real_numpy_gives(code, given_arrays):
    agrees(code, **given_arrays)
