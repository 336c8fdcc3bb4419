import json
import shlex
from copy import deepcopy
from hashlib import sha256

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from csmtl_weka import InputError, compare, read_table
from csmtl_weka._bridge.experiment import Experiment
from csmtl_weka._bridge.model import choose_learner
from csmtl_weka._sources import read_sources
from csmtl_weka.cli import main

QUICK = {"learner": "paper", "options": "-N 20", "folds": 4}


def test_the_statistics_agree_with_scipy(sites):
    result = compare(sites, task="site", primary="a", **QUICK)
    losses = result.to_frame().pivot(index="fold", columns="arm", values="log loss")
    row = result.summary.loc["log loss", "csMTL"]
    differences = losses["csMTL"] - losses["single-task"]
    t = differences.mean() / np.sqrt((1 / 4 + 1 / 3) * differences.var())
    assert row.p_value == pytest.approx(2 * stats.t.sf(abs(t), 3))
    assert row.sd == pytest.approx(losses["csMTL"].std())
    assert row.ci_high == pytest.approx(stats.t.interval(0.95, 3, row["mean"], row.sd / 2)[1])
    assert result.tasks["rows"].to_dict() == {"a": 20, "b": 60, "c": 60}


def test_transfer_helps_on_related_tasks():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(220, 30))).assign(task=np.repeat([0, 1], [20, 200]))
    frame["y"] = frame.iloc[:, :30].sum(axis=1)
    result = compare(frame, task="task", primary=0, folds=5, baselines=True, sizes=[4])
    assert result.verdict.startswith("Transfer helps: RMSE")
    assert list(result.summary.loc["RMSE"].index) == [
        "single-task",
        "csMTL",
        "pooled",
        "standard MTL",
    ]
    assert set(result.learning_curve["rows"]) == {0, 4}


@pytest.mark.parametrize("class_count", [2, 3])
def test_class_metrics_agree_with_scikit_learn(sites, class_count):
    labels = np.array(list("xyz"))[np.arange(140) % class_count]
    result = compare(sites.assign(sick=labels), task="site", primary="b", repeats=2, **QUICK)
    rows = result.predictions.query("arm == 'csMTL'")
    assert list(rows["row"]) == 2 * list(range(20, 80))
    assert list(rows["actual"]) == list(labels[rows["row"]])
    probabilities = rows.filter(like="p(").to_numpy()
    scores = probabilities[:, 1] if class_count == 2 else probabilities
    expected = {
        "error": 1 - metrics.accuracy_score(rows.actual, rows.predicted),
        "log loss": metrics.log_loss(rows.actual, probabilities),
        "Brier score": metrics.brier_score_loss(rows.actual, probabilities),
        "AUC": metrics.roc_auc_score(rows.actual, scores, multi_class="ovr"),
        "balanced accuracy": metrics.balanced_accuracy_score(rows.actual, rows.predicted),
    }
    assert result.metrics["csMTL"].to_dict() == pytest.approx(expected)
    confusion = metrics.confusion_matrix(rows.actual, rows.predicted) / 2
    assert result.confusion.loc["csMTL"].to_numpy() == pytest.approx(confusion)
    bins = pd.DataFrame(result.figures["calibration"]["csMTL"])
    expected_mean = scores.mean() if class_count == 2 else scores.max(axis=1).mean()
    assert np.average(bins.predicted, weights=bins.rows) == pytest.approx(expected_mean, abs=0.01)


def test_numeric_metrics_and_the_constant_on_a_test_table(sites):
    training, test = sites[10:], sites[:10]
    result = compare(training, task="site", primary="a", target="age", test=test)
    rows = result.predictions.set_index("arm")
    assert list(rows.loc["constant", "predicted"]) == pytest.approx([sites.age[10:20].mean()] * 10)
    transfer, alone = rows.loc["csMTL"], rows.loc["single-task"]
    assert list(transfer.actual) == list(test.age)
    assert result.metrics.loc["R2", "csMTL"] == pytest.approx(
        metrics.r2_score(test.age, transfer.predicted)
    )
    is_covered = transfer.actual.between(transfer.lower, transfer.upper)
    assert (transfer.lower < transfer.upper).all()
    assert result.metrics.loc["90% coverage", "csMTL"] == pytest.approx(is_covered.mean())
    errors = [(arm.predicted - arm.actual) ** 2 for arm in (transfer, alone)]
    assert result.p_value == pytest.approx(stats.ttest_rel(*errors).pvalue)
    assert result.figures["gain"]["observed"] == pytest.approx(
        1 - errors[0].sum() / errors[1].sum(), abs=1e-3
    )


def test_row_weights_count_in_the_metrics(sites):
    sites.attrs["weights"] = weights = np.arange(140) % 3
    result = compare(sites, task="site", primary="a", **QUICK)
    rows = result.predictions.query("arm == 'csMTL'")
    expected = metrics.roc_auc_score(rows.actual, rows["p(yes)"], sample_weight=weights[:20])
    assert result.metrics.loc["AUC", "csMTL"] == pytest.approx(expected)


def test_all_tasks_gives_each_tasks_own_comparison(sites):
    frame = pd.concat([sites, sites[:1].assign(site="tiny", age=1.5)])
    result = compare(frame, task="site", all_tasks=True, **QUICK)
    assert sorted(result.summary.index) == ["a", "b", "c"]
    assert "'tiny' has 1 labelled row" in result.text
    single = compare(frame, task="site", primary="c", **QUICK)
    pd.testing.assert_frame_equal(result["c"].predictions, single.predictions)
    assert result.summary.loc["c", "gain"] == single.gain["estimate"]
    assert len(result.predictions) == 3 * 140


def test_relatedness_tells_unrelated_from_too_few_rows():
    rng = np.random.default_rng(0)
    sizes = {"mine": 40, "same": 200, "also": 200, "opposite": 200, "noise": 200, "tiny": 4}
    frame = pd.DataFrame(rng.normal(size=(sum(sizes.values()), 3)), columns=list("abc"))
    frame["task"] = np.repeat(list(sizes), list(sizes.values()))
    slopes = frame.task.map({"opposite": -1, "noise": 0, "tiny": 0}).fillna(1)
    frame["y"] = slopes * (frame.a + frame.b) + rng.normal(0, 0.4, len(frame))
    tasks = compare(frame, task="task", primary="mine", folds=2).tasks
    assert tasks["relation"].to_dict() == {
        "mine": "primary",
        "same": "related",
        "also": "related",
        "opposite": "opposed",
        "noise": "unrelated",
        "tiny": "too few rows to say",
    }
    assert tasks.loc["same", "ci_low"] > 0.8


def test_a_large_primary_of_noise_is_related_to_no_task():
    """A model that was trained on the primary's rows would recall their targets for any task."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(600, 6))).assign(task=np.repeat(list("abc"), 200))
    frame["y"] = rng.normal(0, 0.5, 600) + np.where(frame.task == "a", 0, frame[0] * frame[1] > 0)
    result = compare(frame, task="task", primary="a")
    assert (result.figures["folds"], result.figures["shared_fit"]) == (3, False)
    assert list(result.tasks["relation"]) == ["primary", "unrelated", "unrelated"]
    assert (result.tasks["ci_low"][1:] < 0).all()


def test_the_shared_fit_agrees_with_full_refits(sites):
    shared, refitted = (
        compare(sites, task="site", primary="a", folds=3, refit=refit) for refit in (False, True)
    )
    assert (shared.figures["shared_fit"], refitted.figures["shared_fit"]) == (True, False)
    probabilities = [
        result.predictions.query("arm == 'csMTL'")["p(yes)"] for result in (shared, refitted)
    ]
    assert (probabilities[0] - probabilities[1]).abs().mean() < 0.05
    curve = shared.learning_curve.query("measure == 'error' and arm == 'csMTL'")
    assert curve["overall"].iloc[-1] == shared.metrics.loc["error", "csMTL"]


def test_a_worker_builds_the_experiment_once(sites, monkeypatch):
    experiment = Experiment(
        choose_learner("paper", "-N 5", 0), read_sources(sites, task="site", primary="a"), 2, 1, 1
    )
    create_in_java, calls = Experiment._create_in_java, []
    monkeypatch.setattr(
        Experiment, "_create_in_java", lambda self: calls.append(self) or create_in_java(self)
    )
    experiment.run_with(lambda run_job, indices: [deepcopy(run_job)(index) for index in indices])
    assert len(calls) == 2, "one for the client and one for the worker"


def test_a_sample_that_lacks_a_rare_class_gives_no_verdict(sites):
    frame = sites.assign(sick=np.where(sites.site == "a", "yes", sites.sick))
    assert compare(frame, task="site", primary="a").verdict.startswith("No clear difference")


def test_a_constant_target_is_refused(sites):
    with pytest.raises(InputError, match="'remarks' has the same value in every"):
        compare(sites.assign(remarks="seen"), task="site", primary="a")


def test_every_form_of_tasks_gives_the_same_metrics(datasets):
    table = read_table(datasets / "logic.csv")
    first, *others = (rows.drop(columns="task") for _, rows in table.groupby("task"))
    expected = compare(table, task="task", primary="T0", **QUICK).to_frame()
    for result in (
        compare(first, others, **QUICK),
        compare(datasets / "logic-primary.arff", datasets / "logic-secondary.arff", **QUICK),
        compare(table[table.columns[::-1]], task="TASK", primary="t0", target="Class", **QUICK),
    ):
        pd.testing.assert_frame_equal(result.to_frame(), expected)


def test_numbers_are_classes_if_there_are_two_or_on_request(sites):
    def method(target, **options):
        frame = sites.assign(sick=target)
        return compare(frame, task="site", primary="a", **QUICK, **options).figures["method"]

    assert "2 classes" in method(np.arange(140) % 2)
    assert "numeric" in method(np.arange(140) % 2, classify=False)
    assert "numeric" in method(np.arange(140) % 3)
    assert "3 classes" in method(np.arange(140) % 3, classify=True)


def test_the_command_prints_text_or_json(sites, tmp_path, monkeypatch, capsys):
    def run_command(*arguments):
        assert main(list(arguments)) == 0
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    sites.assign(id=range(140)).to_csv(tmp_path / "s.csv", index=False)
    command = [
        "compare",
        "s.csv",
        "--task",
        "site",
        "--primary",
        "a",
        "--target",
        "sick",
        "--ignore",
        "id",
        "--folds",
        "3",
    ]
    figures = json.loads(run_command(*command, "--json"))
    assert figures["arms"]["single-task"]["error"]["p_value"] is None
    assert figures["verdict"] == compare(sites, task="site", primary="a", folds=3, jobs=1).verdict
    assert (
        figures["run"]["data"][0]["sha256"] == sha256((tmp_path / "s.csv").read_bytes()).hexdigest()
    )
    assert json.loads(run_command(*shlex.split(figures["run"]["command"])[1:], "--json")) == figures
    text = run_command(
        *command, "--learner", "paper", "--options", "-H 2 -N 9", "--predictions", "p.csv"
    )
    assert len(read_table(tmp_path / "p.csv")) == 3 * 20
    assert text.startswith("The paper's perceptron predicts 'sick'")
    assert "balanced accuracy" in text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"task": None, "primary": None}, "no other task"),
        ({"primary": None}, "Name the primary task"),
        ({"target": "ill"}, "no column 'ill'"),
        ({"folds": 21}, "too few for 21 folds"),
        ({"folds": 1}, "at least 2 folds"),
        ({"repeats": 0}, "repeats"),
        ({"options": "-L 0.1"}, "Illegal options: -L"),
        ({"options": "-T x.csv"}, "argument of its own"),
        ({"learner": "paper", "options": "-L 5"}, "learning rate"),
        ({"secondary": "absent.csv"}, "absent.csv"),
        ({"group": "who"}, "no group column 'who'"),
        ({"group": "site"}, "task column"),
        ({"time": "ward"}, "dates or numbers"),
        ({"time": "age", "repeats": 2}, "repeats must be 1"),
        ({"sizes": "many"}, "sizes must be"),
        ({"classify": False}, "holds labels"),
    ],
)
def test_bad_input_names_its_cause(sites, options, cause):
    with pytest.raises(InputError, match=cause):
        compare(sites, **{"task": "site", "primary": "a", **options})


def test_a_cluster_gives_the_local_results_though_a_worker_dies(sites, scheduler, kill_busy_worker):
    options = {"task": "site", "primary": "a", "folds": 3, "sizes": [5]}
    assert (
        compare(sites, **options, scheduler=scheduler).to_json()
        == compare(sites, **options).to_json()
    )
