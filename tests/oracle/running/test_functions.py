"""The loader and the fork loop, on a question that needs no pack."""

import json
import time
from dataclasses import replace
from textwrap import dedent

import pytest

from rulejudge.running.languages import load_languages
from rulejudge.running.programs import Runner, build
from rulejudge.running.settings import Limits, Settings
from rulejudge.running.toolchains import JuryError
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.errors import CompileError, InputError
from rulejudge.runtime.functions.calls import Call, Parameter
from rulejudge.submissions.assemble import read_work
from tests.programs import eventually, needs, processes_with, write

pytestmark = needs("bwrap")

CALLS = tuple(Call(name, (name,), (Parameter("x"),)) for name in ("double", "triple"))
DOUBLE = "def double(x):\n    return 2 * x\n"
TRIPLE = "def triple(x):\n    return 3 * x\n"
STARTER = '''
def double(x):
    """Return twice `x`."""
    raise NotImplementedError

def triple(
    x: int,
) -> int:
    # Your code here
    raise NotImplementedError
'''


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": dedent(cell)} for cell in cells]})


def given(name="double", x=21):
    return json.dumps({"question": name, "x": x}).encode()


def source_of(folder, files):
    for name, text in ({"a.py": files} if isinstance(files, str) else files).items():
        write(folder / name, text)
    return read_work(folder, load_languages(), asks_for=["double", "triple"])


@pytest.fixture
def runner_of(tmp_path):
    def runner_of(files, sandbox=True, **limits):
        settings = Settings(Limits(**limits), sandbox=sandbox, calls=CALLS)
        return Runner(build(source_of(tmp_path, files), settings), settings)

    return runner_of


def assert_right(runner):
    runs = runner.run(given("double")), runner.run(given("triple"))
    assert [(run.message, run.output) for run in runs] == [("", b"42"), ("", b"63")]


RIGHT_WORK = {
    "a table that is filled in every way": """
        TABLE, NAMES = {}, []
        def fill(table):
            table["a"] = 1
        def extend():
            NAMES.append("b")
        def register(function):
            TABLE[function.__name__] = function()
        def set_up():
            global ZERO
            ZERO = 0
        fill(TABLE); extend(); set_up()
        @register
        def c():
            return 1
        other = TABLE
        other["d"] = 1
        for name in NAMES:
            TABLE[name] = 0
        def double(x):
            return (TABLE["a"] + TABLE["b"] + TABLE["c"] + ZERO) * x
        triple = lambda x: double(x) + TABLE["d"] * x
    """,
    "methods that are added later": """
        class Scaler:
            pass
        def add_to(cls):
            return lambda method: setattr(cls, method.__name__, method)
        @add_to(Scaler)
        def twice(self, x):
            return 2 * x
        Scaler.thrice = lambda self, x: 3 * x
        double, triple = Scaler().twice, Scaler().thrice
    """,
    "settings of libraries": """
        import sys
        from decimal import Decimal, getcontext
        getcontext().prec = 2
        sys.setrecursionlimit(10**5)
        def double(x, depth=5000):
            return double(x, depth - 1) if depth else 2 * x
        def triple(x):
            return int(Decimal("3.01") * x * 100) // 100 + int(Decimal("3.01") * x * 100) % 100
    """,
    "names that no text shows": """
        from operator import *
        exec("def double(x): return mul(2, x)")
        FACTOR = 3
        def triple(x):
            return eval("FACTOR * x")
    """,
    "a comprehension that hides a global": """
        k = 2
        def double(x):
            return [k for k in [x]][0] * k
        def triple(x: "torch.Tensor", missing: torch.Tensor = None):
            return 3 * x
    """,
    "a main block that imports, and one that experiments": """
        FACTOR = 2
        def double(x):
            return FACTOR * x
        def triple(x):
            return math.prod([3, x])
        if __name__ == "__main__":
            import math, torch
            for FACTOR in range(9):
                input()
    """,
    "a demonstration that hides the function": DOUBLE + TRIPLE + "double = double(1)\ndel triple\n",
    "syntax errors in a script": f"print 1\n{DOUBLE}x = (1,\ndef f(:\n    '''a\nb\n'''\n{TRIPLE}'''open\n",
    "a broken cell that redefines": {
        "a.ipynb": notebook(STARTER, DOUBLE + TRIPLE, "def double(x):\n    return x\nfor in:")
    },
    "magics": {
        "a.ipynb": notebook(
            "!pip install a \\\n  b\n%matplotlib inline\nfiles = !ls\ndouble?",
            "if files:\n    !echo it's\nONE = 1",
            "%%time\n%time TWO = ONE + 1",
            "%%capture\ndef double(x):\n    display(x)\n    return (TWO\n% 5) * x",
            "%%bash\nexit 1",
            "%run other.ipynb",
        ),
        "other.ipynb": notebook("  def triple(x):\n      return (TWO + 1) * x"),
    },
    "a script of nbconvert's": f"""
# In[1]:
get_ipython().system('pip install a')
get_ipython().run_cell_magic('time', '', {DOUBLE!r})
THREE = get_ipython().run_line_magic('time', '1 + 2')
if __name__ == '__main__':
    def triple(x):
        return THREE * x
""",
    "a script of Colab's": f'''
"""Automatically generated by Colab."""
from google.colab import drive
drive.mount("/content/drive")
!ls

{TRIPLE}
"""Some text with \\underline{{x}}:
triple = abs
"""

# Commented out IPython magic to ensure Python compatibility.
# %%time
# def double(x):
#     return 2 * x
''',
    "a messy module of their own": {
        "hw/main.py": "import lib.tools as t\nfrom base import double, no\ndef triple(x): return t.K * x",
        "hw/base.py": f"import torch\n{DOUBLE}while True: pass\n",
        "hw/lib/tools.py": "input()\nK = 3\n",
    },
    "an entry in a subfolder": {
        "src/main.py": f"from .base import double\nfrom top import K\n{TRIPLE.replace('3', 'K')}",
        "src/base.py": DOUBLE,
        "top.py": "K = 3\n",
    },
    "cells that were run in another order": {
        "a.ipynb": notebook(
            "def double(x, k=TWO): return k * x",
            "def triple(x, k=ONE): return x",
            TRIPLE,
            "TWO = ONE + 1",
            "ONE = 1",
        )
    },
    "half in each copy of the starter": {"a.py": STARTER + DOUBLE, "a.ipynb": notebook(STARTER, TRIPLE)},
    "a file for each question": {"one.py": DOUBLE, "two.ipynb": notebook(TRIPLE)},
}


@pytest.mark.parametrize("name", RIGHT_WORK)
def test_nothing_that_right_work_needs_is_skipped(runner_of, name):
    with runner_of(RIGHT_WORK[name]) as runner:
        assert_right(runner)


def test_trials_of_the_functions_are_not_run(runner_of):
    work = """
        import time
        OPTIONS = {"factor": [2]}
        class Scaler:
            @property
            def k(self):
                return max(OPTIONS["factor"])
            @k.setter
            def k(self, value):
                pass
        def double(x):
            return Scaler().k * x
        def triple(x):
            return 3 * x
        def train(options):
            while True:
                double(1)
        def practice_tests(question):
            time.sleep(len(globals()) * 100)
        practice_tests("double")
        x = k = train(OPTIONS)
        Scaler().fit(train(max(OPTIONS)))
        time.sleep(100)
    """
    start = time.monotonic()
    with runner_of(work, seconds=20) as runner:
        assert_right(runner)
    assert time.monotonic() - start < 20


@pytest.mark.parametrize(
    "expression",
    [
        "input()",
        "exit()",
        "os._exit(0)",
        "os.abort()",
        "b'x' * 10**9",
        "threading.Thread(target=lambda: [0 for _ in iter(int, 1) if _]).start()",
        "subprocess.Popen(['sleep', '100'])",
        pytest.param("sum(range(10**15))", marks=pytest.mark.slow),
        pytest.param("stubborn()", marks=pytest.mark.slow),
    ],
)
def test_a_needed_statement_that_goes_wrong_leaves_the_others(runner_of, expression):
    stubborn = "def stubborn():\n while True:\n  try: time.sleep(9)\n  except BaseException: pass\n"
    work = f"import os, subprocess, threading, time\n{stubborn}{DOUBLE}LOG = 0\nLOG = {expression}\n"
    with runner_of(work + "def triple(x):\n    print(LOG)\n    return 3 * x\n", seconds=1) as runner:
        assert_right(runner)


@pytest.mark.parametrize(
    ("work", "verdict", "message"),
    [
        (TRIPLE, Verdict.MISSING, "`double` is not defined"),
        (
            {"a.ipynb": notebook(TRIPLE, "x = 1\ndef double(x)\n    return 2 * x")},
            Verdict.MISSING,
            "`double` is not defined; the likely cause is at code cell 2, line 2: SyntaxError: expected ':'",
        ),
        (
            f"import absent\nK = absent.two\n{DOUBLE.replace('2', 'K')}{TRIPLE}",
            Verdict.CRASH,
            "NameError: name 'K' is not defined (line 4); the likely cause is at line 1: "
            "ModuleNotFoundError: No module named 'absent'",
        ),
        (
            f"K = len(b'x' * 10**9)\n{DOUBLE.replace('2', 'K')}{TRIPLE}",
            Verdict.CRASH,
            "NameError: name 'K' is not defined (line 3); the likely cause is at line 1: "
            "it did not finish within the limits, and was passed over",
        ),
        (f"def double(x):\n    raise SystemExit(0)\n{TRIPLE}", Verdict.CRASH, "SystemExit: 0 (line 2)"),
        (
            f"import os\ndef double(x):\n    os.write(1, b'42')\n    os._exit(0)\n{TRIPLE}",
            Verdict.CRASH,
            "the process ended before the call returned",
        ),
        (
            f"def double(x):\n    while True: print(x)\n{TRIPLE}",
            Verdict.TIME,
            "used more than 0.5 s of CPU time",
        ),
        (f"def double(x):\n    return b'x' * 10**9\n{TRIPLE}", Verdict.MEMORY, "used more than 128 MB"),
        (
            f"import os\ndef double(x):\n    os.kill(os.getpid(), 9)\n{TRIPLE}",
            Verdict.CRASH,
            "signal 9 (Killed)",
        ),
    ],
)
def test_a_fault_is_named_and_spares_the_other_question(runner_of, work, verdict, message):
    with runner_of(work, seconds=0.5, memory_mb=128) as runner:
        run = runner.run(given("double"))
        assert (run.fault, run.message) == (verdict, message)
        assert runner.run(given("triple")).output == b"63"


@pytest.mark.parametrize("sandbox", [True, False])
def test_the_work_is_loaded_once_and_nothing_is_left_of_a_test(runner_of, sandbox):
    work = """
        import os, subprocess, sys, time
        LOADED, SEEN = time.time(), [sys.stdin.read()]
        def double(x):
            SEEN.append(x)
            found = os.path.exists("note")
            open("note", "w").close()
            subprocess.Popen(["sleep", "1234.5"])
            return [LOADED, SEEN, found]
    """
    with runner_of(work, sandbox) as runner:
        results = [json.loads(runner.run(given(x=x)).output) for x in range(3)]
        assert not processes_with("1234.5")
    assert results == [[results[0][0], ["", x], False] for x in range(3)]
    assert eventually(lambda: sandbox or not processes_with("python\0./.functions/start.py"))


def test_printing_neither_spoils_nor_forges_a_result(runner_of):
    work = """
        import os, sys
        def double(x):
            for stream in (sys.stdout, sys.__stderr__, open("/dev/stdout", "w"), open("output.txt", "w")):
                print(42, file=stream, flush=True)
            print("x" * 3 * 10**6)
    """
    with runner_of(work, output_mb=1) as runner:
        assert runner.run(given()).output == b"null"


@pytest.mark.parametrize(
    "files",
    [
        {
            "a.py": f"from core import R\nimport plugin\ndef double(x): return R['k'] * x\n{TRIPLE}",
            "core.py": "R = {'k': 1}",
            "plugin.py": "from core import R\nR['k'] = 2",
        },
        "import os\nos.makedirs('out/a')\ndef double(x):\n    open('out/a/log', 'x')\n    return 2 * x",
        "match [1, 2]:\n    case [_, K]: pass\ndef double(x): return K * x",
        "R = {}\nclass Meta(type):\n    def __init__(cls, name, *rest): R[name] = 2\n"
        "class Base(metaclass=Meta): pass\nclass Twice(Base): pass\ndef double(x): return R['Twice'] * x",
        "import numpy as np\nnp.seterr(all='raise')\ndef quiet(): np.seterr(under='ignore')\nquiet()\n"
        "def double(x): return 2 * x + int(np.exp(-1000.0))",
    ],
    ids=["plug-in", "folder", "match", "metaclass", "setting"],
)
def test_a_statement_with_a_hidden_effect_is_run(runner_of, files):
    with runner_of(files) as runner:
        assert [runner.run(given()).output for _ in range(2)] == [b"42", b"42"]


@pytest.mark.parametrize("library", ["numpy", "scipy"])
def test_a_machine_without_a_course_library_is_no_fault_of_the_work(tmp_path, library):
    source = source_of(tmp_path, f"def double(x):\n    import {library}\n{TRIPLE}")
    bare = replace(source, language=replace(source.language, run=("{python}", "-E", "-S", "{source}")))
    settings = Settings(calls=CALLS)
    with (
        Runner(build(bare, settings), settings) as runner,
        pytest.raises(JuryError, match=f"{library} is not"),
    ):
        runner.run(given())


def test_a_batch_has_none_for_each_failure(runner_of):
    with runner_of("def double(x):\n    return 2 * x if x else exit()\n") as runner:
        assert runner.run_many([given(x=1), given(x=0), given("triple"), given(x=2)]) == [
            b"2",
            None,
            None,
            b"4",
        ]
        assert runner.run_many([]) == []


@pytest.mark.parametrize(
    ("files", "message"),
    [("print(2 * int(input()))", "a program that reads input"), ({"a.c": "int main() {}"}, "not Python")],
)
def test_a_program_is_told_that_functions_are_due(runner_of, files, message):
    with pytest.raises(CompileError, match="`double`, `triple`") as raised:
        runner_of(files)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("files", "entry"),
    [
        ({"hw.py": STARTER, "hw.ipynb": notebook(DOUBLE, TRIPLE)}, "hw.ipynb"),
        ({"hw.py": DOUBLE, "hw.ipynb": notebook(STARTER)}, "hw.py"),
        ({"hw.py": DOUBLE + TRIPLE, "hw.ipynb": notebook(DOUBLE, TRIPLE)}, "hw.py"),
        ({"main.py": "from work import *\nprint(double(int(input())))", "work.py": DOUBLE}, "work.py"),
        ({"a.py": "from b import double\n" + TRIPLE, "b.py": DOUBLE}, "a.py"),
        ({"a.ipynb": notebook(DOUBLE), "a-checkpoint.ipynb": notebook(DOUBLE, TRIPLE)}, "a.ipynb"),
        ({"a.ipynb": notebook(DOUBLE), ".ipynb_checkpoints/b.ipynb": notebook(DOUBLE, TRIPLE)}, "a.ipynb"),
        ({"notes.py": "x = 1", "hw.py": STARTER, "hw.c": "int main() {}"}, "hw.py"),
    ],
)
def test_the_entry_is_the_file_that_defines_the_names(tmp_path, files, entry):
    assert source_of(tmp_path, files).entry == entry


def test_no_guess_is_made_between_two_versions(tmp_path):
    with pytest.raises(InputError, match="unclear which file"):
        source_of(tmp_path, {"a.py": DOUBLE, "b.py": DOUBLE.replace("2", "3")})
