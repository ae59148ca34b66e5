"""The DF library of NetLogo courses, as thin functions on pandas frames.

Nothing changes the frame that it is given. The frame is the last argument, but the first in
`foreach` and `save`. A new column goes on the right, and its source stays. A row is a list of
values, as in NetLogo, which also takes a column's name as an index: `row[0]`, `row["Age"]`.

>>> golf = load("golf")
>>> shape(golf), col_values("Outlook", golf)
([14, 5], ['Sunny', 'Overcast', 'Rainy'])
"""

import builtins
import math
from fractions import Fraction
from typing import Any

import pandas as pd
from pandas import DataFrame as Frame

from knnlab import netlogo as nl
from knnlab.data import writing
from knnlab.data.cells import cell_text, quote
from knnlab.data.columns import find_column
from knnlab.data.sources import as_table
from knnlab.messages import InputError
from knnlab.netlogo.loops import Reporter, holds
from knnlab.netlogo.values import Row, comparable

# Reading, writing and showing


def load(source: writing.Place, no_header: bool = False) -> Frame:
    """A file, or a bundled name. true and false are read in any case."""
    return as_table(source, no_header=no_header).frame()


def save(frame: Frame, path: writing.Place, force: bool = False) -> None:
    """Write a CSV. An existing file is replaced only with `force`."""
    writing.check_file(path, force=force)
    writing.write_file(path, writing.csv_text(frame))


def pp(frame: Frame) -> str:
    """The whole frame as a text table."""
    return frame.to_string(index=False)


def print(frame: Frame) -> None:
    builtins.print(pp(frame))


def show(frame: Frame) -> None:
    """Print the header and each row as NetLogo lists."""
    for row in [header(frame), *data(frame)]:
        builtins.print(nl.word(row))


def summary(frame: Frame) -> str:
    """The size, then each column's statistics, or how often each of its values occurs."""
    lines = [f"{len(frame)} rows, {frame.shape[1]} columns"]
    for name, column in frame.items():
        if column.dtype.kind in "iuf":
            figures = column.agg(["min", "max", "mean", "std", "var"])
            words = figures.rename({"std": "deviation", "var": "variance"}).map("{:.6g}".format)
        else:
            words = column.value_counts(sort=False)
        if column.hasnans:
            words = pd.concat([words.astype(object), pd.Series({"gaps": column.isna().sum()})])
        lines.append(f"{name}: " + ", ".join(f"{cell_text(k)} {v}" for k, v in words.items()))
    return "\n".join(lines)


# Parts of a frame


def header(frame: Frame) -> list[str]:
    if not isinstance(frame, Frame):
        raise InputError(f"The frame is the last argument, but that is {quote(frame)}.")
    return frame.columns.tolist()


def data(frame: Frame) -> list[Row]:
    names = header(frame)
    return [Row(values, names) for values in frame.astype(object).to_numpy().tolist()]


def shape(frame: Frame) -> list[int]:
    """Rows, then columns."""
    return list(frame.shape)


def col(name: str, frame: Frame) -> list[Any]:
    return _column(name, frame).tolist()


def col_values(name: str, frame: Frame) -> list[Any]:
    """The distinct values, in the order first seen."""
    return _column(name, frame).drop_duplicates().tolist()


def value(name: str, row: list[Any], frame: Frame) -> Any:
    """What one of the frame's rows holds in a column."""
    return row[header(frame).index(_name(name, frame))]


def first(size: int, frame: Frame) -> Frame:
    return _rows(range(_at_most(size, frame)), frame)


def last(size: int, frame: Frame) -> Frame:
    return _rows(range(-_at_most(size, frame), 0), frame)


def n_of(size: int, frame: Frame) -> Frame:
    """Rows at random, in the frame's order."""
    return _rows(nl.n_of(_at_most(size, frame), range(len(frame))), frame)


# Columns


def ren_col(name: str, new_name: str, frame: Frame) -> Frame:
    return frame.rename(columns={_name(name, frame): _unused(new_name, frame)})


def add_col(name: str, values: Any, frame: Frame) -> Frame:
    if len(values) != len(frame):
        raise InputError(f"There are {len(frame)} rows, but {len(values)} values for {name!r}.")
    column = pd.Series(list(values), frame.index, name=_unused(name, frame))
    return pd.concat([frame, column], axis=1)


def add_calc_col(name: str, reporter: Reporter, frame: Frame) -> Frame:
    return add_col(name, map(reporter, frame), frame)


def rem_col(name: str, frame: Frame) -> Frame:
    return frame.drop(columns=_name(name, frame))


def move_col(name: str, position: int, frame: Frame) -> Frame:
    """`position` counts from 0 among the other columns."""
    others = header(rem_col(name, frame))
    return frame[[*nl.sublist(others, 0, position), _name(name, frame), *others[position:]]]


def enum(frame: Frame) -> Frame:
    """Add `#-row`, which counts from 1."""
    return add_col("#-row", range(1, len(frame) + 1), frame)


# Rows


def map(reporter: Reporter, frame: Frame) -> list[Any]:
    return nl.map(reporter, data(frame))


def foreach(frame: Frame, command: Reporter) -> None:
    map(command, frame)


def filter(test: Reporter, frame: Frame) -> Frame:
    passes = map(lambda row: holds(test, row), frame)
    return _rows([at for at in range(len(frame)) if passes[at]], frame)


def filter_col(name: str, wanted: Any, frame: Frame) -> Frame:
    """The rows that have this value in a column. `wanted` may also be a test of the value."""
    name = _name(name, frame)
    test = wanted if callable(wanted) else lambda found: nl.member(found, [wanted])
    return filter(lambda row: test(row[name]), frame)


def sort_by(comes_before: Reporter, frame: Frame) -> Frame:
    """A stable sort by a test of two rows."""
    rows = comparable(data(frame))
    return _rows(nl.sort_by(lambda a, b: comes_before(rows[a], rows[b]), range(len(rows))), frame)


def sort_col(name: str, frame: Frame) -> Frame:
    """A stable sort, ascending."""
    return frame.sort_values(_name(name, frame), kind="stable", ignore_index=True)


def shuffle(frame: Frame) -> Frame:
    return _rows(nl.shuffle(range(len(frame))), frame)


def split(share: float, frame: Frame) -> list[Frame]:
    """Shuffle, then give that share of the rows, rounded down, to the first of two frames."""
    if not 0 <= share <= 1:
        raise InputError(f"split needs a share from 0 to 1, not {share}.")
    # As a fraction, because in floating point 0.29 * 100 is just under 29.
    size = math.floor(Fraction(share).limit_denominator() * len(frame))
    shuffled = shuffle(frame)
    return [first(size, shuffled), last(len(frame) - size, shuffled)]


# Encoding and scaling


def Cat2NumDep(name: str, frame: Frame) -> Frame:
    """A 1/0 column, `<name>-<value>`, for each value."""
    for level, marks in _marks(name, frame).items():
        frame = add_col(f"{name}-{cell_text(level)}", marks, frame)
    return frame


def Cat2NumIndep(name: str, frame: Frame) -> Frame:
    """The same without the value seen last, whose rows get -1 in the other columns."""
    marks = _marks(name, frame)
    _, dropped = marks.popitem()
    for level in marks:
        frame = add_col(f"{name}-{cell_text(level)}", marks[level] - dropped, frame)
    return frame


def Bin2NumDep(name: str, frame: Frame) -> Frame:
    """`<name>-bin`: 1 for true and 0 for false. Of two other values, 1 for the later in order."""
    return add_col(f"{name}-bin", _binary(name, frame), frame)


def Bin2NumIndep(name: str, frame: Frame) -> Frame:
    """The same with 1 and -1."""
    return add_col(f"{name}-bin", 2 * _binary(name, frame) - 1, frame)


def scale(name: str, low: float, high: float, frame: Frame) -> Frame:
    """`<name>-scale`, stretched onto [low, high]. A constant column goes to `low`."""
    column = _numbers(name, frame)
    share = (column - column.min()) / ((column.max() - column.min()) or 1)
    return add_col(f"{name}-scale", low + share * (high - low), frame)


def normalize(name: str, frame: Frame) -> Frame:
    """`<name>-norm`: less the mean, over the sample deviation. A constant column goes to 0."""
    column = _numbers(name, frame)
    scores = (column - column.mean()) / column.std() if column.nunique() > 1 else column * 0
    return add_col(f"{name}-norm", scores, frame)


def _name(name: str, frame: Frame) -> str:
    return find_column(name, header(frame), "The frame")


def _column(name: str, frame: Frame) -> pd.Series:
    return frame[_name(name, frame)]


def _numbers(name: str, frame: Frame) -> pd.Series:
    if _column(name, frame).dtype.kind not in "iuf":
        raise InputError(f"Column {name!r} doesn't hold numbers. Encode it first.")
    return _column(name, frame).astype(float)


def _marks(name: str, frame: Frame) -> dict[Any, Any]:
    """For each value, in the order first seen, 1 in the rows that have it and 0 in the others."""
    codes, levels = pd.factorize(_column(name, frame), use_na_sentinel=False)
    return {level: (codes == at).astype(int) for at, level in enumerate(levels.tolist())}


def _binary(name: str, frame: Frame) -> Any:
    marks = _marks(name, frame)
    if len(marks) > 2 or _column(name, frame).hasnans:
        raise InputError(f"Column {name!r} has a gap, or more than two values. Use Cat2NumDep.")
    if _column(name, frame).dtype.kind == "b" or set(marks) <= {0, 1}:
        return _column(name, frame).astype(int)
    return marks[max(marks)]


def _unused(name: str, frame: Frame) -> str:
    if name in frame:
        raise InputError(f"The frame already has a column {name!r}. Use another name.")
    return name


def _at_most(size: int, frame: Frame) -> int:
    header(frame)  # it must be one
    if not 0 <= size <= len(frame):
        raise InputError(f"Can't take {size} rows out of {len(frame)}.")
    return size


def _rows(places: Any, frame: Frame) -> Frame:
    return frame.iloc[list(places)].reset_index(drop=True)
