import sys

import numpy as np

numbers = np.array(sys.stdin.read().split(), dtype=float)
_, threshold, beta = numbers[:3]
score, y = numbers[3::2], numbers[4::2] == 1
print((np.sign(score[y, np.newaxis] - score[~y]).mean() + 1) / 2)
answers = score >= threshold
precision, recall = (answers & y).sum() / (answers.sum() + 1e-12), answers[y].mean()
print((1 + beta**2) * precision * recall / (beta**2 * precision + recall + 1e-12))
