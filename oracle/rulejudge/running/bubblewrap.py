"""What a program can see, as a bubblewrap command line."""

import shutil
import subprocess
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from rulejudge.errors import RulejudgeError
from rulejudge.search_paths import safe_search_paths

SCRATCH = "/scratch"
SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"]
OWN_PACKAGES = ["rulejudge", "rulejudge_reference", "rulejudge_fast"]
NO_SANDBOX_HINT = "For your own trusted code alone, there is --no-sandbox"


@safe_search_paths()
def bwrap_arguments(visible: Iterable[Path], hidden: Iterable[Path]) -> list[str]:
    """Only the system and the visible paths exist, read-only, less whatever is hidden inside them."""
    bwrap = shutil.which("bwrap")
    if not bwrap:
        raise RulejudgeError(
            "submissions run inside bubblewrap; install it with `sudo apt-get install bubblewrap`. "
            + NO_SANDBOX_HINT
        )
    words = [bwrap, "--unshare-all", "--unshare-user", *_newer_options(bwrap), "--cap-drop", "ALL"]
    words += ["--die-with-parent", "--new-session", "--as-pid-1", "--hostname", "sandbox"]
    words += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/dev/shm", "--tmpfs", SCRATCH, "--dir", "/tmp"]

    system = [Path(name) for name in SYSTEM]
    links = [path for path in system if path.is_symlink() and path.parent == Path("/")]
    for link in links:
        words += ["--symlink", str(link.readlink()), str(link)]

    wanted = {path for path in [*system, *visible] if path.exists() and not _inside(path, links)}
    masks = _masks(wanted, {path.resolve() for path in [*hidden, *_always_hidden()] if path.exists()})
    # Parents come before their children, so a toolchain inside a hidden folder shows through.
    showing: dict[Path, bool] = {}
    for path in sorted(wanted | masks):
        in_sight = next((showing[parent] for parent in path.parents if parent in showing), False)
        if in_sight != (path in wanted):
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


def _inside(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def _masks(wanted: set[Path], hidden: set[Path]) -> set[Path]:
    """Every name under which a hidden path would show."""
    real = {path: path.resolve().parts for path in wanted}
    return {
        path.joinpath(*secret.parts[len(parts) :])
        for path, parts in real.items()
        for secret in hidden
        if secret.parts[: len(parts)] == parts
    }


@cache
def _always_hidden() -> list[Path]:
    """Our own packages hold solvers and example solutions."""
    specs = map(find_spec, OWN_PACKAGES)
    return [Path.home(), Path("/usr/src"), *(Path(s.origin).parent for s in specs if s and s.origin)]


@cache
def _newer_options(bwrap: str) -> list[str]:
    """Bubblewrap has had this one since 0.8."""
    usage = subprocess.run([bwrap, "--help"], capture_output=True, check=False).stdout
    return ["--disable-userns"] if b"--disable-userns" in usage else []
