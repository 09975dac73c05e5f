"""The IPython shell that runs cells, and what each magic does in it."""

from __future__ import annotations

import ast
import io
import os
import re
import sys
import traceback
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from functools import lru_cache, partial
from itertools import takewhile
from pathlib import Path
from typing import Any, ContextManager, Iterator, Sequence

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList

from .cells import PLAIN_CELL_MAGICS, Cell, cells_of
from .colab import ColabStandIns
from .tracebacks import format_traceback

RUNNING_LINE_MAGICS = ("time", "prun", "run")
IDLE_LINE_MAGICS = ("pushd", "popd", "matplotlib", "pip", "conda", "debug")
"""The line magics that do nothing here, since they concern the student's own machine."""
REPEATS = re.compile(r"(?<!\S)-[nr] *([0-9]+)")
FOLDER_WORD = re.compile(r"(?:\./)?[\w-][\w/-]*")
JUDGES_FILES = ("input.txt", "output.txt")


class NoDisplay(DisplayPublisher):  # type: ignore[misc]
    def publish(self, *arguments: Any, **options: Any) -> None:
        pass

    def clear_output(self, wait: bool = False) -> None:
        pass


class NoResult(DisplayHook):  # type: ignore[misc]
    """A display hook that keeps a cell's value as `_`, and shows nothing."""

    def compute_format_data(self, result: object) -> tuple[dict[str, str], dict[str, str]]:
        return {}, {}

    def write_output_prompt(self) -> None:
        pass

    def finish_displayhook(self) -> None:
        pass


@contextmanager
def muted() -> Iterator[None]:
    """Keep the code inside from reading the test or adding to the output."""
    stdin, sys.stdin = sys.stdin, io.StringIO()
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdin = stdin


def enter_own_folder(path: str) -> None:
    """Go into a folder below this one, with the judge's files. Any other was on the student's own machine."""
    here, there = Path.cwd(), Path(path).resolve()
    if here in there.parents and there.is_dir():
        os.chdir(there)
        sys.path.insert(0, str(there))
        for name in JUDGES_FILES:
            with suppress(OSError):
                (there / name).symlink_to(here / name)


class Shell(InteractiveShell):  # type: ignore[misc]
    """IPython with no screen and no system shell, which keeps the first error in place of showing it."""

    error: BaseException | None = None
    frames: Sequence[traceback.FrameSummary] = ()
    forgiven: tuple[BaseException, Sequence[traceback.FrameSummary]] | None = None
    cell: Cell | None = None
    """The cell that is being run. Code that a magic gets as a string has none."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.cells: dict[str, Cell] = {}
        """The cells, each under the file name of its compiled code."""
        self.compile.get_code_name = self._code_name
        transformer = self.input_transformer_manager
        transformer.transform_cell = lru_cache(None)(transformer.transform_cell)  # Forks then share the work.
        self.set_hook("show_in_pager", lambda *arguments, **options: None)

    def init_user_ns(self) -> None:
        super().init_user_ns()
        self.user_ns.update(
            exit=sys.exit, quit=sys.exit, open=open
        )  # IPython's `open` refuses standard input.

    def run_cells(self, cells: Sequence[Cell]) -> None:
        for cell in cells:
            self.cell = cell
            self.run_cell(cell.text)
            if cell.may_fail:
                self.error = None
            if self.error:
                return

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """Whether a cell is asynchronous. Its text is searched first, as IPython would recompile it."""
        return ("await" in raw_cell or "async" in raw_cell) and super().should_run_async(raw_cell, **options)

    def transform_ast(self, node: ast.AST) -> Any:
        return super().transform_ast(ColabStandIns().visit(node))

    def _code_name(self, *code_and_number: object) -> str:
        name = f"<cell {len(self.cells)}>"
        self.cells[name], self.cell = self.cell or Cell("", ""), None
        return name

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        # IPython looks for the caller's variables `_stack_depth` frames up.
        magic = partial(super().run_line_magic, magic_name)
        if magic_name == "run" and (notebook := line.strip("'\" ")).endswith(".ipynb"):
            found = (path for folder in sys.path if (path := Path(folder, f"{notebook}.py")).is_file())
            cells = cells_of(next(found, Path(notebook)), self.input_transformer_manager, f" of {notebook}")
            return self.run_cells(cells)
        if magic_name == "cd":
            return enter_own_folder(self.var_expand(line).strip("'\" "))
        if magic_name in RUNNING_LINE_MAGICS:
            return magic(line, _stack_depth + 1)
        if magic_name not in IDLE_LINE_MAGICS:
            with self._side_effects(magic_name, line) as arguments:
                return magic(arguments, _stack_depth + 1)
        return None

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in PLAIN_CELL_MAGICS:
            self.run_cell(cell)
        elif magic_name in ("capture", "timeit", "writefile", "file") and not line.endswith(JUDGES_FILES):
            outer = list(self.cells.values())[-1]
            if outer.text.lstrip().startswith("%%"):
                self.cell = outer._replace(text=cell, lines_before=outer.lines_before + 1).trimmed()
                cell = self.cell.text
            if magic_name == "capture":
                super().run_cell_magic(magic_name, line, cell)
                self._forgive()
            else:
                with self._side_effects(magic_name, line) as arguments:
                    return super().run_cell_magic(magic_name, arguments, cell)
        return None

    @contextmanager
    def _side_effects(self, magic_name: str, line: str) -> Iterator[str]:
        """The arguments for a magic whose output and failure are no part of the answer."""
        is_single_run = magic_name == "timeit" and REPEATS.findall(line) == ["1", "1"]
        try:
            with nullcontext() if is_single_run else muted():
                yield f"-n1 -r1 {REPEATS.sub('', line, 2)}" if magic_name == "timeit" else line
        except Exception as error:
            if is_single_run or (magic_name == "pylab" and isinstance(error, ImportError)):
                raise
            print(f"%{magic_name} is passed over: {error}", file=sys.stderr)

    def _forgive(self) -> None:
        """Set the error aside, unless it is a failed import or an exit.

        Jupyter goes on after an error under %%capture. A missing library must show, as it is our fault.
        """
        if self.error and not isinstance(self.error, (ImportError, SystemExit)):
            self.forgiven, self.error = self.forgiven or (self.error, self.frames), None

    def showtraceback(self, exc_tuple: Any = None, *arguments: Any, **options: Any) -> None:
        error = exc_tuple[1] if isinstance(exc_tuple, tuple) else sys.exc_info()[1]
        if error is not None and self.error is None:
            self.error = error
            self.frames = [*traceback.extract_stack(), *traceback.extract_tb(error.__traceback__)]

    showsyntaxerror = showindentationerror = showtraceback

    def system(self, cmd: str) -> None:
        """Skip a shell command, but make the folders of a `mkdir`, which later cells may need."""
        program, *words = self.var_expand(cmd, depth=1).split() or [""]
        for word in takewhile(FOLDER_WORD.fullmatch, words) if program == "mkdir" else ():
            if not word.startswith("-"):
                Path(word).mkdir(parents=True, exist_ok=True)

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        lines = [str(Path.cwd())] if cmd.strip() == "pwd" else []
        return SList(lines) if split else "".join(lines)

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    def _tee(self, channel: str) -> ContextManager[None]:
        """Do nothing, where IPython 9 would keep a copy of all that is printed."""
        return nullcontext()

    def report(self) -> str:
        """The traceback of the error that ended the run."""
        if self.forgiven and isinstance(self.error, NameError):  # The cell that would define the name failed.
            self.error, self.frames = self.forgiven
        assert self.error is not None
        return format_traceback(self.error, self.frames, self.cells)
