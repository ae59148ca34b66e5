"""What a column means: numbers, dates, times of day or categories."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from knnlab.data import dates, numbers
from knnlab.data.cells import (
    GAPS_AMONG_NUMBERS,
    as_text,
    cell_error,
    tidy_text,
)
from knnlab.data.levels import read_categories
from knnlab.limits import MAX_MAGNITUDE
from knnlab.messages import InputError

MOST_CODES = 20
SAMPLE_ROWS = 2_000
ADVICE = "Correct the cell or empty it, or leave the column out with --ignore."
CODE = "0[0-9]+|[0-9]{19,}"  # digits that a number would not keep


@dataclass(frozen=True)
class Reading:
    """How a column was read, so that more rows can be read the same way.

    Attributes:
        kind: "number", "date", "time" or "category".
        style: For numbers, the decimal mark. For dates, "day" or "month": whichever comes first.
            For categories, "any case" if Yes and yes are one, or "keeps NA" if NA is a level.
            Empty where the cells didn't say.
    """

    kind: str = "number"
    style: str = ""


PLAIN = Reading()
KINDS = {  # each with its styles
    "number": ("", ".", ","),
    "date": ("", "day", "month"),
    "time": ("",),
    "category": ("", "any case", "keeps NA"),
}


@dataclass(frozen=True, eq=False)
class Habits:
    """How the rest of a table writes its numbers and dates. It settles one column's doubts."""

    cells: pd.DataFrame
    separator: str = ""

    @cached_property
    def _sample(self) -> pd.Series:
        head = self.cells.head(max(1, 50 * SAMPLE_ROWS // max(50, self.cells.shape[1])))
        return pd.Series(head.select_dtypes("str").to_numpy().ravel(), dtype="str").dropna()

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that some cell proves."""
        return numbers.proven_marks(self._sample) if self.separator else set()

    def decimal(self, mark: str, known: str = "") -> str:
        """The decimal mark, given that `mark` stands in cells like 1,234. Empty if in doubt."""
        if len(self.marks) == 1:
            return "".join(self.marks)
        if mark == "." and self.separator != ";" and not (known and self.separator):
            return "."
        return known

    def order(self, known: str = "") -> str:
        """Whether the "day" or the "month" comes first. Empty if in doubt."""
        orders = dates.proven_orders(self._sample)
        return "".join(orders) if len(orders) == 1 else known


def looks_like_codes(distinct: int, rows: int) -> bool:
    """Whether so few whole numbers in so many rows name classes rather than measure something."""
    return distinct <= 2 if rows < 10 else distinct <= MOST_CODES and rows >= 2 * distinct


def read_columns(
    cells: pd.DataFrame, names: list[str], habits: Habits, like: Mapping[str, Reading] | None = None
) -> tuple[pd.DataFrame, dict[str, Reading]]:
    """Read the named columns. Those that are finite numbers already need no Reading."""
    chosen = cells if names == cells.columns.tolist() else cells[names]
    numeric = all(dtype.kind in "iuf" for dtype in set(chosen.dtypes))
    if numeric and all(reading.kind == "number" for reading in (like or {}).values()):
        values = chosen.to_numpy(np.float64, copy=True, na_value=np.nan)
        # An array's usual case, with no work for each column. A gap fails this test too.
        if values.min(initial=0) >= -MAX_MAGNITUDE and values.max(initial=0) <= MAX_MAGNITUDE:
            return pd.DataFrame(values, chosen.index, chosen.columns, copy=False), {}
    columns, readings = {}, {}
    for name in names:
        known = (like or {}).get(name)
        advice = "Correct the cell or empty it." if known else ADVICE
        columns[name], readings[name] = read_column(cells[name], habits, known, advice)
    return pd.DataFrame(columns, cells.index, copy=False), readings


def read_column(
    column: pd.Series, habits: Habits, like: Reading | None = None, advice: str = ADVICE
) -> tuple[pd.Series, Reading]:
    """A column as float64 or as categories of text, and how it was read.

    Args:
        like: How the training table's column was read. Without it, the cells decide.
        advice: What to tell the user about a cell of another kind.
    """
    kind = like.kind if like else kind_of(column)
    known = like.style if like else ""
    if kind == "category":
        categories, style = read_categories(column, like.style if like else None)
        return categories, Reading(kind, style)
    if column.dtype.kind in {"number": "iufb", "date": "M", "time": "m"}[kind]:
        values, style = (_floats(column) if kind == "number" else dates.days_of(column)), ""
    elif kind == "number":
        values, style = _read_numbers(as_text(column), habits, known, advice)
    elif kind == "date":
        text = _only(kind, column, advice)
        style = dates.date_order(text, lambda: habits.order(known))
        values = dates.to_days(text, style)
    else:
        values, style = dates.to_day_fractions(_only(kind, column, advice)), ""
    vast = np.abs(values.to_numpy()) > MAX_MAGNITUDE
    if vast.any():
        raise cell_error(
            column,
            vast,
            f"and no distance can be measured to infinity, or beyond "
            f"{MAX_MAGNITUDE:g}. Put a smaller number there, or leave the cell empty.",
        )
    return values, Reading(kind, style)


def plain_column(column: pd.Series, habits: Habits, strict: bool = True) -> pd.Series:
    """A column as ints, floats, booleans or text. Dates, and codes such as 007, stay text.

    Numbers whose marks are in doubt are an error if `strict`, and otherwise stay text too.
    """
    if column.dtype.kind in "iufb":
        return column
    text, bare = tidy_text(column), _without_gaps(column)
    if text.notna().any() and text.dropna().str.lower().isin(["true", "false"]).all():
        return text.str.lower().map({"true": True, "false": False})
    cells = bare.dropna()
    if cells.empty or not numbers.is_number(cells).all() or cells.str.fullmatch(CODE).any():
        return text
    if bare.str.fullmatch("-?[0-9]{1,18}").all():
        return bare.astype(np.int64)
    try:
        values, decimal = _read_numbers(bare, habits, "", ADVICE)
    except InputError:
        if strict:
            raise
        return text
    whole = ((values % 1 == 0) & (values.abs() < 2**53)).all()
    return (
        values.astype(np.int64)
        if whole and not cells.str.contains(f"[{decimal}e]").any()
        else values
    )


def kind_of(column: pd.Series) -> str:
    """The kind that most of the cells are. A stray word doesn't turn numbers into categories."""
    if column.dtype.kind in "iufMm":
        return {"M": "date", "m": "time"}.get(column.dtype.kind, "number")
    if column.dtype.kind == "b" or isinstance(column.dtype, pd.CategoricalDtype):
        return "category"
    text = as_text(column)
    if are_codes(text):
        return "category"
    if numbers.plain_numbers(text) is not None:
        return "number"
    counts = _without_gaps(text).value_counts()
    values = counts.index.to_series()
    for kind in ("number", "date", "time"):
        fits = _fits(kind, values).to_numpy()
        if fits.any() and (fits.all() or _are_strays(counts, fits)):
            return kind
    return "category"


def are_codes(text: pd.Series) -> bool:
    """Whether these are digits of one width that keep their leading zeros, as postcodes do."""
    if not (padded := text.str.fullmatch("0[0-9]{3,}")).any():
        return False
    width = len(text[padded].iloc[0])
    return bool(_without_gaps(text).dropna().str.fullmatch(f"[0-9]{{{width}}}").all())


def _are_strays(counts: pd.Series, fits: np.ndarray) -> bool:
    """Whether the cells that don't fit are slips, and not categories in their own right."""
    words, rows = counts[~fits], counts.sum()
    whole = counts.index[fits].str.fullmatch("-?[0-9]+").all()
    if whole and looks_like_codes(len(counts), rows) and words.sum() >= max(2, rows / 20):
        return False  # 2, 3, 4, 5more
    if len(words) > MOST_CODES and words.sum() > rows / 10:
        return False  # ticket numbers, some of them with letters
    return bool(2 * words.sum() <= rows or 2 * len(words) < len(counts))


def _fits(kind: str, text: pd.Series) -> pd.Series:
    if kind == "number":
        return numbers.is_number(text)
    return text.str.fullmatch(dates.DATE if kind == "date" else dates.TIME)


def _without_gaps(column: pd.Series) -> pd.Series:
    text = as_text(column).str.strip()
    return text.mask(text.str.lower().isin(GAPS_AMONG_NUMBERS))


def _only(kind: str, column: pd.Series, advice: str) -> pd.Series:
    """The column's text, once it is known that every cell is of this kind or a gap."""
    text = _without_gaps(column)
    strays = text.notna() & ~_fits(kind, text)
    if strays.any():
        raise cell_error(text, strays, f"which is not a {kind}. {advice}")
    return text


def _floats(column: pd.Series) -> pd.Series:
    return pd.Series(column.to_numpy(np.float64, na_value=np.nan), column.index, name=column.name)


def _read_numbers(
    text: pd.Series, habits: Habits, known: str, advice: str
) -> tuple[pd.Series, str]:
    values = numbers.plain_numbers(text)
    if values is not None:
        if numbers.proves_point(text.array[:100]):
            return values, "."
        if not text.str.contains(".", regex=False).any():
            return values, ""
    text = _only("number", text, advice)
    decimal = numbers.decimal_mark(text, lambda mark: habits.decimal(mark, known))
    return numbers.to_numbers(text, decimal), decimal
