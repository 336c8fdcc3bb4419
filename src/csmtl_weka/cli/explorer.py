"""Open WEKA's Explorer, with the classifiers and the Transfer tab."""

import argparse

from csmtl_weka.cli._options import add_encoding_option


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="a data set to load")
    add_encoding_option(parser)


def run(arguments: argparse.Namespace) -> int:
    from csmtl_weka._bridge.launch import run_java

    java_arguments = [] if arguments.file is None else [arguments.file, arguments.encoding]
    return run_java("weka.classifiers.functions.csmtl.ui.Launcher", *java_arguments)
