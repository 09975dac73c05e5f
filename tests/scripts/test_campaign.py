import os
import subprocess
import sys

from tests.support import ROOT

DRAWING = """
from campaign import examples, find_question, strategies
for seed in 1, 2:
    print(examples(strategies(find_question("trees").input)["rows"], 20, seed))
"""


def test_a_seed_fixes_the_examples_whatever_is_imported(tmp_path):
    (tmp_path / "constants.py").write_text(f"NUMBERS = {list(range(777_000, 777_050))}")
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "scripts")}
    [output] = {
        subprocess.check_output([sys.executable, "-B", "-c", start + DRAWING], cwd=tmp_path, env=environment)
        for start in ("", "import constants")
    }
    first, second = output.splitlines()
    assert first != second and first.count(b"parse") == 20
