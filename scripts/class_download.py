"""Write a class's OneRule work as Moodle or Canvas gives it, in all its forms, with the sheet of grades."""

import csv
import io
import json
import zipfile
from collections.abc import Callable, Mapping
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import click

from rulejudge.define.example_solutions import example_solutions
from rulejudge.problems import find_problem
from rulejudge.runtime.files import write_atomically

SOLUTIONS = example_solutions(find_problem("onerule").folder)
RIGHT = SOLUTIONS["accepted/plain.py"]
REPORT = b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"
SIGMOID = "import math\n\n\ndef sigmoid(score):\n    return 1 / (1 + math.exp(-score))\n"
PROGRAMS = [
    (RIGHT, "accepted"),
    (SOLUTIONS["wrong_answer/reuses_features.py"], "wrong answer"),
    (RIGHT.replace(":.6f", ":.8f"), "accepted"),
    (SOLUTIONS["wrong_answer/mean_residual_leaf.py"], "wrong answer"),
    (RIGHT.replace("    h0 = ", "    assert m < 12, rows[:3]\n    h0 = "), "crash"),
    (RIGHT.replace(") / m\n", ")\n"), "accepted"),
    (RIGHT.replace("    h0 = ", '    print("Result:")\n    h0 = '), "bad format"),
]

Files = Mapping[str, str | bytes]


class Student(NamedTuple):
    name: str
    id: str
    late: bool
    form: str
    files: Files
    verdict: str
    """The verdict from a pack that catches the work's mistake, if it has one."""


def zipped(files: Files) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def notebook(*cells: str, suffix: str = ".py") -> str:
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": []} for cell in cells]
    prose = {"cell_type": "markdown", "source": ["# Boosting\n", "This is not code."]}
    metadata = {"language_info": {"file_extension": suffix}}
    return json.dumps({"nbformat": 4, "metadata": metadata, "cells": [prose, *code]})


def _two_files(code: str) -> Files:
    code = code.replace("1 / (1 + math.exp(-score))", "sigmoid(score)")
    return {
        "boost.py": code.replace("import sys\n", "import sys\n\nfrom maths import sigmoid\n"),
        "maths.py": SIGMOID,
    }


def _project(code: str) -> Files:
    files = {
        **{f"src/{name}": text for name, text in _two_files(code).items()},
        "tests/test_maths.py": "from src.maths import sigmoid\n\nassert sigmoid(0) == 0.5\n",
        "venv/pyvenv.cfg": "home = /usr/bin\n",
        "venv/bin/activate_this.py": "import sys\nsys.stdin\n",
        **{f"venv/lib/python3.11/site-packages/pip/part_{number}.py": "input()\n" for number in range(200)},
        ".idea/workspace.xml": "<project/>",
        "src/__pycache__/maths.cpython-311.pyc": b"\xa7\r\r\n",
        "src/output.txt": "0.405465\n",
        "report.pdf": REPORT,
    }
    litter = {"__MACOSX/homework/src/._boost.py": b"\0\5\26\7", "homework/.DS_Store": b"\0"}
    return {"homework.zip": zipped({f"homework/{name}": text for name, text in files.items()} | litter)}


def _cpp(code: str) -> Files:
    main = SOLUTIONS["accepted/plain.cpp"].replace("1 / (1 + exp(-h[j]))", "sigmoid(h[j])")
    body = (
        '#include <cmath>\n#include "maths.h"\ndouble sigmoid(double h) { return 1 / (1 + std::exp(-h)); }\n'
    )
    mark = code.splitlines()[-1].replace("#", "//")
    return {
        "main.cpp": f'#include "maths.h"\n{main}{mark}\n',
        "maths.h": "double sigmoid(double);\n",
        "maths.cpp": body,
    }


FORMS: dict[str, tuple[Callable[[str], Files], str | None]] = {
    "one file": (lambda code: {"solution.py": code}, None),
    "two files": (_two_files, None),
    "notebook": (
        lambda code: {"homework.ipynb": notebook("%matplotlib inline\n!pip install numpy", code)},
        None,
    ),
    "project in a zip": (_project, None),
    "text file": (lambda code: {"solution.py.txt": code.replace("\n", "\r\n").encode("utf-8-sig")}, None),
    "with a report": (lambda code: {"решение.py": code, "отчёт.pdf": REPORT, "plot.py": "print(1)\n"}, None),
    "zip in a zip": (lambda code: {"all.zip": zipped({"code.zip": zipped(_two_files(code))})}, None),
    "only a report": (lambda code: {"report.pdf": REPORT}, "not run"),
    "c++ in three files": (_cpp, "accepted"),
    "two versions": (lambda code: {"v1.py": code, "v2.py": f"{code}# Again.\n"}, "not run"),
    "copied": (lambda code: {"mine.py": RIGHT}, "accepted"),
    "syntax error": (lambda code: {"main.py": code.replace("def main():", "def main()")}, "compile error"),
    "missing library": (lambda code: {"main.py": f"import a_library_of_mine\n{code}"}, "jury failure"),
}
"""The forms of work: each makes files of a program, and some have a verdict whatever the program is."""


def make_class(size: int) -> list[Student]:
    """Return `size` students, who take the forms and programs in turn.

    The numbers of forms and programs share no factor, so every pair occurs in a large class.
    """
    students = []
    for number, form, (code, verdict) in zip(range(1, size + 1), cycle(FORMS), cycle(PROGRAMS)):
        make, fixed = FORMS[form]
        name = f"{'Студент' if number % 6 == 0 else 'Student'} {number:02}"
        files = make(f"{code}# Work number {number}.\n")
        students.append(Student(name, str(4100 + number), number % 5 == 0, form, files, fixed or verdict))
    return students


def download_files(students: list[Student], system: str) -> Files:
    files = {}
    for student in students:
        for place, (name, content) in enumerate(student.files.items()):
            late, short = "_LATE" * student.late, student.name.lower().replace(" ", "")
            prefix = {
                "moodle": f"{student.name}_{student.id}_assignsubmission_file/",
                "moodle-flat": f"{student.name}_{student.id}_assignsubmission_file_",
                "canvas": f"{short}{late}_{student.id}_9{student.id}{place}_",
                "folders": f"{student.name}/",
            }[system]
            files[prefix + name] = content
    return files


def worksheet(students: list[Student], system: str, maximum: str = "20.00") -> str:
    """Return the sheet of grades as CSV. It has one more student, who handed nothing in."""
    people = [*((each.name, each.id) for each in students), ("Student Absent", "4100")]
    if system == "canvas":
        rows = [
            ["Student", "ID", "SIS Login ID", "Section", "Boosting (7301)", "Current Score"],
            ["    Points Possible", "", "", "", maximum, "(read only)"],
            *([name, number, f"s{number}", "ML 101", "", "0.00"] for name, number in people),
        ]
    else:
        dates = ["Last modified (submission)", "Last modified (grade)", "Feedback comments"]
        rows = [
            ["Identifier", "Full name", "Status", "Grade", "Maximum Grade", "Grade can be changed", *dates],
            *(
                [
                    f"Participant {number}",
                    name,
                    "Submitted",
                    "",
                    maximum,
                    "Yes",
                    "Monday, 2 March, 9:15",
                    "-",
                    "",
                ]
                for name, number in people
            ),
        ]
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def write_download(path: Path, students: list[Student], system: str = "moodle") -> Path:
    """Write the class's download: a zip where the name ends in ".zip", and otherwise a folder."""
    files = download_files(students, system)
    for name, content in ({"": zipped(files)} if path.suffix == ".zip" else files).items():
        write_atomically(path / name, content.encode() if isinstance(content, str) else content)
    return path


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--students", default=80, show_default=True)
@click.option("--system", type=click.Choice(["moodle", "moodle-flat", "canvas", "folders"]), default="moodle")
def main(folder: Path, students: int, system: str) -> None:
    if folder.exists():
        raise click.UsageError(f"{folder} exists already")
    people = make_class(students)
    write_download(folder / "submissions.zip", people, system)
    write_atomically(folder / "grades.csv", worksheet(people, system).encode("utf-8-sig"))
    click.echo(f"wrote submissions.zip and grades.csv in {folder}")


if __name__ == "__main__":
    main()
