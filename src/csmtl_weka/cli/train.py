"""Train and save a model, or add a task to a saved one."""

import argparse

from csmtl_weka._files import check_distinct, check_output
from csmtl_weka.cli._learning import add_data_options, get_data_options
from csmtl_weka.cli._options import add_unknown_task_option
from csmtl_weka.deployment import check_export_path, write_export
from csmtl_weka.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)
    parser.add_argument("-o", "--out", required=True, metavar="MODEL", help="the file to write")
    parser.add_argument(
        "--add-to",
        metavar="MODEL",
        help="add PRIMARY's rows to this model as a new task; its other tasks stay as they are",
    )
    parser.add_argument(
        "--replace",
        action="store_true",
        help="with --add-to, refit a task that the model has from PRIMARY's rows alone",
    )
    parser.add_argument(
        "--class-weight",
        metavar="WEIGHTS",
        help="'balanced', or a factor for each class's rows, as yes=5,no=1",
    )
    parser.add_argument(
        "--group",
        default="",
        metavar="COLUMN",
        help="the column that names each row's subject, or none (default: detect subjects)",
    )
    parser.add_argument("--export", metavar="FILE", help="also write a .onnx or .json file")
    add_unknown_task_option(parser, "in an ONNX export, ")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")


def run(arguments: argparse.Namespace) -> None:
    data_paths = (arguments.data, *arguments.secondary, arguments.validation)
    check_distinct([arguments.out, arguments.export], data_paths)
    # Only the model may replace --add-to, which updates it in place.
    check_distinct([arguments.export], [arguments.add_to])
    check_output(arguments.out, ".model")
    check_export_path(arguments.export)
    if arguments.replace and not arguments.add_to:
        raise InputError("--replace needs --add-to MODEL, the model whose task it replaces.")

    from dataclasses import replace

    from csmtl_weka._bridge.model import Model, choose_learner
    from csmtl_weka._sources import read_sources

    learner = choose_learner(
        arguments.learner, arguments.options, arguments.seed, arguments.class_weight
    )
    data_options, base_model = get_data_options(arguments) | {"encoding": arguments.encoding}, None
    if arguments.add_to:
        if arguments.learner != "auto":
            raise InputError("Only the tuning-free learner can add a task to a model.")
        base_model = Model.load(arguments.add_to)
        data_options |= {
            "classify": bool(base_model.classes),
            "like": base_model.create_empty_frame(),
            "task": arguments.task or base_model.task_column,
        }
        if len(base_model.targets) > 1:
            data_options["known_targets"] = [base_model.target, *base_model.targets]
        elif len(arguments.target or ()) < 2:
            data_options["target"] = base_model.target
    if arguments.group.lower() not in ("", "none"):
        data_options["ignore"] = [*arguments.ignore, arguments.group]
    sources = read_sources(
        arguments.data, arguments.secondary, arguments.validation, **data_options
    )
    model = learner.fit(replace(sources, group=arguments.group), base_model, arguments.replace)
    model.save(arguments.out)
    if arguments.export:
        write_export(model.export(), arguments.export, arguments.unknown_task)
    target_kind = f"{len(model.classes)} classes" if model.classes else "numeric"
    targets = ", ".join(map(repr, model.targets))
    print(f"{model}\nSaved {arguments.out}, which predicts {targets} ({target_kind}).")
