import sys
def main():
    m, n, t, d = map(int, input().split())
    X, y = [], []
    for _ in range(m):
        p = input().split()
        X.append([int(z) for z in p[:n]])
        y.append(float(p[n]))
    f = [0.0] * m
    def grow(ids, depth):
        best = None
        if depth < d and len(set(r[i] for i in ids)) > 1:
            total = sum(r[i] for i in ids)
            sq = sum(r[i] ** 2 for i in ids)
            for j in range(n):
                o = sorted(ids, key=lambda i: X[i][j])
                s = 0.0
                for c in range(1, len(o)):
                    s += r[o[c - 1]]
                    if X[o[c]][j] == X[o[c - 1]][j]:
                        continue
                    e = sq - s * s / c - (total - s) ** 2 / (len(o) - c)
                    if best is None or e < best[0]:
                        best = (e, j, (X[o[c]][j] + X[o[c - 1]][j]) / 2)
        if best is None:
            a = sum(r[i] for i in ids) / max(1, len(ids))
            for i in ids:
                f[i] += a
            return
        _, j, thr = best
        grow([i for i in ids if X[i][j] < thr], depth + 1)
        grow([i for i in ids if X[i][j] >= thr], depth + 1)
    for _ in range(t):
        r = [y[i] - f[i] for i in range(m)]
        grow(list(range(m)), 0)
        print("%.6f" % sum((y[i] - f[i]) ** 2 for i in range(m)))
    print(*("%.6f" % z for z in f))
main()
