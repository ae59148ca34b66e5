"""Share a long loop among the cores.

The threads last for one loop only, so none is left over when a process forks.
"""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from threading import Event
from typing import TypeVar

import joblib

Task = TypeVar("Task")
Result = TypeVar("Result")

SHORTEST = 3e-4  # seconds of work that make a thread worth starting
LONGEST = 0.02  # seconds that one piece should take, since Ctrl-C waits for it

_claims: list[None] = []  # one for each job under way. Threads can safely append and pop
_one_core = ContextVar("one_core", default=False)


def cores() -> int:
    """The cores that this process may use. joblib and Dask set the variables in their workers."""
    limits = (os.environ.get(name, "") for name in ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS"))
    firsts = (limit.split(",")[0].strip() for limit in limits)
    return min([_allowed(os.getpid()), *(max(1, int(n)) for n in firsts if n.isdecimal())])


@cache
def _allowed(process: int) -> int:
    return joblib.cpu_count()


def share(
    work: Callable[[int, int], int | None], items: int, seconds: float, multiple: int = 1
) -> None:
    """Call `work(start, stop)` on pieces of `range(items)`, which start at a `multiple`.

    `seconds` is a guess at the time for all of them. Work that finds its piece much slower than
    that may stop early, and return where to go on from.
    """
    with _claim() as free:
        threads = min(free, int(seconds / SHORTEST)) if seconds >= 2 * SHORTEST else 1
        pieces = max(1 if threads == 1 else 4 * threads, int(seconds / LONGEST))
        pieces = min(pieces, max(threads, int(seconds / SHORTEST)))
        step = max(1, -(-items // (pieces * multiple))) * multiple
        starts = iter(range(0, items, step))
        _run(lambda stopped: _take_pieces(work, starts, step, items, stopped), threads)


def side_by_side(
    work: Callable[[Task], Result], tasks: Sequence[Task]
) -> Generator[Result, None, None]:
    """`map`, with a core for each task at a time. Ctrl-C waits for the tasks that have begun."""
    with _claim() as free:
        pool = ThreadPoolExecutor(free, initializer=_one_core.set, initargs=(True,))
        try:
            yield from pool.map(work, tasks)
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def _claim() -> Iterator[int]:
    """Take a share of the cores. Whoever else is at work now, such as other visitors, has one."""
    _claims.append(None)
    try:
        yield 1 if _one_core.get() else max(1, cores() // len(_claims))
    finally:
        _claims.pop()


def in_pieces(
    work: Callable[[slice], Result], items: int, step: int, seconds: float
) -> list[Result]:
    """What `work` gives for each `step` of `range(items)`, in order. It is for NumPy's loops."""
    results = {}

    def piece(start: int, stop: int) -> int:
        results[start] = work(slice(start, start + step))
        return start + step

    share(piece, items, seconds if items > step else 0, multiple=step)
    return [results[start] for start in sorted(results)]


def _take_pieces(
    work: Callable[[int, int], int | None],
    starts: Iterator[int],
    step: int,
    items: int,
    stopped: Event,
) -> None:
    for start in starts:
        stop = min(start + step, items)
        while start < stop and not stopped.is_set():
            reached = work(start, stop)
            start = stop if reached is None else reached


def _run(job: Callable[[Event], None], threads: int) -> None:
    stopped = Event()
    if threads == 1:
        job(stopped)
        return
    with ThreadPoolExecutor(threads - 1) as pool:
        try:
            others = [pool.submit(job, stopped) for _ in range(threads - 1)]
            job(stopped)
            for other in others:
                other.result()
        finally:
            stopped.set()
