"""Time calls side by side, and print the results."""

import time
from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

Action = Callable[[], object]


def measure_seconds(action: Action, clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    action()
    return clock() - start


def measure_best_times(
    *actions: Action, rounds: int = 5, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """Return each action's minimum time. Runs are interleaved, so that load affects all equally."""
    times = [[measure_seconds(action, clock) for action in actions] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def measure_min_time(action: Action) -> float:
    """Return the minimum time over half a second of calls, or of one longer call."""
    times = [measure_seconds(action)]
    while sum(times) < 0.5:
        times.append(measure_seconds(action))
    return min(times)


def repeat_action(action: Action, count: int) -> Action:
    return lambda: [action() for _ in range(count)]


def print_table(title: str, rows: Iterable[dict[str, Any]]) -> None:
    table = pd.DataFrame(rows).astype(object)
    text = table.where(table.notna(), None).to_markdown(index=False, floatfmt=".3g", missingval="")
    print(f"\n{title}\n\n{text}", flush=True)
