"""The validated options of a search."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from csmtl_weka.errors import InputError
from csmtl_weka.evolution._checks import MAX_EVALUATIONS, check_integer, check_real

_CURVE_POINT_COUNT = 200
MAX_BOUND = 1_000
# A search draws its seeds below this number, and the final test uses seeds above it.
SEED_LIMIT = 2**30


@dataclass(frozen=True)
class OperatorSettings:
    """The genetic operators. The defaults are the paper's."""

    crossover_probability: float = 1.0
    """For each pair of parents."""
    crossover_index: float = 2.0
    """The distribution index of SBX; a larger one keeps children nearer to their parents."""
    mutation_probability: float | None = None
    """For each gene. None is 1 / D, for D genes."""
    mutation_index: float = 5.0
    random_mating_probability: float = 1.0
    """That parents from different tasks cross (Gupta, Ong & Feng 2016)."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None or name != "mutation_probability":
                maximum = 1_000 if name.endswith("index") else 1
                object.__setattr__(self, name, check_real(value, name, 0, maximum))


@dataclass(frozen=True)
class SearchSettings:
    evaluations: int
    """The budget of each task in each run."""
    population: int
    """Individuals for each task."""
    bound: float
    operators: OperatorSettings = field(default_factory=OperatorSettings)
    target: float | None = None
    """A task stops when its loss is at most this."""
    sample_size: int = 100
    """The maximum number of evaluations from which a noisy loss is estimated."""
    min_evaluations: int = 0
    """If positive, a memetic search may stop after this many, once its last task converges."""

    @classmethod
    def from_options(
        cls, evaluations: int, population: int, bound: float, **others: Any
    ) -> "SearchSettings":
        population = check_integer(population, "The population", 2)
        if population % 2:
            raise InputError(f"The population mates in pairs, so it cannot be {population}.")
        evaluations = check_integer(evaluations, "The budget of evaluations", 1, MAX_EVALUATIONS)
        if evaluations < population:
            raise InputError(
                f"A budget of {evaluations} evaluations is below one population of {population}."
            )
        bound = check_real(bound, "The bound of the weights", 0.01, MAX_BOUND)
        # Genes are single-precision, and must be able to equal their bound.
        return cls(evaluations, population, float(np.float32(bound)), **others)

    @cached_property
    def curve_points(self) -> np.ndarray:
        """The evaluation counts at which the convergence curves are sampled."""
        points = np.linspace(self.population, self.evaluations, _CURVE_POINT_COUNT, dtype=int)
        return np.unique(points)
