"""Repeat a paper's experiments, and compare the results with the published ones."""

import argparse
from importlib import import_module
from pathlib import Path

from csmtl_weka.cli._options import add_encoding_option, add_job_options

# Each is a module of csmtl_weka.paper with `reproduce(out, *, quick, seed, jobs, scheduler)`,
# which writes its files into the directory `out` and returns the text to print.
PAPERS = {
    "csmtl": "Tu, Fowler & Silver (2010): Table 1, Figure 3 and the p-values",
    "emtl": "Chandra, Gupta, Ong & Goh (2016): Tables 1 to 6, Figures 2 and 3",
}


def configure(parser: argparse.ArgumentParser) -> None:
    paper_parsers = parser.add_subparsers(dest="paper", required=True)
    for name, summary in PAPERS.items():
        paper = paper_parsers.add_parser(name, help=summary, description=summary)
        paper.add_argument(
            "-o",
            "--out",
            type=Path,
            default=Path("reproduction"),
            metavar="DIR",
            help="the directory for tables and figures (default: reproduction)",
        )
        paper.add_argument(
            "--quick", action="store_true", help="a trial in seconds, too small to judge the paper"
        )
        if name == "csmtl":
            paper.add_argument(
                "--covertype",
                type=Path,
                metavar="FILE",
                help="a local copy of UCI's Covertype data (default: the full run downloads it)",
            )
            add_encoding_option(paper)
        add_job_options(paper)


def run(arguments: argparse.Namespace) -> None:
    # All remaining arguments are keywords of the paper's `reproduce`.
    options = {
        name: value
        for name, value in vars(arguments).items()
        if name not in ("paper", "run", "owns_process")
    }
    print(import_module(f"csmtl_weka.paper.{arguments.paper}").reproduce(**options))
    print(f"The tables and figures are in {arguments.out}.")
