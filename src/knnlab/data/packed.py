"""Packed files: Excel workbooks, Parquet, and a table inside a zip or gzip archive."""

import gzip
import io
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from knnlab.data.cells import cell_text, listing, quote
from knnlab.data.header import HEAD_ROWS, first_row
from knnlab.data.sizes import Allowance
from knnlab.messages import InputError, notify

ZIP, GZIP, PARQUET, OLD_EXCEL = b"PK\x03\x04", b"\x1f\x8b", b"PAR1", b"\xd0\xcf\x11\xe0"
SHEET_ROWS = 1_048_576  # Excel's own limit


@contextmanager
def _opening(kind: str) -> Iterator[None]:
    """These libraries meet a damaged file with exceptions of every type."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"it looks like {kind}, but is damaged or locked ({quote(error)}). Save it again."
        ) from error


def is_workbook(content: bytes) -> bool:
    return content.startswith(ZIP) and b"xl/workbook.xml" in content


def unpack(content: bytes, allowance: Allowance) -> bytes:
    """The one file inside an archive. Anything else comes back as it is."""
    with _opening("an archive"):
        if content.startswith(GZIP):
            with gzip.open(io.BytesIO(content)) as file:
                size = 0
                while block := file.read(1 << 20):  # gzip's own note of its size can't be trusted
                    size += len(block)
                    allowance.check_unpacked(size)
            return gzip.decompress(content)
        if content.startswith(ZIP) and not is_workbook(content):
            archive = _zip(content, allowance)
            names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
            if len(names) != 1:
                raise InputError(
                    f"it is an archive of {len(names)} files ({listing(names, 3)}), not a table. "
                    "Take the table out, or save it as CSV or xlsx."
                )
            with archive.open(names[0]) as member:
                return member.read(archive.getinfo(names[0]).file_size)
    return content


def _zip(content: bytes, allowance: Allowance) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    members = archive.infolist()
    # zipfile stops at a member's declared size, but can do so in small steps only for these two.
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise InputError("it is packed in an unusual way. Unpack it, or save it again.")
    allowance.check_unpacked(sum(member.file_size for member in members))
    return archive


def read_workbook(content: bytes, allowance: Allowance, expected: Collection[str]) -> pd.DataFrame:
    """The cells of the first sheet that holds a table, from the header down, as text."""
    import openpyxl

    from knnlab.data.nesting import check_depth

    with _opening("a workbook"):
        archive = _zip(content, allowance)
        for name in archive.namelist():
            if name.endswith((".xml", ".rels")):
                with archive.open(name) as part:
                    check_depth(part)
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        best: list[list[str]] = []
        title = ""
        for sheet in sheets:
            rows = _sheet_rows(sheet, allowance)
            is_table = sum(sum(map(bool, row)) > 1 for row in rows[:HEAD_ROWS]) > 1
            if is_table or not best:
                best, title = rows, sheet.title
            if is_table:
                break
    if len(sheets) > 1:
        notify(f"Read sheet {quote(title)}. To use another, move it to the front of the workbook.")
    if not any(map(any, best[:HEAD_ROWS])):
        return pd.DataFrame()
    return pd.DataFrame(best[first_row(best[:HEAD_ROWS], expected) :], dtype="str")


def _sheet_rows(sheet: Any, allowance: Allowance) -> list[list[str]]:
    sheet.reset_dimensions()  # some programs declare a wrong size
    rows: list[list[str]] = []
    width = 1
    for values in sheet.iter_rows(values_only=True):
        width = max(width, len(values))
        allowance.check_shape(len(rows) + 1, width)
        if len(rows) > SHEET_ROWS:
            raise InputError(f"it has more than a sheet's {SHEET_ROWS:,} rows. Save it again.")
        rows.append(["" if value is None else cell_text(value).strip() for value in values])
    while rows and not any(rows[-1]):
        rows.pop()
    return [row + [""] * (width - len(row)) for row in rows]


def read_parquet(content: bytes, allowance: Allowance) -> pd.DataFrame:
    """A Parquet file's columns, with the types that it gives them."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with _opening("a Parquet file"):
        file = pq.ParquetFile(pa.BufferReader(content))
        about = file.metadata
        groups = [about.row_group(place) for place in range(about.num_row_groups)]
        allowance.check_shape(sum(group.num_rows for group in groups), about.num_columns)
        allowance.check_unpacked(sum(group.total_byte_size for group in groups))
        nested = [field.name for field in file.schema_arrow if pa.types.is_nested(field.type)]
        if nested:
            raise InputError(f"column {quote(nested[0])} holds lists. Give each cell one value.")
        # Text stays a dictionary until its size is known: one long cell may be repeated often.
        table = pq.ParquetFile(
            pa.BufferReader(content), read_dictionary=file.schema_arrow.names
        ).read()
        allowance.check_unpacked(
            sum(_full_size(chunk) for c in table.columns for chunk in c.chunks)
        )
        frame = table.cast(file.schema_arrow).to_pandas()
    return frame.reset_index(drop=not any(frame.index.names))


def _full_size(chunk: Any) -> int:
    import pyarrow as pa
    import pyarrow.compute as pc

    if not pa.types.is_dictionary(chunk.type):
        return int(chunk.nbytes)
    return pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
