"""Other processes, for work that has shown itself long enough to repay starting them."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from itertools import islice
from time import perf_counter
from typing import Any, TypeVar

from autopreasp.errors import AutopreaspError

Done = TypeVar("Done")
WORKER_DIED = "a worker process died. Measure again, with fewer jobs if memory ran out."
_WORTH_A_PROCESS = 0.8  # seconds of work, about three times what it takes to start one
_LEAST_TRIAL = 0.05  # seconds of work, from which the rest is estimated
_MOST_PROCESSES = 32
_MOST_HELPERS = 5  # within one recording, whose sound one process reads for all
_PARCEL, _PARCELS_AHEAD = 8, 2  # calls that are sent at once, and parcels that wait for each helper


def cores() -> int:
    """Those that this process may use. A worker of somebody else's pool has its share already."""
    if (processes := sys.modules.get("multiprocessing")) and processes.parent_process():
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def worthwhile(allowed: int, started: float, share_done: float) -> int:
    """How many processes the rest of the work can keep busy. `started` is by `perf_counter`."""
    if not share_done or (spent := perf_counter() - started) < _LEAST_TRIAL:
        return 1
    return min(allowed, _MOST_PROCESSES, int(spent * (1 / share_done - 1) / _WORTH_A_PROCESS))


def shared(work: Callable[..., Done], calls: Iterable[Sequence[Any]], count: int, allowed: int) -> Iterator[Done]:
    """`work` on each of `count` tuples of arguments, in order. This process does what its helpers have no room for."""
    calls, started = iter(calls), perf_counter()
    for done, call in enumerate(calls, 1):
        yield work(*call)
        if (helpers := min(worthwhile(allowed, started, done / count) - 1, _MOST_HELPERS)) > 0:
            try:
                with process_pool(helpers) as pool:
                    yield from _with_helpers(work, calls, pool, helpers)
            except BrokenExecutor as error:
                raise AutopreaspError(f"A long recording was not measured, as {WORKER_DIED}") from error


def _with_helpers(
    work: Callable[..., Done], calls: Iterator[Sequence[Any]], pool: Executor, helpers: int
) -> Iterator[Done]:
    parcels: deque[Future[list[Done]]] = deque()
    while parcel := list(islice(calls, _PARCEL)):
        if sum(not each.done() for each in parcels) <= helpers * _PARCELS_AHEAD:
            parcels.append(pool.submit(_each, work, parcel))
        else:
            parcels.append(Future())
            parcels[-1].set_result(_each(work, parcel))
        while parcels and parcels[0].done():
            yield from parcels.popleft().result()
    for each in parcels:
        yield from each.result()


def _each(work: Callable[..., Done], parcel: Sequence[Sequence[Any]]) -> list[Done]:
    return [work(*call) for call in parcel]


@contextmanager
def process_pool(processes: int) -> Iterator[Executor]:
    """Unlike the standard pool, loky's does not run the user's script again in each process."""
    from loky import ProcessPoolExecutor

    one_thread = dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")
    pool = ProcessPoolExecutor(processes, initializer=_start_worker, initargs=(os.getpid(),), env=one_thread)
    try:
        yield pool
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown(wait=False)


def _start_worker(parent: int) -> None:
    import signal
    import threading

    import psutil

    def leave_with_parent() -> None:
        try:
            psutil.Process(parent).wait()
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent cancels what has not started
    threading.Thread(target=leave_with_parent, daemon=True).start()
