"""Rows of one subject never lie on both sides of a fold."""

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

from csmtl_weka import CSMTLClassifier, InputError, PrimaryKFold, compare, load
from csmtl_weka.cli import main

QUICK = {"learner": "paper", "options": "-N 1", "folds": 3, "jobs": 1}


def create_noise(row_count, seed=0, decimals=3):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(row_count, 4)).round(decimals), columns=list("abcd"))
    return frame.assign(y=rng.choice(["no", "yes"], row_count))


def stack_tasks(**frames):
    return pd.concat(frames, names=["task"]).reset_index("task").reset_index(drop=True)


def create_visits(**baseline):
    """Sixty subjects with four visits each, in random order, and each row's subject."""
    rng = np.random.default_rng(0)
    subjects = rng.permutation(np.repeat(np.arange(60), 4))
    columns = {name: np.asarray(values)[subjects] for name, values in baseline.items()}
    frame = pd.DataFrame({"task": np.where(subjects < 20, "mine", "other"), **columns})
    frame["laboratory"] = rng.normal(size=len(frame)).round(2)
    return frame.assign(y=rng.choice(["no", "yes"], 60)[subjects]), subjects


def find_grouping(frame, **options):
    result = compare(frame, **{"task": "task", "primary": "mine", **QUICK, **options})
    return next((note for note in result.figures["notes"] if "grouped" in note), "")


@pytest.mark.parametrize(
    ("transform", "reason"),
    [
        (lambda rows: rows, "equal inputs"),
        (lambda rows: rows.astype(dict.fromkeys("abcd", "float32")), "equal inputs"),
        (lambda rows: rows.round(2), "equal up to rounding"),
        (lambda rows: rows.round({"a": 1}), "equal up to rounding"),
        (lambda rows: rows.assign(y=rows.y.to_numpy()[::-1]), "equal inputs"),
    ],
)
def test_copies_in_another_task_are_grouped(transform, reason):
    mine = create_noise(30)
    frame = stack_tasks(mine=mine, copies=transform(mine), other=create_noise(40, 1))
    note = find_grouping(frame)
    assert note.startswith("60 rows were grouped into 30 subjects") and reason in note


@pytest.mark.parametrize(
    "transform",
    [
        lambda inputs: inputs + np.random.default_rng(0).normal(0, 0.01, inputs.shape),
        lambda inputs: np.trunc(100 * inputs) / 100,
        lambda inputs: inputs.map(lambda value: float(f"{value:.2g}")),
        lambda inputs: inputs.mask(np.arange(len(inputs))[:, None] % 4 == np.arange(4)),
    ],
    ids=["noise", "truncation", "significant digits", "missing values"],
)
def test_inexact_copies_are_grouped(transform):
    mine = create_noise(30, decimals=6)
    copies = transform(mine.drop(columns="y")).assign(y=mine.y)
    note = find_grouping(stack_tasks(mine=mine, copies=copies, other=create_noise(40, 1)))
    assert 29 <= int(note.split()[5]) <= 36


def test_answers_that_differ_in_a_few_of_many_columns_are_grouped():
    rng = np.random.default_rng(0)
    answers = pd.DataFrame(rng.integers(5, size=(60, 24))).add_prefix("q")
    changed = answers.assign(q0=(answers.q0 + 1) % 5, q1=rng.integers(5, size=60))
    frame = stack_tasks(mine=answers[:40], other=changed).assign(y=rng.normal(size=100))
    assert find_grouping(frame).startswith("80 rows were grouped into 40 subjects")


def test_copies_give_no_gain_on_noise_unless_the_group_is_none():
    mine = create_noise(40)
    frame = stack_tasks(mine=mine, copy=mine, second_copy=mine)
    grouped = compare(frame, task="task", primary="mine", folds=4)
    assert not grouped.verdict.startswith("Transfer helps")
    assert grouped.metrics.loc["error", "csMTL"] > 0.3
    leaking = compare(frame, task="task", primary="mine", folds=4, group="none")
    assert leaking.metrics.loc["error", "csMTL"] < 0.2


RNG = np.random.default_rng(1)
AGES, SEXES = RNG.uniform(30, 80, 60), RNG.choice(["f", "m"], 60)


@pytest.mark.parametrize(
    ("baseline", "options"),
    [
        ({"patient_id": range(60)}, {}),
        ({"SubjectID": range(60)}, {"ignore": ["SubjectID"]}),
        ({"code": [f"c{index}" for index in range(60)]}, {}),
        ({"code": [f"c{index}" for index in range(60)]}, {"ignore": "code"}),
        ({"number": range(60), "sex": SEXES}, {"ignore": ["number"]}),
        ({"number": range(60)}, {"group": "number"}),
        ({"age": AGES, "sex": SEXES}, {}),
        ({"age": AGES.round(), "height": RNG.integers(150, 195, 60), "sex": SEXES}, {}),
    ],
)
@pytest.mark.filterwarnings("ignore:Left out column")
def test_visits_stay_in_one_fold(baseline, options):
    frame, subjects = create_visits(**baseline)
    predictions = compare(frame, task="task", primary="mine", **QUICK, **options).predictions
    assert predictions.groupby(subjects[predictions["row"]])["fold"].nunique().max() == 1
    assert predictions["subject"].nunique() >= 18


def create_independent_tables():
    rng = np.random.default_rng(0)
    factorial = pd.DataFrame(itertools.product("abcd", [0.25, 0.5, 1.5], range(23)))
    factorial = factorial.assign(charge=rng.normal(size=23)[factorial[2]])
    profiles = pd.DataFrame({name: rng.permutation([-1, 1] * 10) for name in "abcdefghijkl"})
    celsius = rng.normal(15, 3, 300).round(1)
    derived = pd.DataFrame({"c": celsius, "f": 1.8 * celsius + 32, "x": rng.random(300)})
    yield stack_tasks(mine=factorial, second=factorial, third=factorial)
    yield stack_tasks(mine=profiles, **{f"buyer{index}": profiles for index in range(9)})
    yield stack_tasks(mine=derived[:100], other=derived[100:])
    yield stack_tasks(mine=create_noise(100, 0, 0), other=create_noise(300, 1, 0))
    yield stack_tasks(mine=create_noise(100, 0, 3), other=create_noise(300, 1, 1))


@pytest.mark.parametrize("frame", list(create_independent_tables()))
def test_designed_grids_and_chance_matches_are_not_grouped(frame):
    targets = np.random.default_rng(0).normal(size=len(frame))
    assert find_grouping(frame.assign(y=targets)) == ""


def test_training_rows_of_a_tested_subject_are_left_out():
    frame, subjects = create_visits(patient=range(60))
    is_test = (subjects < 5) & ~pd.Series(subjects).duplicated()
    options = {"task": "task", "primary": "mine", "ignore": "patient", **QUICK, "folds": None}
    result = compare(frame[~is_test], test=frame[is_test], **options)
    assert "trained on 60 of its rows, and tested on 5 rows" in result.figures["method"]
    with pytest.raises(InputError, match=r"left to train on.*group to none"):
        compare(frame, test=frame, **options)


def test_a_last_group_or_time_column_is_not_the_target():
    frame, subjects = create_visits()
    frame = frame.assign(who=subjects, day=pd.date_range("2020-01-01", periods=len(frame)))
    options = {"task": "task", "primary": "mine", "time": "day", **QUICK}
    result = compare(frame, group="none", ignore=["day", "who"], **options)
    assert (result.figures["target"], result.figures["inputs"]) == ("y", ["laboratory"])
    assert list(result.predictions["row"].unique()) == list(np.flatnonzero(subjects < 20)[40:])
    assert "secondary rows too late to train" in " ".join(result.figures["notes"])
    assert compare(frame, group="who", **options).figures["inputs"] == ["day", "laboratory"]


def test_training_validates_on_the_same_subjects(tmp_path, monkeypatch):
    """Validation folds that split a subject reward memorizing it, and so give confident noise."""
    monkeypatch.chdir(tmp_path)
    frame, subjects = create_visits(age=AGES, weight=AGES[::-1] + SEXES.argsort())
    frame.assign(who=subjects).to_csv("visits.csv", index=False)
    new_subjects = frame.drop(columns="y").assign(age=frame.age[::-1].to_numpy())
    deviations = {}
    for group in ("who", "", "none"):
        command = "train visits.csv --task task --primary mine --target y -o m.model --ignore who"
        assert main([*command.split(), "--group", group]) == 0
        deviations[group] = load("m.model").predict_proba(new_subjects)[:, 0].std()
    assert deviations["who"] == deviations[""] < 0.75 * deviations["none"]


def test_primary_k_fold_honours_groups():
    frame, subjects = create_visits(age=AGES)
    groups = subjects % 20
    splitter = PrimaryKFold("task", "mine", n_splits=4)
    splits = list(splitter.split(frame, frame.y, groups))
    assert sorted(np.concatenate([test for _, test in splits])) == [*np.flatnonzero(subjects < 20)]
    for training, test in splits:
        assert list(training) == list(np.flatnonzero(~np.isin(groups, groups[test])))
    model = CSMTLClassifier(task_column="task", primary="mine")
    X = frame.drop(columns="y")
    assert cross_val_score(model, X, frame.y, groups=subjects, cv=splitter).mean() < 0.75
    with pytest.raises(InputError, match="2 groups, too few for 4 folds"):
        next(splitter.split(frame, groups=subjects % 2))
