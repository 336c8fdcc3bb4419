"""Time every feature beside its peer. With no part named, it runs them all."""

import argparse
import subprocess
import sys
from pathlib import Path

# Each part has a process of its own, because a JVM keeps its heap size and its compiled code.
PARTS = {
    "perceptron": "speed.perceptron",
    "bridge": "speed.bridge",
    "features": "speed.features",
    "scaling": "speed.scaling",
    "growth": "speed.growth",
    "reading": "speed.reading",
    "deployment": "speed.deployment",
    "evolution": "evolution",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS)
    parser.add_argument(
        "cases", nargs="*", help="for features and reading, the shapes; for evolution, its parts"
    )
    arguments = parser.parse_args()
    for part in [arguments.part] if arguments.part else PARTS:
        command = [sys.executable, "-W", "ignore", "-m", PARTS[part], *arguments.cases]
        subprocess.run(command, cwd=Path(__file__).parent, check=True)


if __name__ == "__main__":
    main()
