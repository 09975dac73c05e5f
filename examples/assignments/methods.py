r"""# Roots, integrals and differential equations

Each method takes a function as its argument, and knows nothing of it but its values. The tests compare your
result with what the method itself gives, so make exactly the steps that are asked for: a more accurate
answer is wrong.
"""

import numpy as np

from rulejudge.define import Array, Choice, Int, Mistake, Real, given, question


def bisect(f, low, high, steps):
    """Halve the interval `steps` times, and return the `(low, high)` that is left.

    `f(low)` and `f(high)` have opposite signs. Each step keeps the half of which that is still true.
    """
    is_rising = f(low) < 0
    for _ in range(steps):
        middle = (low + high) / 2
        if (f(middle) < 0) == is_rising:
            low = middle
        else:
            high = middle
    return low, high


@question(points=2, asks_for=[bisect])
@given(
    sign=Choice(1, -1),
    c=Real(-5, 5, decimals=2),
    low=Real(-10, -2, decimals=2),
    high=Real(2, 10, decimals=2),
    steps=Int(0, 20),
)
def bisection_on_a_cubic(sign, c, low, high, steps):
    low, high = bisect(lambda x: sign * (x**3 + x - c), low, high, steps)
    return low, high


def newton(f, derivative, x, tolerance, max_steps):
    """Return `(x, steps)`: where Newton's method ends when it starts from `x`, and how many steps it made.

    Stop after the first step that moves `x` by less than `tolerance`, or else after `max_steps` steps.
    """
    for steps in range(1, max_steps + 1):
        change = f(x) / derivative(x)
        x = x - change
        if abs(change) < tolerance:
            return x, steps
    return x, max_steps


@question(points=2, asks_for=[newton])
@given(
    eccentricity=Real(0, 0.5, decimals=2),
    mean_anomaly=Real(-3, 3, decimals=2),
    start=Real(-3, 3, decimals=2),
    tolerance=Choice(0.1, 0.001, 0.000001),
    max_steps=Int(1, 8),
)
def newton_on_keplers_equation(eccentricity, mean_anomaly, start, tolerance, max_steps):
    def f(x):
        return x - eccentricity * np.sin(x) - mean_anomaly

    def derivative(x):
        return 1 - eccentricity * np.cos(x)

    x, steps = newton(f, derivative, start, tolerance, max_steps)
    return x, steps


def simpson(f, a, b, n):
    """Return the integral of `f` from `a` to `b` by Simpson's rule on `n` equal intervals.

    `n` is even, and `b` may be less than `a`. `f` takes a number, or an array of them.
    """
    y = f(np.linspace(a, b, n + 1))
    h = (b - a) / n
    return h / 3 * (y[0] + 4 * y[1:-1:2].sum() + 2 * y[2:-1:2].sum() + y[-1])


@question(points=2, asks_for=[simpson])
@given(
    decay=Real(0, 1, decimals=2),
    frequency=Real(0, 5, decimals=2),
    a=Real(-3, 3, decimals=2),
    b=Real(-3, 3, decimals=2),
    pairs=Int(1, 20),
)
def simpson_on_a_damped_wave(decay, frequency, a, b, pairs):
    return simpson(lambda x: np.exp(-decay * x) * np.cos(frequency * x), a, b, 2 * pairs)


def runge_kutta(f, t, y, h, steps):
    """Solve `y' = f(t, y)` by the classical Runge-Kutta method of order 4, with steps of length `h`.

    The state is the vector `y` at the time `t`, and `f` returns an array of its shape. Return an array with
    `steps + 1` rows: the first state, and the state after each step.
    """
    states = [y]
    for _ in range(steps):
        k1 = f(t, y)
        k2 = f(t + h / 2, y + h / 2 * k1)
        k3 = f(t + h / 2, y + h / 2 * k2)
        k4 = f(t + h, y + h * k3)
        y = y + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
        t = t + h
        states.append(y)
    return np.array(states)


@question(points=4, asks_for=[runge_kutta])
@given(
    friction=Real(0, 1, decimals=2),
    force=Real(0, 2, decimals=2),
    t=Real(0, 5, decimals=2),
    y=Array(2, of=Real(-3, 3, decimals=2)),
    h=Real(0.01, 0.5, decimals=2),
    steps=Int(0, 12),
)
def runge_kutta_on_a_pendulum(friction, force, t, y, h, steps):
    def pendulum(time, state):
        angle, speed = state
        return np.array([speed, force * np.cos(time) - friction * speed - np.sin(angle)])

    return runge_kutta(pendulum, t, y, h, steps)


MISTAKES = [
    Mistake(
        "always-rising",
        old="is_rising = f(low) < 0",
        new="is_rising = True",
        advice="`f` may fall as well as rise. Compare the sign in the middle with the sign at an end.",
    ),
    Mistake(
        "signed-change",
        old="abs(change) < tolerance",
        new="change < tolerance",
        advice="A step may go either way. Compare its absolute value with the tolerance.",
    ),
    Mistake(
        "stops-on-the-residual",
        old="abs(change)",
        new="abs(f(x))",
        advice="Stop when the step is small, not when `f(x)` is.",
    ),
    Mistake(
        "swapped-weights",
        old="4 * y[1:-1:2].sum() + 2 *",
        new="2 * y[1:-1:2].sum() + 4 *",
        advice="The weights are 1, 4, 2, 4, ..., 2, 4, 1.",
    ),
    Mistake(
        "frozen-time",
        old="t = t + h",
        new="pass",
        advice="`f` depends on the time too. Advance it after each step.",
    ),
    Mistake(
        "stale-slope",
        old="y + h / 2 * k2",
        new="y + h / 2 * k1",
        advice="Each slope is taken at a point that the slope just before it leads to.",
    ),
    Mistake(
        "updated-in-place",
        old="y = y + h / 6",
        new="y += h / 6",
        advice="`y += ...` changes the array that you have already stored. Make a new one at each step.",
    ),
]
