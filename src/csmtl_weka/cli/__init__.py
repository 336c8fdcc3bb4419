"""The `csmtl` command.

Each subcommand is a module here with `configure(parser)` and `run(arguments)`. They import NumPy,
pandas and the bridge inside `run`, so that --help does not load them.
"""

import argparse
import atexit
import gc
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from csmtl_weka.errors import CsmtlError, DataWarning

COMMANDS: tuple[str, ...] = (
    # In the order of the help text.
    "compare",
    "train",
    "predict",
    "explain",
    "weka",
    "explorer",
    "classpath",
    "dataset",
    "evolve",
    "paper",
)


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="csmtl", description="Learn from few examples of one task and many of related tasks."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser


def _print_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"csmtl: {message}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        # Running as a program. Imports allocate many long-lived objects and almost no garbage, so
        # collect rarely, and skip the collection at exit.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    arguments = _build_parser().parse_args(argv)
    try:
        # Each distinct message is printed once, without a source location.
        with warnings.catch_warnings(action="default", category=DataWarning):
            warnings.showwarning = _print_warning
            return arguments.run(arguments) or 0
    except BrokenPipeError:
        # The reader closed the pipe. Redirect stdout, or the flush at exit raises again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (CsmtlError, OSError) as error:
        print(f"csmtl: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("csmtl: stopped", file=sys.stderr)
        return 130
