"""The whole page."""

import logging
from collections.abc import Callable
from typing import Any

import solara

from knnlab.messages import InputError
from knnlab.model import KNNModel
from knnlab.page.parts.canvas import STATIC
from knnlab.page.parts.controls import controls
from knnlab.page.parts.experiments import Experiments
from knnlab.page.parts.fields import Button, dialog, div, download, html, kinds, tag
from knnlab.page.parts.lessons import Lessons
from knnlab.page.parts.monitors import monitors
from knnlab.page.parts.reading import Code, Info
from knnlab.page.parts.upload import TableDialog
from knnlab.page.parts.world import world
from knnlab.page.state import texts
from knnlab.page.state.screen import Screen
from knnlab.page.state.sources import Offer, own_model
from knnlab.page.state.visit import FAULT, Visit

TABS = ("Interface", "Experiments", "Lessons", "Info", "Code")
CSS = "".join((STATIC / name).read_text("utf-8") for name in ("layout.css", "widgets.css"))


def Laboratory(model: KNNModel | None = None) -> Any:
    """The laboratory in a notebook. Its buttons and edits act on the `model` that you give it."""
    if model is not None and not isinstance(model, KNNModel):
        raise InputError(f"Laboratory takes a KNNModel, not a {type(model).__name__}.")
    # Solara reports to its makers when a notebook shows a component, but not a finished widget.
    return solara.render(Room(Offer() if model is None else Offer(own_model(model))))[0]


@solara.component
def Room(offer: Offer) -> Any:
    """Gives one visitor a model of their own, and stands between them and any traceback."""
    fault, _ = solara.use_exception()
    words = str(fault)
    if fault and not isinstance(fault, InputError):
        logging.getLogger("knnlab").error("The page failed.", exc_info=fault)
        words = f"{FAULT} Reload the page."
    inside = div("knn-message knn-error", words, role="alert") if fault else Tabs(offer)
    return div("knn knn-room", solara.Style(CSS), inside)


@solara.component
def Tabs(offer: Offer) -> Any:
    visit = solara.use_memo(lambda: Visit(offer), [offer])
    screen, set_screen = solara.use_state(visit.screen)
    tab, set_tab = solara.use_state(TABS[0])

    def connect() -> Callable[[], None]:
        visit.on_screen = set_screen
        return visit.close

    solara.use_effect(connect, [visit])

    def tab_button(name: str) -> Any:
        return Button(name, lambda: set_tab(name), "knn-tab", pressed=name == tab)

    others = {
        "Experiments": lambda: Experiments(visit, screen.sweeping),
        "Lessons": lambda: Lessons(visit, screen.lesson, lambda: set_tab(TABS[0])),
        "Info": Info,
        "Code": Code,
    }
    in_dialog = screen.form is not None or bool(screen.script)
    return div(
        "knn-tabs",
        tag(
            "header",
            "",
            tag("h1", "", "knnlab"),
            tag("nav", "", *map(tab_button, TABS)),
            div("knn-motto", "one tick is one more neighbour"),
        ),
        # The Interface is only hidden, so that the canvas keeps its view.
        tag(
            "main",
            kinds("knn-interface", hidden=tab != TABS[0]),
            controls(visit, screen),
            world(visit, screen),
            monitors(visit, screen),
        ),
        div("knn-other" if tab in others else "", others[tab]() if tab in others else None),
        div("knn-floating", None if in_dialog else _message(visit, screen), aria_live="polite"),
        _dialog(visit, screen) if in_dialog else None,
    )


def _message(visit: Visit, screen: Screen) -> Any:
    if not (screen.error or screen.notices):
        return None
    lines = [screen.error] if screen.error else screen.notices
    return div(
        kinds("knn-message", error=screen.error),
        div("", *(tag("p", "", line) for line in lines)),
        Button("×", lambda: visit.do(lambda: None), "knn-close", aria_label="Dismiss"),
        role="alert" if screen.error else "note",
    )


def _dialog(visit: Visit, screen: Screen) -> Any:
    def close() -> None:
        visit.do(visit.close_dialogs)

    message = div("", _message(visit, screen))
    if screen.form is not None:
        return dialog(
            "Your table", close, message, TableDialog(visit, screen.form, screen.refusals)
        )
    save = download("knn_run.py", lambda: visit.do(visit.give, "knn_run.py", lambda: screen.script))
    return dialog(
        "This result, in Python",
        close,
        message,
        html("knn-code knn-script", texts.coloured(screen.script)),
        div("knn-row knn-actions", save, Button("Close", close, "knn-button knn-primary")),
    )
