"""Toolchains: a language's tools on this machine, and the least that they must see of it."""

import glob
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.language import Command, Language
from rulejudge.runtime.messages import Message
from rulejudge.search_paths import SYSTEM_PATH, safe_search_paths

LOCATE_SECONDS = 60


class JuryError(RulejudgeError):
    """A failure for which this machine, and not the submission, is at fault."""


class Toolchain(NamedTuple):
    builds: Sequence[Command]
    """The commands to try: the language's `compile`, and then its fallbacks."""
    run: Command
    visible: tuple[Path, ...]
    environment: dict[str, str]


@cache
def find_toolchain(language: Language) -> Toolchain:
    folder = _located(language.locate) if language.locate else None
    listed = filter(None, [language.compile, *language.fallbacks, language.run])
    commands = [_with_full_path(command, folder) for command in listed]
    tools = [Path(command[0]) for command in commands if Path(command[0]).is_absolute()]
    visible = [path for tool in tools for path in installation(tool)]
    arguments = [Path(word) for command in commands for word in command[1:] if word.startswith("/")]
    visible += filter(Path.is_file, arguments)
    for pattern in language.paths:
        visible += map(Path, glob.glob(os.path.expanduser(pattern)))  # noqa: PTH111, PTH207

    environment = {
        "PATH": os.pathsep.join(dict.fromkeys([*(str(tool.parent) for tool in tools), *SYSTEM_PATH])),
        "LC_ALL": "C.UTF-8",
        "TZ": "UTC",
        "ONLINE_JUDGE": "1",
        "USER": "judge",
        "PYTHONHASHSEED": "0",
        # Idle threads of a numerical library spin, and would count as CPU time.
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
    }
    if language.run[0] == "{python}" and (packages := _outside_packages()):
        visible += map(Path, packages)
        environment["PYTHONPATH"] = os.pathsep.join(packages)
    return Toolchain(commands[:-1], commands[-1], tuple(visible), environment | dict(language.environment))


def _outside_packages() -> list[str]:
    """The folders of packages outside the interpreter's own, as after `pip install --user` or `--target`."""
    folders = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    if (numpy := find_spec("numpy")) and numpy.origin:
        folders.append(str(Path(numpy.origin).parents[1]))
    return [
        name
        for name in dict.fromkeys(folders)
        if Path(name).is_dir() and not Path(name).is_relative_to(sys.prefix)
    ]


def installation(tool: Path) -> list[Path]:
    """The paths that a tool needs to see.

    These are its folders and those of each link on the way, but no folder that holds other things.
    """
    prefix, home = tool.parent.parent, Path.home()
    if (prefix / "pyvenv.cfg").exists():
        own = [prefix / name for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    elif (
        tool.parent.name == "bin"
        and any((prefix / name).is_dir() for name in ("lib", "pkg"))
        and not home.resolve().is_relative_to(prefix.resolve())
        and prefix.resolve() != (home / ".local").resolve()
    ):
        own = [prefix]
    else:
        own = [tool]
    if tool.is_symlink():
        own += installation(Path(os.path.normpath(tool.parent / tool.readlink())))
    return own


def _with_full_path(command: Command, folder: Path | None) -> Command:
    if command[0].startswith(("./", "{source}")):
        return command
    if command[0] == "{python}":
        return (sys.executable, *command[1:])
    found = folder and shutil.which(command[0], path=folder / "bin")
    tool = Path(found or _which(command[0])).absolute()
    # A lone link, as in ~/bin, would leave the tool looking for its library in the wrong place.
    if tool.is_symlink() and installation(tool)[0] == tool and tool.resolve().name == tool.name:
        tool = tool.resolve()
    return (str(tool), *command[1:])


@safe_search_paths()
def _which(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise JuryError(Message("{name} is not installed, or is not on PATH", name=name))


@safe_search_paths()
def _located(command: Command) -> Path:
    try:
        # Not in the user's folder, where a submitted rust-toolchain.toml could choose what runs.
        printed = subprocess.check_output(
            [_which(command[0]), *command[1:]], cwd="/", stderr=subprocess.DEVNULL, timeout=LOCATE_SECONDS
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise JuryError(f"{command[0]} does not work: {error}") from None
    return Path(os.fsdecode(printed.strip()))
