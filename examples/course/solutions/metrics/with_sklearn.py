import sys

import numpy as np
from sklearn.metrics import fbeta_score, roc_auc_score

numbers = np.array(sys.stdin.read().split(), dtype=float)
_, threshold, beta = numbers[:3]
score, y = numbers[3::2], numbers[4::2] == 1
print(roc_auc_score(y, score))
print(fbeta_score(y, score >= threshold, beta=beta, zero_division=0))
