"""The entry points: evolution on rows, on any objective function, or in an environment."""

from collections.abc import Callable, Sequence
from math import inf
from typing import Any

from numpy.typing import ArrayLike

from csmtl_weka.errors import InputError
from csmtl_weka.evolution._checks import MAX_WEIGHTS, check_integer, check_real
from csmtl_weka.evolution._execution.runner import RUNNER_OPTIONS, run_studies
from csmtl_weka.evolution._execution.study import Study
from csmtl_weka.evolution._objective.environment import Environment
from csmtl_weka.evolution._objective.function import FunctionTask, InputScaling
from csmtl_weka.evolution._result import Evolution


def evolve(
    X: ArrayLike,
    y: ArrayLike,
    hidden: int | Sequence[int] = (7, 8, 9),
    method: str = "emtl",
    runs: int = 30,
    evaluations: int = 30_000,
    seed: int = 0,
    **options: Any,
) -> Evolution:
    """Evolve a network of each hidden size for the rows `X` and the targets `y`, `runs` times.

    `method` is "emtl" (the paper's), "estl" (each size alone), "memetic" (with local search), or
    an evolution strategy: "mtes", or "stes" for each size alone. Each size is a task and spends
    `evaluations` in each run. The `options` are:

    - `modular=False`: also score each network cut to every smaller hidden size.
    - `population=None`: the individuals for each task; 30, or 20 for an evolution strategy.
    - `bound=None`: the largest absolute weight; 10, 50 for "memetic", or 1,000 for a strategy.
    - `alpha=0.0`: the factor of the squared weights that is added to the summed squared errors.
    - `linear=False`: no sigmoid on the outputs, for targets outside 0 to 1.
    - `target=None`: stop a task when its loss is at most this. Not for "memetic".
    - `initial=None`: a `Network` or a result to start from, or the path of a saved one.
    - `crossover_probability=1`, `crossover_index=2`, `mutation_probability=None` (1 / genes),
      `mutation_index=5`, `random_mating_probability=1`: the operators of "emtl" and "estl".
    - `jobs=1`, `scheduler=None`: local processes (-1 for every core), or a Dask scheduler's
      address. Neither changes the result.
    - `checkpoint=None`, `checkpoint_interval=5`: a file that receives the state at that interval
      in seconds. The same call resumes from it, with the result of an uninterrupted run.
    - `progress=False`: show a progress bar.
    """
    return evolve_problems([(X, y)], hidden, method, runs, evaluations, seed, **options)


def evolve_problems(
    problems: Sequence[Any],
    hidden: int | Sequence[int],
    method: str = "emtl",
    runs: int = 30,
    evaluations: int = 30_000,
    seed: int = 0,
    **options: Any,
) -> Evolution:
    """As `evolve`, with each `(X, y)` as a task, and a hidden size for each or one for all.

    The problems may differ in rows, inputs and outputs. They share the genes of their first
    inputs, neurons and outputs. `alpha` may be a list with a value for each task, and `modular`
    a list of further sizes to score.
    """
    runner_options = {name: options.pop(name) for name in RUNNER_OPTIONS if name in options}
    study = Study(problems, hidden, method, runs, evaluations, seed, **options)
    return run_studies([study], **runner_options)[0]


def evolve_objective(
    objective: Callable[..., Any] | Sequence[Callable[..., Any]],
    input_count: int | Sequence[int],
    output_count: int | Sequence[int],
    hidden: int | Sequence[int] = (7, 8, 9),
    method: str = "mtes",
    runs: int = 1,
    evaluations: int = 10_000,
    seed: int = 0,
    *,
    vectorized: bool = False,
    input_bounds: tuple[ArrayLike, ArrayLike] | None = None,
    **options: Any,
) -> Evolution:
    """Evolve a network of each hidden size that minimises `objective(network)`, a number.

    A noisy objective should have a parameter named `seed`, and take its noise from that integer.
    With `vectorized`, it gets a `Population` and an array of seeds, and returns a loss for each
    network. A list of objectives makes each a task, as in `evolve_problems`; the counts may then
    be lists too. `input_bounds=(low, high)` gives the inputs' usual range, if it is not about ±1.

    The other arguments are those of `evolve`. The result's `loss` comes from further evaluations:
    one, or `test_evaluations=100` under noise. Raises ObjectiveError if the objective raises or
    returns anything but a finite number.
    """
    functions = list(objective) if isinstance(objective, Sequence) else [objective]
    if not all(map(callable, functions)):
        raise InputError("The objective must be a function of a network, or a list of them.")
    input_counts = _check_counts(input_count, "input_count", len(functions))
    output_counts = _check_counts(output_count, "output_count", len(functions))
    problems = [
        FunctionTask(
            function,
            f"The objective of task {index}" if len(functions) > 1 else "The objective",
            input_counts[index],
            output_counts[index],
            vectorized or isinstance(function, Environment),
            None
            if input_bounds is None
            else InputScaling.from_bounds(input_bounds, input_counts[index]),
            ("loss",),
        )
        for index, function in enumerate(functions)
    ]
    return evolve_problems(problems, hidden, method, runs, evaluations, seed, **options)


def evolve_environment(
    environment: str | Environment | Sequence[str | Environment],
    hidden: int | Sequence[int] = (7, 8, 9),
    method: str = "mtes",
    runs: int = 1,
    evaluations: int = 5_000,
    seed: int = 0,
    *,
    target_return: float | str | None = "auto",
    **options: Any,
) -> Evolution:
    """Evolve policies for a Gymnasium environment, or for a list of them as different tasks.

    An evaluation is one episode, and the loss is minus its return. A task stops when its mean
    return over `test_evaluations` episodes reaches `target_return`. "auto" is the registered reward
    threshold, if the environments have the same one. The rest is as in `evolve_objective`.
    """
    is_list = isinstance(environment, Sequence) and not isinstance(environment, str)
    items: Any = environment if is_list else [environment]
    environments = [item if isinstance(item, Environment) else Environment(item) for item in items]
    if target_return == "auto":
        thresholds = {item.reward_threshold for item in environments}
        target_return = thresholds.pop() if len(thresholds) == 1 else None
    if target_return is not None:
        target_return = -check_real(target_return, "target_return", -inf, inf)
    problems = [
        FunctionTask(
            item,
            f"The environment {item.id}",
            item.input_count,
            item.output_count,
            True,
            InputScaling.from_bounds(item.input_bounds, item.input_count),
            ("return",),
        )
        for item in environments
    ]
    return evolve_problems(
        problems,
        hidden,
        method,
        runs,
        evaluations,
        seed,
        linear=True,
        target=target_return,
        **options,
    )


def _check_counts(counts: Any, name: str, task_count: int) -> list[int]:
    values = counts if isinstance(counts, Sequence) else [counts] * task_count
    if len(values) != task_count:
        raise InputError(f"{name} has {len(values)} values, but there are {task_count} objectives.")
    return [check_integer(value, name, 1, MAX_WEIGHTS) for value in values]
