"""Draw results as a matplotlib figure, in the user's own style."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from csmtl_weka.report import _content
from csmtl_weka.report._content import Figures

_MAX_NAMED_TASKS = 20
_MAX_NAMED_PRIMARIES = 60
_MAX_NAME_LENGTH = 28
# Users' names are neither mathtext nor TeX.
_PLAIN_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}


def plot_results(figures: Figures) -> Figure:
    if "comparisons" in figures:
        panels = [_draw_gains]
        size = (7.5, 1.8 + 0.25 * min(len(figures["comparisons"]), _MAX_NAMED_PRIMARIES))
    else:
        panels = [_draw_arms, _draw_relatedness]
        panels += [_draw_learning_curve] if figures["learning_curve"] else []
        panels += [_draw_calibration] if figures["classes"] else []
        size = (4.2 * len(panels), 4.4)
    figure = pyplot.figure(figsize=size, layout="constrained")
    for draw, axes in zip(panels, figure.subplots(1, len(panels), squeeze=False)[0], strict=True):
        draw(axes, figures)
    figure.suptitle(figures["verdict"], wrap=True, **_PLAIN_TEXT)
    return figure


def _draw_arms(axes: Axes, figures: Figures) -> None:
    measure = figures["measures"][0]
    for x, arm in enumerate(figures["arms"].values()):
        folds = arm[measure]["folds"]
        offsets = np.linspace(-0.25, 0.25, len(folds))
        axes.plot(x + offsets, folds, ".", color=f"C{x}", alpha=0.35, clip_on=False)
        _draw_means(axes, [x], [arm[measure]], color=f"C{x}", linestyle="", linewidth=2)
    constant = figures["metrics"]["constant"][measure]
    axes.axhline(constant, color="0.55", linestyle="--", linewidth=1, label="constant")
    axes.legend()
    arms = [arm.replace(" ", "\n") for arm in figures["arms"]]
    axes.set_xticks(range(len(arms)), arms)
    axes.set(xlim=(-0.5, len(arms) - 0.5), ylim=(0, None), ylabel=measure)
    axes.set_title("Folds, mean and 95% interval", **_PLAIN_TEXT)


def _draw_relatedness(axes: Axes, figures: Figures) -> None:
    tasks = _content.rank_tasks(figures)
    intervals = [(task.relatedness, task.ci_low, task.ci_high) for task in tasks]
    _draw_forest(axes, [task.name for task in tasks], intervals, _MAX_NAMED_TASKS)
    axes.set(xlim=(-1, 1), title="Relatedness")
    axes.set_xticks([-1, 0, 1], ["\N{MINUS SIGN}1\nopposed", "0", "1\nalike"])
    axes.set_xlabel(f"to the task '{_shorten_name(figures['tasks']['name'][0])}'", **_PLAIN_TEXT)


def _draw_gains(axes: Axes, figures: Figures) -> None:
    gains = [comparison["gain"] for comparison in figures["comparisons"]]
    names = [comparison["tasks"]["name"][0] for comparison in figures["comparisons"]]
    intervals = [(gain["estimate"], gain["ci_low"], gain["ci_high"]) for gain in gains]
    _draw_forest(axes, names, intervals, _MAX_NAMED_PRIMARIES)
    axes.set_xlim(left=max(axes.get_xlim()[0], min(-1, 1.1 * gains[-1]["estimate"])))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    label = f"Share of the {gains[0]['loss']} that transfer removes, with 90% interval"
    axes.set_xlabel(label, **_PLAIN_TEXT)


def _draw_forest(
    axes: Axes, names: list[str], intervals: list[tuple[float, float, float]], max_names: int
) -> None:
    """One estimate and interval on each line, coloured if the interval excludes 0."""
    estimates, lows, highs = np.array(intervals, float).T
    ranks = np.arange(1, len(names) + 1)
    colours = np.where(lows > 0, "C2", np.where(highs < 0, "C3", "0.55")).tolist()
    axes.axvline(0, color="0.55", linewidth=0.8)
    axes.hlines(ranks, lows, highs, colours, alpha=0.6)
    axes.scatter(estimates, ranks, 25 if len(names) <= max_names else 4, colours)
    if len(names) <= max_names:
        axes.set_yticks(ranks, list(map(_shorten_name, names)), **_PLAIN_TEXT)
    else:
        axes.set_ylabel(f"{len(names):,} tasks, by rank")
    axes.set_ylim(len(names) + 0.7, 0.3)


def _draw_learning_curve(axes: Axes, figures: Figures) -> None:
    sizes = [point["rows"] for point in figures["learning_curve"]]
    positions = _content.compute_size_positions(sizes)
    for index, (arm, points) in enumerate(_content.list_curves(figures).items()):
        if points:
            x = [positions[size] for size in points]
            _draw_means(axes, x, [*points.values()], color=f"C{index}", label=arm, elinewidth=0.8)
    labelled = _content.select_size_labels(sizes)
    axes.set_xticks([positions[size] for size in labelled], [f"{size:,}" for size in labelled])
    axes.set(title="Learning curve", xlabel="primary training rows", ylim=(0, None))
    axes.set_ylabel(figures["measures"][0])
    axes.legend()


def _draw_calibration(axes: Axes, figures: Figures) -> None:
    axes.plot([0, 1], [0, 1], color="0.55", linestyle="--", linewidth=1)
    for index, (arm, bins) in enumerate(figures["calibration"].items()):
        predicted, observed = ([one[key] for one in bins] for key in ("predicted", "observed"))
        axes.plot(predicted, observed, "o-", color=f"C{index}", label=arm, clip_on=False)
    axes.set(title="Calibration", ylabel="observed frequency", xlim=(0, 1), ylim=(0, 1))
    axes.set_xlabel(_content.describe_calibration_axis(figures), **_PLAIN_TEXT)
    axes.legend()


def _draw_means(
    axes: Axes, x: Sequence[float], statistics: list[dict[str, Any]], **style: Any
) -> None:
    mean, low, high = np.array([[s["mean"], s["ci_low"], s["ci_high"]] for s in statistics]).T
    axes.errorbar(x, mean, abs(np.array([mean - low, high - mean])), marker="o", capsize=4, **style)


def _shorten_name(name: str) -> str:
    """One line that keeps both ends, since long names often differ only at one."""
    name, half = " ".join(name.split()), _MAX_NAME_LENGTH // 2
    return name if len(name) <= _MAX_NAME_LENGTH else f"{name[:half]}…{name[1 - half :]}"
