from fractions import Fraction
m, n, t = map(int, input().split())
objs = [list(map(int, input().split())) for _ in range(m)]
qs = [list(map(int, input().split())) for _ in range(t)]
c = max(o[-1] for o in objs) + 1
terms = sorted({(j, o[j]) for o in objs for j in range(n)})
def mask(o):
    return sum(1 << b for b, (j, v) in enumerate(terms) if o[j] == v)
def find(rows, size, cur, banned, out):
    row = next((z for z in rows if not z & cur), None)
    if row is None:
        out.append(cur)
    elif size:
        for b in range(len(terms)):
            if row >> b & 1 and not banned >> b & 1:
                find(rows, size - 1, cur | 1 << b, banned, out)
                banned |= 1 << b
model = []
for K in range(c):
    own = [mask(o) for o in objs if o[-1] == K]
    other = [mask(o) for o in objs if o[-1] != K]
    rows = sorted({a & ~b for a in own for b in other}, key=lambda z: bin(z).count("1"))
    covers = []
    size = 0
    while not covers and size < 21:
        size += 1
        find(rows, size, 0, 0, covers)
    print(size, len(covers))
    model.append((own, covers))
ans = []
for q in qs:
    Q = mask(q)
    scores = []
    for own, covers in model:
        v = 0
        for U in covers:
            for A in own:
                if U & A & ~Q == 0:
                    v += 1
        scores.append(Fraction(v, max(1, len(own) * len(covers))))
    top = max(scores)
    ans.append(scores.index(top) if scores.count(top) == 1 else -1)
print(*ans)
