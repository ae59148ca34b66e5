"""The Info and Code tabs."""

from typing import Any

import solara

from knnlab.page.parts.fields import Button, div, html, tag
from knnlab.page.state import texts


@solara.component
def Info() -> Any:
    return div("knn-card knn-scroll knn-page", html("knn-prose", texts.info()), tabindex=0)


@solara.component
def Code() -> Any:
    name, set_name = solara.use_state(next(iter(texts.SOURCES)))

    def entry(file: str) -> Any:
        return Button(file, lambda: set_name(file), "knn-entry", pressed=file == name)

    note = tag("p", "knn-note", "This is the source that is running now.")
    return div(
        "knn-two",
        div("knn-side knn-list", note, *map(entry, texts.SOURCES)),
        div("knn-card knn-scroll", html("knn-code", texts.source(name)), tabindex=0).key(name),
    )
