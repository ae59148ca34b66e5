"""All that the page shows around the world, as frozen values.

Components read only these, so a tick in another thread can't change the model under them, and
a part whose values are the same as before isn't drawn again.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from knnlab.agents import Query
from knnlab.data.cells import cell_text, counted
from knnlab.experiments.scoring import metric_names
from knnlab.knn.settings import Settings
from knnlab.messages import InputError
from knnlab.options import Options
from knnlab.page.state import curves
from knnlab.page.state.course import LessonPage
from knnlab.page.state.inks import Inks
from knnlab.page.state.inspector import Inspection, inspect
from knnlab.page.state.markup import brief
from knnlab.page.state.scoreboard import Matrix, matrix_of, monitors
from knnlab.page.state.sources import TableWorld
from knnlab.page.state.sweeper import Findings, SweepForm

if TYPE_CHECKING:
    from knnlab.page.state.visit import Visit


@dataclass(frozen=True)
class Controls:
    """`options` is None for a world that has its own scale and queries."""

    menu: list[str]
    dataset: str
    settings: Settings
    most_k: int
    options: Options | None
    speed: int
    playing: str
    has_classes: bool

    def without_k(self) -> "Controls":
        """For the controls that needn't be drawn again as k moves."""
        return replace(self, settings=replace(self.settings, k=1), most_k=1, speed=0, playing="")


@dataclass(frozen=True)
class Tools:
    """`axes` is None in the view of principal components."""

    tool: str
    brush: str
    classes: list[str]
    edits: int
    columns: list[str]
    axes: tuple[str, str] | None


@dataclass(frozen=True)
class Panel:
    """The one of `names` that is open under the matrix."""

    names: list[str]
    name: str
    chart: str = ""
    note: str = ""
    inspection: Inspection | None = None
    threshold: float | None = None


@dataclass(frozen=True)
class Sweeping:
    form: SweepForm
    subject: str
    metrics: list[str]
    progress: float | None
    findings: Findings | None


@dataclass(frozen=True)
class TableForm:
    name: str
    rows: int
    names: list[str]
    columns: Options
    is_upload: bool
    loses_edits: bool


@dataclass(frozen=True)
class Screen:
    error: str
    notices: list[str]
    refusals: int
    ticks: int
    controls: Controls
    tools: Tools
    caption: str
    matrix: Matrix | None
    fit: str
    monitors: list[tuple[str, str]]
    scored: str
    panel: Panel
    sweeping: Sweeping
    lesson: LessonPage
    form: TableForm | None
    script: str


class Screens:
    """Makes screens, and keeps the elbow plot from one to the next."""

    def __init__(self) -> None:
        self.elbow: curves.Elbow | None = None

    def of(self, visit: "Visit") -> Screen:
        bench, hand = visit.bench, visit.hand
        model, inks = bench.model, Inks(bench.model, bench.census)
        is_table = isinstance(bench.source, TableWorld)
        return Screen(
            error=visit.error,
            notices=list(visit.notices),
            refusals=visit.refusals,
            ticks=model.ticks,
            controls=Controls(
                visit.menu,
                bench.source.title,
                bench.settings,
                curves.most_k(model),
                bench.options if is_table else None,
                visit.player.speed,
                visit.player.playing,
                bool(inks.classes),
            ),
            tools=Tools(
                hand.tool,
                cell_text(hand.brush),
                [cell_text(label) for label in bench.census.classes],
                len(bench.edits),
                bench.roll.units.names,
                _axes(visit),
            ),
            caption=_caption(visit),
            matrix=matrix_of(model, inks, hand.lit),
            fit="" if inks.classes else curves.fit_chart(model).svg(),
            monitors=monitors(model),
            scored=_scored(visit),
            panel=self._panel(visit),
            sweeping=_sweeping(visit, is_table),
            lesson=visit.course.page,
            form=_form(visit),
            script=visit.script,
        )

    def _panel(self, visit: "Visit") -> Panel:
        bench, model = visit.bench, visit.bench.model
        has_roc = len(bench.census.classes) == 2
        names = ["elbow", *["ROC"] * has_roc, "inspector"]
        name = visit.panel if visit.panel in names else "elbow"
        if name == "inspector":
            if (agent := visit.hand.agent) is None:
                return Panel(names, name, note="Click an example or a query in the world.")
            return Panel(names, name, inspection=inspect(agent, bench))
        if name == "ROC":
            chart = curves.roc_chart(model).svg()
            return Panel(names, name, chart, threshold=bench.settings.threshold)
        if not model.count_examples:
            return Panel(names, name, note="Add some examples to see their error at each k.")
        try:
            self.elbow = curves.Elbow.of(bench, self.elbow)
        except InputError as error:
            return Panel(names, name, note=str(error))
        return Panel(names, name, self.elbow.chart(model.k).svg(), "Click the plot to set k.")


def _axes(visit: "Visit") -> tuple[str, str] | None:
    plane = visit.camera.plane
    if plane.is_line:
        return plane.names[0], visit.bench.model.dataset.target
    return plane.names if plane.columns else None


def _caption(visit: "Visit") -> str:
    """What the picture means."""
    model, plane = visit.bench.model, visit.camera.plane
    if visit.replay and visit.replay.is_live:
        return visit.replay.status()
    if not model.count_examples:
        return "The world has no examples. Press + example, choose a label, and click."
    if not model.ticks:
        return "At tick 0 no query has a label. Each tick, every query asks one more neighbour."
    columns, hidden = model.space.ndims, ""
    if columns > 2:
        rest = counted(columns - 2, "column")
        where = (
            f"with the other {rest} held at the mean" if plane.columns else "on this plane itself"
        )
        hidden = (
            f"Neighbours come from all {columns} columns. Regions show what a query would get "
            f"{where}, so a query can differ from the ground under it."
        )
    is_curve = plane.is_line and not model.known_classes
    shown = "The curve is" if is_curve else "Each patch shows"
    text = hidden or f"{shown} what a query there would get at this tick."
    if model.query_type.vote is not Query.vote:
        text += " Regions and the elbow use the usual vote, not your queries' own."
    return text


def _scored(visit: "Visit") -> str:
    """Whom the metrics are about."""
    model = visit.bench.model
    count = len(model.outcome.observed) if model.outcome else 0
    if model.outcome and model.count_queries and not count:
        return "no query has a truth to score"
    of_all = "" if count == model.count_queries else f" of {model.count_queries:,}"
    text = f"{count:,}{of_all} scored"
    if len(model.classes) == 2 and model.dataset.positive is not None:
        text += f"; positive: {brief(model.classes[model.dataset.positive])}"
    return text


def _sweeping(visit: "Visit", is_table: bool) -> Sweeping:
    bench, sweeper = visit.bench, visit.sweeper
    if is_table:
        subject = (
            f"Cross-validates all {len(bench.model.dataset):,} rows of {bench.source.title}, "
            "without your edits. The scale, tie rules and seed are the Interface's."
        )
    else:
        subject = "Cross-validates this world's examples as they stand, under its tie rules."
    metrics = list(metric_names(bench.model.dataset))
    return Sweeping(sweeper.form, subject, metrics, sweeper.progress, sweeper.findings)


def _form(visit: "Visit") -> TableForm | None:
    if (draft := visit.draft) is None:
        return None
    if (table := draft.table) is None:
        return TableForm("", 0, [], {}, is_upload=False, loses_edits=False)
    bench = visit.bench
    replaces = not draft.is_upload or bench.source.title in (visit.uploaded, table.name)
    loses_edits = replaces and bool(bench.edits)
    return TableForm(
        table.name, len(table), table.columns, draft.columns, draft.is_upload, loses_edits
    )
