"""More rows, read the way that the training table was: queries, and the rows of a test file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from knnlab.arrays import Labels
from knnlab.data.cells import cell_text, counted, listing, quote
from knnlab.data.columns import matching
from knnlab.data.dataset import Dataset
from knnlab.data.kinds import KINDS, Reading, plain_column, read_columns
from knnlab.data.labels import classes_of, place_of, read_labels
from knnlab.data.levels import spelled_like
from knnlab.data.sources import as_table
from knnlab.data.table import Table, label_column
from knnlab.data.totals import without_totals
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
    table = without_totals(_table(data, schema, name, list(schema.features)))
    if table.empty_rows:
        notify(f"Left out {counted(table.empty_rows, 'empty row')} of {table.name}.")
    return table, _features(table, schema, training)


def one_row(values: Any) -> Any:
    """A list of values, or a dict or Series of them by name, as a table of one row."""
    if isinstance(values, Mapping | pd.Series):
        return pd.DataFrame([dict(values)])
    return [values]


def with_test_rows(dataset: Dataset, data: object, labels: object = None) -> Dataset:
    """The dataset, followed by the labelled rows of `data`. Classes and levels are united."""
    if isinstance(data, Dataset):
        labels, data = data.labels, data.features
    schema = Schema.of(dataset)
    needed = [*schema.features, schema.target] if labels is None else list(schema.features)
    table = _table(data, schema, "test", needed)
    if labels is None:
        table = without_totals(table)
        column = table.cells[_find([schema.target], table)[0]]
    else:
        column = label_column(labels, table)
    like = dataset.readings.get(dataset.target) if dataset.classes is None else None
    with table.locating():
        column, _, _ = read_labels(column, table.habits(), dataset.task, like)
    table = replace(table, cells=table.cells.loc[column.index])
    features = pd.concat([dataset.features, _features(table, schema, dataset)], ignore_index=True)
    shared = {name: matching(name, table.columns) for name in dataset.others}
    others = pd.DataFrame(
        {
            name: plain_column(table.cells[found], table.habits(), strict=False)
            for name, found in shared.items()
            if found
        },
        index=column.index,
    )
    united = replace(
        dataset,
        features=features.astype(dict.fromkeys(schema.categories, "category")),
        rows=np.concatenate([dataset.rows, column.index.to_numpy(np.intp) + 1]),
        others=pd.concat([dataset.others.reindex(range(len(dataset))), others], ignore_index=True),
    )
    if dataset.classes is None:
        return replace(united, labels=np.concatenate([dataset.labels, column]))
    all_labels = _united_labels(dataset.labels, dataset.classes, column, table.name)
    classes = classes_of(all_labels, dataset.target)
    positive = dataset.positive if len(classes) == 2 else None
    return replace(united, labels=all_labels, classes=classes, positive=positive)


def _united_labels(labels: Labels, classes: Labels, column: pd.Series, table: str) -> Labels:
    """A test file may write a class as TRUE where the training table has true, or 1.0 for 1."""
    codes, found = pd.factorize(np.array(column))
    if len(found) > 1:
        classes_of(found, str(column.name))  # there may be too many
    places = [place_of(label, classes) for label in found]
    meant = [label if at is None else classes[at] for label, at in zip(found, places, strict=True)]
    if None not in places:
        return np.concatenate([labels, np.array(meant, dtype=classes.dtype)[codes]])
    unseen = [label for label, at in zip(found, places, strict=True) if at is None]
    notify(f"No training row has the label {listing(unseen)} of {table}, so it is never predicted.")
    if labels.dtype.kind in "iuf" and found.dtype.kind in "iuf":
        return np.concatenate([labels, found[codes]])
    return np.array([*map(cell_text, labels), *(cell_text(meant[c]) for c in codes)], dtype=object)


def _table(data: Any, schema: Schema, name: str, needed: list[str]) -> Table:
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


def _find(names: list[str], table: Table) -> list[str]:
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


def _features(table: Table, schema: Schema, training: Dataset) -> pd.DataFrame:
    names = list(schema.features)
    cells = table.cells[_find(names, table)].set_axis(names, axis=1)
    try:
        with table.locating():
            features, _ = read_columns(cells, names, table.habits(), schema.features)
    except InputError as error:
        raise InputError(f"In {table.name}: {error}") from error
    for name in schema.categories:
        features[name] = spelled_like(features[name], training.features[name])
    return features.reset_index(drop=True)
