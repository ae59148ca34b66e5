"""The target column: its task, its labels as they were given, and its classes."""

from typing import Any

import numpy as np
import pandas as pd

from knnlab import limits
from knnlab.arrays import Labels
from knnlab.data import numbers
from knnlab.data.cells import YES_OR_NO, as_text, cell_text, counted, listing, quote, tidy_text
from knnlab.data.kinds import (
    CODE,
    MOST_CODES,
    Habits,
    Reading,
    kind_of,
    looks_like_codes,
    read_column,
)
from knnlab.messages import InputError, check_two_classes, notify

CLASS_NAMES = ("class", "clase", "category")  # whole numbers under these are classes in any table


def read_labels(
    column: pd.Series,
    habits: Habits,
    task: str | None,
    like: Reading | None = None,
    is_last: bool = False,
) -> tuple[pd.Series, str, Reading]:
    """The labels of the rows that have one, the task, and how the column was read.

    `is_last` says that nobody named the column: it is the target for being the last.
    """
    given, said = column, task is not None
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = pd.Series(np.asarray(column), column.index, name=column.name)
        task = task or "classification"
    column = column.infer_objects()
    is_text = column.dtype.kind not in "iufb"
    if is_text:
        column = tidy_text(column)
    if column.isna().all():
        raise InputError(f"The target {quote(column.name)} is empty. Name another with --target.")
    labels, reading = column, Reading("category")
    if task == "regression" or (column.dtype.kind != "b" and _holds_numbers(column, task)):
        values, reading = _as_numbers(column, habits, task, like)
        task = task or _task_of(values.dropna())
        labels = values if task == "regression" else _as_given(column, values)
    task = task or "classification"
    labels = _without_gaps(labels, given)
    if is_last and 2 * len(labels) < len(given):
        notify(
            f"The last column, {quote(given.name)}, is mostly empty. Name another with --target."
        )
    if labels.dtype.kind == "O":
        labels = _in_one_case(labels, said)
    if not said and reading.kind != "category":  # words can only be classes
        other = "regression" if task == "classification" else "classification"
        notice = f"The task is {task} of {quote(column.name)}. For {other}, use --task {other}."
        notify(f"{notice} Name another column with --target." if is_last else notice)
    return labels, task, reading


def _holds_numbers(column: pd.Series, task: str | None) -> bool:
    if column.dtype.kind in "iuf":
        return True
    cells = column.dropna()
    values = pd.Series(cells.unique(), dtype="str")
    fits = numbers.is_number(values)
    if not fits.any() or values.str.fullmatch(CODE).any():
        return False
    if task or fits.all():
        return bool(fits.all())
    whole = values[fits].str.fullmatch("[+-]?[0-9]+").all()
    named_class = (values == "None").any() and whole and looks_like_codes(fits.sum(), len(cells))
    return not named_class and kind_of(column) == "number"


def _as_numbers(
    column: pd.Series, habits: Habits, task: str | None, like: Reading | None
) -> tuple[pd.Series, Reading]:
    advice = "Correct the cell or empty it. If the labels are classes, use --task classification."
    if task == "regression" and column.dtype.kind != "b" and kind_of(column) in ("date", "time"):
        return read_column(column, habits, like)
    return read_column(column, habits, like or Reading(), advice)


def _task_of(values: pd.Series) -> str:
    distinct = pd.unique(values.to_numpy())
    is_named = str(values.name).lower() in CLASS_NAMES and len(distinct) <= MOST_CODES
    codes = (is_named or looks_like_codes(len(distinct), len(values))) and (distinct % 1 == 0).all()
    return "classification" if codes else "regression"


def _as_given(column: pd.Series, values: pd.Series) -> pd.Series:
    """Classes that are numbers stay numbers, unless that would change how they are written."""
    if column.dtype.kind in "iuf":
        return column
    text, values = column[values.notna()], values.dropna()
    spellings = pd.Series(text.unique(), dtype="str")
    plain = spellings.str.fullmatch("-?(?:0|[1-9][0-9]{0,17})")
    if plain.all():
        return text.astype(np.int64)
    if (values % 1 == 0).all() and values.nunique() < len(spellings) and values.abs().max() < 2**53:
        return values.astype(np.int64)  # 1 beside 1.0
    return values if set(spellings) == set(map(str, values.unique())) else text


def _without_gaps(labels: pd.Series, given: pd.Series) -> pd.Series:
    if labels.hasnans:
        labels = labels.dropna()
    if len(labels) < len(given):
        spellings = sorted(as_text(given.drop(labels.index)).dropna().unique())
        gaps = f" There, {listing(spellings)} is a gap, not a label." if any(spellings) else ""
        left_out = counted(len(given) - len(labels), "row")
        notify(f"Left out {left_out} with no {quote(given.name)}.{gaps}")
    return labels


def _in_one_case(labels: pd.Series, task_was_given: bool) -> pd.Series:
    """Yes beside yes is one class. Aa beside aa may be two, so only the user can say."""
    counts = labels.value_counts()
    folded = counts.index.str.lower()
    if folded.is_unique:
        return labels
    alike = listing(sorted(counts.index[folded.duplicated(keep=False)], key=_by_case), 4)
    where = f"The target {quote(labels.name)} has labels that differ only in case: {alike}."
    if folded.isin(YES_OR_NO).all():
        ranked = sorted(counts.index, key=lambda label: (counts[label], label))
        notify(f"{where} Each was read as its commonest spelling.")
        return labels.str.lower().map({label.lower(): label for label in ranked})
    if not task_was_given:
        raise InputError(
            f"{where} If they are one class, spell them alike. "
            "If they are different classes, use --task classification."
        )
    notify(f"{where} They are kept as different classes.")
    return labels


def _by_case(label: str) -> tuple[str, str]:
    return label.lower(), label


def classes_of(labels: Labels, target: str) -> Labels:
    """The distinct labels in sorted order. There must be two or more, and not too many."""
    classes = pd.unique(labels)
    if len(classes) < 2:
        raise InputError(
            f"The target {quote(target)} has only one class, {quote(classes[0])}. "
            "Add rows of another class, or name another column with --target."
        )
    if len(classes) > limits.MAX_CLASSES:
        raise InputError(
            f"The target {quote(target)} has {len(classes):,} classes, and the limit is "
            f"{limits.MAX_CLASSES:,}. Name another column with --target, or use --task regression."
        )
    if classes.dtype.kind == "O":
        if all(label.lower() in YES_OR_NO for label in classes):  # so that True follows false
            return np.array(sorted(classes, key=_by_case), dtype=object)
        values = numbers.plain_numbers(pd.Series(classes, dtype="str").str.replace(",", "."))
        if values is not None:  # so that +1 follows -1
            return classes[np.lexsort((classes, values))]
    return np.sort(classes)


def notify_of_rare(labels: pd.Series) -> None:
    """Beside classes of many rows, a class of one or two is often a slip of the keyboard."""
    counts = labels.value_counts()
    rare = sorted(counts.index[counts <= 2])
    if rare and len(rare) <= len(counts) - len(rare) and counts[counts > 2].median() >= 20:
        notify(
            f"Only one or two rows have the label {listing(rare, 5)}. "
            "Each label is a class, so correct any that is misspelt."
        )


def positive_of(classes: Labels | None, wanted: object) -> int | None:
    """The place of the positive class: the one that the user names, or else the last of two."""
    count = 0 if classes is None else len(classes)
    if wanted is None:
        return 1 if count == 2 else None
    check_two_classes("--positive", count)
    assert classes is not None
    place = place_of(wanted, classes)
    if place is None:
        raise InputError(f"--positive can't be {quote(wanted)}. Choose from: {listing(classes)}.")
    return place


def place_of(label: object, classes: Labels) -> int | None:
    """Which class a label means, though its case or its type may differ."""
    for key in (str, lambda value: cell_text(value).lower().removesuffix(".0")):
        places = [place for place, known in enumerate(classes) if key(known) == key(label)]
        if len(places) == 1:
            return places[0]
    return None


def class_spelt(label: Any, classes: list[Any]) -> Any:
    """The class that is written as this label is, such as 1 for "1". Otherwise the label."""
    alike = (known for known in classes if cell_text(known) == cell_text(label))
    return None if label is None else next(alike, label)


def label_order(label: Any) -> tuple[bool, Any]:
    """A key for sorting classes: numbers, then words."""
    return isinstance(label, str), label
