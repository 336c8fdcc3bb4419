"""The cost of ten times the rows or tasks, in a heap of 1 GB."""

from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import jpype
from sklearn.base import clone

import csmtl_weka
from csmtl_weka import CSMTLClassifier, MLPCSClassifier
from speed.inputs import generate_table
from speed.timing import Action, measure_seconds, print_table

# An estimator, the dimension to multiply by ten, and the initial row and task counts.
CASES = [
    (MLPCSClassifier("task", "t0", hidden_layers=20, epochs=10), "rows", 100_000, 4),
    (MLPCSClassifier("task", "t0", hidden_layers=20, epochs=10), "tasks", 20_000, 100),
    (CSMTLClassifier("task", "t0"), "rows", 10_000, 4),
    (CSMTLClassifier("task", "t0"), "tasks", 20_000, 100),
]


def measure_peak_heap_megabytes(action: Action) -> float:
    """Return the peak live heap of `action`, sampled after repeated garbage collections."""
    runtime = jpype.JClass("java.lang.Runtime").getRuntime()
    pools = jpype.JClass("java.lang.management.ManagementFactory").getMemoryPoolMXBeans()

    def measure_live_heap() -> float:
        runtime.gc()
        return sum(after.getUsed() for pool in pools if (after := pool.getCollectionUsage())) / 1e6

    peak = baseline = measure_live_heap()
    with ThreadPoolExecutor(1) as executor:
        future = executor.submit(action)
        while wait([future], timeout=0.05).not_done:
            peak = max(peak, measure_live_heap())
        future.result()
    return peak - baseline


def run() -> None:
    csmtl_weka.start_jvm("-Xmx1g")
    results = []
    for model, dimension, rows, tasks in CASES:
        small = generate_table(rows, 20, tasks)
        large = (
            generate_table(10 * rows, 20, tasks)
            if dimension == "rows"
            else generate_table(rows, 20, 10 * tasks)
        )
        costs = []
        for frame in (small, large):
            X, y = frame.drop(columns="y"), frame["y"]
            # Memory comes first, so that the timed fit finds its code compiled.
            memory = measure_peak_heap_megabytes(partial(clone(model).fit, X, y))
            costs.append((measure_seconds(partial(clone(model).fit, X, y)), memory))
        (time, memory), (large_time, large_memory) = costs
        results.append(
            {
                "estimator": type(model).__name__,
                "from": f"{rows:,} rows, {tasks} tasks",
                "10 times the": dimension,
                "seconds": large_time,
                "time ratio": large_time / time,
                "live heap (MB)": large_memory,
                "heap ratio": large_memory / memory,
            }
        )
    print_table("Ten times the rows or tasks", results)


if __name__ == "__main__":
    run()
