import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from csmtl_weka._bridge import launch
from csmtl_weka.tables import write_arff

PROJECT = Path(__file__).parents[2] / "java" / "MultilayerPerceptronCS"

# A stub of the 2012 package: the same names, with a class that is easy to distinguish.
OLD_CLASS = """package weka.classifiers.functions;
public class MultilayerPerceptronCS extends weka.classifiers.rules.ZeroR {}
"""
OLD_DESCRIPTION = """PackageName=multilayerPerceptronCS
Version=1.0.2
Depends=weka (>=3.7.1)
PackageURL=old.zip
"""


def _join_classpath(paths):
    return os.pathsep.join(map(str, paths))


def _find_tool(name, path=None):
    return shutil.which(name, path=path) or pytest.skip(f"{name} is not installed")


def _compile_java(classes, *sources):
    javac = _find_tool("javac", launch.find_java_executable().parent)
    command = [
        javac,
        "-nowarn",
        "-cp",
        _join_classpath(launch.get_classpath()),
        "-d",
        classes,
        *sources,
    ]
    subprocess.run(command, check=True)


class DesktopEnvironment:
    """A working directory with small data sets, an isolated WEKA home and an X display."""

    def __init__(self, directory, display, scenario_classes):
        self.directory, self.home, self._scenario_classes = (
            directory,
            directory / "weka home",
            scenario_classes,
        )
        self.environment = {**os.environ, "DISPLAY": display, "WEKA_HOME": str(self.home)}
        (directory / "related tasks").mkdir()
        rng = np.random.default_rng(0)
        for parent, row_count in ((directory, 12), (directory / "related tasks", 30)):
            frame = pd.DataFrame(rng.random((row_count, 2)), columns=["a", "b"])
            difference = frame["a"] - frame["b"]
            write_arff(frame.assign(y=difference), parent / "numeric.arff")
            write_arff(
                frame.assign(y=np.where(difference > 0, "yes", "no")), parent / "nominal.arff"
            )
        patients = frame.assign(patient=[f"P{row}" for row in frame.index], y=difference)
        patients.to_csv(directory / "patients.csv", index=False)

    def run_java(self, jars, *arguments):
        # Start-up dominates the run time, so use only the C1 compiler.
        flags = [*launch.FLAGS, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
        command = [launch.find_java_executable(), *flags, "-cp", _join_classpath(jars), *arguments]
        process = subprocess.run(
            command,
            cwd=self.directory,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=400,
        )
        assert process.returncode == 0, process.stdout + process.stderr
        return process.stdout

    def install_package(self, jars, archive):
        self.run_java(jars, "weka.core.WekaPackageManager", "-offline", "-install-package", archive)

    def run_scenario(self, jars, *arguments):
        """Run ExplorerScenario.java, and return its recorded output."""
        self.run_java(
            [self._scenario_classes, *jars],
            "weka.classifiers.functions.csmtl.ui.ExplorerScenario",
            *arguments,
        )
        return {file.name: file.read_text() for file in (self.directory / "recorded").iterdir()}


@pytest.fixture(scope="session")
def new_desktop(tmp_path_factory):
    command = [_find_tool("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    scenario_classes = tmp_path_factory.mktemp("scenario")
    sources = PROJECT / "src/test/java/weka/classifiers/functions/csmtl/ui"
    _compile_java(scenario_classes, sources / "SwingDriver.java", sources / "ExplorerScenario.java")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        display = ":" + server.stdout.readline().strip()
        yield lambda: DesktopEnvironment(
            tmp_path_factory.mktemp("desktop"), display, scenario_classes
        )
        server.terminate()


@pytest.fixture(scope="session")
def package():
    archive = PROJECT / "target" / "multilayerPerceptronCS.zip"
    return archive if archive.exists() else pytest.skip("the zip is not built: run mvn package")


@pytest.fixture(scope="session")
def old_package(tmp_path_factory):
    directory = tmp_path_factory.mktemp("old")
    source = directory / "MultilayerPerceptronCS.java"
    source.write_text(OLD_CLASS)
    _compile_java(directory / "classes", source)
    jar = shutil.make_archive(directory / "package" / "old", "zip", directory / "classes")
    Path(jar).rename(directory / "package" / "old.jar")
    (directory / "package" / "Description.props").write_text(OLD_DESCRIPTION)
    return shutil.make_archive(directory / "old", "zip", directory / "package")


@pytest.fixture(scope="session")
def weka_39():
    """The jars of the WEKA that Python uses, without the package's."""
    return launch.get_classpath()[1:]


@pytest.fixture(scope="session")
def weka_38(tmp_path_factory):
    """The jars of the WEKA that Maven builds against."""
    listing = tmp_path_factory.mktemp("maven") / "classpath"
    options = ["-DincludeScope=provided", f"-Dmdep.outputFile={listing}"]
    command = [_find_tool("mvn"), "-B", "-q", "dependency:build-classpath", *options]
    subprocess.run(command, cwd=PROJECT, check=True)
    return [jar for jar in listing.read_text().split(os.pathsep) if jar.endswith(".jar")]
