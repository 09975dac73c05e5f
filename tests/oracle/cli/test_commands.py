import json

import pytest

from rulejudge.cli.main import COMMANDS
from tests.support import CASES, case, run


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(name):
    assert name in run("--help").stdout
    assert f"rulejudge {name} " in run(name, "--help").stdout.partition("Example")[2]


def test_solve_reads_a_file_or_standard_input():
    assert run("solve", CASES / "sample.in").stdout == case("sample.ans")
    assert run("solve", "--fast", stdin=case("sample.in").encode("utf-16")).stdout == case("sample.ans")


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        ("solve divergent.in", 3, "round 4"),
        ("solve absent.in", 2, "absent.in: No such file"),
        ("solve pack-v1", 2, "pack-v1: "),
        ("solve sample.in --digits 0", 2, "1 to 1000 digits"),
        ("solve sample.in --fast --digits 50", 2, "1 to 12 digits"),
        ("validate tied.in", 0, "tied.in: legal"),
        ("validate tied.in sample.in", 1, "sample.in: feature 2: s = 2"),
        ("validate sample.ans tied.in sample.in", 2, "tied.in: legal"),
        ("check sample.in sample.printed.out", 0, "accepted"),
        ("check sample.in sample.printed.out --tolerance 1e-4", 1, "wrong answer: the starting score"),
        ("check sample.in sample.ans --tolerance 0", 2, "tolerance must be"),
        ("check fragile.in sample.ans", 3, "no verdict"),
        ("explain tied.in", 0, "feature 0  error 0.125000000000  <- winner"),
        ("verify .", 2, "not a pack"),
        ("verify pack-v1", 1, "no test catches"),
        ("pack .", 2, "left as it is"),
        ("pack sample.in", 2, "cannot use sample.in"),
        ("pack new --tests 1000", 2, "1 to 999"),
    ],
)
def test_exit_statuses(monkeypatch, arguments, status, text):
    monkeypatch.chdir(CASES)
    result = run(*arguments.split())
    assert result.exit_code == status
    assert text in result.output


def test_json_reports(monkeypatch):
    monkeypatch.chdir(CASES)

    def report(*arguments):
        return json.loads(run(*arguments, "--json").stdout)

    assert [entry["legal"] for entry in report("validate", "tied.in", "sample.in")["inputs"]] == [True, False]
    assert report("check", "tied.in", "tied.other.out")["verdict"] == "accepted"
    assert report("explain", "sample.in")["steps"][2]["winner"] == "feature 3"
    assert report("verify", "pack-v1")["bounds"]["m = 10"] == ["003"]


def test_a_file_name_stays_text():
    assert "\x1b" not in run("solve", "\x1b[2J.in").output
