"""The students' handout: the statement, the practice tests, a script that runs them, and any starter."""

from collections.abc import Sequence

from rulejudge.define.questions import SAMPLE_GROUP
from rulejudge.exporting import starter
from rulejudge.exporting.assignment import load_assignment
from rulejudge.exporting.contents import Contents, Files
from rulejudge.exporting.library import library, portable_languages
from rulejudge.exporting.markup import render
from rulejudge.exporting.write import Script
from rulejudge.packs.practice import practice_pool
from rulejudge.reports.translations import wording_for
from rulejudge.runtime.answer import Test
from rulejudge.runtime.building.work import HANDOUT_FOLDER
from rulejudge.runtime.handout.config import CONFIG_FILE, HandoutConfig
from rulejudge.workers import local_processes


def lay_out(contents: Contents) -> Files:
    with local_processes() as workers:
        pool = practice_pool(contents.pack, workers)
    to_read = _function_files if contents.pack.problem.calls else _program_files
    return {
        **to_read(contents, pool),
        "check.py": Script(render("check.txt", folder=HANDOUT_FOLDER, say=wording_for(contents.language))),
        **checking_files(contents, pool),
    }


def _program_files(contents: Contents, pool: Sequence[Test]) -> Files:
    statement = contents.statements[0]
    samples = [(test.input.decode(), test.answer.decode()) for test in pool if test.group == SAMPLE_GROUP]
    return {
        "README.txt": render(f"handout.{contents.language}.txt", title=statement.title, tests=pool),
        "statement.html": render("problem.html", statement=statement, samples=samples),
    }


def _function_files(contents: Contents, pool: Sequence[Test]) -> Files:
    problem, language = contents.pack.problem, contents.language
    assignment = load_assignment(contents.pack, language, contents.settings)
    name, (module, notebook) = starter.starter_name(problem), starter.starter_files(problem)
    practice = {CONFIG_FILE: _config(contents, pool), **test_files("tests", pool)}
    return {
        "README.txt": render(f"functions.{language}.txt", assignment=assignment, name=name, tests=pool),
        "statement.html": render("problem.html", statement=assignment, samples=[]),
        module: starter.module_text(assignment),
        notebook: starter.notebook_text(assignment, practice),
    }


def checking_files(contents: Contents, tests: Sequence[Test]) -> Files:
    """Some tests, and all that running a solution on them needs."""
    own = {CONFIG_FILE: _config(contents, tests), **library("runtime")}
    return {**{f"{HANDOUT_FOLDER}/{name}": text for name, text in own.items()}, **test_files("tests", tests)}


def test_files(folder: str, tests: Sequence[Test]) -> Files:
    inputs: Files = {f"{folder}/{test.name}.in": test.input.decode() for test in tests}
    answers: Files = {f"{folder}/{test.name}.ans": test.answer.decode() for test in tests}
    return (
        inputs | answers | {f"{folder}/{test.name}.json": test.types.decode() for test in tests if test.types}
    )


def _config(contents: Contents, tests: Sequence[Test]) -> str:
    settings = contents.settings
    return HandoutConfig(
        {test.name: test.group for test in tests},
        contents.questions,
        settings.time_limit,
        settings.memory_limit,
        settings.files,
        portable_languages(),
        wording_for(contents.language),
    ).to_json()
