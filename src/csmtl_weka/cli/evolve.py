"""Evolve a modular network for a table, a Gymnasium environment or n-bit parity."""

import argparse
import sys
from typing import TYPE_CHECKING, Any

from csmtl_weka._files import atomic_path, check_distinct, check_output, get_extension
from csmtl_weka.cli._options import add_encoding_option, add_job_options
from csmtl_weka.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from csmtl_weka.evolution import Evolution

_OPERATORS = {
    "crossover_probability": "for each pair of parents (default: 1)",
    "crossover_index": "the distribution index of SBX (default: 2)",
    "mutation_probability": "for each gene (default: 1 / genes)",
    "mutation_index": "the distribution index of polynomial mutation (default: 5)",
    "random_mating_probability": "that parents from different tasks cross (default: 1)",
}
_SEARCH_OPTIONS = (
    *("hidden", "method", "modular", "evaluations", "runs", "alpha", "bound", "population"),
    *_OPERATORS,
)
# The options that apply to only some sources.
_OPTION_SOURCES = {
    **dict.fromkeys(("target", "task", "classify", "nominal", "ignore", "folds", "test"), "a file"),
    **dict.fromkeys(("target_return", "test_episodes"), "--environment"),
    **dict.fromkeys(("population", "plot"), "--parity or --environment"),
}
_PLOT_EXTENSIONS = ".png", ".svg", ".pdf"


def configure(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", metavar="FILE", help="an ARFF, CSV, TSV or xlsx file")
    source.add_argument(
        "--parity",
        type=int,
        nargs="+",
        metavar="BITS",
        help="learn parity instead; several are learned together, by default with a neuron a bit",
    )
    source.add_argument(
        "--environment",
        nargs="+",
        metavar="ID",
        help="learn a policy for a Gymnasium environment instead; several are learned together",
    )
    parser.add_argument(
        "-o",
        "--out",
        metavar="FILE",
        help="save as JSON: a file's network, for csmtl predict, or else every run's networks",
    )
    parser.add_argument("--initial", metavar="FILE", help="start from a network that -o saved")
    parser.add_argument(
        "--checkpoint",
        metavar="FILE",
        help="save the search's state here every few seconds; the same command resumes from it",
    )
    parser.add_argument(
        "--plot", metavar="FILE", help="draw the convergence as PNG, SVG or PDF (not for a file)"
    )
    _add_table_options(parser.add_argument_group("for a file"))
    environment = parser.add_argument_group("for an environment")
    environment.add_argument(
        "--target-return",
        type=float,
        metavar="R",
        help="stop at this mean return; inf never stops (default: the environment's threshold)",
    )
    environment.add_argument(
        "--test-episodes", type=int, metavar="N", help="for a mean return (default: 100)"
    )
    _add_search_options(
        parser.add_argument_group("the search (defaults are for a file; parity; an environment)")
    )
    operators = parser.add_argument_group("the operators of emtl and estl")
    for name, description in _OPERATORS.items():
        operators.add_argument(_to_flag(name), type=float, metavar="X", help=description)
    add_job_options(parser)


def _add_table_options(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--target", metavar="COLUMN", help="what to predict (default: the last)")
    group.add_argument(
        "--task",
        metavar="COLUMN",
        help="each label of this column is a problem with its own network",
    )
    group.add_argument(
        "--classify",
        action=argparse.BooleanOptionalAction,
        help="read a numeric target as classes (default: only if it has two values)",
    )
    for name, meaning in ("nominal", "whose numbers are categories"), ("ignore", "to leave out"):
        group.add_argument(
            f"--{name}", nargs="+", action="extend", metavar="COLUMN", help=f"columns {meaning}"
        )
    held_out = group.add_mutually_exclusive_group()
    held_out.add_argument(
        "--folds", type=int, metavar="N", help="cross-validation folds (default: 5)"
    )
    held_out.add_argument("--test", metavar="FILE", help="test on this file instead")
    add_encoding_option(group)


def _add_search_options(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--hidden",
        type=int,
        nargs="+",
        metavar="N",
        help="nested hidden sizes (default: 7 8 9, or more for many classes)",
    )
    group.add_argument(
        "--method",
        choices=("emtl", "estl", "memetic", "mtes", "stes"),
        help="default: memetic; emtl; mtes",
    )
    group.add_argument(
        "--modular",
        action=argparse.BooleanOptionalAction,
        help="train each network to work when cut to a smaller size (default: yes; no; no)",
    )
    group.add_argument(
        "--evaluations",
        type=int,
        metavar="N",
        help="for each task (default: up to 10000; 30000; up to 5000 episodes)",
    )
    group.add_argument("--runs", type=int, metavar="N", help="independent runs (default: 1; 30; 1)")
    group.add_argument(
        "--population",
        type=int,
        metavar="N",
        help="for each task; not for a file (default: 30, or 20 for mtes and stes)",
    )
    group.add_argument("--alpha", type=float, help="weight decay (default: chosen; 0; 0)")
    group.add_argument(
        "--bound",
        type=float,
        help="the largest weight (default: 10 for emtl and estl, 50 for memetic, otherwise 1000)",
    )


def _to_flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def run(arguments: argparse.Namespace) -> None:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    source = "a file" if "file" in given else "--parity" if "parity" in given else "--environment"
    for name, sources in _OPTION_SOURCES.items():
        if name in given and source not in sources:
            raise InputError(
                f"{_to_flag(name)} is for {sources}, and has no meaning with {source}."
            )
    check_distinct(
        [arguments.out, arguments.plot, arguments.checkpoint],
        [arguments.file, arguments.test, arguments.initial],
    )
    check_output(arguments.out, ".json", ".model")
    check_output(arguments.plot, *_PLOT_EXTENSIONS)
    if arguments.plot is not None and get_extension(arguments.plot) not in _PLOT_EXTENSIONS:
        raise InputError(f"Cannot write {arguments.plot}: end its name in .png, .svg or .pdf.")
    search_options = {name: given[name] for name in _SEARCH_OPTIONS if name in given}
    run_options = {
        **{
            name: getattr(arguments, name)
            for name in ("jobs", "scheduler", "initial", "checkpoint")
        },
        "progress": sys.stderr.isatty(),
    }
    if arguments.file is not None:
        _evolve_table(arguments, search_options, run_options)
        return
    evolve = _evolve_parity if arguments.parity else _evolve_environment
    result = evolve(arguments, {"seed": arguments.seed, **search_options, **run_options})
    if len(arguments.parity or arguments.environment) == 1 and len(result.hidden) > 1:
        _print_table("\nThe largest network as modules are removed", result.safe_mode())
    _write_result(result, arguments)


def _evolve_parity(arguments: argparse.Namespace, options: dict[str, Any]) -> "Evolution":
    from csmtl_weka.evolution import evolve_problems, parity

    bits = arguments.parity
    options.setdefault("hidden", bits if len(bits) > 1 else (7, 8, 9))
    result = evolve_problems([parity(count) for count in bits], **options)
    summary = result.summary()
    summary.insert(0, "bits", bits if len(bits) > 1 else bits[0])
    title = f"Means of {len(result.mse)} {result.method} runs"
    _print_table(f"{title}, {result.evaluations.max():,} evaluations for each task", summary)
    return result


def _evolve_environment(arguments: argparse.Namespace, options: dict[str, Any]) -> "Evolution":
    from csmtl_weka.evolution import evolve_environment

    names = arguments.environment
    options.setdefault("hidden", 9 if len(names) > 1 else (7, 8, 9))
    episode_count = 100 if arguments.test_episodes is None else arguments.test_episodes
    target = "auto" if arguments.target_return is None else arguments.target_return
    result = evolve_environment(
        names, target_return=target, test_evaluations=episode_count, **options
    )
    summary = result.summary()
    summary.insert(0, "environment", names if len(names) > 1 else names[0])
    summary["episodes"] = result.evaluations.mean(axis=0).round().astype(int)
    run_count = len(result.loss)
    _print_table(
        f"Mean return in {episode_count} new episodes, and episodes of search, "
        f"for {run_count} {result.method} run{'s' * (run_count > 1)}",
        summary.drop(columns="evaluations", errors="ignore"),
    )
    return result


def _write_result(result: "Evolution", arguments: argparse.Namespace) -> None:
    from csmtl_weka.evolution import save

    if arguments.out:
        save(result, arguments.out)
        print(f"Saved every run's networks as {arguments.out}.")
    if arguments.plot:
        from matplotlib.figure import Figure

        figure = Figure(figsize=(7, 4.5), dpi=150, layout="constrained")
        result.plot(figure.subplots())
        with atomic_path(arguments.plot, *_PLOT_EXTENSIONS) as temporary:
            figure.savefig(temporary)
        print(f"Saved the convergence curves as {arguments.plot}.")


def _evolve_table(
    arguments: argparse.Namespace, search_options: dict[str, Any], run_options: dict[str, Any]
) -> None:
    from csmtl_weka.cli._evolve_table import read_training_table
    from csmtl_weka.evolution import EMTLClassifier, EMTLRegressor, fit_and_test, load, save

    path = arguments.file
    initial = run_options["initial"] = arguments.initial and load(arguments.initial)
    X, y, test, task, classify = read_training_table(arguments, initial)
    estimator_class: Any = EMTLClassifier if classify else EMTLRegressor
    estimator = estimator_class(random_state=arguments.seed, task_column=task, **search_options)
    fold_count = 5 if arguments.folds is None else arguments.folds
    try:
        model, metrics = fit_and_test(estimator, X, y, test or fold_count, **run_options)
    except InputError as error:
        raise InputError(f"Cannot evolve a network for {path}: {error}") from None
    kind = f"has {y.nunique()} classes" if classify else "is a quantity"
    shape = f"{len(X):,} rows, {model.n_features_in_:,} columns"
    shape += f", {X[task].nunique():,} tasks" if task else ""
    print(f"{path}: {shape}; the target {y.name!r} {kind}.")
    baseline = "commonest class" if classify else "mean"
    metrics["neurons"] = [count or baseline for count in metrics["neurons"]]
    source = (
        f"on {len(test[1]):,} rows of {arguments.test}"
        if test
        else f"in {fold_count}-fold cross-validation"
    )
    _print_table(f"Held-out figures {source}, as modules are removed", metrics)
    if arguments.out:
        save(model, arguments.out)
        saved = "each task's network" if task else "the network"
        print(f"Saved {saved}, evolved on all {len(X):,} rows, as {arguments.out}.")


def _print_table(title: str, table: "pd.DataFrame") -> None:
    print(f"{title}:\n{table.to_string(index=False, float_format='{:.4g}'.format)}")
