"""Repeat the experiments of Chandra, Gupta, Ong & Goh (2016), and go beyond them."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

from csmtl_weka._files import atomic_path
from csmtl_weka.evolution import Evolution, Study, parity, run_studies
from csmtl_weka.paper import emtl_published as paper
from csmtl_weka.paper.emtl_report import format_report
from csmtl_weka.tables import write_csv

_QUICK = {"runs": 3, "evaluations": 600}
_FULL = {"runs": paper.RUNS, "evaluations": paper.EVALUATIONS}
_METHODS = ("memetic", "emtl", "estl")
_LARGEST = paper.EXPERIMENTS[-1]
_MIXED = (4, 6, 8)
_FIGURES = {2: paper.EXPERIMENTS[-2], 3: _LARGEST}


def reproduce(
    out: Path, *, quick: bool = False, seed: int = 0, jobs: int = -1, scheduler: str | None = None
) -> str:
    """Write the tables, every run's metrics and the plots into `out`, and return the tables."""
    budget = _QUICK if quick else _FULL
    studies = _create_studies({**budget, "seed": seed})
    out.mkdir(parents=True, exist_ok=True)
    # No file is replaced until all are written.
    with ExitStack() as files:

        def get_temporary_path(name: str) -> Path:
            return files.enter_context(atomic_path(out / name, Path(name).suffix))

        report_path = get_temporary_path("emtl.md")
        evolutions = run_studies(list(studies.values()), jobs, scheduler, progress=True)
        results = dict(zip(studies, evolutions, strict=True))
        runs = _tabulate_runs(results)
        cells = compare_cells(runs)
        truncations = {
            (method, modular): results[method, "modular" if modular else _LARGEST].safe_mode()
            for modular in (False, True)
            for method in reversed(_METHODS)
        }
        mixed = {method: results[method, "mixed"].summary() for method in reversed(_METHODS)}
        text = format_report(cells, truncations, mixed, seed=seed, **budget)
        report_path.write_text(text, encoding="utf-8")
        write_csv(cells, get_temporary_path("emtl-cells.csv"))
        write_csv(runs, get_temporary_path("emtl-runs.csv"))
        for number, (bits, hidden) in _FIGURES.items():
            pair = (results[method, (bits, hidden)] for method in ("emtl", "estl"))
            title = (
                f"Figure {number}. Convergence on {bits}-bit parity, mean of {budget['runs']} runs"
            )
            _plot_convergence(title, *pair).savefig(get_temporary_path(f"emtl-figure-{number}.png"))
    return text


def _create_studies(options: dict[str, Any]) -> dict[tuple[str, Any], Study]:
    """The slowest come first, so that no core is idle at the end."""
    studies: dict[tuple[str, Any], Study] = {}
    for method in _METHODS:
        bits, hidden = _LARGEST
        studies[method, "modular"] = Study([parity(bits)], hidden, method, modular=True, **options)
        studies[method, "mixed"] = Study(list(map(parity, _MIXED)), _MIXED, method, **options)
        for bits, hidden in reversed(paper.EXPERIMENTS):
            studies[method, (bits, hidden)] = Study([parity(bits)], hidden, method, **options)
    return studies


def _tabulate_runs(results: dict[tuple[str, Any], Evolution]) -> pd.DataFrame:
    rows = []
    for bits, hidden in paper.EXPERIMENTS:
        for method in _METHODS:
            result = results[method, (bits, hidden)]
            for measure, values in ("mse", result.mse), ("accuracy", 100 * result.accuracy):
                for neurons, column in zip(hidden, values.T, strict=True):
                    cell = measure, bits, str(hidden), neurons, method
                    rows += [(*cell, run, value) for run, value in enumerate(column)]
    return pd.DataFrame(rows, columns=[*paper.CELL, "run", "value"])


def compare_cells(runs: pd.DataFrame) -> pd.DataFrame:
    """Each cell's mean and deviation, tested against the paper's and against ESTL's runs."""
    values = runs.groupby(paper.CELL)["value"]
    cells = values.agg(mean="mean", sd="std", runs="size").reset_index()
    cells = cells.merge(paper.get_published_cells(), how="left")
    welch = stats.ttest_ind_from_stats(
        *cells[["mean", "sd", "runs", "paper_mean", "paper_sd"]].to_numpy().T,
        paper.RUNS,
        equal_var=False,
    )
    cells["errors_from_paper"], cells["p_paper"] = welch.statistic, welch.pvalue
    for row, cell in cells.loc[cells["method"] != "estl", paper.CELL].iterrows():
        ours, estl_values = (
            values.get_group(tuple(cell)),
            values.get_group((*cell.iloc[:-1], "estl")),
        )
        cells.loc[row, "p_estl"] = stats.mannwhitneyu(ours, estl_values).pvalue
    return cells


def _plot_convergence(title: str, emtl: Evolution, estl: Evolution) -> Figure:
    figure = Figure(figsize=(7, 4.5), dpi=150, layout="constrained")
    axes = figure.subplots()
    emtl.plot(axes)
    estl.plot(axes, linestyle="--")
    top = max(0.3, 1.2 * max(result.mse.mean(axis=0).max() for result in (emtl, estl)))
    axes.set(title=title, xlim=(0, emtl.checkpoints[-1]), ylim=(0, top))
    axes.grid(alpha=0.3)
    return figure
