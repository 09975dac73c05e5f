import sys

import numpy as np
from sklearn.naive_bayes import GaussianNB

numbers = np.array(sys.stdin.read().split(), dtype=float)
m, n, q = numbers[:3].astype(int)
table = numbers[3 : 3 + m * (n + 1)].reshape(m, n + 1)
model = GaussianNB(var_smoothing=0).fit(table[:, :n], table[:, n])
for scores in model.predict_joint_log_proba(numbers[3 + m * (n + 1) :].reshape(q, n)):
    print(scores.argmax(), *scores)
