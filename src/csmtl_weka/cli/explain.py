"""Show which inputs matter, and on which the primary task differs from the others."""

import argparse

from csmtl_weka._files import check_distinct, check_output
from csmtl_weka.cli._options import add_encoding_option
from csmtl_weka.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model of the tuning-free learner")
    parser.add_argument(
        "data", metavar="DATA", help="rows of the primary task or of all; the target is optional"
    )
    parser.add_argument("--report", metavar="FILE", help="write an HTML page with the curves")
    parser.add_argument(
        "--inputs",
        nargs="+",
        action="extend",
        metavar="COLUMN",
        help="the inputs to draw (default: those that differ, and the 12 most important)",
    )
    parser.add_argument(
        "--error-rate",
        type=float,
        default=0.05,
        metavar="P",
        help="the chance of reporting any difference between identical tasks (default: 0.05)",
    )
    add_encoding_option(parser)


def run(arguments: argparse.Namespace) -> None:
    check_distinct([arguments.report], [arguments.model, arguments.data])
    check_output(arguments.report, ".html", ".htm")

    from csmtl_weka._bridge.inspection import Inspector
    from csmtl_weka._bridge.launch import AUTO
    from csmtl_weka._bridge.model import Model
    from csmtl_weka.explanation import explain_model
    from csmtl_weka.tables import read_table

    model = Model.load(arguments.model)
    if model.name != AUTO:
        raise InputError(
            f"{arguments.model} is the paper's perceptron, and explain needs the tuning-free "
            "learner. In Python, sklearn.inspection and shap work on both."
        )
    schema = model.create_empty_frame()
    frame = read_table(
        arguments.data,
        like=schema,
        encoding=arguments.encoding,
        columns=list(schema),
        nominal=[] if model.task_column is None else [model.task_column],
    )
    table = model.encode(frame, arguments.data)
    explanation = explain_model(
        Inspector(model), table, frame.get(model.target), arguments.inputs, arguments.error_rate
    )
    if arguments.report:
        explanation.save_report(arguments.report)
    print(explanation)
