m, n = map(int, input().split())
rows = [sum(int(a) << j for j, a in enumerate(input().split())) for _ in range(m)]
def covers(s):
    return all(row & s for row in rows)
found = []
for s in range(1, 1 << n):
    if covers(s):
        columns = [j for j in range(n) if s >> j & 1]
        needed = True
        for j in columns:
            if covers(s ^ 1 << j): needed = False
        if needed:
            found.append(columns)
found.sort()
print(len(found))
for c in found:
    print(len(c), *c)
