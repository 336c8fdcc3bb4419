"""Time `read_table` beside pandas on CSV, and beside liac-arff and SciPy on ARFF."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import arff
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from scipy.io.arff import loadarff

from csmtl_weka.tables import read_table, write_arff
from speed.inputs import SHAPES, generate_table
from speed.timing import measure_best_times, print_table, repeat_action


def generate_table_with_missing_values() -> pd.DataFrame:
    frame = generate_table(100_000, 20)
    return frame.mask(np.random.default_rng(0).random(frame.shape) < 0.05)


TABLES = {**SHAPES, "100,000 rows with gaps": generate_table_with_missing_values}


def read_with_liac_arff(path: Path) -> object:
    with path.open() as stream:
        return arff.load(stream)


def measure_readers(name: str, path: Path, **peers: Callable[[Path], object]) -> dict[str, object]:
    size = path.stat().st_size
    count = 20 if size < 100_000 else 1
    readers = {
        "read_table": read_table,
        "with like=": partial(read_table, like=read_table(path).head(0)),
        **peers,
    }
    actions = [repeat_action(partial(read, path), count) for read in readers.values()]
    elapsed, cpu = (
        [
            1000 * t / count
            for t in measure_best_times(*actions, rounds=3 if size > 1e6 else 10, clock=clock)
        ]
        for clock in (time.perf_counter, time.process_time)
    )
    return {
        "Table": name,
        **dict(zip(readers, elapsed, strict=True)),
        "Times the faster peer": min(elapsed[2:]) / elapsed[0],
        "read_table, CPU": cpu[0],
        "Faster peer, CPU": min(cpu[2:]),
    }


def get_child_cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def measure_imports() -> list[dict[str, object]]:
    modules = "pandas", "csmtl_weka.tables"
    runs = [
        partial(subprocess.run, [sys.executable, "-c", f"import {module}"], check=True)
        for module in modules
    ]
    times = measure_best_times(*runs, clock=get_child_cpu_seconds)
    return [{"Module": m, "Import": 1000 * t} for m, t in zip(modules, times, strict=True)]


def main(names: list[str]) -> None:
    csv_results, arff_results = [], []
    with TemporaryDirectory() as directory:
        csv_file, arff_file = Path(directory, "table.csv"), Path(directory, "table.arff")
        for name in names or TABLES:
            frame = TABLES[name]()
            # pyarrow writes far faster than pandas does. Like R, it puts text in quotes.
            pyarrow.csv.write_csv(pa.table(frame), csv_file)
            labels = dict.fromkeys(frame.select_dtypes("category"), "category")
            read_categories = partial(pd.read_csv, dtype=labels)
            csv_results.append(
                measure_readers(name, csv_file, pandas=pd.read_csv, with_categories=read_categories)
            )
            # The ARFF peers are too slow on larger tables.
            if len(frame) <= 100_000:
                write_arff(frame, arff_file)
                arff_results.append(
                    measure_readers(name, arff_file, liac_arff=read_with_liac_arff, SciPy=loadarff)
                )
    print_table("Elapsed milliseconds to read CSV", csv_results)
    print_table("Elapsed milliseconds to read ARFF", arff_results)
    print_table("Milliseconds to start Python and import", measure_imports())


if __name__ == "__main__":
    main(sys.argv[1:])
