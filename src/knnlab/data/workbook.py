"""Excel workbooks: reading one sheet, and writing one."""

import io
import os
import re
from collections.abc import Collection
from typing import Any

import pandas as pd

from knnlab.data.cells import as_text, cell_text, listing, quote
from knnlab.data.columns import matching
from knnlab.data.header import HEAD_ROWS, first_row, name_key
from knnlab.data.packed import open_zip, opening
from knnlab.data.sizes import Allowance
from knnlab.messages import InputError, notify

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384  # Excel's own limits
FEW_ROWS = 10  # a sheet with no more may be a cover or a summary
MOST_DIGITS = 15  # that Excel keeps of a number
PADDED = {"0" * digits for digits in range(4, MOST_DIGITS + 1)}
ISO_DATE = "(?:19|[2-9][0-9])[0-9]{2}-[0-9]{2}-[0-9]{2}(?: [0-9]{2}:[0-9]{2}:[0-9]{2})?"


def file_and_sheet(path: str | os.PathLike[str]) -> tuple[str, str | None]:
    """A workbook's name may end in that of a sheet.

    >>> file_and_sheet("sales.xlsx#March"), file_and_sheet("sales #2.csv")
    (('sales.xlsx', 'March'), ('sales #2.csv', None))
    """
    named = re.fullmatch(r"(?is)(.+?\.xls[xm])#(.+)", os.fspath(path))
    return (named[1], named[2]) if named and not os.path.lexists(path) else (os.fspath(path), None)


def read_workbook(
    name: str, content: bytes, allowance: Allowance, expected: Collection[str], sheet: str | None
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """A sheet's cells from the header down, as text under their row numbers; and the sheets' names.

    Unless one is named, it is the first visible sheet that holds the data. Its name comes first.
    """
    import openpyxl

    from knnlab.data.nesting import check_depth

    with opening("a workbook"):
        archive = open_zip(content, allowance)
        for member in archive.namelist():
            if member.endswith((".xml", ".rels")):
                with archive.open(member) as part:
                    check_depth(part)
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        visible = [one.title for one in book.worksheets if one.sheet_state == "visible"]
        titles = visible if sheet is None else [_title(sheet, book)]
        title, rows = _first_table(book, titles, allowance, expected)
    others = [one for one in visible if one != title]
    if others and sheet is None:
        notify(
            f"Read the sheet {quote(title)}, not {listing(others, 5)}. "
            f"To choose, name it after the file, as in {quote(f'{name}#{title}')}."
        )
    if not any(map(any, rows[:HEAD_ROWS])):
        return pd.DataFrame(), ()
    start = first_row(rows[:HEAD_ROWS], expected)
    numbers = range(start + 1, len(rows) + 1)
    return pd.DataFrame(rows[start:], numbers, dtype="str"), (title, *others)


def _title(wanted: str, book: Any) -> str:
    titles = [one.title for one in book.worksheets]
    if (title := matching(wanted, titles)) is None:
        raise InputError(f"it has no sheet {quote(wanted)}. Its sheets are {listing(titles)}.")
    return title


def _first_table(
    book: Any, titles: list[str], allowance: Allowance, expected: Collection[str]
) -> tuple[str, list[list[str]]]:
    """The first sheet that holds a table. A few rows of summary give way to ten times as many."""
    wanted = set(map(name_key, expected))
    best: tuple[str, list[list[str]]] = "", []
    most = 0  # rows of two cells or more, in the best so far
    for title in titles:
        rows = _rows(book[title], allowance)
        head = rows[:HEAD_ROWS]
        if wanted and any(wanted & set(map(name_key, row)) for row in head):
            return title, rows
        size = sum(sum(map(bool, row)) > 1 for row in head)
        if not best[1] or size > (10 * most if most > 1 else 1):
            best, most = (title, rows), size
        if most > FEW_ROWS:
            break
    return best


def _rows(sheet: Any, allowance: Allowance) -> list[list[str]]:
    sheet.reset_dimensions()  # some programs declare a wrong size
    rows: list[list[str]] = []
    width, letters = 1, 0
    for cells in sheet.iter_rows():
        width = max(width, len(cells))
        allowance.check_shape(len(rows) + 1, width)
        if len(rows) > SHEET_ROWS:
            raise InputError(f"it has more than a sheet's {SHEET_ROWS:,} rows. Save it again.")
        rows.append(list(map(_text, cells)))
        letters += sum(map(len, rows[-1]))  # a long text is stored once, however many cells hold it
        allowance.check_unpacked(letters)
    while rows and not any(rows[-1]):
        rows.pop()
    return [row + [""] * (width - len(row)) for row in rows]


def _text(cell: Any) -> str:
    """A postcode may be stored as 1067, with a format that shows it as 01067."""
    if type(cell.value) is int and cell.value >= 0 and cell.number_format in PADDED:
        return str(cell.value).zfill(len(cell.number_format))
    return "" if cell.value is None else cell_text(cell.value).strip()


def workbook_bytes(frame: pd.DataFrame) -> bytes:
    """The frame as a workbook of one sheet. Text stays text, though it may look like a formula."""
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.utils import get_column_letter

    if len(frame) >= SHEET_ROWS or frame.shape[1] > SHEET_COLUMNS:
        raise InputError("The table is too large for a sheet. Write it as CSV.")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("predictions")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return None if pd.isna(value) else value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        text.data_type = "s"
        return text

    columns = [[name, *_sheet_values(column)] for name, column in frame.items()]
    for place, values in enumerate(columns, 1):
        longest = max(len(str(value)) for value in values[:100])
        sheet.column_dimensions[get_column_letter(place)].width = min(longest, 24) + 2
    for row in zip(*columns, strict=True):
        sheet.append(list(map(cell, row)))
    packed = io.BytesIO()
    book.save(packed)
    return packed.getvalue()


def _sheet_values(column: pd.Series) -> list[Any]:
    """Dates become dates. What a sheet can't hold, such as a long account number, becomes text."""
    if column.dtype.kind in "iuf":
        fits = column.abs().max() < (float("inf") if column.dtype.kind == "f" else 10**MOST_DIGITS)
        return (column if fits else as_text(column)).tolist()
    if column.dtype.kind == "b":
        return column.tolist()
    text = as_text(column)
    dates = pd.to_datetime(
        text.where(text.str.fullmatch(ISO_DATE)), format="ISO8601", errors="coerce"
    )
    if dates.count() < text.count():
        return text.tolist()
    return (dates.dt.date if dates.equals(dates.dt.normalize()) else dates).tolist()
