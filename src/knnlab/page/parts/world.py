"""The middle of the Interface tab: the tools, the canvas, and what the picture means."""

from typing import Any

import solara

from knnlab.page.parts.canvas import Canvas
from knnlab.page.parts.fields import Button, LabelEntry, check, choice, div
from knnlab.page.state.screen import Screen, Tools
from knnlab.page.state.visit import Visit

TOOL_NAMES = {"inspect": "inspect", "example": "+ example", "query": "+ query"}


def world(visit: Visit, screen: Screen) -> Any:
    tools = screen.tools
    return div(
        "knn-card knn-world",
        Toolbar(visit, tools, screen.refusals),
        div("knn-stage", Canvas(visit)),
        div(
            "knn-under",
            Axes(visit, tools.columns, tools.axes),
            div("knn-note knn-caption", screen.caption),
        ),
    )


@solara.component
def Toolbar(visit: Visit, tools: Tools, refusals: int) -> Any:
    hand, bench = visit.hand, visit.bench

    def tool(name: str) -> Any:
        taken = name == tools.tool
        return Button(TOOL_NAMES[name], lambda: visit.do(hand.take, name), pressed=taken)

    def dip(text: str) -> None:
        visit.do(hand.dip, text)

    return div(
        "knn-row knn-toolbar",
        div("knn-joined", *map(tool, TOOL_NAMES), role="group", aria_label="What a click does"),
        LabelEntry("label to add", tools.brush, tools.classes, dip, refusals),
        div("knn-spacer"),
        Button("undo", lambda: visit.do(bench.undo), disabled=not tools.edits),
        Button("undo all", lambda: visit.do(bench.undo_all), disabled=not tools.edits),
    )


@solara.component
def Axes(visit: Visit, columns: list[str], axes: tuple[str, str] | None) -> Any:
    camera = visit.camera

    def axis(at: int, label: str) -> Any:
        def chosen(name: str) -> None:
            visit.do(camera.set_axis, at, name)

        if axes is None or len(columns) == 1:
            name = axes[at] if axes else f"component {at + 1}"
            return choice(label, name, [name], chosen, disabled=True)
        return choice(label, axes[at], columns, chosen)

    pca = check("PCA view", axes is None, lambda wanted: visit.do(camera.use_components, wanted))
    return div(
        "knn-row knn-axes", axis(0, "across"), axis(1, "up"), pca if len(columns) > 2 else None
    )
