from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.oracle.exporting.service import Service


@pytest.fixture(autouse=True)
def exports_share_a_cache(shared_cache):
    """Every export judges its solutions, which need not be done again for each test."""


@pytest.fixture
def service():
    # Unlike pytest's own, this folder has parents that another user can enter.
    with TemporaryDirectory(dir="/tmp") as folder:
        yield Service(Path(folder))
