import sys

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

numbers = np.array(sys.stdin.read().split(), dtype=np.int64)
m, n, c, k = numbers[:4]
table = numbers[4 : 4 + m * (n + 1)].reshape(m, n + 1)
queries = numbers[5 + m * (n + 1) :].reshape(-1, n)

# scikit-learn has no rule for rows that are equally near, so the row's number joins the distance.
distances = ((queries[:, np.newaxis] - table[:, :n]) ** 2).sum(axis=2) * m + np.arange(m)
model = KNeighborsClassifier(k, metric="precomputed").fit(np.zeros((m, m)), table[:, n])
for shares in model.predict_proba(distances):
    print(model.classes_[shares.argmax()], round(shares.max() * k))
