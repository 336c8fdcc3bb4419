"""Validate a request, partition its runs into batches, and merge their results."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np

from csmtl_weka.errors import InputError
from csmtl_weka.evolution import _checks as checks
from csmtl_weka.evolution._execution.batch import Batch
from csmtl_weka.evolution._execution.tasks import create_initial_genomes, create_tasks
from csmtl_weka.evolution._layout import unify_layouts
from csmtl_weka.evolution._objective.function import FunctionTask
from csmtl_weka.evolution._result import Evolution, ScoredTask
from csmtl_weka.evolution._search.local import can_afford_jacobians
from csmtl_weka.evolution._search.memetic import MemeticSearch, get_min_evaluations
from csmtl_weka.evolution._search.methods import METHODS
from csmtl_weka.evolution._search.settings import MAX_BOUND, OperatorSettings, SearchSettings

OPERATOR_OPTIONS = tuple(field.name for field in fields(OperatorSettings))
# Runs share arrays until NumPy's overhead for each call is negligible.
_MAX_BATCH_RUNS = 15
_MAX_BATCH_GENES = 2**17
_MAX_BATCH_ACTIVATIONS = 2**22


class Study:
    """Repeated runs of one method on some problems, for `run_studies`.

    The arguments are those of `evolve_problems`. With `early_stopping`, a memetic search serves
    only its last task, and ends when that task's loss has converged.
    """

    def __init__(
        self,
        problems: Sequence[Any],
        hidden: int | Sequence[int],
        method: str = "emtl",
        runs: int = 30,
        evaluations: int = 30_000,
        seed: int = 0,
        *,
        modular: bool | Sequence[int] = False,
        population: int | None = None,
        bound: float | None = None,
        alpha: float | Sequence[float] = 0.0,
        linear: bool = False,
        initial: Any = None,
        target: float | None = None,
        test_evaluations: int = 100,
        early_stopping: bool = False,
        **operator_options: float | None,
    ) -> None:
        if method not in tuple(METHODS):
            raise InputError(f"The method must be one of {', '.join(METHODS)}, not {method!r}.")
        self._method_name, self._method = method, METHODS[method]
        self._run_count = checks.check_integer(runs, "The number of runs", 1, checks.MAX_RUNS)
        self._seed = checks.check_integer(seed, "The seed", 0)
        if target is not None:
            target = checks.check_real(target, "target", -np.inf, np.inf)
        self._settings = SearchSettings.from_options(
            evaluations,
            self._method.population if population is None else population,
            self._method.bound if bound is None else bound,
            operators=self._check_operators(operator_options),
            target=target,
            sample_size=checks.check_integer(
                test_evaluations, "test_evaluations", 1, checks.MAX_TEST_EVALUATIONS
            ),
        )
        self.tasks = create_tasks(problems, hidden, modular, linear, alpha)
        self._check_size()
        self._search_class = self._choose_search()
        self.initial = initial
        genomes = create_initial_genomes(initial, self.tasks, self._seed)
        if initial is not None:
            self._fit_bound_to(genomes, is_default=bound is None)
        if early_stopping:
            min_evaluations = get_min_evaluations(self.tasks[-1])
            self._settings = replace(self._settings, min_evaluations=min_evaluations)
        self._hidden_sizes = tuple(sorted({task.sizes[-1] for task in self.tasks}))
        group_size = len(self.tasks) if self._method.is_multitask else 1
        self.batch_groups = [
            self._partition_runs(
                self.tasks[start:][:group_size], genomes[start:][:group_size], start
            )
            for start in range(0, len(self.tasks), group_size)
        ]
        """For each set of tasks that share a search, the batches of its runs."""

    def _check_operators(self, options: dict[str, Any]) -> OperatorSettings:
        if unknown := [name for name in options if name not in OPERATOR_OPTIONS]:
            raise TypeError(f"Unexpected keyword argument {unknown[0]!r}.")
        given = {name: value for name, value in options.items() if value is not None}
        if given and self._method_name not in ("emtl", "estl"):
            raise InputError(
                f"{next(iter(given))} applies to the genetic methods, emtl and estl, "
                f"but the method is {self._method_name}."
            )
        return OperatorSettings(**given)

    def _check_size(self) -> None:
        network_count = self._run_count * len(self.tasks)
        checks.check_limit(network_count, checks.MAX_NETWORKS, "Runs times tasks", "Ask for fewer.")
        unified = unify_layouts([task.layout for task in self.tasks])
        counts = {"one population": self._settings.population, "the result": self._run_count}
        for container, count in counts.items():
            checks.check_limit(
                count * len(self.tasks) * unified.gene_count,
                checks.MAX_GENES,
                f"The genes in {container}",
                "Ask for fewer tasks, neurons, individuals or runs.",
            )

    def _choose_search(self) -> Any:
        is_general = isinstance(self.tasks[0], FunctionTask) or self._settings.target is not None
        if is_general and not self._method.general_search:
            raise InputError(
                f"The {self._method_name} method needs the derivatives of a squared error, and "
                "takes neither an objective function nor a target. Use mtes."
            )
        return (not is_general and self._method.batched_search) or self._method.general_search

    def _fit_bound_to(self, genomes: list[np.ndarray], is_default: bool) -> None:
        """Widen a default bound to contain the initial genomes, which clipping would damage."""
        largest = float(np.float32(max(np.abs(genome).max() for genome in genomes)))
        limit = MAX_BOUND if is_default else self._settings.bound
        if largest > limit:
            raise InputError(
                f"The initial network has a weight of ±{largest:g}, past the bound of {limit:g}."
            )
        self._settings = replace(self._settings, bound=max(largest, self._settings.bound))

    def _partition_runs(self, tasks: list[Any], genomes: list[Any], group: int) -> list[Batch]:
        """The partition depends on the problem alone, so any number of workers gives one result."""
        settings, max_run_count = self._settings, 1
        uses_lbfgs = self._search_class is MemeticSearch and not all(
            can_afford_jacobians(task, settings.evaluations) for task in tasks
        )
        if self._search_class is self._method.batched_search and not uses_lbfgs:
            gene_count = sum(task.layout.gene_count for task in tasks)
            activation_count = sum(len(task.y) * task.layout.hidden_count for task in tasks)
            max_run_count = min(
                _MAX_BATCH_RUNS,
                _MAX_BATCH_GENES // (settings.population * gene_count),
                _MAX_BATCH_ACTIVATIONS // (settings.population * activation_count),
            )
        parts = np.array_split(range(self._run_count), -(-self._run_count // max(1, max_run_count)))
        return [
            Batch(
                tasks,
                self._search_class,
                len(part),
                settings,
                (self._seed, group, index),
                genomes,
                self._hidden_sizes,
            )
            for index, part in enumerate(parts)
        ]

    def collect_result(self, groups: list[list[Any]]) -> Evolution:
        """Merge each batch's `BatchProgress.arrays`, which are nested as `batch_groups` is."""

        def merge_arrays(name: str) -> np.ndarray:
            return np.hstack([np.vstack([batch[name] for batch in group]) for group in groups])

        def merge_lists(name: str) -> list[np.ndarray]:
            return [
                np.vstack(parts)
                for group in groups
                for parts in zip(*(batch[name] for batch in group), strict=True)
            ]

        # A result keeps no reference to the user's function.
        scored_tasks = [
            ScoredTask.from_task(task, scores)
            for task, scores in zip(self.tasks, merge_lists("truncated_scores"), strict=False)
        ]
        return Evolution(
            self._method_name,
            merge_arrays("evaluations"),
            self._settings.curve_points,
            merge_arrays("curves"),
            merge_arrays("scores"),
            scored_tasks or self.tasks,
            merge_lists("genomes"),
            merge_arrays("validation_evaluations"),
            None if self._settings.target is None else merge_arrays("solved"),
        )
