"""What the stand-in refuses, what it counts, and what the manual says of it."""

import hashlib
import math
import operator
import re
import tracemalloc
from itertools import repeat

import mpmath
import numpy as np
import pytest

from rulejudge.arithmetic import floats
from rulejudge.arithmetic.arrays.module import REGISTRY
from rulejudge.arithmetic.numbers import Arithmetic
from rulejudge.arithmetic.signals import Misuse, OutOfSteps
from rulejudge.arithmetic.stream import Stream
from rulejudge.define.algorithm import line_of
from tests.oracle.arithmetic.arrays.expressions import ARITHMETICS, agrees, run
from tests.support import ROOT

X = [[1.5, -2.0], [0.0, 0.25]]


def test_the_manual_lists_what_is_provided():
    section = (ROOT / "docs" / "numpy.md").read_text().split("## What is covered")[1].split("\n## ")[0]
    listed = re.findall(r"`([\w.]+)`", section.partition("\n- ")[2])
    assert sorted(listed) == sorted(name.removeprefix("numpy.") for name in REGISTRY)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("np.random.rand(2)", "put whatever is random into the input"),
        ("np.fft.fft(x)", "real and imaginary parts"),
        ("np.array([1j])", "real and imaginary parts"),
        ("x.astype(np.float32)", "use `float`"),
        ("np.zeros(2, dtype=object)", "use `float`, `int`, `bool` or `str`"),
        ("np.kaiser(3, 1)", "`numpy.kaiser` is not covered"),
        ("np.reals", "`numpy.reals` is not covered"),
        ("x.tobytes()", "`.tobytes` is not covered"),
        ("np.zeros(2, order='F')", "`numpy.zeros` is not covered with `order=`"),
        ("np.exp(x, casting='no')", "`numpy.exp` is not covered with `casting=`"),
        ("np.stack([x], dtype=int)", "`numpy.stack` is not covered with `dtype=`"),
        ("np.log(x, where=x > 0)", "give `out=` too"),
        ("x + (1).__truediv__(3)", "a float reaches the exact run"),
        ("np.array([1, (1).__truediv__(3)])", "a float reaches the exact run"),
        ("x[0, 0] * (1).__truediv__(3)", "a float reaches the exact run"),
        ("float('%f' % x[0, 0])", "a float reaches the exact run"),
    ],
)
def test_what_is_not_covered_is_refused_at_its_line(code, words):
    with pytest.raises(Misuse, match=re.escape(words)) as caught:
        run(f"x\n{code}", ARITHMETICS["exact"](), x=X)
    assert line_of(caught.value) == 2


@pytest.mark.parametrize("name", ["plain", "exact", "noisy"])
@pytest.mark.parametrize(
    "code",
    [
        *("i + i", "-i - i - i", "i * 2", "i ** 2", "2 ** np.array([63])", "i << 1", "i.sum()", "i.cumsum()"),
        *("i.prod()", "i @ i", "i[0] + i[1]", "i[0] * 2", "i[0] ** 2", "(i * 4.0).astype(int)", "i + 2**63"),
        *("np.add.at(i, [0], i[1])", "abs(-i - i)", "np.array([2**63])", "np.lcm(i, 3)"),
    ],
)
def test_int64_overflow_is_an_error(code, name):
    with pytest.raises(OverflowError):
        run(code, ARITHMETICS[name](), i=[2**62, 2**62])


def test_integers_just_within_int64_are_exact():
    agrees("i + (i - 1), -i - i, i @ [1, -1], i[0] + (i[1] - 1)", i=[2**62] * 2)


@pytest.mark.parametrize("name", ["exact", "noisy", "stable"])
@pytest.mark.parametrize(
    "code", ["x / x > 0", "np.log(x).argmax()", "(x / x)[1, 0] == 1", "np.floor(x / x) < 1"]
)
def test_a_nan_cannot_be_compared(code, name):
    with pytest.raises(ValueError, match="a NaN reaches a comparison"):
        run(code, ARITHMETICS[name](), x=X)


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("i += 0.5; i", TypeError),
        ("i /= 2; i", TypeError),
        ("i ** -1", ValueError),
        ("i += np.ones((2, 2), int); i", ValueError),
        ("i[i / 1]", IndexError),
        ("i @ np.ones(3)", ValueError),
        ("bool(i)", ValueError),
        ("np.array([[1], [1, 2]])", ValueError),
        ("i[:0].max()", ValueError),
    ],
)
def test_what_numpy_refuses_is_refused(code, error):
    for make in ARITHMETICS.values():
        with pytest.raises(error):
            run(code, make(), i=[1, 2])


@pytest.mark.parametrize(
    "code",
    [
        *("np.zeros((n, n))", "np.eye(n)", "np.arange(n * n)", "np.linspace(0, 1, n * n)", "v[:, None] * v"),
        *("np.tile(v, n)", "v.repeat(n)", "np.resize(v, n * n)", "np.diag(v)", "np.meshgrid(v, v)"),
        *("v[:, None] @ v[None]", "np.where(v[:, None], v, 0)", "np.triu_indices(n)", "np.indices((n, n))"),
        *("v[None][np.zeros(n, int)]", "np.take(v[None], np.zeros(n, int), 0)", "np.array([v] * n)"),
        *("np.stack([v] * n)", "np.broadcast_to(v, (n, n)).sum()", "np.broadcast_to(v, (n, n)).tolist()"),
        *("np.array(range(n * n))", "np.add.outer(v, v)", "np.broadcast_to(v, (n, n)).flatten()"),
    ],
)
def test_a_huge_array_runs_out_of_steps_before_it_is_made(code):
    tracemalloc.start()
    try:
        with pytest.raises(OutOfSteps):
            run(f"n = len(v); {code}", Arithmetic(), v=np.ones(5000, int))
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def steps_of(code, arithmetic, size):
    steps = repeat(True, 10**7)
    run(code, arithmetic, steps, x=np.arange(size * size).reshape(size, size) / 100)
    return 10**7 - operator.length_hint(steps)


def test_steps_follow_the_work_and_not_the_arithmetic():
    assert steps_of("x + x", Arithmetic(), 100) == 8 + 100 * 100 // 4
    assert steps_of("x @ x", Arithmetic(), 100) > 100**3 // 16
    assert steps_of("x.T[1:]", Arithmetic(), 100) == 2 * 8
    code = "np.argsort(np.exp(x @ x / 9).sum(0) / x.max()) ** 2"
    assert len({steps_of(code, make(), 5) for make in ARITHMETICS.values()}) == 1


def test_a_range_of_constants_is_as_long_as_in_floats():
    for name in ("plain", "exact", "noisy"):
        assert run("len(np.arange(0, 1, 0.1)), len(np.arange(1, 1.3, 0.1))", ARITHMETICS[name]()) == (10, 4)


@pytest.mark.parametrize("name", floats.FUNCTIONS)
def test_elementary_functions_are_right_to_a_few_ulps(name):
    unit = Stream(name).integers(2**53, 200) / 2**53
    x = np.concatenate([unit * 1e-9, unit, unit * 700])
    if name in ("sin", "cos", "tan"):
        x = np.concatenate([x, unit * floats.MAX_ANGLE, np.arange(1, 99) * math.pi / 2])
    x = x if name.startswith(("log", "sqrt")) else np.concatenate([x, -x])
    with mpmath.workprec(100), np.errstate(all="ignore"):
        true = [float(mpmath.log(each, 2) if name == "log2" else getattr(mpmath, name)(each)) for each in x]
        assert floats.FUNCTIONS[name](x) == pytest.approx(true, rel=1e-15, abs=0)


@pytest.mark.parametrize(
    ("name", "digest"), [("plain", "00be5c95aeb0"), ("noisy", "cfbe5025a25c"), ("rounded", "e915608987a8")]
)
def test_runs_give_the_same_bits_on_every_machine(name, digest):
    code = "h = np.tanh(x @ x.T / 9); np.append(np.log(np.exp(h).sum(0)) ** 1.5, np.sin(h).cumsum()).tolist()"
    arithmetic = ARITHMETICS[name]()
    values = run(code, arithmetic, x=(Stream("x").integers(400, 1200).reshape(30, 40) - 200) / 100)
    text = " ".join(arithmetic.approximate(value).hex() for value in values)
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == digest
