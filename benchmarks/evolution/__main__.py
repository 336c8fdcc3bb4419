"""Measure evolution beside its peers, in CPU time on one thread.

python benchmarks/run.py evolution [PART ...]

`speed` and `control` need the `benchmarks` extra.
"""

import argparse
from importlib import import_module

from threadpoolctl import threadpool_limits

PARTS = {
    "speed": ("speed", "compare_speed"),
    "control": ("control", "compare_control"),
    "least-squares": ("least_squares", "compare_least_squares"),
    "memory": ("supervised", "measure_memory"),
    "tables": ("supervised", "compare_small_tables"),
    "shapes": ("supervised", "compare_shapes"),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    for part in parser.parse_args().parts or PARTS:
        module, name = PARTS[part]
        # The limit applies only to libraries that are already loaded.
        function = getattr(import_module(f"{__package__}.{module}"), name)
        with threadpool_limits(1):
            function()
