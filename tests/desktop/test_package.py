"""The zip, installed by WEKA's package manager, in each of WEKA's applications."""

import re

import arff
import pytest

NAMES = ["MultilayerPerceptronCS", "MultilayerPerceptronCSAuto"]
CASES = [f"{name} {target}" for name in NAMES for target in ("nominal", "numeric")]


@pytest.mark.parametrize(("version", "upgrade"), [("weka_38", True), ("weka_39", False)])
def test_the_installed_package(request, new_desktop, package, old_package, version, upgrade):
    desktop, weka = new_desktop(), request.getfixturevalue(version)
    if upgrade:
        desktop.install_package(weka, old_package)
        assert list(desktop.home.rglob("old.jar"))
    desktop.install_package(weka, package)
    assert not list(desktop.home.rglob("old.jar"))

    # One test for all of these, since parallel workers would each repeat a shared scenario.
    recorded = desktop.run_scenario(weka)
    assert_classifiers_and_tab_are_listed(recorded)
    assert_explorer_and_simple_cli_agree(recorded)
    assert_window_is_replayed_on_all_folds(recorded)
    assert_errors_name_the_file(recorded)
    assert "'patient' has its own label in nearly every row" in recorded["identifier error"]
    assert_experimenter_records_measures(recorded)
    assert_knowledge_flow_agrees_with_explorer(recorded)
    assert_saved_model_needs_no_data_file(recorded)


def extract_fold_table(text):
    return text[text.index("=== Per-fold") : text.index("Total Number of Instances")]


def assert_classifiers_and_tab_are_listed(recorded):
    for name in NAMES:
        assert recorded["classifiers"].split().count(f"functions.{name}") == 1
    assert recorded["tabs"].splitlines().count("Transfer") == 1
    assert re.search(r": Brier score \d\.\d+ with csMTL against", recorded["verdict"])


def assert_explorer_and_simple_cli_agree(recorded):
    for case in CASES:
        table = extract_fold_table(recorded[f"explorer {case}"])
        assert "2 tasks" in recorded[f"explorer {case}"]
        assert re.findall(r"^(\d) +4 ", table, re.MULTILINE) == ["1", "2", "3"]
        assert ("RMSE" if "numeric" in case else "accuracy") in table
        assert extract_fold_table(recorded[f"shell {case}"]) == table


def assert_window_is_replayed_on_all_folds(recorded):
    assert extract_fold_table(recorded["window"]) == extract_fold_table(
        recorded[f"explorer {NAMES[0]} numeric"]
    )


def assert_errors_name_the_file(recorded):
    assert "C:\\new data\\absent.arff: there is no such file" in recorded["error"]
    assert "absent.arff: there is no such file" in recorded["shell error"]


def assert_experimenter_records_measures(recorded):
    for case in CASES:
        results = arff.loads(recorded[f"experimenter {case}"])
        names = [name for name, _ in results["attributes"]]
        for measure, value in {"NumTasks": 2, "PrimaryRows": 6, "SecondaryRows": 30}.items():
            column = names.index(f"measure{measure}")
            # Two folds of ours, then two of ZeroR.
            assert [row[column] for row in results["data"]] == [value, value, None, None]


def assert_knowledge_flow_agrees_with_explorer(recorded):
    for case in CASES:
        error = re.search(r"Root mean squared error +\S+", recorded[f"explorer {case}"])[0]
        assert error in recorded[f"flow {case}"]
    assert (
        recorded["flow window"].split("\n", 5)[5]
        == recorded[f"flow {NAMES[0]} numeric"].split("\n", 5)[5]
    )


def assert_saved_model_needs_no_data_file(recorded):
    for name in NAMES:
        assert "2 tasks" in recorded[f"loaded {name} nominal"]
        assert recorded[f"loaded {name} nominal"] == recorded[f"built {name} nominal"]
