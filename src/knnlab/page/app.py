"""What Solara's server shows. It finds `Page` and `Layout` by their names."""

from typing import Any

import solara

from knnlab.page.parts.laboratory import Room
from knnlab.page.state.sources import Offer

offer = Offer()


@solara.component
def Page() -> Any:
    return Room(offer)


@solara.component
def Layout(children: list[Any]) -> Any:
    return solara.v.Html(tag="div", class_="knn-window", children=children)
