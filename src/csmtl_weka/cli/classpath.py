"""Print the Java class path of WEKA with this package."""

import argparse
import os


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = 'Use it as: java -cp "$(csmtl classpath)" weka.Run ...'


def run(arguments: argparse.Namespace) -> None:
    from csmtl_weka._bridge.launch import get_classpath

    print(os.pathsep.join(map(str, get_classpath())))
