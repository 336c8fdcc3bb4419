"""A task that is defined by the user's function of a network."""

import inspect
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from csmtl_weka.errors import CsmtlError, InputError
from csmtl_weka.evolution._checks import to_finite_array
from csmtl_weka.evolution._layout import GenomeLayout
from csmtl_weka.evolution._network import Population


class ObjectiveError(CsmtlError):
    """The user's objective raised an exception, or returned something other than a loss."""


@dataclass(frozen=True, eq=False)
class InputScaling:
    """The search's weights apply to `(input - centres) / scales`; a `Network` takes raw inputs."""

    centres: np.ndarray
    scales: np.ndarray

    @classmethod
    def from_bounds(cls, bounds: Any, input_count: int) -> "InputScaling":
        """Map each input's (low, high) to -1 and 1. One with an infinite bound is not scaled."""
        try:
            low, high = (np.broadcast_to(np.asarray(side, float), input_count) for side in bounds)
        except (TypeError, ValueError) as error:
            raise InputError(
                f"input_bounds must be (low, high), each a number or {input_count} numbers."
            ) from error
        if not (low <= high).all():
            raise InputError("input_bounds has a low bound that is NaN or above its high bound.")
        is_bounded = np.isfinite(low) & np.isfinite(high) & (low < high)
        low, high = np.where(is_bounded, low, -1), np.where(is_bounded, high, 1)
        return cls(to_finite_array(low / 2 + high / 2, "input_bounds"), high / 2 - low / 2)


@dataclass(frozen=True, eq=False)
class FunctionTask:
    """One network size for one function."""

    function: Callable[..., Any]
    name: str
    """The function, as error messages call it."""
    input_count: int
    output_count: int
    vectorized: bool
    scaling: InputScaling | None
    metric_names: tuple[str]
    """("loss",), or ("return",) if the function's value is a negated return."""
    sizes: tuple[int, ...] = ()
    """The nested prefixes that the loss averages; the last is the whole network."""
    linear: bool = False
    alpha: float = 0.0

    @cached_property
    def layout(self) -> GenomeLayout:
        return GenomeLayout(self.input_count, self.sizes[-1], self.output_count)

    @cached_property
    def takes_seed(self) -> bool:
        try:
            return "seed" in inspect.signature(self.function).parameters
        except ValueError:
            return False

    def decode_genomes(self, genomes: np.ndarray) -> np.ndarray:
        """A double-precision copy of the search's genomes, with weights for raw inputs."""
        decoded = genomes.astype(float)
        if self.scaling:
            incoming = self.layout.split_genes(decoded)[0]
            incoming[..., 1:] /= self.scaling.scales
            incoming[..., 0] -= incoming[..., 1:] @ self.scaling.centres
        return decoded

    def encode_genome(self, genome: np.ndarray) -> np.ndarray:
        """The inverse of `decode_genomes`."""
        encoded = genome.copy()
        if self.scaling:
            incoming = self.layout.split_genes(encoded)[0]
            incoming[:, 0] += incoming[:, 1:] @ self.scaling.centres
            incoming[:, 1:] *= self.scaling.scales
        return encoded

    def call_function(
        self, decoded: np.ndarray, neuron_count: int, seeds: np.ndarray
    ) -> np.ndarray:
        """The function's value for the first `neuron_count` neurons of each decoded genome."""
        layout = GenomeLayout(self.input_count, neuron_count, self.output_count)
        # A copy, since the function may change or keep the weights.
        population = Population(decoded[:, : layout.gene_count].copy(), layout, self.linear)
        function = self.function
        try:
            if self.vectorized:
                values = (
                    function(population, seed=seeds.copy())
                    if self.takes_seed
                    else function(population)
                )
            elif self.takes_seed:
                pairs = zip(population, seeds.tolist(), strict=True)
                values = [function(network, seed=seed) for network, seed in pairs]
            else:
                values = [function(network) for network in population]
        except Exception as error:
            raise ObjectiveError(
                f"{self.name} raised {type(error).__name__} for a network of {neuron_count} "
                f"neurons: {error}"
            ) from error
        return self._check_values(values, len(population), neuron_count)

    def _check_values(self, values: Any, count: int, neuron_count: int) -> np.ndarray:
        try:
            losses = np.asarray(values)
            is_valid = losses.dtype.kind in "biuf" and losses.shape in ((count,), (count, 1))
        except ValueError:
            is_valid = False
        if not is_valid:
            expected = f"{count} numbers, one for each network" if self.vectorized else "one number"
            if not self.vectorized:
                values = next((value for value in values if not _is_number(value)), values[0])
            raise ObjectiveError(f"{self.name} must return {expected}, not {reprlib.repr(values)}.")
        if not np.isfinite(losses).all():
            raise ObjectiveError(
                f"{self.name} returned {losses[~np.isfinite(losses)][0]} for a network of "
                f"{neuron_count} neurons. Return a large finite loss for a network that fails."
            )
        return losses.astype(float).ravel()


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.integer | np.floating)


class FunctionObjective:
    """The function's mean over the task's prefixes, plus `alpha` times the squared weights."""

    def __init__(self, task: FunctionTask) -> None:
        self.task, self.layout, self.sizes = task, task.layout, task.sizes
        self.evaluation_count = 0
        self.noisy = True if task.takes_seed else None

    def compute_losses(self, genomes: np.ndarray, seeds: np.ndarray | None = None) -> np.ndarray:
        task, flat = self.task, genomes.reshape(-1, self.layout.gene_count)
        self.evaluation_count += len(flat)
        seeds = np.zeros(len(flat), int) if seeds is None else seeds
        decoded = task.decode_genomes(flat)
        losses = task.call_function(decoded, self.sizes[0], seeds)
        for size in self.sizes[1:]:
            losses += task.call_function(decoded, size, seeds)
        losses /= len(self.sizes)
        if task.alpha:
            incoming, outgoing, _ = self.layout.split_genes(flat)
            for weights in incoming[..., 1:], outgoing:
                losses += task.alpha * np.square(weights).sum(axis=(1, 2))
        return losses.reshape(genomes.shape[:-1])
