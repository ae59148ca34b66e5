"""Where the resamples are worked on: in this process, in several, or on a Dask cluster.

Each resample is a task of its own, and the results come back in order. So they are identical.
"""

import signal
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import joblib

from knnlab.knn.methods.threads import cores
from knnlab.messages import InputError, whole_number

Task = TypeVar("Task")
Result = TypeVar("Result")

PATIENCE = 10  # seconds to wait for a cluster's scheduler, and then for its first worker


@dataclass(frozen=True)
class Workers:
    """The options that say who does the work.

    Attributes:
        jobs: How many processes, up to one for each core. -1 is one for each core.
        scheduler: The address of a Dask cluster whose workers have knnlab installed.
    """

    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs != -1:
            whole_number("jobs", self.jobs, least=1)
        if self.scheduler is not None and not (isinstance(self.scheduler, str) and self.scheduler):
            raise InputError("scheduler must be an address, such as tcp://127.0.0.1:8786.")
        if self.scheduler is not None and self.jobs != 1:
            raise InputError("A cluster has its own workers. Use --jobs or --scheduler, not both.")

    @property
    def processes(self) -> int:
        return cores() if self.jobs == -1 else min(self.jobs, cores())

    @property
    def elsewhere(self) -> bool:
        return self.scheduler is not None or self.processes > 1

    def map(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        if self.scheduler is not None:
            return _on_cluster(self.scheduler, work, tasks)
        if self.processes > 1 and len(tasks) > 1:
            return _in_processes(self.processes, work, tasks)
        return map(work, tasks)


HERE = Workers()


def _in_processes(
    count: int, work: Callable[[Task], Result], tasks: Sequence[Task]
) -> Iterator[Result]:
    # The search and BLAS have threads of their own, so the processes divide the cores among them.
    with joblib.parallel_config("loky", inner_max_num_threads=cores() // count):
        parallel = joblib.Parallel(count, return_as="generator", max_nbytes=None)
    with _deaf_to_ctrl_c():
        results = parallel(map(joblib.delayed(work), tasks))
    yield from results


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Processes that start meanwhile stay deaf. So they print no traceback, and we stop them."""
    with ExitStack() as afterwards:
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGINT, signal.SIG_IGN)
            afterwards.callback(signal.signal, signal.SIGINT, before or signal.SIG_DFL)
        yield


def _on_cluster(
    address: str, work: Callable[[Task], Result], tasks: Sequence[Task]
) -> Iterator[Result]:
    try:
        import distributed
    except ImportError:
        raise InputError('--scheduler needs Dask. Run: pip install "knnlab[cluster]"') from None
    try:
        client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Can't reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise InputError(f"The cluster has no workers. Run: dask worker {address}") from None
        # Each task carries its data. Scattered data would be lost with the worker that held it.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            futures = [client.submit(partial(work, task), pure=False) for task in tasks]
        try:
            while futures:
                yield futures.pop(0).result()
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise InputError(f"The cluster at {address} couldn't finish: {error}") from None
