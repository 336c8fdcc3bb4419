"""Imports point one way."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
JAVA = ROOT / "java/MultilayerPerceptronCS/src/main/java/weka/classifiers/functions"
PYTHON = ROOT / "src/csmtl_weka"

# A layer may import those before it.
LAYERS = "math core preprocessing ensemble perceptron data model persistence command".split()
LAYERS += "classifiers evaluation bridge ui".split()
LEARNER_LAYERS = LAYERS[: LAYERS.index("data")]


def get_java_layer(parts):
    return parts[1] if parts[0] == "csmtl" else "classifiers"


def test_java_imports_only_lower_layers():
    files = list(JAVA.rglob("*.java"))
    assert files
    for path in files:
        layer = get_java_layer(path.relative_to(JAVA).parts)
        for name in re.findall(r"^import (?:static )?([\w.]+)", path.read_text("utf-8"), re.M):
            if ours := re.match(r"weka\.classifiers\.functions\.(.*)", name):
                other = get_java_layer(ours[1].split("."))
                assert LAYERS.index(other) <= LAYERS.index(layer), (path, name)
            else:
                assert layer not in LEARNER_LAYERS or name.startswith(
                    ("java.", "com.sun.management.", "weka.core.Statistics")
                ), (path, name)
                assert layer == "ui" or not name.startswith(("javax.swing", "java.awt")), path


def test_data_flows_one_way():
    stages = ["io", "schema", "tasks"]
    for index, stage in enumerate(stages):
        files = list((JAVA / "csmtl/data" / stage).glob("*.java"))
        assert files
        for path in files:
            imported = re.findall(r"^import .*csmtl\.data\.(\w+)", path.read_text("utf-8"), re.M)
            assert set(imported) <= set(stages[: index + 1]), path


def list_python_imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_python_imports_only_lower_layers():
    lowest = {"errors", "_csv_text", "_files", "_json", "_progress"}
    allowed = {"_bridge": lowest | {"_frames", "tables"}, "tables": lowest}
    allowed["_frames"] = lowest | {"tables"}
    allowed["deployment"] = lowest | {"tables"}
    allowed["evolution"] = lowest | {"_frames", "_jobs", "tables"}
    files = list(PYTHON.rglob("*.py"))
    assert files
    for path in files:
        layer = Path(path.relative_to(PYTHON).parts[0]).stem
        for package, other, *_ in (f"{name}.".split(".") for name in list_python_imports(path)):
            assert package not in ("jpype", "weka") or layer == "_bridge", path
            if package == "csmtl_weka" and other != layer:
                assert other != "cli" or layer == "__main__", path
                assert other in allowed.get(layer, {other}), (path, other)
