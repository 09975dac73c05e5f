"""The manual's examples work on the real defaults and print what it shows, and its links lead somewhere.

A `sh` block is commands, which exit with 0 unless a comment says otherwise. A `console` block also has some
lines of their output, in which `...` stands for anything. A page's `python` blocks are one script, except
that one with a title is that file.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from class_download import make_class, worksheet, write_download
from example_programs import example_folder
from tests.support import CASES, ROOT

README, DOCS = ROOT / "README.md", ROOT / "docs"
MANUAL = sorted(DOCS.glob("*.md"))
PAGES = [README, *sorted(DOCS.rglob("*.md"))]
FIRST_PAGES = [README, DOCS / "tutorial.md"]
"""The other pages use the packs that these build."""
BLOCK = re.compile(r'^ *```(\w+)(?: title="(.+?)")?\n(.*?)^ *```', re.MULTILINE | re.DOTALL)
SOLUTIONS = example_folder("onerule")
MOST_WORDS = 13_000


def name_of(page):
    return str(page.relative_to(ROOT))


def examples(page):
    found = BLOCK.findall(page.read_text())
    return [
        (kind, title, textwrap.dedent(text))
        for kind, title, text in found
        if kind in ("sh", "console", "python")
    ]


def run(command, folder, cache):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "XDG_CACHE_HOME": str(cache)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def check_command(line, shown, folder, cache):
    result = run(["sh", "-c", line], folder, cache)
    stated = re.search(r"# exit (\d)", line)
    assert result.returncode == (int(stated[1]) if stated else 0), f"{line}\n{result.stderr}"
    assert "Traceback" not in result.stderr, line
    printed = iter(result.stdout.splitlines())
    for each in filter(None, shown):
        pattern = ".*".join(map(re.escape, re.split(r" *\.\.\. *", each)))
        assert any(re.fullmatch(pattern, found) for found in printed), f"{each}\n{result.stdout}"


def fill_in_starter(starter, answers, path):
    """Put the definitions into the notebook's empty answers, in order, as a student does."""
    notebook = json.loads(starter.read_text())
    empty = [cell for cell in notebook["cells"] if "raise NotImplementedError" in "".join(cell["source"])]
    for cell, answer in zip(empty, answers.split("\n\n\n"), strict=True):
        cell["source"] = answer
    path.write_text(json.dumps(notebook))


def follow(page, folder, cache):
    """Do what the page does, in the folder."""
    script = ""
    for kind, title, text in examples(page):
        if kind == "sh":
            for line in text.splitlines():
                check_command(line, [], folder, cache)
        elif kind == "console":
            for command in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                line, *shown = command.splitlines()
                check_command(line, shown, folder, cache)
        elif title.endswith(".ipynb"):
            fill_in_starter(folder / "handout/scores.ipynb", text, folder / title)
        elif title:
            (folder / title).write_text(text)
        else:
            script += text
    result = run([sys.executable, "-c", script], folder, cache)
    assert result.returncode == 0, result.stderr


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def teachers_folder(tmp_path_factory, cache):
    """The files that the manual speaks of, after its reader has followed the first pages."""
    if not (shutil.which("bwrap") and shutil.which("g++")):
        pytest.skip("needs bubblewrap and g++")
    folder = tmp_path_factory.mktemp("teacher")
    shutil.copy(SOLUTIONS / "accepted/plain.py", folder / "mine.py")
    shutil.copy(SOLUTIONS / "wrong_answer/reuses_features.py", folder / "wrong.py")
    shutil.copy(CASES / "fragile.in", folder)
    write_download(folder / "submissions.zip", make_class(2))
    (folder / "grades.csv").write_text(worksheet(make_class(2), "moodle"))
    for page in FIRST_PAGES:
        follow(page, folder, cache)
    shutil.copy(folder / "course/tests/002.in", folder / "test.in")
    (folder / "last-year").mkdir()
    shutil.copy(folder / "test.in", folder / "last-year/01.in")
    shutil.copy(CASES / "tied.in", folder / "last-year/02.in")
    return folder


@pytest.mark.slow
def test_the_tutorial_ends_with_a_graded_notebook(teachers_folder):
    assert "Mark: 3 of 5" in (teachers_folder / "pages/mine.ipynb.html").read_text()


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page) and page not in FIRST_PAGES], ids=name_of
)
@pytest.mark.slow
def test_examples(page, teachers_folder, cache, tmp_path):
    follow(page, shutil.copytree(teachers_folder, tmp_path / "teacher"), cache)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", page.read_text()), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link within the project."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text()))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("examples/*/README.md")], ids=name_of)
def test_links(page):
    assert [path for path, _ in links(page) if not path.exists()] == []
    assert [(path, anchor) for path, anchor in links(page) if anchor and anchor not in anchors(path)] == []


def test_every_page_is_listed():
    listed = {path for index in (README, DOCS / "internals/architecture.md") for path, _ in links(index)}
    assert [name_of(page) for page in PAGES[1:] if page not in listed] == []


def test_the_manual_is_short_and_cites_nothing_that_the_wheel_lacks():
    assert sum(len(page.read_text().split()) for page in MANUAL) <= MOST_WORDS
    assert [page.name for page in MANUAL if re.search(r"scripts/|tests/cases", page.read_text())] == []
