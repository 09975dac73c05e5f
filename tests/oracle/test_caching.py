from rulejudge.caching import cached


def test_work_is_done_once_for_a_key_and_again_after_damage(private_cache):
    calls = []

    def names(key):
        return cached("names", key, list[str], lambda: calls.append(key) or [key])

    assert [names("a"), names("a"), names("b")] == [["a"], ["a"], ["b"]]
    for path in private_cache.rglob("*.gz"):
        path.write_bytes(path.read_bytes()[:-1])
    assert (names("a"), calls) == (["a"], ["a", "b", "a"])
