"""Functions that put bytes through a parser, and check what it makes of them."""

import io
import warnings
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import class_download
import rulejudge
from rulejudge.define.problem import Problem
from rulejudge.define.questions import Question
from rulejudge.grading.worksheet import match_rows
from rulejudge.packs.layouts import read_set
from rulejudge.packs.manifest import MANIFEST
from rulejudge.packs.opening import read_manifest
from rulejudge.problems.from_file import derive
from rulejudge.running.languages import load_languages
from rulejudge.running.sources import read_source
from rulejudge.runtime.answer import Answer
from rulejudge.runtime.building.sources import Source
from rulejudge.runtime.files import Reader, decode
from rulejudge.runtime.functions.definitions import defined_names
from rulejudge.runtime.functions.results import result_text
from rulejudge.runtime.functions.slicing import needed_steps
from rulejudge.runtime.functions.statements import StatementReader
from rulejudge.runtime.ipython_code import needs_ipython, with_magics_restored
from rulejudge.runtime.java import java_names
from rulejudge.runtime.notebooks import notebook_files
from rulejudge.schema import validator
from rulejudge.submissions.assemble import assemble
from rulejudge.submissions.downloads import Owner
from rulejudge.submissions.find import Submission, find_submissions
from rulejudge.submissions.worksheet_parser import read_worksheet

LANGUAGES = load_languages()


def read_result(question: Question[Any], given: bytes, answer: Answer, data: bytes) -> None:
    question.compare(data, answer, given)
    question.comparator.read_output(data)
    result_text(data)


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
    """Read a notebook in short chunks, which cut the text at every kind of place."""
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
    """Assemble a zipped project once for each of several entries. Each line is a file's name and its text."""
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
    """Check that whatever the exported validator takes is legal to the lenient parser too."""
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
