"""SciPy's softmax and `einsum`. A cache is a closure, and the network is written out without the layers."""

import numpy as np
from scipy.special import log_softmax, logsumexp, softmax


def affine_forward(x, w, b):
    def backward(dout):
        return np.einsum("nm,dm->nd", dout, w), np.einsum("nd,nm->dm", x, dout), np.einsum("nm->m", dout)

    return np.einsum("nd,dm->nm", x, w) + b, backward


def relu_forward(x):
    return x.clip(min=0), lambda dout: dout * np.heaviside(x, 0)


def batchnorm_forward(x, gamma, beta, eps):
    n = len(x)
    centring = np.eye(n) - 1 / n
    centred = centring @ x
    deviation = np.hypot(x.std(axis=0), np.sqrt(eps))

    def backward(dout):
        dgamma = np.einsum("nd,nd->d", dout, centred) / deviation
        dx = gamma * (centring @ dout / deviation - centred * dgamma / (n * deviation**2))
        return dx, dgamma, dout.sum(axis=0)

    return beta + centred * (gamma / deviation), backward


def run_backward(dout, backward):
    return backward(dout)


affine_backward = relu_backward = batchnorm_backward = run_backward


def softmax_loss(scores, y):
    is_true = y[:, None] == np.arange(scores.shape[1])
    loss = np.mean(logsumexp(scores, axis=1) - scores[is_true])
    return loss, (softmax(scores, axis=1) - is_true) / len(y)


def network_loss(params, x, y, reg):
    w1, b1, w2, b2 = (params[name] for name in ("w1", "b1", "w2", "b2"))
    hidden = np.maximum(0, x @ w1 + b1)
    log_p = log_softmax(hidden @ w2 + b2, axis=1)
    loss = -np.take_along_axis(log_p, y[:, None], axis=1).mean() + reg * (np.vdot(w1, w1) + np.vdot(w2, w2))
    dscores = (np.exp(log_p) - np.eye(len(b2))[y]) / len(y)
    dhidden = (dscores @ w2.T) * np.sign(hidden)
    return float(loss), {
        "w1": x.T @ dhidden + 2 * reg * w1,
        "b1": dhidden.sum(axis=0),
        "w2": hidden.T @ dscores + 2 * reg * w2,
        "b2": dscores.sum(axis=0),
    }
