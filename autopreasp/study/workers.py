"""Spreading jobs over an executor, a few files at a time."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, as_completed
from contextlib import contextmanager

from autopreasp.errors import InputError, current_wording, option, require_extra
from autopreasp.measuring.options import Options
from autopreasp.study.job import Done, Job, each_done, run_jobs

DASK_PATIENCE = 10  # seconds
_CHUNK_FILES, _CHUNK_BYTES = 32, 4_000_000  # about a tenth of a second's work, which hides the cost of sending it


def run_all(jobs: Sequence[Job], options: Options, executor: Executor | None) -> Iterator[Done]:
    """Results as they finish."""
    wording = current_wording()
    if executor is None:
        yield from each_done(jobs, options)
        return
    futures = {executor.submit(run_jobs, chunk, options, wording): chunk for chunk in _chunks(jobs)}
    try:
        for future in as_completed([*futures]):
            try:
                yield from future.result()
            except BrokenExecutor:
                lost = "was not measured, as a worker process died. Measure again, with fewer jobs if memory ran out."
                yield from (Done(job.entry, f"{job.source.audio} {lost}") for job in futures[future])
            del futures[future]  # or every result would stay in memory
    finally:
        for future in futures:
            future.cancel()


def _chunks(jobs: Sequence[Job]) -> Iterator[list[Job]]:
    chunk: list[Job] = []
    size = 0
    for job in jobs:
        chunk.append(job)
        size += (job.entry.audio_stamp or [0])[0]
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
    require_extra("distributed", "dask", f"A Dask cluster ({option('scheduler')})")
    from distributed import Client

    try:
        client = Client(address, timeout=DASK_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address} ({error}). Check the address.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=DASK_PATIENCE)
        except (TimeoutError, OSError) as error:
            raise InputError(
                f"The Dask scheduler at {address} has no workers. Start some with `dask worker`."
            ) from error
        yield client.get_executor(pure=False)
