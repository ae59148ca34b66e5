"""Where a world comes from. A visitor picks among these by name, and so never gives a path."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import pandas as pd

from knnlab.data.catalogue import BUNDLED
from knnlab.data.columns import Columns
from knnlab.data.dataset import Dataset
from knnlab.data.loading import load_dataset
from knnlab.data.sources import as_table, bundled_as
from knnlab.data.table import Table
from knnlab.knn.settings import Settings
from knnlab.messages import notices_to
from knnlab.model import KNNModel
from knnlab.model.start import DEFAULT_HOLDOUT
from knnlab.options import Options, deal
from knnlab.page.state import work

FIRST_OPTIONS: Options = {"scale": "standard", "holdout": DEFAULT_HOLDOUT, "split_seed": 0}


def keywords(options: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in options.items()]


@dataclass(frozen=True, eq=False)
class ReadyWorld:
    """A world that comes with its own examples, queries and scale.

    Attributes:
        code: Python that leaves the same world in `model`.
        is_shared: Whether `make` always gives the same model, which the user holds too.
    """

    title: str
    make: Callable[[], KNNModel]
    code: str
    is_shared: bool = False

    def build(self, options: Options) -> KNNModel:
        return self.make()


@dataclass(frozen=True, eq=False)
class TableWorld:
    """A table, which the visitor's options scale and divide into examples and queries.

    Attributes:
        data: A bundled name, or a table that has been read.
        columns: The options that chose its target and features.
        settings: Those that a lesson opens it with. `options` likewise.
    """

    title: str
    data: str | Table
    columns: Options
    dataset: Dataset
    notices: list[str]
    settings: Settings | None = None
    options: Options | None = None

    @classmethod
    def of(cls, data: str | Table, options: Options | None = None) -> Self:
        (columns,) = deal(options or {}, Columns)
        notices: list[str] = []
        with notices_to(notices.append):
            if not bundled_as(data):
                data = as_table(data, no_header=columns.get("no_header", False))
            dataset = load_dataset(data, None, Columns(**columns))
        work.check_table(dataset)
        return cls(_name_of(data), data, columns, dataset, notices)

    def build(self, options: Options) -> KNNModel:
        return KNNModel(self.dataset, k=1, **options)

    def call(self, options: Options) -> str:
        """Python that builds the same model."""
        arguments = [repr(_name_of(self.data)), *keywords(self.columns | options)]
        return "model = knnlab.KNNModel(\n" + "".join(f"    {one},\n" for one in arguments) + ")"


def _name_of(data: str | Table) -> str:
    """What a table is called in Python: a file with a bundled name is reached as ./name."""
    if isinstance(data, str):
        return data
    return f"./{data.name}" if data.name in BUNDLED else data.name


Source = ReadyWorld | TableWorld


def _empty() -> KNNModel:
    corners = pd.DataFrame({"x": [0, 10], "y": [0, 10]})
    model = KNNModel.from_arrays(corners, ["a", "b"], corners, k=1)
    model.remove_all_agents()
    model.k = 3
    return model


EMPTY = ReadyWorld(
    "empty world",
    _empty,
    """import pandas as pd

# These agents name the columns and the classes, and then leave.
corners = pd.DataFrame({"x": [0, 10], "y": [0, 10]})
model = knnlab.KNNModel.from_arrays(corners, ["a", "b"], corners, k=1)
model.remove_all_agents()""",
)


def own_model(model: KNNModel) -> ReadyWorld:
    """A model that the user built. The page works on the model itself, not on a copy."""
    code = "# `model` is yours, as you first built it."
    return ReadyWorld("your model", lambda: model, code, is_shared=True)


@dataclass(frozen=True)
class Offer:
    """What a server gives each visitor: a first world, and perhaps the lessons' solutions."""

    first: Source = field(default_factory=lambda: TableWorld.of("iris"))
    solutions: bool = True

    @classmethod
    def of(cls, data: str, columns: Options, solutions: bool = True) -> Self:
        return cls(TableWorld.of(data, columns), solutions)
