"""Time and memory, measured the same way for knnlab and for its peers."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import psutil

Result = TypeVar("Result")


def best_time(job: Callable[[], Result], patience: float = 0.2) -> tuple[float, Result]:
    """The shortest of a job's runs in seconds, and its result.

    It runs once, and again until `patience` seconds have passed, up to 30 times.
    """
    time.sleep(0.01)  # the last job's OpenMP threads spin for a while before they sleep
    times: list[float] = []
    while not times or (sum(times) < patience and len(times) < 30):
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def peak_memory(job: Callable[[], object]) -> float:
    """How many megabytes this process grows by, at most, while a job runs.

    Memory that the process freed earlier is reused unseen, so call this in a fresh process.
    """
    process = psutil.Process()
    before = peak = process.memory_info().rss
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(job)
        while not running.done():
            wait([running], timeout=0.001)
            peak = max(peak, process.memory_info().rss)
        running.result()
    return (peak - before) / 1e6
