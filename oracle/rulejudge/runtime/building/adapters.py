"""What each language needs changed in a program of several files, before it is built."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath

from rulejudge.runtime.building.sources import Source, as_text
from rulejudge.runtime.ipython_code import needs_ipython
from rulejudge.runtime.java import java_names

LAUNCHER = "__start__.py"
LAUNCH = """\
import os, sys
__file__ = sys.argv[0] = os.path.abspath({path!r})
__package__ = {package!r}
sys.path[:0] = map(os.path.abspath, {folders!r})
exec(compile(open(__file__, "rb").read(), __file__, "exec"))
"""


def _python(source: Source) -> Source:
    """Give a main file in a subfolder a launcher.

    It may then import from any folder above it, or relatively, as editors allow.
    """
    folder = PurePosixPath(source.path).parent
    if not folder.name or needs_ipython(source.content):
        return source
    others = {**source.others, source.path: source.content}
    # The folder becomes a package, so its name can hold no dot.
    renamed = {
        posixpath.join(posixpath.dirname(name).replace(".", "_"), posixpath.basename(name)): name
        for name in others
    }
    path = next(new for new, old in renamed.items() if old == source.path)
    folders = list(map(str, PurePosixPath(path).parents))
    launch = LAUNCH.format(path=path, package=folders[0].replace("/", "."), folders=folders)
    return replace(
        source,
        content=launch.encode(),
        path=LAUNCHER,
        launched=path,
        others={new: others[old] for new, old in renamed.items()},
    )


def _java(source: Source) -> Source:
    """Give each file the name of its public class, which it must have and a download may have changed."""

    def proper(name: str, content: bytes) -> str:
        stem = java_names(as_text(content)).file_stem
        is_kept = not name.endswith(".java") or (stem == "Main" and b"class Main" not in content)
        return name if is_kept else str(PurePosixPath(name).with_name(f"{stem}.java"))

    path = proper(source.path, source.content)
    names = {name: proper(name, content) for name, content in source.others.items()}
    return _renamed(source, path, names)


def _pascal(source: Source) -> Source:
    """Put the units' file names in lower case, one of the few forms that the compiler looks for."""
    names = {
        name: posixpath.join(posixpath.dirname(name), posixpath.basename(name).lower())
        for name in source.code()
    }
    return _renamed(source, source.path, names)


def _go(source: Source) -> Source:
    """Give the work's own packages relative paths. Modules are off, since they could need the network."""
    files = {**source.others, source.path: source.content}
    for name, content in source.others.items():
        if posixpath.basename(name) == "go.mod" and (
            module := re.search(rb"(?m)^module[ \t]+(\S+)", content)
        ):
            for each in files.keys() - {name}:
                way = posixpath.relpath(f"/{name}/..", f"/{each}/..")
                files[each] = files[each].replace(b'"%s/' % module[1], b'"%s/' % way.encode())
    folder = posixpath.dirname(source.path)
    links = [[name for name in names if posixpath.dirname(name) == folder] for names in source.links]
    return replace(source, content=files.pop(source.path), others=files, links=links)


ADAPTERS: dict[str, Callable[[Source], Source]] = {
    ".py": _python,
    ".java": _java,
    ".go": _go,
    **dict.fromkeys([".pas", ".pp", ".dpr"], _pascal),
}


def _renamed(source: Source, path: str, names: dict[str, str]) -> Source:
    """The source with its files renamed. A file keeps its name where the new one is taken."""
    taken, final = {path, *source.others}, {}
    for name in source.others:
        final[name] = name if names.get(name, name) in taken else names[name]
        taken.add(final[name])
    return replace(
        source,
        path=path,
        others={final[name]: content for name, content in source.others.items() if final[name] != path},
        links=[[final[name] for name in each if final[name] != path] for each in source.links],
    )
