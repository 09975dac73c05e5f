"""All the example submissions of a problem, as files for scripts and tests to run."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from rulejudge.problems import find_problem

EXAMPLES = Path(__file__).parent.parent / "examples"


@cache
def example_folder(name: str) -> Path:
    """A temporary folder with `accepted/` and `wrong_answer/`."""
    folder = Path(tempfile.mkdtemp(prefix=f"rulejudge-{name}-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    shutil.copytree(EXAMPLES / name, folder / "accepted")
    shutil.copytree(find_problem(name).folder / "solutions", folder, dirs_exist_ok=True)
    return folder
