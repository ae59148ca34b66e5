"""Where a world comes from. A visitor picks among these by name, and so never gives a path."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from knnlab.data.catalogue import BUNDLED
from knnlab.data.columns import Columns
from knnlab.data.dataset import Dataset
from knnlab.data.loading import load_dataset
from knnlab.data.sources import as_table, bundled_as
from knnlab.data.table import Table
from knnlab.knn.settings import Settings
from knnlab.messages import notices_to
from knnlab.model import BlankModel, KNNModel
from knnlab.model.start import DEFAULT_HOLDOUT
from knnlab.options import Options, deal
from knnlab.page.state import work
from knnlab.page.state.edits import Ask

FIRST_OPTIONS: Options = {"scale": "standard", "holdout": DEFAULT_HOLDOUT, "split_seed": 0}


def keywords(options: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in options.items()]


@dataclass(frozen=True, eq=False)
class ReadyWorld:
    """A world that comes with its own examples, queries and scale.

    Attributes:
        code: Python that leaves the same world in `model`.
        is_shared: Whether `make` always gives the same model, which the user holds too.
        lesson: The name of the lesson that it is from, if any.
    """

    title: str
    make: Callable[[], KNNModel]
    code: str
    is_shared: bool = False
    lesson: str = ""
    asked: ClassVar[None] = None  # a teacher adds queries only to a table

    def build(self, options: Options) -> KNNModel:
        return self.make()


@dataclass(frozen=True, eq=False)
class TableWorld:
    """A table, which the visitor's options scale and divide into examples and queries.

    Attributes:
        data: A bundled name, or a table that has been read.
        columns: The options that chose its target and features.
        settings: Those that a lesson or a teacher opens it with. `options` likewise.
        asked: A teacher's own queries. No undo takes them away.
    """

    title: str
    data: str | Table
    columns: Options
    dataset: Dataset
    notices: list[str]
    settings: Settings | None = None
    options: Options | None = None
    asked: Ask | None = None
    lesson: str = ""

    @classmethod
    def of(cls, data: str | Table, options: Options | None = None) -> Self:
        (columns,) = deal(options or {}, Columns)
        notices: list[str] = []
        with notices_to(notices.append):
            if not bundled_as(data):
                data = as_table(data, no_header=columns.get("no_header", False))
            dataset = load_dataset(data, None, Columns(**columns))
        work.check_agents(len(dataset), dataset.prepared_columns)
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


EMPTY = ReadyWorld("empty world", BlankModel, "model = knnlab.BlankModel()")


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
    def of(
        cls, data: str, given: Options, queries: str | None = None, solutions: bool = True
    ) -> Self:
        """`given` are the options of `knnlab serve`."""
        options = {
            name: given[name] for name in ("scale", "holdout") if given.get(name) is not None
        }
        rest = {name: value for name, value in given.items() if name not in ("scale", "holdout")}
        chosen, columns = deal(rest, Settings, Columns)
        table = TableWorld.of(data, columns)
        if queries is not None:
            asked = as_table(queries, expected=table.dataset.features.columns.tolist())
            table, options = replace(table, asked=Ask(asked, "asked")), {"holdout": 0} | options
        if chosen or options:
            table = replace(table, settings=Settings(**chosen), options=FIRST_OPTIONS | options)
        return cls(table, solutions)
