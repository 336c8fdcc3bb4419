"""Predict a file's rows with a saved model."""

import argparse
import io
import sys
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from csmtl_weka._files import atomic_path, check_distinct, check_output, get_extension, is_gzip_path
from csmtl_weka.cli._options import add_encoding_option, add_unknown_task_option
from csmtl_weka.cli._prediction_columns import create_columns
from csmtl_weka.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


class _Predictions(NamedTuple):
    columns: dict[str, Any]
    # Returns the model's columns with no rows, which determine how the file is parsed.
    create_schema: Callable[[], "pd.DataFrame"]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="saved by csmtl train, csmtl evolve, Python or WEKA"
    )
    parser.add_argument("data", metavar="FILE", help="ARFF, CSV, TSV or xlsx; needs no target")
    parser.add_argument(
        "-o",
        "--out",
        metavar="FILE",
        help="a .csv, .tsv, .arff or .xlsx file (default: CSV on standard output)",
    )
    parser.add_argument("--as-task", metavar="NAME", help="predict every row as of this task")
    add_unknown_task_option(parser)
    parser.add_argument(
        "--interval",
        type=float,
        metavar="COVERAGE",
        help="add the bounds of a prediction interval with this probability, such as 0.9",
    )
    parser.add_argument(
        "--keep",
        nargs="+",
        action="extend",
        default=[],
        metavar="COLUMN",
        help="columns to copy as they are written, such as an ID",
    )
    add_encoding_option(parser)


def run(arguments: argparse.Namespace) -> None:
    check_distinct([arguments.out], [arguments.model, arguments.data])
    check_output(arguments.out)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    if _is_json_file(arguments.model):
        _write_frame(_predict_evolved(arguments), arguments)
    elif (predictions := _try_predict_small_file(arguments)) is None:
        _write_frame(_predict_csmtl(arguments), arguments)
    elif _is_plain_csv_output(arguments):
        _write_plain_csv(predictions, arguments.out)
    else:
        _write_frame(predictions, arguments)


def _is_plain_csv_output(arguments: argparse.Namespace) -> bool:
    return not arguments.keep and (arguments.out is None or get_extension(arguments.out) == ".csv")


def _write_plain_csv(predictions: _Predictions, path: str | None) -> None:
    from csmtl_weka._csv_text import format_csv

    text = format_csv(predictions.columns)
    if path is None:
        sys.stdout.write(text)
    else:
        with atomic_path(path, ".csv") as temporary:
            temporary.write_text(text, "utf-8", newline="")


def _write_frame(predictions: _Predictions, arguments: argparse.Namespace) -> None:
    import pandas as pd

    from csmtl_weka.tables import write_table

    result = pd.DataFrame(predictions.columns)
    if arguments.keep:
        kept = _read_kept_columns(arguments, predictions.create_schema())
        if duplicates := [name for name in kept if name in result]:
            raise InputError(
                f"Cannot keep {duplicates[0]!r}: the output has a column of that name."
            )
        result = pd.concat([kept, result], axis=1)
    write_table(result, arguments.out or sys.stdout)


def _is_json_file(path: str) -> bool:
    import gzip
    import zlib

    try:
        with (gzip.open if is_gzip_path(path) else open)(path, "rb") as stream:
            return stream.read(1) == b"{"
    except (OSError, EOFError, zlib.error):
        # Loading the model reports the cause.
        return False


def _try_predict_small_file(arguments: argparse.Namespace) -> _Predictions | None:
    from csmtl_weka._bridge.file_prediction import is_small_job, try_predict_file

    if arguments.encoding != "utf-8" or not is_small_job(arguments.model, arguments.data):
        return None
    result = try_predict_file(
        arguments.model,
        arguments.data,
        arguments.as_task,
        arguments.unknown_task,
        arguments.interval,
        while_waiting=lambda: _is_plain_csv_output(arguments) or import_module("csmtl_weka.tables"),
    )
    if result is None:
        return None
    metadata, values = result
    classes, targets = metadata["classes"], metadata["targets"]

    def create_schema() -> "pd.DataFrame":
        from csmtl_weka._frames import create_empty_frame

        target_types = dict.fromkeys(targets, classes or "numeric")
        return create_empty_frame(metadata["column_types"] | target_types)

    has_interval = arguments.interval is not None
    columns = create_columns(values.tolist(), metadata["row_count"], classes, targets, has_interval)
    return _Predictions(columns, create_schema)


def _predict_csmtl(arguments: argparse.Namespace) -> _Predictions:
    from csmtl_weka._bridge.model_file import finish_loading, start_loading

    # Java decodes the model while Python imports pandas.
    loading = start_loading(arguments.model)

    from csmtl_weka._bridge.model import Model

    model = Model(finish_loading(loading))
    schema = model.create_empty_frame()
    frame = _read_inputs(
        arguments, schema, [name for name in schema if name not in model.targets], model.task_column
    )
    if model.needs_task_column and not arguments.as_task and model.task_column not in frame:
        raise InputError(
            f"There is no task column {model.task_column!r} in {arguments.data}. Add it, or name "
            f"the task of all rows, as with --as-task {model.primary_site!r}."
        )
    if any(name not in frame for name in schema if name not in model.targets):
        # An absent column may be among the unread ones under a misspelt name.
        frame = frame.reindex(columns=[*frame, *frame.attrs.get("skipped", ())])
    table = model.encode(frame, arguments.data)
    outputs = model.predict(table, arguments.as_task, 0, arguments.unknown_task, arguments.interval)
    has_interval = arguments.interval is not None
    columns = create_columns(
        outputs.ravel(), len(outputs), model.classes, model.targets, has_interval
    )
    return _Predictions(columns, lambda: schema)


def _predict_evolved(arguments: argparse.Namespace) -> _Predictions:
    from csmtl_weka.evolution import load

    if arguments.interval is not None or arguments.unknown_task != "error":
        raise InputError(
            f"{arguments.model} is an evolved network, which has no --interval or --unknown-task."
        )
    model = load(arguments.model)
    if not hasattr(model, "header"):
        raise InputError(
            f"{arguments.model} was not evolved on a table, so it has no columns. "
            "Load it in Python."
        )
    schema = model.header()
    frame = _read_inputs(arguments, schema, list(schema), model.task_column)
    classes = getattr(model, "classes_", None)
    try:
        predict = model.predict if classes is None else model.predict_proba
        outputs = predict(frame, task=arguments.as_task)
    except InputError as error:
        raise InputError(f"Cannot predict {arguments.data}: {error}") from None
    columns = create_columns(outputs.ravel(), len(outputs), classes)
    return _Predictions(columns, lambda: schema)


def _read_inputs(
    arguments: argparse.Namespace,
    schema: "pd.DataFrame",
    columns: list[str],
    task_column: str | None,
) -> "pd.DataFrame":
    """Parse only `columns`, so that the content of other columns cannot cause an error."""
    from csmtl_weka.tables import check_table_format, read_table

    if arguments.out is not None:
        check_table_format(arguments.out)
    return read_table(
        arguments.data,
        like=schema,
        encoding=arguments.encoding,
        columns=columns,
        nominal=[] if task_column is None else [task_column],
    )


def _read_kept_columns(arguments: argparse.Namespace, schema: "pd.DataFrame") -> "pd.DataFrame":
    from csmtl_weka._sources import find_column
    from csmtl_weka.tables import read_table

    names = arguments.keep
    frame = read_table(
        arguments.data, like=schema, encoding=arguments.encoding, columns=names, text=names
    )
    available = [*frame, *frame.attrs.get("skipped", ())]
    return frame[list(dict.fromkeys(find_column(available, n, arguments.data) for n in names))]
