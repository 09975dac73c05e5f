"""Small valid files of each format, from which the damaged ones are made."""

WRITTEN_RESULT = b"(np.float64(-0.5), array([[1., nan]], dtype=float32), {('a', 1): {2}, 3: set()}, None)"
FUNCTIONS = b"""#\f cell 1
%%time
import a.b as c, d
%time K = [k for k in c.e(1)]
x = !ls \\
  b
#\f cell 2
%run functions.py
get_ipython().run_cell_magic('capture', '', 'K[0] += 1')
@d.g
def f(z: int = K):
    '''Text.'''
    return lambda: z
if __name__ == '__main__':
    class A(B): y = f(1
%%writefile -a b.py
c
"""
TRACEBACK = b'  File "/scratch/main.py", line 3, in f\n    g()\n' * 5 + b"ValueError: at main.py:3\n"
DESCRIPTIONS = {
    "init.yml": b"test_cases:\n- {in: '01', out: 01.a}\n- batched: [{in: '01', out: 01.a}]\n",
    "cats.xml": b'<?xml version="1.0" encoding="UTF-8"?><CATS><Problem>'
    b'<Sample rank="1"><SampleIn>1</SampleIn></Sample>'
    b'<Test rank="1-3,5"><In src="%0n"/><Out src="%0n.a"/></Test></Problem></CATS>',
    "problem.xml": b"<problem><judging><testset><input-path-pattern>%02d</input-path-pattern>"
    b'<tests><test sample="true"/></tests></testset></judging></problem>',
}
CELL = "%%time\n!pip install \\\n x\nif a:\n  %cd ..\ns = '''\n%d''' % (1,\n 2)  # '\nx = !ls\nf?\n"
PROJECT = b"""\
p/q/a.py from .b import c; import p.d; open("e.txt")
p/q/b.py input()
p/d/__init__.py import q
p/q/e.txt 1
c/a.c #include "B.h" int main() {}
c/i/b.h int f();
c/b.c int f() {}
j/A.java package j; class A { void main() { B.f(); } }
j/B-1.java public class B {}
g/go.mod module g
g/a.go import "g/b"; func main() {}
g/b/b.go package b
a.pas uses U;
U.pas unit U;
a.js require("./l")
l/index.js 1
"""
STRUCTURED_PROBLEM = '''"""# Structures

## Output

The size.
"""
INPUT = [
    Line(n=Int(2, 5), keys=Word(1, 4, count="n", structure="increasing"), rate=Choice(1, 0.5, True)),
    Rows("n", k=Int(1, 4), p=Real(0, 1, decimals=2, count="2 * k", structure="probabilities")),
    Rows("n", order=Int(0, "n - 1", structure="permutation"), tag=Word(1, 2, structure="distinct")),
    Rows("n", a=Int(-9, 9, count="n", structure="diagonally dominant")),
    Rows("n", b=Int(1, 9, count="n", structure="upper triangular")),
]
def solve(n):
    yield integers("the size", n)
'''
FUNCTION_PROBLEM = '''"""# Functions"""
def pair(k):
    return k, k / 2
def is_sorted(found):
    assert list(found) == sorted(found)
@question(asks_for=[pair], points=2)
@given(
    n=Int(1, 3),
    x=Array("n", 2, "n + 1", of=Real(-1, 1, decimals=2)),
    deep=List(List(List(Word(1, 2), 1, 2), 1, 2), 1, 2),
    on=Choice(True, False),
)
def nested(n, x, deep, on):
    return {"x": up_to_sign(x[0], axis=0), (n, on): unordered(deep), "pair": {pair(n)}, "none": None}
@question(check=is_sorted)
@given(values=List(Int(0, 9), 2, 5))
def ordered(values):
    return sorted(values)
'''
