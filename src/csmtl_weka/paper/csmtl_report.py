"""Format the csMTL reproduction as Markdown tables and as the paper's Figure 3."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

from csmtl_weka.comparison import Comparison
from csmtl_weka.paper import csmtl_published as paper
from csmtl_weka.paper._markdown import format_markdown_table
from csmtl_weka.report._content import format_number, format_p_value

# For each row of Table 1, the result of the "paper" learner and of the "auto" one.
Results = dict[paper.Case, dict[str, Comparison]]

_ARMS = ("single-task", "csMTL")
# Each bar's learner, arm, name and colour.
_BARS = (
    ("paper", "single-task", "STL", "#9cc3e6"),
    ("paper", "csMTL", "csMTL", "#1f66a8"),
    ("auto", "single-task", "Tuning-free, alone", "#f6c391"),
    ("auto", "csMTL", "Tuning-free", "#d2660a"),
)
_TEST_EXPLANATION = """\
The paper gives one p for each domain, from a "difference of means" t-test that it does not detail.
"Plain" is the two-sided, unpaired test over all of a domain's folds. It takes folds for independent
samples, which they are not. Figure 3's table has the corrected paired test of `csmtl compare`.
A p has no direction: the paper has csMTL ahead on Logic and on Covertype."""


def format_report(results: Results, folds: int, epochs: int, seed: int, skip_notice: str) -> str:
    trial_notice = (
        f"**This is only a trial.** The paper has {paper.FOLDS} folds of {paper.EPOCHS:,}."
    )
    parts = [
        "# Context-sensitive multi-task learning, beside Tu, Fowler & Silver (2010)",
        f"{folds} folds of {epochs:,} epochs, from seed {seed}. The domains are reconstructed.",
        trial_notice if (folds, epochs) != (paper.FOLDS, paper.EPOCHS) else "",
        skip_notice,
        "## Table 1. The rows of each task in a fold",
        "Ours are the fewest and the most in any fold, and the paper's follow in brackets.",
        _format_table_1(results),
        "## Figure 3. Accuracy in per cent",
        "The mean over the folds. Each p sets the column before it against the one before that.\n"
        "The paper draws its accuracies without printing them.",
        _format_accuracy_table(results),
        "## STL against csMTL, by domain",
        _TEST_EXPLANATION,
        _format_domain_table(results),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def build_fold_frame(results: Results) -> pd.DataFrame:
    frames = {
        (case.domain.name, case.rows, learner): comparison.to_frame()
        for case, learners in results.items()
        for learner, comparison in learners.items()
    }
    keys = ["domain", "primary rows", "learner"]
    return pd.concat(frames, names=keys).reset_index(keys).drop(columns="repeat")


def plot_figure_3(results: Results, folds: int, epochs: int) -> Figure:
    figure = Figure(figsize=(10, 4.5), dpi=120, layout="constrained")
    axes = figure.subplots()
    positions = np.arange(len(results))
    for offset, (learner, arm, name, colour) in enumerate(_BARS):
        errors = pd.DataFrame(row[learner].summary.loc["error", arm] for row in results.values())
        mean, high, low = 100 * (1 - errors[["mean", "ci_low", "ci_high"]].to_numpy().T)
        x = positions + 0.2 * (offset - 1.5)
        axes.bar(x, mean, 0.2, color=colour, label=name)
        axes.vlines(x, low, high, color="0.2", linewidth=0.8)
    axes.set_xticks(positions, [case.name for case in results])
    axes.set(ylabel="Accuracy (%)", ylim=(0, 100), axisbelow=True)
    axes.set_title(f"Figure 3. Means and 95% intervals over {folds} folds of {epochs:,} epochs")
    axes.grid(axis="y", alpha=0.3)
    figure.legend(loc="outside lower center", ncols=len(_BARS), frameon=False)
    return figure


def get_fold_sizes(case: paper.Case, test_count: int) -> tuple[int, int, int]:
    """Return the primary training, validation and test row counts."""
    # WEKA rounds the validation count down.
    validation = (case.rows - test_count) * paper.VALIDATION_PERCENT // 100
    return case.rows - test_count - validation, validation, test_count


def _format_table_1(results: Results) -> str:
    def format_row(case: paper.Case, test_counts: Iterable[int]) -> Sequence[object]:
        fold_counts = zip(
            *(get_fold_sizes(case, test_count) for test_count in test_counts), strict=True
        )
        cells = (
            f"{' to '.join(map(str, sorted({min(counts), max(counts)})))} ({published_count})"
            for counts, published_count in zip(
                fold_counts, (case.train, case.validation, case.test), strict=True
            )
        )
        return case.name, case.domain.tasks, case.domain.inputs, *cells, case.domain.secondary

    return format_markdown_table(
        ("Domain", "Tasks", "Inputs", "Train", "Validation", "Test", "Each secondary"),
        (
            format_row(case, learners["paper"].figures["test_rows"])
            for case, learners in results.items()
        ),
    )


def _format_accuracy_table(results: Results) -> str:
    def format_cells(comparison: Comparison) -> Sequence[str]:
        means = (comparison.summary.loc["error", arm]["mean"] for arm in _ARMS)
        return *map(_format_accuracy, means), format_p_value(comparison.p_value)

    stl, csmtl, auto_stl, auto = (name for _, _, name, _ in _BARS)
    return format_markdown_table(
        ("Domain", stl, csmtl, "p", auto_stl, auto, "p"),
        (
            (case.name, *format_cells(row["paper"]), *format_cells(row["auto"]))
            for case, row in results.items()
        ),
    )


def _format_domain_table(results: Results) -> str:
    folds = build_fold_frame(results).query("learner == 'paper'")

    def format_row(domain: paper.Domain) -> Sequence[str]:
        domain_folds = folds[folds["domain"] == domain.name]
        single_task_errors, transfer_errors = (
            domain_folds.loc[domain_folds["arm"] == arm, "error"] for arm in _ARMS
        )
        unpaired_p_value = stats.ttest_ind_from_stats(
            *_compute_moments(single_task_errors), *_compute_moments(transfer_errors)
        ).pvalue
        means = (
            _format_accuracy(single_task_errors.mean()),
            _format_accuracy(transfer_errors.mean()),
        )
        better = "STL" if single_task_errors.mean() < transfer_errors.mean() else "csMTL"
        winner = "neither" if means[0] == means[1] else better
        return (
            domain.name,
            *means,
            winner,
            format_p_value(unpaired_p_value),
            format_number(domain.p_value),
        )

    domains = dict.fromkeys(case.domain for case in results)
    return format_markdown_table(
        ("Domain", "STL", "csMTL", "Ahead", "Plain p", "The paper's p"), map(format_row, domains)
    )


def _compute_moments(errors: pd.Series) -> tuple[float, float, int]:
    return errors.mean(), errors.std(), len(errors)


def _format_accuracy(error: float) -> str:
    return f"{100 * (1 - error):.1f}"
