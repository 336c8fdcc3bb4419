"""`csmtl explorer`, and what happens with no screen."""

from pathlib import Path

import pytest

from csmtl_weka._bridge import launch

BAND = Path(__file__).parents[2] / "datasets" / "band-primary.arff"


def test_it_overrides_the_old_package_and_leaves_it_alone(new_desktop, weka_39, old_package):
    desktop = new_desktop()
    desktop.install_package(weka_39, old_package)

    def read_installed_files():
        return {file: file.read_bytes() for file in desktop.home.glob("packages/*/*")}

    before = read_installed_files()
    recorded = desktop.run_scenario(launch.get_classpath(), "launcher")
    assert "2 tasks" in recorded["explorer"] and "Per-fold statistics" in recorded["explorer"]
    assert recorded["classifiers"].count("functions.MultilayerPerceptronCS") == 2
    assert recorded["tabs"].count("Transfer") == 1
    assert before and read_installed_files() == before


def test_a_missing_file_is_refused_before_a_window_opens(csmtl, new_desktop, monkeypatch):
    environment = new_desktop().environment
    for name in ("DISPLAY", "WEKA_HOME"):
        monkeypatch.setenv(name, environment[name])
    assert (
        "absent.csv: there is no such file" in csmtl("explorer", "absent.csv", check=False).stderr
    )


@pytest.mark.parametrize(
    "command", [["explorer"], ["weka", "MultilayerPerceptronCS", "-G", "-t", BAND]]
)
def test_no_display_is_a_clear_error(csmtl, monkeypatch, tmp_path, command):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-Djava.awt.headless=true")
    monkeypatch.setenv("WEKA_HOME", str(tmp_path))
    assert "needs a display" in csmtl(*command, check=False).stderr
