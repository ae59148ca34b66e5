"""Whatever a user gives as data (a bundled name, a path, a DataFrame or an array) as a Table."""

import os
from collections.abc import Collection

from knnlab.data.catalogue import BUNDLED, Bundled, bundled_table
from knnlab.data.files import read_table
from knnlab.data.table import Table, table_of
from knnlab.messages import InputError


def bundled_as(data: object) -> Bundled | None:
    """The bundled dataset that `data` names. A file called iris is reached as ./iris."""
    return BUNDLED.get(data) if isinstance(data, str) else None


def as_table(
    data: object, *, name: str = "data", no_header: bool = False, expected: Collection[str] = ()
) -> Table:
    """`name` is for data that has none of its own."""
    if isinstance(data, Table):
        return data
    if not isinstance(data, str | os.PathLike):
        return table_of(data, name)
    if bundled_as(data):
        return bundled_table(str(data))
    if isinstance(data, str) and data.isidentifier() and not os.path.lexists(data):
        raise InputError(
            f"There is no file or bundled dataset called {data}. "
            f"The bundled ones are {', '.join(BUNDLED)}."
        )
    return read_table(data, no_header=no_header, expected=expected)
