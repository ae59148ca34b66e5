import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from knnlab.cli import main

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


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run `knnlab` in this process, in an empty folder. Gives `code`, `out` and `err`."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        return SimpleNamespace(code=stopped.value.code, out=printed.out, err=printed.err)

    return run
