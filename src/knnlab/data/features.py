"""Which of the columns that were read are fit to be features."""

import pandas as pd

from knnlab import limits
from knnlab.data.cells import counted, listing, quote
from knnlab.data.columns import (
    counts_rows,
    divides_rows,
    is_identifier,
)
from knnlab.data.kinds import PLAIN, Reading, are_codes
from knnlab.messages import InputError, notify


def useful(
    features: pd.DataFrame, readings: dict[str, Reading], headerless: bool
) -> tuple[pd.DataFrame, list[str]]:
    """The features without the columns that say nothing of a row, and the identifiers' names."""
    empty = [name for name in readings if features[name].isna().all()]
    kinds = {name: readings.get(name, PLAIN).kind for name in features.columns.drop(empty).tolist()}
    identifiers = [name for name in kinds if is_identifier(features, name, kinds[name])]
    dividers = [name for name in kinds if divides_rows(features, name, kinds[name])]
    rest = [name for name in kinds if name not in identifiers + dividers]
    numbers = [name for name in rest if kinds[name] == "number"]
    counters = [] if headerless else [name for name in numbers if counts_rows(features[name])]
    if len(counters) < len(rest):
        identifiers += counters
    if empty:
        notify(f"Left out {counted(len(empty), 'empty column')}: {listing(empty)}.")
    if identifiers:
        notify(
            f"Left out {counted(len(identifiers), 'identifier')}: {listing(identifiers)}. "
            "To use such a column, list it in --features."
        )
    if dividers:
        notify(
            f"Left out {listing(dividers)}: such a column only divides the rows. To divide them by "
            "it, use --split-column or --fold-column. To learn from it, list it in --features."
        )
    for name in (name for name in rest if kinds[name] == "category" and len(rest) > 1):
        if len(features[name].cat.categories) == len(features) > 3:
            notify(
                f"Column {quote(name)} differs in every row. If it only names them, leave the "
                "column out with --ignore."
            )
    left_out = empty + identifiers + dividers
    return features.drop(columns=left_out) if left_out else features, identifiers


def check_features(features: pd.DataFrame, readings: dict[str, Reading], table: str) -> None:
    if features.columns.empty:
        raise InputError(
            f"{table} has no column left to use as a feature. It needs the target and at least "
            "one more: check its separator, or name the columns with --features."
        )
    for name, reading in readings.items():
        if reading.kind == "category" and name in features:
            levels = len(features[name].cat.categories)
            if levels > limits.MAX_LEVELS:
                raise InputError(
                    f"Column {quote(name)} has {levels:,} levels, and the limit is "
                    f"{limits.MAX_LEVELS:,}. Group them, or leave the column out with --ignore."
                )


def notify_of_codes(features: pd.DataFrame, names: list[str]) -> None:
    for name in (name for name in names if name in features):
        levels = pd.Series(features[name].cat.categories, dtype="str")
        if are_codes(levels):
            notify(
                f"Column {quote(name)} has codes such as {quote(levels.min())}, so it holds "
                "categories. If they are amounts, remove the leading zeros."
            )
