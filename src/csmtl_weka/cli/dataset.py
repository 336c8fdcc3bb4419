"""Write one of the csMTL paper's task domains as files."""

import argparse
from pathlib import Path

from csmtl_weka._files import check_distinct, check_output
from csmtl_weka.cli._options import add_encoding_option
from csmtl_weka.errors import InputError

# The paper's primary row count, secondary task count, and row count of each secondary task.
_DEFAULT_SIZES = {"logic": (50, 5, 200), "band": (16, 6, 50), "covertype": (44, 5, 300)}


def configure(parser: argparse.ArgumentParser) -> None:
    domain_parsers = parser.add_subparsers(dest="domain", required=True)
    summaries = {
        "logic": "six logical rules over ten inputs",
        "band": "seven bands across the unit square",
        "covertype": "six forest cover types, each against the rest",
    }
    for name, (primary, _, secondary) in _DEFAULT_SIZES.items():
        domain_parser = domain_parsers.add_parser(
            name, help=summaries[name], description=summaries[name]
        )
        domain_parser.add_argument(
            "-o",
            "--out",
            type=Path,
            default=Path(),
            metavar="DIR",
            help="default: the current directory",
        )
        for role, rows, description in (
            ("primary", primary, "training rows of the primary task"),
            ("secondary", secondary, "rows of each secondary task"),
            ("validation", 20, "validation rows of the primary task"),
            ("test", 500, "test rows of the primary task"),
        ):
            domain_parser.add_argument(
                f"--{role}-rows",
                type=int,
                default=rows,
                metavar="N",
                help=f"{description} (default: {rows})",
            )
        domain_parser.add_argument("--seed", type=int, default=0, help="default: 0")
        domain_parser.add_argument("--force", action="store_true", help="replace files that exist")
    covertype_parser = domain_parsers.choices["covertype"]
    covertype_parser.add_argument(
        "--source",
        metavar="FILE",
        help="covtype.data.gz, or a table with its named columns (default: download it)",
    )
    add_encoding_option(covertype_parser)
    covertype_parser.add_argument(
        "--primary",
        type=int,
        choices=range(1, 7),
        default=1,
        help="the primary task's cover type (default: 1)",
    )


def run(arguments: argparse.Namespace) -> None:
    from csmtl_weka import datasets
    from csmtl_weka.tables import write_arff, write_csv

    name, output_directory = arguments.domain, arguments.out
    train_count, validation_count, test_count = (
        arguments.primary_rows,
        arguments.validation_rows,
        arguments.test_rows,
    )
    if min(train_count, validation_count, test_count, arguments.secondary_rows) < 1:
        raise InputError("Every file needs at least one row.")
    primary_count = train_count + validation_count + test_count
    slices_by_path = {
        output_directory / f"{name}-primary.arff": slice(train_count),
        output_directory / f"{name}-secondary.arff": slice(primary_count, None),
        output_directory / f"{name}-validation.arff": slice(
            train_count, train_count + validation_count
        ),
        output_directory / f"{name}-test.arff": slice(
            train_count + validation_count, primary_count
        ),
    }
    csv_path = output_directory / f"{name}.csv"
    output_paths = [*slices_by_path, csv_path]
    check_distinct(output_paths, [getattr(arguments, "source", None)])
    for path in output_paths:
        if path.exists() and not arguments.force:
            raise InputError(f"{path} exists. Choose another directory with --out, or add --force.")

    sizes = [primary_count, *[arguments.secondary_rows] * _DEFAULT_SIZES[name][1]]
    options = {}
    if name == "covertype":
        source = datasets.load_covertype(arguments.source, encoding=arguments.encoding)
        options = {"source": source, "primary": arguments.primary}
    frame = getattr(datasets, name)(sizes, arguments.seed, **options)

    output_directory.mkdir(parents=True, exist_ok=True)
    for path in output_paths:
        check_output(path)
    encoded = datasets.with_contexts(frame)
    for path, rows in slices_by_path.items():
        write_arff(encoded[rows], path)
        print(f"{path}: {len(encoded[rows]):,} rows")
    training = frame.drop(frame.index[train_count:primary_count])
    write_csv(training, csv_path)
    print(f"{csv_path}: the {len(training):,} primary and secondary rows, with a task column")
