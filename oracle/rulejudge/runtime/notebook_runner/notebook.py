"""One submission in its shell, to be checked, searched for imports, or run."""

from __future__ import annotations

import ast
import atexit
import builtins
import gc
import io
import os
import sys
from contextlib import redirect_stderr
from functools import lru_cache
from pathlib import Path
from typing import Any, Sequence

from IPython.core.magics import execution
from traitlets.config import Config

from .cells import Cell, cells_of
from .colab import change_folder, is_from_colab
from .shell import NoDisplay, NoResult, Shell, muted

JUPYTER_RECURSION_LIMIT = 3000


def print_aside(*values: object, **options: Any) -> None:
    options["file"] = sys.stderr
    print(*values, **options)


def prompted_input(prompt: object = "", *, read: Any = input) -> Any:
    """`input` with its prompt on standard error. Jupyter shows a prompt in its own box, not in the output."""
    print(prompt, end="", file=sys.stderr)
    return read()


class Notebook:
    """A submission's cells and their shell.

    Making one runs none of its code, so the fork server can do that once for all the tests.
    """

    def __init__(self, root: str, path: str, folders: Sequence[str]) -> None:
        os.environ["MPLBACKEND"] = "agg"
        execution.print = print_aside  # It gets the timings, but not what the timed code prints.
        config = Config({"HistoryManager": {"enabled": False}})
        main = sys.modules["__main__"]
        self._shell = Shell.instance(
            config=config,
            ipython_dir=str(Path(__file__).parent),
            displayhook_class=NoResult,
            display_pub_class=NoDisplay,
        )
        sys.modules["__main__"] = main
        atexit.unregister(self._shell.atexit_operations)
        self._path = Path(root, path)
        self._folders = [str(Path(root, folder)) for folder in folders]
        self._cells = cells_of(self._path, self._shell.input_transformer_manager)

    def check(self) -> int:
        """Report the first syntax error, as an exit status."""
        for cell in self._cells:
            try:
                self._statements(cell)
            except SyntaxError as error:
                if not cell.may_fail:
                    place = f"{cell.place}, line {cell.lines_before + (error.lineno or 1)}"
                    where = place[0].lower() + place[1:]
                    print(f"{type(error).__name__}: {error.msg} ({where})", file=sys.stderr)
                    print(f"    {(error.text or '').strip()}", file=sys.stderr)
                    return 1
        return 0

    def statements(self) -> list[ast.stmt]:
        """The code of all the cells less their magics, in which the fork server finds the leading imports."""
        with redirect_stderr(io.StringIO()):  # IPython loads some of its parts on first use.
            self._shell.run_cell("%time pass")
        found: list[ast.stmt] = []
        for cell in self._cells:
            for statement in [] if cell.may_fail else self._statements(cell):
                text = ast.dump(statement) if isinstance(statement, ast.Expr) else ""
                if "'writefile'" in text:  # What follows may import that file.
                    return found
                if "'get_ipython'" in text:
                    found += ast.parse("import matplotlib.pylab" if "'pylab'" in text else "").body
                elif not is_from_colab(statement):
                    found.append(statement)
        return found

    def _statements(self, cell: Cell) -> list[ast.stmt]:
        with muted():
            code: str = self._shell.transform_cell(cell.text)
        return ast.parse(code).body

    def run(self) -> int:
        """Run the cells, and return the exit status."""
        shell = self._shell
        atexit.register(self._close, sys.modules["__main__"])
        sys.modules["__main__"] = shell.user_module
        sys.argv[0] = shell.user_ns["__file__"] = str(self._path)
        sys.path[:0] = [*self._folders, str(Path.cwd())]
        sys.setrecursionlimit(JUPYTER_RECURSION_LIMIT)
        builtins.input, os.chdir = prompted_input, change_folder
        shell.run_cells(self._cells)
        if isinstance(shell.error, SystemExit):
            raise shell.error
        if shell.error:
            print(shell.report(), end="", file=sys.__stderr__)
        return 1 if shell.error else 0

    def _close(self, main: Any) -> None:
        """Drop the cells' variables, which closes a file that was left open."""
        self._shell.user_ns.clear()
        gc.collect()
        sys.modules["__main__"] = main


opened = lru_cache(None)(Notebook)
