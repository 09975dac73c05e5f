import ast
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from class_download import notebook
from rulejudge.running.languages import load_languages
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.files import write_atomically
from rulejudge.submissions.assemble import read_work
from tests.courses import NOTEBOOK, course_export, course_pack, quick_problem, secret_texts
from tests.notebooks import WORKS, doubling_export
from tests.oracle.exporting.packs import tree
from tests.programs import PLAIN, SOLUTIONS, needs, with_tool
from tests.support import ROOT, run

PYTHON = os.environ.get("HANDOUT_PYTHON") or os.environ.get("AUTOGRADER_PYTHON") or sys.executable
"""The oldest Python at hand. Students are promised 3.9."""
FROM_FILES = f"import sys\nsys.stdin, sys.stdout = open('input.txt'), open('output.txt', 'w')\n{PLAIN}"


@pytest.fixture
def check(tmp_path):
    """Runs the script with the standard library alone, in a folder whose name is awkward."""
    folder = tmp_path / "моя работа {1}"

    def call(*arguments, files={}, handout=None, environment={}, is_bare=True):  # noqa: B006
        folder.mkdir(exist_ok=True)
        for name, text in files.items():
            write_atomically(folder / name, text.encode() if isinstance(text, str) else text)
        before = tree(folder)
        script = (handout or course_export("student")) / "check.py"
        done = subprocess.run(
            [PYTHON, *(["-S"] if is_bare else []), script, *arguments],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": ""} | environment,
            capture_output=True,
        )
        assert tree(folder) == before
        assert b"Traceback" not in done.stderr
        return done.returncode, (done.stdout + done.stderr).decode(errors="replace")

    return call


def test_it_holds_the_statement_the_practice_tests_and_a_script_and_nothing_secret():
    files = tree(course_export("student"))
    tests = {f"tests/{number:02}.{suffix}" for number in range(1, 7) for suffix in ("in", "ans")}
    runtime = {
        path.relative_to(ROOT / "oracle") for path in (ROOT / "oracle/rulejudge/runtime").rglob("*.py")
    }
    library = {f"rulejudge-check/{name}" for name in ["config.json", "rulejudge/__init__.py", *runtime]}
    assert set(files) == {"README.txt", "statement.html", "check.py", *tests, *library}
    everything = b"\n".join(files.values()).decode()
    assert [piece for piece in secret_texts() if piece in everything] == []
    assert [line for line in PLAIN.splitlines() if len(line) > 40 and line in everything] == []
    assert not re.search("(?i)seed|reuses features", everything)
    assert b"<math" in files["statement.html"]


def test_every_pack_of_a_problem_gives_the_same_handout(tmp_path):
    with quick_problem():
        run("pack", tmp_path / "other", "--seed", 8, "--tests", 3)
        result = run("export", tmp_path / "other", tmp_path / "handout.zip", "--format", "student")
    assert "with 6 practice tests" in result.stdout
    with zipfile.ZipFile(tmp_path / "handout.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == tree(course_export("student"))
    assert course_pack().seed != 8


def test_the_runtime_imports_only_itself_and_the_standard_library():
    library = course_export("student") / "rulejudge-check"
    paths = [path for path in library.rglob("*.py") if "notebook_runner" not in path.parts]
    imported = set()
    for node in (
        node for path in paths for node in ast.walk(ast.parse(path.read_bytes(), feature_version=(3, 9)))
    ):
        if isinstance(node, ast.Import):
            imported.update(each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            imported.add(node.module)
    foreign = {name for name in imported if name.partition(".")[0] not in sys.stdlib_module_names}
    # NumPy is imported only for a function's array, as the import without any packages shows below.
    assert [name for name in foreign if name.split(".")[:2] != ["rulejudge", "runtime"]] == ["numpy"]

    modules = [".".join(path.relative_to(library).with_suffix("").parts) for path in paths]
    code = f"import sys; sys.path.insert(0, sys.argv[1]); import {', '.join(modules)}"
    subprocess.run([PYTHON, "-I", "-S", "-B", "-c", code, library], check=True)


def test_files_named_like_ours_or_like_standard_modules_are_not_imported(check, tmp_path):
    """The student works in the handout's folder, which an editor also puts on PYTHONPATH."""
    names = [
        "json",
        "argparse",
        "subprocess",
        "decimal",
        "answer",
        "tokens",
        "rulejudge",
        "rulejudge/__init__",
    ]
    files = tree(course_export("student")) | {f"{name}.py": "raise SystemExit(7)" for name in names}
    write_atomically(tmp_path / "installed/rulejudge/__init__.py", b"raise SystemExit(8)")
    options = {"files": files | {"mine.py": PLAIN}, "handout": Path()}
    assert check("mine.py", **options, environment={"PYTHONPATH": str(tmp_path / "installed")})[0] == 0
    assert check("mine.py", "--test", "1", **options, environment={"PYTHONPATH": "."})[0] == 0


def test_the_script_alone_asks_for_the_rest(check):
    files = {"check.py": (course_export("student", language="ru") / "check.py").read_bytes()}
    status, text = check("mine.py", files=files, handout=Path())
    assert (status, "Папка rulejudge-check не найдена" in text) == (2, True)


def test_what_else_lies_in_the_folder_does_not_matter(check):
    others = {f"old/{number}.py": "input(" for number in range(400)}
    others |= {"broken.ipynb": "{", "broken.zip": "", "other.ipynb": notebook("%%writefile math.py\n1 / 0")}
    assert check("mine.py", "--test", "1", files={"mine.py": PLAIN, **others})[0] == 0


@pytest.mark.parametrize(
    "files",
    [
        {"mine.py": PLAIN},
        {"mine.py": FROM_FILES},
        {"mine.py": "import boosting", "boosting.py": PLAIN},
        {"mine.ipynb": notebook(f"%%writefile mine.py\n{PLAIN}", "!python mine.py")},
        {"mine.py.txt": PLAIN},
        {"mine.py": "exec(open('code.txt').read())", "code.txt": PLAIN},
        {"src/mine.py": "import lib.boosting", "lib/boosting.py": PLAIN},
        {"random.py": f"import random\nrandom.seed(1)\n{PLAIN}"},
        {"mine.py": PLAIN.encode("utf-16")},
        {"src/mine.py": "import src.boosting", "src/boosting.py": PLAIN},
        {"hw/__main__.py": "from . import boosting", "hw/boosting.py": PLAIN},
    ],
    ids=[
        "streams",
        "files",
        "two files",
        "written by a cell",
        "text",
        "data",
        "above",
        "library's name",
        "UTF-16",
        "package",
        "relative",
    ],
)
def test_a_right_solution_passes(files, check):
    status, text = check(next(iter(files)), files=files)
    assert (status, text.splitlines()[-1]) == (0, "Practice tests passed: 6 of 6.")


@pytest.mark.slow
@pytest.mark.parametrize("name", WORKS)
def test_a_notebook_runs_as_at_the_judge(name, check):
    handout = doubling_export("student")
    options = {"files": WORKS[name], "handout": handout, "is_bare": False}
    status, text = check(next(iter(WORKS[name])), "--test", min(handout.glob("tests/*")).stem, **options)
    assert status == 0, text


@pytest.mark.slow
def test_a_notebook_needs_ipython_and_its_errors_name_the_cell(check):
    files = {"a.ipynb": NOTEBOOK, "b.ipynb": notebook("1", "\n1 / 0"), "c.ipynb": notebook("1", "(")}
    status, text = check("a.ipynb", files=files)
    assert (status, "pip install ipython" in text) == (2, True)
    assert check("a.ipynb", is_bare=False)[0] == 0
    assert "Code cell 2, line 2" in check("b.ipynb", is_bare=False)[1]
    assert "(code cell 2, line 1)" in check("c.ipynb", is_bare=False)[1]


def test_the_script_is_not_taken_for_a_students_work(tmp_path):
    with pytest.raises(InputError, match="no file is in a known language"):
        read_work(course_export("student"), load_languages())


EXAMPLES = [path for path in sorted((ROOT / "examples/onerule").iterdir()) if path.suffix != ".py"]


@pytest.mark.parametrize(("name", "path"), [with_tool(path.name, path) for path in EXAMPLES])
def test_each_language_is_built_whatever_the_file_is_called(name, path, check):
    name = f"my solution{path.suffix}" if path.suffix in (".java", ".c") else name
    assert check(name, "--test", "2", files={name: path.read_text()})[0] == 0


@needs("gcc")
def test_several_sources_are_built_with_the_headers_beside_them(check):
    files = {
        "a.c": '#include "h.h"\nint main(void) { return solve(); }',
        "h.h": "int solve(void);",
        "b.c": (ROOT / "examples/onerule/extended.c").read_text().replace("main(", "solve("),
    }
    files["b.c"] = files["b.c"].rstrip().removesuffix("}") + "return 0; }"
    assert check("a.c", "b.c", files=files)[0] == 0
    status, text = check("a.c")
    assert (status, "does not compile" in text, "solve" in text) == (1, True, True)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ((SOLUTIONS / "wrong_answer/reuses_features.py").read_text(), ["wrong answer", "Right output"]),
        ("print('\\x1b[2J0,4')", ["bad format", "\\x1b[2J0,4"]),
        ("1 / 0", ["01: crash", "ZeroDivisionError"]),
        ("while True: pass", ["01: time limit", "more than 2 s"]),
        ("while True: print('x' * 9999)", ["01: output limit"]),
    ],
    ids=["wrong", "escape", "crash", "loop", "flood"],
)
def test_the_first_failure_is_shown(source, words, check):
    status, text = check("mine.py", "--time-limit", "2", files={"mine.py": source})
    assert (status, [word for word in words if word not in text], "\x1b" in text) == (1, [], False)


def test_a_command_and_all_tests(check):
    command = shlex.join([sys.executable, "my file.txt"])
    status, text = check("--command", command, "--all", files={"my file.txt": "print(1)"})
    assert (status, text.splitlines()[5]) == (1, "06 wrong answer")


def test_with_files_the_standard_streams_do_not_count(check):
    handout, files = course_export("student", files=True), {"a.py": PLAIN, "b.py": FROM_FILES}
    assert [check(name, files=files, handout=handout)[0] for name in files] == [1, 0]


def test_russian_survives_a_console_without_its_letters(check):
    options = {"files": {"mine.py": "print('0,4')"}, "handout": course_export("student", language="ru")}
    assert "'0,4' содержит десятичную запятую" in check("mine.py", **options)[1]
    assert check("mine.py", **options, environment={"PYTHONIOENCODING": "cp437"})[0] == 1


def test_tests_that_git_gave_windows_line_ends_still_pass(check, tmp_path):
    handout = shutil.copytree(course_export("student"), tmp_path / "handout")
    for path in handout.glob("tests/*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert check("mine.py", files={"mine.py": PLAIN}, handout=handout)[0] == 0
    shutil.rmtree(handout / "tests")
    assert check("mine.py", handout=handout) == (
        2,
        "Test 01 is missing. Unpack the whole archive, then run this.\n",
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name your solution"),
        (["absent.py"], "There is no file absent.py"),
        (["notes.txt"], "language of notes.txt is unknown"),
        (["notes.txt", "--test", "77"], "no practice test 77"),
        (["--command", "no-such-tool"], "no-such-tool"),
    ],
)
def test_a_wrong_call_names_its_cause(arguments, cause, check):
    status, text = check(*arguments, files={"notes.txt": ""})
    assert (status, cause in text) == (2, True)
