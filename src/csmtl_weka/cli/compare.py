"""Test whether related tasks help the primary task."""

import argparse

from csmtl_weka._files import check_distinct, check_output
from csmtl_weka.cli._learning import add_data_options, get_data_options
from csmtl_weka.cli._options import add_job_options
from csmtl_weka.errors import InputError

_FORWARDED_OPTIONS = (
    *("validation", "encoding", "group", "time", "test", "all_tasks", "learner", "options"),
    *("class_weight", "baselines", "folds", "repeats", "refit", "seed", "jobs", "scheduler"),
)


def configure(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)
    split = parser.add_argument_group("test rows")
    split.add_argument(
        "--folds", type=int, metavar="N", help="default: 10, 5 or 3; fewer for a larger task"
    )
    split.add_argument(
        "--repeats", type=int, default=1, metavar="N", help="cross-validations (default: 1)"
    )
    split.add_argument(
        "--group",
        metavar="COLUMN",
        help="the column that names each row's subject, or none (default: detect subjects)",
    )
    split.add_argument(
        "--time", metavar="COLUMN", help="test on later rows, after training on earlier ones"
    )
    split.add_argument("--test", metavar="FILE", help="test on this file's rows, in place of folds")
    design = parser.add_argument_group("experiment")
    design.add_argument("--all-tasks", action="store_true", help="test every task as the primary")
    design.add_argument(
        "--baselines", action="store_true", help="also test pooling and standard MTL"
    )
    design.add_argument(
        "--sizes",
        nargs="+",
        default=[],
        metavar="N",
        help="numbers of primary training rows for a learning curve of both arms, or auto",
    )
    design.add_argument(
        "--refit", action="store_true", help="train the whole model in each fold, which is slower"
    )
    design.add_argument("--class-weight", metavar="WEIGHTS", help="as for train")
    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="print the figures as JSON")
    output.add_argument("--report", metavar="FILE", help="also write the results as an HTML page")
    output.add_argument(
        "--predictions", metavar="FILE", help="also write every out-of-fold prediction as a table"
    )
    add_job_options(parser)


def run(arguments: argparse.Namespace) -> None:
    check_output(arguments.report, ".html", ".htm")
    check_distinct(
        [arguments.report, arguments.predictions],
        [arguments.data, arguments.validation, arguments.test, *arguments.secondary],
    )
    is_automatic = arguments.sizes == ["auto"]
    if not is_automatic and not all(size.isdecimal() for size in arguments.sizes):
        raise InputError(f"--sizes takes numbers of rows or auto, not {' '.join(arguments.sizes)}.")
    from csmtl_weka.experiment import compare
    from csmtl_weka.tables import check_table_format, write_table

    if arguments.predictions is not None:
        check_table_format(arguments.predictions)
    forwarded = {name: getattr(arguments, name) for name in _FORWARDED_OPTIONS}
    result = compare(
        arguments.data,
        arguments.secondary,
        sizes="auto" if is_automatic else list(map(int, arguments.sizes)),
        **(get_data_options(arguments) | forwarded),
    )
    try:
        if arguments.report is not None:
            result.save_report(arguments.report)
        if arguments.predictions is not None:
            write_table(result.predictions, arguments.predictions)
    finally:
        # A failed write must not lose the results.
        print(result.to_json() if arguments.json else result.text.rstrip())
