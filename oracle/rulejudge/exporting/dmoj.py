"""A problem's folder on a DMOJ judge, with a statement to paste into the site."""

from rulejudge.exporting import programs
from rulejudge.exporting.contents import Contents, Files
from rulejudge.exporting.markup import as_yaml, render


def lay_out(contents: Contents) -> Files:
    settings, statement = contents.settings, contents.statements[0]
    batches = [
        {
            "points": group.points,
            "batched": [
                {"in": f"tests/{test.name}.in", "out": f"tests/{test.name}.ans"} for test in group.tests
            ],
        }
        for group in contents.groups
    ]
    config = {
        "checker": {"name": "checker.py", "args": {"tolerance": f"{contents.pack.tolerance:f}"}},
        "test_cases": batches,
    }
    # The judge has no place for these: they are typed into the site's form.
    form = {
        "name": statement.title,
        "time_limit": settings.time_limit,
        "memory_limit": settings.memory_limit * 1024,
    }
    return {
        "init.yml": as_yaml(config),
        "site.yml": as_yaml(form),
        "statement.md": render("dmoj.md", statement=statement, samples=contents.samples),
        "checker.py": programs.dmoj_checker(),
        "validator.py": programs.validator(contents.pack),
        **contents.solution_files("solutions"),
        **contents.all_test_files(),
    }
