"""Irreducible covers, by branching on the uncovered row that leaves the fewest choices."""


def extend(rows, uncovered, chosen, allowed):
    if not uncovered:
        yield sorted(chosen)
        return
    for column in min((row & allowed for row in uncovered), key=len):
        allowed = allowed - {column}
        more = chosen | {column}
        hits = {row & more for row in rows}
        if all({each} in hits for each in chosen):
            yield from extend(rows, [row for row in uncovered if column not in row], more, allowed)


def main():
    m, n = map(int, input().split())
    rows = [frozenset(j for j, cell in enumerate(input().split()) if cell == "1") for _ in range(m)]
    covers = sorted(extend(rows, rows, frozenset(), frozenset(range(n))))
    print(len(covers))
    for cover in covers:
        print(len(cover), *cover)


main()
