"""Plain elements and labelled controls."""

from collections.abc import Callable, Sequence
from typing import Any

import solara
from reacton.ipyvue import use_event
from solara import v

from knnlab.page.state.inks import Ink
from knnlab.page.state.markup import render

Handler = Callable[[Any], object]
NEW_LABEL = "new label…"
COMPACT = {"dense": True, "outlined": True, "hide_details": True}


def tag(name: str, kind: str, /, *children: Any, **attributes: Any) -> Any:
    """An HTML element of the CSS class `kind`. Text among its children is always shown as text."""
    named = {key.replace("_", "-"): value for key, value in attributes.items()}
    present = [child for child in children if child is not None]
    return v.Html(tag=name, class_=kind, children=present, attributes=named)


def kinds(*always: str, **sometimes: object) -> str:
    """CSS classes: `kinds("knn-cell", wrong=True, none=False)` is "knn-cell knn-wrong"."""
    return " ".join([*always, *(f"knn-{name}" for name in sometimes if sometimes[name])])


def div(kind: str, /, *children: Any, **attributes: Any) -> Any:
    return tag("div", kind, *children, **attributes)


def html(kind: str, markup: str) -> Any:
    """Markup from one of our templates, which have escaped the user's text."""
    return solara.HTML(unsafe_innerHTML=str(markup), classes=[kind])


def swatch(ink: Ink) -> Any:
    return html("knn-named", render("swatch.html", ink=ink))


def fold(title: str, *children: Any) -> Any:
    return tag("details", "knn-fold", tag("summary", "", title), div("knn-stack", *children))


@solara.component
def Button(
    text: str,
    on_click: Callable[[], object],
    kind: str = "knn-button",
    pressed: bool | None = None,
    **attributes: Any,
) -> Any:
    state = {} if pressed is None else {"aria_pressed": str(pressed).lower()}
    button = tag("button", kind, text, type="button", **state, **attributes)
    use_event(button, "click", lambda *_: on_click())
    return button


def download(name: str, on_click: Callable[[], object]) -> Any:
    return Button(name, on_click, "knn-button knn-download", title=f"Download {name}")


@solara.component
def Plot(markup: str, on_click: Handler) -> Any:
    """A chart that reports the id of the element that was clicked."""
    box = div("knn-plot", html("knn-chart", markup))
    use_event(box, "click", lambda _, __, event: on_click(event["target"]["id"]))
    return box


def choice(label: str, value: Any, items: Sequence[Any], on_value: Handler, **more: Any) -> Any:
    return v.Select(
        label=label,
        items=list(items),
        v_model=value,
        on_v_model=on_value,
        menu_props={"offsetY": True, "maxHeight": 440, "transition": False},
        **COMPACT,
        **more,
    )


def slider(label: str, value: float, span: tuple[float, float, float], on_value: Handler) -> Any:
    """`span` is the least, the most and the step."""
    least, most, step = span
    return v.Slider(
        label=label,
        v_model=value,
        on_v_model=on_value,
        min=least,
        max=most,
        step=step,
        dense=True,
        hide_details=True,
    )


def check(label: str, value: bool, on_value: Handler) -> Any:
    return v.Checkbox(
        label=label,
        v_model=value,
        on_v_model=lambda ticked: on_value(bool(ticked)),
        dense=True,
        hide_details=True,
    )


@solara.component
def Entry(label: str, text: str, on_text: Handler, refusals: int = 0, **more: Any) -> Any:
    """Text that counts once the user presses Enter or leaves. After a refusal it goes back."""
    field = v.TextField(label=label, v_model=text, **COMPACT, **more)
    use_event(field, "change", lambda _, __, typed: on_text(str(typed or "")))
    return field


@solara.component
def LabelEntry(
    label: str, text: str, classes: list[str], on_text: Handler, refusals: int = 0
) -> Any:
    """One of the classes, or a new one. With no classes, a number."""
    is_typing, set_typing = solara.use_state(False)

    def typed(new: str) -> None:
        if new.strip():
            on_text(new)
        set_typing(False)

    def picked(item: str | None) -> None:
        if item == NEW_LABEL:
            set_typing(True)
        else:
            on_text(item or "")

    if not classes:
        return Entry(label, text, on_text, refusals)
    if is_typing:
        return NewText("new label", typed)
    return choice(label, text, [*dict.fromkeys(filter(None, [*classes, text])), NEW_LABEL], picked)


@solara.component
def NewText(label: str, on_text: Handler) -> Any:
    """An empty box that has the cursor. It tells its text, even none, once the user leaves it."""
    field = v.TextField(label=label, v_model="", autofocus=True, **COMPACT)
    use_event(field, "change", lambda _, __, typed: on_text(str(typed or "")))
    use_event(field, "blur", lambda *_: on_text(""))
    return field


def dialog(title: str, on_close: Callable[[], object], *children: Any) -> Any:
    body = div("knn knn-dialog", tag("h2", "", title), *children, aria_label=title)
    return v.Dialog(v_model=True, on_v_model=lambda _: on_close(), width=680, children=[body])
