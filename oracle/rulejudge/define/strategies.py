"""Hypothesis strategies for the options of recipes."""

from hypothesis import strategies as st

from rulejudge.numerics.stream import Stream


def spanning(least: int, most: int) -> st.SearchStrategy[int]:
    """Even over the range, where Hypothesis' own integers lean low, and often at its upper end."""
    return st.sampled_from([*range(least, most + 1), *[most] * ((most - least) // 8)])


def sometimes(most: int) -> st.SearchStrategy[int]:
    return st.just(0) | st.integers(1, most)


def streams() -> st.SearchStrategy[Stream]:
    """A full table has more cells than one example has draws, so only its recipe and a seed are drawn."""
    return st.integers(0, 2**32).map(Stream)
