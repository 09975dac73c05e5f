import sys

import numpy as np

numbers = np.array(sys.stdin.read().split(), dtype=float)
m, n = numbers[:2].astype(int)
table = numbers[3:].reshape(m, n + 1)
x = np.column_stack([table[:, :n], np.ones(m)])
*weights, intercept = np.linalg.solve(x.T @ x + np.diag([numbers[2]] * n + [0]), x.T @ table[:, n])
print(*weights)
print(intercept)
