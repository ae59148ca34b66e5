"""The Experiments tab: a sweep that runs in the background, and what it found."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import cycle, groupby
from threading import Event, Thread
from time import monotonic
from typing import Any

import numpy as np

from knnlab import limits
from knnlab.arrays import Ints
from knnlab.data.columns import Columns
from knnlab.data.dataset import Dataset
from knnlab.data.loading import load_dataset
from knnlab.experiments import summary, sweep
from knnlab.experiments.grid import describe
from knnlab.experiments.results import Sweep
from knnlab.experiments.selection import summarised
from knnlab.experiments.study import Study
from knnlab.messages import InputError, notify
from knnlab.page.state import work
from knnlab.page.state.bench import Bench
from knnlab.page.state.chart import Axis, Chart, k_axis
from knnlab.page.state.inks import CLASS_COLOURS, class_inks
from knnlab.page.state.markup import PLOTTING, render
from knnlab.page.state.scoreboard import Matrix
from knnlab.page.state.sources import TableWorld
from knnlab.page.state.typed import typed_whole
from knnlab.page.state.wording import in_page_words

DASHES = ("", "6 4", "1 4")
PAUSE = 0.15  # seconds between reports of progress


@dataclass(frozen=True)
class SweepForm:
    """The form, as typed. Empty text is the default, which shrinks to fit the data."""

    kernel: tuple[str, ...]
    distance: tuple[str, ...]
    p: str
    k: str = ""
    folds: str = ""
    repeats: str = "1"
    loo: bool = False
    metric: str = ""


@dataclass(frozen=True)
class Findings:
    """A finished sweep, seen at one of its settings."""

    verdict: str
    notes: list[str]
    chart: str
    table: str
    place: int
    count: int
    setting: str
    matrix: Matrix | None
    monitors: list[tuple[str, str]]
    method: str


class Cancelled(Exception):
    """Raised inside a sweep to stop it."""


class Sweeper:
    """One visitor's sweep. They may run one at a time.

    Args:
        report: Runs a function as a request of the visitor's, so that the page is redrawn.

    Attributes:
        progress: From 0 to 1 while a sweep runs. Otherwise None.
    """

    def __init__(self, bench: Bench, report: Callable[[Callable[[], object]], None]) -> None:
        self.bench, self.report = bench, report
        self._typed: dict[str, Any] = {}
        self.progress: float | None = None
        self.found: Sweep | None = None
        self.findings: Findings | None = None
        self.thread: Thread | None = None
        self._cancelled = Event()

    @property
    def form(self) -> SweepForm:
        """The kernel and the distance are the world's, until the visitor chooses others here."""
        now = self.bench.settings
        return replace(SweepForm((now.kernel,), (now.distance,), f"{now.p or 3:g}"), **self._typed)

    def change(self, **changes: Any) -> None:
        self._typed |= changes

    def start(self) -> None:
        if self.progress is not None:
            raise InputError("A sweep is running already. Cancel it, or wait for it.")
        study = self._study()
        work.check_sweep(study)
        self.progress = 0.0
        self._cancelled.clear()
        self.thread = Thread(target=self._run, args=[study], daemon=True)
        self.thread.start()

    def cancel(self) -> None:
        self._cancelled.set()

    def browse(self, place: int) -> None:
        if self.found:
            self.findings = _findings(self.found, min(max(place, 0), len(self.found.grid) - 1))

    def browse_k(self, k: int) -> None:
        """Show another k of the same kernel and distance."""
        if self.found and self.findings:
            wanted = replace(self.found.grid[self.findings.place], k=k)
            if wanted in self.found.grid:
                self.browse(self.found.grid.index(wanted))

    def use(self) -> None:
        """Give the world the setting that is on show."""
        if self.found and self.findings:
            shown = self.found.grid[self.findings.place]
            self.bench.adjust(k=shown.k, kernel=shown.kernel, distance=shown.distance, p=shown.p)
            notify(f"The world now runs with {self.findings.setting}. See the Interface tab.")

    def file(self, name: str) -> str:
        assert self.found is not None
        with PLOTTING:
            return self.found.file(name)

    def _study(self) -> Study:
        form, bench = self.form, self.bench
        folds = typed_whole("folds", form.folds) if form.folds.strip() else None
        repeats = typed_whole("repeats", form.repeats)
        work.check((folds or 10) * repeats, limits.MAX_PAGE_RESAMPLES, "resamples", "Ask for fewer")
        if not (form.kernel and form.distance):
            raise InputError("Choose at least one kernel and one distance.")
        is_table = isinstance(bench.source, TableWorld)
        return Study.of(
            bench.model.dataset if is_table else _examples(bench),
            k=form.k.strip() or None,
            kernel=form.kernel,
            distance=form.distance,
            p=form.p if "minkowski" in form.distance else None,
            distance_ties=bench.settings.distance_ties,
            vote_ties=bench.settings.vote_ties,
            scale=bench.options["scale"] if is_table else "none",
            **({"loo": True} if form.loo else {"folds": folds, "repeats": repeats}),
            seed=bench.options["split_seed"],
            metric=form.metric if form.metric in bench.model.reporters else None,
        )

    def _run(self, study: Study) -> None:
        told = monotonic()

        def advance(share: float) -> None:
            nonlocal told
            if self._cancelled.is_set():
                raise Cancelled
            if monotonic() - told > PAUSE:
                self.report(lambda: setattr(self, "progress", share))
                told = monotonic()

        outcome: Sweep | Exception
        try:
            outcome = sweep.run(study, advance)
        except Exception as error:  # it is raised again where the visitor will hear of it
            outcome = error
        self.report(lambda: self._finish(outcome))

    def _finish(self, outcome: Sweep | Exception) -> None:
        self.progress = None
        if isinstance(outcome, Cancelled):
            notify("The sweep was cancelled.")
        elif isinstance(outcome, Exception):
            raise outcome
        else:
            self.found, self.findings = outcome, _findings(outcome, outcome.best_place)


def _examples(bench: Bench) -> Dataset:
    """A world that has no table: its examples, as they stand."""
    census = bench.census
    if len(census.examples) < 2:
        raise InputError("A sweep needs 2 examples or more. Add some on the Interface tab.")
    columns = Columns(task=bench.model.dataset.task)
    dataset = load_dataset(census.example_points, census.labels, columns)
    return replace(dataset, name=bench.source.title, target=bench.model.dataset.target)


def _findings(found: Sweep, place: int) -> Findings:
    means, _, counts = summarised(found.scores[:, place])
    scores = [
        summary.mean_score(*one, len(found.scores)) for one in zip(means, counts, strict=True)
    ]
    inks = class_inks(found.classes)
    return Findings(
        verdict=summary.verdict(found),
        notes=[summary.setting(found), *map(in_page_words, summary.remarks(found))],
        chart=_chart(found, place).svg(),
        table=render("figures.html", figures=summary.scores_by_k(found)),
        place=place,
        count=len(found.grid),
        setting=describe(found.grid[place], found.grid),
        matrix=Matrix.of(found.matrices[place], found.classes, inks) if inks else None,
        monitors=list(zip(found.metrics, scores, strict=True)),
        method=_method(found, counts),
    )


def _method(found: Sweep, counts: Ints) -> str:
    """How the monitors were worked out."""
    folds = len(found.scores)
    if folds == 1:
        return "Scores of all the predictions together."
    text = "Each score is a mean over the folds, so it can differ from this matrix's own."
    if ((counts > 0) & (counts < folds)).any():
        text += " Brackets count the folds where it is defined."
    return text if found.classes else "Each score is a mean over the folds."


def _chart(found: Sweep, place: int) -> Chart:
    metric, grid = found.study.metric, found.grid
    mean, _, _ = summarised(found.scores_of(metric))
    ks = sorted({one.k for one in grid})
    chart = Chart(f"{metric} against k", k_axis(ks), Axis.over(metric, mean), (620, 300))
    lines = groupby(range(len(grid)), lambda at: replace(grid[at], k=1))
    for (settings, line), colour, dash in zip(lines, cycle(CLASS_COLOURS), cycle(DASHES)):
        name = describe(settings, grid, with_k=False) or f"mean {metric}"
        chart.line(ks, mean[np.array(list(line))], colour, name, dash)
    chart.pick_k(ks, grid[place].k)
    chart.dots([grid[place].k], mean[[place]], "#1f2933", 9)
    return chart
