"""More rows that bring their labels: those of a test file, or queries with a truth."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from knnlab.arrays import Labels
from knnlab.data.cells import (
    cell_text,
    listing,
    tidy_text,
)
from knnlab.data.columns import matching
from knnlab.data.dataset import Dataset
from knnlab.data.footer import without_footer
from knnlab.data.kinds import plain_column
from knnlab.data.labels import classes_of, place_of, read_labels
from knnlab.data.queries import Schema, columns_for, features_of, table_like
from knnlab.data.table import Table, label_column
from knnlab.messages import notify


def truths_in(table: Table, training: Dataset) -> list[Any]:
    """What each row holds in the target's column. None where it has a gap, or no such column."""
    truths: list[Any] = [None] * len(table)
    name = matching(training.target, [at for at in table.columns if at not in training.features])
    if name is None or not (known := tidy_text(table.cells[name]).notna()).any():
        return truths
    labels = _labels(table.cells[name][known], table, training)
    meant = {label: label for label in labels.unique().tolist()}
    if (classes := training.classes) is not None:
        places = {label: place_of(label, classes) for label in meant}
        meant |= {label: classes.tolist()[at] for label, at in places.items() if at is not None}
    for row, label in labels.items():
        truths[row] = meant[label]
    return truths


def _labels(column: pd.Series, table: Table, training: Dataset) -> pd.Series:
    like = training.readings.get(training.target) if training.classes is None else None
    with table.locating():
        return read_labels(column, table.habits(), training.task, like)[0]


def with_test_rows(dataset: Dataset, data: object, labels: object = None) -> Dataset:
    """The dataset, followed by the labelled rows of `data`. Classes and levels are united."""
    if isinstance(data, Dataset):
        labels, data = data.labels, data.features
    schema = Schema.of(dataset)
    needed = [*schema.features, schema.target] if labels is None else list(schema.features)
    table = table_like(data, schema, "test", needed)
    if labels is None:
        table = without_footer(table)
        column = table.cells[columns_for([schema.target], table)[0]]
    else:
        column = label_column(labels, table)
    column = _labels(column, table, dataset)
    table = replace(table, cells=table.cells.loc[column.index])
    features = pd.concat([dataset.features, features_of(table, schema, dataset)], ignore_index=True)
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
