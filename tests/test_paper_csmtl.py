import runpy
from pathlib import Path
from urllib.error import URLError

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from scipy import stats

from csmtl_weka import MLPCSClassifier, compare, datasets
from csmtl_weka.cli import main
from csmtl_weka.paper import csmtl
from csmtl_weka.paper import csmtl_published as paper
from csmtl_weka.paper.csmtl_report import get_fold_sizes

BAND, COVERTYPE = paper.TABLE_1[-2:]


@pytest.fixture(autouse=True)
def uci_file(tmp_path, monkeypatch):
    """A file in the form of UCI's, on a machine with no network."""

    def raise_url_error(**_):
        raise URLError("no network")

    monkeypatch.setattr("sklearn.datasets.fetch_covtype", raise_url_error)
    table = np.random.default_rng(0).integers(100, size=(3000, 55))
    table[:, 54] = table[:, 0] % 6 + 1
    np.savetxt(tmp_path / "covtype.data", table, "%d", ",")
    return tmp_path / "covtype.data"


@pytest.fixture(scope="module")
def ablation():
    return runpy.run_path(Path(__file__).parents[1] / "benchmarks" / "ablation.py")


@pytest.mark.parametrize("case", paper.TABLE_1, ids=lambda case: case.name)
def test_a_fold_has_the_rows_of_table_1(case, uci_file):
    data = case.draw_rows(0, datasets.load_covertype(uci_file))
    assert data.shape[1] == case.domain.inputs + 2
    sizes = [case.rows] + [case.domain.secondary] * (case.domain.tasks - 1)
    assert list(data["task"].value_counts(sort=False)) == sizes
    fold = data.iloc[case.test :]
    model = MLPCSClassifier("task", "T0", epochs=1, validation_percent=paper.VALIDATION_PERCENT)
    measures = model.fit(fold.drop(columns="class"), fold["class"]).model_.get_measures()
    assert measures["measureValidationRows"] == get_fold_sizes(case, case.test)[1]
    assert case.validation - measures["measureValidationRows"] in (0, 1)
    assert measures["measureDuplicatedPrimaryRows"] == case.domain.secondary


def test_a_quick_run_gives_the_metrics_of_compare(tmp_path, uci_file, capsys, monkeypatch):
    monkeypatch.setattr(csmtl, "_QUICK_CASES", (BAND, COVERTYPE))
    monkeypatch.setattr(csmtl, "_QUICK_FOLDS", 2)
    output_directory = tmp_path / "out"
    options = [
        "--quick",
        "--covertype",
        str(uci_file),
        "--jobs",
        "1",
        "--seed",
        "3",
        "-o",
        str(output_directory),
    ]
    assert main(["paper", "csmtl", *options]) == 0
    text = (output_directory / "csmtl.md").read_text()
    assert text in capsys.readouterr().out and "only a trial" in text and "left out" not in text
    assert imread(output_directory / "csmtl-figure-3.png").std() > 0.1

    folds = (
        pd.read_csv(output_directory / "csmtl-folds.csv")
        .set_index(["domain", "learner"])
        .sort_index()
    )
    settings = "-H 30,1 -L 0.001 -M 0.9 -V 30 -N 1000 -E 1000"
    experiment_options = {"task": "task", "primary": "T0", "folds": 2, "seed": 3, "jobs": 1}
    for learner, options in ("auto", ""), ("paper", settings):
        result = compare(
            BAND.draw_rows(3), learner=learner, options=options, **experiment_options
        ).to_frame()
        assert list(folds.loc[("Band", learner), "log loss"]) == pytest.approx(result["log loss"])
    errors = result["error"].to_numpy().reshape(2, -1)
    accuracies = [f"{100 - 100 * arm.mean():.1f}" for arm in errors]
    line = next(line for line in text.splitlines() if "0.716" in line)
    assert line.replace("|", " ").split()[:3] == ["Band", *accuracies]
    assert len(folds.loc["Covertype"]) == 8


def test_without_covertype_the_other_rows_still_run(tmp_path, capsys, monkeypatch):
    for name, value in ("TABLE_1", (BAND, COVERTYPE)), ("FOLDS", 3), ("EPOCHS", 3000):
        monkeypatch.setattr(paper, name, value)
    text = csmtl.reproduce(tmp_path, jobs=1)
    for message in text, capsys.readouterr().err:
        assert (
            "Covertype is left out" in message
            and "--covertype" in message
            and "no network" in message
        )
    folds = pd.read_csv(tmp_path / "csmtl-folds.csv").query("learner == 'paper'")
    assert set(folds["domain"]) == {"Band"}
    single_task_errors, transfer_errors = folds["error"].to_numpy().reshape(2, -1)
    assert (
        f"{stats.ttest_ind(single_task_errors, transfer_errors).pvalue:.3f} |"
        in text.splitlines()[-1]
    )


def test_a_wrong_covertype_file_is_refused_before_the_work(tmp_path, capsys):
    datasets.band().to_csv(tmp_path / "band.csv", index=False)
    for name, message in ("band.csv", "not Covertype"), ("absent.csv", "absent.csv"):
        options = ["--covertype", str(tmp_path / name), "-o", str(tmp_path / "out")]
        assert main(["paper", "csmtl", *options]) == 1
        assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_ablations_network_follows_its_gradient(ablation):
    network = ablation["Network"]((4, 3), offsets=True, penalty=2)
    rng = np.random.default_rng(0)
    weights = [rng.normal(size=w.shape) for w in network.start(2, 3, rng)]
    X, tasks = rng.normal(size=(1, 9, 2)), np.eye(3)[None, np.arange(9) % 3]
    y = rng.integers(2, size=(1, 9))

    def compute_loss(weights):
        *layers, output, offsets = weights
        p = network.forward(weights, X, tasks)[-1]
        penalty = 0.01 * (output**2).sum() + 0.05 * (offsets**2).sum()
        penalty += sum((0.01 * w**2 + 0.3 * abs(w))[:, :-1].sum() for w in layers)
        return -np.log(np.where(y, p, 1 - p)).mean() + 2 * penalty / 50

    for index, gradient in enumerate(network.gradients(weights, X, tasks, y, 50)):
        step = 1e-7 * rng.normal(size=gradient.shape)
        perturbed_weights = [w + step if i == index else w for i, w in enumerate(weights)]
        assert compute_loss(perturbed_weights) - compute_loss(weights) == pytest.approx(
            (gradient * step).sum(), rel=1e-3
        )


@pytest.mark.parametrize("step", ["defaults", "output", "mtl", "auto"])
def test_each_kind_of_ablation_step_learns_the_secondary_tasks(ablation, step):
    errors = ablation["trial"]((step, BAND, 0), None)
    assert errors["secondary"] < 0.3 and errors["helped"] < 0.5
