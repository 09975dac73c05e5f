"""Loops, lists and recursion, with no NumPy."""


def bisect(f, a, b, n):
    if n == 0:
        return [a, b]
    c = a + (b - a) / 2
    if f(a) * f(c) <= 0:
        return bisect(f, a, c, n - 1)
    return bisect(f, c, b, n - 1)


def newton(f, derivative, x, tolerance, max_steps):
    count = 0
    while True:
        previous, x = x, x - f(x) / derivative(x)
        count += 1
        if count == max_steps or -tolerance < x - previous < tolerance:
            return x, count


def simpson(f, a, b, n):
    width = 2 * (b - a) / n
    total, left = 0, a
    for _ in range(n // 2):
        right = left + width
        total += (right - left) / 6 * (f(left) + 4 * f((left + right) / 2) + f(right))
        left = right
    return total


def runge_kutta(f, t, y, h, steps):
    def moved(slopes, length):
        return [value + length * slope for value, slope in zip(y, slopes)]

    rows = [list(y)]
    for step in range(steps):
        now = t + step * h
        a = f(now, y)
        b = f(now + 0.5 * h, moved(a, 0.5 * h))
        c = f(now + 0.5 * h, moved(b, 0.5 * h))
        d = f(now + h, moved(c, h))
        y = moved([a[i] / 6 + b[i] / 3 + c[i] / 3 + d[i] / 6 for i in range(len(y))], h)
        rows.append(y)
    return rows
