"""Whole arrays at a time. Batch normalisation goes back through its graph node by node."""

import numpy as np


def affine_forward(x, w, b):
    return x.dot(w) + b[None, :], {"x": x, "w": w}


def affine_backward(dout, cache):
    return dout.dot(cache["w"].T), cache["x"].T.dot(dout), np.ones(len(dout)).dot(dout)


def relu_forward(x):
    mask = x > 0
    return x * mask, mask


def relu_backward(dout, mask):
    dout[~mask] = 0
    return dout


def softmax_loss(scores, y):
    n, c = scores.shape
    scores -= scores.max(axis=1)[:, None]
    totals = np.exp(scores).sum(axis=1)
    one_hot = np.eye(c)[y]
    loss = np.sum(np.log(totals) - (scores * one_hot).sum(axis=1)) / n
    return loss, (np.exp(scores) / totals[:, None] - one_hot) / n


def batchnorm_forward(x, gamma, beta, eps=1e-5):
    centred = x - x.mean(axis=0)
    variance = np.mean(centred**2, axis=0)
    normal = centred * (variance + eps) ** -0.5
    return normal * gamma + beta, (centred, variance + eps, normal, gamma)


def batchnorm_backward(dout, cache):
    centred, variance, normal, gamma = cache
    n = len(dout)
    dnormal = dout * gamma
    dvariance = -0.5 * np.sum(dnormal * centred, axis=0) * variance**-1.5
    dcentred = dnormal / np.sqrt(variance) + 2 * centred * dvariance / n
    dmean = -dcentred.sum(axis=0)
    return dcentred + dmean / n, np.sum(dout * normal, axis=0), np.sum(dout, axis=0)


def network_loss(params, x, y, reg=0.0):
    out, cache1 = affine_forward(x, params["w1"], params["b1"])
    out, mask = relu_forward(out)
    out, cache2 = affine_forward(out, params["w2"], params["b2"])
    loss, dout = softmax_loss(out, y)

    grads = {}
    dout, grads["w2"], grads["b2"] = affine_backward(dout, cache2)
    dout, grads["w1"], grads["b1"] = affine_backward(relu_backward(dout, mask), cache1)
    for name in ("w1", "w2"):
        loss += reg * np.linalg.norm(params[name]) ** 2
        grads[name] += 2 * reg * params[name]
    return loss, grads
