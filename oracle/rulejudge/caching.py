"""Keeping the result of costly work in the user's cache."""

import gzip
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import TypeVar

import msgspec

from rulejudge.runtime.files import cache_folder, sha256, write_to_cache

Value = TypeVar("Value")


def cached(folder: str, key: object, kind: type[Value], work: Callable[[], Value]) -> Value:
    """Return the result of `work`, which runs once for each `repr` of the key and each release."""
    name = sha256(repr((version("rulejudge"), key)).encode())
    path = cache_folder() / folder / f"{name}.json.gz"
    # The checksum of gzip shows any damage, which only costs the work again.
    with suppress(OSError, EOFError, zlib.error, msgspec.DecodeError):
        return msgspec.json.decode(gzip.decompress(path.read_bytes()), type=kind)
    result = work()
    write_to_cache(path, gzip.compress(msgspec.json.encode(result)))
    return result
