"""The results of `compare`. Java computes every figure, and this module makes frames of them."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from csmtl_weka._files import atomic_path
from csmtl_weka._frames import format_label
from csmtl_weka._json import to_json
from csmtl_weka.report import page

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STATISTICS = ["mean", "sd", "ci_low", "ci_high", "p_value"]
_GAIN_FIELDS = ["estimate", "ci_low", "ci_high", "probability"]


@dataclass(frozen=True, repr=False)
class _Result:
    """`figures` has everything that `csmtl compare --json` prints, and `text` what it prints."""

    figures: dict[str, Any]
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return page.render_fragment(self.figures)

    @property
    def verdict(self) -> str:
        return self.figures["verdict"]

    def to_json(self) -> str:
        return to_json(self.figures, indent=1)

    def save_report(self, path: str | os.PathLike[str]) -> None:
        """Write the results as one HTML page, which needs no other file and no network."""
        with atomic_path(path, ".html", ".htm") as temporary_path:
            temporary_path.write_text(page.render_page(self.figures), encoding="utf-8")

    def plot(self) -> "Figure":
        """Draw the results on a new pyplot figure."""
        from csmtl_weka.report.plot import plot_results

        return plot_results(self.figures)


@dataclass(frozen=True, repr=False)
class Comparison(_Result):
    """The result for one primary task."""

    _details: dict[str, Any] = field(default_factory=dict)

    @property
    def recommendation(self) -> str:
        return self.figures["recommendation"]["text"]

    @property
    def gain(self) -> pd.Series:
        """The share of the loss that transfer removes, its 90% interval, and P(gain > 0)."""
        return pd.Series({name: self.figures["gain"][name] for name in _GAIN_FIELDS}, dtype=float)

    @property
    def p_value(self) -> float:
        """The corrected t-test's p for csMTL against single-task learning, on the first measure."""
        return self.figures["arms"]["csMTL"][self.figures["measures"][0]]["p_value"]

    @property
    def summary(self) -> pd.DataFrame:
        """For each measure and arm: mean, sd, 95% interval, and p against single-task learning."""
        frame = pd.DataFrame(self._list_statistics(self.figures["arms"]))
        return frame.set_index(["measure", "arm"]).astype(float)

    @property
    def metrics(self) -> pd.DataFrame:
        """Every measure of all test rows together, for each arm and the constant baseline."""
        return pd.DataFrame(self.figures["metrics"], dtype=float)

    @property
    def confusion(self) -> pd.DataFrame:
        """For each arm and actual class, the test rows by predicted class; empty for numbers."""
        classes, matrices = self.figures["classes"], self.figures["confusion"]
        index = pd.MultiIndex.from_product([list(matrices), classes], names=["arm", "actual"])
        rows = [row for matrix in matrices.values() for row in matrix]
        return pd.DataFrame(rows, index, pd.Index(classes, name="predicted"), dtype=float)

    @property
    def tasks(self) -> pd.DataFrame:
        """Each task's rows and relatedness to the primary, which comes first."""
        frame = pd.DataFrame(self.figures["tasks"]).set_index("name")
        return frame.astype(dict.fromkeys(["relatedness", "ci_low", "ci_high"], float))

    @property
    def learning_curve(self) -> pd.DataFrame:
        """As `summary`, for each number of primary training rows. `overall` pools the folds."""
        rows = [
            {
                "rows": point["rows"],
                **row,
                "overall": point["arms"][row["arm"]][row["measure"]]["overall"]["mean"],
            }
            for point in self.figures["learning_curve"]
            for row in self._list_statistics(point["arms"])
        ]
        numbers = [*_STATISTICS, "overall"]
        frame = pd.DataFrame(rows, columns=["rows", "measure", "arm", *numbers])
        return frame.astype(dict.fromkeys(numbers, float))

    @property
    def predictions(self) -> pd.DataFrame:
        """Every out-of-fold prediction. `row` is the position in the data or test table, from 0."""
        details, classes = self._details, np.array(self.figures["classes"], object)
        repeats, folds = np.divmod(details["folds"], self.figures["folds"])
        targets = np.array(details["targets"], float)
        frames = []
        for arm, rows in details["values"].items():
            values = np.array(rows, float)
            columns = {
                "arm": arm,
                "repeat": repeats + 1,
                "fold": folds + 1,
                "row": details["rows"],
                "subject": np.unique(details["subjects"], return_inverse=True)[1],
            }
            if len(classes):
                columns["actual"] = classes[targets.astype(int)]
                columns["predicted"] = classes[values.argmax(axis=1)]
                names = [f"p({label})" for label in classes]
            else:
                columns["actual"] = targets
                names = ["predicted", "lower", "upper"]
            frame = pd.DataFrame(columns | dict(zip(names, values.T, strict=True)))
            frames.append(frame.sort_values(["repeat", "row"]))
        return pd.concat(frames, ignore_index=True)

    def to_frame(self) -> pd.DataFrame:
        """One row for each arm and fold."""
        fold_count = self.figures["folds"]
        return pd.DataFrame(
            {
                "arm": arm,
                "repeat": fold // fold_count + 1,
                "fold": fold % fold_count + 1,
                "rows": row_count,
                **{name: float(values["folds"][fold]) for name, values in measures.items()},
            }
            for arm, measures in self.figures["arms"].items()
            for fold, row_count in enumerate(self.figures["test_rows"])
        )

    def _list_statistics(self, arms: dict[str, Any]) -> list[dict[str, Any]]:
        return [
            {"measure": measure, "arm": arm, **{key: values[measure][key] for key in _STATISTICS}}
            for measure in self.figures["measures"]
            for arm, values in arms.items()
        ]


@dataclass(frozen=True, repr=False)
class TaskComparisons(_Result):
    """The result of `compare(all_tasks=True)`. Indexing by a task's name gives its `Comparison`."""

    _details: list[dict[str, Any]]

    @cached_property
    def comparisons(self) -> dict[str, Comparison]:
        """Each task's comparison, from the largest gain to the smallest."""
        return {
            figures["tasks"]["name"][0]: Comparison(
                figures | {"run": self.figures["run"]}, details["text"], details
            )
            for figures, details in zip(self.figures["comparisons"], self._details, strict=True)
        }

    def __getitem__(self, task: object) -> Comparison:
        return self.comparisons[format_label(task)]

    @property
    def summary(self) -> pd.DataFrame:
        """For each task: its rows, the gain with its interval, the finding and what to do."""
        return pd.DataFrame(
            {
                "task": task,
                "rows": comparison.figures["tasks"]["rows"][0],
                **comparison.gain.rename({"estimate": "gain"}),
                "finding": comparison.verdict.partition(":")[0],
                "recommendation": comparison.figures["recommendation"]["action"],
            }
            for task, comparison in self.comparisons.items()
        ).set_index("task")

    @property
    def predictions(self) -> pd.DataFrame:
        """Every task's `Comparison.predictions`, with a column `task`."""
        frames = {task: comparison.predictions for task, comparison in self.comparisons.items()}
        return pd.concat(frames, names=["task"]).reset_index("task").reset_index(drop=True)
