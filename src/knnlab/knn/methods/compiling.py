"""How Numba compiles the hot loops, and keeps them for the next run."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import DTypeLike, NDArray

# With no reference counts (`_nrt`), passing an array costs nothing, but a loop can't allocate one.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_SOURCES = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def compiled(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls. Other threads run while it does."""
    # Numba's cache notices a change to a function's own file, but not to the files that it calls.
    function.__qualname__ += f"_{_SOURCES:x}"
    loop = njit(nogil=True, **_OPTIONS)(function)
    # Numba tries the package's folder, then the user's, and raises if it can write to neither.
    with suppress(RuntimeError):
        loop.enable_caching()
    return loop


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a function into the compiled functions that call it."""
    options: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}
    return njit(forceinline=True, **options)(function)


def aligned(count: int, dtype: DTypeLike) -> NDArray[Any]:
    """An empty array that starts on a cache line, so that no load of lanes straddles two."""
    size = count * np.dtype(dtype).itemsize
    memory = np.empty(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :][:size].view(dtype)
