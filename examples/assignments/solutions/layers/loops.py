"""Loops and lists, with no NumPy. Batch normalisation multiplies by its whole Jacobian."""

import math


def transpose(a):
    return [list(column) for column in zip(*a)]


def multiply(a, b):
    return [[sum(p * q for p, q in zip(row, column)) for column in transpose(b)] for row in a]


def affine_forward(x, w, b):
    out = [[value + bias for value, bias in zip(row, b)] for row in multiply(x, w)]
    return out, (x, w)


def affine_backward(dout, cache):
    x, w = cache
    return multiply(dout, transpose(w)), multiply(transpose(x), dout), [sum(c) for c in transpose(dout)]


def relu_forward(x):
    out = [[max(0, value) for value in row] for row in x]
    return out, out


def relu_backward(dout, out):
    return [[d if value else 0 for d, value in zip(*rows)] for rows in zip(dout, out)]


def softmax_loss(scores, y):
    loss, gradient = 0, []
    for row, label in zip(scores, y):
        top = max(row)
        powers = [math.exp(score - top) for score in row]
        loss += top + math.log(sum(powers)) - row[label]
        slopes = [power / sum(powers) for power in powers]
        slopes[label] -= 1
        gradient.append([slope / len(y) for slope in slopes])
    return loss / len(y), gradient


def batchnorm_forward(x, gamma, beta, eps):
    columns, cache = [], []
    for column, scale, shift in zip(transpose(x), gamma, beta):
        mean = sum(column) / len(column)
        variance = sum(value * value for value in column) / len(column) - mean * mean
        deviation = math.sqrt(variance + eps)
        normal = [(value - mean) / deviation for value in column]
        columns.append([scale * value + shift for value in normal])
        cache.append((normal, scale / deviation))
    return transpose(columns), cache


def batchnorm_backward(dout, cache):
    n = len(dout)
    dx, dgamma, dbeta = [], [], []
    for slopes, (normal, factor) in zip(transpose(dout), cache):
        column = [0] * n
        for i in range(n):
            for k in range(n):
                same = 1 if i == k else 0
                column[i] += slopes[k] * factor * (same - 1 / n - normal[i] * normal[k] / n)
        dx.append(column)
        dgamma.append(sum(slope * value for slope, value in zip(slopes, normal)))
        dbeta.append(sum(slopes))
    return transpose(dx), dgamma, dbeta


def network_loss(params, x, y, reg):
    hidden, first = affine_forward(x, params["w1"], params["b1"])
    hidden, active = relu_forward(hidden)
    scores, second = affine_forward(hidden, params["w2"], params["b2"])
    loss, dscores = softmax_loss(scores, y)
    dhidden, dw2, db2 = affine_backward(dscores, second)
    _, dw1, db1 = affine_backward(relu_backward(dhidden, active), first)
    for w, dw in ((params["w1"], dw1), (params["w2"], dw2)):
        for i in range(len(w)):
            for j in range(len(w[i])):
                loss += reg * w[i][j] ** 2
                dw[i][j] += 2 * reg * w[i][j]
    return loss, {"b1": db1, "b2": db2, "w1": dw1, "w2": dw2}
