"""Render results as HTML, with CSS and SVG charts that follow the reader's width and theme."""

import math
from collections.abc import Iterable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from csmtl_weka.report import _content
from csmtl_weka.report._content import Figures

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    number=_content.format_number,
    p=_content.format_p_value,
    signed=_content.format_signed,
    count="{:,}".format,
)
_TEMPLATES.tests["known"] = math.isfinite


def render_page(figures: Figures) -> str:
    """A whole document, which loads nothing and runs no script."""
    return _render_template("page.html", figures, notebook=False)


def render_fragment(figures: Figures) -> str:
    """The same content for a notebook, in the colours of the surrounding text."""
    return _render_template("body.html", figures, notebook=True)


def _render_template(template: str, figures: Figures, notebook: bool) -> str:
    context = {"comparisons": None, "run": None, "missing": _content.MISSING} | figures
    if "comparisons" in figures:
        gains = [comparison["gain"] for comparison in figures["comparisons"]]
        extent = max(max(-gain["ci_low"], gain["ci_high"]) for gain in gains)
        context["gain_limit"] = next((limit for limit in (0.1, 0.25, 0.5) if extent <= limit), 1)
    else:
        finding, _, evidence = figures["verdict"].partition(": ")
        arms = figures["arms"].values()
        context |= {
            "finding": finding,
            "evidence": evidence,
            "secondary": _content.rank_tasks(figures),
            "axis_limits": {
                name: _compute_ticks(arm[name] for arm in arms)[-1] for name in figures["measures"]
            },
            "curve": _lay_out_curve(figures) if figures["learning_curve"] else None,
            "calibration_axis": _content.describe_calibration_axis(figures),
        }
    return _TEMPLATES.get_template(template).render(context, notebook=notebook)


def _lay_out_curve(figures: Figures) -> dict[str, Any]:
    sizes = [point["rows"] for point in figures["learning_curve"]]
    lines = _content.list_curves(figures)
    return {
        "positions": _content.compute_size_positions(sizes),
        "labels": _content.select_size_labels(sizes),
        "lines": lines,
        "ticks": _compute_ticks(point for line in lines.values() for point in line.values()),
    }


def _compute_ticks(statistics: Iterable[dict[str, Any]]) -> list[float]:
    """Round values from 0 up to one that covers every mean and interval.

    matplotlib's locators are not used, since importing it would take longer than the page.
    """
    values = (entry[key] for entry in statistics for key in ("mean", "ci_high"))
    maximum = max(filter(math.isfinite, values), default=0) or 1
    unit = 10 ** math.floor(math.log10(maximum / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if 5 * unit * factor >= maximum)
    return [step * tick for tick in range(math.ceil(maximum / step) + 1)]
