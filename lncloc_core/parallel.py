"""One ordered, bounded map over local threads, local processes or a Dask cluster."""

import multiprocessing
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeVar

from threadpoolctl import threadpool_limits

from lncloc_core.errors import InputError, LnclocError

Item = TypeVar("Item")
Result = TypeVar("Result")


def usable_cores() -> int:
    """The cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Workers:
    """Where work runs: `jobs` local workers (0 for every core), or the Dask scheduler at an address."""

    jobs: int = 1
    scheduler: str | None = None

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item], processes: bool = False
    ) -> Iterator[Result]:
        """Results in the order of `items`, which are read only a little ahead of them.

        Training asks for `processes`, since threads would share PyTorch's random generator.
        """
        if self.jobs < 0:
            raise InputError("The number of jobs must be 0 (every core) or more.")
        jobs = self.jobs or usable_cores()
        items = iter(items)
        head = list(islice(items, 2))
        items = chain(head, items)
        if (jobs == 1 or len(head) < 2) and not self.scheduler:
            yield from map(function, items)
            return
        pending: deque[Future[Result]] = deque()
        with self._executor(jobs, processes) as (executor, slots):
            try:
                for item in items:
                    pending.append(executor.submit(function, item))
                    if len(pending) > 3 * slots:
                        yield pending.popleft().result()
                while pending:
                    yield pending.popleft().result()
            except BrokenExecutor as error:
                raise LnclocError("A worker process was ended, perhaps for lack of memory.") from error
            finally:
                for future in pending:
                    future.cancel()

    @contextmanager
    def _executor(self, jobs: int, processes: bool) -> Iterator[tuple[Executor, int]]:
        if self.scheduler:
            with _cluster(self.scheduler) as executor_and_slots:
                yield executor_and_slots
        elif processes:
            with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _use_one_thread) as pool:
                yield pool, jobs
        else:
            with _thread_pool(jobs) as threads:
                yield threads, jobs


@contextmanager
def _thread_pool(jobs: int) -> Iterator[Executor]:
    """Threads that each keep BLAS, and PyTorch if it is loaded, to one core: our matrices are too small to
    share out.
    """
    torch = sys.modules.get("torch")
    with ExitStack() as stack:
        stack.enter_context(threadpool_limits(1, "blas"))
        if torch:
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)  # new threads take this up
        yield stack.enter_context(ThreadPoolExecutor(jobs))


def _use_one_thread() -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    threadpool_limits(1)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise LnclocError('--scheduler needs Dask: in a clone of lncloc, run pip install ".[cluster]".') from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LnclocError(f"No Dask scheduler answers at {address}.") from error
    with client:
        try:
            yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 2)
        except KilledWorker as error:
            raise LnclocError("Several workers died on the same piece of work, perhaps for lack of memory.") from error
