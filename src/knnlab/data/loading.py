"""From a user's data to a Dataset: choose the columns, read each one, and find the classes."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from knnlab.data.cells import listing, quote
from knnlab.data.columns import (
    Columns,
    find_column,
    find_columns,
)
from knnlab.data.dataset import Dataset
from knnlab.data.features import check_features, notify_of_codes, useful
from knnlab.data.footer import without_footer
from knnlab.data.kinds import Reading, plain_column, read_columns
from knnlab.data.labels import classes_of, notify_of_rare, positive_of, read_labels
from knnlab.data.sources import as_table, bundled_as
from knnlab.data.table import Table, label_column
from knnlab.messages import InputError, notify

DEFAULT_COLUMNS = Columns()


def load_dataset(data: Any, labels: Any = None, columns: Columns = DEFAULT_COLUMNS) -> Dataset:
    """Make data ready to learn from, and tell the user of each choice made for them.

    Args:
        data: A bundled name, a path, a Table, a DataFrame, rows of values, or a Dataset.
        labels: One for each row, where `data` holds only the features.

    >>> load_dataset("penguins")
    <Dataset penguins: 344 rows, classification of species>
    """
    if isinstance(data, Dataset):
        if labels is None and replace(columns, reserved=()) == DEFAULT_COLUMNS:
            return _with_reserved(data, columns.reserved)
        return _choose_again(data, labels, columns)
    _notify_of_other_order(data, labels)
    if _has_its_labels(data, labels) and columns.target is None:
        notify(f"{quote(labels.name)} holds the labels, so it is no feature.")
        labels, columns = None, replace(columns, target=labels.name)
    table = as_table(data, no_header=columns.no_header)
    if bundled := bundled_as(data):
        columns = replace(columns, reserved=(*columns.reserved, *bundled.reserved))
        target = columns.target or bundled.target
        if find_column(target, table.columns, table.name) == bundled.target:
            columns = replace(columns, target=target, task=columns.task or bundled.task)
    with table.locating():
        return _dataset(without_footer(table) if labels is None else table, labels, columns)


def _has_its_labels(data: Any, labels: Any) -> bool:
    if not (isinstance(data, pd.DataFrame) and isinstance(labels, pd.Series)):
        return False
    return isinstance(labels.name, str) and labels.equals(data.get(labels.name))


def _notify_of_other_order(data: Any, labels: Any) -> None:
    are_indexed = isinstance(data, pd.DataFrame) and isinstance(labels, pd.Series)
    if are_indexed and not data.index.equals(labels.index):
        notify("The rows and the labels have different indexes. They are paired by position.")


def _dataset(table: Table, labels: object, columns: Columns) -> Dataset:
    if not len(table):
        raise InputError(f"{table.name} has no rows of data. Give a row for each example.")
    if labels is not None and columns.target is not None:
        raise InputError("Both labels and a target were given. Give one or the other.")
    reserved = {name: find_column(name, table.columns, table.name) for name in columns.reserved}
    target, names = _choose(table, columns, set(reserved.values()), labels is None)
    habits = table.habits()
    column = table.cells[target] if target else label_column(labels, table)
    target, is_last = str(column.name), columns.target is None and labels is None
    column, task, target_reading = read_labels(column, habits, columns.task, is_last=is_last)
    cells = table.cells if len(column) == len(table) else table.cells.loc[column.index]
    categories = find_columns(columns.categories, table.columns, table.name)
    as_categories = {name: Reading("category") for name in categories if name in names}
    features, readings = read_columns(cells, names, habits, as_categories)
    identifiers: list[str] = []
    if not columns.features:
        features, identifiers = useful(features, readings, table.headerless)
    check_features(features, readings, table.name)
    texts = [name for name in readings if readings[name].kind == "category"]
    notify_of_codes(features, [name for name in texts if name not in categories])
    used = {target, *features.columns.tolist()}
    others = {name: name for name in table.columns if name not in used} | reserved
    values = np.array(column)
    classes = classes_of(values, target) if task == "classification" else None
    guessed = is_last and values.dtype.kind == "O"
    if guessed and classes is not None and len(classes) >= 0.9 * len(values) >= 18:
        raise InputError(
            f"The last column, {quote(target)}, differs in nearly every row, so it holds no "
            "classes. Name the column to predict with --target."
        )
    if classes is not None:
        notify_of_rare(column)
    return Dataset(
        name=table.name,
        features=features.reset_index(drop=True),
        target=target,
        labels=values,
        classes=classes,
        positive=positive_of(classes, columns.positive),
        rows=column.index.to_numpy(np.intp) + 1,
        others=pd.DataFrame(
            {key: plain_column(cells[name], habits, strict=False) for key, name in others.items()}
        ).reset_index(drop=True),
        identifiers=tuple(identifiers),
        readings={name: readings[name] for name in readings if name in used}
        | {target: target_reading},
        by_position=tuple(table.columns) if table.headerless else (),
    )


def _choose(
    table: Table, columns: Columns, reserved: set[str], needs_target: bool
) -> tuple[str | None, list[str]]:
    """The target and the features, in the table's order."""
    names = table.columns
    features = set(find_columns(columns.features, names, table.name))
    left_out = reserved | set(find_columns(columns.ignore, names, table.name))
    target = None
    if columns.target is not None:
        target = find_column(columns.target, names, table.name)
    elif needs_target:
        free = [name for name in names if name not in features and name not in left_out]
        if not free:
            raise InputError("The options leave no column for the target. Name it with --target.")
        target = free[-1]
    if target in features or target in left_out:
        raise InputError(f"{quote(target)} is the target, so no other option can name it.")
    if both := features & reserved:
        raise InputError(f"{listing(sorted(both))} divides the rows, so it can't be a feature.")
    chosen = (features or set(names)) - left_out - {target}
    return target, [name for name in names if name in chosen]


def _with_reserved(dataset: Dataset, reserved: tuple[str, ...]) -> Dataset:
    if set(reserved) <= set(dataset.others.columns):
        return dataset
    return _choose_again(dataset, None, Columns(reserved=reserved))


def _choose_again(dataset: Dataset, labels: object, columns: Columns) -> Dataset:
    """Apply options to a Dataset. What they don't mention stays as it was."""
    if labels is not None:
        return _dataset(Table(dataset.name, dataset.features), labels, columns)
    cells = pd.concat([dataset.features, dataset.others], axis=1)
    cells[dataset.target] = dataset.labels
    names = cells.columns.tolist()
    target = find_column(columns.target or dataset.target, names, dataset.name)
    named = {target, *find_columns(columns.reserved, names, dataset.name)}
    features = columns.features or [name for name in dataset.features if name not in named]
    columns = replace(columns, target=target, features=features)
    if target == dataset.target and columns.task in (None, dataset.task):
        columns = replace(columns, task=dataset.task)
        if columns.positive is None and dataset.classes is not None and dataset.positive == 0:
            columns = replace(columns, positive=dataset.classes[0])
    again = _dataset(Table(dataset.name, cells), None, columns)
    return replace(
        again,
        rows=dataset.rows[again.rows - 1],
        identifiers=tuple(name for name in dataset.identifiers if name in again.others),
        readings={**again.readings}
        | {name: dataset.readings[name] for name in again.features if name in dataset.readings},
        by_position=dataset.by_position,
    )
