"""Every parser to fuzz, each with a valid file to start from."""

import io
import zipfile
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import NamedTuple

import class_download
import rulejudge
from example_programs import EXAMPLES
from fuzzing.readers import (
    read_described,
    read_download,
    read_functions,
    read_input,
    read_languages,
    read_names,
    read_notebook,
    read_pack,
    read_problem_file,
    read_project,
    read_result,
    read_script,
    read_sheet,
    read_strictly,
    read_zip,
    scan_source,
)
from fuzzing.samples import (
    CELL,
    DESCRIPTIONS,
    FUNCTION_PROBLEM,
    FUNCTIONS,
    PROJECT,
    STRUCTURED_PROBLEM,
    TRACEBACK,
    WRITTEN_RESULT,
)
from rulejudge.arithmetic.digits import DEFAULT_TOLERANCE
from rulejudge.arithmetic.numbers import Arithmetic
from rulejudge.define.literals import encode_written_result
from rulejudge.define.output import Output, output_words
from rulejudge.define.wrappers import unordered, up_to_renaming, up_to_sign
from rulejudge.packs.manifest import Pack, PackTest
from rulejudge.problems import PROBLEMS, find_problem, find_question
from rulejudge.problems.from_file import derive
from rulejudge.running.languages import BUILT_IN
from rulejudge.running.sources import read_source
from rulejudge.running.verdicts import traceback_of
from rulejudge.runtime.answer import Answer
from rulejudge.runtime.comparator import Comparator
from rulejudge.runtime.files import decode
from rulejudge.runtime.functions.faults import FailedStatement, Fault, Place, fault_in
from rulejudge.runtime.ipython_code import COLAB_NOTE
from rulejudge.runtime.tolerance import Tolerance

SLOW_SECONDS = 2


class Target(NamedTuple):
    name: str
    start: bytes
    read: Callable[[bytes], object]
    most_seconds: float = SLOW_SECONDS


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
