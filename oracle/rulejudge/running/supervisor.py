"""The supervisor starts each untrusted program, watches it, and ends all that it leaves behind.

This is a script, with the standard library alone. Inside bubblewrap it is process 1, which the programs
can neither signal nor trace. It answers each request on standard input, and leaves when that closes.
It never sees a jury's answer.
"""

import ctypes
import marshal
import os
import re
import resource
import select
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

POLL_SECONDS = 0.02
KEPT_ERRORS = 4000
FORK_SECONDS = 60
SPARING_SECONDS = 1
MAX_OPEN_FILES = 1024
INODE_BYTES = 1024
PR_SET_DUMPABLE = 4
PR_SET_CHILD_SUBREAPER = 36
TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
PAGE = os.sysconf("SC_PAGE_SIZE")
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
NOTHING_RUN: dict[str, Any] = {"status": 1, "exceeded": None, "used": {}, "forked": False, "files": {}}

ISOLATED = os.getpid() == 1
SCRATCH = Path(sys.argv[1])
WRITABLE = [SCRATCH, *(Path(name) for name in ("/dev/shm", "/tmp") if ISOLATED and os.access(name, os.W_OK))]
TOOLCHAINS = {path for folder in WRITABLE for path in folder.iterdir()}
"""What the writable folders hold at the start. A toolchain installed under /tmp is mounted there."""
# Before Linux 5.14, the limit on processes counts those of the user outside the sandbox too.
OWN_PROCESS_COUNT = ISOLATED and [*map(int, re.findall(r"\d+", os.uname().release)[:2])] >= [5, 14]


class Process:
    """One reading of /proc/PID/stat; proc(5) numbers its fields three higher."""

    def __init__(self, pid: str) -> None:
        fields = stat_fields(pid)
        self.pid = pid
        self.parent = fields[1].decode()
        self.cpu = sum(map(int, fields[11:15])) / TICKS_PER_SECOND
        self.threads = int(fields[17])
        self.resident = int(fields[21]) * PAGE

    def wants_cpu(self) -> bool:
        try:
            threads = Path(f"/proc/{self.pid}/task").iterdir()
            return any(stat_fields(f"{self.pid}/task/{thread.name}")[0] == b"R" for thread in threads)
        except OSError:
            return True  # A thread has just run to its end.

    def own_share(self) -> int:
        """The process's memory in bytes, with each shared page divided among the processes that share it."""
        try:
            words = Path(f"/proc/{self.pid}/smaps_rollup").read_bytes().split()
            return int(words[words.index(b"Pss:") + 1]) * 1024
        except PermissionError:
            return self.resident
        except (OSError, ValueError):
            return 0


def stat_fields(pid: str) -> list[bytes]:
    return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()


def all_pids() -> set[str]:
    with suppress(FileNotFoundError), os.scandir("/proc") as entries:
        return {entry.name for entry in entries if entry.name.isdigit()}
    return set()


OLDER_PIDS = all_pids()


class ForkServer:
    """Our side of forkserver.py or of the driver of functions, which alone may outlive a run."""

    pid = 0
    import_cpu = 0.0
    has_loaded_work = False
    """Whether the driver has run the student's code, and so counts toward the limits."""
    channel: socket.socket

    def fork(self, streams: list[int]) -> int:
        """Fork the server, and return the new process, or 0 if the server has gone."""
        if not self.pid:
            return 0
        with suppress(OSError, ValueError, OverflowError):
            os.kill(self.pid, signal.SIGCONT)  # The last program may have stopped it.
            socket.send_fds(self.channel, [b"f"], streams)
            forked = int(self.channel.recv(32))
            if self.has_loaded_work:  # The driver takes the test itself, and its fork serves the next.
                forked, self.pid = self.pid, max(forked, 0)
            return forked
        self.stop()
        return 0

    def stop(self) -> None:
        if self.pid:
            with suppress(OSError, OverflowError):
                os.kill(self.pid, signal.SIGKILL)
                os.waitpid(self.pid, 0)  # The next run must not be charged for it.
        self.pid = 0


SERVER = ForkServer()


def descendants(with_server: bool = False) -> list[Process]:
    children: dict[str, list[Process]] = {}
    for pid in all_pids() - OLDER_PIDS - (set() if with_server else {str(SERVER.pid)}):
        with suppress(OSError, IndexError):
            process = Process(pid)
            children.setdefault(process.parent, []).append(process)
    family = children.pop(str(os.getpid()), [])
    # A program's fork server has a short-lived child of its own, which is no leftover of a run.
    if SERVER.has_loaded_work:
        family += children.pop(str(SERVER.pid), [])
    for process in family:
        family.extend(children.pop(process.pid, []))
    return family


def file_memory() -> int:
    """The bytes that the sandbox's files take, since it keeps them in memory."""
    disks = map(os.statvfs, WRITABLE if ISOLATED else [])
    return sum((d.f_blocks - d.f_bfree) * d.f_frsize + (d.f_files - d.f_ffree) * INODE_BYTES for d in disks)


class Watch:
    """The running total of what a program and all its children use."""

    def __init__(self, pid: int, limits: dict[str, float], import_cpu: float) -> None:
        self.pid = pid
        self.limits = limits
        self.used = dict.fromkeys(limits, 0.0)
        self.status: int | None = None
        self.errors = b""
        self.reaped_cpu = import_cpu
        self.sampled_at = time.monotonic()

    def record(self, **figures: float) -> None:
        for name, figure in figures.items():
            self.used[name] = max(self.used[name], figure)

    def exceeded(self) -> str | None:
        return next((name for name, limit in self.limits.items() if self.used[name] > limit), None)

    def sample(self) -> None:
        elapsed = time.monotonic() - self.sampled_at
        if elapsed < POLL_SECONDS:
            return
        self.sampled_at += elapsed
        self.used["wall"] += elapsed
        family = descendants(with_server=SERVER.has_loaded_work)
        # Waiting for a busy CPU is not idling, so load never causes a time-out.
        if OLDER_PIDS and not any(process.wants_cpu() for process in family):
            self.used["idle"] += elapsed
        self.record(
            cpu=self.reaped_cpu + sum(process.cpu for process in family),
            threads=sum(process.threads for process in family),
            memory=file_memory() + sum(p.own_share() if len(family) > 1 else p.resident for p in family),
        )

    def reap(self) -> bool:
        """Collect the children that have ended, and tell whether any is left."""
        with suppress(ChildProcessError):
            while (ended := os.wait4(-1, os.WNOHANG))[0]:
                pid, status, usage = ended
                if pid == SERVER.pid:
                    SERVER.pid = 0
                    continue
                self.reaped_cpu += usage.ru_utime + usage.ru_stime
                self.record(cpu=self.reaped_cpu, memory=usage.ru_maxrss * MAXRSS_UNIT)
                if pid == self.pid and self.status is None:
                    self.status = os.waitstatus_to_exitcode(status)
            return True
        return False

    def end_all(self) -> None:
        # Loading the work again is dear, so the driver is spared unless the others outlast these rounds.
        spared_until = time.monotonic() + SPARING_SECONDS if SERVER.has_loaded_work else 0
        while self.reap() and (not SERVER.pid or descendants()):
            # To process 1 of a sandbox, -1 means the whole sandbox at one stroke.
            at_one_stroke = ISOLATED and time.monotonic() > spared_until
            for pid in [-1] if at_one_stroke else [-self.pid, *(int(each.pid) for each in descendants())]:
                with suppress(ProcessLookupError, PermissionError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(0.001)

    def read_errors(self, pipe: int) -> bool:
        """Keep the start and the end of standard error, and tell whether there was more of it."""
        data = os.read(pipe, 2**16)
        self.errors += data
        if len(self.errors) > 2 * KEPT_ERRORS:
            self.errors = self.errors[:KEPT_ERRORS] + b"\n...\n" + self.errors[-KEPT_ERRORS:]
        return bool(data)


def set_backstops(limits: dict[str, float], address_space: int) -> None:
    """Set the kernel's own limits. They lie well past ours, and hold even while we get no CPU to watch."""
    for kind, wanted in [
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_CPU, limits["cpu"] + 2),
        (resource.RLIMIT_FSIZE, limits["output"] + 1),
        (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
        *([(resource.RLIMIT_DATA, address_space)] if address_space else []),
        *([(resource.RLIMIT_NPROC, 2 * limits["threads"])] if OWN_PROCESS_COUNT else []),
    ]:
        with suppress(ValueError):  # The user's own hard limit is lower.
            resource.setrlimit(kind, (int(wanted), int(wanted)))
    # Programs raise their own stack limit, so the hard one stays. A used stack counts as memory anyway.
    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    with suppress(ValueError):
        soft = int(limits["memory"] if hard == resource.RLIM_INFINITY else min(hard, limits["memory"]))
        resource.setrlimit(resource.RLIMIT_STACK, (soft, hard))


def start(request: dict[str, Any], streams: list[int], channel: int | None = None) -> int:
    environment = request["environment"] | {"HOME": str(SCRATCH), "TMPDIR": str(SCRATCH)}
    child = subprocess.Popen(
        request["command"],
        stdin=streams[0],
        stdout=streams[1],
        stderr=streams[2],
        pass_fds=[channel] if channel else [],
        cwd=SCRATCH,
        env=environment | ({"FORK_CHANNEL": str(channel)} if channel else {}),
        start_new_session=True,
        preexec_fn=lambda: set_backstops(request["limits"], request["address_space"]),
    )
    child.returncode = 0  # The watch collects it, so Popen must not.
    return child.pid


def nameless_file(content: bytes) -> BinaryIO:
    path = SCRATCH / ".stream"
    path.write_bytes(content)
    stream = path.open("r+b")
    path.unlink()
    return stream


def plain_files(pattern: str) -> list[Path]:
    found = SCRATCH.glob(pattern) if pattern else ()
    return [path for path in found if not path.is_symlink() and path.is_file()]


def supervise(
    watch: Watch, errors: int, output: BinaryIO, child_ended: int, keep: str, serving: bool
) -> None:
    """Watch a program until it ends or passes a limit, or a fork server until it is ready."""

    def measure_output() -> None:
        with suppress(OSError):
            sizes = [path.stat().st_size for path in plain_files(keep)]
            watch.record(output=max(os.fstat(output.fileno()).st_size, sum(sizes)))

    channel = [SERVER.channel.fileno()] if serving else []
    sources = [sys.stdin.fileno(), child_ended, errors, *channel]
    try:
        while watch.status is None and not watch.exceeded():
            ready = select.select(sources, [], [], POLL_SECONDS)[0]
            if sys.stdin.fileno() in ready:
                raise EOFError("the caller has gone")
            if child_ended in ready:
                os.read(child_ended, 2**16)
            if errors in ready and not watch.read_errors(errors):
                sources.remove(errors)
            if serving and channel[0] in ready and (message := SERVER.channel.recv(32)):
                server = Process(str(watch.pid))
                watch.record(cpu=server.cpu, memory=server.resident)
                watch.status, SERVER.pid, SERVER.import_cpu = 0, watch.pid, server.cpu
                if SERVER.has_loaded_work:  # The loader names the fork that takes its place.
                    SERVER.pid, SERVER.import_cpu = int(message[:9]) if message.isdigit() else 0, 0
            watch.reap()
            watch.sample()
            measure_output()
    finally:
        watch.end_all()
    while select.select([errors], [], [], 0)[0] and watch.read_errors(errors):
        pass


def serve(request: dict[str, Any], child_ended: int) -> dict[str, Any]:
    # Large values are popped, because a child's peak memory starts from what we hold when we fork.
    while request["files"]:
        path = SCRATCH / next(iter(request["files"]))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(request["files"].pop(path.relative_to(SCRATCH).as_posix()))
        path.chmod(0o700)
    errors, errors_end = os.pipe()
    with nameless_file(request.pop("input")) as given, nameless_file(b"") as output, os.fdopen(errors, "rb"):
        streams, way = [given.fileno(), output.fileno(), errors_end], request["start"]
        serving = way in ("server", "loader")
        forked = SERVER.fork(streams) if way in ("fork", "call") else 0
        try:
            if way == "call" and not forked:
                return NOTHING_RUN | {"output": b"", "errors": b""}
            if serving:
                SERVER.stop()
                SERVER.has_loaded_work = way == "loader"
                SERVER.channel, theirs = socket.socketpair()
                SERVER.channel.settimeout(FORK_SECONDS)
                with theirs:
                    pid = start(request, streams, theirs.fileno())
            else:
                pid = forked or start(request, streams)
        except OSError as error:
            return {"failure": f"cannot start {request['command'][0]}: {error.strerror}"}
        finally:
            os.close(errors_end)
        watch = Watch(pid, request["limits"], SERVER.import_cpu if forked else 0)
        supervise(watch, errors, output, child_ended, request["keep"], serving)
        printed, files = b"", {}
        if not watch.exceeded():
            output.seek(0)
            printed = output.read()
            with suppress(OSError):
                for path in plain_files(request["keep"]):
                    files[path.relative_to(SCRATCH).as_posix()] = path.read_bytes()
    if way == "loader":
        forked = SERVER.pid
    outcome = {"status": watch.status, "exceeded": watch.exceeded(), "used": watch.used, "forked": forked > 0}
    return outcome | {"output": printed, "errors": watch.errors, "files": files}


def wipe() -> bool:
    """Leave nothing of one run for the next, and tell whether that worked."""
    try:
        for folder in WRITABLE:
            folder.chmod(0o700)
            for path in set(folder.iterdir()) - TOOLCHAINS:
                if path.is_dir() and not path.is_symlink():
                    shutil.rmtree(path)
                else:
                    path.unlink()
    except (OSError, RecursionError):
        return False
    return True


def send(reply: dict[str, Any]) -> None:
    marshal.dump(reply, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def main() -> None:
    if sys.platform == "linux":
        libc = ctypes.CDLL(None)
        libc.prctl(PR_SET_DUMPABLE, ctypes.c_ulong(0))
        libc.prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    # Process 1 gets only the signals that it handles.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    child_ended, alarm = os.pipe()
    os.set_blocking(alarm, False)
    signal.set_wakeup_fd(alarm, warn_on_full_buffer=False)
    with suppress(EOFError, BrokenPipeError):
        send({"ready": True})
        while True:
            send(serve(marshal.load(sys.stdin.buffer), child_ended) | {"clean": wipe()})
    SERVER.stop()


if __name__ == "__main__":
    main()
