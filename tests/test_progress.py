"""Long work shows progress on a terminal, and nowhere else."""

import io
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from csmtl_weka import CSMTLClassifier, MLPCSClassifier, _progress
from csmtl_weka._bridge import jvm


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def no_delay(monkeypatch):
    monkeypatch.setattr(_progress, "_DELAY_SECONDS", 0)
    monkeypatch.setattr(jvm, "_POLL_MILLISECONDS", 1)


def capture_stderr(stream, action):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stderr", stream)
        action()
    return stream.getvalue()


def fit_perceptron(sites, epochs):
    MLPCSClassifier("site", "a", epochs=epochs).fit(sites.drop(columns="sick"), sites.sick)


def test_a_long_fit_counts_its_epochs_and_erases_the_bar(sites, no_delay):
    output = capture_stderr(Terminal(), lambda: fit_perceptron(sites, 30_000))
    counts = list(map(int, re.findall(r"Training epochs \|.*?\| (\d+)/30000", output)))
    assert counts == sorted(counts) and counts[-1] > 0
    assert re.search(r"\r +\r$", output) and "\n" not in output


def test_a_pipe_gets_no_progress(sites, no_delay):
    assert capture_stderr(io.StringIO(), lambda: fit_perceptron(sites, 2000)) == ""


def test_a_worker_thread_shows_no_progress(sites, no_delay):
    with ThreadPoolExecutor(1) as pool:
        output = capture_stderr(
            Terminal(), lambda: pool.submit(fit_perceptron, sites, 2000).result()
        )
    assert output == ""


def test_short_work_shows_no_progress():
    with _progress.ProgressBar() as bar:
        assert capture_stderr(Terminal(), lambda: list(bar.track_items("Stage", "abc"))) == ""


def test_an_explanation_names_its_stages(sites, no_delay, monkeypatch):
    X, y = sites.drop(columns="sick"), sites.sick
    model, stages = CSMTLClassifier("site", "a").fit(X, y), []
    monkeypatch.setattr(
        _progress.ProgressBar, "show_stage", lambda _, name, *counts: stages.append(name)
    )
    model.explain(X, y)
    assert list(dict.fromkeys(stages)) == [
        "Predicting other tasks",
        "Testing inputs",
        "Computing curves",
    ]
