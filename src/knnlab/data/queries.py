"""More rows, read the way that the training table was."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from knnlab.data.cells import (
    NO,
    YES,
    YES_OR_NO,
    as_text,
    counted,
    listing,
    quote,
)
from knnlab.data.columns import matching
from knnlab.data.dataset import Dataset
from knnlab.data.footer import without_footer
from knnlab.data.kinds import KINDS, Reading, read_columns
from knnlab.data.levels import restored, spelled_like
from knnlab.data.sources import as_table
from knnlab.data.table import Table
from knnlab.messages import InputError, notify


@dataclass(frozen=True)
class Schema:
    """What it takes to read more rows like a dataset's. `dataclasses.asdict` gives plain data.

    Attributes:
        features: Each feature's name and how it was read, in order.
        by_position: For a table with no header, all of its columns' names, in order.
    """

    features: dict[str, Reading]
    target: str
    by_position: tuple[str, ...] = ()

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        features = {
            name: dataset.readings.get(name)
            or Reading("number" if dtype.kind == "f" else "category")
            for name, dtype in dataset.features.dtypes.items()
        }
        return cls(features, dataset.target, dataset.by_position)

    @property
    def categories(self) -> list[str]:
        return [name for name, reading in self.features.items() if reading.kind == "category"]

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        """The schema that `asdict` was called on. Anything else is an InputError."""
        try:
            features = {name: Reading(**reading) for name, reading in saved["features"].items()}
            schema = cls(features, saved["target"], tuple(saved["by_position"]))
            names = [*features, schema.target, *schema.by_position]
            known = all(reading.style in KINDS[reading.kind] for reading in features.values())
            if features and known and all(isinstance(name, str) for name in names):
                return schema
        except (AttributeError, KeyError, TypeError, IndexError):
            pass
        raise InputError("The saved description of the columns is damaged. Save the model again.")


def load_queries(
    data: object, training: Dataset, name: str = "queries"
) -> tuple[Table, pd.DataFrame]:
    """The queries as they were given, and their features. One row each, in order."""
    if isinstance(data, Dataset):
        data = data.features
    schema = Schema.of(training)
    if _is_one_row(data, schema):
        data = one_row(data)
    table = without_footer(table_like(data, schema, name, list(schema.features)))
    if table.empty_rows:
        notify(f"Left out {counted(table.empty_rows, 'empty row')} of {table.name}.")
    return table, features_of(table, schema, training)


def _is_one_row(data: object, schema: Schema) -> bool:
    if isinstance(data, pd.Series):
        return not data.index.intersection(list(schema.features)).empty
    return isinstance(data, Mapping) and all(np.ndim(value) == 0 for value in data.values())


def one_row(values: Any) -> Any:
    """A list of values, or a dict or Series of them by name, as a table of one row."""
    if isinstance(values, Mapping | pd.Series):
        return pd.DataFrame([dict(values)])
    return [values]


def table_like(data: Any, schema: Schema, name: str, needed: list[str]) -> Table:
    """The table, with the training table's names on its columns if it has none of its own."""
    expected = needed if len(needed) == 1 else [*schema.features, schema.target]
    no_header = bool(schema.by_position)
    table = as_table(data, name=name, no_header=no_header, expected=expected)
    if not len(table):
        raise InputError(f"{table.name} has no rows of data. Give at least one.")
    if not table.headerless:
        return table
    cells = table.cells
    if np.ndim(data) == 1 and len(cells) == len(needed) > 1:  # one row, given flat
        cells = cells.T.reset_index(drop=True).infer_objects()
    without_target = [name for name in schema.by_position if name != schema.target]
    layouts = [needed, schema.by_position, without_target]
    if table.separator or needed[-1] == schema.target:
        layouts.append([*schema.features, schema.target])
    if schema.by_position and len(schema.by_position) == len(needed):
        layouts.insert(0, schema.by_position)
    for names in layouts:
        if len(names) == cells.shape[1]:
            if table.separator and not schema.by_position:
                notify(f"The columns of {table.name} were taken to be {listing(names)}, in order.")
            return replace(table, cells=cells.set_axis(list(names), axis=1))
    raise InputError(
        f"{table.name} has {counted(cells.shape[1], 'column')} with no names, but needs "
        f"{len(needed)}: {listing(needed)}. Give those, in that order."
    )


def columns_for(names: list[str], table: Table) -> list[str]:
    """The table's column for each name. Where x and X are both features, neither stands in."""
    exact = set(names).intersection(table.columns)
    rest = [name for name in table.columns if name not in exact]
    found = [name if name in exact else matching(name, rest) for name in names]
    absent = [name for name, column in zip(names, found, strict=True) if column is None]
    if absent:
        raise InputError(
            f"{table.name} has no column {listing(absent)}, which the training table has. "
            f"Its columns are {listing(table.columns, 30)}. Add or rename the missing."
        )
    columns = [column for column in found if column]
    if len(set(columns)) < len(columns):
        twice = next(column for column in columns if columns.count(column) > 1)
        raise InputError(f"{quote(twice)} in {table.name} could be two columns. Give exact names.")
    return columns


def features_of(table: Table, schema: Schema, training: Dataset) -> pd.DataFrame:
    names = list(schema.features)
    cells = table.cells[columns_for(names, table)].set_axis(names, axis=1)
    for name in set(cells.select_dtypes(exclude="number")) - set(schema.categories):
        cells[name] = _flags_as_numbers(cells[name], training.features[name])
    try:
        with table.locating():
            features, _ = read_columns(cells, names, table.habits(), schema.features)
    except InputError as error:
        raise InputError(f"In {table.name}: {error}") from error
    for name in schema.categories:
        features[name] = spelled_like(features[name], training.features[name])
        if table.file_rows is None:
            features[name] = restored(features[name], training.features[name])
    return features.reset_index(drop=True)


def _flags_as_numbers(column: pd.Series, examples: pd.Series) -> pd.Series:
    """Where the examples have only 1 and 0, yes and no mean those."""
    if str(column.iloc[column.notna().argmax()]).lower() not in YES_OR_NO:
        return column
    if not examples.dropna().isin([0, 1]).all():
        return column
    return as_text(column).str.lower().replace(dict.fromkeys(YES, "1") | dict.fromkeys(NO, "0"))
