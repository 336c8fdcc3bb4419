"""Cross-validation for a primary task among others."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator, KFold, StratifiedKFold
from sklearn.utils import indexable
from sklearn.utils.multiclass import type_of_target

from csmtl_weka.errors import InputError
from csmtl_weka.estimators._inputs import get_task_values


class PrimaryKFold(BaseCrossValidator):
    """Tests on folds of the primary rows alone, and trains on the secondary rows too.

    `task_column` is a column of X, by name or index. Folds are shuffled, and stratified if y holds
    classes that each have a subject for every fold. With `groups`, a subject's primary rows are in
    one fold, and its secondary rows do not train in that fold.
    """

    __metadata_request__split: ClassVar[dict[str, bool]] = {"groups": True}

    def __init__(
        self, task_column: str | int, primary: object, n_splits: int = 5, random_state: Any = 0
    ) -> None:
        self.task_column = task_column
        self.primary = primary
        self.n_splits = n_splits
        self.random_state = random_state

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        X, y, groups = indexable(X, y, groups)
        is_primary = get_task_values(X, self.task_column).isin([self.primary, str(self.primary)])
        primary_rows = np.flatnonzero(is_primary)
        subjects = _encode_subjects(groups, len(is_primary))
        # The folds are drawn over the first primary row of each subject.
        first_rows = primary_rows[~pd.Index(subjects[primary_rows]).duplicated()]
        if len(first_rows) < self.n_splits:
            unit = "rows" if groups is None else "groups"
            raise InputError(
                f"Task {self.primary!r} has {len(first_rows)} {unit}, too few for "
                f"{self.n_splits} folds."
            )
        targets = None if y is None else np.asarray(y)[first_rows]
        can_stratify = (
            targets is not None
            and not pd.isna(targets).any()
            and type_of_target(targets) in ("binary", "multiclass")
            and np.unique(targets, return_counts=True)[1].min() >= self.n_splits
        )
        splitter_class = StratifiedKFold if can_stratify else KFold
        splitter = splitter_class(self.n_splits, shuffle=True, random_state=self.random_state)
        for _, test in splitter.split(first_rows, targets):
            is_held_out = np.isin(subjects, subjects[first_rows[test]])
            yield np.flatnonzero(~is_held_out), primary_rows[is_held_out[primary_rows]]


def _encode_subjects(groups: Any, row_count: int) -> np.ndarray:
    """An integer for each row's subject. A row with no group is a subject of its own."""
    own_codes = -1 - np.arange(row_count)
    if groups is None:
        return own_codes
    codes = pd.factorize(np.asarray(groups, object).reshape(row_count))[0]
    return np.where(codes < 0, own_codes, codes)
