"""Rows of totals under a table. Taken for examples, they would swamp every other row."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from knnlab.data.cells import counted
from knnlab.data.kinds import plain_column
from knnlab.data.table import Table
from knnlab.messages import notify

WORD = re.compile(r"(?i)((grand |sub)?total(s|es)?|sum|suma|average|avg|mean|media|promedio):?")
MOST, FEWEST_ABOVE = 3, 4


def without_totals(table: Table) -> Table:
    """The table without last rows that hold the sums, or the means, of the rows above."""
    if table.headerless or len(table) < MOST + FEWEST_ABOVE:
        return table
    last = table.cells.tail(MOST)
    named = [
        any(_is_word(cell, table.cells[name]) for name, cell in row.items())
        for row in last.to_dict("records")
    ]
    for at, has_gap in enumerate(last.isna().any(axis=1)):
        row = len(table) - MOST + at
        if all(named[at + 1 :]) and (named[at] or has_gap) and _sums_up(table, row, named[at]):
            notify(f"Left out {counted(MOST - at, 'row')} of totals at the end of {table.name}.")
            return replace(table, cells=table.cells.iloc[:row])
    return table


def _is_word(cell: object, column: pd.Series) -> bool:
    """A level called Average, which other rows have too, is no such word."""
    return isinstance(cell, str) and bool(WORD.fullmatch(cell)) and (column == cell).sum() == 1


def _sums_up(table: Table, row: int, is_named: bool) -> bool:
    """With a word such as Total, one column that adds up is proof. Without, all of them must."""
    habits, sums, means = table.habits(), [], []
    for name in table.cells.columns[table.cells.iloc[row].notna()]:
        column = plain_column(table.cells[name].iloc[: row + 1], habits, strict=False)
        if column.dtype.kind not in "iuf":
            continue
        values = column.to_numpy(np.float64, na_value=np.nan)
        value, above = values[-1], values[:-1][np.isfinite(values[:-1])]
        if np.count_nonzero(above) >= FEWEST_ABOVE and value:
            stands_out = abs(value) > np.abs(above).max()
            sums.append(stands_out and abs(value - above.sum()) < 1e-3 * abs(value))
            means.append(abs(value - above.mean()) < 1e-2 * abs(value))
        if not is_named and not all(sums):
            return False
    return any(sums + means) if is_named else bool(sums)
