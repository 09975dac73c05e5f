"""Arrays of weights, and a Butcher tableau."""

import numpy as np

STAGES = np.array([[0, 0, 0, 0], [0.5, 0, 0, 0], [0, 0.5, 0, 0], [0, 0, 1, 0]])
WEIGHTS = np.array([1, 2, 2, 1]) / 6


def bisect(f, low, high, steps):
    ends = np.array([low, high])
    for _ in range(steps):
        middle = ends.mean()
        ends[np.sign(f(ends)) == np.sign(f(middle))] = middle
    return ends


def newton(f, df, x0, tol=1e-8, max_iter=50):
    path = [x0]
    while len(path) <= max_iter and not np.any(np.abs(np.diff(path)) < tol):
        path.append(path[-1] - f(path[-1]) / df(path[-1]))
    return path[-1], len(path) - 1


def simpson(f, a, b, n):
    x, h = np.linspace(a, b, n + 1, retstep=True)
    weights = np.where(np.arange(n + 1) % 2, 4, 2)
    weights[[0, -1]] = 1
    return weights @ f(x) * h / 3


def runge_kutta(f, t0, y0, h, steps):
    y = np.empty((steps + 1, len(y0)))
    y[0] = y0
    for i, t in enumerate(t0 + h * np.arange(steps)):
        k = np.zeros((4, len(y0)))
        for stage, row in enumerate(STAGES):
            k[stage] = f(t + h * row.sum(), y[i] + h * row @ k)
        y[i + 1] = y[i] + h * WEIGHTS @ k
    return y
