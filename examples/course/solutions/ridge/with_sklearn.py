import sys

import numpy as np
from sklearn.linear_model import Ridge

numbers = np.array(sys.stdin.read().split(), dtype=float)
m, n = numbers[:2].astype(int)
table = numbers[3:].reshape(m, n + 1)
model = Ridge(alpha=numbers[2]).fit(table[:, :n], table[:, n])
print(*model.coef_)
print(model.intercept_)
