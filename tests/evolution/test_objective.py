import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import approx_fprime

from csmtl_weka.errors import InputError
from csmtl_weka.evolution import Network, _activation, parity
from csmtl_weka.evolution._layout import GenomeLayout, unify_layouts
from csmtl_weka.evolution._objective import curvature, factorized, mse
from csmtl_weka.evolution._objective.mse import GRADIENT_COST, create_mse_objectives
from csmtl_weka.evolution._objective.supervised import SupervisedTask


def test_a_hand_worked_network():
    log_3 = np.log(3)  # sigmoid(log 3) = 3/4
    genome = np.array([-3, 0, log_3, 0, 4, log_3, 0, -2 * log_3, 8])
    network = Network.from_genome(genome, GenomeLayout(2, 2, 1), linear=True)
    assert network.predict([[1, 0], [0, 1]]) == pytest.approx([-3 + 3 + 6, -3 + 2 + 2])
    assert network.truncated(1).predict([[1, 0], [0, 1]]) == pytest.approx([0, -1])
    for neurons in 0, 3, 1.5:
        with pytest.raises(InputError, match="1 to 2 neurons"):
            network.truncated(neurons)
    with pytest.raises(InputError, match="2 inputs"):
        network.predict([[1, 2, 3]])


def test_a_smaller_task_reads_the_first_neurons_inputs_and_outputs():
    small, wide = GenomeLayout(2, 3, 1), GenomeLayout(4, 2, 3)
    unified = unify_layouts([small, wide])
    genome = np.random.default_rng(0).normal(size=unified.gene_count)
    whole = Network.from_genome(genome, unified, False)
    for layout in small, wide:
        part = Network.from_genome(genome[layout.get_gene_indices(unified)], layout, False)
        X = np.random.default_rng(1).normal(size=(5, layout.input_count))
        padded = np.pad(X, ((0, 0), (0, 4 - layout.input_count)))
        expected = whole.truncated(layout.hidden_count).predict(padded)[:, : layout.output_count]
        np.testing.assert_allclose(part.predict(X).reshape(5, -1), expected)


def compute_residuals(task, genome):
    """The terms whose squares sum to the loss, from the plain double-precision network."""
    network = Network.from_genome(genome, task.layout, task.linear)
    errors = [
        network.truncated(size).predict(task.X).ravel() - task.y.ravel() for size in task.sizes
    ]
    weights = np.append(network.hidden_weights, network.output_weights)
    scaled = [np.ravel(errors) / len(errors) ** 0.5, task.alpha**0.5 * weights]
    return np.concatenate(scaled) / task.y.size**0.5


@pytest.mark.parametrize("linear", [False, True])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("sizes", "outputs", "alpha"), [((3,), 1, 0), ((1, 2, 4), 3, 0.7)])
def test_losses_and_derivatives_are_right_and_charged(
    linear, container, sizes, outputs, alpha, monkeypatch
):
    monkeypatch.setattr(mse, "_BLOCK_ROW_COUNT", 16)
    monkeypatch.setattr(mse, "_BLOCK_SIZE", 100)
    rng = np.random.default_rng(0)
    task = SupervisedTask(
        container(rng.normal(size=(37, 2))), rng.random((37, outputs)), sizes, linear, alpha
    )
    (objective,), size = create_mse_objectives([task]), task.layout.gene_count
    genomes = rng.normal(size=(5, size)).astype(np.float32)
    losses = objective.compute_losses(genomes)
    assert objective.evaluation_count == 5
    equations = objective.compute_normal_equations(genomes)
    assert objective.evaluation_count == 5 + 5 * (size + 1)
    for genome, batch_loss, loss, hessian, half_gradient in zip(
        genomes, losses, *equations, strict=True
    ):
        errors = compute_residuals(task, genome)
        jacobian = approx_fprime(genome.astype(float), lambda point: compute_residuals(task, point))
        gradient_loss, gradient = objective.compute_loss_and_gradient(genome)
        np.testing.assert_allclose([batch_loss, loss, gradient_loss], errors @ errors, rtol=1e-5)
        np.testing.assert_allclose(hessian, jacobian.T @ jacobian, atol=1e-5)
        np.testing.assert_allclose(half_gradient, errors @ jacobian, atol=1e-5)
        np.testing.assert_allclose(gradient, 2 * errors @ jacobian, atol=1e-5)
    assert objective.evaluation_count == 5 + 5 * (size + 1) + 5 * GRADIENT_COST


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("uses_exp", [False, True])
def test_either_tanh_is_accurate_and_saturates(uses_exp, monkeypatch):
    monkeypatch.setattr(_activation, "_EXP_IS_FASTER", uses_exp)
    values = np.append(np.linspace(-60, 60, 20_001), [-1e30, 1e30]).astype(np.float32)
    expected = np.tanh(values.astype(float))
    _activation.apply_tanh(values)
    np.testing.assert_allclose(values, expected, rtol=0, atol=4e-7)
    assert values[-2:].tolist() == [-1, 1]


@pytest.mark.parametrize("max_eigenvector_count", [0, 200])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_the_preconditioner_is_symmetric_and_positive(
    container, max_eigenvector_count, monkeypatch
):
    monkeypatch.setattr(curvature, "_MAX_EIGENVECTOR_COUNT", max_eigenvector_count)
    rng = np.random.default_rng(0)
    task = SupervisedTask(container(rng.normal(size=(37, 2))), rng.random((37, 3)), (2, 4))
    genome = rng.normal(size=task.layout.gene_count).astype(np.float32)
    preconditioner = create_mse_objectives([task])[0].estimate_preconditioner(genome, 0.1)
    inverse = preconditioner.apply_inverse(*np.eye(len(genome), dtype=np.float32))
    np.testing.assert_allclose(inverse, inverse.T, atol=1e-5 * inverse.max())
    assert np.linalg.eigvalsh(inverse).min() > 0


def test_the_preconditioner_of_a_linear_output_layer_is_exact():
    rng = np.random.default_rng(0)
    task = SupervisedTask(rng.normal(size=(50, 3)) * 3, rng.random((50, 1)), (1, 3), linear=True)
    (objective,), layout = create_mse_objectives([task]), task.layout
    genome = rng.normal(size=layout.gene_count).astype(np.float32)
    _, outgoing, biases = layout.split_genes(np.arange(layout.gene_count))
    layer = np.ix_(*[np.append(biases, outgoing)] * 2)
    _, (hessian,), _ = objective.compute_normal_equations(genome[None])
    inverse = objective.estimate_preconditioner(genome, 0).apply_inverse(
        *np.eye(layout.gene_count, dtype=np.float32)
    )
    np.testing.assert_allclose(inverse[layer] @ hessian[layer], np.eye(4), atol=1e-3)


def draw_discrete_rows(rng):
    """Repeated rows and empty cells, with targets that vary within a cell."""
    return rng.choice([-1.5, 0, 2], (150, 4), p=[0.6, 0.3, 0.1]), rng.random(150)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("linear", [False, True])
@pytest.mark.parametrize("block_size", [300, 2**16])
@pytest.mark.parametrize("weight_scale", [1, 8, 100])
@pytest.mark.parametrize("draw_rows", [draw_discrete_rows, lambda _: parity(7)])
def test_the_factorized_loss_equals_the_plain_one(
    linear, block_size, weight_scale, draw_rows, monkeypatch
):
    monkeypatch.setattr(factorized, "_BLOCK_SIZE", block_size)
    rng = np.random.default_rng(0)
    X, y = draw_rows(rng)
    assert factorized.find_pattern_grid(X, y).row_counts.sum() == len(y)
    task = SupervisedTask(X, y[:, None], (2, 5), linear, 0.3)
    genomes = rng.uniform(-weight_scale, weight_scale, (70, task.layout.gene_count))
    expected = [np.square(compute_residuals(task, genome)).sum() for genome in genomes]
    buffer_size = np.getbufsize()
    actual = create_mse_objectives([task])[0].compute_losses(genomes.astype(np.float32))
    np.testing.assert_allclose(actual, expected, rtol=2e-5)
    assert np.getbufsize() == buffer_size


def test_continuous_and_sparsely_filled_tables_are_not_factorized():
    rng = np.random.default_rng(0)
    for X in rng.normal(size=(200, 4)), rng.integers(2, size=(200, 30)), np.zeros((200, 1)):
        assert factorized.find_pattern_grid(X, np.zeros(200)) is None
