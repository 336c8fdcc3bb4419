"""Format the EMTL reproduction as Markdown that also reads well in a terminal."""

from itertools import product

import pandas as pd

from csmtl_weka.paper import emtl_published as paper
from csmtl_weka.paper._markdown import format_markdown_table

_LABELS = {"emtl": "EMTL", "estl": "ESTL", "memetic": "Memetic"}
_TIE_TOLERANCE = 0.0005
_LEGEND = """\
Cells are a mean (standard deviation). "Gap" is ours minus the paper's, in standard errors of the
difference, with Welch's p. "p, ESTL" is the two-sided Mann-Whitney test of our EMTL runs against
our ESTL runs. No p is corrected for the number of cells."""


def format_report(
    cells: pd.DataFrame,
    truncations: dict[tuple[str, bool], pd.DataFrame],
    mixed: dict[str, pd.DataFrame],
    runs: int,
    evaluations: int,
    seed: int,
) -> str:
    parts = [
        "# Evolutionary multi-task learning, beside Chandra, Gupta, Ong & Goh (2016)",
        f"{runs} runs of {evaluations:,} evaluations for each task, from seed {seed}.",
    ]
    if (runs, evaluations) != (paper.RUNS, paper.EVALUATIONS):
        parts.append(
            f"**This is only a trial.** The paper has {paper.RUNS} runs of {paper.EVALUATIONS:,}."
        )
    parts.append(_LEGEND)
    measures = ("mse", "MSE"), ("accuracy", "Accuracy in per cent")
    for number, (bits, (measure, name)) in enumerate(product((4, 6, 8), measures), 1):
        selected = cells[(cells["bits"] == bits) & (cells["measure"] == measure)]
        parts += [
            f"## Table {number}. {name}, {bits}-bit parity",
            _format_published_table(selected),
        ]
    mse = cells[cells["measure"] == "mse"].set_index(paper.CELL[1:-1])
    emtl, estl, memetic = (mse[mse["method"] == method] for method in _LABELS)
    parts += [
        "## Published cells that cannot be right",
        "A wrong answer is off by at least 0.5, so the MSE is at least the error rate / 4.",
        _format_inconsistent_table(),
        "## Beyond the paper: the memetic method at the same budget",
        "Its derivatives are charged as evaluations. Its weights may reach 50, and EMTL's 10.",
        _format_memetic_table(memetic, emtl),
        "## MSE of the largest 8-bit network as modules are removed",
        _format_mse_table(
            "Training",
            {
                _LABELS[method] + ", modular" * modular: table
                for (method, modular), table in truncations.items()
            },
            "neurons",
        ),
        "## MSE of 4-, 6- and 8-bit parity learned together, with a neuron for each bit",
        _format_mse_table(
            "Method", {_LABELS[method]: table for method, table in mixed.items()}, "bits"
        ),
        "## Summary of the MSE cells",
        _format_summary(emtl, estl, memetic),
    ]
    return "\n\n".join(parts) + "\n"


def _format_published_table(cells: pd.DataFrame) -> str:
    digits = 4 if cells["measure"].iloc[0] == "mse" else 2
    cells = cells[cells["method"] != "memetic"].sort_values(["hidden", "method", "neurons"])
    return format_markdown_table(
        ("Method", "Neurons", "Paper", "Ours", "Gap", "p, paper", "p, ESTL"),
        (
            (
                f"{_LABELS[cell.method]} {cell.hidden}",
                cell.neurons,
                _format_mean_and_sd(cell.paper_mean, cell.paper_sd, digits),
                _format_mean_and_sd(cell.mean, cell.sd, digits),
                f"{cell.errors_from_paper:+.1f}",
                _format_p_value(cell.p_paper),
                _format_p_value(cell.p_estl),
            )
            for cell in cells.itertuples()
        ),
    )


def _format_inconsistent_table() -> str:
    return format_markdown_table(
        ("Method", "Bits", "Neurons", "Printed accuracy", "Least MSE", "Printed MSE"),
        (
            (
                f"{_LABELS[cell.method]} {cell.hidden}",
                cell.bits,
                cell.neurons,
                f"{cell.accuracy:.2f}",
                f"{cell.min_mse:.4f}",
                f"{cell.mse:.4f}",
            )
            for cell in paper.find_inconsistent_cells().itertuples()
        ),
    )


def _format_memetic_table(memetic: pd.DataFrame, emtl: pd.DataFrame) -> str:
    return format_markdown_table(
        ("Hidden", "Bits", "Neurons", "Paper's EMTL", "Memetic", "Ratio"),
        (
            (
                hidden,
                bits,
                neurons,
                f"{published:.4f}",
                _format_mean_and_sd(mean, sd),
                f"{mean / published:.3f}",
            )
            for (bits, hidden, neurons), mean, sd, published in zip(
                memetic.index, memetic["mean"], memetic["sd"], emtl["paper_mean"], strict=True
            )
        ),
    )


def _format_mse_table(title: str, tables: dict[str, pd.DataFrame], unit: str) -> str:
    sizes = next(iter(tables.values()))["neurons"]
    return format_markdown_table(
        (title, *(f"{size} {unit}" for size in sizes)),
        (
            (name, *map(_format_mean_and_sd, table["mse"], table["mse_sd"]))
            for name, table in tables.items()
        ),
    )


def _format_summary(emtl: pd.DataFrame, estl: pd.DataFrame, memetic: pd.DataFrame) -> str:
    differences = emtl["mean"] - estl["mean"]
    ahead, behind = differences <= -_TIE_TOLERANCE, differences >= _TIE_TOLERANCE
    ratios = memetic["mean"] / emtl["paper_mean"]
    counts = {
        "EMTL is within two standard errors of the paper, or better": emtl["errors_from_paper"]
        <= 2,
        "EMTL is ahead of ESTL": ahead,
        "EMTL is ahead of ESTL with p < 0.05": ahead & (emtl["p_estl"] < 0.05),
        f"They tie, with means within {_TIE_TOLERANCE}": ~(ahead | behind),
        "EMTL is behind ESTL": behind,
        "The memetic method has at most half of the paper's EMTL error": ratios <= 0.5,
        "The memetic method has at most a quarter of it": ratios <= 0.25,
    }
    return "\n".join(
        f"- {claim}: {holds.sum()} of {len(holds)}." for claim, holds in counts.items()
    )


def _format_mean_and_sd(mean: float, sd: float, digits: int = 4) -> str:
    return f"{mean:.{digits}f} ({sd:.{digits}f})"


def _format_p_value(value: float) -> str:
    return "" if pd.isna(value) else "<0.001" if value < 0.001 else f"{value:.3f}"
