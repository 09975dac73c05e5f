"""Notebooks and exported scripts run as Jupyter runs them."""

import json
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulejudge
from class_download import notebook, zipped
from rulejudge.running.languages import load_languages
from rulejudge.running.programs import Runner, build
from rulejudge.running.settings import Settings
from rulejudge.running.toolchains import JuryError
from rulejudge.runtime.errors import CompileError, InputError
from rulejudge.runtime.notebooks import notebook_files
from rulejudge.submissions.assemble import read_work
from tests.notebooks import ALONE, COLAB, NOTE, READ, TWICE, WORKS
from tests.oracle.define.files import short_searches
from tests.programs import needs, write
from tests.support import CASES

pytestmark = needs("bwrap")
LANGUAGES = load_languages()
NOTEBOOKS = CASES / "notebooks"


@pytest.fixture
def runner(tmp_path):
    def opened(files, languages=LANGUAGES):
        (tmp_path / "work.zip").write_bytes(zipped(files))
        return Runner(
            build(read_work(tmp_path / "work.zip", languages), Settings()), Settings(), forking=True
        )

    return opened


@pytest.mark.slow
@pytest.mark.parametrize("name", WORKS)
def test_only_the_answer_is_printed_by_a_fork_and_by_a_fresh_process(runner, name):
    with runner(WORKS[name]) as running:
        fork, fresh = running.run(b"21\n"), running.run(b"21\n", fresh=True)
    assert [(run.traceback, run.output.strip()) for run in (fork, fresh)] == [("", b"42")] * 2
    assert fork.import_seconds is not None


def test_the_fork_server_makes_the_imports_that_follow_magics(runner):
    cells = [
        "%%capture\n!pip install numpy\nprint(1)",
        "from google.colab import drive\nimport sys\n%time print('numpy' in sys.modules)",
        "%%time\nimport numpy",
    ]
    with runner({"a.ipynb": notebook(*cells)}) as running:
        assert [running.run(b"", fresh).output for fresh in (False, True)] == [b"True\n", b"False\n"]


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"a.ipynb": notebook("!ls", "", "\n# Why.\nx = 1\n!ls\nx / 0")}, "code cell 3, line 5"),
        ({"a.ipynb": notebook("%%time\n\ndef f():\n    1 / 0", "f()")}, "code cell 1, line 4"),
        ({"a.ipynb": notebook("pass", "x = 0\n%time 1 / x", "print(1)")}, "code cell 2, line 2"),
        ({"a.ipynb": notebook("%%capture\n\ndef f():\n    1 / 0", "f()")}, "code cell 1, line 4"),
        ({"a.ipynb": notebook("%%capture\nx = 1 / 0", "x")}, "code cell 1, line 2"),
        ({"a.ipynb": notebook("import b\nb.twice(None)"), "b.py": TWICE}, "line 2 of b.py"),
        (
            {"a.ipynb": notebook("%run b.ipynb"), "b.ipynb": notebook("1", "1 / 0")},
            "code cell 2 of b.ipynb, line 1",
        ),
        ({"a.py": f"{COLAB}x = 0\n\n{NOTE}# %%time\n# \n# 1 / x\n"}, "line 12"),
        pytest.param(
            {"a.ipynb": notebook("1", "x <- 1\nstop('no')", suffix=".r")},
            "code cell 2, line 2",
            marks=needs("Rscript"),
        ),
        pytest.param(
            {"a.ipynb": notebook("1", "x <- 1\n)", suffix=".r")},
            "code cell 2, line 2",
            marks=needs("Rscript"),
        ),
    ],
)
def test_an_error_names_its_place_and_ends_the_run(runner, files, place):
    with runner(files) as running:
        run = running.run(b"")
    assert (run.fault, run.output, "IPython" in run.traceback) == ("crash", b"", False)
    assert run.message.endswith(f"({place})")


def test_a_syntax_error_is_a_compile_error_with_its_cell(runner):
    with pytest.raises(CompileError, match=r"SyntaxError: .* \(code cell 2, line 3\)"):
        runner({"a.ipynb": notebook(READ, "%time 1\n\nif x\n    pass")})


@pytest.mark.parametrize(
    "files",
    [
        {"a.ipynb": notebook("%%capture\nimport absent_library", "absent_library.f()")},
        {"a.py": "get_ipython().run_cell_magic('time', '', 'x = 1\\nimport absent_library')"},
    ],
)
def test_a_missing_library_is_not_the_students_fault(runner, files):
    with runner(files) as running, pytest.raises(JuryError, match="absent_library is not installed"):
        running.run(b"")


def test_nor_is_a_missing_ipython(runner, tmp_path):
    table = write(
        tmp_path / "a.toml", '[bare]\nsuffixes = [".py"]\ncompile = "true"\nrun = "{python} -S {source}"'
    )
    with pytest.raises(JuryError, match="needs IPython"):
        runner({"a.ipynb": notebook(ALONE)}, load_languages(table))


@pytest.mark.parametrize(
    ("metadata", "suffix"),
    [
        ({}, ".py"),
        ({"kernelspec": {"name": "conda-env-ml-py", "language": "python3"}}, ".py"),
        ({"kernelspec": {"name": "ir"}, "language_info": {"name": "python", "file_extension": ".py"}}, ".r"),
        ({"language_info": {"name": "R"}}, ".r"),
        ({"kernelspec": {"name": "xcpp17", "language": "C++17"}}, ".cpp"),
        (
            {
                "kernelspec": {"language": "julia"},
                "language_info": {"name": "julia", "file_extension": ".jl"},
            },
            ".jl",
        ),
        (
            {
                "kernelspec": {"language": "julia"},
                "language_info": {"name": "python", "file_extension": ".py"},
            },
            ".julia",
        ),
    ],
)
def test_the_kernel_decides_the_language(metadata, suffix):
    text = json.dumps({"metadata": metadata, "cells": []})
    assert list(notebook_files("a.ipynb", iter([text.encode()]))) == [f"a.ipynb{suffix}"]


def test_a_kernel_of_an_unknown_language_is_not_run(runner):
    with pytest.raises(InputError, match=r"a\.ipynb has a kernel for \.jl files"):
        runner({"a.ipynb": notebook("println(1)", suffix=".jl")})


TRICKY = st.text('\\"[]{}\nяa', max_size=8)
JSON = st.recursive(
    TRICKY, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TRICKY, inner, max_size=3)
)


@given(
    st.lists(TRICKY, max_size=3), st.dictionaries(TRICKY, JSON, max_size=3), st.integers(2, 9), st.booleans()
)
def test_the_code_is_the_same_whatever_the_outputs_and_the_chunks(source, output, size, is_ascii):
    cell = {"outputs": [output], "cell_type": "code", "source": source}
    record = {"cells": [cell, cell], "metadata": {"widgets": output, "language_info": {"name": "go"}}}
    data = json.dumps(record, ensure_ascii=is_ascii).encode()
    chunks = (data[start : start + size] for start in range(0, len(data), size))
    code = "".join(source).removesuffix("\n") + "\n"
    assert notebook_files("a", chunks) == {"a.go": 2 * code.encode()}


def test_stored_outputs_cost_no_memory(tmp_path):
    before, after = notebook(ALONE).split('"outputs": []')
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        lines = '"step 1\\n", ' * 1_000_000
        archive.writestr("a.ipynb", f'{before}"outputs": [{{"text": [{lines}"{"x" * 10**7}"]}}]{after}')
    tracemalloc.start()
    source = read_work(tmp_path / "a.zip", LANGUAGES)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (source.content.endswith(ALONE.encode()), peak < 4 * 2**20) == (True, True)


@pytest.mark.slow
@needs("Rscript")
@pytest.mark.parametrize("form", ["plain folder", "named", "per folder", "download"])
def test_every_right_case_is_accepted_however_it_is_given(tmp_path, threads, form):
    with short_searches():
        pack = rulejudge.pack(tmp_path / "pack", NOTEBOOKS / "centre.py", seed=1, tests=2, **threads).pack
    files = [path for path in sorted(NOTEBOOKS.rglob("*.*")) if path.name != "centre.py"]
    places = {"per folder": "{number}/{name}", "download": "A_{number}_assignsubmission_file/{name}"}
    paths = [
        write(
            tmp_path / "class" / places.get(form, "{number}-{name}").format(number=number, name=path.name),
            path.read_text(),
        )
        for number, path in enumerate(files, start=10)
    ]
    given = paths if form == "named" else tmp_path / "class"
    grades = rulejudge.judge(pack.root, given, per_folder=form == "per folder", **threads).grades
    failed = {
        path.stem: grade.message for path, grade in zip(files, grades, strict=True) if grade.points != 100
    }
    assert list(failed) == ["typo_in_third_cell"]
    assert failed["typo_in_third_cell"].endswith("(code cell 3, line 1)")


def test_a_notebook_serves_wherever_a_solution_is_named(tmp_path, threads):
    mine = write(tmp_path / "right/a.ipynb", (NOTEBOOKS / "captured.ipynb").read_text())
    with short_searches():
        built = rulejudge.pack(
            tmp_path / "pack", NOTEBOOKS / "centre.py", tests=2, accepted=mine.parent, **threads
        )
    assert rulejudge.tolerance(built.pack.root, submission=mine, **threads).submission.passes
    assert rulejudge.stress(mine, NOTEBOOKS / "centre.py", tests=5, **threads).failure is None
