"""pymoo's GA, CMA-ES and neat-python on a simulator, under the rules that our searches follow.

Each gets inputs scaled to ±1 and common seeds within a generation. Our `Incumbent` picks its best
network and decides when it has reached the threshold, and charges the same budget for that.
"""

from pathlib import Path
from types import SimpleNamespace

import numpy as np

from csmtl_weka.evolution import Population
from csmtl_weka.evolution._layout import GenomeLayout
from csmtl_weka.evolution._objective.function import InputScaling
from csmtl_weka.evolution._search.incumbent import Incumbent
from csmtl_weka.evolution._search.settings import SEED_LIMIT, SearchSettings

from .simulators import to_graphs


class Trial:
    """One peer's run at one hidden size. To the incumbent, a genome is the index of a graph."""

    noisy = True
    layout = SimpleNamespace(gene_count=1)

    def __init__(self, simulator, neuron_count, target, budget, seed, episodes):
        """`episodes` is the number that each of the peer's fitness values averages."""
        environment = simulator.environment
        self.network_layout = GenomeLayout(
            environment.input_count, neuron_count, environment.output_count
        )
        self.seed, self.evaluation_count = seed, 0
        self.rng = np.random.default_rng(seed)
        self.incumbent = Incumbent(self, SearchSettings(budget, 2, 1, target=target), self.rng)
        self._scaling = InputScaling.from_bounds(environment.input_bounds, environment.input_count)
        self._simulator, self._episodes, self._graphs = simulator, episodes, []

    def compute_losses(self, indices, seeds):
        self.evaluation_count += len(indices)
        graphs = [self._graphs[int(index)] for index in indices[:, 0]]
        if len({graph.shape for graph in graphs}) == 1:
            return self._simulator.compute_losses(np.array(graphs), seeds)
        pairs = zip(graphs, seeds[:, None], strict=True)
        return np.hstack(
            [self._simulator.compute_losses(graph[None], seed) for graph, seed in pairs]
        )

    def evaluate_graphs(self, graphs, challenger=None):
        """The fitness of a generation, whose best member challenges the incumbent by default."""
        indices = self._add_graphs(graphs)
        losses = np.mean(
            [self.incumbent.evaluate_genomes(indices) for _ in range(self._episodes)], axis=0
        )
        challenger = None if challenger is None else self._add_graphs(challenger)[0]
        self.incumbent.update_best(indices, losses, challenger)
        return losses

    def _add_graphs(self, graphs):
        for graph in graphs:
            weights = graph[:, 1 : 1 + self.network_layout.input_count]
            weights /= self._scaling.scales
            graph[:, 0] -= weights @ self._scaling.centres
        self._graphs.extend(graphs)
        return np.arange(len(self._graphs) - len(graphs), len(self._graphs))[:, None]

    def to_graphs(self, genomes):
        return to_graphs(Population(np.array(genomes), self.network_layout, True))

    def compute_test_return(self):
        seeds = SEED_LIMIT + np.arange(100)
        graphs = np.repeat(self._graphs[int(self.incumbent.genome[0])][None], len(seeds), axis=0)
        return -self._simulator.compute_losses(graphs, seeds).mean()


def run_cma(trial, sigma, population, use_mean):
    """Restarts when pycma stops. With `use_mean`, the distribution's mean is the challenger."""
    import cma

    while not trial.incumbent.is_finished:
        options = {"popsize": population, "seed": trial.rng.integers(1, 2**31), "verbose": -9}
        strategy = cma.CMAEvolutionStrategy(
            np.zeros(trial.network_layout.gene_count), sigma, options
        )
        while not trial.incumbent.is_finished and not strategy.stop():
            genomes = strategy.ask()
            challenger = trial.to_graphs([strategy.mean]) if use_mean else None
            strategy.tell(genomes, trial.evaluate_graphs(trial.to_graphs(genomes), challenger))


def run_pymoo(trial, bound, population):
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import Problem

    class Control(Problem):
        def _evaluate(self, genomes, out, *_, **__):
            out["F"] = trial.evaluate_graphs(trial.to_graphs(genomes))

    problem = Control(n_var=trial.network_layout.gene_count, n_obj=1, xl=-bound, xu=bound)
    algorithm = GA(pop_size=population).setup(
        problem, termination=("n_gen", 10**9), seed=trial.seed
    )
    while not trial.incumbent.is_finished:
        algorithm.next()


def run_neat(trial, population, has_hidden):
    """With `has_hidden`, NEAT starts from the trial's hidden size, and otherwise from none."""
    import neat

    layout = trial.network_layout
    config = neat.Config(
        neat.DefaultGenome,
        neat.DefaultReproduction,
        neat.DefaultSpeciesSet,
        neat.DefaultStagnation,
        str(Path(__file__).with_name("neat.ini")),
    )
    config.pop_size, genes = population, config.genome_config
    genes.num_inputs, genes.num_outputs = layout.input_count, layout.output_count
    genes.num_hidden = layout.hidden_count * has_hidden
    genes.input_keys = [-index - 1 for index in range(layout.input_count)]
    genes.output_keys = list(range(layout.output_count))

    def set_fitness(items, _):
        networks = [neat.nn.FeedForwardNetwork.create(genome, config) for _, genome in items]
        losses = trial.evaluate_graphs([_convert_neat_network(network) for network in networks])
        for (_, genome), loss in zip(items, losses.tolist(), strict=True):
            genome.fitness = -loss

    algorithm = neat.Population(config, seed=trial.seed)
    while not trial.incumbent.is_finished:
        algorithm.run(set_fitness, 1)


def _convert_neat_network(network):
    """neat-python's sigmoid has a gain of 5. The outputs are its sums before that sigmoid."""
    hidden = [node for node, *_ in network.node_evals if node not in network.output_nodes]
    keys = [None, *network.input_nodes, *hidden, *network.output_nodes]
    columns, first_node = (
        {key: index for index, key in enumerate(keys)},
        1 + len(network.input_nodes),
    )
    graph = np.zeros((len(keys) - first_node, len(keys)))
    for node, _, _, bias, response, links in network.node_evals:
        row = graph[columns[node] - first_node]
        row[0] = 5 * bias
        for source, weight in links:
            row[columns[source]] = 5 * response * weight
    return graph
