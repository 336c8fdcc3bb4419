"""Turn problems and hidden sizes into tasks, and a saved network into their initial genomes."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from csmtl_weka.errors import InputError
from csmtl_weka.evolution import _checks as checks
from csmtl_weka.evolution._layout import inherit_neurons
from csmtl_weka.evolution._network import Network
from csmtl_weka.evolution._objective.function import FunctionTask
from csmtl_weka.evolution._objective.supervised import SupervisedTask, check_rows
from csmtl_weka.evolution._result import Evolution
from csmtl_weka.evolution._storage.files import load

# The deviation of the incoming weights of a neuron that the initial network lacks.
_NEW_NEURON_DEVIATION = 0.5


def create_tasks(problems: Any, hidden: Any, modular: Any, linear: bool, alpha: Any) -> list[Any]:
    """One problem with nested sizes, or several problems with a size each.

    A problem is an (X, y) pair, or a FunctionTask whose hidden sizes are still to be set.
    """
    if not isinstance(problems, Sequence) or not all(
        isinstance(problem, FunctionTask)
        or (isinstance(problem, tuple | list) and len(problem) == 2)
        for problem in problems
    ):
        raise InputError("The problems must be a list of (X, y) pairs.")
    count = checks.check_integer(len(problems), "The number of problems", 1, checks.MAX_TASKS)
    sizes = checks.check_hidden_sizes(hidden, increasing=count == 1)
    if count > 1 and len(sizes) not in (1, count):
        raise InputError(
            f"There are {count} problems and {len(sizes)} hidden sizes. "
            "Give one size for each, or one for all."
        )
    templates = [
        _create_template(problem, linear, f"Problem {number}: " if count > 1 else "")
        for number, problem in enumerate(problems, 1)
    ]
    task_count, tasks = max(count, len(sizes)), []
    alphas = alpha if isinstance(alpha, list | tuple) else [alpha] * task_count
    if len(alphas) != task_count:
        raise InputError(f"alpha has {len(alphas)} values, but there are {task_count} tasks.")
    extra_sizes = checks.check_hidden_sizes(modular) if isinstance(modular, Sequence) else ()
    nested_sizes = sorted({*sizes, *extra_sizes})
    for index in range(task_count):
        alpha = checks.check_real(alphas[index], "alpha", 0, 1e6)
        size = sizes[index % len(sizes)]
        prefixes = tuple(nested_sizes[: nested_sizes.index(size) + 1]) if modular else (size,)
        task = replace(templates[index % count], sizes=prefixes, linear=bool(linear), alpha=alpha)
        layout, advice = task.layout, "Use fewer neurons, inputs or outputs."
        checks.check_limit(layout.gene_count, checks.MAX_WEIGHTS, "The network's weights", advice)
        scored_count, advice = len(prefixes) * layout.output_count, "Use fewer sizes."
        checks.check_limit(scored_count, checks.MAX_OUTPUTS, "The outputs to score", advice)
        tasks.append(task)
    return tasks


def _create_template(problem: Any, linear: bool, error_prefix: str) -> Any:
    if isinstance(problem, FunctionTask):
        return problem
    X, y = check_rows(problem[0], problem[1], linear, error_prefix)
    return SupervisedTask(X, y, ())


def create_initial_genomes(initial: Any, tasks: Sequence[Any], seed: int) -> list[Any]:
    """For each task, `initial` truncated to its size or padded with inactive neurons; or None."""
    if initial is None:
        return [None] * len(tasks)
    rng, genomes = np.random.default_rng(seed), []
    for task, network in zip(tasks, _get_initial_networks(initial, len(tasks)), strict=True):
        layout, source = task.layout, network.layout
        actual = source.input_count, source.output_count, network.linear
        expected = layout.input_count, layout.output_count, task.linear
        if actual != expected:
            raise InputError(
                "The initial network has {} inputs, {} outputs and linear={}, but the task needs "
                "{}, {} and linear={}.".format(*actual, *expected)
            )
        genome = rng.normal(0, _NEW_NEURON_DEVIATION, layout.gene_count)
        parent = checks.to_finite_array(network.to_genome(), "The initial network's weights")
        if isinstance(task, FunctionTask):
            parent = replace(task, sizes=(network.neurons,)).encode_genome(parent)
        neurons = np.arange(min(layout.hidden_count, source.hidden_count))
        new_incoming = layout.split_genes(genome)[0]
        new_incoming.clip(-np.abs(parent).max(), np.abs(parent).max(), out=new_incoming)
        inherit_neurons(genome, layout, parent, source, neurons, 0)
        genomes.append(genome)
    return genomes


def _get_initial_networks(initial: Any, task_count: int) -> list[Network]:
    source = load(initial) if isinstance(initial, str | os.PathLike) else initial
    if isinstance(source, Network):
        return [source] * task_count
    if isinstance(source, Evolution):
        has_same_tasks = len(source.hidden) == task_count
        return [source.best_network(task if has_same_tasks else -1) for task in range(task_count)]
    if isinstance(source, list) and [type(item) for item in source] == [Network] * task_count:
        return source
    raise InputError(
        "initial must be a Network, a result, the path of either, or a list with a Network for "
        f"each of the {task_count} tasks, not a {type(source).__name__}."
    )
