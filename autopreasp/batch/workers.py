"""Spreading jobs over an executor, a few files at a time."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, as_completed
from contextlib import contextmanager

from autopreasp.batch.job import Job, run_jobs
from autopreasp.errors import InputError, require_extra
from autopreasp.io.journal import Entry
from autopreasp.options import Options

_CHUNK_FILES, _CHUNK_BYTES = 32, 4_000_000  # about a tenth of a second's work, which hides the cost of sending it


def run_all(jobs: Sequence[Job], options: Options, executor: Executor | None) -> Iterator[Entry]:
    """Entries as they finish."""
    if executor is None:
        for chunk in _chunks(jobs):
            yield from run_jobs(chunk, options)
        return
    futures = {executor.submit(run_jobs, chunk, options): chunk for chunk in _chunks(jobs)}
    try:
        for future in as_completed(futures):
            try:
                yield from future.result()
            except BrokenExecutor:
                lost = "was not measured, as a worker process died. Measure again, with fewer jobs if memory ran out."
                yield from (job.failed(f"{job.source.audio} {lost}") for job in futures[future])
    finally:
        for future in futures:
            future.cancel()


def _chunks(jobs: Sequence[Job]) -> Iterator[list[Job]]:
    chunk: list[Job] = []
    size = 0
    for job in jobs:
        chunk.append(job)
        size += job.size
        if len(chunk) >= min(_CHUNK_FILES, len(jobs) // 16) or size >= _CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


@contextmanager
def process_pool(jobs: int) -> Iterator[Executor]:
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(jobs, initializer=_start_worker) as pool:
        yield pool


def _start_worker() -> None:
    import multiprocessing
    import signal
    import threading

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent cancels what has not started
    threading.Thread(target=leave_with_parent, daemon=True).start()


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    """Its workers need autopreasp, and must see the files under the same paths."""
    require_extra("distributed", "dask", "A Dask cluster (--scheduler)")
    from distributed import Client

    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address} ({error}). Check the address.") from error
    with client:
        yield client.get_executor(pure=False)
