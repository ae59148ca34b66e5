"""The right of the Interface tab: the matrix, the metrics, the plots and the inspector."""

from collections.abc import Callable
from typing import Any

import solara

from knnlab.page.parts.fields import (
    Button,
    Entry,
    LabelEntry,
    Plot,
    div,
    html,
    kinds,
    slider,
    swatch,
    tag,
)
from knnlab.page.state.chart import clicked_k
from knnlab.page.state.inspector import Inspection
from knnlab.page.state.markup import render
from knnlab.page.state.scoreboard import Cell, Matrix
from knnlab.page.state.screen import Panel, Screen
from knnlab.page.state.visit import Visit

OnCell = Callable[[Any, Any], object]


def monitors(visit: Visit, screen: Screen) -> Any:
    if screen.verdicts:
        title, picture = "Verdicts", html("knn-verdicts", screen.verdicts)
    elif screen.matrix:
        title, picture = "Confusion matrix", MatrixView(screen.matrix, visit.light)
    else:
        title, picture = "Predicted against observed", html("knn-chart", screen.fit)
    return div(
        "knn-monitors",
        div(
            "knn-card knn-scores",
            div("knn-heading", tag("h2", "", title), div("knn-note", screen.scored)),
            picture,
            None if screen.verdicts else readouts(screen.monitors),
        ),
        PanelView(visit, screen.panel, screen.tools.classes, screen.refusals),
    )


def readouts(values: list[tuple[str, str]]) -> Any:
    return html("knn-readouts", render("monitors.html", values=values))


@solara.component
def MatrixView(matrix: Matrix, on_cell: OnCell | None) -> Any:
    """With `on_cell`, each cell is a button."""
    if not matrix.inks:
        errors = [CellView(cell, on_cell, with_words=True) for cell in matrix.rows[0]]
        return div("knn-errors", div("knn-note", "The largest errors"), *errors)
    rows = [
        part
        for ink, cells in zip(matrix.inks, matrix.rows, strict=True)
        for part in (swatch(ink), *(CellView(cell, on_cell) for cell in cells))
    ]
    return div(
        kinds("knn-matrix", crowded=len(matrix.inks) > 4),
        div("knn-corner", "predicted →\nobserved ↓"),
        *map(swatch, matrix.inks),
        *rows,
        style=f"--classes: {len(matrix.inks)}",
        role="group",
        aria_label="Confusion matrix",
    )


@solara.component
def CellView(cell: Cell, on_cell: OnCell | None, with_words: bool = False) -> Any:
    words = f"{cell.words}: {cell.count:,}"
    text = words if with_words else f"{cell.count:,}"
    is_error = cell.observed != cell.predicted and cell.count > 0
    kind = kinds("knn-cell", wrong=is_error, none=not cell.count)
    attributes = {"aria_label": words, "title": words, "style": f"--shade: {cell.shade}"}
    if on_cell is None:
        return div(kind, text, **attributes)
    return Button(
        text, lambda: on_cell(cell.observed, cell.predicted), kind, pressed=cell.lit, **attributes
    )


@solara.component
def PanelView(visit: Visit, panel: Panel, classes: list[str], refusals: int) -> Any:
    def tab(name: str) -> Any:
        opened = name == panel.name
        return Button(name, lambda: visit.do(visit.open_panel, name), "knn-subtab", pressed=opened)

    def clicked(element_id: str) -> None:
        if k := clicked_k(element_id):
            visit.do(visit.bench.adjust, k=k)

    return div(
        "knn-card knn-panel",
        div("knn-subtabs", *map(tab, panel.names)),
        div(
            "knn-scroll",
            html("knn-prose", panel.lesson) if panel.lesson else None,
            Plot(panel.chart, clicked) if panel.chart else None,
            _cut_off(visit, panel.threshold) if panel.name == "ROC" else None,
            _inspector(visit, panel.inspection, classes, refusals) if panel.inspection else None,
            div("knn-note knn-hint", panel.note) if panel.note else None,
        ),
    )


def _cut_off(visit: Visit, threshold: float | None) -> Any:
    def set_to(new: float | None) -> None:
        visit.do(visit.bench.adjust, threshold=new)

    return div(
        "knn-row knn-cut-off",
        slider("cut-off", 0.5 if threshold is None else threshold, (0, 1, 0.01), set_to),
        tag("output", "", "" if threshold is None else f"{threshold:.2f}"),
        Button("majority", lambda: set_to(None), pressed=threshold is None),
    )


def _inspector(visit: Visit, seen: Inspection, classes: list[str], refusals: int) -> Any:
    label, hand = "truth" if seen.is_query else "label", visit.hand
    return div(
        "knn-inspector",
        div(
            "knn-row",
            tag("h3", "", seen.name),
            LabelEntry(
                label, seen.label, classes, lambda new: visit.do(hand.relabel, new), refusals
            ),
            Button("delete", lambda: visit.do(hand.delete)),
        ),
        Entry("position", seen.position, lambda new: visit.do(hand.place, new), refusals)
        if seen.position
        else None,
        html("knn-facts", seen.html),
    )
