"""The world's canvas. It draws the scenes that it is sent, and reports what the user does."""

from dataclasses import fields
from importlib.resources import files
from typing import Any

import anywidget
import solara
import traitlets

from knnlab.page.state.scene import Scene
from knnlab.page.state.visit import Visit

STATIC = files("knnlab.page") / "static"


class CanvasWidget(anywidget.AnyWidget):
    """Its traits are the fields of `Scene`. Only those that changed are sent."""

    _esm = "\n".join((STATIC / name).read_text("utf-8") for name in ("draw.js", "canvas.js"))
    about = traitlets.Dict().tag(sync=True)
    places = traitlets.Bytes().tag(sync=True)
    looks = traitlets.Bytes().tag(sync=True)
    ground = traitlets.Bytes().tag(sync=True)

    def show(self, scene: Scene) -> None:
        with self.hold_sync():
            for field in fields(scene):
                setattr(self, field.name, getattr(scene, field.name))


@solara.component
def Canvas(visit: Visit) -> Any:
    canvas = CanvasWidget.element()

    def connect() -> None:
        widget: Any = solara.get_widget(canvas)
        widget.on_msg(lambda _, message, __: visit.hear_canvas(message))
        visit.on_scene, visit.on_gift = widget.show, widget.send
        widget.show(visit.scene)

    solara.use_effect(connect, [visit])
    return canvas
