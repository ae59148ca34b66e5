"""What every kind of column shares: cells as text, gaps, and pointing at a cell in a message."""

from collections.abc import Iterable
from datetime import datetime

import numpy as np
import pandas as pd

from knnlab.arrays import Flags
from knnlab.messages import InputError

# `None` and `-` can be real categories, so they are gaps only among numbers and dates.
GAPS = frozenset(
    {"", "?", "NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a.", "#N/A", "<NA>", "\\N"}
    | {"NaN", "nan", "NAN", "NaT", "NULL", "Null", "null", "(null)"}
)
YES, NO = frozenset({"true", "yes", "sí", "si", "y"}), frozenset({"false", "no", "n"})
YES_OR_NO = YES | NO
GAPS_AMONG_NUMBERS = frozenset(
    {gap.lower() for gap in GAPS}
    | {"-", "--", "---", "–", "—", ".", "..", "...", "none", "nil", "missing", "unknown"}
    | {"n/d", "nd", "n.d.", "s/d", "(blank)", "#div/0!", "#value!", "#num!", "#ref!", "#null!"}
)


def cell_text(value: object, whole_floats: bool = True) -> str:
    """One value as a CSV would hold it. With `whole_floats`, 2.0 is written 2."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating) and whole_floats:
        return str(value).removesuffix(".0")
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(value)


def as_text(column: pd.Series, whole_floats: bool = True) -> pd.Series:
    """A column of any type as text. Its gaps stay gaps."""
    if isinstance(column.dtype, pd.StringDtype) or column.dtype.kind in "iu":
        return column.astype("str")
    if column.dtype.kind == "b":
        return column.astype("str").str.lower()
    text = [cell_text(value, whole_floats) for value in column]
    return pd.Series(text, column.index, "str", column.name).mask(column.isna())


def tidy_text(column: pd.Series) -> pd.Series:
    """A column as text without padding, with NaN for every usual spelling of a gap."""
    text = as_text(column).str.strip()
    return text.mask(text.isin(GAPS))


class CellError(InputError):
    """A mistake in one cell. `row` counts the table's rows from 0."""

    row: int


def cell_error(column: pd.Series, chosen: Flags | pd.Series, complaint: str) -> CellError:
    """An error that says where the first chosen cell is, what it holds, and then `complaint`."""
    row = column.index[np.argmax(np.asarray(chosen))]
    where = f"Row {row + 1} of column {quote(column.name)}"
    error = CellError(f"{where} holds {quote(column[row])}, {complaint}")
    error.row = row
    return error


def quote(value: object) -> str:
    """A user's text for a message: short, and with no control characters."""
    text = cell_text(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listing(values: Iterable[object], most: int = 12) -> str:
    """Some quoted values for a message."""
    values = list(values)
    more = f" and {len(values) - most:,} more" if len(values) > most else ""
    return ", ".join(map(quote, values[:most])) + more


def counted(count: int, noun: str) -> str:
    """1 row, 2 rows."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
