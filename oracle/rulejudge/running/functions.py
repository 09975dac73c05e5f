"""Running function tests: the driver loads a student's work once, and forks for each of them."""

from dataclasses import replace

from rulejudge.running.sandbox import Outcome, Request, Sandbox
from rulejudge.running.settings import Limits
from rulejudge.running.verdicts import Verdict, fault_of
from rulejudge.runtime.failures import exit_message
from rulejudge.runtime.functions.faults import FAULT_STATUS, fault_in, unfinished_statement
from rulejudge.runtime.functions.launch import DRIVER_FOLDER, MAX_SKIPPED, skip_file
from rulejudge.runtime.messages import Message

LEAST_LOADING_SECONDS = 3
LEAST_LOADING_MB = 256
"""A tight limit is meant for the functions, and must not cut an import short."""


class FunctionServer:
    """The caller's side of the driver. A statement that stops the loading is left out of the next attempt."""

    def __init__(self, sandbox: Sandbox, request: Request, limits: Limits) -> None:
        self._sandbox, self._limits = sandbox, limits
        loading_limits = replace(
            limits,
            seconds=max(limits.seconds, LEAST_LOADING_SECONDS),
            memory_mb=max(limits.memory_mb, LEAST_LOADING_MB),
        )
        self._loading = request._replace(start="loader", limits=loading_limits)
        own = {name: each for name, each in request.files.items() if not name.startswith(DRIVER_FOLDER)}
        self._test = request._replace(start="call", files=own)
        self._skipped: list[str] = []
        self._is_loaded = False
        self._failed_loading: Outcome | None = None

    def call(self, given: bytes) -> Outcome:
        """The outcome of a test or, if the work cannot be loaded, that of the last attempt to."""
        for _ in range(2):  # The last test may have taken the server with it.
            if failed := self._load():
                return failed
            outcome = self._sandbox.exchange(self._test._replace(input=given))
            self._is_loaded = outcome.forked
            if outcome.forked and not outcome.killed:
                return outcome
            if outcome.forked:
                break
        # A process of its own tells whether the student's code or this machine is at fault.
        self._is_loaded = False
        return self._sandbox.execute(self._next_loading()._replace(start="fresh", input=given))

    def _next_loading(self) -> Request:
        return self._loading._replace(files={**self._loading.files, **skip_file(self._skipped)})

    def _load(self) -> Outcome | None:
        while not (self._is_loaded or self._failed_loading):
            outcome = self._sandbox.exchange(self._next_loading())
            if outcome.killed:  # A kill counts against a statement only if it recurs.
                outcome = self._sandbox.exchange(self._next_loading())
            self._is_loaded = not outcome.exceeded and outcome.forked
            if self._is_loaded:
                break
            entry = unfinished_statement(outcome.errors)
            if entry and outcome.exceeded != "wall" and len(self._skipped) < MAX_SKIPPED:
                self._skipped.append(entry)
            else:
                self._failed_loading = outcome
        return self._failed_loading

    def fault_of(self, outcome: Outcome) -> tuple[Verdict, str, str] | None:
        """The verdict, the message and the traceback of a test that gave no result."""
        is_loading = outcome is self._failed_loading
        if outcome.exceeded:
            limits = self._loading.limits if is_loading else self._limits
            verdict, message = fault_of(outcome, limits or self._limits, ()) or (Verdict.CRASH, "")
        elif outcome.status == FAULT_STATUS and (reported := fault_in(outcome.output)):
            return Verdict(reported[0]), reported[1], reported[2]
        elif outcome.status:
            verdict, message = Verdict.CRASH, exit_message(outcome.status)
        elif is_loading or not outcome.output:
            verdict, message = Verdict.CRASH, Message("the process ended before the call returned")
        else:
            return None
        if is_loading:
            message = Message("{fault}, while the work was being loaded", fault=message)
        return verdict, message, ""
