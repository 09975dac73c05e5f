"""What a pack of function questions exports: the handout with its starter, and the autograder."""

import ast
import base64
import io
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
import zlib
from dataclasses import replace

import pytest

import rulejudge
from rulejudge.exporting.export import FORMATS
from rulejudge.exporting.starter import starter_files
from rulejudge.runtime.errors import RulejudgeError
from tests.oracle.exporting.functions import (
    FILE,
    LARGEST,
    RIGHT,
    SHIFTER,
    SQUARES,
    TRANSPOSED,
    function_export,
    function_pack,
    starter,
)
from tests.oracle.exporting.packs import tree
from tests.oracle.exporting.service import needs_root
from tests.programs import needs
from tests.support import run

pytestmark = pytest.mark.slow

PYTHON = os.environ.get("HANDOUT_PYTHON", sys.executable)
needs_kernel = pytest.mark.skipif(
    "HANDOUT_PYTHON" not in os.environ, reason="HANDOUT_PYTHON names no Python with nbclient and ipykernel"
)
EXECUTE = """
import importlib.util, json, sys, nbclient, nbformat
assert not importlib.util.find_spec("rulejudge")
notebook = nbformat.reads(sys.stdin.read(), as_version=nbformat.NO_CONVERT)
nbformat.validate(notebook)
nbclient.execute(notebook, timeout=100)
cells = [cell for cell in notebook.cells if cell.source.startswith("practice_tests")]
print(json.dumps(["".join(output.text for output in cell.outputs) for cell in cells]))
"""


def secret_inputs():
    pack = function_pack()
    samples = {str(question.sample()).encode() for question in pack.questions}
    return {pack.read_test(test).input for test in pack.tests} - samples


def packed_files(notebook):
    [packed] = re.findall(r'packed = \\"(.*)\\"', notebook)
    with zipfile.ZipFile(io.BytesIO(zlib.decompress(base64.b64decode(packed)))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("language", ["en", "ru"])
def test_nothing_of_a_solution_is_in_the_handout_or_packed_in_its_notebook(language):
    files = tree(function_export("student", language))
    notebook = files["week.ipynb"].decode()
    packed = packed_files(notebook)
    files["week.ipynb"] = re.sub("packed = .*", "", notebook).encode()
    everything = b"\n".join([*files.values(), *packed.values()]).decode()
    assert "it is not the largest" in packed["config.json"].decode()
    assert re.findall("(?i).*hush.*|.*2 \\* x.*", everything) == []
    assert secret_inputs().isdisjoint([*files.values(), *packed.values()])


def test_the_module_has_the_statement_the_points_the_limits_and_the_code():
    text = (function_export("student") / "week.py").read_bytes()
    names = [node.name for node in ast.parse(text).body[1:]]
    assert names == ["squares", "Shifter", "up_to_sign", "shifting", "largest"]
    for words in [b"Huffman coding", b"squares (points: 2.5)", b"There is a value.", b"Subtract the mean."]:
        assert words in text
        assert words in (function_export("student") / "statement.html").read_bytes()
    assert "squares (баллы: 2.5)" in (function_export("student", "ru") / "week.py").read_text()


@pytest.mark.parametrize("name", ["check", "Random", "numpy"])
def test_a_starter_takes_no_name_that_is_needed(name):
    assert starter_files(replace(function_pack().problem, name=name))[0] == f"my_{name}.py"


def test_a_check_that_calls_a_part_of_a_solution_is_not_handed_out(tmp_path, threads):
    start, end = FILE.index("def is_largest"), FILE.index("MISTAKES")
    text = FILE[start:end].replace("max(xs)", "top(xs)") + "def top(xs): return max(xs)"
    (tmp_path / "a.py").write_text(f'"""# A"""\nfrom rulejudge.define import *\n{text}')
    rulejudge.pack(tmp_path / "pack", tmp_path / "a.py", seed=1, tests=6, **threads)
    with pytest.raises(RulejudgeError, match="calls `top` as a solution does"):
        rulejudge.export(tmp_path / "pack", tmp_path / "out", "student")


@pytest.mark.parametrize("format", FORMATS)
def test_a_judges_format_refuses_the_questions_by_name(format, tmp_path):
    result = run("export", function_pack().root, tmp_path / "week.zip", "--format", format)
    message = "(`squares`, `shifting`, `largest`); choose from gradescope, pytest, student"
    assert (result.exit_code, message in " ".join(result.stderr.split())) == (2, True)
    assert not any(tmp_path.iterdir())


def test_options_for_programs_are_refused(tmp_path):
    with pytest.raises(RulejudgeError, match="are for programs"):
        rulejudge.export(function_pack().root, tmp_path / "out", "student", files=True)


def in_kernel(notebook, folder):
    """What each test cell prints, with the notebook alone in its folder."""
    homes = dict.fromkeys(["HOME", "IPYTHONDIR", "JUPYTER_DATA_DIR"], str(folder))
    environment = {"PATH": os.path.dirname(PYTHON), **homes}  # noqa: PTH120
    command = [PYTHON, "-I", "-c", EXECUTE]
    done = subprocess.run(
        command, input=notebook, cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@needs_kernel
def test_the_untouched_notebook_runs_in_a_kernel(tmp_path):
    outputs = in_kernel(starter(language="ru"), tmp_path)
    assert [each.split(": ")[:2] for each in outputs] == [
        [name, "решение ещё не написано"] for name in ("squares", "shifting", "largest")
    ]


@needs_kernel
def test_the_filled_notebook_passes_in_a_kernel(tmp_path):
    outputs = in_kernel(starter(SQUARES, SHIFTER, LARGEST), tmp_path)
    assert [bool(re.fullmatch(r"\w+: Practice tests passed: (\d+) of \1.\n", each)) for each in outputs] == [
        True
    ] * 3


@pytest.fixture
def cell(capsys):
    """Runs the starter's cells and some code in this process, and gives what a test cell then prints."""
    names = {}
    for each in json.loads(starter())["cells"]:
        if each["cell_type"] == "code" and not each["source"][0].startswith("practice_tests"):
            exec("".join(each["source"]), names)

    def call(code, question="squares"):
        exec(code, names)
        before = list(sys.path), sys.modules["rulejudge"]
        names["practice_tests"](question)
        assert (sys.path, sys.modules["rulejudge"]) == before
        return capsys.readouterr().out

    call.names = names
    return call


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("print('noise'); x *= 2; return (x * x).sum() / 4, x", ["squares: Practice tests passed"]),
        (
            "return (x * x).sum(), 2 * x.T",
            ["`gradient` has shape (2, 1), not (1, 2)", "Your result", "Right result"],
        ),
        ("print('\\x1b[2J' * 99999)", ["is a `return` missing?", "Your code printed:\n  \\x1b[2J"]),
        ("return 1 / 0", ["crash\nZeroDivisionError", "line 1, in squares"]),
        ("raise SystemExit(3)", ["crash\nSystemExit: 3"]),
        ("raise KeyboardInterrupt", ["the call was interrupted", "squares(np.array("]),
    ],
    ids=["prints and changes", "shape", "flood", "raises", "exits", "interrupted"],
)
def test_a_cell_copes_with_whatever_the_function_does(body, words, cell):
    text = cell(f"def squares(x): {body}")
    assert [word for word in words if word not in text] == []
    assert len(text) < 1500 and "noise" not in text and "rulejudge" not in text


def test_a_cell_names_what_is_missing(cell):
    assert cell("del squares") == "squares: `squares` is not defined; run the cell that defines it\n"
    assert "choose from squares, shifting, largest" in cell("", "square")
    assert "it is not the largest" in cell("def largest(xs): return 0", "largest")


def test_a_failing_scenario_can_be_pasted(cell):
    text = cell(SHIFTER.replace("self.mean - x", "x"), "shifting")
    call, found, _ = (eval(line, cell.names) for line in text.splitlines() if line.startswith("  "))
    assert call.tolist() == found.tolist()


def check(folder, name, text, *options):
    (folder / name).write_text(text)
    command = [PYTHON, function_export("student") / "check.py", name, *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    return done.returncode, done.stdout + done.stderr


def test_the_script_checks_one_question_of_a_notebook(tmp_path):
    status, text = check(tmp_path, "week.ipynb", starter(LARGEST), "--question", "largest")
    assert (status, text.split(":")[:2]) == (0, ["largest", " Practice tests passed"])
    assert check(tmp_path, "a.py", "", "--question", "large")[0] == 2


def test_the_script_goes_on_to_each_question(tmp_path):
    untouched = (function_export("student") / "week.py").read_text()
    status, text = check(tmp_path, "week.py", f"{untouched}\ndel largest\ndef squares(x): return 0, x.T")
    words = ["`gradient` has shape", "squares(np.array([[", "shifting: not written yet", "largest: "]
    assert (status, [word for word in words if word not in text]) == (1, [])


def test_the_script_passes_over_a_statement_that_ends_the_process(tmp_path):
    code = f"import os\nk = 2\nk = os._exit(0)\n{SQUARES.replace('2 * x', 'k * x')}"
    first = min((function_export("student") / "tests").glob("squares-*")).stem
    assert check(tmp_path, "a.py", code, "--test", first)[0] == 0


def test_the_script_refuses_a_program(tmp_path):
    status, text = check(tmp_path, "a.py", "print(input())")
    assert (status, "asks to define `squares`" in text) == (1, True)
    assert check(tmp_path, "a.exe", "") == (2, "a.exe is neither a Python file nor a notebook.\n")


WORKS = {
    "right": (RIGHT, [2.5, 1, 1]),
    "one wrong": (TRANSPOSED, [0, 1, 1]),
    "one missing": (SQUARES + LARGEST, [2.5, 0, 1]),
}


@needs_root
@needs("bwrap")
@pytest.mark.parametrize("name", WORKS)
def test_the_autograder_marks_by_question_as_the_judge_does(name, service, tmp_path, threads):
    code, points = WORKS[name]
    results = service.grade({"mine.py": code}, source=function_export("gradescope"))
    marks = [(test["name"], test["score"], test["max_score"]) for test in results["tests"][:3]]
    assert marks == list(zip(["squares", "shifting", "largest"], points, [2.5, 1, 1], strict=True))
    assert [test["status"] == "passed" for test in results["tests"][3:]] == list(map(bool, points))
    mine = shutil.copy(service.root / "submission/mine.py", tmp_path)
    [grade] = rulejudge.judge(function_pack().root, mine, **threads).grades
    assert results["score"] == grade.points == sum(points)


@needs_root
def test_the_autograder_takes_the_whole_handout_and_names_a_mistake(service):
    halved = starter(SQUARES.replace("2 * x", "x"), SHIFTER, LARGEST)
    files = tree(function_export("student")) | {"week.ipynb": halved}
    results = service.grade(files, source=function_export("gradescope"))
    assert (results["score"], "mind the factor" in results["output"]) == (2, True)
    assert "Call:\n  squares(np.array(" in results["tests"][3]["output"]


@needs_root
def test_an_endless_loop_costs_only_its_own_question(service):
    code = RIGHT + "def squares(x):\n    while True: pass"
    results = service.grade(
        {"a.py": code}, source=function_export("gradescope"), changes={"seconds=10": "seconds=0.5"}
    )
    assert (results["score"], "time limit" in results["tests"][0]["output"]) == (2, True)


@needs_root
def test_a_function_can_neither_read_the_answers_nor_have_a_secret_input_quoted(service):
    secrets = [test["xs"] for test in map(json.loads, secret_inputs()) if "xs" in test]
    code = f"""
import os
def squares(x):
    return os.listdir({str(service.root / "source/tests")!r})
def largest(xs):
    assert xs not in {secrets}, f"leaked {{xs}}"
    return xs.index(max(xs))
"""
    results = service.grade({"a.py": code}, source=function_export("gradescope"))
    squares, _, largest = results["tests"][3:]
    assert ("PermissionError" in squares["output"], largest["status"]) == (True, "passed")
    assert ("crash" in results["tests"][2]["output"], "leaked" in json.dumps(results)) == (True, False)


def test_the_autograder_installs_what_students_import():
    packages = (function_export("gradescope") / "setup.sh").read_text().split("recommends ")[1].split()
    assert packages == [
        "python3",
        *(f"python3-{each}" for each in ("numpy", "scipy", "ipython", "matplotlib")),
    ]
