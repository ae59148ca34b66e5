"""A visitor's own table, from its arrival to the choice of its columns."""

from typing import Any

from knnlab.data.sources import as_table
from knnlab.data.table import Table, read_upload
from knnlab.messages import InputError
from knnlab.options import Options
from knnlab.page.state.sources import Source, TableWorld

LONGEST_NAME = 80


class Draft:
    """A table whose columns are being chosen. Nothing changes in the world until it is loaded.

    Attributes:
        data: A bundled name or a table. None until a file arrives.
        columns: The options of `Columns` that the visitor has set.
    """

    def __init__(self, source: Source) -> None:
        self.data: str | Table | None = None
        self.columns: Options = {}
        self._file: tuple[str, bytes] | None = None
        if isinstance(source, TableWorld):
            dataset = source.dataset
            self.data = source.data
            self.columns = {**source.columns, "target": dataset.target}
            if self.columns.pop("ignore", None) or "features" in self.columns:
                self.columns["features"] = dataset.features.columns.tolist()

    @property
    def table(self) -> Table | None:
        return None if self.data is None else as_table(self.data)

    @property
    def is_upload(self) -> bool:
        return self._file is not None

    def receive(self, name: str, content: bytes, no_header: bool = False) -> None:
        name = "".join(filter(str.isprintable, name))[-LONGEST_NAME:] or "table"
        self.data = table = read_upload(name, content, no_header=no_header)
        self._file = name, content
        self.columns = {"target": table.columns[-1]} | ({"no_header": True} if no_header else {})

    def read_again(self, no_header: bool) -> None:
        if self._file:
            self.receive(*self._file, no_header)

    def choose(self, **columns: Any) -> None:
        """Set the target, the features, the task or the positive class. Empty is the default."""
        chosen = self.columns | columns
        if "target" in columns:  # these were said of the old target
            chosen |= {"task": None, "positive": None}
        chosen["features"] = [
            one for one in chosen.get("features") or [] if one != chosen["target"]
        ]
        self.columns = {name: value for name, value in chosen.items() if value}

    def world(self) -> TableWorld:
        if self.data is None:
            raise InputError("Choose a file first.")
        return TableWorld.of(self.data, self.columns)
