"""A fork of the server behaves as a fresh process does."""

import pytest

from example_programs import example_folder
from rulejudge.problems import PROBLEMS
from rulejudge.running.settings import Limits
from rulejudge.running.verdicts import Verdict
from tests.programs import needs, runner_for, write

pytestmark = needs("bwrap")


@pytest.fixture
def forking(tmp_path):
    return lambda text, **conditions: runner_for(write(tmp_path / "a.py", text), forking=True, **conditions)


def is_fork(run):
    return run.import_seconds is not None


@pytest.mark.slow
@pytest.mark.parametrize("problem", PROBLEMS)
def test_every_example_prints_the_same_both_ways(problem, small_pack_of):
    inputs = [path.read_bytes() for path in small_pack_of(problem).glob("tests/*.in")]
    for path in example_folder(problem).glob("*/*.py"):
        with runner_for(path, forking=True) as runner:
            for given in inputs:
                fork, fresh = runner.run(given), runner.run(given, fresh=True)
                assert fork[:3] == fresh[:3], path
                assert is_fork(fork) or fork.fault, path


@pytest.mark.parametrize(
    "text",
    [
        "import os, sys; print(sys.argv, sys.path, __file__, sorted(os.environ.items()), sorted(globals()))",
        "import collections, os; print(hasattr(collections, 'abc'), os.getppid())",
        "import os; print(os.listdir('/proc/self/fd'))",
        "import json\ndef f(n):\n    try: return f(n + 1)\n    except RecursionError: return n\nprint(f(0))",
        "from sys import stdin, stdout; stdout.write(stdin.read())",
        "import json\nunclosed = open('output.txt', 'w')\ndef f(): unclosed.write('7')\nf()",
        "import json\nclass Last:\n    def __del__(self): print(7)\nlast = Last()",
        "import json, sys; sys.stdout = open('output.txt', 'w'); print(7)",
        "import atexit, threading; atexit.register(print, 2); threading.Timer(0.05, print, [1]).start()",
        "import multiprocessing as m\ndef f(x): return x\n"
        "with m.get_context('fork').Pool(1) as p: print(p.map(f, [7]))",
    ],
)
def test_a_program_cannot_tell_by_ordinary_means(forking, text):
    with forking(text) as runner:
        fork, fresh = runner.run(b"7"), runner.run(b"7", fresh=True)
    assert (is_fork(fork), is_fork(fresh)) == (True, False)
    assert fork.output == fresh.output != b""


@pytest.mark.parametrize("ending", ["raise SystemExit(3)", "exit('no')", "1 / 0", "raise KeyboardInterrupt"])
def test_a_bad_ending_after_the_output_is_still_a_crash(forking, ending):
    with forking(f"import json\nprint(7)\n{ending}") as runner:
        assert runner.run(b"").fault is Verdict.CRASH


@pytest.mark.parametrize("sandbox", [True, False])
def test_nothing_carries_over_and_generators_are_reseeded(forking, sandbox):
    text = """
        import random, numpy.random
        print(hasattr(numpy, "note"), random.random(), numpy.random.random())
        numpy.note = 1
    """
    with forking(text, sandbox=sandbox) as runner:
        runs = [runner.run(b"") for _ in range(3)]
    assert all(map(is_fork, runs))
    assert [len(set(column)) for column in zip(*(run.output.split() for run in runs), strict=True)] == [
        1,
        3,
        3,
    ]
    assert all(run.cpu_seconds > run.import_seconds > 0.02 for run in runs)


def test_imports_count_towards_the_time_limit(forking):
    # A fork's own clock starts from 0, so only the time of the import takes it past the limit.
    text = "import numpy, time\nend = time.process_time() + 0.48\nwhile time.process_time() < end: pass"
    with forking(text, limits=Limits(seconds=0.5)) as runner:
        assert runner.run(b"").fault is Verdict.TIME


@pytest.mark.parametrize(
    "text",
    [
        "import main\nprint(__name__, input() if __name__ == 'main' else '')",
        "import os\nos.environ['TZ'] = 'UTC-3'\nimport time, sys\nprint('json' in sys.modules)\nimport json",
        "import this",
    ],
)
def test_only_harmless_leading_imports_are_preloaded(forking, text):
    with forking(text) as runner:
        assert runner.run(b"7").output == runner.run(b"7", fresh=True).output != b""


@pytest.mark.parametrize("number", ["SIGSTOP", "SIGKILL"])
def test_the_server_is_out_of_a_forks_reach_or_is_replaced(forking, number):
    text = f"""
        import contextlib, os, signal
        others = [pid for pid in os.listdir("/proc") if pid.isdigit() and int(pid) not in (1, os.getpid())]
        print(any(os.path.exists(f"/proc/{{pid}}/fd/0") for pid in others))
        for pid in others:
            with contextlib.suppress(ProcessLookupError):  # The fork's first parent may just have ended.
                os.kill(int(pid), signal.{number})
    """
    with forking(text) as runner:
        runs = [runner.run(b"") for _ in range(3)]
    assert [run[:3] for run in runs] == [(None, "", b"False\n")] * 3
    assert is_fork(runs[0]) and is_fork(runs[2])


@pytest.mark.parametrize(
    ("crash", "is_repeated"),
    [("[][int(input())]", False), ("raise MemoryError", True), ("raise OSError(input())", True)],
)
def test_only_a_bug_that_a_fresh_process_has_shown_is_not_run_again(forking, crash, is_repeated):
    with forking(f"import json\n{crash}") as runner:
        first, second = runner.run(b"1"), runner.run(b"22")
    assert first.fault is second.fault is not None
    assert (is_fork(first), is_fork(second)) == (False, not is_repeated)


def test_another_bug_is_confirmed_too(forking):
    with forking("import json\nif input() == '1':\n    [][0]\n{}[0]") as runner:
        assert [is_fork(runner.run(given)) for given in (b"1", b"2", b"2")] == [False, False, True]
