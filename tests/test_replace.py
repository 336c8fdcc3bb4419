"""Refitting one task of a model from new rows."""

import numpy as np
import pandas as pd
import pytest

from csmtl_weka import CSMTLClassifier, CSMTLRegressor, InputError, load, read_table
from csmtl_weka.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::csmtl_weka.DataWarning")


@pytest.mark.parametrize(
    ("estimator", "target"), [(CSMTLClassifier, "sick"), (CSMTLRegressor, "age")]
)
def test_replacing_equals_adding_afresh(sites, estimator, target):
    X, y, is_new = sites.drop(columns=target), sites[target], sites.site == "c"
    base = estimator("site").fit(X[~is_new], y[~is_new])
    early = base.with_task(X[is_new][:8], y[is_new][:8])
    replaced = early.with_task(X[is_new], y[is_new], replace=True)
    afresh = base.with_task(X[is_new], y[is_new])
    assert replaced.export() == afresh.export() != early.export()
    assert replaced.describe() == afresh.describe()


def test_the_other_tasks_predict_as_before(sites):
    X, y, is_b = sites.drop(columns="sick"), sites.sick, sites.site == "b"
    model = CSMTLClassifier("site", "a").fit(X, y)
    flipped = y[is_b].map({"yes": "no", "no": "yes"})
    replaced = model.with_task(X[is_b].drop(columns="site"), flipped, name="b", replace=True)
    assert (replaced.primary_, replaced.tasks_) == ("b", model.tasks_)
    assert replaced.score(X[is_b], flipped) > 0.85 > 0.15 > model.score(X[is_b], flipped)
    np.testing.assert_array_equal(replaced.predict_proba(X[~is_b]), model.predict_proba(X[~is_b]))
    with pytest.raises(InputError, match=r"already has the task 'b'.*replace=True"):
        model.with_task(X[is_b], flipped)
    with pytest.raises(InputError, match="no task 'd' to replace"):
        model.with_task(X[is_b].assign(site="d"), flipped, replace=True)
    with pytest.raises(InputError, match="no column 'site'"):
        model.with_task(X[is_b].drop(columns="site"), flipped, replace=True)


def test_csmtl_and_weka_replace_a_task_with_context_columns(csmtl, datasets, tmp_path, capsys):
    primary, secondary, more = (
        str(datasets / f"band-{part}.arff") for part in ("primary", "secondary", "validation")
    )
    base, output = str(tmp_path / "base.model"), str(tmp_path / "new.model")
    assert main(["train", primary, "-T", secondary, "-o", base]) == 0
    assert main(["train", primary, "--replace", "-o", output]) != 0
    assert "--replace needs --add-to" in capsys.readouterr().err
    assert main(["train", primary, "--add-to", base, "--replace", "-o", output]) == 0
    csmtl("weka", "auto", "-t", primary, "-base-model", base, "-replace", "-no-cv", "-d", "w.model")
    rows = pd.concat([read_table(secondary), read_table(more)])
    before, after = load(base).predict_proba(rows), load(output).predict_proba(rows)
    np.testing.assert_array_equal(load(tmp_path / "w.model").predict_proba(rows), after)
    is_changed = (before != after).any(axis=1)
    secondary_count = len(read_table(secondary))
    assert not is_changed[:secondary_count].any() and is_changed[secondary_count:].any()
