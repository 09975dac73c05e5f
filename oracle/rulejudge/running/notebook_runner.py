"""The runner of a notebook or an exported script: cell by cell, in IPython, up to the first error.

Only what the student's code prints reaches standard output. This file runs in the submission's own
interpreter, so it keeps to Python 3.8, IPython 7.31 and the standard library.
"""

from __future__ import annotations

import ast
import atexit
import builtins
import gc
import io
import os
import re
import sys
import tokenize
import traceback
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout, suppress
from functools import lru_cache, partial
from itertools import takewhile
from pathlib import Path
from typing import Any, ContextManager, Iterator, NamedTuple, Sequence

import IPython
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magics import execution
from IPython.utils.text import SList
from traitlets.config import Config

CELL_MARKER = re.compile(r"^#\f cell ([0-9]+)( may fail)?\n", re.MULTILINE)
PARAGRAPH_START = re.compile(r"(?<=\n\n)(?=(?:(?:#.*)?\n)*(?![\s#]|(?:else|elif|except|finally)\b))")
PLAIN_CELL_MAGICS = ("time", "prun", "python", "python3")
PREAMBLE = re.compile(rf"(?:[ \t]*(?:#.*|%%(?:{'|'.join(PLAIN_CELL_MAGICS)})\b.*)?\n)*")
RUNNING_LINE_MAGICS = ("time", "prun", "run")
IDLE_LINE_MAGICS = ("pushd", "popd", "matplotlib", "pip", "conda", "debug")
"""They concern the student's own machine."""
REPEATS = re.compile(r"(?<!\S)-[nr] *([0-9]+)")
FOLDER_WORD = re.compile(r"(?:\./)?[\w-][\w/-]*")
JUDGES_FILES = ("input.txt", "output.txt")
JUPYTER_RECURSION_LIMIT = 3000
FRAMES_SHOWN = 30
OUR_FOLDERS = tuple(str(Path(file).parent) + os.sep for file in (__file__, IPython.__file__))


class Cell(NamedTuple):
    text: str
    place: str
    """A traceback calls it so: by its number, or by its script's name."""
    lines_before: int = 0
    may_fail: bool = False

    def trimmed(self) -> Cell:
        """The cell from its first line of code on, since IPython drops blank lines without counting them."""
        preamble = PREAMBLE.match(self.text)
        assert preamble
        lines_before = self.lines_before + preamble[0].count("\n")
        return self._replace(text=self.text[preamble.end() :].rstrip() + "\n", lines_before=lines_before)


class NoDisplay(DisplayPublisher):  # type: ignore[misc]
    def publish(self, *arguments: Any, **options: Any) -> None:
        pass

    def clear_output(self, wait: bool = False) -> None:
        pass


class NoResult(DisplayHook):  # type: ignore[misc]
    """It keeps a cell's value as `_`, and shows nothing."""

    def compute_format_data(self, result: object) -> tuple[dict[str, str], dict[str, str]]:
        return {}, {}

    def write_output_prompt(self) -> None:
        pass

    def finish_displayhook(self) -> None:
        pass


class ColabStandIns(ast.NodeTransformer):
    """It makes an import from Colab do nothing, unless the code is ready for that import to fail."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        return super().generic_visit(node) if isinstance(node, (ast.Module, ast.If)) else node

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> Any:
        if not _is_from_colab(node):
            return node
        names = " = ".join(
            alias.asname or alias.name.partition(".")[0].replace("*", "_") for alias in node.names
        )
        (assignment,) = ast.parse(f"{names} = __import__('unittest.mock').mock.MagicMock()").body
        return ast.increment_lineno(assignment, node.lineno - 1)

    visit_ImportFrom = visit_Import


def _is_from_colab(node: ast.stmt) -> bool:
    if not isinstance(node, (ast.Import, ast.ImportFrom)):
        return False
    package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
    return all(f"{package}{alias.name}.".startswith("google.colab.") for alias in node.names)


@contextmanager
def muted() -> Iterator[None]:
    """Code inside neither reads the test nor adds to the output."""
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


def change_folder(path: Any, *, change: Any = os.chdir) -> None:
    """`os.chdir`, which passes over Colab's folders."""
    if not str(path).startswith("/content"):
        change(path)


def print_aside(*values: object, **options: Any) -> None:
    options["file"] = sys.stderr
    print(*values, **options)


def prompted_input(prompt: object = "", *, read: Any = input) -> Any:
    """Jupyter shows a prompt in a box of its own, and not in the output."""
    print(prompt, end="", file=sys.stderr)
    return read()


class Shell(InteractiveShell):  # type: ignore[misc]
    """IPython with no screen and no system shell, which keeps the first error in place of showing it."""

    error: BaseException | None = None
    frames: Sequence[traceback.FrameSummary] = ()
    forgiven: tuple[BaseException, Sequence[traceback.FrameSummary]] | None = None
    cell: Cell | None = None
    """It is being run. Code that a magic gets as a string has none."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.cells: dict[str, Cell] = {}
        """Each is under the file name of its compiled code."""
        self.compile.get_code_name = self._code_name
        transformer = self.input_transformer_manager
        transformer.transform_cell = lru_cache(None)(transformer.transform_cell)  # Forks then share the work.
        self.set_hook("show_in_pager", lambda *arguments, **options: None)

    def init_user_ns(self) -> None:
        super().init_user_ns()
        self.user_ns.update(
            exit=sys.exit, quit=sys.exit, open=open
        )  # IPython's `open` refuses standard input.

    def cells_of(self, path: Path, of_notebook: str = "") -> list[Cell]:
        with tokenize.open(path) as file:
            text = file.read()
        _, *parts = CELL_MARKER.split(text)
        marked = [
            Cell(code, f"Code cell {number}{of_notebook}", may_fail=bool(flag))
            for number, flag, code in zip(parts[::3], parts[1::3], parts[2::3])
        ]
        cells = map(Cell.trimmed, marked or self._paragraphs(text, f'File "./{path.name}"'))
        return [cell for cell in cells if cell.text.strip()]

    def _paragraphs(self, script: str, place: str) -> Iterator[Cell]:
        """Colab's scripts mark no cells, so one ends wherever a blank line follows a whole statement."""
        text, lines_before = "", 0
        for paragraph in PARAGRAPH_START.split(script):
            text += paragraph
            if self.input_transformer_manager.check_complete(text)[0] != "incomplete":
                # Colab quotes a cell of text without escaping its backslashes.
                yield Cell("r" + text if text.startswith('"""') else text, place, lines_before)
                text, lines_before = "", lines_before + text.count("\n")
        yield Cell(text + "\n", place, lines_before)

    def run_cells(self, cells: Sequence[Cell]) -> None:
        for cell in cells:
            self.cell = cell
            self.run_cell(cell.text)
            if cell.may_fail:
                self.error = None
            if self.error:
                return

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """IPython would compile every cell once more to tell."""
        return ("await" in raw_cell or "async" in raw_cell) and super().should_run_async(raw_cell, **options)

    def transform_ast(self, node: ast.AST) -> Any:
        return super().transform_ast(ColabStandIns().visit(node))

    def _code_name(self, *code_and_number: object) -> str:
        name = f"<cell {len(self.cells)}>"
        self.cells[name], self.cell = self.cell or Cell("", ""), None
        return name

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        # IPython looks for the caller's variables so many frames up.
        magic = partial(super().run_line_magic, magic_name)
        if magic_name == "run" and (notebook := line.strip("'\" ")).endswith(".ipynb"):
            found = (path for folder in sys.path if (path := Path(folder, f"{notebook}.py")).is_file())
            return self.run_cells(self.cells_of(next(found, Path(notebook)), f" of {notebook}"))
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
        """Jupyter goes on after an error under %%capture. A missing library must show, as it is our fault."""
        if self.error and not isinstance(self.error, (ImportError, SystemExit)):
            self.forgiven, self.error = self.forgiven or (self.error, self.frames), None

    def showtraceback(self, exc_tuple: Any = None, *arguments: Any, **options: Any) -> None:
        error = exc_tuple[1] if isinstance(exc_tuple, tuple) else sys.exc_info()[1]
        if error is not None and self.error is None:
            self.error = error
            self.frames = [*traceback.extract_stack(), *traceback.extract_tb(error.__traceback__)]

    showsyntaxerror = showindentationerror = showtraceback

    def system(self, cmd: str) -> None:
        """No command runs, but later cells may need the folders that one makes."""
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
        """IPython 9 would keep a copy of all that is printed."""
        return nullcontext()

    def report(self) -> str:
        """The error's traceback, with each cell's number and lines, and without IPython's own frames."""
        if self.forgiven and isinstance(self.error, NameError):  # The cell that would define the name failed.
            self.error, self.frames = self.forgiven
        assert self.error is not None
        frames = [(each.filename, each.lineno, each.line) for each in self.frames]
        summary = traceback.format_exception_only(type(self.error), self.error)
        if isinstance(self.error, SyntaxError):
            frames.append((self.error.filename or "", self.error.lineno, (self.error.text or "").strip()))
            summary = [f"{type(self.error).__name__}: {self.error.msg}\n"]
        first = next((place for place, frame in enumerate(frames) if frame[0] in self.cells), len(frames))
        lines = []
        for file, line, text in [each for each in frames[first:] if not each[0].startswith(OUR_FOLDERS)]:
            cell = self.cells.get(file, Cell("", ""))
            typed = cell.text.split("\n")[(line or 1) - 1 :][:1]
            text = typed[0].strip() if cell.place and typed else text
            place = cell.place or f'File "{file}"'
            lines.append(f"  {place}, line {cell.lines_before + (line or 1)}\n    {text or ''}\n")
        return "".join(["Traceback (most recent call last):\n", *lines[-FRAMES_SHOWN:], *summary])


class Notebook:
    """Making one runs none of its code, so the fork server can do that once for all the tests."""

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
        self._cells = self._shell.cells_of(self._path)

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
                elif not _is_from_colab(statement):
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
