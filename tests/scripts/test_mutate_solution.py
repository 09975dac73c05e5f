import shutil

import pytest

import rulejudge
from mutate_solution import mutants, survivors
from rulejudge.problems.onerule import QUESTION
from tests.support import with_jury


def test_a_mutant_has_one_change():
    sources = {mutant.source for mutant in mutants("for i in range(n):\n    x += a < 2")}
    assert {
        "for i in range(1, n):\n    x += a < 2",
        "for i in range(n - 1):\n    x += a < 2",
        "for i in range(n):\n    x -= a < 2",
        "for i in range(n):\n    x = a < 2",
        "for i in range(n):\n    x += a <= 2",
        "for i in range(n):\n    x += a < 3",
        "for i in range(n):\n    x += a < 2 - 1e-06",
        "for i in range(n):\n    pass",
    } <= sources
    assert "for i in range(n):\n    x += a < 2" not in sources


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_only_harmless_mutants_survive_and_a_wrong_solution_is_refused(tmp_path):
    pack = rulejudge.pack(tmp_path / "pack", with_jury(QUESTION, plan=QUESTION.jury().plan[:1]), jobs=1).pack
    solution = tmp_path / "solution.py"
    solution.write_text(f"spare = 5\nprint({pack.answer_path(pack.tests[0]).read_text()!r}[0:])")
    alive, count = survivors(solution, pack.root, jobs=1)
    assert (sorted((mutant.line, mutant.after) for mutant in alive), count) == (
        [(1, "4"), (1, "6"), (2, "0 + 1")],
        5,
    )
    solution.write_text("print(0)")
    with pytest.raises(rulejudge.RejectedError, match="fails the pack as it is"):
        survivors(solution, pack.root, jobs=1)
