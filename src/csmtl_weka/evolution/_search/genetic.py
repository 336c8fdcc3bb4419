"""The multifactorial genetic algorithm: Algorithm 1 of Chandra, Gupta, Ong & Goh (2016)."""

from collections.abc import Sequence

import numpy as np

from csmtl_weka.evolution._layout import unify_layouts
from csmtl_weka.evolution._search.base import Objective, Search, SearchResult
from csmtl_weka.evolution._search.incumbent import Incumbent, collect_result
from csmtl_weka.evolution._search.operators import PolynomialMutation, SimulatedBinaryCrossover
from csmtl_weka.evolution._search.settings import SearchSettings

# Random numbers are drawn for about this many mutations, or children, at once.
_PLAN_SIZE = 2**14


class ReproductionPlan:
    """The random choices for some generations. `shape` is tasks by runs by individuals by genes.

    Parents pair at random across a run's tasks, and each child of a pair imitates the task of a
    different parent. Crossover is symmetric, so either child has either task with probability
    0.5, as in the paper, and yet every task gets the same number of children.
    """

    def __init__(
        self, shape: tuple[int, ...], limit: int, settings: SearchSettings, rng: np.random.Generator
    ) -> None:
        task_count, run_count, population, gene_count = shape
        operators, indices = settings.operators, np.arange(task_count * run_count * population)
        mutation_count = max(1, int((operators.mutation_probability or 0) * gene_count))
        self.remaining = count = max(1, min(limit, _PLAN_SIZE // len(indices) // mutation_count))
        run_indices = indices.reshape(shape[:-1]).swapaxes(0, 1).reshape(run_count, -1)
        pairs = rng.permuted(np.tile(run_indices, (count, 1, 1)), axis=-1)
        self._pairs = pairs.reshape(count, run_count, 2, -1).swapaxes(1, 2).reshape(count, -1)
        inverses = np.empty_like(self._pairs)
        np.put_along_axis(inverses, self._pairs, indices, axis=1)
        self._inverses = inverses.reshape(count, *shape[:-1])
        probabilities = np.full((count, len(indices) // 2), operators.crossover_probability)
        if operators.random_mating_probability < 1:
            first_tasks, second_tasks = np.split(self._pairs // (run_count * population), 2, 1)
            probabilities[first_tasks != second_tasks] *= operators.random_mating_probability
        self._crossover = SimulatedBinaryCrossover(probabilities, settings, rng)
        self._mutation = PolynomialMutation(shape, count, settings, rng)

    def generate_offspring(self, pool: np.ndarray, parent_indices: np.ndarray) -> np.ndarray:
        """A child for each parent, in the shape of `parent_indices` by genes."""
        use = len(self._pairs) - self.remaining
        self.remaining -= 1
        offspring = pool.take(parent_indices.take(self._pairs[use]), 0)
        self._crossover.cross_parents(offspring.reshape(2, -1, pool.shape[1]), use)
        self._mutation.mutate_genomes(offspring, use)
        return offspring.take(self._inverses[use], 0)


class GeneticSearch(Search[Objective]):
    """One population for all tasks, with elitist survival in each. With one task, this is ESTL."""

    def _initialize_search(self, initial_genomes: Sequence[np.ndarray | None]) -> None:
        unified = unify_layouts([objective.layout for objective in self._objectives])
        self._gene_indices = [
            _to_slice_if_prefix(objective.layout.get_gene_indices(unified))
            for objective in self._objectives
        ]
        shape = len(self._objectives), self._run_count, 2 * self._settings.population
        # Genomes never move in the pool. The last axis of `_indices` and `_losses` lists a task's
        # parents, best first, and then its children.
        self._pool = np.zeros((np.prod(shape), unified.gene_count), np.float32)
        self._indices = np.arange(len(self._pool)).reshape(shape)
        self._offsets = self._indices[..., :1].copy()
        self._losses = np.full(shape, np.inf)
        self._initial_genomes = initial_genomes
        self._plan: ReproductionPlan | None = None
        self._generation = 0
        self._recorded = set((self._settings.curve_points // self._settings.population).tolist())

    def run_generation(self) -> bool:
        offspring = self._generate_offspring()
        self._pool[self._indices[..., self._settings.population :]] = offspring
        self._generation += 1
        is_running = self._evaluate_offspring(offspring)
        ranking = self._losses.argsort()
        ranking += self._offsets
        self._indices, self._losses = self._indices.take(ranking), self._losses.take(ranking)
        if self._generation in self._recorded or not is_running:
            self._record_losses()
        return is_running

    def _generate_offspring(self) -> np.ndarray:
        settings, parent_indices = self._settings, self._indices[..., : self._settings.population]
        shape = *parent_indices.shape, self._pool.shape[1]
        if not self._generation:
            genomes = self._rng.uniform(-settings.bound, settings.bound, shape).astype(np.float32)
            for task, genome in enumerate(self._initial_genomes):
                if genome is not None:
                    genomes[task][:, 0, self._gene_indices[task]] = genome
            return genomes
        if not self._plan or not self._plan.remaining:
            limit = -(-settings.evaluations // settings.population) - self._generation
            self._plan = ReproductionPlan(shape, limit, settings, self._rng)
        return self._plan.generate_offspring(self._pool, parent_indices)

    def _evaluate_offspring(self, offspring: np.ndarray) -> bool:
        """Fill in the children's losses, and return whether any budget remains."""
        population = self._settings.population
        remaining = self._settings.evaluations - self._get_evaluation_count(0)
        count = min(population, remaining)
        if count < population:
            self._losses[..., population:] = np.inf
        for task, objective in enumerate(self._objectives):
            losses = objective.compute_losses(offspring[task][:, :count, self._gene_indices[task]])
            self._losses[task, :, population : population + count] = losses
        return remaining > count

    def _record_losses(self) -> None:
        for task, losses in enumerate(self._losses):
            self._curves.record_losses(task, self._get_evaluation_count(task), losses[:, 0])

    def get_result(self) -> SearchResult:
        genomes = [
            self._pool[indices[:, 0]][:, gene_indices]
            for indices, gene_indices in zip(self._indices, self._gene_indices, strict=True)
        ]
        return SearchResult(genomes, self._curves.to_array())


class RacingGeneticSearch(GeneticSearch):
    """One run on objectives that may be noisy or have a target.

    Under noise the parents are evaluated again beside their children, with the same seed, so that
    no parent survives on one lucky evaluation.
    """

    def _initialize_search(self, initial_genomes: Sequence[np.ndarray | None]) -> None:
        super()._initialize_search(initial_genomes)
        self._incumbents = [
            Incumbent(objective, self._settings, self._rng) for objective in self._objectives
        ]

    def _evaluate_offspring(self, offspring: np.ndarray) -> bool:
        population = self._settings.population
        for task, incumbent in enumerate(self._incumbents):
            losses = self._losses[task, 0]
            losses[population:] = np.inf
            if incumbent.is_finished:
                continue
            start = 0 if incumbent.is_noisy and self._generation > 1 else population
            selected = slice(start, start + incumbent.remaining)
            genomes = self._pool[self._indices[task, 0, selected]][:, self._gene_indices[task]]
            losses[selected] = incumbent.evaluate_genomes(genomes)
            incumbent.update_best(genomes, losses[selected])
            self._curves.record_losses(task, self._get_evaluation_count(task), incumbent.loss)
        return not all(incumbent.is_finished for incumbent in self._incumbents)

    def _record_losses(self) -> None:
        """`_evaluate` records the incumbents' losses instead."""

    def get_result(self) -> SearchResult:
        return collect_result(self._incumbents, self._curves)


def _to_slice_if_prefix(indices: np.ndarray) -> np.ndarray | slice:
    """A slice selects without copying."""
    return slice(len(indices)) if indices[-1] == len(indices) - 1 else indices
