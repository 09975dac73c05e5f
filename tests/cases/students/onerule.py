import math
m, n, k = map(int, input().split())
X = []
y = []
for _ in range(m):
    row = list(map(int, input().split()))
    X.append(row[:-1])
    y.append(row[-1])
m1 = sum(y)
h0 = math.log(m1 / (m - m1))
print(h0)
H = [h0] * m
free = list(range(n))
for t in range(k):
    F = [1 / (1 + math.exp(-h)) for h in H]
    r = [y[i] - F[i] for i in range(m)]
    best = None
    best_err = float("inf")
    for j in free:
        s = max(X[i][j] for i in range(m)) + 1
        groups = [[] for _ in range(s)]
        for i in range(m):
            groups[X[i][j]].append(i)
        err = 0
        for g in groups:
            a = sum(r[i] for i in g) / len(g)
            err += sum((r[i] - a) ** 2 for i in g)
        err /= m
        if err < best_err:
            best_err = err
            best = j
            best_groups = groups
    free.remove(best)
    w = []
    for g in best_groups:
        w.append(sum(r[i] for i in g) / sum(F[i] * (1 - F[i]) for i in g))
    for i in range(m):
        H[i] += w[X[i][best]]
    print(best, *w)
