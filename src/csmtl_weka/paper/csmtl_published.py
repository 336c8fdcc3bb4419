"""The settings and results published in Tu, Fowler & Silver (2010)."""

from dataclasses import dataclass

import pandas as pd

from csmtl_weka import datasets

FOLDS = 10
EPOCHS = 50_000
LEARNING_RATE = 0.001
MOMENTUM = 0.9
VALIDATION_PERCENT = 30


@dataclass(frozen=True)
class Domain:
    """`secondary` counts each secondary task's rows, and `hidden` the first layer's units."""

    name: str
    tasks: int
    inputs: int
    secondary: int
    hidden: int
    p_value: float


LOGIC = Domain("Logic", 6, 10, 200, 20, 0.171)
BAND = Domain("Band", 7, 2, 50, 30, 0.716)
COVERTYPE = Domain("Covertype", 6, 10, 300, 30, 0.036)


@dataclass(frozen=True)
class Case:
    """A row of Table 1, with the primary task's rows in one fold."""

    domain: Domain
    train: int
    validation: int
    test: int

    @property
    def rows(self) -> int:
        return self.train + self.validation + self.test

    @property
    def name(self) -> str:
        return f"{self.domain.name} {self.rows}"

    def draw_rows(
        self, seed: int, covertype_data: pd.DataFrame | None = None, extra: int = 0
    ) -> pd.DataFrame:
        """Draw every task, each with `extra` more rows. `covertype_data` is the loaded data."""
        sizes = [self.rows + extra] + [self.domain.secondary + extra] * (self.domain.tasks - 1)
        if self.domain == COVERTYPE:
            # The paper does not say which cover type is the primary.
            return datasets.covertype(
                sizes, seed, primary=seed % len(sizes) + 1, source=covertype_data
            )
        return (datasets.logic if self.domain == LOGIC else datasets.band)(sizes, seed)


TABLE_1 = (
    Case(LOGIC, 13, 5, 2),
    Case(LOGIC, 16, 7, 2),
    Case(LOGIC, 19, 8, 3),
    Case(LOGIC, 25, 11, 4),
    Case(LOGIC, 32, 13, 5),
    Case(LOGIC, 63, 27, 10),
    Case(LOGIC, 126, 54, 20),
    Case(BAND, 10, 4, 2),
    Case(COVERTYPE, 28, 12, 4),
)
