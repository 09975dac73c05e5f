"""Spreading work over cores, through the standard executor interface."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, as_completed
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TypeVar

import loky
from loky.backend.context import LokyContext, LokyProcess

from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.garbage import collect_less_often
from rulejudge.search_paths import CallersModules, safe_search_paths

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[int, int], None]
"""A callback that is told how many pieces of work are done, and how many there are."""


def no_progress(done: int, total: int) -> None:
    """Show no progress, which is the default."""


def begin_stage(progress: Progress, stage: str) -> None:
    """Name the work that the next counts are of, for a display that has `begin_stage` too."""
    if begin := getattr(progress, "begin_stage", None):
        begin(stage)


def with_prefix(progress: Progress, prefix: str) -> Progress:
    """The same display, with a text before the name of each stage."""

    def prefixed(done: int, total: int) -> None:
        progress(done, total)

    prefixed.begin_stage = lambda stage: begin_stage(progress, prefix + stage)  # type: ignore[attr-defined]
    return prefixed


def core_count() -> int:
    count: int = loky.cpu_count()
    return count


class _Worker(LokyProcess):  # type: ignore[misc]
    def start(self) -> None:
        with safe_search_paths():
            super().start()


class _Context(LokyContext):  # type: ignore[misc]
    Process = _Worker


@contextmanager
def local_processes(jobs: int | None = None) -> Iterator[Executor]:
    """A pool of a process a core. Unlike the standard one, it needs no `__main__` guard in the caller."""
    with safe_search_paths():  # Making the pool's locks starts a resource tracker.
        executor = loky.ProcessPoolExecutor(
            jobs or core_count(),
            context=_Context(),
            initializer=_set_up_worker,
            initargs=(os.getpid(), CallersModules()),
            env={"OPENBLAS_NUM_THREADS": "1"},
        )
    try:
        yield executor
    except BaseException as error:
        executor.shutdown(kill_workers=True)
        if isinstance(error, BrokenExecutor):
            raise RulejudgeError("a worker process was killed, perhaps for lack of memory") from error
        raise
    executor.shutdown()


def workers_for(executor: Executor | None, jobs: int | None) -> AbstractContextManager[Executor]:
    """The caller's executor, left open; without one, local processes."""
    return nullcontext(executor) if executor else local_processes(jobs)


def _set_up_worker(parent: int, modules: CallersModules) -> None:
    """Make a worker leave interrupts to the parent, and end when that does, however it ends."""
    collect_less_often()
    sys.meta_path.insert(0, modules)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    # On Windows a virtual environment's launcher stands between the two.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def map_in_order(
    executor: Executor, function: Callable[[Item], Result], items: Sequence[Item], progress: Progress
) -> list[Result]:
    futures = [executor.submit(function, item) for item in items]
    progress(0, len(items))
    for done, future in enumerate(as_completed(futures), start=1):
        future.result()  # A failure ends the job now, not after all the rest.
        progress(done, len(items))
    return [future.result() for future in futures]
