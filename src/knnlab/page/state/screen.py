"""All that the page shows around the world, as frozen values.

Components read only these, so a tick in another thread can't change the model under them, and
a part whose values are the same as before isn't drawn again.
"""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from knnlab.data.cells import cell_text
from knnlab.experiments.scoring import metric_names
from knnlab.knn.settings import Settings
from knnlab.messages import InputError
from knnlab.options import Options
from knnlab.page.state import curves
from knnlab.page.state.captions import caption, scored
from knnlab.page.state.course import LessonPage, reminder
from knnlab.page.state.inks import Inks
from knnlab.page.state.inspector import Inspection, inspect
from knnlab.page.state.scoreboard import Matrix, matrix_of, monitors, verdicts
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
    lesson: str = ""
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
    """Until a file arrives, it has no `names`."""

    name: str = ""
    rows: int = 0
    names: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    columns: Options = field(default_factory=dict)
    all_examples: bool = False
    scale: str = ""
    is_upload: bool = False
    loses_edits: bool = False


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
    verdicts: str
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
        bench, hand, replay = visit.bench, visit.hand, visit.replay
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
            caption=replay.status()
            if replay and replay.is_live
            else caption(model, visit.camera.plane),
            matrix=matrix_of(model, inks, hand.lit),
            fit="" if inks.classes else curves.fit_chart(model).svg(),
            verdicts=verdicts(bench.roll, inks),
            monitors=monitors(model),
            scored=scored(model),
            panel=self._panel(visit),
            sweeping=_sweeping(visit, is_table),
            lesson=visit.course.page,
            form=_form(visit),
            script=visit.script,
        )

    def _panel(self, visit: "Visit") -> Panel:
        bench, model = visit.bench, visit.bench.model
        has_roc = len(bench.census.classes) == 2
        offered = {"lesson": bench.source.lesson, "elbow": True, "ROC": has_roc, "inspector": True}
        names = [name for name in offered if offered[name]]
        name = visit.panel if visit.panel in names else names[0]
        if name == "lesson":
            return Panel(names, name, lesson=reminder(bench.source.lesson))
        if name == "inspector":
            if (agent := visit.hand.agent) is None:
                return Panel(names, name, note="Click an example or a query in the world.")
            return Panel(names, name, inspection=inspect(agent, bench))
        if name == "ROC":
            chart = curves.roc_chart(model).svg()
            return Panel(names, name, chart, threshold=bench.settings.threshold)
        if not model.count_examples:
            return Panel(names, name, note="Add some examples to see their error at each k.")
        if not (model.ticks or visit.offer.solutions):
            return Panel(names, name, note="Press go to see the error at each k.")
        try:
            self.elbow = curves.Elbow.of(bench, self.elbow)
        except InputError as error:
            return Panel(names, name, note=str(error))
        return Panel(
            names, name, self.elbow.chart(model.ticks or model.k).svg(), "Click the plot to set k."
        )


def _axes(visit: "Visit") -> tuple[str, str] | None:
    plane = visit.camera.plane
    if plane.is_line:
        return plane.names[0], visit.bench.model.dataset.target
    return plane.names if plane.columns else None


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
        return TableForm()
    bench = visit.bench
    replaces = not draft.is_upload or bench.source.title in (visit.uploaded, table.name)
    loses_edits = replaces and bool(bench.edits)
    return TableForm(
        table.name,
        len(table),
        tuple(table.columns),
        table.sheets,
        draft.columns,
        draft.all_examples,
        draft.scale,
        draft.is_upload,
        loses_edits,
    )
