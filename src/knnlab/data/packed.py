"""Packed files: Parquet, and a table inside a zip or gzip archive."""

import gzip
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from knnlab.data.cells import listing, quote
from knnlab.data.sizes import Allowance
from knnlab.messages import InputError

ZIP, GZIP, PARQUET, OLD_EXCEL = b"PK\x03\x04", b"\x1f\x8b", b"PAR1", b"\xd0\xcf\x11\xe0"


@contextmanager
def opening(kind: str) -> Iterator[None]:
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
    with opening("an archive"):
        if content.startswith(GZIP):
            with gzip.open(io.BytesIO(content)) as file:
                size = 0
                while block := file.read(1 << 20):  # gzip's own note of its size can't be trusted
                    size += len(block)
                    allowance.check_unpacked(size)
            return gzip.decompress(content)
        if content.startswith(ZIP) and not is_workbook(content):
            archive = open_zip(content, allowance)
            names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
            if len(names) != 1:
                raise InputError(
                    f"it is an archive of {len(names)} files ({listing(names, 3)}), not a table. "
                    "Take the table out, or save it as CSV or xlsx."
                )
            with archive.open(names[0]) as member:
                return member.read(archive.getinfo(names[0]).file_size)
    return content


def open_zip(content: bytes, allowance: Allowance) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    members = archive.infolist()
    # zipfile stops at a member's declared size, but can do so in small steps only for these two.
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise InputError("it is packed in an unusual way. Unpack it, or save it again.")
    allowance.check_unpacked(sum(member.file_size for member in members))
    return archive


def read_parquet(content: bytes, allowance: Allowance) -> pd.DataFrame:
    """A Parquet file's columns, with the types that it gives them."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with opening("a Parquet file"):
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
