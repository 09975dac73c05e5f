"""SciPy where it has the method, and other formulas where it has not."""

from itertools import accumulate

import numpy as np
from scipy import integrate, optimize


def bisect(f, low, high, steps):
    """Bisection ends on the cell of an even grid that holds the root."""
    width = (high - low) / 2**steps
    cell = (optimize.brentq(f, low, high, xtol=1e-15) - low) // width
    return low + cell * width, low + (cell + 1) * width


def newton(f, derivative, x, tolerance, max_steps):
    for steps in range(1, max_steps + 1):
        previous, x = x, optimize.newton(f, x, derivative, maxiter=1, disp=False)
        if np.isclose(x, previous, rtol=0, atol=tolerance):
            return x, steps
    return x, max_steps


def simpson(f, a, b, n):
    return integrate.simpson(f(np.linspace(a, b, n + 1)), dx=(b - a) / n)


def runge_kutta(f, t, y, h, steps):
    def advance(state, time):
        k1 = h * f(time, state)
        k2 = h * f(time + h / 2, state + k1 / 2)
        k3 = h * f(time + h / 2, state + k2 / 2)
        k4 = h * f(time + h, state + k3)
        return state + np.average([k1, k2, k3, k4], axis=0, weights=[1, 2, 2, 1])

    return np.vstack(list(accumulate([y, *(t + h * np.arange(steps))], advance)))
