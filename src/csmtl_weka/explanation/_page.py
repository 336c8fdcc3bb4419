"""Render an explanation as HTML, in the page template and style of the comparison report."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from jinja2 import ChoiceLoader, PackageLoader
from matplotlib.ticker import MaxNLocator

from csmtl_weka.report.page import _TEMPLATES as _REPORT_TEMPLATES

if TYPE_CHECKING:
    from csmtl_weka.explanation._result import Explanation

_TEMPLATES = _REPORT_TEMPLATES.overlay(
    loader=ChoiceLoader([PackageLoader(__package__), PackageLoader("csmtl_weka.report")])
)
_MAX_LISTED_INPUTS = 25
# Charts are laid out in a square of this size, which the page stretches.
_SIZE = 100


def render_explanation(explanation: "Explanation", template: str) -> str:
    summary = explanation.summary
    curves = explanation.partial_dependence
    bounds = curves.filter(regex="_low$|_high$").to_numpy()
    predictions = explanation.task_partial_dependence["prediction"]
    ticks = _compute_ticks(
        min(bounds.min(), predictions.min()), max(bounds.max(), predictions.max()), 4
    )
    keys = [key for key in ("input", "class") if key in curves]
    task_curves = explanation.task_partial_dependence.groupby(keys)
    charts = [
        dict(zip(keys, key, strict=True)) | _lay_out_chart(rows, task_curves.get_group(key), ticks)
        for key, rows in curves.groupby(keys, sort=False)
    ]
    return _TEMPLATES.get_template(template).render(
        explanation=explanation,
        inputs=summary.head(_MAX_LISTED_INPUTS).reset_index().to_dict("records"),
        hidden_count=max(0, len(summary) - _MAX_LISTED_INPUTS),
        max_importance=summary.drop(columns=["p_value", "differs"]).max(axis=None) or 1,
        charts=charts,
        y_ticks=list(
            zip(_SIZE - _scale_to_pixels(ticks, ticks), _format_ticks(ticks), strict=True)
        ),
        # The page template takes its title from these.
        verdict=explanation.verdict,
        comparisons=True,
    )


def _compute_ticks(low: float, high: float, count: int) -> np.ndarray:
    return np.asarray(MaxNLocator(count, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high))


def _format_ticks(ticks: np.ndarray) -> list[str]:
    return [f"{tick + 0.0:.8g}".replace("-", "\N{MINUS SIGN}", int(tick < 0)) for tick in ticks]


def _scale_to_pixels(values: Any, limits: np.ndarray) -> np.ndarray:
    return _SIZE * (np.asarray(values, float) - limits[0]) / (limits[-1] - limits[0])


def _lay_out_x_axis(values: pd.Series) -> tuple[np.ndarray, Iterable[tuple[float, str]]]:
    """Return the position of each value, and the position and text of each tick."""
    if pd.api.types.is_string_dtype(values):
        positions = (np.arange(len(values)) + 0.5) * _SIZE / len(values)
        return positions, zip(positions, values, strict=True)
    if values.dtype.kind == "M":
        times = values.to_numpy("datetime64[ms]")
        unit: Any = "D" if np.ptp(times) > np.timedelta64(2, "D") else "m"
        texts = np.datetime_as_string(times[[0, -1]], unit)
        numbers = times.astype(float)
        return _scale_to_pixels(numbers, numbers), zip((0, _SIZE), texts, strict=True)
    numbers = values.to_numpy(float)
    ticks = numbers if len(numbers) == 2 else _compute_ticks(numbers[0], numbers[-1], 5)
    ticks = ticks[(ticks >= numbers[0]) & (ticks <= numbers[-1])]
    return _scale_to_pixels(numbers, numbers), zip(
        _scale_to_pixels(ticks, numbers), _format_ticks(ticks), strict=True
    )


def _lay_out_chart(
    rows: pd.DataFrame, task_rows: pd.DataFrame, y_ticks: np.ndarray
) -> dict[str, Any]:
    values = rows["value"].infer_objects()
    x, x_ticks = _lay_out_x_axis(values)

    def list_points(column: pd.Series) -> list[tuple[float, float]]:
        y = _SIZE - _scale_to_pixels(column, y_ticks)
        return list(zip(x.round(2).tolist(), y.round(2).tolist(), strict=True))

    return {
        "is_nominal": pd.api.types.is_string_dtype(values),
        "x_ticks": list(x_ticks),
        "tasks": [
            list_points(one) for _, one in task_rows.groupby("task", sort=False)["prediction"]
        ][1:],
        "groups": {
            group: [list_points(rows[group + suffix]) for suffix in ("", "_low", "_high")]
            for group in ("others", "primary")
            if group in rows
        },
    }
