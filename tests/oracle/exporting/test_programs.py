"""The files that run inside a judge."""

import ast
import inspect
import random
import re
import subprocess
from itertools import islice

import pytest

from rulejudge.define import Line, Real
from rulejudge.exporting import programs
from rulejudge.problems import PROBLEMS
from rulejudge.runtime import comparator
from rulejudge.runtime.comparator import Comparator
from rulejudge.runtime.errors import InputError
from rulejudge.schema.format import named_limits
from rulejudge.schema.simplify import simpler_inputs
from rulejudge.schema.validator import InvalidInputError, validate
from tests.oracle.exporting.outputs import ANSWER, ONE_OF_EACH
from tests.oracle.exporting.packs import exported, quick_pack, run_alone, tree
from tests.support import compare


def is_valid(problem, data, sample=False):
    try:
        validate(problem.input.FORMAT, data, sample)
    except InvalidInputError:
        return False
    return True


def inputs(problem):
    pack = quick_pack(problem)
    return [pack.input_path(test).read_bytes() for test in pack.tests]


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("format", ["cats", "kattis", "dmoj"])
def test_python_files_have_the_syntax_of_3_7_and_import_nothing_of_ours(format, problem):
    files = tree(exported(format, problem))
    sources = {name: source for name, source in files.items() if name.endswith(".py")}
    assert {"checker.py", "validator.py", "plain.py"} <= {re.split("[/-]", name)[-1] for name in sources}
    for name, source in sources.items():
        nodes = ast.walk(ast.parse(source, feature_version=(3, 7)))
        imports = [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
        assert [line for line in imports if "rulejudge" in line] == [], name


@pytest.mark.parametrize("path", ["cats/checker.py", "dmoj/checker.py", "icpc/output_validator/checker.py"])
def test_the_shipped_checker_is_the_one_that_judges_here(path):
    format, name = path.split("/", 1)
    assert inspect.getsource(Comparator) in (exported(format) / name).read_text()


@pytest.mark.parametrize(("output", "answer", "verdict"), ONE_OF_EACH, ids=[row[2] for row in ONE_OF_EACH])
def test_both_checker_protocols(output, answer, verdict, tmp_path):
    (tmp_path / "out").write_bytes(output)
    (tmp_path / "ans").write_bytes(answer)
    place = [
        comparator.ACCEPTED,
        comparator.WRONG_ANSWER,
        comparator.BAD_FORMAT,
        comparator.JURY_FAILURE,
    ].index(verdict)

    testlib = run_alone(exported("cats") / "checker.py", "in", "out", "ans", cwd=tmp_path)
    assert testlib.returncode == place
    assert testlib.stdout.decode().startswith(verdict)
    assert b"expected" not in testlib.stdout

    program = exported("domjudge") / "output_validators" / "checker" / "checker.py"
    assert (
        run_alone(program, "in", "ans", "./", stdin=output, cwd=tmp_path).returncode == [42, 43, 43, 1][place]
    )
    assert (tmp_path / "judgemessage.txt").read_text().startswith(verdict)


@pytest.mark.parametrize(("arguments", "status"), [(["lost", "ans"], 2), (["ans", "lost"], 3), ([], 3)])
def test_a_missing_file_is_blamed_on_its_owner(arguments, status, tmp_path):
    (tmp_path / "ans").write_bytes(ANSWER)
    assert run_alone(exported("cats") / "checker.py", "in", *arguments, cwd=tmp_path).returncode == status


@pytest.mark.slow
def test_the_checkers_have_the_tolerance_of_the_pack(tmp_path):
    (tmp_path / "out").write_text("0.505")
    (tmp_path / "ans").write_text("0.500")
    for tolerance, status in (None, 1), ("0.005", 0):
        program = exported("cats", tolerance=tolerance) / "checker.py"
        assert run_alone(program, "in", "out", "ans", cwd=tmp_path).returncode == status
    assert 'TOLERANCE = "0.005"' in programs.cpp_checker(quick_pack("onerule", "0.005"))
    assert "abs='0.005'" in (exported("dmoj", tolerance="0.005") / "checker.py").read_text()


def test_the_validator_is_relaxed_for_the_sample_group_alone():
    folder = exported("cats")
    assert run_alone("validator.py", "tests/001.in", "--group", "sample", cwd=folder).returncode == 0
    strict = run_alone("validator.py", "tests/001.in", "--group", "small", cwd=folder)
    assert (strict.returncode, strict.stderr) == (1, b"line 1: n = 4 is outside 5..60\n")

    program = exported("domjudge") / "input_validators" / "validator" / "validator.py"
    assert [run_alone(program, stdin=data).returncode for data in inputs("onerule")[:2]] == [43, 42]


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("sample", [False, True])
def test_the_validator_takes_only_the_exact_bytes(problem, sample):
    data, record = inputs(problem)[1], quick_pack(problem).question
    assert is_valid(record, data, sample)
    spoiled = [b"", data[:-1], data + b"\n", data + b"0\n", data + b"0", b"9" * 5000 + data]
    spoiled += [start + data for start in [b"\xef\xbb\xbf", b" ", b"\n", b"0", b"+", b"-"]]
    spoiled += [data.replace(b"\n", end) for end in [b"\r\n", b" \n", b"\n\n", b"\0\n"]]
    spoiled += [data.replace(b" ", gap) for gap in [b"\t", b"  "]]
    assert [each for each in spoiled if is_valid(record, each, sample)] == []


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_validator_agrees_with_the_problem(problem):
    record, draw = quick_pack(problem).question, random.Random(1)
    ends = [end for field in named_limits(record.input.FORMAT).values() for end in (field.least, field.most)]
    numbers = [-1, 0, 1, 2, 3, "1.5", "1.5000", "1.50000"]
    numbers += [end + step for end in ends if isinstance(end, int) for step in (-1, 1)]
    verdicts = set()
    for original in inputs(problem):
        variants = list(map(str, islice(simpler_inputs(record.input.parse(original.decode())), 60)))
        for _ in range(60):
            rows = [line.split() for line in original.decode().splitlines()]
            row = draw.choice([rows[0], draw.choice(rows)])
            row[draw.randrange(len(row))] = str(draw.choice(numbers))
            variants.append("".join(" ".join(row) + "\n" for row in rows))
        for text in variants:
            try:
                legal = not record.input.parse(text).violations
            except InputError:
                legal = False
            assert is_valid(record, text.encode()) == legal, text
            verdicts.add(legal)
    assert verdicts == {False, True}


def test_decimals_are_strict():
    format = [Line(y=Real(-9, 9, decimals=2))]
    for token in b"-0.25", b"7":
        validate(format, token + b"\n", sample=False)
    for token in b"0.250", b".5", b"5.", b"01.5", b"1e2", b"+1.5", b"nan":
        with pytest.raises(InvalidInputError):
            validate(format, token + b"\n", sample=False)


def test_the_shipped_validator_runs_the_problems_own_hooks():
    def fault(text):
        return run_alone(
            "validator.py", stdin=text.encode(), cwd=exported("cats", "corrector")
        ).stderr.decode()

    assert fault("2 1 1\n0 0\n1 1\n0\n") == ""
    assert fault("3 1 1\n0 0\n1 1\n0 1\n0\n").startswith("objects 1 and 3: they are equal")
    many = "".join(f"{value} {value % 2}\n" for value in range(21))
    assert fault(f"21 1 1\n{many}0\n") == "the number of different terms: p = 21 is outside 2..20\n"


@pytest.mark.slow
@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("name", ["plain.py", pytest.param("plain.cpp", marks=pytest.mark.consumers)])
def test_with_files_a_solution_reads_and_writes_them(problem, name, tmp_path):
    pack = quick_pack(problem)
    (tmp_path / "input.txt").write_bytes(inputs(problem)[1])
    source = exported("cats", problem, files=True) / "solutions" / "accepted" / name
    if name == "plain.py":
        run = run_alone(source, cwd=tmp_path)
    else:
        subprocess.run(["g++", "-std=c++17", source, "-o", tmp_path / "plain"], check=True)
        run = subprocess.run(["./plain"], input=b"", capture_output=True, cwd=tmp_path, timeout=120)
    assert (run.returncode, run.stdout) == (0, b"")
    output, answer = (tmp_path / "output.txt").read_bytes(), pack.answer_path(pack.tests[1]).read_bytes()
    assert compare(output, answer, pack.tolerance).verdict == comparator.ACCEPTED
