"""Choose the weight decay by cross-validation on the training rows."""

import numpy as np
from scipy.special import stdtrit

from csmtl_weka.evolution._checks import Matrix
from csmtl_weka.evolution._network import Network
from csmtl_weka.evolution._objective.mse import MseObjective, create_mse_objectives
from csmtl_weka.evolution._objective.supervised import SupervisedTask
from csmtl_weka.evolution._search.local import LimitedMemoryBfgs
from csmtl_weka.evolution._search.memetic import MIN_EVALUATIONS, MemeticSearch
from csmtl_weka.evolution._search.methods import METHODS
from csmtl_weka.evolution._search.settings import SearchSettings

_ALPHAS = (15.0, 3.0, 0.5, 0.1, 0.02, 0.002, 0.0001)
_FOLD_COUNT = 3
_MIN_ROWS = 10
_SUFFICIENT_TEST_ROWS = 1_000
_MAX_ROWS = 20_000
# The path starts at a small alpha, since a large one shrinks the weights to a saddle point at 0.
_FIRST_ALPHA = 0.02
_WARM_START_EVALUATIONS = 120
# An alpha is eliminated once it is worse than the best with this confidence.
_ELIMINATION_CONFIDENCE = 0.99
# Short searches overfit less than the final one, so a tie at this level goes to the larger alpha.
_TIE_CONFIDENCE = 0.75


def choose_alpha(X: Matrix, y: np.ndarray, neuron_count: int, linear: bool, seed: int) -> float:
    """The alpha whose short memetic searches have the lowest held-out error, found by racing."""
    rows = np.random.default_rng(seed).permutation(len(y))[:_MAX_ROWS]
    if len(rows) < _MIN_ROWS:
        return _ALPHAS[-2]
    alphas, errors = np.array(_ALPHAS), np.empty((len(_ALPHAS), 0))
    for fold in np.array_split(np.arange(len(rows)), _FOLD_COUNT):
        train, test = np.delete(rows, fold), rows[fold]
        X_train, y_train, X_test = X[train], y[train], X[test]
        tasks = [
            SupervisedTask(X_train, y_train, (neuron_count,), linear, alpha)
            for alpha in alphas.tolist()
        ]
        networks = _train_path(create_mse_objectives(tasks), seed)
        outputs = np.reshape([item.predict(X_test) for item in networks], (-1, *y[test].shape))
        fold_errors = np.square(outputs - y[test]).sum(axis=2)
        if y.shape[1] > 1:
            # With many classes, the squared error alone favours confidence over accuracy.
            fold_errors += outputs.argmax(axis=2) != y[test].argmax(axis=1)
        errors = np.hstack([errors, fold_errors])
        is_competitive = _find_competitive(errors, _ELIMINATION_CONFIDENCE)
        alphas, errors = alphas[is_competitive], errors[is_competitive]
        if len(alphas) == 1 or errors.shape[1] >= _SUFFICIENT_TEST_ROWS:
            break
    return float(alphas[_find_competitive(errors, _TIE_CONFIDENCE)].max())


def _train_path(objectives: list[MseObjective], seed: int) -> list[Network]:
    """The regularisation path: each search starts from the solution for the adjacent alpha."""
    distances = [abs(np.log(objective.task.alpha / _FIRST_ALPHA)) for objective in objectives]
    first = int(np.argmin(distances))
    genomes = {first: _train_genome(objectives[first], seed, None)}
    for index in *range(first - 1, -1, -1), *range(first + 1, len(objectives)):
        start = genomes[index + 1 if index < first else index - 1]
        genomes[index] = _train_genome(objectives[index], seed, start)
    return [
        Network.from_genome(genomes[index], objective.layout, objective.task.linear)
        for index, objective in enumerate(objectives)
    ]


def _train_genome(objective: MseObjective, seed: int, start: np.ndarray | None) -> np.ndarray:
    bound = METHODS["memetic"].bound
    if start is not None:
        return (
            LimitedMemoryBfgs(objective, bound)
            .improve_genomes(start[None], _WARM_START_EVALUATIONS)
            .genomes[0]
        )
    settings = SearchSettings(MIN_EVALUATIONS, 2, bound)
    search = MemeticSearch([objective], 1, settings, np.random.default_rng(seed), [None])
    while search.run_generation():
        pass
    return search.get_result().genomes[0][0]


def _find_competitive(errors: np.ndarray, confidence: float) -> np.ndarray:
    """True where a paired t-test on `errors`, alphas by rows, finds no loss against the best."""
    row_count = errors.shape[1]
    differences = errors - errors[errors.sum(axis=1).argmin()]
    margins = stdtrit(row_count - 1, confidence) * differences.std(axis=1, ddof=1) / row_count**0.5
    return differences.mean(axis=1) <= margins
