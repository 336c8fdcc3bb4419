"""The options that `compare` and `train` share."""

import argparse
from pathlib import Path
from typing import Any

from csmtl_weka.cli._options import add_encoding_option

_DATA_OPTION_NAMES = ("task", "primary", "target", "classify", "nominal", "ignore")


class _TargetsAction(argparse.Action):
    """Collects targets. In `--target y data.csv`, the last value is the positional argument."""

    def __init__(self, *arguments: Any, data_action: argparse.Action, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._data_action = data_action

    def __call__(
        self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None
    ) -> None:
        if (
            namespace.data is None
            and len(values) > 1
            and Path(values[-1]).exists()
            and not Path(values[-1]).is_dir()
        ):
            *values, namespace.data = values
            self._data_action.required = False
        namespace.target = [*(namespace.target or ()), *values]


def add_data_options(parser: argparse.ArgumentParser) -> None:
    data_action = parser.add_argument(
        "data",
        metavar="PRIMARY",
        help="the primary task's rows, or with --task all rows (ARFF, CSV, TSV or xlsx)",
    )
    data_group = parser.add_argument_group("data")
    data_group.add_argument(
        "-T",
        "--secondary",
        action="append",
        default=[],
        metavar="FILE",
        help="related tasks, with context columns or one task a file; may be repeated",
    )
    data_group.add_argument(
        "-X", "--validation", metavar="FILE", help="primary rows for the paper's early stopping"
    )
    data_group.add_argument(
        "--task", metavar="COLUMN", help="the column that names each row's task"
    )
    data_group.add_argument(
        "--primary", metavar="VALUE", help="the name of the primary task, or of the primary target"
    )
    data_group.add_argument(
        "--target",
        nargs="+",
        action=_TargetsAction,
        data_action=data_action,
        metavar="COLUMN",
        help="the columns to predict (default: the last)",
    )
    data_group.add_argument(
        "--classify",
        action=argparse.BooleanOptionalAction,
        help="read a target of numbers as classes (default: only if it has two values)",
    )
    for name, description in (
        ("nominal", "whose numbers are categories"),
        ("ignore", "to leave out"),
    ):
        data_group.add_argument(
            f"--{name}",
            nargs="+",
            action="extend",
            default=[],
            metavar="COLUMN",
            help=f"columns {description}",
        )
    add_encoding_option(data_group)
    learner_group = parser.add_argument_group("learner")
    learner_group.add_argument(
        "--learner",
        choices=("auto", "paper"),
        default="auto",
        help="the tuning-free learner (the default) or the paper's perceptron",
    )
    learner_group.add_argument(
        "--options", default="", metavar="TEXT", help='its WEKA options, as "-H 20,1 -L 0.01"'
    )


def get_data_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in _DATA_OPTION_NAMES}
