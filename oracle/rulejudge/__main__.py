import sys

# `python -m` puts the current folder first on the path, and that may be a class's.
if not sys.flags.safe_path:
    del sys.path[0]

from rulejudge.cli.main import main

main(prog_name="rulejudge")
