"""The memetic method's local searches, which improve one genome for each run."""

from typing import NamedTuple, Protocol

import numpy as np
from scipy.linalg.blas import saxpy, sdot

from csmtl_weka.evolution._objective.curvature import KroneckerPreconditioner
from csmtl_weka.evolution._objective.mse import GRADIENT_COST, MseObjective
from csmtl_weka.evolution._objective.supervised import SupervisedTask

# L-BFGS is used if the budget pays for fewer Jacobians, or a row would have more derivatives.
_MIN_JACOBIAN_COUNT = 200
_MAX_ROW_DERIVATIVES = 400
_INITIAL_DAMPING = 1e-3
_DAMPING_FACTORS = np.array([0.03, 1, 30])
_STEP_LENGTHS = np.array([0.25, 0.5, 1, 2, 4])
# Levenberg-Marquardt stops after _MAX_STEPS, or after _MAX_STALLS consecutive steps that each
# reduce the loss by a fraction below _MIN_PROGRESS.
_MAX_STEPS = 100
_MAX_STALLS = 3
_MIN_PROGRESS = 0.01
# L-BFGS stops when _GRADIENTS_PER_STEP reduce the loss by a fraction below _MIN_LBFGS_PROGRESS.
_GRADIENTS_PER_STEP = 25
_MIN_LBFGS_PROGRESS = 0.002
_HISTORY_SIZE = 8
_MAX_LINE_TRIALS = 10
_EPSILON = 1e-14


class LocalStep(NamedTuple):
    """For each run, a genome that is no worse, its loss, and whether its search has converged."""

    genomes: np.ndarray
    losses: np.ndarray
    converged: np.ndarray


class LocalSearch(Protocol):
    cost: int
    """The minimum budget, for each run, of one step."""

    def improve_genomes(self, genomes: np.ndarray, budget: int) -> LocalStep:
        """Continue from the last step's genomes, or from new ones for runs that converged."""


def can_afford_jacobians(task: SupervisedTask, evaluations: int) -> bool:
    gene_count = task.layout.gene_count
    derivative_count = gene_count * len(task.sizes) * task.layout.output_count
    return (
        gene_count * _MIN_JACOBIAN_COUNT <= evaluations and derivative_count <= _MAX_ROW_DERIVATIVES
    )


class LevenbergMarquardt:
    """Damped Gauss-Newton steps within the bounds: (JᵀJ + λI) δ = -Jᵀe.

    A Jacobian costs an evaluation for each gene, so it serves several dampings and step lengths.
    """

    def __init__(self, objective: MseObjective, run_count: int, bound: float) -> None:
        self.cost = objective.layout.gene_count + 1 + _DAMPING_FACTORS.size * _STEP_LENGTHS.size
        self._objective, self._bound = objective, bound
        self._dampings = np.full(run_count, _INITIAL_DAMPING)
        self._step_counts, self._stall_counts = np.zeros(run_count, int), np.zeros(run_count, int)

    def improve_genomes(self, genomes: np.ndarray, budget: int) -> LocalStep:
        runs = np.arange(len(genomes))
        old_losses, hessians, gradients = self._objective.compute_normal_equations(genomes)
        dampings = self._dampings[:, None] * _DAMPING_FACTORS
        steps = self._solve_damped_steps(genomes, hessians, gradients, dampings)[:, :, None]
        trials = genomes[:, None, None] - (steps * _STEP_LENGTHS[:, None]).astype(np.float32)
        trials = trials.clip(-self._bound, self._bound).reshape(len(runs), -1, genomes.shape[1])
        trial_losses = self._objective.compute_losses(trials)
        best = trial_losses.argmin(axis=1)
        improved = trial_losses[runs, best] < old_losses
        losses = np.where(improved, trial_losses[runs, best], old_losses)
        best_dampings = dampings[runs, best // _STEP_LENGTHS.size]
        self._dampings = np.where(improved, best_dampings, 1000 * self._dampings).clip(1e-9, 1e3)

        self._step_counts += 1
        stalled = losses > (1 - _MIN_PROGRESS) * old_losses
        self._stall_counts = np.where(stalled, self._stall_counts + 1, 0)
        converged = (self._stall_counts >= _MAX_STALLS) | (self._step_counts >= _MAX_STEPS)
        self._dampings[converged] = _INITIAL_DAMPING
        self._step_counts[converged] = self._stall_counts[converged] = 0
        genomes = np.where(improved[:, None], trials[runs, best], genomes)
        return LocalStep(genomes, losses, converged)

    def _solve_damped_steps(
        self, genomes: np.ndarray, hessians: np.ndarray, gradients: np.ndarray, dampings: np.ndarray
    ) -> np.ndarray:
        is_free = _find_free_genes(genomes, gradients, self._bound)
        hessians *= is_free[:, :, None] & is_free[:, None, :]
        damped = np.repeat(hessians[:, None], dampings.shape[1], axis=1)
        diagonals = np.einsum("rdii->rdi", damped)
        # The relative term keeps the system non-singular when the inputs are very large.
        diagonals += dampings[..., None] + 1e-9 * diagonals
        return np.linalg.solve(damped, (gradients * is_free)[:, None, :, None])[..., 0]


class LimitedMemoryBfgs:
    """Projected, preconditioned L-BFGS for one run (Nocedal 1980).

    With many weights, SciPy's L-BFGS-B takes six times as long as the gradients that it requests.
    """

    cost = GRADIENT_COST
    _genome: np.ndarray
    _gradient: np.ndarray
    _preconditioner: KroneckerPreconditioner

    def __init__(self, objective: MseObjective, bound: float, tolerance: float = 0) -> None:
        """It also stops when a step gains under `tolerance` times the gain over the baseline."""
        self._objective, self._bound, self._tolerance = objective, bound, tolerance
        self._loss = np.inf
        self._iteration = 0
        self._history: list[tuple[np.ndarray, np.ndarray, float]] = []
        """The latest steps, each with its gradient difference and their product, the curvature."""

    def improve_genomes(self, genomes: np.ndarray, budget: int) -> LocalStep:
        objective, old_loss = self._objective, self._loss
        start = objective.evaluation_count
        if old_loss == np.inf:
            self._genome, self._iteration, self._history = genomes[0].copy(), 0, []
            self._loss, self._gradient = objective.compute_loss_and_gradient(self._genome)
        limit = start + budget - GRADIENT_COST
        end = min(limit, start + (_GRADIENTS_PER_STEP - 1) * GRADIENT_COST)
        converged = False
        while not converged and objective.evaluation_count <= end:
            converged = not self._search_line(limit)
        loss = self._loss
        min_gain = max(
            _MIN_LBFGS_PROGRESS * loss, self._tolerance * (objective.baseline_loss - loss)
        )
        converged = converged or old_loss - loss < min_gain
        self._loss = np.inf if converged else loss
        return LocalStep(self._genome[None].copy(), np.array([loss]), np.array([converged]))

    def _search_line(self, limit: int) -> bool:
        """One line search, by bisection for the weak Wolfe conditions. False if it fails."""
        objective, bound = self._objective, self._bound
        start, start_loss, start_gradient = self._genome, self._loss, self._gradient
        # The curvature changes most in the first iterations.
        if self._iteration in (4, 12) or self._iteration % 25 == 0:
            self._preconditioner = objective.estimate_preconditioner(start, start_loss)
        self._iteration += 1
        is_free = _find_free_genes(start, start_gradient, bound)
        direction = self._compute_search_direction(start_gradient * is_free) * is_free
        slope = sdot(start_gradient, direction)
        if not slope < -_EPSILON:
            return False
        lower, length, upper = 0.0, 1.0, np.inf
        for _ in range(_MAX_LINE_TRIALS):
            trial = (start + length * direction).clip(-bound, bound)
            loss, gradient = objective.compute_loss_and_gradient(trial)
            is_sufficient = loss < min(self._loss, start_loss + 1e-4 * length * slope)
            if is_sufficient:
                self._genome, self._loss, self._gradient, lower = trial, loss, gradient, length
            else:
                upper = length
            if lower and (not is_sufficient or sdot(gradient, direction) > 0.9 * slope):
                break
            if objective.evaluation_count > limit:
                break
            length = 4 * lower if upper == np.inf else (3 * lower + upper) / 4
        step, gradient_difference = self._genome - start, self._gradient - start_gradient
        if (curvature := sdot(step, gradient_difference)) > _EPSILON:
            self._history.append((step, gradient_difference, curvature))
            del self._history[:-_HISTORY_SIZE]
        return lower > 0

    def _compute_search_direction(self, gradient: np.ndarray) -> np.ndarray:
        """The two-loop recursion; with no history, a direction of norm 1."""
        direction, history = -gradient, self._history
        if not history:
            (direction,) = self._preconditioner.apply_inverse(direction)
            return direction / max(float(np.linalg.norm(direction)), _EPSILON)
        # On short vectors, direct BLAS calls take a fifth of the time of NumPy's operators.
        coefficients, size = [], len(direction)
        for step, difference, curvature in reversed(history):
            coefficients.append(sdot(step, direction) / curvature)
            direction = saxpy(difference, direction, size, -coefficients[-1])
        _, difference, curvature = history[-1]
        direction, solved = self._preconditioner.apply_inverse(direction, difference)
        direction *= curvature / max(sdot(difference, solved), _EPSILON**2)
        for step, difference, curvature in history:
            correction = coefficients.pop() - sdot(difference, direction) / curvature
            direction = saxpy(step, direction, size, correction)
        return direction


def _find_free_genes(genomes: np.ndarray, gradients: np.ndarray, bound: float) -> np.ndarray:
    """True for the genes whose bound constraint is inactive."""
    return (np.abs(genomes) < bound) | (genomes * gradients > 0)
