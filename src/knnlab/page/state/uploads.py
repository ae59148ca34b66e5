"""A visitor's own table, from its arrival to the choice of its columns."""

from dataclasses import replace
from typing import Any

from knnlab.data.files import read_upload
from knnlab.data.queries import Schema
from knnlab.data.sources import as_table
from knnlab.data.table import Table
from knnlab.messages import InputError
from knnlab.options import Options
from knnlab.page.state.bench import Bench
from knnlab.page.state.sources import FIRST_OPTIONS, TableWorld

LONGEST_NAME = 80


class Draft:
    """A table whose columns are being chosen. Nothing changes in the world until it is loaded.

    Attributes:
        data: A bundled name or a table. None until a file arrives.
        columns: The options of `Columns` that the visitor has set.
        all_examples: Whether to hold no rows out as queries.
    """

    def __init__(self, bench: Bench) -> None:
        source = bench.source
        self.data: str | Table | None = None
        self.columns: Options = {}
        self.bench, self.all_examples, self.scale = bench, False, bench.options["scale"]
        self._file: tuple[str, bytes] | None = None
        if isinstance(source, TableWorld):
            self.data, self.all_examples = source.data, not bench.options["holdout"]
            self.columns = _columns_of(source)

    @property
    def table(self) -> Table | None:
        return None if self.data is None else as_table(self.data)

    @property
    def is_upload(self) -> bool:
        return self._file is not None

    def receive(self, name: str, content: bytes) -> None:
        """If this file can't be read, the last one is gone all the same."""
        self.data = self._file = None
        name = "".join(filter(str.isprintable, name))[-LONGEST_NAME:] or "table"
        self._take(read_upload(name, content), no_header=False)
        self._file = name, content

    def read_again(self, no_header: bool, sheet: str | None) -> None:
        if self._file:
            self._take(read_upload(*self._file, no_header=no_header, sheet=sheet), no_header)

    def choose(self, **columns: Any) -> None:
        """Set some of the options of `Columns`. Empty is the default."""
        chosen = self.columns | columns
        if "target" in columns:  # these were said of the old target
            chosen |= {"task": None, "positive": None}
        for several in "features", "categories":
            chosen[several] = [one for one in chosen.get(several) or [] if one != chosen["target"]]
        self.columns = {name: value for name, value in chosen.items() if value}

    def keep_all(self, wanted: bool) -> None:
        """Examples that were placed by hand are unscaled, and this is how they come back."""
        self.all_examples = wanted
        if not isinstance(self.bench.source, TableWorld):
            self.scale = "none" if wanted else self.bench.options["scale"]

    def set_scale(self, scale: str) -> None:
        self.scale = scale

    def world(self) -> TableWorld:
        if self.data is None:
            raise InputError("Choose a file first.")
        bench, world = self.bench, TableWorld.of(self.data, self.columns)
        share = 0 if self.all_examples else bench.options["holdout"] or FIRST_OPTIONS["holdout"]
        world = replace(world, options=bench.options | {"holdout": share, "scale": self.scale})
        if self.all_examples:
            world = replace(world, settings=replace(bench.settings, threshold=None))
        if isinstance(bench.source, TableWorld) and not self.is_upload:
            world = replace(world, asked=bench.source.asked)
        return world

    def _take(self, table: Table, no_header: bool) -> None:
        self.data, self.columns = table, {"target": table.columns[-1]}
        dataset = self.bench.model.dataset
        if {dataset.target, *dataset.features} <= set(table.columns):  # it is this world, saved
            source = self.bench.source
            chosen = _columns_of(source) if isinstance(source, TableWorld) else {}
            task = {"task": dataset.task} if dataset.task == "classification" else {}
            self.columns = task | chosen | {"target": dataset.target}
        self.columns.pop("no_header", None)
        if no_header:
            self.columns["no_header"] = True


def _columns_of(source: TableWorld) -> Options:
    """A world's options, as the dialog shows them."""
    dataset = source.dataset
    columns = {**source.columns, "target": dataset.target}
    if columns.pop("ignore", None) or "features" in columns:
        columns["features"] = dataset.features.columns.tolist()
    if "categories" in columns:
        columns["categories"] = Schema.of(dataset).categories
    return columns
