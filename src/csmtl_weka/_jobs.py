"""Run independent jobs on this machine's cores or on a Dask cluster."""

import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from pickle import PicklingError
from typing import Any, TypeVar

from joblib import Parallel, ParallelBackendBase, delayed, effective_n_jobs
from tqdm import tqdm

from csmtl_weka.errors import CsmtlError, InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_TIMEOUT_SECONDS = 3
WORKER_TIMEOUT_SECONDS = 30
_PICKLING_MESSAGE = (
    "A job cannot be sent to a worker, because it holds an object that cannot be pickled, such as "
    "a lock or an open file. Use jobs=1 and no scheduler."
)


def check_jobs(jobs: int) -> None:
    if jobs == 0:
        raise InputError("The number of jobs cannot be 0. Give a count, or -1 for every core.")


def run_jobs(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    jobs: int = -1,
    scheduler: str | None = None,
    progress: bool = False,
    label: str = "",
    on_result: Callable[[int, Result], None] | None = None,
) -> list[Result]:
    """Return `[function(item) for item in items]`, computed in worker processes.

    `jobs` counts local processes as joblib does: -1 is every core, and 1 stays in this process.
    With a `scheduler` address, that Dask cluster's workers run the jobs instead. They need this
    package but none of our files, so `function` and the items must carry data, not paths.
    A job whose worker dies may run twice.

    `on_result` is called in this process with each item's index and result, in completion order.
    """
    check_jobs(jobs)
    calls = [delayed(_call_with_index)(function, index, item) for index, item in enumerate(items)]
    if not calls:
        return []
    backend_context = (
        _use_cluster(scheduler) if scheduler else _use_local_processes(jobs, len(calls))
    )
    with (
        backend_context as backend,
        tqdm(total=len(calls), desc=label, disable=not progress) as bar,
    ):
        results = {}
        for index, result in Parallel(return_as="generator_unordered", **backend)(calls):
            results[index] = result
            if on_result:
                on_result(index, result)
            bar.update()
    return [results[index] for index in range(len(calls))]


def _call_with_index(
    function: Callable[[Item], Result], index: int, item: Item
) -> tuple[int, Result]:
    return index, function(item)


@contextmanager
def _use_local_processes(jobs: int, call_count: int) -> Iterator[dict[str, Any]]:
    try:
        yield {
            "n_jobs": min(effective_n_jobs(jobs), call_count),
            # Memory-mapped arguments would reach jobs read-only.
            "max_nbytes": None,
            "initializer": _ignore_interrupts,
        }
    except BrokenExecutor as error:
        raise CsmtlError(
            "A worker process died, perhaps for lack of memory. Try fewer jobs."
        ) from error
    except PicklingError as error:
        raise CsmtlError(_PICKLING_MESSAGE) from error


def _ignore_interrupts() -> None:
    # A terminal sends Ctrl-C to the workers too. The parent stops them, without tracebacks.
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def _use_cluster(address: str) -> Iterator[dict[str, Any]]:
    try:
        import distributed
    except ImportError as error:
        raise CsmtlError("A scheduler needs Dask: pip install 'csmtl-weka[dask]'") from error
    try:
        client = distributed.Client(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CsmtlError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    try:
        try:
            client.wait_for_workers(1, timeout=WORKER_TIMEOUT_SECONDS)
        except TimeoutError as error:
            raise CsmtlError(f"The Dask scheduler at {address} has no workers.") from error
        yield {"backend": _DaskBackend(client), "batch_size": 1, "pre_dispatch": "all"}
    except distributed.KilledWorker as error:
        raise CsmtlError(
            f"One job killed several workers of {address}, perhaps for lack of memory."
        ) from error
    except PicklingError as error:
        raise CsmtlError(_PICKLING_MESSAGE) from error
    except CancelledError as error:
        raise CsmtlError(f"Lost the Dask scheduler at {address}.") from error
    finally:
        client.close()


class _DaskBackend(ParallelBackendBase):
    """Sends each job whole, so the scheduler can repeat it when a worker dies.

    joblib's own Dask backend scatters large arguments, which are lost with the worker that holds
    them, and it waits indefinitely for a job that the scheduler has marked as failed.
    """

    supports_retrieve_callback = True

    def __init__(self, client: Any) -> None:
        super().__init__(nesting_level=0)
        self._client = client

    def effective_n_jobs(self, n_jobs: int | None) -> int:
        # Given 1, joblib would run the jobs here.
        return max(2, sum(self._client.nthreads().values()))

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Any:
        try:
            future = self._client.submit(func, pure=False)
        except TypeError as error:
            # Dask reports a failure to serialise as a TypeError.
            raise PicklingError from error
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Any) -> Any:
        return future.result()
