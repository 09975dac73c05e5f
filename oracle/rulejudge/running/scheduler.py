"""Running many jobs of several stages each on one executor, a few jobs at a time."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from itertools import islice
from typing import Any, NamedTuple


class Task(NamedTuple):
    work: Callable[[], Any]
    """What runs on a worker."""
    then: Callable[[Any], None]
    """What takes the result, in the caller."""


Job = Generator[list[Task], None, None]
"""A generator that yields the tasks of a stage, and is resumed when all are done."""


def interleave(executor: Executor, jobs: Iterable[Job], width: int) -> None:
    """Run the jobs, at most `width` at once, so that memory does not grow with their number."""
    waiting = iter(jobs)
    pending: dict[Future[Any], tuple[Job, Task]] = {}

    def advance(job: Job | None) -> None:
        while job is not None:
            if stage := next(filter(None, job), None):
                pending.update({executor.submit(task.work): (job, task) for task in stage})
                return
            job = next(waiting, None)

    try:
        for job in islice(waiting, width):
            advance(job)
        while pending:
            for future in wait(pending, return_when=FIRST_COMPLETED).done:
                job, task = pending.pop(future)
                task.then(future.result())
                if all(other is not job for other, _ in pending.values()):
                    advance(job)
    finally:
        for future in pending:
            future.cancel()


def warm_up(*needed: object) -> None:
    """Do nothing, as a task that makes a worker import its arguments' modules.

    A worker that would idle during a build imports them merely by receiving the arguments.
    """
