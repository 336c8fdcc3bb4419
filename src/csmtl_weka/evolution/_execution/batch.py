"""The unit of work: some runs of one search, advanced for a limited time."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from csmtl_weka.evolution._execution.state import deserialize_state, serialize_state
from csmtl_weka.evolution._execution.threads import limit_blas_threads
from csmtl_weka.evolution._objective.environment import Environment
from csmtl_weka.evolution._objective.function import FunctionObjective, FunctionTask
from csmtl_weka.evolution._objective.mse import create_mse_objectives
from csmtl_weka.evolution._search.base import Search, SearchResult
from csmtl_weka.evolution._search.settings import SEED_LIMIT, SearchSettings


@dataclass(frozen=True, eq=False)
class Batch:
    """The result depends on these fields alone."""

    tasks: list[Any]
    """All SupervisedTask, or all FunctionTask."""
    search_class: type[Search[Any]]
    run_count: int
    settings: SearchSettings
    seed: tuple[int, ...]
    initial_genomes: list[np.ndarray | None]
    hidden_sizes: tuple[int, ...]
    """The study's distinct sizes, in increasing order."""


class BatchProgress(NamedTuple):
    evaluation_count: int
    state: bytes | None
    """The serialised search, if it is unfinished."""
    arrays: dict[str, Any] | None
    """The result, if finished. Lists have an array for each task; arrays are runs by tasks."""


def advance_batch(job: tuple[Batch, bytes | None, float]) -> BatchProgress:
    """Start or resume a batch, and run it until it finishes or the given seconds have passed."""
    batch, state, seconds = job
    with limit_blas_threads(), open_objectives(batch.tasks) as objectives:
        deadline = time.monotonic() + seconds
        if state is None:
            rng = np.random.default_rng(batch.seed)
            search = batch.search_class(
                objectives, batch.run_count, batch.settings, rng, batch.initial_genomes
            )
        else:
            search, counts = deserialize_state(state, objectives)
            for objective, count in zip(objectives, counts, strict=True):
                objective.evaluation_count = count
        while (is_running := search.run_generation()) and time.monotonic() < deadline:
            pass
        counts = [objective.evaluation_count for objective in objectives]
        if is_running:
            return BatchProgress(sum(counts), serialize_state((search, counts), objectives), None)
        return BatchProgress(
            sum(counts), None, _summarize_batch(batch, search.get_result(), counts)
        )


@contextmanager
def open_objectives(tasks: Sequence[Any]) -> Iterator[Sequence[Any]]:
    if not isinstance(tasks[0], FunctionTask):
        yield create_mse_objectives(tasks)
        return
    try:
        yield [FunctionObjective(task) for task in tasks]
    finally:
        for task in tasks:
            if isinstance(task.function, Environment):
                task.function.close()


def _summarize_batch(batch: Batch, result: SearchResult, counts: list[int]) -> dict[str, Any]:
    shape = batch.run_count, len(batch.tasks)
    genomes, truncated_scores = result.genomes, []
    if isinstance(batch.tasks[0], FunctionTask):
        genomes = [
            task.decode_genomes(best) for task, best in zip(batch.tasks, genomes, strict=True)
        ]
        truncated_scores = [
            _test_network(batch, *arguments)
            for arguments in zip(batch.tasks, genomes, result.noisy, strict=True)
        ]
        scores = [task_scores[:, -1] for task_scores in truncated_scores]
    else:
        scores = [
            np.array([task.compute_metrics(genome, task.sizes[-1]) for genome in best])
            for task, best in zip(batch.tasks, genomes, strict=True)
        ]
    return {
        "evaluations": np.full(shape, np.array(counts) // batch.run_count),
        "validation_evaluations": np.full(shape, result.validation_counts or 0),
        "solved": np.full(shape, result.solved or False),
        "curves": result.curves,
        "scores": np.stack(scores, axis=1),
        "genomes": genomes,
        "truncated_scores": truncated_scores,
    }


def _test_network(
    batch: Batch, task: FunctionTask, genome: np.ndarray, is_noisy: bool
) -> np.ndarray:
    """The mean loss at each hidden size, on seeds that no search uses: 1 by sizes by 1."""
    seeds = SEED_LIMIT + np.arange(batch.settings.sample_size if is_noisy else 1)
    chunks = np.array_split(seeds, -(-len(seeds) // batch.settings.population))
    totals = [
        sum(
            task.call_function(genome.repeat(len(chunk), axis=0), size, chunk).sum()
            for chunk in chunks
        )
        for size in batch.hidden_sizes
        if size <= task.layout.hidden_count
    ]
    return np.reshape(totals, (1, -1, 1)) / len(seeds)
