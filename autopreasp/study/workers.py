"""Spreading jobs over the cores or over an executor, a few files at a time."""

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, as_completed
from contextlib import contextmanager
from time import perf_counter

from autopreasp.errors import InputError, current_wording, option, require_extra
from autopreasp.measuring.cores import WORKER_DIED, cores, process_pool, worthwhile
from autopreasp.measuring.options import Options
from autopreasp.study.job import Done, Job, run_jobs

DASK_PATIENCE = 10  # seconds
_CHUNK_FILES, _CHUNK_BYTES = 64, 4_000_000  # about a tenth of a second's work, which hides the cost of sending it


def run_all(
    jobs: Sequence[Job], options: Options, executor: Executor | None, most_cores: int | None
) -> Generator[Done, None, None]:
    """Results as they finish. Other processes are started once the files so far show that the rest will repay them."""
    chunks, allowed = [*_chunks(jobs)][::-1], most_cores or cores()
    total, done, started = sum(map(_size, jobs)), 0, perf_counter()
    while chunks and executor is None:
        if (processes := min(len(chunks), worthwhile(allowed, started, done / (total or 1)))) > 1:
            with process_pool(processes) as pool:
                yield from _sent(chunks[::-1], options, pool, allowed // processes)
            return
        done += sum(map(_size, chunks[-1]))
        yield from run_jobs(chunks.pop(), options, current_wording(), allowed)
    if executor is not None:
        yield from _sent(chunks[::-1], options, executor, 1)


def _sent(chunks: Sequence[list[Job]], options: Options, executor: Executor, cores_each: int) -> Iterator[Done]:
    futures = {executor.submit(run_jobs, chunk, options, current_wording(), cores_each): chunk for chunk in chunks}
    try:
        for future in as_completed([*futures]):
            try:
                yield from future.result()
            except BrokenExecutor:
                lost = f"was not measured, as {WORKER_DIED}"
                yield from (Done(job.entry, f"{job.source.audio} {lost}") for job in futures[future])
            del futures[future]  # or every result would stay in memory
    finally:
        for future in futures:
            future.cancel()


def _size(job: Job) -> int:
    return (job.entry.audio_stamp or [0])[0]


def _chunks(jobs: Sequence[Job]) -> Iterator[list[Job]]:
    chunk: list[Job] = []
    size = 0
    for job in jobs:
        chunk.append(job)
        size += _size(job)
        if len(chunk) >= min(_CHUNK_FILES, len(jobs) // 16) or size >= _CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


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
