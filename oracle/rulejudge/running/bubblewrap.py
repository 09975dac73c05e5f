"""The bubblewrap command line, which decides what a program can see."""

import shutil
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from rulejudge.runtime.errors import RulejudgeError
from rulejudge.search_paths import safe_search_paths

SCRATCH = "/scratch"
SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"]
OWN_PACKAGES = ["rulejudge", "rulejudge_reference", "rulejudge_fast"]
TEMPORARY = Path("/tmp")
# Each row has a file, the text in it that shows a cause of refusal, and that cause with its remedy.
REFUSALS = [
    (
        "/.dockerenv",
        "",
        "Docker forbids user namespaces by default. Start the container with `--security-opt "
        "seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`",
    ),
    (
        "/run/.containerenv",
        "",
        "Podman masks /proc by default. Start the container with `--security-opt unmask=ALL`",
    ),
    (
        "/proc/sys/kernel/apparmor_restrict_unprivileged_userns",
        "1",
        "AppArmor restricts user namespaces, as on Ubuntu 24.04. Allow them, on the host, with `sudo apt-get "
        "install apparmor-profiles && sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict "
        "/etc/apparmor.d/ && sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`",
    ),
    (
        "/proc/sys/kernel/unprivileged_userns_clone",
        "0",
        "User namespaces are off. Turn them on with `sudo sysctl kernel.unprivileged_userns_clone=1`",
    ),
    (
        "/proc/sys/user/max_user_namespaces",
        "0",
        "User namespaces are off. Turn them on with `sudo sysctl user.max_user_namespaces=10000`",
    ),
]


@safe_search_paths()
def bwrap_arguments(visible: Iterable[Path], hidden: Iterable[Path], folder_bytes: int) -> list[str]:
    """The start of the command line that runs a program in bubblewrap.

    Only the system and the visible paths exist, read-only, less whatever is hidden inside them.
    """
    bwrap = shutil.which("bwrap")
    if not bwrap:
        raise RulejudgeError(
            "submissions run inside bubblewrap; install it with `sudo apt-get install bubblewrap`. "
            "For your own trusted code alone, there is --no-sandbox"
        )
    words = [
        bwrap,
        "--unshare-all",
        "--unshare-user",
        *_if_known(bwrap, "--disable-userns"),
        "--cap-drop",
        "ALL",
    ]
    words += ["--die-with-parent", "--new-session", "--as-pid-1", "--hostname", "sandbox"]
    words += ["--proc", "/proc", "--dev", "/dev"]
    for folder in ("/dev/shm", SCRATCH, str(TEMPORARY)):
        words += [*_if_known(bwrap, "--size", str(folder_bytes)), "--tmpfs", folder]

    system = [Path(name) for name in SYSTEM]
    links = [path for path in system if path.is_symlink() and path.parent == Path("/")]
    for link in links:
        words += ["--symlink", str(link.readlink()), str(link)]

    wanted = {path for path in [*system, *visible] if path.exists() and not _inside(path, links)}
    masks = _masks(wanted, {path.resolve() for path in [*hidden, *_always_hidden()] if path.exists()})
    # Parents come before their children, so a toolchain inside a hidden folder shows through.
    showing: dict[Path, bool] = {}
    # The folders on the way to a toolchain under /tmp must not be writable with it.
    ways = {way for path in wanted for way in path.parents if way.parent == TEMPORARY}
    for path in sorted(wanted | masks | ways):
        in_sight = next((showing[parent] for parent in path.parents if parent in showing), False)
        if in_sight != (path in wanted) or (path in ways and not in_sight):
            showing[path] = path in wanted
    covers = [str(path) for path, shown in showing.items() if not shown and path.is_dir()]
    for path, shown in showing.items():
        if str(path) in covers:
            words += ["--tmpfs", str(path)]
        else:
            words += ["--ro-bind", str(path) if shown else "/dev/null", str(path)]
    for folder in [*covers, "/dev", "/proc", "/"]:
        words += ["--remount-ro", folder]
    return words


def refusal_remedy() -> str:
    """Advice for when bubblewrap is refused. Its own messages do not tell the causes apart."""
    found = []
    for path, sign, remedy in REFUSALS:
        with suppress(OSError):
            if sign in ("", Path(path).read_text().strip()):
                found.append(remedy)
    return ". ".join(found) or "It needs user namespaces, which a container or a security policy may forbid"


def _inside(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def _masks(wanted: set[Path], hidden: set[Path]) -> set[Path]:
    """Each name under which a hidden path would show. By way of links, it can have several."""
    real = {path: path.resolve().parts for path in wanted}
    return {
        path.joinpath(*secret.parts[len(parts) :])
        for path, parts in real.items()
        for secret in hidden
        if secret.parts[: len(parts)] == parts
    }


@cache
def _always_hidden() -> list[Path]:
    """The paths that no program may see. Our own packages hold solvers and example solutions."""
    specs = map(find_spec, OWN_PACKAGES)
    return [Path.home(), Path("/usr/src"), *(Path(s.origin).parent for s in specs if s and s.origin)]


def _if_known(bwrap: str, option: str, *values: str) -> list[str]:
    """The option with its values if this bubblewrap knows it, and otherwise nothing.

    Bubblewrap has had --size since 0.7, and --disable-userns since 0.8.
    """
    return [option, *values] if option.encode() in _usage(bwrap) else []


@cache
def _usage(bwrap: str) -> bytes:
    return subprocess.run([bwrap, "--help"], capture_output=True, check=False).stdout
