import pytest


@pytest.fixture(autouse=True)
def shared_cache(private_cache, tmp_path_factory, monkeypatch):
    """Every export judges its solutions, which need not be done again for each test."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "export-cache"))
