"""Irreducible covers, by looking at every set of columns. The time hardly depends on the cells."""

import sys


def main():
    numbers = iter(map(int, sys.stdin.read().split()))
    m, n = next(numbers), next(numbers)
    rows = [[next(numbers) for _ in range(n)] for _ in range(m)]

    # Bit j of an index stands for column j, and bit i of an entry for row i.
    covered = [0]
    for j in range(n):
        column = sum(rows[i][j] << i for i in range(m))
        covered += [before | column for before in covered]
    everything = (1 << m) - 1

    covers = []
    bits = [1 << j for j in range(n)]
    for chosen in range(1 << n):
        if covered[chosen] == everything:
            for bit in bits:
                if chosen & bit and covered[chosen ^ bit] == everything:
                    break
            else:
                covers.append([j for j in range(n) if chosen >> j & 1])

    print(len(covers))
    for cover in sorted(covers):
        print(len(cover), " ".join(map(str, cover)))


main()
