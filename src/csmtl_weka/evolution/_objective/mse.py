"""A task's mean squared error for many genomes at once, with its derivatives."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import logit

from csmtl_weka.evolution._activation import compute_tanh_derivative
from csmtl_weka.evolution._objective.curvature import (
    KroneckerPreconditioner,
    SecondMoments,
    compute_second_moments,
)
from csmtl_weka.evolution._objective.factorized import (
    FactorizedPass,
    PatternGrid,
    find_pattern_grid,
)
from csmtl_weka.evolution._objective.forward import ForwardPass, RowBlock, get_scratch_size
from csmtl_weka.evolution._objective.supervised import SupervisedTask

# float32 values in a working set that fits the processor's caches.
_BLOCK_SIZE = 2**18
_BLOCK_ROW_COUNT = 2**12
# Evaluations charged for a gradient: three passes of backpropagation, and the optimiser's work.
GRADIENT_COST = 10
# The fraction of the loss that is added to the preconditioner's diagonal.
_DAMPING = 0.01


class _TrainingData:
    """The forms of a task's rows that the passes read. Tasks on the same rows share them."""

    def __init__(self, task: SupervisedTask) -> None:
        self._X, self._y = task.X, task.y
        self.blocks = []
        for start in range(0, len(task.y), _BLOCK_ROW_COUNT):
            X, y = (values[start : start + _BLOCK_ROW_COUNT] for values in (task.X, task.y))
            parts = [np.ones((1, len(y))), X.T]
            if isinstance(X, np.ndarray):
                inputs = np.array(np.vstack(parts), np.float32, order="C")
            else:
                inputs = sparse.vstack(parts, "csc", np.float32)
            targets = np.array(2 * y.T - (0 if task.linear else 1), np.float32, order="C")
            self.blocks.append(RowBlock(inputs / np.float32(2), targets))

    @cached_property
    def grid(self) -> PatternGrid | None:
        if not isinstance(self._X, np.ndarray) or self._y.shape[1] > 1:
            return None
        return find_pattern_grid(self._X, self._y[:, 0])

    @cached_property
    def input_moments(self) -> SecondMoments:
        return compute_second_moments(self.blocks[0].inputs, 4)


class MseObjective:
    """The MSE, averaged over the task's prefixes, plus weight decay.

    `evaluation_count` grows by 1 for a loss, by 1 more for each column of a Jacobian, as finite
    differences would cost, and by GRADIENT_COST for a loss with its gradient.
    """

    noisy: bool | None = False

    def __init__(self, task: SupervisedTask, data: _TrainingData, scratch: np.ndarray) -> None:
        self.task, self.sizes = task, task.sizes
        self.layout = layout = task.layout
        self.evaluation_count = 0
        self._data, self._blocks, self._scratch = data, data.blocks, scratch
        self._linear = task.linear
        masks = np.arange(layout.hidden_count) < np.array(task.sizes)[:, None]
        self._prefix_masks = masks.astype(np.float32)
        self._term_count = len(task.sizes) * task.y.size
        self._decay = np.full(layout.gene_count, task.alpha / task.y.size, np.float32)
        incoming, _, biases = layout.split_genes(self._decay)
        incoming[:, 0] = biases[:] = 0
        self._max_genome_count = max(1, _BLOCK_SIZE // _get_task_scratch_size(task))
        self._passes: dict[int, ForwardPass] = {}

    @cached_property
    def rms_row_norm(self) -> float:
        """The root mean square of the rows' Euclidean norms, with the bias as an input."""
        squares = sum(float((block.inputs * block.inputs).sum()) for block in self._blocks)
        return 2 * (squares / len(self.task.y)) ** 0.5

    @cached_property
    def mean_row(self) -> np.ndarray:
        return self.task.X.mean(axis=0)

    @cached_property
    def baseline_loss(self) -> float:
        """The loss of predicting the mean."""
        return float(self.task.y.var(axis=0).mean())

    @cached_property
    def baseline_biases(self) -> np.ndarray:
        """The output biases that predict the mean when all other weights are 0."""
        means = self.task.y.mean(axis=0)
        return means if self._linear else logit(means.clip(0.01, 0.99))

    def compute_losses(self, genomes: np.ndarray, seeds: np.ndarray | None = None) -> np.ndarray:
        """The loss of each genome; the leading axes may have any shape."""
        flat = genomes.reshape(-1, self.layout.gene_count)
        self.evaluation_count += len(flat)
        is_large = FactorizedPass.is_worthwhile(len(flat), len(self.task.y), self.layout)
        if is_large and (factorized := self._factorized_pass):
            squared_errors = np.empty(len(flat))
            for start in range(0, len(flat), factorized.max_genome_count):
                batch = slice(start, start + factorized.max_genome_count)
                errors = factorized.compute_squared_errors(flat[batch])
                overflows = errors is None
                squared_errors[batch] = self._sum_errors(flat[batch]) if overflows else errors
        else:
            squared_errors = self._sum_errors(flat)
        return self._to_losses(squared_errors, flat).reshape(genomes.shape[:-1])

    def _sum_errors(self, genomes: np.ndarray) -> np.ndarray:
        squared_errors = np.zeros(len(genomes))
        for batch, forward in self._iterate_passes(genomes, self._max_genome_count):
            for block in self._blocks:
                _, errors = forward(block)
                errors -= block.targets
                errors = errors.reshape(len(errors), -1)
                squared_errors[batch] += np.vecdot(errors, errors)
        return squared_errors

    def compute_normal_equations(
        self, genomes: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each genome's loss, half its Gauss-Newton Hessian and half its gradient."""
        genome_count, gene_count = genomes.shape
        self.evaluation_count += genome_count * (gene_count + 1)
        jacobian_size = gene_count * len(self.sizes) * self._blocks[0].targets.size
        batch_size = min(max(1, _BLOCK_SIZE // jacobian_size), self._max_genome_count)
        squared_errors = np.zeros(genome_count)
        hessians = np.zeros((genome_count, gene_count, gene_count))
        gradients = np.zeros((genome_count, gene_count))
        for batch, forward in self._iterate_passes(genomes, batch_size):
            for block in self._blocks:
                jacobian, errors = self._compute_jacobian(forward, block)
                hessians[batch] += jacobian @ jacobian.mT
                gradients[batch] += (jacobian @ errors)[..., 0]
                squared_errors[batch] += 4 * (errors.mT @ errors).ravel()
        hessians /= self._term_count
        hessians += np.diag(self._decay)
        gradients = gradients / self._term_count + self._decay * genomes
        return self._to_losses(squared_errors, genomes), hessians, gradients

    def compute_loss_and_gradient(self, genome: np.ndarray) -> tuple[float, np.ndarray]:
        """One genome's loss and its gradient, by backpropagation."""
        self.evaluation_count += GRADIENT_COST
        forward = self._load_pass(genome[None])
        # The blocks' terms are summed without their constant factors.
        squared_error = 0.0
        hidden_gradient: Any = 0
        output_gradient: Any = 0
        for block in self._blocks:
            batch_activations, outputs = forward(block)
            activations, errors = batch_activations[0], outputs - block.targets
            squared_error += float(np.vdot(errors, errors))
            if not self._linear:
                errors *= compute_tanh_derivative(outputs, outputs)
            output_deltas = errors.reshape(-1, errors.shape[-1])
            output_gradient += activations @ output_deltas.T
            hidden_deltas = forward.outgoing[0].T @ output_deltas
            hidden_deltas *= compute_tanh_derivative(activations[1:], activations[1:])
            hidden_gradient += block.inputs @ hidden_deltas.T
        gradient, incoming, outgoing, biases, gains = self._gradient_buffers
        output_gradient = output_gradient.reshape(len(activations), len(self.sizes), -1)
        incoming.T[:] = hidden_gradient
        ((output_gradient[1:] + output_gradient[0]) * gains).sum(1, out=outgoing)
        biases[:] = (2 if self._linear else 0.5) * output_gradient[0].sum(0)
        penalties = self._decay * genome
        loss = squared_error / (4 * self._term_count) + float(penalties @ genome)
        return loss, gradient / (2 * self._term_count) + 2 * penalties

    def estimate_preconditioner(self, genome: np.ndarray, loss: float) -> KroneckerPreconditioner:
        """An estimate from the first block of rows, up to a constant factor."""
        (activations,), (outputs,) = self._load_pass(genome[None])(self._blocks[0])
        squares = np.ones_like(outputs) if self._linear else compute_tanh_derivative(outputs) / 4
        squares = np.square(squares, squares).mean(axis=0) + 1e-12
        output_sensitivities = squares.mean(axis=1)
        row_weights = squares.mean(axis=0) / squares.mean()
        # The fraction of the prefixes that contain each unit, with the bias as unit 0.
        fractions = np.append(np.float32(1), self._prefix_masks.mean(axis=0))
        hidden_moments = compute_second_moments(
            (activations + 1) * (row_weights**0.5 / 2), np.minimum.outer(fractions, fractions)
        )
        outgoing = self.layout.split_genes(genome)[1]
        hidden_sensitivities = np.square(outgoing) @ output_sensitivities * fractions[1:]
        derivatives = compute_tanh_derivative(activations[1:])
        hidden_sensitivities *= np.square(derivatives) @ row_weights / (16 * len(row_weights))
        layers = [
            (self._data.input_moments, hidden_sensitivities),
            (hidden_moments, output_sensitivities),
        ]
        damping = self.task.alpha / len(self.task.y) + _DAMPING * loss + 1e-12
        return KroneckerPreconditioner(self.layout, layers, damping)

    @cached_property
    def _factorized_pass(self) -> FactorizedPass | None:
        if (grid := self._data.grid) is None:
            return None
        return FactorizedPass(grid, self.layout, self._prefix_masks, self._linear)

    @cached_property
    def _gradient_buffers(self) -> tuple[np.ndarray, ...]:
        """A gradient, its three views, and the factors of the outgoing weights' terms."""
        gradient = np.empty(self.layout.gene_count, np.float32)
        gains = (1 if self._linear else 0.25) * self._prefix_masks.T[..., None]
        return gradient, *self.layout.split_genes(gradient), gains

    def _iterate_passes(
        self, genomes: np.ndarray, batch_size: int
    ) -> Iterator[tuple[slice, ForwardPass]]:
        for start in range(0, len(genomes), batch_size):
            batch = slice(start, start + batch_size)
            yield batch, self._load_pass(genomes[batch])

    def _load_pass(self, genomes: np.ndarray) -> ForwardPass:
        if (forward := self._passes.get(len(genomes))) is None:
            forward = self._passes[len(genomes)] = ForwardPass(
                self.layout, self._prefix_masks, self._linear, len(genomes), self._scratch
            )
        forward.load_genomes(genomes)
        return forward

    def _compute_jacobian(
        self, forward: ForwardPass, block: RowBlock
    ) -> tuple[np.ndarray, np.ndarray]:
        """The transposed Jacobian of the outputs, and the outputs' errors."""
        activations, outputs = forward(block)
        hidden, layout = activations[:, 1:], self.layout
        derivatives = (
            np.ones_like(outputs) if self._linear else compute_tanh_derivative(outputs) * 0.25
        )[:, None]
        genome_count, *output_shape = outputs.shape
        prefix_count, output_count, _ = output_shape
        jacobian = np.empty((genome_count, layout.gene_count, *output_shape), np.float32)
        blocks = jacobian[:, output_count:].reshape(
            genome_count, layout.hidden_count, layout.block_size, *output_shape
        )
        outgoing = forward.outgoing.mT.reshape(genome_count, -1, prefix_count, output_count, 1)
        deltas = outgoing * derivatives
        # The factor undoes the folded gain and the halved inputs.
        deltas *= (compute_tanh_derivative(hidden) * (0.5 if self._linear else 2))[:, :, None, None]
        inputs = block.inputs if isinstance(block.inputs, np.ndarray) else block.inputs.toarray()
        np.multiply(deltas[:, :, None], inputs[:, None, None], out=blocks[:, :, :-output_count])
        identity = np.eye(output_count, dtype=np.float32)[:, None, :, None]
        jacobian[:, :output_count] = identity * derivatives
        masked = (hidden[:, :, None, None] + 1) * self._prefix_masks.T[..., None, None] / 2
        np.multiply(
            masked[:, :, None], jacobian[:, None, :output_count], out=blocks[:, :, -output_count:]
        )
        errors = ((outputs - block.targets) / 2).reshape(genome_count, -1, 1)
        return jacobian.reshape(genome_count, layout.gene_count, -1), errors

    def _to_losses(self, squared_errors: np.ndarray, genomes: np.ndarray) -> np.ndarray:
        losses = squared_errors / (4 * self._term_count)
        return losses + (genomes * genomes) @ self._decay if self.task.alpha else losses


def create_mse_objectives(tasks: Sequence[SupervisedTask]) -> list[MseObjective]:
    """An objective for each task."""
    distinct_tasks = {(id(task.X), id(task.y)): task for task in tasks}
    data = {key: _TrainingData(task) for key, task in distinct_tasks.items()}
    # A new array for each block's hidden layer can cost more in page faults than in arithmetic.
    scratch = np.empty(max(_BLOCK_SIZE, *map(_get_task_scratch_size, tasks)), np.float32)
    return [MseObjective(task, data[id(task.X), id(task.y)], scratch) for task in tasks]


def _get_task_scratch_size(task: SupervisedTask) -> int:
    return get_scratch_size(task.layout, len(task.sizes), min(len(task.y), _BLOCK_ROW_COUNT))
