import threading

import pytest

from rulejudge.answers import reference_seconds
from rulejudge.cli import display, solve, waiting
from tests.support import case, run


def table(m, n, *header):
    rows = (" ".join([str(row % 3)] * n + [str(row % 2)]) + "\n" for row in range(m))
    return " ".join(map(str, [m, n, *header])) + "\n" + "".join(rows)


@pytest.mark.parametrize(("m", "options"), [(20_000, []), (1750, ["--digits", 1000])])
def test_a_long_wait_is_announced_before_it_starts(monkeypatch, m, options):
    def interrupted(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(solve, "solve", interrupted)
    first, last = run("solve", *options, stdin=table(m, 60, 60)).stderr.splitlines()
    assert (first.startswith("the reference will need about"), last) == (True, "interrupted")


def test_a_short_wait_is_silent_and_trees_have_a_guess_too():
    assert run("solve", stdin=case("sample.in")).stderr == ""
    assert reference_seconds(table(20_000, 20, 100, 4), "trees") > 60


@pytest.mark.parametrize("showing", [waiting.showing_time, display.showing_progress])
def test_one_long_step_is_not_silent_in_a_log(monkeypatch, capsys, showing):
    for module in (waiting, display):
        monkeypatch.setattr(module, "SECONDS_BETWEEN_NOTES", 0.01)
    with showing("working"):
        while not (lines := capsys.readouterr().err):
            threading.Event().wait(0.01)
    assert lines.startswith("working: ")
