"""Which row of a sheet or file names the columns, if any does."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from knnlab.data.cells import GAPS_AMONG_NUMBERS
from knnlab.data.dates import DATE, TIME
from knnlab.data.numbers import CURRENCY, NUMBER

Rows = Sequence[Sequence[str]]

HEAD_ROWS = 200  # the header is looked for among these
VALUE = re.compile(rf"[(−-]?{CURRENCY}? ?{NUMBER}\s?(?:%|{CURRENCY})?\)?|{DATE}|{TIME}")


def name_key(name: str) -> str:
    """What is left of a name when case, spaces and underscores don't count."""
    return re.sub(r"[\s_]+", "", name).casefold()


def default_names(count: int) -> list[str]:
    """The names of columns that have none: x1, x2 and so on."""
    return [f"x{place}" for place in range(1, count + 1)]


def first_row(rows: Rows, expected: Collection[str] = ()) -> int:
    """Where the table starts, below any title. `expected` are names that its header may hold."""
    keys = set(map(name_key, expected))
    matches = [len(keys.intersection(map(name_key, row))) for row in rows] if keys else [0]
    if max(matches):
        return matches.index(max(matches))
    filled = [sum(map(bool, row)) for row in rows]
    usual = max(Counter(filter(None, filled)).items(), key=lambda pair: (pair[1], pair[0]))[0]
    start = next(place for place, count in enumerate(filled) if count >= min(2, usual))
    # A title may fill a few cells, as in "Exported, 3 May". A fuller row of names then follows.
    for place in range(start + 1, min(len(rows) - 1, start + 20)):
        above = max(filled[:place])
        if filled[place] > above and _all_words(rows[place]):
            if 2 * above <= filled[place] or _names_values(rows[place], rows[place + 1 :]):
                start = place
        elif filled[place] >= usual:
            break
    if not _all_words(rows[start]):  # a sparse row just above is a header or data, not a title
        while start and filled[start - 1] and _is_sparse_row(rows[start - 1], rows[start:]):
            start -= 1
    return start


def _is_sparse_row(row: Sequence[str], below: Rows) -> bool:
    if len(row) != len(below[0]):
        return False
    place, cell = next((place, cell) for place, cell in enumerate(row) if cell)
    under = [other[place] for other in below if len(other) > place]
    return is_value(cell) or cell in under or any(below[0][:place])


def is_header(row: Sequence[str], below: Rows, expected: Collection[str] = ()) -> bool:
    """Whether a table's first row names its columns. Otherwise it is a row of data."""
    if set(map(name_key, expected)).intersection(map(name_key, row)):
        return True
    below = [other for other in below if any(other) and other != row] or below
    if _names_values(row, below):
        return True
    words = [(cell, under) for cell, under in _columns(row, below) if _is_word(cell)]
    seen_again = sum(cell in under for cell, under in words)
    values = [cell for cell in row if is_value(cell)]
    if not values:
        return 2 * seen_again <= len(words)
    if seen_again:
        return False
    # Years, wavelengths and pandas' 0, 1, 2 are names, though they are numbers.
    lone_word = any(len(under) >= 10 and min(Counter(under).values()) > 1 for _, under in words)
    return lone_word or _count_up(values)


def _count_up(values: list[str]) -> bool:
    if not all(re.fullmatch("[0-9]{1,9}", value) for value in values):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(values)}
    start = int(values[0])
    return steps == {1} and (start == 0 or 1900 <= start <= 2100 or len(values) > 4)


def _names_values(row: Sequence[str], below: Rows) -> bool:
    """Whether some word of the row stands over a column of numbers or dates."""
    return any(
        _is_word(cell) and under and 2 * sum(map(is_value, under[:20])) > len(under[:20])
        for cell, under in _columns(row, below)
    )


def _columns(row: Sequence[str], below: Rows) -> list[tuple[str, list[str]]]:
    return [
        (cell, [other[place] for other in below if place < len(other) and _is_filled(other[place])])
        for place, cell in enumerate(row)
    ]


def _all_words(row: Sequence[str]) -> bool:
    return not any(map(is_value, row))


def _is_filled(cell: str) -> bool:
    return cell.lower() not in GAPS_AMONG_NUMBERS


def is_value(cell: str) -> bool:
    return len(cell) < 60 and VALUE.fullmatch(cell) is not None


def _is_word(cell: str) -> bool:
    return _is_filled(cell) and not is_value(cell)
