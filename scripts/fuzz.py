"""Feed damaged files to every parser. A crash, a slow call or a path outside the pack is a finding."""

import io
import random
import resource
import tempfile
import time
import traceback
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click

import class_download
import rulejudge
from example_programs import EXAMPLES
from rulejudge.arithmetic.digits import DEFAULT_TOLERANCE
from rulejudge.arithmetic.numbers import Arithmetic
from rulejudge.define.literals import encode_written_result
from rulejudge.define.output import Output, output_words, unordered, up_to_renaming, up_to_sign
from rulejudge.define.problem import Problem
from rulejudge.define.questions import Question
from rulejudge.grading.worksheet import match_rows
from rulejudge.packs.layouts import read_set
from rulejudge.packs.manifest import MANIFEST, Pack, PackTest
from rulejudge.packs.opening import read_manifest
from rulejudge.problems import PROBLEMS, find_problem, find_question
from rulejudge.problems.from_file import derive
from rulejudge.running.languages import BUILT_IN, load_languages
from rulejudge.running.sources import read_source
from rulejudge.running.verdicts import traceback_of
from rulejudge.runtime.answer import Answer
from rulejudge.runtime.building.sources import Source
from rulejudge.runtime.comparator import Comparator
from rulejudge.runtime.files import Reader, decode
from rulejudge.runtime.functions.definitions import defined_names
from rulejudge.runtime.functions.faults import FailedStatement, Fault, Place, fault_in
from rulejudge.runtime.functions.results import result_text
from rulejudge.runtime.functions.slicing import needed_steps
from rulejudge.runtime.functions.statements import StatementReader
from rulejudge.runtime.ipython_code import COLAB_NOTE, needs_ipython, with_magics_restored
from rulejudge.runtime.java import java_names
from rulejudge.runtime.notebooks import notebook_files
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.schema import validator
from rulejudge.submissions.assemble import assemble
from rulejudge.submissions.downloads import Owner
from rulejudge.submissions.find import Submission, find_submissions
from rulejudge.submissions.worksheet_parser import read_worksheet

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
LANGUAGES = load_languages()
SLOW_SECONDS = 2
MEMORY_BYTES = 2 * 2**30
JUNK = [
    *b'0 1 2 9 - + . e , ; / .. \\ " { } [ ] : null true nan inf 1e999 1e-999999999 -0 0x1 1_0'.split(),
    *(
        b" ",
        b"\n",
        b"\r",
        b"\t",
        b"\0",
        b"\x0b",
        b"\x1c",
        b"\xff\xfe",
        b"\xfe\xff",
        b"\xef\xbb\xbf",
        b"\xc2\xa0",
    ),
    *(b"\xd9\xa3", b"\xed\xa0\x80", b"\\ud800", b"\\u0000", b"2147483647", b"1000000000", b"200000"),
    *(b"9" * 30, b"9" * 5000, b"[" * 5000, b" " * 5000, b"0 " * 5000),
]


class Target(NamedTuple):
    name: str
    start: bytes
    read: Callable[[bytes], object]
    most_seconds: float = SLOW_SECONDS


def damaged(data: bytes, rng: random.Random) -> bytes:
    for _ in range(rng.choice([1, 1, 1, 2, 3, 8])):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 0, 1, 1, 1, 2, 5, 20, len(data)])
        patch = rng.choice([b"", rng.choice(JUNK), rng.choice(JUNK), rng.randbytes(1), data[start:end] * 2])
        data = data[:start] + patch + data[end:]
    return data


def free_output_targets() -> Iterator[Target]:
    """Outputs for an answer that has every kind of freedom, and for a check."""
    words, output = output_words(Arithmetic()), Output()
    output.add(unordered(words["integers"]("a", unordered(group)) for group in [[1, 2], [3], [4, 5, 6]]))
    output.add(words["reals"]("b", up_to_sign([[1.5, -2e-30], [3e30, 0]], axis=0)))
    output.add(words["words"]("c", up_to_renaming(["nan", "x", "nan"])))
    answer = output.answer(Decimal)
    yield Target(
        "free output", answer.encode(), partial(Comparator(Tolerance(rel=1e-6)).compare, answer=answer)
    )
    folds = EXAMPLES / "course" / "folds.py"
    text = str(find_question(folds).sample())
    yield Target(
        "checked output", rulejudge.solve(text, folds).encode(), partial(rulejudge.check, text, problem=folds)
    )


def function_targets() -> Iterator[Target]:
    """A file of function questions, their inputs, and the results that a student's process may send."""
    yield Target("function problem file", FUNCTION_PROBLEM.encode(), read_problem_file, most_seconds=60)
    problem = derive("functions", "functions.py", FUNCTION_PROBLEM.encode(), ())
    for question in problem.questions:
        given, answer = str(question.sample()).encode(), question.assess(question.sample()).answer
        assert answer is not None
        yield Target(f"function {question.name} input", given, partial(read_input, problem))
        yield Target(
            f"function {question.name} result", answer.encode(), partial(read_result, question, given, answer)
        )


def read_result(question: Question[Any], given: bytes, answer: Answer, data: bytes) -> None:
    question.compare(data, answer, given)
    question.comparator.read_output(data)
    result_text(data)


def targets(folder: Path) -> Iterator[Target]:
    for problem in map(find_problem, PROBLEMS):
        text = str(problem.question().sample())
        answer = rulejudge.solve(text, problem).encode()
        yield Target(f"{problem.name} input", text.encode(), partial(read_input, problem))
        yield Target(f"{problem.name} output", answer, partial(rulejudge.check, text, problem=problem))
    yield from format_targets()
    yield Target(
        "output", answer, lambda data: Comparator(DEFAULT_TOLERANCE).compare(data, Answer.read(answer))
    )
    yield from free_output_targets()
    yield from function_targets()
    yield Target("written result", WRITTEN_RESULT, encode_written_result)
    test = PackTest("001", "sample", "sample", "Why.", {}, "0", "0", {"values": 1.0})
    manifest = Pack(folder, problem, 1, tuple(problem.questions), (test,)).manifest()
    yield Target("manifest", manifest, partial(read_pack, folder))
    for name, description in DESCRIPTIONS.items():
        yield Target(f"set's {name}", description, partial(read_described, folder / name, name))
    with zipfile.ZipFile(zipped := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("set/01.in", text)
        archive.writestr("set/01.ans", answer)
    yield Target("set's zip", zipped.getvalue(), partial(read_zip, folder / "set.zip"))
    yield Target("languages", BUILT_IN.read_bytes(), partial(read_languages, folder))
    yield Target("error output", TRACEBACK, lambda data: traceback_of(data, ["main.py"]))
    for path in sorted((EXAMPLES / "onerule").glob("*.*")):
        yield Target(f"{path.suffix} source", path.read_bytes(), partial(scan_source, read_source(path)))
    yield from class_targets(folder)
    for path in sorted((EXAMPLES / "course").glob("*.py")):
        # A damaged `solve` may loop, and is then stopped only by its allowance of steps.
        yield Target(f"problem file {path.name}", path.read_bytes(), read_problem_file, most_seconds=60)


def format_targets() -> Iterator[Target]:
    """Inputs with choices, words, ragged rows and structures, for the lenient parser and the strict one."""
    problems = [
        find_problem(EXAMPLES / "course" / f"{name}.py") for name in ("kernel_regression", "spam", "cholesky")
    ]
    for problem in [*problems, derive("structures", "structures.py", STRUCTURED_PROBLEM.encode(), ())]:
        text = str(problem.question().sample()).encode()
        yield Target(f"{problem.name} input", text, partial(read_input, problem))
        yield Target(f"{problem.name} input, strictly", text, partial(read_strictly, problem))


def class_targets(folder: Path) -> Iterator[Target]:
    students = class_download.make_class(3)
    for system in ("moodle", "canvas"):
        sheet = class_download.worksheet(students, system).encode()
        yield Target(f"class's {system} sheet", sheet, partial(read_sheet, folder / "grades.csv"))
        names = "\n".join(class_download.download_files(students, system)).encode()
        yield Target(f"class's {system} names", names, partial(read_names, folder / "class.zip"))
    download = class_download.zipped(
        class_download.download_files(class_download.make_class(7)[5:], "moodle")
    )
    yield Target("class's zip", download, partial(read_download, folder / "class.zip"))
    yield Target("class's notebook", class_download.notebook(CELL).encode(), read_notebook)
    yield Target(
        "class's cell",
        b"%%writefile -a d/b.py\n" + CELL.encode(),
        lambda data: read_notebook(class_download.notebook(decode(data)).encode()),
    )
    yield Target(
        "class's script", COLAB_NOTE + b"# %%time\n# \n# a\n\n" + COLAB_NOTE + b"#   %cd a\n", read_script
    )
    yield Target("class's functions", FUNCTIONS, partial(read_functions, folder / "functions.py"))
    fault = Fault(
        "", "NameError: a", Place("", 1, 2), "a\nb", FailedStatement(Place("a.py", 0, 1), "", []), True
    )
    yield Target("driver's fault", fault.encode(), fault_in)
    yield Target("class's project", PROJECT, read_project)


def read_problem_file(data: bytes) -> None:
    problem = derive("damaged", "damaged.py", data, ())
    for question in problem.questions:
        question.assess(question.sample())
        question.jury()
        question.limits_in(None)
    problem.statement(problem.languages[0])
    problem.solutions()


def read_functions(path: Path, data: bytes) -> None:
    """Choose the statements that would run, and run none."""
    path.write_bytes(data)
    defined_names(data.decode(errors="replace"), ["f"])
    with warnings.catch_warnings(action="ignore"):
        needed_steps(StatementReader(path.parent, [], is_entry=True).read(path), ["f"], ["f"], [])


def read_notebook(data: bytes) -> None:
    """Short chunks cut the text at every kind of place."""
    notebook_files("a.ipynb", (data[start : start + 7] for start in range(0, len(data), 7)))


def read_script(data: bytes) -> None:
    needs_ipython(with_magics_restored(data))


def read_sheet(path: Path, data: bytes) -> None:
    path.write_bytes(data)
    match_rows(read_worksheet(path), [Submission("", partial(read_source, path), Owner("A", "4101"))])


def read_names(path: Path, data: bytes) -> None:
    names = filter(None, decode(data).replace("\0", "").split("\n"))
    read_download(path, class_download.zipped({name[:9999]: "input()" for name in names}))


def read_download(path: Path, data: bytes) -> None:
    path.write_bytes(data)
    with find_submissions([path], LANGUAGES) as found:
        for submission in found.submissions:
            with suppress(rulejudge.InputError):
                check_inside(submission.read())


def read_project(data: bytes) -> None:
    """Each line is a file's name and its text. The work is assembled once for each of several entries."""
    files = {name: text for name, _, text in (line.partition(" ") for line in decode(data).split("\n"))}
    zipped = class_download.zipped(
        {name.replace("\0", "")[:9999] or "a": text for name, text in files.items()}
    )
    for entry in ("a.py", "a.c", "A.java", "a.go", "a.pas", "a.js"):
        with suppress(rulejudge.InputError):
            check_inside(
                assemble(
                    {"a.zip": Reader("a.zip", lambda: nullcontext((io.BytesIO(zipped), len(zipped))))},
                    LANGUAGES,
                    [entry],
                )
            )


def check_inside(source: Source) -> None:
    source.libraries()
    names = [*source.others, *filter(None, [source.path])]
    assert not any({"", ".", ".."} & set(name.split("/")) for name in names), names
    assert all(name in source.others for linked in source.links for name in linked)


def read_described(folder: Path, name: str, data: bytes) -> None:
    folder.mkdir(exist_ok=True)
    for each, content in {name: data, "01": b"1", "01.a": b"2"}.items():
        (folder / each).write_bytes(content)
    read_set(folder)


def read_zip(path: Path, data: bytes) -> None:
    path.write_bytes(data)
    read_set(path)


def read_languages(folder: Path, data: bytes) -> None:
    (folder / "languages.toml").write_bytes(data)
    load_languages(folder / "languages.toml")


def scan_source(source: Source, data: bytes) -> None:
    source = replace(source, content=data)
    source.libraries()
    java_names(source.text())


def read_input(problem: Problem, data: bytes) -> None:
    rulejudge.validate(decode(data), problem)
    rulejudge.solve(decode(data), problem, fast=True)
    rulejudge.solve(decode(data), problem)


def read_strictly(problem: Problem, data: bytes) -> None:
    """Whatever the exported validator takes must be legal to the lenient parser too."""
    kind = problem.question().input
    with suppress(validator.InvalidInputError):
        validator.validate(kind.FORMAT, data, sample=False)
        try:
            assert not kind.parse(data.decode()).broken_limits
        except rulejudge.InputError as error:
            raise AssertionError("only the validator takes it") from error


def read_pack(folder: Path, data: bytes) -> None:
    (folder / MANIFEST).write_bytes(data)
    pack = read_manifest(folder)
    assert all(path.resolve().parent == folder / "tests" for path in pack.hashes())
    pack.manifest()


@click.command(help=__doc__)
@click.option("--seconds", default=120.0, show_default=True, help="CPU time for each parser.")
@click.option("--seed", default=0, show_default=True)
@click.option("--only", default="", help="Only parsers with this in their name.")
def main(seconds: float, seed: int, only: str) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    rng, findings = random.Random(seed), 0
    with tempfile.TemporaryDirectory() as folder:
        for target in (target for target in targets(Path(folder).resolve()) if only in target.name):
            tries, end = 0, time.process_time() + seconds
            while (start := time.process_time()) < end:
                data, tries = damaged(target.start, rng), tries + 1
                try:
                    with suppress(rulejudge.RulejudgeError):
                        target.read(data)
                    assert time.process_time() - start < target.most_seconds, "too slow"
                except Exception:
                    click.echo(f"{target.name}: {data!r}\n{traceback.format_exc(limit=-2)}")
                    findings += 1
                    break
            click.echo(f"{target.name}: {tries:,} files")
    raise SystemExit(1 if findings else 0)


if __name__ == "__main__":
    main()
