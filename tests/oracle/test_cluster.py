"""A real scheduler and two workers on loopback, each in a folder of its own."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from types import SimpleNamespace

import distributed
import pytest
from distributed import Client

import rulejudge
from campaign import campaign
from example_programs import example_folder
from rulejudge import cluster
from rulejudge.problems import find_problem
from rulejudge.problems.onerule import QUESTION
from tests import two_questions
from tests.oracle.define.files import problem_file, short_searches
from tests.oracle.grading.test_functions import PROBLEM, RIGHT
from tests.programs import write
from tests.support import ROOT, quick_plan, run, with_jury

SOLUTIONS = example_folder(QUESTION.name)


class Loopback:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", folder / "scheduler.json")
        with Client(scheduler_file=folder / "scheduler.json", timeout=120, set_as_default=False) as client:
            self.address = client.scheduler.address

    def start(self, *arguments):
        home = self.folder / str(time.monotonic_ns())
        home.mkdir()
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *local],
            cwd=home,
            env=os.environ
            | {"XDG_CACHE_HOME": str(home), "TMPDIR": str(home), "PYTHONPATH": f"{ROOT}:{ROOT}/scripts"},
            stderr=subprocess.DEVNULL,
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def add_workers(self, count):
        workers = [self.start("worker", self.address, "--nthreads", "1", "--no-nanny") for _ in range(count)]
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)
        return workers


@pytest.fixture
def loopback(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with ExitStack() as stack:
        yield Loopback(tmp_path, stack)


def stopping(process, after):
    """A progress callback that kills a process once some work is done."""

    def progress(done, total):
        if after <= done < total:
            process.kill()

    return progress


@pytest.mark.slow
def test_a_pack_and_a_campaign_equal_the_local_ones_though_a_worker_is_killed(loopback, tmp_path):
    workers = loopback.add_workers(2)
    problem = with_jury(QUESTION, plan=quick_plan("onerule"), mistakes=[])
    with cluster.dask_cluster(loopback.address) as (executor, jobs):
        assert jobs == 2
        rulejudge.pack(tmp_path / "far", problem, seed=3, executor=executor, progress=stopping(workers[0], 4))
        far = campaign("onerule", {"small": 60}, 0, executor=executor)
    assert workers[0].wait(10)
    near = rulejudge.pack(tmp_path / "near", problem, seed=3).pack
    assert (tmp_path / "far/manifest.json").read_bytes() == near.manifest()
    assert [result.disagreement for result in far] == [None] * 60


@pytest.mark.skipif(not (shutil.which("bwrap") and shutil.which("g++")), reason="needs bubblewrap and g++")
@pytest.mark.slow
def test_grades_equal_the_local_ones_though_a_worker_is_killed(loopback, small_pack, tmp_path):
    workers = loopback.add_workers(2)
    peeker = tmp_path / "peeker.py"
    peeker.write_text(f"print(open({str(small_pack / 'tests/001.ans')!r}).read())")
    submissions = [
        SOLUTIONS / "accepted/plain.cpp",
        SOLUTIONS / "accepted/plain.py",
        SOLUTIONS / "wrong_answer",
        peeker,
    ]

    def grades(**options):
        gradebook = rulejudge.judge(small_pack, submissions, fresh=True, **options)
        return [(g.verdict, g.message, g.mistakes, [r.verdict for r in g.results]) for g in gradebook.grades]

    with cluster.dask_cluster(loopback.address) as (executor, jobs):
        far = grades(executor=executor, jobs=jobs, progress=stopping(workers[0], 8))
    assert workers[0].wait(10)
    assert far == grades()
    assert "FileNotFoundError" in far[-1][1]

    result = run(
        "judge", "--pack", small_pack, submissions[1], "--fresh", "--json", "--scheduler", loopback.address
    )
    assert json.loads(result.stdout)["grades"][0]["verdict"] == "accepted"


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
@pytest.mark.slow
def test_functions_are_graded_on_workers(loopback, tmp_path):
    loopback.add_workers(1)
    rulejudge.pack(tmp_path / "pack", write(tmp_path / "small.py", PROBLEM), seed=1, tests=6, jobs=1)
    work = write(tmp_path / "a.py", RIGHT.replace("x.mean()", "x.sum() / (len(x) - 1)"))
    with cluster.dask_cluster(loopback.address) as (executor, jobs):
        [grade] = rulejudge.judge(tmp_path / "pack", work, executor=executor, jobs=jobs).grades
    assert (grade.points, [each.name for each in grade.mistakes]) == (2, ["short-mean"])


@pytest.mark.slow
def test_no_workers_another_version_and_a_lost_scheduler_are_named(loopback, small_pack, monkeypatch):
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 2)
    assert "has no workers" in run("verify", small_pack, "--scheduler", loopback.address).stderr
    loopback.add_workers(1)
    with monkeypatch.context() as patch:
        patch.setattr(cluster, "metadata", SimpleNamespace(version=lambda package: "2020.1"))
        versions = f"the scheduler has Dask {distributed.__version__}, and this machine has 2020.1"
        assert versions in run("verify", small_pack, "--scheduler", loopback.address).stderr
    lost = pytest.raises(rulejudge.RulejudgeError, match="could not finish")
    with lost, cluster.dask_cluster(loopback.address) as (executor, _):
        rulejudge.verify(small_pack, executor=executor, progress=stopping(loopback.scheduler, 1))


def test_a_scheduler_that_is_not_there_is_named(small_pack, monkeypatch):
    monkeypatch.setattr(cluster, "WAIT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = run("verify", small_pack, "--scheduler", f"127.0.0.1:{closed.getsockname()[1]}")
    assert result.exit_code == 2
    assert "cannot reach a Dask scheduler" in result.stderr


@pytest.mark.slow
def test_workers_need_no_copy_of_a_problem_file(loopback, tmp_path):
    loopback.add_workers(2)
    path = problem_file(tmp_path, 'yield reals("it", math.exp(sum(x) / 3000))')
    problem = find_problem(path)
    path.unlink()
    local = rulejudge.pack(tmp_path / "local", problem, seed=1, tests=5).pack
    with cluster.dask_cluster(loopback.address) as workers:
        remote = rulejudge.pack(tmp_path / "remote", problem, seed=1, tests=5, **workers._asdict()).pack
        assert rulejudge.verify(remote.root, **workers._asdict()).ok
    assert remote.manifest() == local.manifest()


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
@pytest.mark.slow
def test_functions_are_judged_and_stressed_on_workers(loopback, tmp_path):
    loopback.add_workers(2)
    problem = find_problem(write(tmp_path / "lines.py", two_questions.PROBLEM))
    with short_searches():
        rulejudge.pack(tmp_path / "pack", problem, seed=1, tests=6)
    column = write(tmp_path / "column.py", two_questions.AS_COLUMN)
    rare = write(tmp_path / "rare.py", two_questions.WRONG_ON_FOUR_ROWS)
    far = "--json", "--scheduler", loopback.address

    (grade,) = json.loads(run("judge", column, "--pack", tmp_path / "pack", *far).stdout)["grades"]
    assert grade["group_points"] == {"loss": 0, "twice_a_line": 1}
    assert grade["message"] == rulejudge.judge(tmp_path / "pack", column, fresh=True).grades[0].message

    options = "--problem", tmp_path / "lines.py", "--tests=200", "--seed=1", "--out", tmp_path / "stress"
    loss, twice = json.loads(run("stress", rare, *options, *far).stdout)["questions"]
    assert len(json.loads(loss["failure"]["input"])["x"]) == 4
    assert (twice["failure"], sum(twice["tested"].values())) == (None, 200)
