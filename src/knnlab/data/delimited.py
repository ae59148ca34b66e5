"""Text files whose cells are set apart by commas, semicolons, tabs, bars or spaces."""

import csv
import io
import math
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from statistics import mode

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from knnlab.data.cells import quote
from knnlab.data.header import HEAD_ROWS, first_row, is_value, name_key
from knnlab.data.sizes import Allowance
from knnlab.messages import InputError, notify

SEPARATORS = "\t;,|"  # the comma is late, since it is also a decimal mark
SPACES, WIDE_SPACES, ONE_COLUMN = " ", "  ", "\x1f"
QUOTED = r'"[^"]*"'
BATCH_CELLS = 500_000

Record = tuple[int, list[str]]  # a row, after the number of its first line


def read_delimited(
    content: bytes, allowance: Allowance, expected: Collection[str]
) -> tuple[pd.DataFrame, str]:
    """The cells from the header down, as text under their lines' numbers; and the separator."""
    content = _utf8(content)
    separator = _separator(content, expected)
    head = list(islice(_records(content, separator), HEAD_ROWS))
    rows = [row for _, row in head]
    if not any(map(any, rows)):
        return pd.DataFrame(), separator
    start = first_row(rows, expected)
    width = mode(len(row) for row in rows[start:] if any(row))
    body = [row for row in rows[start + 1 :] if any(row)]
    if body and min(map(len, body)) > len(rows[start]) and any(row[-1] for row in body):
        width = len(body[0])
    width = max(width, len(rows[start]))
    allowance.check_shape(content.count(b"\n") or content.count(b"\r"), width)
    line = head[start][0]
    cells = _quickly(content, separator, line, width)
    if cells is not None:
        return cells.to_pandas().set_axis(range(line, line + len(cells))), separator
    return pd.concat(_batches(_even_rows(content, separator, line, width), width)), separator


def _utf8(content: bytes) -> bytes:
    if content.isascii() and b"\0" not in content:
        return content
    from charset_normalizer import from_bytes

    # A table isn't prose, so how odd its text looks says little. Valid UTF-8 is never chance.
    encodings = ["utf_16", "utf_16_le", "utf_16_be"] if b"\0" in content else ["utf_8", "cp1252"]
    matches = from_bytes(content, cp_isolation=encodings, threshold=math.inf)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise InputError("it isn't text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8.")
    return str(match).removeprefix("\ufeff").encode()


def _lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")


def _separator(content: bytes, expected: Collection[str]) -> str:
    text = re.sub(QUOTED, "q", "".join(islice(_lines(content), 40)))
    lines = [line for line in text.splitlines() if line.strip()] or [""]
    if len(lines[0]) == 5 and lines[0].startswith("sep="):  # Excel's own hint
        return lines[0][4]
    if len(expected) == 1 and name_key(lines[0]) in map(name_key, expected):
        return ONE_COLUMN
    split = [line for line in lines if any(mark in line for mark in SEPARATORS)]
    decimal_commas = lines[0] not in split and all(
        is_value(word) for line in split for word in line.split(" ") if re.search("[\t;,|]", word)
    )
    if 2 * len(split) >= len(lines) and not decimal_commas:
        sniffer = csv.Sniffer()
        sniffer.preferred = list(SEPARATORS)
        marks = [re.sub(f"[^{SEPARATORS}]", "", line) for line in split]
        for sample in ("\n".join(marks), mode(marks)):
            with suppress(csv.Error):
                return sniffer.sniff(sample, SEPARATORS).delimiter
    return _spaces(lines)


def _spaces(lines: list[str]) -> str:
    """Columns lined up with spaces. Where cells hold single spaces, wider runs part them."""
    narrow, wide = ([len(re.split(gap, line.strip())) for line in lines] for gap in (" +", "  +"))
    if mode(wide) > 1 and wide.count(mode(wide)) > narrow.count(mode(narrow)):
        return WIDE_SPACES
    return SPACES if mode(reversed(narrow)) > 1 else ONE_COLUMN


def _records(content: bytes, separator: str) -> Iterator[Record]:
    lines = _lines(content)
    if separator in (SPACES, WIDE_SPACES):
        gap = re.compile(f"({QUOTED})|{separator}+")
        lines = (gap.sub(lambda found: found[1] or "\t", line.strip()) for line in lines)
        separator = "\t"
    taken: list[str] = []
    number = 1
    try:
        remembered = (taken.append(line) or line for line in lines)  # type: ignore[func-returns-value]
        for row in csv.reader(remembered, delimiter=separator, skipinitialspace=True):
            if len(taken) > 1:  # a quote that was never closed would swallow the rows below
                list(csv.reader(taken, delimiter=separator, skipinitialspace=True, strict=True))
            yield number, [cell.strip() for cell in row]
            number += len(taken)
            taken.clear()
    except csv.Error as error:
        raise InputError(
            f'line {number} has a quote (") that is never closed, or a cell of more than '
            f"{csv.field_size_limit():,} characters. Correct that line."
        ) from error


def _quickly(content: bytes, separator: str, line: int, width: int) -> pa.Table | None:
    """Arrow's reading, ten times as fast, if the file has one even row on every line."""
    if separator not in SEPARATORS or f'{separator} "'.encode() in content or b'  "' in content:
        return None
    names = list(map(str, range(width)))
    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(column_names=names, skip_rows=line - 1, block_size=1 << 22),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowException:
        return None
    lines = content.count(b"\n") + (not content.endswith(b"\n"))
    return cells if len(cells) == lines - line + 1 else None


def _even_rows(content: bytes, separator: str, start: int, width: int) -> Iterator[Record]:
    """The rows from line `start` on, `width` cells each. Notes below the table are left out."""
    note = None
    for line, row in _records(content, separator):
        if line < start or (row and row[0].startswith("#") and len(row) < width and line > start):
            continue
        if line == start and len(row) == width - 1 and separator in ("\t", SPACES, WIDE_SPACES):
            row = ["", *row]  # R gives its column of row names no heading
        if any(row[width:]):
            raise _uneven(line, len(row), width)
        if any(row) and len(row) < width and line > start:
            if len(row) > 1 or is_value(row[0]):
                raise _uneven(line, len(row), width)
            note = note or (line, row)
        elif note and any(row):
            raise _uneven(note[0], 1, width)
        else:
            yield line, row[:width] + [""] * (width - len(row))
    if note:
        notify(f"Left out the text below the table, from line {note[0]}: {quote(note[1][0])}.")


def _uneven(line: int, found: int, width: int) -> InputError:
    return InputError(
        f"line {line} has {found} {'cell' if found == 1 else 'cells'}, but the table has {width} "
        "columns. Give every row a cell for each column, and put quotes round a cell that holds "
        "the separator."
    )


def _batches(records: Iterator[Record], width: int) -> Iterator[pd.DataFrame]:
    while batch := list(islice(records, 1 + BATCH_CELLS // width)):
        lines, rows = zip(*batch, strict=True)
        yield pd.DataFrame(list(rows), list(lines), dtype="str")
