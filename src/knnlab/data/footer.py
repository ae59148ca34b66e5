"""Totals and notes under a table. Taken for an example, a total would swamp every other row."""

import re
from dataclasses import replace

import numpy as np

from knnlab.data.cells import counted, quote
from knnlab.data.header import HEAD_ROWS, is_value
from knnlab.data.kinds import plain_column
from knnlab.data.table import Table
from knnlab.messages import notify

SUM = re.compile(r"(?i)((grand |sub)?total(s|es)?|sum|suma):?")
MEAN = re.compile(r"(?i)(average|avg|mean|media|promedio):?")
MOST_TOTALS, MOST_NOTES = 3, 10
FEWEST_ABOVE = 4  # rows that must add up, unless a word such as Total says that they do


def without_footer(table: Table) -> Table:
    """The table without last rows that hold sums or means of those above, or only a note."""
    if table.headerless or len(table.columns) < 2:
        return table
    lone = _lone_texts(table)
    start = len(table) - len(lone)
    if (end := _end_of_data(table, start)) < start:
        notify(f"Left out {counted(start - end, 'row')} of totals at the end of {table.name}.")
    else:
        end = next((row for row in lone if _is_note(table, row, *lone[row])), len(table))
    if note := lone.get(max(start, end)):
        notify(f"Left out the text below the table in {table.name}: {quote(note[1])}.")
    if end == len(table):
        return table
    rows = table.file_rows
    empty_below = 0 if rows is None else int(rows[-1] - rows[end - 1]) - (len(table) - end)
    empty_rows = max(table.empty_rows - empty_below, 0)
    return replace(table, cells=table.cells.iloc[:end], empty_rows=empty_rows)


def _lone_texts(table: Table) -> dict[int, tuple[str, str]]:
    """The last rows that hold one text and nothing else: each one's column and text, in order."""
    found: dict[int, tuple[str, str]] = {}
    for row in range(len(table) - 1, max(len(table) - 1 - MOST_NOTES, 0), -1):
        cells = table.cells.iloc[row].dropna()
        if len(cells) != 1 or not isinstance(cells.iloc[0], str) or is_value(cells.iloc[0]):
            break
        found = {row: (cells.index[0], cells.iloc[0])} | found
    return found


def _is_note(table: Table, row: int, column: str, text: str) -> bool:
    """Whether it is unlike the cells above it. A case that has only its name is still a case."""
    above = table.cells[column].iloc[: min(row, HEAD_ROWS)].dropna().astype("str")
    if text in above.array:
        return False
    apart = table.file_rows is not None and table.file_rows[row] > table.file_rows[row - 1] + 1
    more_words = len(text.split()) - max(map(len, above.str.split()), default=1)
    is_prose = more_words > 0 if apart else more_words > 1 and len(table.columns) > 2
    has_colon = ":" in text and not above.str.contains(":").any()
    return bool(is_prose or has_colon or SUM.fullmatch(text))


def _end_of_data(table: Table, end: int) -> int:
    """Where the rows of totals begin, if any come just before row `end`."""
    first = max(end - MOST_TOTALS, 2)
    last = table.cells.iloc[first:end]
    words = [_word(table, cells) for cells in last.to_numpy(object)]
    for at, has_gap in enumerate(last.isna().any(axis=1)):
        if (
            all(words[at + 1 :])
            and (words[at] or has_gap)
            and _sums_up(table, first + at, words[at])
        ):
            return first + at
    return end


def _word(table: Table, cells: np.ndarray) -> str:
    """A row's word for a sum or a mean. A level called Average, which others have too, is none."""
    for name, cell in zip(table.columns, cells, strict=True):
        is_word = isinstance(cell, str) and (SUM.fullmatch(cell) or MEAN.fullmatch(cell))
        if is_word and (table.cells[name] == cell).sum() == 1:
            return cell
    return ""


def _sums_up(table: Table, row: int, word: str) -> bool:
    """With a word, one column that agrees with it is proof. Without, all of them must add up."""
    habits, agreeing = table.habits(), []
    for name in table.cells.columns[table.cells.iloc[row].notna()]:
        column = plain_column(table.cells[name].iloc[: row + 1], habits, strict=False)
        if column.dtype.kind not in "iuf":
            continue
        values = column.to_numpy(np.float64, na_value=np.nan)
        value, above = values[-1], values[:-1][np.isfinite(values[:-1])]
        if not value or np.count_nonzero(above) < (2 if SUM.fullmatch(word) else FEWEST_ABOVE):
            continue
        is_sum = abs(value) > np.abs(above).max() and abs(value - above.sum()) < 1e-3 * abs(value)
        is_mean = abs(value - above.mean()) < 1e-2 * abs(value)
        if not word and not is_sum:
            return False
        agreeing.append(is_mean if MEAN.fullmatch(word) else is_sum or is_mean)
    return any(agreeing)
