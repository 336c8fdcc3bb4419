"""Resolve the arguments of `read_table` to one specification for each column of a file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import pandas as pd

from csmtl_weka.errors import InputError
from csmtl_weka.tables._name_normalizer import respell

# A known column's labels, or its type if it has none.
KnownType = Sequence[str] | Literal["numeric", "date"]


class ColumnSpec(NamedTuple):
    """How to parse one column. An unnamed column has the kind "skip"."""

    name: str
    kind: Literal["infer", "numeric", "date", "nominal", "text", "skip"]
    known_labels: Sequence[str] = ()
    is_declared: bool = False

    @classmethod
    def from_known_type(cls, name: str, known_type: KnownType | None) -> "ColumnSpec":
        if known_type is None:
            return cls(name, "infer")
        if isinstance(known_type, str):
            return cls(name, "date" if known_type == "date" else "numeric")
        return cls(name, "nominal", known_type)


@dataclass(frozen=True)
class ReadOptions:
    known_types: Mapping[str, KnownType]
    columns: Sequence[str] | None
    nominal: Sequence[str]
    text: Sequence[str]

    @classmethod
    def create(
        cls,
        like: pd.DataFrame | None,
        columns: Iterable[str] | None,
        nominal: Iterable[str],
        text: Iterable[str],
    ) -> "ReadOptions":
        return cls(
            {} if like is None else _get_known_types(like),
            None if columns is None else _to_names(columns),
            _to_names(nominal),
            _to_names(text),
        )

    def resolve_columns(self, header: Sequence[str]) -> list[ColumnSpec]:
        """Return a specification for each name in `header`. Duplicates must be skipped ones."""
        names = respell(header, self.known_types)
        selected = set(names) if self.columns is None else _select_names(names, self.columns)
        nominal, text = _select_names(names, self.nominal), _select_names(names, self.text)
        specs, seen = [], set()
        for name in names:
            spec = ColumnSpec.from_known_type(name, self.known_types.get(name))
            if not name or name not in selected:
                spec = ColumnSpec(name, "skip")
            elif name in seen:
                raise InputError(f"two columns are named {name!r}. Rename one of them.")
            elif name in text:
                spec = ColumnSpec(name, "text")
            elif name in nominal:
                spec = spec._replace(kind="nominal", is_declared=True)
            seen.add(name)
            specs.append(spec)
        return specs


def _to_names(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(map(str, names))


def _select_names(names: list[str], requested: Sequence[str]) -> set[str]:
    if not requested:
        return set()
    exact = set(requested)
    unmatched = exact.difference(names)
    matches = respell(names, unmatched)
    return {n for n, match in zip(names, matches, strict=True) if n in exact or match in unmatched}


def _get_known_types(like: pd.DataFrame) -> dict[str, KnownType]:
    known_types: dict[str, KnownType] = {}
    for index, (name, dtype) in enumerate(
        zip(like.columns.tolist(), like.dtypes.tolist(), strict=True)
    ):
        if dtype.kind in "iufM":
            known_types[str(name)] = "date" if dtype.kind == "M" else "numeric"
        else:
            if not isinstance(dtype, pd.CategoricalDtype):
                dtype = pd.Categorical(like.iloc[:, index]).dtype
            known_types[str(name)] = list(dict.fromkeys(map(str, dtype.categories.tolist())))
    return known_types
