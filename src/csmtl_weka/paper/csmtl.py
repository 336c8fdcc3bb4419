"""Repeat the study of Tu, Fowler & Silver (2010), and add the tuning-free learner."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from csmtl_weka._bridge.experiment import Experiment
from csmtl_weka._bridge.model import choose_learner
from csmtl_weka._files import atomic_path, check_distinct
from csmtl_weka._jobs import run_jobs
from csmtl_weka._sources import read_sources
from csmtl_weka.comparison import Comparison
from csmtl_weka.datasets import load_covertype
from csmtl_weka.errors import CsmtlError
from csmtl_weka.paper import csmtl_published as paper
from csmtl_weka.paper.csmtl_report import Results, build_fold_frame, format_report, plot_figure_3
from csmtl_weka.tables import write_csv

_QUICK_FOLDS = 3
_QUICK_EPOCHS = 1000
_QUICK_CASES = (paper.TABLE_1[4], *paper.TABLE_1[-2:])


def reproduce(
    out: Path,
    *,
    quick: bool = False,
    seed: int = 0,
    jobs: int = -1,
    scheduler: str | None = None,
    covertype: Path | None = None,
    encoding: str = "utf-8",
) -> str:
    """Write the tables, the per-fold metrics and the plot into `out`, and return the tables.

    `covertype` is a local copy of that data, which a full run otherwise downloads.
    """
    output_paths = [out / name for name in ("csmtl.md", "csmtl-folds.csv", "csmtl-figure-3.png")]
    check_distinct(output_paths, [covertype])
    cases: Sequence[paper.Case] = _QUICK_CASES if quick else paper.TABLE_1
    folds, epochs = (_QUICK_FOLDS, _QUICK_EPOCHS) if quick else (paper.FOLDS, paper.EPOCHS)
    covertype_data, skip_notice = _try_load_covertype(covertype, encoding, download=not quick)
    if skip_notice:
        # Printed before the long run, so that the user can restart with the file.
        print(skip_notice, file=sys.stderr)
        cases = [case for case in cases if case.domain != paper.COVERTYPE]
    data = {case: case.draw_rows(seed, covertype_data) for case in cases}
    out.mkdir(parents=True, exist_ok=True)
    # No file is replaced until all are written.
    with ExitStack() as exit_stack:
        report_path, folds_path, figure_path = (
            exit_stack.enter_context(atomic_path(path)) for path in output_paths
        )
        results: Results = {}
        for case in tqdm(cases, desc="Table 1", unit="row", disable=None):
            results[case] = {
                learner: _cross_validate(data[case], learner, options, folds, seed, jobs, scheduler)
                for learner, options in (("paper", _format_options(case, epochs)), ("auto", ""))
            }
        text = format_report(results, folds, epochs, seed, skip_notice)
        report_path.write_text(text, encoding="utf-8")
        write_csv(build_fold_frame(results), folds_path)
        plot_figure_3(results, folds, epochs).savefig(figure_path)
    return text


def _try_load_covertype(
    path: Path | None, encoding: str, download: bool
) -> tuple[pd.DataFrame | None, str]:
    """Return the data, or None and the reason. Raise if an explicit `path` is unreadable."""
    if path is not None:
        return load_covertype(path, encoding=encoding), ""
    skip_notice = "Covertype is left out, as there is no --covertype FILE."
    if not download:
        return None, f"{skip_notice} A trial does not download it."
    try:
        return load_covertype(), ""
    except CsmtlError as error:
        return None, f"{skip_notice} {error}"


def _format_options(case: paper.Case, epochs: int) -> str:
    # The paper runs every epoch and keeps the best weights, so disable early stopping.
    return (
        f"-H {case.domain.hidden},1 -L {paper.LEARNING_RATE} -M {paper.MOMENTUM} "
        f"-V {paper.VALIDATION_PERCENT} -N {epochs} -E {epochs}"
    )


def _cross_validate(
    data: pd.DataFrame,
    learner: str,
    options: str,
    folds: int,
    seed: int,
    jobs: int,
    scheduler: str | None,
) -> Comparison:
    """As `compare`, without the fits for relatedness, the prior and the learning curve."""
    sources = read_sources(data, task="task", primary="T0")
    configured_learner = choose_learner(learner, options, seed)
    experiment = Experiment(configured_learner, sources, folds, 1, seed + 1, ("FOLDS_ONLY",))
    outcome = experiment.run_with(partial(run_jobs, jobs=jobs, scheduler=scheduler))
    return Comparison(outcome.figures, outcome.text)
