"""The autograder, run as the service runs it."""

import json
import os
import re
import shutil
import socket
import subprocess
import textwrap
import time
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import rulejudge
from class_download import make_class
from rulejudge.exporting.autograder.config import Config, Part
from rulejudge.exporting.autograder.grading import next_test
from rulejudge.exporting.autograder.results import Findings
from rulejudge.exporting.autograder.results import results as results_of
from rulejudge.reports.translations import wording_for
from rulejudge.running.settings import Limits
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.scoring import Scoring
from rulejudge.runtime.shipped_questions import ShippedQuestion
from tests.courses import course_export, course_pack, on_secret_tests, quick_problem, secret_texts
from tests.notebooks import WORKS as NOTEBOOK_WORKS
from tests.notebooks import doubling_export
from tests.oracle.exporting.service import PYTHON, needs_root
from tests.programs import PLAIN, SOLUTIONS, needs, processes_with, with_tool
from tests.support import ROOT, run

WRONG = (SOLUTIONS / "wrong_answer/mean_residual_leaf.py").read_text()

pytestmark = [pytest.mark.slow, needs_root]
needs_autograder_python = pytest.mark.skipif(
    "AUTOGRADER_PYTHON" not in os.environ, reason="AUTOGRADER_PYTHON names no Python 3.10 with IPython"
)


def practice_output(results):
    return results["tests"][-1]["output"]


@needs_autograder_python
def test_these_tests_run_on_python_3_10_without_our_dependencies():
    probe = "import sys, importlib.util; print(sys.version_info[:2], importlib.util.find_spec('msgspec'))"
    assert subprocess.check_output([PYTHON, "-I", "-c", probe], text=True) == "(3, 10) None\n"


def test_the_zip_has_its_scripts_at_the_top_and_no_solver_or_seed(tmp_path):
    with quick_problem():
        options = "--format gradescope --toolchain python --toolchain go --timeout 20"
        result = run("export", course_pack().root, tmp_path / "a.zip", *options.split())
    assert "with 6 tests and feedback in en" in result.stdout
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o777 == 0o755
            subprocess.run(["bash", "-n"], input=archive.read(name), check=True)
        assert archive.read("setup.sh").endswith(
            b" python3 python3-numpy python3-scipy python3-ipython python3-matplotlib golang-go\n"
        )
        assert b"minutes=20," in archive.read("grade.py")
        assert [name for name in archive.namelist() if "problems" in name or "manifest" in name] == []


@pytest.mark.parametrize(
    ("format", "options", "message"),
    [
        ("gradescope", {"timeout": 41}, "minutes from 1 to 40"),
        ("gradescope", {"toolchains": ["cobol"]}, "no toolchain 'cobol'"),
        ("cats", {"timeout": 20}, "are for gradescope"),
    ],
)
def test_a_wrong_call_names_its_cause(format, options, message, tmp_path):
    with pytest.raises(RulejudgeError, match=message):
        rulejudge.export(course_pack().root, tmp_path / "a.zip", format, **options)


WORKS = {
    "right": ({"mine.py": PLAIN, "report.txt": "Done."}, 100),
    "two files": ({"hw/main.py": "import boosting", "hw/boosting.py": PLAIN}, 100),
    "c++": ({"mine.cpp": (SOLUTIONS / "accepted/plain.cpp").read_text()}, 100),
    "partly right": ({"mine.py": f"assert int(open('input.txt').read().split()[0]) != 20\n{PLAIN}"}, 53.33),
    "temporary folder": ({"mine.py": f"import os\nos.mkdir(f'/tmp/scratch-{{os.getuid()}}')\n{PLAIN}"}, 100),
    "too much memory": ({"mine.py": f"held = b'x' * 70_000_000\n{PLAIN}"}, 0),
    "syntax": ({"mine.py": "def ("}, 0),
}


@needs("bwrap", "g++")
@pytest.mark.parametrize("name", WORKS)
def test_the_mark_is_the_judges(name, service, tmp_path, threads):
    files, points = WORKS[name]
    results = service.grade(files, time_limit=1, memory_limit=64)
    shutil.copytree(service.root / "submission", tmp_path / "class/student")
    with quick_problem():
        options = {"limits": Limits(1, 64), "per_folder": True, **threads}
        [grade] = rulejudge.judge(course_pack().root, tmp_path / "class", **options).grades
    assert results["score"] == grade.points == points
    assert sum(test.get("score", 0) for test in results.get("tests", [])) == pytest.approx(points, abs=0.02)


@needs_autograder_python
@needs("bwrap", "g++")
@pytest.mark.parametrize("student", make_class(26), ids=lambda student: student.id)
def test_so_is_that_of_each_form_of_work_in_a_class(student, service, tmp_path, threads):
    results = service.grade(student.files)
    shutil.copytree(service.root / "submission", tmp_path / "class/student")
    with quick_problem():
        [grade] = rulejudge.judge(course_pack().root, tmp_path / "class", per_folder=True, **threads).grades
    assert (results["score"], "tests" in results) == (grade.points or 0, grade.scored and bool(grade.results))


# Rust and Node often lie in root's home, which the submission's user cannot enter.
EXAMPLES = [
    path for path in (ROOT / "examples/onerule").iterdir() if path.suffix not in (".py", ".rs", ".js")
]


@pytest.mark.parametrize(
    ("name", "path"), [with_tool(path.name, path, slow=True) for path in sorted(EXAMPLES)]
)
def test_other_languages_run_as_the_other_user(name, path, service):
    results = service.grade({name: path.read_text()})
    assert results["score"] == 100, results["output"]


def test_a_wrong_solution_gets_advice_and_the_smallest_practice_test(service):
    results = service.grade({"mine.py": WRONG})
    with quick_problem():
        [mistake] = [
            each for each in course_pack().question.jury().mistakes if each.name == "mean-residual-leaf"
        ]
    assert results["output"].endswith(f"{mistake.description}. {mistake.advice}")
    assert results["output_format"] == "text"
    name = practice_output(results).split()[2].rstrip(":")
    handout = course_export("student") / "tests"
    assert (handout / f"{name}.ans").read_text().splitlines()[1] in practice_output(results)


@pytest.mark.parametrize(("most", "first"), [(WRONG, "print(1)"), (PLAIN, WRONG)], ids=["wrong", "passed"])
def test_no_mistake_is_named_that_some_test_refutes(most, first, service):
    results = service.grade({"mine.py": on_secret_tests(most, otherwise=WRONG, first=first)})
    assert (results["score"] < 100, results["output"]) == (True, "")


@needs_autograder_python
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name == "colab" else pytest.mark.slow) for name in NOTEBOOK_WORKS]
)
def test_a_notebook_runs_as_at_the_judge(name, service):
    results = service.grade(NOTEBOOK_WORKS[name], source=doubling_export("gradescope"))
    assert (results["score"], results["tests"][-1]["status"]) == (100, "passed"), results


def test_russian(service):
    results = service.grade({"mine.py": "print('0,4')"}, language="ru")
    assert [test["name"] for test in results["tests"]][:2] == [
        "Пример из условия",
        "Маленькие входные данные",
    ]
    assert "содержит десятичную запятую" in practice_output(results)


def test_the_workers_messages_are_translated_and_a_programs_words_in_them_are_not(service):
    results = service.grade({"mine.py": "raise ValueError('{0.__class__} exit status 3 {')"}, language="ru")
    assert "код завершения 1: ValueError: {0.__class__} exit status 3 { (строка 1)" in practice_output(
        results
    )


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"report.pdf": "%PDF"}, "Nothing was run"),
        ({"mine.py": "def ("}, "SyntaxError"),
        ({"mine.py": "import a_library_that_is_not_here"}, "not its mark"),
    ],
)
def test_work_that_cannot_run_is_told_why(files, words, service):
    results = service.grade(files)
    assert (results["score"], words in results["output"]) == (0, True)


def test_a_submission_cannot_read_answers_write_results_or_reach_a_listener(service):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = {
            "answer": f"open('{service.root}/source/tests/002.ans').read()",
            "listing": f"os.listdir('{service.root}/source')",
            "results": f"open('{service.results}', 'w')",
            "rename": f"os.rename('{service.root}/results', '{service.root}/old')",
            "root": "os.setuid(0)",
            "watcher": "os.listdir(f'/proc/{os.getppid()}/fd')",
            "library": "open(os.environ['HOME'] + '/../../rulejudge/runtime/comparator.py', 'a')",
            "network": f"socket.create_connection({listener.getsockname()})",
        }
        tries = [f"try: {code}\nexcept PermissionError: print('{name}')\n" for name, code in attempts.items()]
        results = service.grade({"mine.py": "import os, socket\n" + "".join(tries)})
    assert practice_output(results).partition("Your output:")[2].split() == list(attempts)


def test_a_link_to_an_answer_is_not_followed(service):
    service.prepare({})
    (service.root / "submission/mine.py").symlink_to(service.root / "source/tests/002.ans")
    results = json.dumps(service.start())
    assert ("Nothing was run" in results, [piece for piece in secret_texts() if piece in results]) == (
        True,
        [],
    )


ECHO = "import os, sys\ntext = open('input.txt').read()\n"


@pytest.mark.parametrize(
    "leak",
    [
        "print(text, 'LEAK')",
        "raise ValueError('LEAK' + text.replace('\\n', ' '))",
        "sys.stderr.write('LEAK'); sys.exit(177)",
        "__import__('LEAK'.lower() + '_library')\nimport leak_library",
    ],
)
def test_nothing_that_a_program_does_on_a_secret_test_is_quoted(leak, service):
    service.grade({"mine.py": on_secret_tests(ECHO + leak)})
    results = service.results.read_text()
    assert json.loads(results)["score"] == 0
    assert [piece for piece in [*secret_texts(), "LEAK", "leak", "177"] if piece in results] == []


def test_the_practice_tests_run_first_so_a_file_cannot_carry_a_secret_to_them(service):
    with TemporaryDirectory(dir="/tmp") as shared:
        Path(shared).chmod(0o777)
        source = on_secret_tests(
            f"{ECHO}open('{shared}/kept', 'a').write(text)", otherwise=f"{ECHO}print(os.listdir('{shared}'))"
        )
        assert "Your output:\n  []" in practice_output(service.grade({"mine.py": source}))
        assert Path(shared, "kept").exists()


def test_a_program_that_ends_its_watcher_leaves_nothing_running(service):
    marker = f"left-by-{service.root.name}"
    source = textwrap.dedent(f"""
        import os, subprocess, sys
        command = [sys.executable, '-c', 'import time; time.sleep(60)', '{marker}']
        subprocess.Popen(command, start_new_session=True)
        os.kill(os.getppid(), 9)
    """)
    results = service.grade({"mine.py": source})
    assert (results["score"], "crash" in practice_output(results), processes_with(marker)) == (0, True, [])


def test_it_ends_in_time_and_keeps_the_points_so_far(service):
    source = on_secret_tests("import time; time.sleep(60)", first=PLAIN)
    service.prepare({"mine.py": source}, {"minutes=10": "minutes=0.1"})
    start = time.monotonic()
    results = service.start()
    assert time.monotonic() - start < 9, "one sleeping test alone would take 10 s"
    assert ("mark may be higher" in results["output"], results["tests"][0]["status"]) == (True, "passed")


def test_the_time_goes_to_the_tests_that_decide_the_mark():
    scoring = {"lost": Scoring(2, 50, True), "shared": Scoring(2, 50, False), "sample": Scoring(1, 0, True)}
    tests = {"1": "lost", "2": "lost", "3": "shared", "4": "shared", "5": "sample"}
    part = Part(ShippedQuestion(None), list(tests), ["5"], [], {})
    config = Config(10, Limits(), "either", [part], scoring, tests, wording_for("en"), [])
    findings, outputs = Findings(is_cut_short=True), []
    while name := next_test(config, findings):
        outputs.append(results_of(config, findings)["output"])
        findings.verdicts[name] = Verdict.TIME
    assert list(findings.verdicts) == ["5", "1", "3", "4", "2"]
    assert ["may be higher" in output for output in outputs] == [True] * 4 + [False]
    assert "could not change your mark" in outputs[-1]


def test_groups_are_run_whole_and_the_teacher_is_told_of_the_time(tmp_path):
    with quick_problem():
        package = rulejudge.export(course_pack().root, tmp_path / "a", "gradescope", timeout=1)
    order = re.findall(r"'\d{3}': '(\w+)'", (package.path / "grade.py").read_text())
    assert order == ["small"] * 3 + ["limits"] * 2 + ["sample"]
    assert any("allow about 4.2 s a test" in note for note in package.notes)


def test_a_wrong_output_of_a_fork_does_not_stand(service):
    source = f"import gc\nif gc.get_freeze_count(): print(1)\n{PLAIN}"
    assert service.grade({"mine.py": source})["score"] == 100


def test_an_endless_loop_is_given_up_after_as_many_tests_as_the_judge_gives_it(service):
    with TemporaryDirectory(dir="/tmp") as shared:
        Path(shared).chmod(0o777)
        source = f"import os\nos.mkdir(f'{shared}/{{os.getpid()}}')\nwhile True: pass"
        results = service.grade({"mine.py": source}, time_limit=1, memory_limit=64)
        # The first time-out of a fork is tried again in a fresh process.
        assert len(list(Path(shared).iterdir())) == 2 + 4
    assert (results["score"], results["output"]) == (0, "")
