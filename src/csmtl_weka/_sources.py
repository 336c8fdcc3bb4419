"""Read the files or frames that `compare` and `csmtl train` learn from."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import pandas as pd

from csmtl_weka._bridge.tables import Sources, Table
from csmtl_weka._frames import (
    ColumnType,
    create_empty_frame,
    encode_column,
    format_label,
    is_frame,
    to_pandas,
)
from csmtl_weka.errors import InputError
from csmtl_weka.tables import find_name, read_table

# A path, a pandas DataFrame, or any frame that exports an Arrow stream.
Data: TypeAlias = str | os.PathLike[str] | pd.DataFrame

_MAX_LISTED_COLUMNS = 12


@dataclass(frozen=True)
class TableOptions:
    """How to read the tables. Each field is a keyword of `compare`, which documents it."""

    encoding: str = "utf-8"
    task: str | None = None
    primary: object = None
    target: str | Sequence[str] | None = None
    ignore: Sequence[str] = ()
    nominal: Sequence[str] = ()
    classify: bool | None = None


def read_sources(
    data: Data,
    secondary: Data | Sequence[Data] | None = None,
    validation: Data | None = None,
    test: Data | None = None,
    *,
    like: pd.DataFrame | None = None,
    non_targets: Sequence[str] = (),
    known_targets: Sequence[str] = (),
    **table_options: Any,
) -> Sources:
    """Read the tables, choose the target and type the columns. Java then matches them.

    `known_targets` are those of a model to update that has several, its main one first. The data
    needs only some. `table_options` are the fields of `TableOptions`.
    """
    options = TableOptions(**table_options)
    task_names = [] if options.task is None else [str(options.task)]
    nominal, ignore = _to_list(options.nominal), _to_list(options.ignore)
    read_frame = partial(
        _read_frame, encoding=options.encoding, nominal=[*task_names, *nominal], text=ignore
    )
    name, frame = read_frame(data, "the primary data", like=like)
    nominal = [str(find_column(frame, column, name)) for column in nominal]
    label_types: dict[str, ColumnType] = {column: [] for column in (*task_names, *nominal)}
    table = _create_table(frame, name, label_types, ignore)
    all_columns = dict.fromkeys(frame.columns)

    def read_other(other_data: Data, role: str) -> Table:
        types = table.get_column_types() | label_types
        other_name, other = read_frame(other_data, role, like=create_empty_frame(types))
        all_columns.update(dict.fromkeys(other.columns))
        return _create_table(other, other_name, types, ignore)

    others = [read_other(one, f"secondary {i}") for i, one in enumerate(list_tables(secondary), 1)]
    held_out = () if validation is None else (read_other(validation, "the validation data"),)
    test_table = None if test is None else read_other(test, "the test data")
    for column in ignore:
        find_column(all_columns, column, name)

    names = _find_targets(
        [table, *others], options.target, known_targets, [*task_names, *non_targets]
    )
    task_columns = [find_name(column, table.columns) for column in task_names]
    nominal = [column for column in nominal if column in table.columns]
    table = replace(table, declared=table.declared.union(nominal).difference(task_columns))
    tables = [_convert_to_labels(table, nominal), *others]
    for column in names:
        # The first table with a target decides its type, since the primary task may be unlabelled.
        if targets := _list_targets(tables, column):
            first = min(targets)
            if is_nominal_target(list(targets.values()), options.classify) or column in nominal:
                tables[first] = _convert_to_labels(tables[first], [str(targets[first].name)])
    primary_task = "" if options.primary is None else format_label(options.primary)
    target = names[0]
    has_several = len(names) > 1 or bool(known_targets)
    if has_several:
        has_sites = bool(task_names or known_targets)
        primary_task, target = split_primary(
            primary_task, _count_target_values(tables, names), has_sites, *known_targets[:1]
        )
    return Sources(
        tables[0],
        table.columns.index(target),
        tuple(tables[1:]),
        held_out,
        task_names[0] if task_names else "",
        primary_task,
        test=test_table,
        targets=tuple(names) if has_several else (),
    )


def _find_targets(
    tables: list[Table],
    target: str | Sequence[str] | None,
    known_targets: Sequence[str],
    non_targets: Sequence[str],
) -> list[str]:
    """The target columns; by default the primary table's last that is not in `non_targets`."""
    name, columns = tables[0].name, tables[0].columns
    requested = [] if target is None else _to_list(target)
    requested += [one for one in known_targets if find_name(one, columns) is not None]
    if known_targets and not requested:
        raise InputError(f"{name} has none of the model's targets, {list(known_targets)}.")
    if not requested:
        excluded = {find_name(column, columns) for column in non_targets}
        requested = [column for column in columns if column not in excluded][-1:]
    if not requested:
        raise InputError(f"{name} has no column to predict.")
    # One of several targets may be in a secondary table alone.
    searched = tables if len(requested) > 1 else tables[:1]
    available = [column for one in searched for column in one.columns]
    return list(dict.fromkeys(find_column(available, one, name) for one in requested))


def _count_target_values(tables: list[Table], names: list[str]) -> dict[str, int]:
    """For each of the targets `names` that the primary table has, its values in all tables."""
    counts = {
        column: sum(values.count() for values in _list_targets(tables, column).values())
        for column in names
        if column in tables[0].columns
    }
    if not counts:
        raise InputError(f"{tables[0].name} has none of the targets {names}.")
    return counts


def split_primary(
    primary: str, value_counts: Mapping[str, int], has_sites: bool, preferred: str = ""
) -> tuple[str, str]:
    """The site and the target that `primary` names, as "site/target", "site", "target" or "".

    Among the targets that have values, the default is `preferred`, or else the one with the fewest.
    """
    default = min(
        value_counts,
        key=lambda name: (not value_counts[name], name != preferred, value_counts[name]),
    )
    if has_sites:
        for target in value_counts:
            if primary.endswith(f"/{target}"):
                return primary.removesuffix(f"/{target}"), target
        return primary, default
    if not primary:
        return "", default
    if (match := find_name(primary, list(value_counts))) is None:
        raise InputError(
            f"Without a task column, the primary task must be one of the targets "
            f"{list(value_counts)}, not {primary!r}."
        )
    return "", match


def is_nominal_target(targets: Sequence[pd.Series], classify: bool | None) -> bool:
    """Whether to classify. If `classify` is None, numbers are classes only if there are two."""
    first = targets[0]
    if first.dtype.kind not in "iufM":
        if classify is False:
            raise InputError(f"The target {first.name!r} holds labels, so it must be classified.")
        return True
    return pd.concat(targets).nunique() == 2 if classify is None else classify


def find_column(names: Iterable[str], requested: object, table_name: str) -> str:
    """The one of `names` that `requested` matches."""
    columns = {str(column): column for column in names}
    match = find_name(str(requested), list(columns))
    if match is None:
        listed = ", ".join(map(repr, list(columns)[:_MAX_LISTED_COLUMNS]))
        more = ", ..." if len(columns) > _MAX_LISTED_COLUMNS else ""
        raise InputError(f"There is no column {requested!r} in {table_name}, only {listed}{more}.")
    return columns[match]


def _create_table(
    frame: pd.DataFrame, name: str, types: dict[str, ColumnType], ignore: list[str]
) -> Table:
    """Encode `frame`, with the columns in `ignore` as labels in a table of their own."""
    if not ignore:
        return Table.of(frame, name, types)
    columns = list(map(str, frame.columns))
    is_ignored = pd.Index(columns).isin([find_name(column, columns) for column in ignore])
    ignored = frame.loc[:, is_ignored].astype("string")
    ignored_table = Table.of(ignored, name, {str(column): [] for column in ignored})
    return replace(Table.of(frame.loc[:, ~is_ignored], name, types), ignored=ignored_table)


def _list_targets(tables: list[Table], target: str) -> dict[int, pd.Series]:
    """The target column of each table that has a value in it, by the table's index."""
    targets = {}
    for table_index, table in enumerate(tables):
        if (column := find_name(target, table.columns)) is not None:
            index = table.columns.index(column)
            dtype = "category" if isinstance(table.types[index], list) else float
            targets[table_index] = pd.Series(table.values[:, index], dtype=dtype, name=column)
    return {index: values for index, values in targets.items() if values.notna().any()}


def _convert_to_labels(table: Table, columns: Iterable[str]) -> Table:
    """Replace the numbers in `columns` by labels, in ascending order. It overwrites the values."""
    types = list(table.types)
    for name in columns:
        index = table.columns.index(name)
        if not isinstance(types[index], list):
            categorical = pd.Series(table.values[:, index], dtype="category")
            table.values[:, index], types[index] = encode_column(categorical, name, table.name, [])
    return replace(table, types=types)


def list_tables(data: Any) -> list[Data]:
    if data is None:
        return []
    return [data] if isinstance(data, str | os.PathLike) or is_frame(data) else list(data)


def _to_list(names: object) -> list[str]:
    if isinstance(names, Iterable) and not isinstance(names, str):
        return list(map(str, names))
    return [str(names)]


def _read_frame(data: Data, role: str, **options: Any) -> tuple[str, pd.DataFrame]:
    """The table's name for messages, and its rows."""
    if is_frame(data):
        return role, to_pandas(data)
    if not isinstance(data, str | os.PathLike):
        raise InputError(f"Give {role} as a path or a DataFrame, not as {type(data).__name__}.")
    return os.fspath(data), read_table(data, **options)
