"""Ordering and number formats that the page and the plot share."""

import math
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple

# The figures of a comparison, as Java exports them. An undefined number is NaN.
Figures = dict[str, Any]

MISSING = "\N{EN DASH}"


class Task(NamedTuple):
    name: str
    rows: int
    relatedness: float
    ci_low: float
    ci_high: float
    relation: str


def rank_tasks(figures: Figures) -> list[Task]:
    """The secondary tasks, from the most related to the most opposed, and then any unknown."""
    _, *tasks = map(Task, *(figures["tasks"][field] for field in Task._fields))
    return sorted(tasks, key=lambda t: math.inf if math.isnan(t.relatedness) else -t.relatedness)


def list_curves(figures: Figures) -> dict[str, dict[int, dict[str, Any]]]:
    """For each arm, the first measure of all test rows at each size at which it was tested."""
    curves: dict[str, dict[int, dict[str, Any]]] = {"single-task": {}, "csMTL": {}}
    for point in figures["learning_curve"]:
        for arm, measures in point["arms"].items():
            curves[arm][point["rows"]] = measures[figures["measures"][0]]["overall"]
    return curves


def compute_size_positions(sizes: list[int]) -> dict[int, float]:
    """Each size's position from 0 to 1, on a square-root axis, which has room for 0."""
    return {size: math.sqrt(size / max(1, sizes[-1])) for size in sizes}


def select_size_labels(sizes: list[int]) -> list[int]:
    """The sizes whose axis labels do not overlap."""
    selected, last_position = [], -math.inf
    for size, position in compute_size_positions(sizes).items():
        if position - last_position >= 0.025 * (len(f"{size:,}") + 2):
            selected.append(size)
            last_position = position
    return selected


def describe_calibration_axis(figures: Figures) -> str:
    classes = figures["classes"]
    return "Probability of " + (f"'{classes[1]}'" if len(classes) == 2 else "the predicted class")


def format_number(value: float) -> str:
    """As in the verdict: Java rounds 0.0625 up, where Python would round it to even."""
    if not math.isfinite(value):
        return MISSING if math.isnan(value) else "\N{INFINITY}"
    if value and not 1e-3 <= abs(value) < 1e9:
        return f"{value:.2e}"
    return str(Decimal(str(value)).quantize(Decimal("0.001"), ROUND_HALF_UP))


def format_p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else format_number(value)


def format_signed(value: float, specification: str = "+z.2f") -> str:
    text = format(value, specification).replace("-", "\N{MINUS SIGN}")
    return MISSING if math.isnan(value) else text
