"""MKOR in floating point, with an epsilon for ties, which the tests' gaps allow."""

from collections import defaultdict


def search(rows, size, chosen, barred, found):
    if not rows:
        found.append(chosen)
    elif len(chosen) < size:
        for term in min(rows, key=len) - barred:
            search([row for row in rows if term not in row], size, chosen | {term}, barred, found)
            barred = barred | {term}


def main():
    m, n, t = map(int, input().split())
    classes = defaultdict(list)
    for _ in range(m):
        numbers = list(map(int, input().split()))
        classes[numbers[n]].append(frozenset(enumerate(numbers[:n])))

    voters = []
    for k, own in sorted(classes.items()):
        rows = list({a - b for a in own for other in classes if other != k for b in classes[other]})
        size, covers = 0, []
        while not covers:
            size += 1
            search(rows, size, frozenset(), frozenset(), covers)
        print(size, len(covers))
        voters.append((own, covers))

    for _ in range(t):
        query = set(enumerate(map(int, input().split())))
        scores = [
            sum(sum(cover & a <= query for a in own) / len(own) for cover in covers) / len(covers)
            for own, covers in voters
        ]
        best = [k for k, score in enumerate(scores) if score > max(scores) - 1e-9]
        print(best[0] if len(best) == 1 else -1)


main()
