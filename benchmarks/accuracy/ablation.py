"""Measure the ensemble without each member, as loss and CPU time over the whole ensemble's.

    python benchmarks/accuracy/ablation.py [DATA_DIRECTORY] [--splits N] [--only NAME ...]

`run_variant` takes any text that `EnsembleConfig.parse` reads, such as "GP_STEPS=100".
"""

from functools import partial

import jpype
import numpy as np
import pandas as pd
from real_suite import get_cases
from run import measure_learner, parse_arguments, select_problems
from scipy.stats import gmean
from synthetic import SYNTHETIC_PROBLEMS

from csmtl_weka._bridge.jvm import get_java_class


def run_variant(config_text, split):
    both = pd.concat([split.X, split.X_test]).drop(columns="task")
    levels = [len(x.cat.categories) if x.dtype == "category" else 0 for _, x in both.items()]
    values = both.apply(lambda x: x.cat.codes.where(x.notna()) if x.dtype == "category" else x)
    create_rows = get_java_class("csmtl.core.Rows").of
    train, test = (
        create_rows(jpype.JArray.of(np.ascontiguousarray(part)))
        for part in np.split(values.to_numpy(float), [len(split.y)])
    )
    tasks = split.X.task.to_numpy(np.int32)
    shape = get_java_class("csmtl.core.Shape")(levels, split.class_count, int(tasks.max()) + 1)
    examples = get_java_class("csmtl.core.Examples")(
        shape, train, split.y.astype(float), np.ones(len(tasks)), tasks
    )
    config = get_java_class("csmtl.ensemble.EnsembleConfig").parse(config_text)
    model = get_java_class("csmtl.ensemble.EnsembleTrainer").train(examples, config, 0, 1)
    predictions = np.array(model.predict(test, np.zeros(test.size(), np.int32)))
    return predictions.reshape(-1, split.class_count) if split.class_count else predictions


def main():
    arguments = parse_arguments(__doc__)
    members = get_java_class("csmtl.ensemble.MemberRegistry").MEMBERS
    variants = ["", *(f"-{member.getName()}" for member in members)]
    real = {name: case.make_split for name, case in get_cases(arguments.data_directory).items()}
    # The first fits compile the JVM's loops.
    for name in ("smooth", "band", "survey") * 2:
        run_variant("", SYNTHETIC_PROBLEMS[name](0))
    for title, problems in {"Real tables": real, "Synthetic": SYNTHETIC_PROBLEMS}.items():
        ratios = []
        for make_split in select_problems(problems, arguments).values():
            splits = [make_split(seed) for seed in range(arguments.splits)]
            scores = np.array([measure_learner(partial(run_variant, x), splits) for x in variants])
            ratios.append(scores[1:] / scores[0])
        if ratios:
            table = pd.DataFrame(gmean(ratios), variants[1:], ["Loss", "Time"])
            table["Worst loss"] = np.max(ratios, axis=0)[:, 0]
            print(f"{title}\n\n{table.to_markdown(floatfmt='.3f')}\n", flush=True)


if __name__ == "__main__":
    main()
