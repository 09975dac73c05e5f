import sys

import numpy as np

numbers = np.array(sys.stdin.read().split(), dtype=float)
m, n, t = numbers[:3].astype(int)
table = numbers[4:].reshape(m, n + 1)
x, y = np.column_stack([table[:, :n], np.ones(m)]), table[:, n]
weights = np.zeros(n + 1)
for _ in range(t):
    weights -= numbers[3] / m * x.T @ ((1 + np.tanh(x @ weights / 2)) / 2 - y)
print(*weights[:n])
print(weights[n])
print(*(1 + np.tanh(x @ weights / 2)) / 2)
