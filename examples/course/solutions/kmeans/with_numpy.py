import sys

import numpy as np

numbers = np.array(sys.stdin.read().split(), dtype=float)
m, n, k, t = numbers[:4].astype(int)
points = numbers[4:].reshape(m, n)
centres = points[:k]
for _ in range(t):
    nearest = ((centres**2).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1)
    centres = np.array([points[nearest == c].mean(axis=0) for c in range(k)])
for centre in centres:
    print(*centre)
print(*nearest)
