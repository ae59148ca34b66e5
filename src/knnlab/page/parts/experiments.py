"""The Experiments tab: NetLogo's BehaviorSpace, for k."""

from typing import Any

import solara

from knnlab.experiments.results import FILES
from knnlab.knn.settings import DISTANCES, KERNELS
from knnlab.page.parts.fields import (
    Button,
    Entry,
    Plot,
    check,
    choice,
    div,
    download,
    html,
    slider,
    tag,
)
from knnlab.page.parts.monitors import MatrixView, readouts
from knnlab.page.state.chart import clicked_k
from knnlab.page.state.screen import Sweeping
from knnlab.page.state.sweeper import Findings
from knnlab.page.state.visit import Visit

INVITATION = (
    "One split can mislead. A sweep scores every k on many splits, with one search for each. "
    "Set the ranges on the left, and run it."
)


@solara.component
def Experiments(visit: Visit, now: Sweeping) -> Any:
    waiting = div("knn-card knn-empty", tag("h2", "", "Which k is best?"), tag("p", "", INVITATION))
    found = Results(visit, now.findings) if now.findings else waiting
    return div("knn-two", _form(visit, now), found)


def _form(visit: Visit, now: Sweeping) -> Any:
    sweeper, form, running = visit.sweeper, now.form, now.progress is not None

    def entry(name: str, label: str, default: str) -> Any:
        def typed(text: str) -> None:
            visit.do(sweeper.change, **{name: text})

        return Entry(label, getattr(form, name), typed, placeholder=default)

    def several(name: str, items: tuple[str, ...]) -> Any:
        def chosen(values: list[str]) -> None:
            visit.do(sweeper.change, **{name: tuple(values)})

        return choice(f"{name}s", list(getattr(form, name)), items, chosen, multiple=True)

    metric = form.metric if form.metric in now.metrics else now.metrics[0]
    return div(
        "knn-side knn-stack",
        tag("p", "knn-note", now.subject),
        entry("k", "values of k", "1..25"),
        several("kernel", KERNELS),
        several("distance", DISTANCES),
        entry("p", "values of p", "") if "minkowski" in form.distance else None,
        check("leave one row out", form.loo, lambda new: visit.do(sweeper.change, loo=new)),
        None
        if form.loo
        else div("knn-row", entry("folds", "folds", "10"), entry("repeats", "repeats", "1")),
        choice("metric", metric, now.metrics, lambda new: visit.do(sweeper.change, metric=new)),
        div(
            "knn-row",
            Button("run", lambda: visit.do(sweeper.start), "knn-netlogo", disabled=running),
            Button("cancel", sweeper.cancel, "knn-netlogo", disabled=not running),
        ),
        tag("progress", "", value=now.progress, aria_label="Sweep") if running else None,
    )


@solara.component
def Results(visit: Visit, found: Findings) -> Any:
    sweeper = visit.sweeper

    def clicked(element_id: str) -> None:
        if k := clicked_k(element_id):
            visit.do(sweeper.browse_k, k)

    def offered(name: str) -> Any:
        return download(name, lambda: visit.do(visit.give, name, lambda: sweeper.file(name)))

    def browse(place: int) -> None:
        visit.do(sweeper.browse, place)

    return div(
        "knn-results",
        div(
            "knn-card knn-verdict",
            div("", tag("h2", "", found.verdict), tag("p", "knn-note", " ".join(found.notes))),
            div("knn-row", *map(offered, FILES)),
        ),
        div("knn-card", Plot(found.chart, clicked)),
        div(
            "knn-card knn-scores knn-browse",
            tag("h2", "", found.setting),
            slider("setting", found.place, (0, found.count - 1, 1), browse),
            div("knn-note", "The folds' matrices, added up.") if found.matrix else None,
            MatrixView(found.matrix, None) if found.matrix else None,
            div("knn-note", found.method),
            readouts(found.monitors),
            Button("Use in the world", lambda: visit.do(sweeper.use)),
        ),
        div("knn-card knn-scroll", html("knn-figures", found.table), tabindex=0),
    )
