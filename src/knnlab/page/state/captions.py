"""The sentences under the world and over the matrix."""

from knnlab.agents import Query
from knnlab.model import KNNModel
from knnlab.page.state.markup import brief
from knnlab.page.state.plane import Plane
from knnlab.page.state.scoreboard import has_no_truths


def caption(model: KNNModel, plane: Plane) -> str:
    """What the picture means."""
    if not model.count_examples:
        return "The world has no examples. Press + example, choose a label, and click."
    if not model.count_queries:
        return "The world has no queries. Press + query, and click."
    if not model.ticks:
        return "At tick 0 no query has a label. Each tick, every query asks one more neighbour."
    if model.ticks == model.count_examples < model.k:
        return f"The run stops at tick {model.ticks}, short of k, until there are more examples."
    columns, hidden = model.space.ndims, ""
    if columns > 2:
        rest = "column" if columns == 3 else f"{columns - 2:,} columns"
        where = (
            f"with the other {rest} held at the mean" if plane.columns else "on this plane itself"
        )
        hidden = (
            f"Neighbours come from all {columns} columns. Regions show what a query would get "
            f"{where}, so a query can differ from the ground under it."
        )
    is_curve = plane.is_line and not model.known_classes
    shown = "The curve is" if is_curve else "Each patch shows"
    text = hidden or f"{shown} what a query there would get at this tick."
    if model.query_type.vote is not Query.vote:
        text += " Regions and the elbow use the usual vote, not your queries' own."
    return text


def scored(model: KNNModel) -> str:
    """Whom the metrics are about."""
    count = len(model.outcome.observed) if model.outcome else 0
    if has_no_truths(model):
        return "no query has a truth to score"
    of_all = "" if count == model.count_queries else f" of {model.count_queries:,}"
    text = f"{count:,}{of_all} scored"
    if len(model.classes) == 2 and model.dataset.positive is not None:
        text += f"; positive: {brief(model.classes[model.dataset.positive])}"
    return text
