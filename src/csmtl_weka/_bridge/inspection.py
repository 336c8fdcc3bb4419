"""Query a tuning-free model in its own encoding of the inputs."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from csmtl_weka._bridge.jvm import get_java_class, to_python, translate_java_errors
from csmtl_weka._bridge.model import Model, warn_of_notices
from csmtl_weka._bridge.tables import Table
from csmtl_weka._frames import ColumnType
from csmtl_weka.errors import DataWarning

NO_IMPORTANCES_MESSAGE = "This model was saved before importances existed. Train it again."


class Inspector:
    """A matrix here is rows by `inputs`: a number, the index of a label, or NaN."""

    def __init__(self, model: Model, threads: int = 0) -> None:
        self.model, self._threads = model, threads
        with translate_java_errors():
            schema = to_python(model.trained.getSchema().export())
            self.task_rows = np.array(model.trained.getTaskRowCounts())
        self.inputs: list[str] = [column["name"] for column in schema["inputs"]]
        self.types: list[ColumnType] = [model.column_types[name] for name in self.inputs]
        tasks = schema["tasks"]
        self.primary: int = tasks["primary"]
        # Real-valued context columns are inputs, whose values identify the task.
        context_names = tasks["context_columns"] if tasks["form"] == "real" else []
        self.context_inputs = [self.inputs.index(name) for name in context_names]
        self._context_values: list[list[float]] = tasks["context_values"]

    def get_importances(self) -> pd.DataFrame | None:
        """Tasks by inputs, the primary first; None for a model of format 1 or 2."""
        with translate_java_errors():
            values: Any = self.model.trained.getPredictor().getImportances()
        if values is None:
            return None
        tasks = pd.Index(self.model.tasks, name="task")
        frame = pd.DataFrame(to_python(values), tasks, self.inputs, float)
        inputs = pd.Index(self.model.columns).intersection(frame.columns, sort=False)
        return frame.loc[
            [self.model.primary, *tasks.drop(self.model.primary)],
            inputs.union(frame.columns, sort=False),
        ]

    def read_rows(self, table: Table) -> tuple[np.ndarray, np.ndarray]:
        """Return the matrix and each row's task: -1 if unknown, the primary if not given."""
        with translate_java_errors():
            java_table = table.to_java(table.create_header())
            rows = get_java_class("csmtl.bridge.ModelRows").read(self.model.trained, java_table)
            notices = self.model.trained.listNotices(java_table)
        warn_of_notices(notices)
        tasks = np.array(rows.tasks())
        return np.array(rows.values()).reshape(len(tasks), len(self.inputs)), tasks

    def predict(self, values: np.ndarray, task: int, coverage: float | None = None) -> np.ndarray:
        """As `Model.predict`, with all rows in one task."""
        if self.context_inputs:
            values = values.copy()
            values[:, self.context_inputs] = self._context_values[task]
        table = Table("X", self.inputs, self.types, values)
        # `read_rows` has reported what counts as missing.
        with warnings.catch_warnings(action="ignore", category=DataWarning):
            return self.model.predict(
                table, self.model.tasks[task], self._threads, "error", coverage
            )
