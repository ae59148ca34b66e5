import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public():
    """The folder of other people's files, which the project doesn't hold."""
    folder = os.environ.get("KNNLAB_PUBLIC_DATA")
    if not folder:
        pytest.skip("KNNLAB_PUBLIC_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def reference():
    """The folder of figures computed with R."""
    return Path(__file__).parent / "reference"
