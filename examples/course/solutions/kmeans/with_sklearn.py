import sys

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

numbers = np.array(sys.stdin.read().split(), dtype=float)
m, n, k, t = numbers[:4].astype(int)
points = numbers[4:].reshape(m, n)


def centres_after(steps):
    if not steps:
        return points[:k]
    return KMeans(k, init=points[:k], n_init=1, max_iter=steps, tol=0).fit(points).cluster_centers_


for centre in centres_after(t):
    print(*centre)
# The model's own labels come from one more assignment than the statement makes.
print(*pairwise_distances_argmin(points, centres_after(t - 1)))
