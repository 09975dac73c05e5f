"""The legacy Kattis problem package, and the parts that its two descendants keep."""

import uuid
from typing import Any

from rulejudge.exporting import programs
from rulejudge.exporting.contents import Contents, Files, Group
from rulejudge.exporting.markup import as_yaml, tex, tex_heading
from rulejudge.exporting.statements import Statement
from rulejudge.exporting.validator import validator
from rulejudge.runtime.files import sha256
from rulejudge.runtime.printable import printable

VALID, INVALID = 42, 43


def lay_out(contents: Contents) -> Files:
    files = legacy_files(contents, {"uuid": identity(contents)})
    for folder, group in group_folders(contents).items():
        files[f"{folder}/testdata.yaml"] = as_yaml({"input_validator_flags": f"--group {group.name}"})
        for test in group.tests:
            files |= contents.test_files(test, f"{folder}/{test.name}")
            files[f"{folder}/{test.name}.desc"] = printable(test.why) + "\n"
    return files


def legacy_files(contents: Contents, metadata: dict[str, Any]) -> Files:
    """All the files of a legacy package but the tests."""
    settings = contents.settings
    limits = {"validation": "custom", "limits": {"memory": settings.memory_limit}}
    return {
        "problem.yaml": as_yaml(
            {"name": contents.statements[0].title} | metadata | rights(contents) | limits
        ),
        ".timelimit": f"{settings.time_limit}\n",
        "output_validators/checker/checker.py": programs.python_checker(contents.pack, "kattis"),
        **shared_files(contents, "problem_statement"),
    }


def shared_files(contents: Contents, statement_folder: str) -> Files:
    return {
        **{f"{statement_folder}/problem.{each.language}.tex": _tex(each) for each in contents.statements},
        "input_validators/validator/validator.py": validator(
            contents.pack.question.input.FORMAT, VALID, INVALID
        ),
        **contents.solution_files("submissions"),
    }


def identity(contents: Contents) -> str:
    """The package's UUID.

    It is the same for every export of a pack, so that a judge takes a second upload as an update.
    """
    return str(
        uuid.uuid5(uuid.NAMESPACE_OID, contents.pack.manifest_sha256 or sha256(contents.pack.manifest()))
    )


def rights(contents: Contents) -> dict[str, str]:
    # Of the licences that allow any use at all, this one grants the least.
    return {"license": "permission", "rights_owner": contents.settings.author or "The problem setter"}


def group_folders(contents: Contents) -> dict[str, Group]:
    """The groups by folder. The folders are numbered, because judges take them in alphabetical order."""
    return {
        "data/sample" if group.is_sample else f"data/secret/{place:02}-{group.name}": group
        for place, group in enumerate(contents.groups)
    }


def _tex(statement: Statement) -> str:
    title = f"%% plainproblemname: {statement.title}\n\\problemname{{{tex_heading(statement.title)}}}\n"
    sections = [
        f"\\section*{{{tex_heading(heading)}}}\n\n{tex(markdown)}"
        for heading, markdown in statement.sections()
    ]
    return "\n".join([title, tex(statement.story), *sections])
