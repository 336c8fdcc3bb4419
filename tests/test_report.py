import copy
import html
import io
import json
import math
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

from csmtl_weka import Comparison, compare, datasets
from csmtl_weka.cli import main

PRIMARY = "<script>document.title = 'ran'</script> $\\frac$ " + "W" * 80
SECONDARY = "</td><img src=x> Hôpital $x^$ &amp;"
QUICK = {"learner": "paper", "options": "-N 20", "jobs": 1}
COMMAND = ["compare", "all.csv", "--task", "task", "--primary", "T0", "--learner", "paper"]


@pytest.fixture(scope="module")
def two_tasks():
    data = datasets.band((16, 30)).rename(columns={"class": "</title><b>yes?"})
    data["task"] = data["task"].cat.rename_categories([PRIMARY, SECONDARY])
    design = {"folds": 4, "baselines": True, "sizes": [2, 5, 12]}
    return compare(data, task="task", primary=PRIMARY, **design, **QUICK)


@pytest.fixture(scope="module")
def many_tasks():
    rng = np.random.default_rng(0)
    task = np.repeat(range(139), [24] + [4] * 138)
    x = rng.normal(size=len(task))
    data = pd.DataFrame({"task": task, "x": x, "price": 1e6 * x * np.cos(task)})
    return compare(data, task="task", primary=0, repeats=3, sizes=[1, 2, 3, 20], **QUICK)


@pytest.fixture(scope="module")
def undefined(two_tasks):
    """Figures that do not exist, as when a fold's rows have no weight."""
    figures = copy.deepcopy(two_tasks.figures)
    figures["tasks"]["relatedness"][1] = math.nan
    for arms in figures["arms"], figures["learning_curve"][1]["arms"]:
        for spread in arms["csMTL"].values():
            overall = dict.fromkeys(spread["overall"], math.nan)
            spread.update(dict.fromkeys(spread, math.nan), folds=[math.nan] * 4, overall=overall)
        for spread in arms["single-task"]["error"], arms["single-task"]["error"]["overall"]:
            spread.update(ci_low=math.nan, ci_high=math.nan)
    return Comparison(figures, two_tasks.text)


@pytest.fixture
def directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    datasets.band((12, 20)).to_csv("all.csv", index=False)
    return tmp_path


def read_report(result, directory):
    result.save_report(directory / "report.html")
    return (directory / "report.html").read_text(encoding="utf-8")


def parse_rows(page):
    """The words of each table row."""
    found = re.findall(r"<tr.*?</tr>", page, re.S)
    return [html.unescape(re.sub("<.*?>", " ", row)).split() for row in found]


def test_the_page_has_every_figure(many_tasks, tmp_path):
    page = read_report(many_tasks, tmp_path)
    table = parse_rows(page)
    assert many_tasks.figures["method"] in html.unescape(page)
    for (_, arm), row in many_tasks.summary.iterrows():
        expected = [arm, f"{row['mean']:.3f}", f"{row.ci_low:.3f}", "to", f"{row.ci_high:.3f}"]
        assert expected in [cells[:5] for cells in table]
    for (repeat, fold), arms in many_tasks.to_frame().groupby(["repeat", "fold"]):
        figures = [f"{value:.3f}" for value in arms["MAE"]]
        assert [f"{repeat}/{fold}", str(arms["rows"].iloc[0]), *figures] in table
    for name, task in many_tasks.tasks.iloc[1:].iterrows():
        expected = [name, "4", f"{task.relatedness:+z.2f}".replace("-", "\N{MINUS SIGN}")]
        assert expected in [cells[:3] for cells in table]
    assert ["R²", *(f"{value:.3f}" for value in many_tasks.metrics.loc["R2"])] in table
    assert many_tasks.recommendation in html.unescape(page)
    assert many_tasks.figures["run"]["data"][0]["sha256"] in page
    for size, arms in many_tasks.learning_curve.query("measure == 'RMSE' and rows > 0").groupby(
        "rows"
    ):
        assert [str(size), *(f"{x:.3f}" for x in arms["overall"])] in [
            [cells[0], *cells[1:6:4]] for cells in table
        ]


def test_a_tie_rounds_as_in_the_verdict(two_tasks):
    figures = copy.deepcopy(two_tasks.figures)
    figures["arms"]["csMTL"]["error"]["mean"] = 1 / 16
    assert ["csMTL", "0.063"] in [
        row[:2] for row in parse_rows(Comparison(figures, "")._repr_html_())
    ]


def test_missing_figures_are_dashes(undefined, tmp_path):
    page = read_report(undefined, tmp_path)
    assert ["csMTL", *["\N{EN DASH}"] * 3] in parse_rows(page)
    assert not re.search(r"\bnan", page, re.I)


def test_a_notebook_keeps_its_own_styles(two_tasks):
    fragment = two_tasks._repr_html_()
    assert "<html" not in fragment and "<script" not in fragment
    style = re.sub(
        r"/\*.*?\*/", "", re.search("<style>(.*)</style>", fragment, re.S)[1], flags=re.S
    )
    selectors = re.findall(r"([^{}]+)\{", style)
    assert all(re.match(r"\s*((div)?\.csmtl|@container)", selector) for selector in selectors)


# Measures each page in a frame of its own width, with everything unfolded.
MEASURE = """
onload = () => document.body.textContent = JSON.stringify(Array.from(frames, frame => {
  const page = frame.document, all = selector => [...page.querySelectorAll(selector)];
  all("details").forEach(details => details.open = true);
  const box = element => element.getBoundingClientRect();
  const within = (part, whole) => part.left >= whole.left - 7 && part.right <= whole.right + 7;
  return {
    text: page.body.innerText,
    foreign: all("script, img, link, [src], [href]").length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    dots: all(".csmtl-track .csmtl-dot").map(dot => {
      const track = box(dot.parentNode);
      return (box(dot).left + box(dot).width / 2 - track.left) / track.width;
    }),
    stray: all(".csmtl-chart i").filter(i => !within(box(i), box(i.parentNode))).length
      + all("svg text").filter(text => !within(box(text), box(page.body))).length,
  };
}));
"""


def test_the_page_in_a_browser(two_tasks, many_tasks, undefined, tmp_path):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("There is no chromium on PATH.")
    shown = [
        (result, width) for result in (two_tasks, many_tasks, undefined) for width in (360, 1000)
    ]
    frames = "".join(
        f'<iframe width="{width}" srcdoc="{html.escape(read_report(result, tmp_path))}"></iframe>'
        for result, width in shown
    )
    harness = tmp_path / "frames.html"
    harness.write_text(f'<meta charset="utf-8"><script>{MEASURE}</script>{frames}', "utf-8")
    flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom
        --disable-background-networking --disable-component-update"""
    command = [chromium, *flags.split(), "--host-resolver-rules=MAP * ~NOTFOUND"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    command += [f"--user-data-dir={tmp_path / 'profile'}", harness.as_uri()]
    dom = subprocess.run(command, capture_output=True, check=True, timeout=200).stdout.decode()
    pages = json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.S)[1]))
    for (result, _), page in zip(shown, pages, strict=True):
        assert (page["foreign"], page["overflow"], page["stray"]) == (0, 0, 0)
        assert page["text"].startswith(result.verdict.partition(":")[0])
        assert all(name in page["text"] for name in result.tasks.index)
        means = result.summary["mean"].loc[result.figures["measures"][0]].dropna().to_numpy()
        dots = np.array(page["dots"][: len(means)])
        assert dots / dots.max() == pytest.approx(means / means.max(), abs=0.01)


def test_the_plot_draws_the_figures_and_leaves_the_style(two_tasks, many_tasks, undefined):
    matplotlib.use("svg")
    with matplotlib.rc_context({"svg.fonttype": "none", "font.size": 9}):
        before = dict(matplotlib.rcParams)
        figures = [result.plot() for result in (two_tasks, many_tasks, undefined)]
        assert dict(matplotlib.rcParams) == before
        drawings = [io.StringIO() for _ in figures]
        for figure, drawing in zip(figures, drawings, strict=True):
            figure.savefig(drawing, format="svg")
    pyplot.close("all")
    assert "$x^$ &amp;amp;</text>" in drawings[0].getvalue()
    arms, tasks, curve = figures[1].axes
    means = [bars.lines[0].get_ydata()[0] for bars in arms.containers]
    assert means == list(many_tasks.summary.loc["RMSE", "mean"])
    ranked = sorted(many_tasks.tasks["relatedness"].iloc[1:], reverse=True)
    assert list(tasks.collections[-1].get_offsets()[:, 0]) == ranked
    expected = many_tasks.learning_curve.query("measure == 'RMSE' and arm == 'csMTL'")
    assert list(expected["rows"]) == [0, 1, 2, 3, 20]
    assert list(curve.containers[1].lines[0].get_ydata()) == list(expected["overall"])


def test_all_tasks_have_one_table_and_one_forest_plot(tmp_path):
    matplotlib.use("svg")
    data = datasets.band((16, 30))
    data["task"] = data["task"].cat.rename_categories([PRIMARY, SECONDARY])
    result = compare(data, task="task", all_tasks=True, folds=2, **QUICK)
    page = read_report(result, tmp_path)
    assert "<script" not in page and "<img" not in page
    for name, task in result.summary.iterrows():
        gain = f"{task.gain:+z,.0%}".replace("-", "\N{MINUS SIGN}")
        assert f"{name} {task.rows} {gain}" in " ".join(map(" ".join, parse_rows(page)))
    (axes,) = result.plot().axes
    pyplot.close("all")
    assert list(axes.collections[-1].get_offsets()[:, 0]) == list(result.summary["gain"])


def test_the_command_writes_the_page_without_matplotlib(directory):
    arguments = [*COMMAND, "--json", "--sizes", "4", "--report", "out.html"]
    code = (
        f"import sys; from csmtl_weka.cli import main; main({arguments});"
        "sys.exit('matplotlib' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    page = html.unescape(Path("out.html").read_text(encoding="utf-8"))
    assert json.loads(done.stdout)["method"] in page and "Learning curve" in page
    assert sorted(path.name for path in directory.iterdir()) == ["all.csv", "out.html"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--report", "."], "is a directory"),
        (["--report", "absent/out.html"], "no directory"),
        (["--report", "all.csv"], "End its name in .html"),
        (["--predictions", "./all.csv"], "overwrite the input"),
        (["--predictions", "other.csv", "--test", "other.csv"], "overwrite the input"),
        (["--predictions", "other.csv", "-T", "other.csv"], "overwrite the input"),
        (["--predictions", "other.csv", "-X", "other.csv"], "overwrite the input"),
    ],
)
def test_a_bad_path_is_refused_before_the_work(directory, capsys, arguments, message):
    shutil.copy("all.csv", "other.csv")
    assert main([*COMMAND, *arguments]) == 1
    printed = capsys.readouterr()
    assert message in printed.err and not printed.out
    assert Path("all.csv").read_text() == Path("other.csv").read_text()


def test_a_failed_write_loses_nothing(directory, capsys, monkeypatch):
    def fill_disk(path, text, **_):
        path.write_bytes(text[:100].encode())
        raise OSError("No space left on device")

    Path("out.html").write_text("old")
    monkeypatch.setattr(Path, "write_text", fill_disk)
    assert main([*COMMAND, "--report", "out.html"]) == 1
    printed = capsys.readouterr()
    assert "No space" in printed.err and "with csMTL against" in printed.out
    assert Path("out.html").read_text() == "old"
    assert sorted(path.name for path in directory.iterdir()) == ["all.csv", "out.html"]
