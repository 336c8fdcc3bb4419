"""Timing and tables."""

import time

from tabulate import tabulate


def measure_seconds(function, *arguments, **options):
    """The function's result and its CPU time."""
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def print_table(title, header, rows, float_format=".4f"):
    table = tabulate(rows, header, "pipe", floatfmt=float_format, intfmt=",")
    print(f"\n{title}\n\n{table}", flush=True)
