"""A Dask cluster as a standard executor."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import contextmanager
from importlib import metadata
from typing import Any, NamedTuple

from rulejudge.runtime.errors import RulejudgeError

WAIT_SECONDS = 10


class Cluster(NamedTuple):
    executor: Executor
    jobs: int
    """The number of tasks that it can run at once."""


@contextmanager
def dask_cluster(address: str) -> Iterator[Cluster]:
    """Connect to a running scheduler. Its workers need our rulejudge and Dask, and no shared disk."""
    try:
        import distributed
    except ImportError:
        raise RulejudgeError("a scheduler needs Dask: install rulejudge with its `cluster` extra") from None

    try:
        _check_dask(address)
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


def _check_dask(address: str) -> None:
    """Check that the scheduler has our version of Dask.

    Dask's versions do not understand each other, so this asks before a client says anything else.
    """
    import distributed

    async def ask() -> Any:
        security = distributed.Security().get_connection_args("client")
        async with distributed.rpc(address, timeout=WAIT_SECONDS, connection_args=security) as scheduler:
            return await scheduler.versions()

    # A thread of its own has no event loop running, as a notebook's has.
    with ThreadPoolExecutor(1) as thread:
        versions = thread.submit(asyncio.run, ask()).result()
    _require("the scheduler", "Dask", versions["packages"]["distributed"], metadata.version("distributed"))


def _require(who: str, package: str, theirs: object, ours: str) -> None:
    if theirs != ours:
        found = f"has {package} {theirs}" if isinstance(theirs, str) else f"lacks {package}"
        raise RulejudgeError(f"{who} {found}, and this machine has {ours}; they need the same")


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=WAIT_SECONDS)
    except TimeoutError:
        raise RulejudgeError(
            f"the scheduler has no workers; start one with `dask worker {address}`"
        ) from None
    for worker, versions in client.get_versions()["workers"].items():
        _require(
            f"the worker at {worker}",
            "Dask",
            versions["packages"]["distributed"],
            metadata.version("distributed"),
        )
    for worker, theirs in client.run(metadata.version, "rulejudge", on_error="return").items():
        _require(f"the worker at {worker}", "rulejudge", theirs, metadata.version("rulejudge"))
