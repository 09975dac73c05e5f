"""Feed damaged files to every parser. A crash, a slow call or a path outside the pack is a finding."""

import random
import resource
import tempfile
import time
import traceback
from contextlib import suppress
from pathlib import Path

import click

import rulejudge
from fuzzing.targets import targets

MEMORY_BYTES = 2 * 2**30
JUNK = [
    *b'0 1 2 9 - + . e , ; / .. \\ " { } [ ] : null true nan inf 1e999 1e-999999999 -0 0x1 1_0'.split(),
    *(
        b" ",
        b"\n",
        b"\r",
        b"\t",
        b"\0",
        b"\x0b",
        b"\x1c",
        b"\xff\xfe",
        b"\xfe\xff",
        b"\xef\xbb\xbf",
        b"\xc2\xa0",
    ),
    *(b"\xd9\xa3", b"\xed\xa0\x80", b"\\ud800", b"\\u0000", b"2147483647", b"1000000000", b"200000"),
    *(b"9" * 30, b"9" * 5000, b"[" * 5000, b" " * 5000, b"0 " * 5000),
]


def damaged(data: bytes, rng: random.Random) -> bytes:
    for _ in range(rng.choice([1, 1, 1, 2, 3, 8])):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 0, 1, 1, 1, 2, 5, 20, len(data)])
        patch = rng.choice([b"", rng.choice(JUNK), rng.choice(JUNK), rng.randbytes(1), data[start:end] * 2])
        data = data[:start] + patch + data[end:]
    return data


@click.command(help=__doc__)
@click.option("--seconds", default=120.0, show_default=True, help="CPU time for each parser.")
@click.option("--seed", default=0, show_default=True)
@click.option("--only", default="", help="Only parsers with this in their name.")
def main(seconds: float, seed: int, only: str) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    rng, findings = random.Random(seed), 0
    with tempfile.TemporaryDirectory() as folder:
        for target in (target for target in targets(Path(folder).resolve()) if only in target.name):
            tries, end = 0, time.process_time() + seconds
            while (start := time.process_time()) < end:
                data, tries = damaged(target.start, rng), tries + 1
                try:
                    with suppress(rulejudge.RulejudgeError):
                        target.read(data)
                    assert time.process_time() - start < target.most_seconds, "too slow"
                except Exception:
                    click.echo(f"{target.name}: {data!r}\n{traceback.format_exc(limit=-2)}")
                    findings += 1
                    break
            click.echo(f"{target.name}: {tries:,} files")
    raise SystemExit(1 if findings else 0)


if __name__ == "__main__":
    main()
