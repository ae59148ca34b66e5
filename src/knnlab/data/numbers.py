"""Numbers as people write them: 1234.5, 1.234,5, $1,234.50, (12), 15%."""

import re
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
import pyarrow as pa

from knnlab.data.cells import cell_error, quote
from knnlab.messages import notify

CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹]|USD|EUR|GBP|CHF)"
SPACE = "[ \u00a0\u202f\u2009]"
OTHER_MARK = {".": ",", ",": "."}


def _pattern(decimal: str) -> str:
    thousands = f"(?:[{OTHER_MARK[decimal]}'’]|{SPACE})"
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{thousands}[0-9]{{2,3}})*{thousands}[0-9]{{3}})"
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return rf"[+-]?(?:{digits}(?:[eE][+-]?[0-9]+)?|(?i:inf|infinity))"


PATTERNS = {decimal: _pattern(decimal) for decimal in ".,"}
NUMBER = f"(?:{PATTERNS['.']}|{PATTERNS[',']})"
EITHER_WAY = r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}"


def undecorated(text: pd.Series) -> pd.Series:
    """The cells without currency and percent signs, and with any minus as a leading hyphen."""
    if not text.str.contains("[$€£¥₹%(−–]|.-$|USD|EUR|GBP|CHF").any():
        return text
    text = text.str.replace(f"{SPACE}*(?:{CURRENCY}|%$){SPACE}*", "", regex=True)
    text = text.str.replace("^[−–]", "-", regex=True)
    return text.str.replace(r"^\((.+)\)$|^(.+)-$", r"-\1\2", regex=True)


def is_number(text: pd.Series) -> pd.Series:
    """Which cells are numbers under either decimal mark."""
    return undecorated(text).str.fullmatch(NUMBER)


def proven_marks(text: pd.Series) -> set[str]:
    """The decimal marks that some cell can't be read without."""
    text = undecorated(text)
    point, comma = (text.str.fullmatch(PATTERNS[mark]) for mark in ".,")
    return {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}


def proves_point(cells: Iterable[object]) -> bool:
    """The same for a few plain numbers, with less to set up: whether one needs a decimal point."""
    marked = (cell for cell in cells if isinstance(cell, str) and "." in cell)
    return any(not re.fullmatch(PATTERNS[","], cell) for cell in marked)


def plain_numbers(text: pd.Series) -> pd.Series | None:
    """The quick way, for a column that a program wrote. None if it needs a closer look."""
    try:
        cells = pa.array(text.array)
        cells[:100].cast(pa.float64())  # a column of words fails early
        numbers = np.array(cells.cast(pa.float64()))
    except ValueError:
        return None
    return pd.Series(numbers, text.index, name=text.name, copy=False)


def decimal_mark(text: pd.Series, usual: Callable[[str], str]) -> str:
    """The decimal mark of a column of numbers, or "" if no cell has a mark.

    Args:
        usual: Asked when every marked cell is like 1,234. Given that mark, it answers with the
            decimal mark that the rest of the table suggests, or "".
    """
    proven = proven_marks(text)
    bare = undecorated(text)
    if len(proven) == 2:
        point, comma = (bare.notna() & ~bare.str.fullmatch(PATTERNS[mark]) for mark in ",.")
        rarer, other = (point, "comma") if point.sum() < comma.sum() else (comma, "point")
        raise cell_error(
            text,
            rarer,
            f"but other rows have a decimal {other}. Use one decimal mark in the whole column.",
        )
    doubtful = bare.str.fullmatch(EITHER_WAY)
    if proven or not doubtful.any():
        return "".join(proven)
    example = bare[doubtful].iloc[0]
    mark = example[-4]
    decimal = usual(mark)
    if not decimal and bare[~doubtful].dropna().str.lstrip("+-").str.len().max() == 3:
        decimal = OTHER_MARK[mark]  # 950 beside 1,234: the mark comes only from a thousand up
    thousands, fraction = example.replace(mark, ""), example.replace(mark, ".")
    if not decimal:
        raise cell_error(
            text,
            doubtful,
            f"which could be {thousands} or {fraction}, and nothing "
            "else in the table says which. If the marks are for thousands, remove them. If they "
            f"are decimal, add a zero to one cell: {example}0.",
        )
    if decimal != mark:
        notify(f"Column {quote(text.name)}: read {example} as {thousands}, not {fraction}.")
    return decimal


def to_numbers(text: pd.Series, decimal: str) -> pd.Series:
    """Read cells that `is_number` accepts. 15% is 0.15."""
    currencies = text[text.str.contains(CURRENCY)].str.extract(f"({CURRENCY})")[0]
    if currencies.nunique() > 1:
        usual = currencies.iloc[0]
        complaint = f"but other rows are in {usual}. Use one currency."
        raise cell_error(text[currencies.index], currencies != usual, complaint)
    marks = f"[{OTHER_MARK[decimal or '.']}'’]|{SPACE}"
    digits = undecorated(text).str.replace(marks, "", regex=True).str.replace(",", ".")
    percent = text.str.endswith("%")
    shifted = percent & ~digits.str.contains("[a-zA-Z]")  # exact, where dividing would round
    numbers = plain_numbers(digits.mask(shifted, digits + "e-2"))
    assert numbers is not None
    if percent.any() and (bare := ~percent & (numbers.abs() > 1)).any():
        raise cell_error(text, bare, "but other rows are percentages. Give every cell its % sign.")
    return numbers.mask(percent & ~shifted, numbers / 100)
