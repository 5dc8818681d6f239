"""Where reading and extracting run: threads, local processes or a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

from ..graph.errors import CommitkgError

__all__ = ["executor"]

WORTH_PROCESSES = 2000  # commits; for fewer, starting processes costs more than it gains

_ONE_THREAD = dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


@contextmanager
def executor(scheduler: str | None, commits: int) -> Iterator[tuple[Executor, int]]:
    """An executor fit for so many commits, and how many jobs it runs at once."""
    if scheduler:
        with _dask(scheduler) as found:
            yield found
    elif commits < WORTH_PROCESSES:
        threads = ThreadPoolExecutor(3)
        try:
            yield threads, 1
        finally:
            threads.shutdown(cancel_futures=True)
    else:
        # Unlike the standard pool, this one neither forks Polars nor runs the caller's script again.
        import loky

        workers = loky.cpu_count()
        pool = loky.ProcessPoolExecutor(workers, timeout=10, env=_ONE_THREAD)
        try:
            yield pool, workers
        except loky.BrokenProcessPool as error:
            raise CommitkgError(
                "A worker process was ended, perhaps for lack of memory. "
                "Run again: what was read is kept."
            ) from error
        finally:
            pool.shutdown(kill_workers=True)


@contextmanager
def _dask(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise CommitkgError(
            "--scheduler needs Dask. Install commitkg with its `dask` extra."
        ) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CommitkgError(
            f"No Dask scheduler answers at {address}. Check the address."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
            yield client.get_executor(pure=False), sum(client.nthreads().values())  # pyright: ignore
        except (KilledWorker, TimeoutError) as error:
            raise CommitkgError(
                f"The Dask workers at {address} are gone ({error}). "
                "Start them and run again: what was read is kept."
            ) from error
