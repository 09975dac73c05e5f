"""Each way of misbehaving ends in its verdict. Every program here also stops by itself."""

import os
import subprocess
import sys
import uuid

import pytest

from rulejudge.running.settings import Channel, Limits
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.errors import RulejudgeError
from tests.programs import needs, processes_with, run_file, write

TIGHT = Limits(seconds=0.5, memory_mb=100, output_mb=1)
ROOMY = Limits(memory_mb=100, output_mb=1)
SPIN = "import time\nwhile time.process_time() < {}: pass\n"

both_ways = pytest.mark.parametrize("sandbox", [pytest.param(True, marks=needs("bwrap")), False])


@pytest.fixture
def run(tmp_path):
    """A fork is tried first, as in `judge`; whatever fails there runs in a fresh process too."""
    return lambda text, given=b"", **conditions: run_file(
        write(tmp_path / "a.py", text), given, forking=True, **conditions
    )


@both_ways
def test_a_loop_is_stopped_at_the_limit(run, sandbox):
    result = run(SPIN.format(20), limits=TIGHT, sandbox=sandbox)
    assert result.fault is Verdict.TIME
    assert 0.5 < result.cpu_seconds < 2


@pytest.mark.slow
@both_ways
def test_a_sleeper_is_stopped(run, sandbox):
    result = run("import time; time.sleep(50)", limits=TIGHT, sandbox=sandbox)
    assert (result.fault, "slept" in result.message) == (Verdict.TIME, True)


@both_ways
def test_the_time_of_children_counts(run, sandbox):
    result = run("import os\nos.fork() and os.wait()\n" + SPIN.format(0.4), limits=TIGHT, sandbox=sandbox)
    assert result.fault is Verdict.TIME


@both_ways
def test_children_left_behind_are_ended(run, sandbox):
    marker = f"20.{uuid.uuid4().int % 10**12}"
    text = f"""
        import subprocess
        for _ in range(20):
            subprocess.Popen(["sleep", "{marker}"], start_new_session=True)
        print("done")
    """
    result = run(text, sandbox=sandbox)
    assert (result.fault, result.output) == (None, b"done\n")
    assert not processes_with(marker)


@needs("bwrap")
def test_too_many_children_are_a_crash(run):
    marker = f"20.{uuid.uuid4().int % 10**12}"
    result = run(
        f"import subprocess\n[subprocess.Popen(['sleep', '{marker}']) for _ in range(300)][0].wait()"
    )
    assert (result.fault, "processes" in result.message) == (Verdict.CRASH, True)
    assert not processes_with(marker)


@needs("bwrap")
@pytest.mark.parametrize(
    ("text", "verdict", "words"),
    [
        ("for _ in range(10**4): print('x' * 999)", Verdict.OUTPUT, "1 MB"),
        ("open('output.txt', 'w').write('x' * 10**7)", Verdict.OUTPUT, "1 MB"),
        ("import os\ntry: os.write(1, b'x' * 10**7)\nfinally: os._exit(0)", Verdict.OUTPUT, "1 MB"),
        ("kept = [b'x' * 10**6 + bytes(i) for i in range(300)]", Verdict.MEMORY, "100 MB"),
        ("bytearray(2**60)", Verdict.MEMORY, "MemoryError"),
        (
            "import os, time\nos.fork(); os.fork()\nkept = b'x' * 40 * 2**20\ntime.sleep(5)",
            Verdict.MEMORY,
            "100 MB",
        ),
        (
            "import time\nfor i in range(150): open(f'{i}', 'w').write('x' * 10**6)\ntime.sleep(5)",
            Verdict.MEMORY,
            "100 MB",
        ),
        (
            "import time\nfor i in range(150): open(f'/tmp/{i}', 'w').write('x' * 10**6)\ntime.sleep(5)",
            Verdict.MEMORY,
            "100 MB",
        ),
        ("import os; os.memfd_create('hoard')", Verdict.CRASH, "Function not implemented"),
        ("[][0]", Verdict.CRASH, "exit status 1: IndexError"),
        ("import os; os.abort()", Verdict.CRASH, "signal 6"),
        ("raise SystemExit(139)", Verdict.CRASH, "exit status 139"),
    ],
)
def test_verdicts(run, text, verdict, words):
    result = run(text, limits=ROOMY)
    assert result.fault is verdict
    assert words in result.message


@needs("bwrap")
@pytest.mark.parametrize(
    "text",
    [
        pytest.param("pass", id="unread input"),
        pytest.param("import mmap; mmap.mmap(-1, 6 * 2**30, mmap.MAP_PRIVATE)", id="memory never used"),
        pytest.param(
            "import threading\nfor _ in range(99): threading.Timer(0.1, int).start()",
            id="many stacks",
        ),
        pytest.param("import sys; sys.stderr.write('x' * 10**7)", id="much debugging"),
        pytest.param("print('x' * 500_000)", id="more than a pipe holds"),
        pytest.param("import os; os.close(0); os.close(1); os.close(2)", id="closed streams"),
        pytest.param("open('/dev/stdin').read(); open('/dev/stdout', 'w').write('1')", id="streams by name"),
        pytest.param(
            "import multiprocessing as m, time\nkept = b'x' * 40 * 2**20\n"
            "if __name__ == '__main__': m.get_context('fork').Pool(4).map(time.sleep, [0.1] * 4)",
            id="shared memory counts once",
        ),
    ],
)
def test_harmless_habits_pass(run, text):
    assert run(text, b"1 " * 10**6, limits=ROOMY).fault is None


@needs("bwrap")
def test_system_v_objects_are_refused(run):
    text = """
        import ctypes, errno
        libc = ctypes.CDLL(None, use_errno=True)
        for call, arguments in [(libc.shmget, [0, 4096]), (libc.semget, [0, 1]), (libc.msgget, [0])]:
            print(call(*arguments, 0o600), errno.errorcode[ctypes.get_errno()])
    """
    assert run(text).output == b"-1 ENOSYS\n" * 3


@needs("bwrap")
@pytest.mark.parametrize("forking", [False, True])
def test_the_kernel_has_backstops(tmp_path, forking):
    text = """
        import os, resource, shutil
        print(*(resource.getrlimit(kind)[1] for kind in (resource.RLIMIT_DATA, resource.RLIMIT_NOFILE)))
        print(*(shutil.disk_usage(folder).total for folder in (".", "/tmp", "/dev/shm")))
        print(open("/proc/self/oom_score_adj").read())
    """
    printed = run_file(write(tmp_path / "a.py", text), limits=ROOMY, forking=forking).output
    assert list(map(int, printed.split())) == [4896 * 2**20, 1024, *[612 * 2**20] * 3, 1000]


@needs("bwrap")
def test_peak_memory_is_the_programs_own(run):
    ballast = b"x" * 200 * 2**20
    assert run("pass").memory_mb < 40
    assert 60 < run("kept = b'x' * 60 * 2**20").memory_mb < 100 < len(ballast) / 2**20


@needs("bwrap")
def test_waiting_for_a_busy_cpu_is_no_time_out(run):
    core = min(os.sched_getaffinity(0))
    pinned = f"import os, time\nos.sched_setaffinity(0, [{core}])\n"
    command = [sys.executable, "-c", pinned + SPIN.format(10)]
    rivals = [subprocess.Popen(command, start_new_session=True) for _ in range(3)]
    try:
        # It gets a quarter of the core at most, and outlasts the second for which it may idle.
        result = run(
            pinned + "end = time.time() + 1.5\nwhile time.time() < end: pass", limits=Limits(seconds=1)
        )
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert result.fault is None


@needs("bwrap")
@pytest.mark.parametrize(
    ("io", "from_streams", "from_files"),
    [(Channel.EITHER, b"7", b"7"), (Channel.STREAMS, b"7", b""), (Channel.FILES, b"", b"7")],
)
def test_channels(run, io, from_streams, from_files):
    assert run("import sys; sys.stdout.write(sys.stdin.read())", b"7", io=io).output == from_streams
    assert run("import shutil; shutil.copy('input.txt', 'output.txt')", b"7", io=io).output == from_files


@pytest.mark.parametrize(
    "limit", [{"seconds": 0}, {"seconds": float("nan")}, {"memory_mb": 1}, {"output_mb": 0}]
)
def test_senseless_limits_are_refused(limit):
    with pytest.raises(RulejudgeError, match="must be from"):
        Limits(**limit)
