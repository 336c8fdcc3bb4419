"""Run the batches of some studies as jobs, with progress and checkpoints."""

import time
from collections.abc import Sequence
from functools import partial
from itertools import islice

from tqdm import tqdm

from csmtl_weka._files import FilePath, check_distinct
from csmtl_weka._jobs import check_jobs, run_jobs
from csmtl_weka.evolution._checks import check_real
from csmtl_weka.evolution._execution.batch import Batch, BatchProgress, advance_batch
from csmtl_weka.evolution._execution.checkpoint import Checkpoint
from csmtl_weka.evolution._execution.study import Study
from csmtl_weka.evolution._objective.function import FunctionTask
from csmtl_weka.evolution._result import Evolution

RUNNER_OPTIONS = ("jobs", "scheduler", "progress", "checkpoint", "checkpoint_interval")
_MAX_INTERVAL_SECONDS = 10**6


def run_studies(
    studies: Sequence[Study],
    jobs: int = 1,
    scheduler: str | None = None,
    progress: bool = False,
    checkpoint: FilePath | None = None,
    checkpoint_interval: float = 5.0,
) -> list[Evolution]:
    """Run the studies, with all their runs in one queue. The options are those of `evolve`.

    Workers may share no files with this process. With a checkpoint or a progress bar, each job
    therefore returns its state after `checkpoint_interval` seconds, and is submitted again.
    """
    check_jobs(jobs)
    interval = check_real(checkpoint_interval, "checkpoint_interval", 0, _MAX_INTERVAL_SECONDS)
    dispatch = partial(run_jobs, jobs=jobs, scheduler=scheduler)
    batches = [batch for study in studies for group in study.batch_groups for batch in group]
    file = None
    if checkpoint is not None:
        check_distinct([checkpoint], [study.initial for study in studies])
        file = Checkpoint(checkpoint, batches)
        tasks = [task for study in studies for task in study.tasks]
        functions = {id(task.function): task for task in tasks if isinstance(task, FunctionTask)}
        file.check_functions(list(functions.values()), dispatch)
    seconds = interval if file or progress else float("inf")
    with _ProgressTracker(batches, file, interval, progress) as tracker:
        while pending := tracker.get_pending():
            dispatch(
                advance_batch,
                [(batches[index], state, seconds) for index, state in pending.items()],
                on_result=partial(tracker.record_progress, list(pending)),
            )
    results = (tracker.progress[index].arrays for index in range(len(batches)))
    return [
        study.collect_result([list(islice(results, len(group))) for group in study.batch_groups])
        for study in studies
    ]


class _ProgressTracker:
    """Holds each batch's latest progress, and reports it to the bar and the checkpoint."""

    def __init__(
        self, batches: list[Batch], file: Checkpoint | None, interval: float, show_bar: bool
    ) -> None:
        self._file, self._interval = file, interval
        self.progress = file.progress if file else {}
        self._budgets = [
            batch.run_count * len(batch.tasks) * batch.settings.evaluations for batch in batches
        ]
        self._write_time = -float("inf")
        self._is_dirty = False
        self._bar = tqdm(
            desc="evolving",
            total=sum(self._budgets),
            initial=sum(map(self._count_completed, self.progress)),
            unit=" evaluations",
            unit_scale=True,
            disable=not show_bar,
        )

    def __enter__(self) -> "_ProgressTracker":
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()
        self._write_checkpoint()

    def get_pending(self) -> dict[int, bytes | None]:
        """The state of each unfinished batch, by its index; None if it has not started."""
        return {
            index: self.progress[index].state if index in self.progress else None
            for index in range(len(self._budgets))
            if index not in self.progress or self.progress[index].arrays is None
        }

    def record_progress(
        self, batch_indices: list[int], job_index: int, progress: BatchProgress
    ) -> None:
        index = batch_indices[job_index]
        previous_count = self._count_completed(index)
        self.progress[index], self._is_dirty = progress, True
        self._bar.update(self._count_completed(index) - previous_count)
        if time.monotonic() - self._write_time >= self._interval / 2:
            self._write_checkpoint()

    def _count_completed(self, index: int) -> int:
        if index not in self.progress:
            return 0
        progress = self.progress[index]
        return self._budgets[index] if progress.arrays else progress.evaluation_count

    def _write_checkpoint(self) -> None:
        if self._file and self._is_dirty:
            self._file.write_progress()
            self._write_time, self._is_dirty = time.monotonic(), False
