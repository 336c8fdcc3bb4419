"""The checkpoint file: a signature line, a SHA-256 digest, and the progress of every batch."""

import hashlib
import os
from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from csmtl_weka._files import FilePath, atomic_path, check_output
from csmtl_weka.errors import InputError
from csmtl_weka.evolution._execution.batch import Batch, BatchProgress, open_objectives
from csmtl_weka.evolution._execution.state import deserialize_state, serialize_state
from csmtl_weka.evolution._objective.environment import Environment
from csmtl_weka.evolution._objective.function import FunctionTask
from csmtl_weka.evolution._storage.document import read_bytes

_SIGNATURE = b"csmtl-evolution-checkpoint\n"
CHECKPOINT_EXTENSION = ".ckpt"
_DIGEST_SIZE = 32
_CONFIRMATION_COUNT = 20


class Checkpoint:
    """The progress of some batches, which is read from `path` if that exists.

    A file that belongs to anything else is refused, and so is never overwritten.
    """

    def __init__(self, path: FilePath, batches: Sequence[Batch]) -> None:
        check_output(path, CHECKPOINT_EXTENSION)
        # An objective may change the current directory.
        self._path = Path(path).absolute()
        self._description = _describe_batches(batches)
        self._probes: list[float] | None = None
        self.progress: dict[int, BatchProgress] = {}
        if self._path.exists() and self._path.stat().st_size:
            self._read_progress()

    def _read_progress(self) -> None:
        content = read_bytes(self._path)
        if not content.startswith(_SIGNATURE):
            raise InputError(f"{self._path} exists and is not a checkpoint. Choose another path.")
        start = len(_SIGNATURE) + _DIGEST_SIZE
        if hashlib.sha256(content[start:]).digest() != content[len(_SIGNATURE) : start]:
            raise InputError(f"The checkpoint {self._path} is damaged. Delete it to start again.")
        description, self._probes, progress = deserialize_state(content[start:])
        for name, value in self._description.items():
            if description.get(name) != value:
                self._raise_mismatch(name)
        self.progress = {index: BatchProgress(*fields) for index, fields in progress.items()}

    def check_functions(self, tasks: list[FunctionTask], dispatch: Callable[..., Any]) -> None:
        """Compare each function's probe with that of the run that wrote the file.

        `dispatch` maps a function over the tasks, in the processes that evaluate them.
        """
        probes = dispatch(partial(_probe_function, 2), tasks)
        self._probes = probes if self._probes is None else self._probes
        changed = [
            task
            for task, old, new in zip(tasks, self._probes, probes, strict=True)
            if np.isfinite(old + new) and not np.isclose(old, new, rtol=1e-6)
        ]
        # Discrete noise can repeat a value by chance, so a difference is confirmed first.
        if np.isfinite(dispatch(partial(_probe_function, _CONFIRMATION_COUNT), changed)).any():
            self._raise_mismatch("objective")

    def _raise_mismatch(self, difference: str) -> None:
        raise InputError(
            f"The checkpoint {self._path} is from a run that differs in its {difference}. "
            "Repeat that run's arguments, or choose another path."
        )

    def write_progress(self) -> None:
        progress = {index: tuple(fields) for index, fields in self.progress.items()}
        payload = serialize_state((self._description, self._probes, progress))
        with (
            atomic_path(self._path, CHECKPOINT_EXTENSION) as temporary,
            temporary.open("wb") as file,
        ):
            file.writelines([_SIGNATURE, hashlib.sha256(payload).digest(), payload])
            file.flush()
            os.fsync(file.fileno())


def _probe_function(repeat_count: int, task: FunctionTask) -> float:
    """The loss of a fixed network and seed, or NaN if it is not repeatable.

    Code cannot be compared across processes, so this stands in for a function's identity.
    """
    genome = np.random.default_rng(0).normal(size=task.layout.gene_count)
    with open_objectives([task]) as (objective,):
        first, *others = objective.compute_losses(np.tile(genome, (repeat_count, 1)))
    return float(first) if np.allclose(others, first, rtol=1e-9, atol=0) else np.nan


def _describe_batches(batches: Sequence[Batch]) -> dict[str, str]:
    """A hash of each argument that affects the result, by the name that the user knows."""
    tasks = list({id(task): task for batch in batches for task in batch.tasks}.values())
    settings = list(dict.fromkeys(batch.settings for batch in batches))
    functions = [id(task.function) for task in tasks if isinstance(task, FunctionTask)]
    genomes = [genome for batch in batches for genome in batch.initial_genomes]
    values: dict[str, Any] = {
        "version of csmtl-weka": version("csmtl-weka"),
        "method": sorted(
            {(batch.search_class.__name__, len(batch.tasks) > 1) for batch in batches}
        ),
        "hidden sizes or modular loss": [task.sizes for task in tasks],
        "alpha or linear": [(task.alpha, task.linear) for task in tasks],
        "data or objective": [_describe_problem(task) for task in tasks],
        "objective": [functions.index(function) for function in functions],
        "initial network": sorted(
            set(_hash_arrays(*(item for item in genomes if item is not None)))
        ),
        **{
            name: [getattr(item, name) for item in settings]
            for name in ("evaluations", "population", "bound", "operators", "target")
        },
        "runs": [batch.run_count for batch in batches],
        "seed": [batch.seed for batch in batches],
        "options": settings,
    }
    return {
        name: hashlib.sha256(repr(value).encode()).hexdigest() for name, value in values.items()
    }


def _describe_problem(task: Any) -> Any:
    if not isinstance(task, FunctionTask):
        X = task.X
        parts = [X] if isinstance(X, np.ndarray) else [X.data, X.indices, X.indptr]
        return task.layout, _hash_arrays(*parts, task.y)
    environment = task.function.id if isinstance(task.function, Environment) else None
    scaling = task.scaling and _hash_arrays(task.scaling.centres, task.scaling.scales)
    return task.layout, task.takes_seed, environment, scaling


def _hash_arrays(*arrays: np.ndarray) -> list[str]:
    return [hashlib.sha256(np.ascontiguousarray(array).data).hexdigest() for array in arrays]
