"""A Dask cluster as a standard executor."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from importlib import metadata
from typing import Any, NamedTuple

from rulejudge.errors import RulejudgeError

WAIT_SECONDS = 10


class Cluster(NamedTuple):
    executor: Executor
    jobs: int
    """The tasks that it can run at once."""


@contextmanager
def dask_cluster(address: str) -> Iterator[Cluster]:
    """Connect to a running scheduler. Its workers need this release of rulejudge, and no shared disk."""
    try:
        import distributed
    except ImportError:
        raise RulejudgeError("a scheduler needs Dask: install rulejudge with its `cluster` extra") from None

    try:
        client = distributed.Client(address, timeout=WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RulejudgeError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            _check_workers(client, address)
            # Dask would take two runs of one program for the same task, and do only one.
            yield Cluster(client.get_executor(pure=False), sum(client.nthreads().values()))
        except (CancelledError, distributed.KilledWorker, distributed.client.ClosedClientError) as error:
            cause = (
                "a task ended several workers"
                if isinstance(error, distributed.KilledWorker)
                else "it is gone"
            )
            raise RulejudgeError(f"the cluster at {address} could not finish the work: {cause}") from None


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=WAIT_SECONDS)
    except TimeoutError:
        raise RulejudgeError(
            f"the scheduler has no workers; start one with `dask worker {address}`"
        ) from None
    ours = metadata.version("rulejudge")
    for worker, theirs in client.run(metadata.version, "rulejudge", on_error="return").items():
        if theirs != ours:
            found = f"has rulejudge {theirs}" if isinstance(theirs, str) else "lacks rulejudge"
            raise RulejudgeError(f"the worker at {worker} {found}; it needs {ours}")
