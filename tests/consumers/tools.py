"""The judge systems' own tools, where .ci/install-consumers puts them."""

import os
import subprocess

from tests.support import ROOT


def environment(distribution):
    folder = ROOT / f".venv-{distribution}"
    assert folder.is_dir(), f"{distribution} is not installed; run .ci/install-consumers"
    return folder


def run_tool(distribution, command, *arguments, cwd):
    """All that the tool prints. It must succeed, and keeps its settings and drafts in `cwd`."""
    run = subprocess.run(
        [environment(distribution) / "bin" / command, *map(str, arguments)],
        cwd=cwd,
        # Under CI, BAPCtools colours its output even in a pipe.
        env=os.environ | {"HOME": str(cwd), "TMPDIR": str(cwd), "CI": "", "GITLAB_CI": ""},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=1200,
    )
    assert run.returncode == 0, run.stdout
    return run.stdout
