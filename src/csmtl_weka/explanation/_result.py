"""The result of `explain`."""

from dataclasses import dataclass

import pandas as pd

from csmtl_weka._files import FilePath, atomic_path
from csmtl_weka.report._content import format_p_value

_MAX_PRINTED_INPUTS = 15


@dataclass(frozen=True, repr=False, eq=False)
class Explanation:
    """Which inputs matter to the primary task, and on which it differs from the other tasks.

    Attributes:
        other_tasks: The tasks whose mean, weighted by their rows, the primary is compared with.
        row_count: The number of the primary's rows that the test rests on.
        uses_labels: Whether the test read their targets, and not only the model's predictions.
        error_rate: The bound on the probability of reporting any input for identical tasks.
        importances: Tasks by inputs, with the primary first.
        differences: For each input, the adjusted `p_value` and whether the primary `differs`.
        partial_dependence: For each `input`, `value` and any `class`: the mean prediction of the
            `primary` and the `others`, each with the `_low` and `_high` of a 95% band.
        task_partial_dependence: The same curves as the `prediction` of each `task`.
    """

    target: str
    primary: str
    other_tasks: list[str]
    row_count: int
    uses_labels: bool
    error_rate: float
    importances: pd.DataFrame
    differences: pd.DataFrame
    partial_dependence: pd.DataFrame
    task_partial_dependence: pd.DataFrame

    @property
    def differing_inputs(self) -> list[str]:
        """The inputs whose effect differs clearly in the primary task, the clearest first."""
        return self.differences.index[self.differences["differs"]].tolist()

    @property
    def verdict(self) -> str:
        if not self.other_tasks:
            return "The model has no other task to compare with."
        if not self.differing_inputs:
            return f"No input has a clearly different effect in '{self.primary}'."
        names = ", ".join(f"'{name}'" for name in self.differing_inputs)
        return f"Task '{self.primary}' differs clearly from the other tasks on {names}."

    @property
    def evidence(self) -> str:
        """What the verdict rests on."""
        if not self.other_tasks:
            return ""
        source = "the labels of" if self.uses_labels else "the model's predictions for"
        return (
            f"Tested on {source} {self.row_count:,} rows. For identical tasks, the chance of "
            f"reporting any input is at most {100 * self.error_rate:g}%."
        )

    @property
    def summary(self) -> pd.DataFrame:
        """For each input: its importance in the primary, its mean in the others, and the test."""
        importances = {"importance": self.importances.iloc[0]}
        if self.other_tasks:
            importances["in other tasks"] = self.importances.iloc[1:].mean()
        frame = pd.DataFrame(importances).rename_axis("input").join(self.differences["p_value"])
        frame["differs"] = frame.index.isin(self.differing_inputs)
        return frame.sort_values(["differs", *importances], ascending=False)

    def __repr__(self) -> str:
        table = self.summary.head(_MAX_PRINTED_INPUTS).dropna(axis=1, how="all")
        table["differs"] = table["differs"].map({True: "differs", False: ""})
        text = table.rename(columns={"differs": "", "p_value": "p"}).to_string(
            formatters={"p": format_p_value},
            float_format="{:.3f}".format,
            na_rep="",
            index_names=False,
        )
        hidden_count = self.importances.shape[1] - len(table)
        lines = [self.verdict, self.evidence, "", *map(str.rstrip, text.splitlines())]
        return "\n".join(lines + [f"and {hidden_count:,} more inputs"] * (hidden_count > 0))

    def _repr_html_(self) -> str:
        from csmtl_weka.explanation._page import render_explanation

        return render_explanation(self, "body.html")

    def save_report(self, path: FilePath) -> None:
        """Write one HTML page, which needs no other file and no network."""
        from csmtl_weka.explanation._page import render_explanation

        with atomic_path(path, ".html", ".htm") as temporary_path:
            temporary_path.write_text(render_explanation(self, "page.html"), encoding="utf-8")
