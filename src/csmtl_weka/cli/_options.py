"""Options that several commands share."""

import argparse


def add_job_options(parser: argparse.ArgumentParser) -> None:
    """Add --seed, and the two options that select the executor of `run_jobs`."""
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.add_argument(
        "--jobs", type=int, default=-1, metavar="N", help="processes (default: one for each core)"
    )
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="run on this Dask scheduler's workers instead"
    )


def add_encoding_option(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--encoding",
        default="utf-8",
        metavar="NAME",
        help="the encoding of the input files, such as windows-1252 or utf-16 (default: utf-8)",
    )


def add_unknown_task_option(parser: argparse.ArgumentParser, help_prefix: str = "") -> None:
    parser.add_argument(
        "--unknown-task",
        choices=("error", "average"),
        default="error",
        help=f"{help_prefix}refuse a task that the model lacks (the default), or predict it as the "
        "average task",
    )
