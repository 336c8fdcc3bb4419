"""The memetic method beside restarts of SciPy's least squares, at the same budget."""

from contextlib import suppress

import numpy as np
from scipy.optimize import least_squares
from scipy.special import expit

from csmtl_weka.evolution import evolve, parity
from csmtl_weka.evolution._layout import GenomeLayout

from ._reporting import print_table

EVALUATIONS = 30_000


def run_restarted_least_squares(bits, neurons, bound, rng):
    """The lowest MSE from restarts of the trust-region method, charged as ours is."""
    X, y = parity(bits)
    X, layout = np.column_stack([np.ones(len(X)), X]), GenomeLayout(bits, neurons, 1)
    budget, best_mse = EVALUATIONS, np.inf

    def compute_layers(genome, cost):
        nonlocal budget
        if (budget := budget - cost) < 0:
            raise StopIteration
        incoming, outgoing, bias = layout.split_genes(genome)
        hidden = expit(X @ incoming.T)
        return hidden, outgoing[:, 0], expit(hidden @ outgoing[:, 0] + bias)

    def compute_residuals(genome):
        nonlocal best_mse
        errors = compute_layers(genome, 1)[2] - y
        best_mse = min(best_mse, np.mean(errors**2))
        return errors

    def compute_jacobian(genome):
        hidden, outgoing, outputs = compute_layers(genome, layout.gene_count)
        columns = np.ones((len(X), layout.gene_count))
        incoming_columns, outgoing_columns, _ = layout.split_genes(columns)
        incoming_columns[:] = (hidden * (1 - hidden) * outgoing)[..., None] * X[:, None]
        outgoing_columns[..., 0] = hidden
        return columns * (outputs * (1 - outputs))[:, None]

    with suppress(StopIteration):
        while best_mse > 1e-6:
            start = rng.normal(0, 1, layout.gene_count)
            least_squares(
                compute_residuals, start, compute_jacobian, (-bound, bound), max_nfev=100, ftol=1e-3
            )
    return best_mse


def compare_least_squares(runs=10):
    from csmtl_weka.paper.emtl_published import EXPERIMENTS, get_published_cells

    published = get_published_cells().query("method == 'emtl' and measure == 'mse'")["paper_mean"]
    cells = [(bits, hidden, size) for bits, hidden in EXPERIMENTS for size in hidden]
    rows = [
        [bits, str(hidden), size, mse]
        for (bits, hidden, size), mse in zip(cells, published, strict=True)
    ]
    rng = np.random.default_rng(0)
    for bound in 10, 50:
        results = [evolve(*parity(b), h, "memetic", runs, bound=bound) for b, h in EXPERIMENTS]
        memetic_errors = np.concatenate([result.mse.mean(axis=0) for result in results])
        peer_errors = {
            cell: np.mean([run_restarted_least_squares(*cell, bound, rng) for _ in range(runs)])
            for cell in sorted({(bits, size) for bits, _, size in cells})
        }
        for row, mse, (bits, _, size) in zip(rows, memetic_errors, cells, strict=True):
            row += [mse, peer_errors[bits, size]]
    header = (
        "Bits",
        "Hidden",
        "Neurons",
        "Paper",
        "Memetic ±10",
        "SciPy ±10",
        "Memetic ±50",
        "SciPy ±50",
    )
    print_table(f"Mean MSE of {runs} runs of {EVALUATIONS:,} evaluations", header, rows)
