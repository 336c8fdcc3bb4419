"""Tables 1 to 6 of Chandra, Gupta, Ong & Goh (2016), as printed.

"Evolutionary multi-task learning for modular training of feedforward neural networks".
"""

import pandas as pd

RUNS = 30
EVALUATIONS = 30_000
# Parity bits and hidden sizes.
EXPERIMENTS = (
    (4, (4, 5, 6)),
    (4, (6, 7, 8)),
    (6, (4, 5, 6)),
    (6, (6, 7, 8)),
    (8, (5, 6, 7)),
    (8, (7, 8, 9)),
)

# A line for each experiment: the mean and standard deviation of each of its three tasks.
_TABLES = {
    ("emtl", "mse"): (
        (0.0653, 0.0591, 0.0472, 0.0433, 0.0361, 0.0326),
        (0.0071, 0.0219, 0.0058, 0.0178, 0.0043, 0.0132),
        (0.0977, 0.0240, 0.0789, 0.0264, 0.0639, 0.0224),
        (0.0642, 0.0221, 0.0459, 0.0148, 0.0492, 0.0269),
        (0.1108, 0.0249, 0.0949, 0.0257, 0.0861, 0.0232),
        (0.0843, 0.0274, 0.0661, 0.0178, 0.0618, 0.0161),
    ),
    ("estl", "mse"): (
        (0.1557, 0.0364, 0.1020, 0.0232, 0.0699, 0.0285),
        (0.0699, 0.0285, 0.0427, 0.0336, 0.0325, 0.0309),
        (0.1343, 0.0392, 0.1153, 0.0235, 0.0949, 0.0254),
        (0.0949, 0.0254, 0.0695, 0.0304, 0.0643, 0.0272),
        (0.1349, 0.0279, 0.1223, 0.0279, 0.1269, 0.0322),
        (0.1269, 0.0322, 0.1093, 0.0275, 0.0936, 0.0217),
    ),
    ("emtl", "accuracy"): (
        (86.6667, 3.1714, 90.4167, 4.2590, 95.4167, 5.4272),
        (91.8750, 4.6857, 94.3750, 3.0041, 98.1250, 2.9131),
        (85.3125, 8.8064, 90.5208, 6.1129, 93.1250, 4.0538),
        (92.7604, 4.5597, 95.6250, 2.6081, 95.0000, 4.5211),
        (86.5234, 4.3712, 88.6198, 4.6375, 89.0885, 5.3569),
        (90.5859, 5.4334, 92.9427, 3.2954, 93.5417, 2.3810),
    ),
    ("estl", "accuracy"): (
        (73.3333, 15.3912, 87.0833, 6.1267, 90.4167, 6.5104),
        (90.4167, 6.5104, 94.1667, 4.9057, 94.7917, 5.2119),
        (81.1458, 10.0337, 83.4375, 9.2174, 86.1458, 8.1214),
        (86.1458, 8.1214, 92.0833, 7.4533, 92.5521, 4.7087),
        (82.0313, 6.4415, 81.9010, 9.5784, 84.1406, 6.1272),
        (84.1406, 6.1272, 85.7813, 6.8659, 88.4115, 5.0280),
    ),
}
CELL = ["measure", "bits", "hidden", "neurons", "method"]


def get_published_cells() -> pd.DataFrame:
    """A row for each printed cell. Accuracy is in per cent."""
    return pd.DataFrame(
        [
            (measure, bits, str(hidden), neurons, method, mean, sd)
            for (method, measure), lines in _TABLES.items()
            for (bits, hidden), line in zip(EXPERIMENTS, lines, strict=True)
            for neurons, mean, sd in zip(hidden, line[::2], line[1::2], strict=True)
        ],
        columns=[*CELL, "paper_mean", "paper_sd"],
    )


def find_inconsistent_cells() -> pd.DataFrame:
    """The cells whose MSE is below the `min_mse` that their own accuracy allows.

    A misclassified row has an error of at least 0.5, so the MSE is at least the error rate / 4.
    """
    cells = get_published_cells().pivot(index=CELL[1:], columns="measure", values="paper_mean")
    cells["min_mse"] = (1 - cells["accuracy"] / 100) / 4
    return cells[cells["mse"] < cells["min_mse"]].reset_index()
