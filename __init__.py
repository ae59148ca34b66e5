"""A script beside a clone called knnlab imports this folder. So it stands in for the package."""

from pathlib import Path

__path__.insert(0, str(Path(__file__).parent / "src" / "knnlab"))

from knnlab.__init__ import __all__, __dir__, __getattr__  # noqa: E402, F401
