"""OneRule at its limits: both solvers, and the default pack."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Generator, Iterator
from functools import partial
from pathlib import Path

import mpmath

import rulejudge
from benchmarks import Comparison, best_time, best_times
from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.cases import drawn_recipe
from rulejudge.generation.draw import expand
from rulejudge.problems.onerule import QUESTION

# The plain example becomes one that takes each feature's error from its groups' sums, in one pass.
SECOND_PASS = r"for \(int j = 0; j < m; j\+\+\) \{\s+double miss[^}]+\}"
GROUP_SUMS = "for (int t = 0; t < s[l]; t++) error -= sum[t] * sum[t] / count[t];"
STATIC_ARRAYS = Path(__file__).with_name("one_pass.cpp")
# Run apart, since a child's peak memory starts from that of its parent.
BUILD = """
import resource, sys, rulejudge
rulejudge.pack(sys.argv[1], seed=1)
print(max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)))
"""


def measure() -> Iterator[Comparison]:
    text = drawn_input(rows=1750)
    with tempfile.TemporaryDirectory() as scratch:
        fast = yield from against_compiled(text, Path(scratch))

        reference, plain = best_times([lambda: rulejudge.solve(text), lambda: transcription(text)], 2)
        yield Comparison("OneRule reference", reference, "plain 256-bit mpmath", plain, 1 / 2)

        tall = drawn_input(rows=17_500)
        for name, usual, is_fast in ("fast", fast, True), ("reference", reference, False):
            ours = best_time(partial(rulejudge.solve, tall, fast=is_fast), 5 if is_fast else 1)
            yield Comparison(f"OneRule {name}, ten times the rows", ours, "at 1750 x 60", usual, 15)

        peaks = []
        build = best_time(
            lambda: peaks.append(subprocess.check_output([sys.executable, "-c", BUILD, f"{scratch}/p"]))
        )
        yield Comparison("OneRule default pack", build, "plain 256-bit mpmath", plain, 15)
        yield Comparison("Its largest process", int(peaks[0]) / 1024, "the limit", 500, 1, "MB")


def drawn_input(rows: int) -> str:
    return str(expand(QUESTION, drawn_recipe(m=rows, n=60, k=60, x=49), Stream("benchmark")))


def against_compiled(text: str, scratch: Path) -> Generator[Comparison, None, float]:
    """Compare the fast path with two one-pass solutions in C++, and return its time."""
    with_vectors, edits = re.subn(
        SECOND_PASS, GROUP_SUMS, (QUESTION.folder / "solutions/plain.cpp").read_text()
    )
    assert edits == 1
    sources = {"vectors and cin": with_vectors, "static arrays and scanf": STATIC_ARRAYS.read_text()}
    programs, test = [scratch / f"program{number}" for number in range(len(sources))], scratch / "test.in"
    test.write_text(text)
    for program, source in zip(programs, sources.values(), strict=True):
        subprocess.run(["g++", "-O2", "-o", program, "-x", "c++", "-"], input=source, text=True, check=True)
        assert rulejudge.check(text, subprocess.check_output([program], input=text, text=True))

    def run(program: Path) -> None:
        with test.open() as stdin:
            subprocess.run([program], stdin=stdin, stdout=subprocess.DEVNULL, check=True)

    runs = [partial(run, each) for each in programs]
    fast, *compiled = best_times([partial(rulejudge.solve, text, fast=True), *runs], 100)
    for form, seconds in zip(sources, compiled, strict=True):
        yield Comparison("OneRule fast, text to text", fast, f"one-pass C++ -O2 with {form}", seconds, 1)
    return fast


def transcription(text: str) -> str:
    """The statement in 256-bit floats, with the cheaper formula for the error and no proof."""
    (m, n, k), *rows = (list(map(int, line.split())) for line in text.splitlines())
    *columns, y = zip(*rows, strict=True)
    with mpmath.workprec(256):
        start = mpmath.log(mpmath.mpf(sum(y)) / (m - sum(y)))
        scores, unused, lines = [start] * m, list(range(n)), [str(start)]
        sizes = [[column.count(value) for value in range(max(column) + 1)] for column in columns]

        def sums(feature: int, terms: list[mpmath.mpf]) -> list[mpmath.mpf]:
            totals = [mpmath.mpf(0)] * len(sizes[feature])
            for value, term in zip(columns[feature], terms, strict=True):
                totals[value] += term
            return totals

        for _ in range(k):
            f = [1 / (1 + mpmath.exp(-h)) for h in scores]
            r = [y[j] - f[j] for j in range(m)]
            gains = {
                i: sum(s * s / size for s, size in zip(sums(i, r), sizes[i], strict=True)) for i in unused
            }
            best = max(unused, key=gains.__getitem__)
            unused.remove(best)
            leaves = [a / b for a, b in zip(sums(best, r), sums(best, [p * (1 - p) for p in f]), strict=True)]
            scores = [h + leaves[value] for h, value in zip(scores, columns[best], strict=True)]
            lines.append(" ".join([str(best), *(mpmath.nstr(leaf, 12) for leaf in leaves)]))
    return "\n".join(lines)
