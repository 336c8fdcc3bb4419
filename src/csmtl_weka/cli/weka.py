"""Run a classifier on WEKA's own command line."""

import argparse
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from csmtl_weka._files import check_distinct

# The file options of WEKA's classifiers, clusterers, filters and converters.
_OUTPUT_OPTIONS = ("-d", "-o", "-threshold-file")
_INPUT_OPTIONS = ("-t", "-T", "-i", "-m", "-X", "-secondary-training", "-validation-set")


def configure(parser: argparse.ArgumentParser) -> None:
    # Stops argparse from parsing WEKA's options, which start with a dash.
    parser.prefix_chars = "\0"
    parser.add_argument("tokens", nargs=argparse.REMAINDER)


def run(arguments: argparse.Namespace) -> int:
    from csmtl_weka._bridge.launch import LEARNERS, ROOT, run_java

    tokens = ["-h" if token == "--help" else token for token in arguments.tokens] or ["-h"]
    name, *options = ["paper", *tokens] if tokens[0].startswith("-") else tokens
    if options == ["-h"]:
        print("usage: csmtl weka [paper | auto | any WEKA class] OPTION ...", flush=True)
    simple_name = name.rpartition(".")[2]
    if (class_name := LEARNERS.get(simple_name, simple_name)) in LEARNERS.values():
        return run_java("-Dweka.packageManager.loadPackages=false", ROOT + class_name, *options)
    # Other classes write their own files, so only this check applies to them.
    check_distinct(_find_files(options, _OUTPUT_OPTIONS), _find_files(options, _INPUT_OPTIONS))
    return run_java("weka.Run", name, *options)


def _find_files(tokens: list[str], options: tuple[str, ...]) -> Iterator[str]:
    """Yield each value of `options` that is an existing file: some classes use them as switches."""
    return (value for name, value in pairwise(tokens) if name in options and Path(value).is_file())
