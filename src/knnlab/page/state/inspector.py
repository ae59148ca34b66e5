"""One agent in full. For a query: who voted, with what weight, and why the winner won."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from knnlab.agents import Query
from knnlab.data.cells import cell_text
from knnlab.data.preparation import DefaultPreparation
from knnlab.knn.explain import Explanation
from knnlab.page.state.bench import Bench
from knnlab.page.state.files import table_rows
from knnlab.page.state.inks import Inks
from knnlab.page.state.markup import brief, render
from knnlab.page.state.roll import Agent, breed_of, known_label

MOST_NEIGHBOURS = 100
MOST_VALUES = 100
MOST_TYPED = 6
REASONS = {
    "mean": "{winner} is the weighted mean of the neighbours' labels.",
    "most weight": "{winner} wins: it has the most weight.",
    "nearest voter": "The vote is tied. {winner} wins: it has the nearest voter.",
    "earlier row": "The vote is tied, and so are the nearest voters. {winner} has the earlier row.",
    "first label": "The vote is tied. {winner} wins: it is the first label in sorted order.",
    "threshold": "{winner} wins: {positive} has {share} of the weight, and the cut-off is {cut}.",
}


@dataclass(frozen=True)
class Inspection:
    """`label` is the one that the visitor may change: an example's label, or a query's truth.

    `position` is empty unless it is a few values, which they may type too.
    """

    name: str
    is_query: bool
    label: str
    position: str
    html: str


def inspect(agent: Agent, bench: Bench) -> Inspection:
    row = table_rows(bench, [agent]).iloc[0]
    row = row[row.notna() | ~row.index.isin(bench.model.dataset.identifiers)]
    values = [(name, "gap" if pd.isna(value) else cell_text(value)) for name, value in row.items()]
    vote = _vote(agent, bench) if isinstance(agent, Query) else {}
    more = max(len(values) - MOST_VALUES, 0)
    html = render("inspector.html", values=values[:MOST_VALUES], more_values=more, **vote)
    label = known_label(agent)
    text = "" if label is None else cell_text(label)
    (name,) = bench.roll.names([agent])
    typed = typed_columns(bench)
    position = ", ".join("" if pd.isna(row[at]) else cell_text(row[at]) for at in typed)
    return Inspection(f"{breed_of(agent)} {name}", isinstance(agent, Query), text, position, html)


def typed_columns(bench: Bench) -> list[str]:
    """The columns that a visitor types to place an agent. None if they are many, or a recipe's."""
    model = bench.model
    names = model.dataset.features.columns.tolist()
    is_plain = isinstance(model.preparation, DefaultPreparation)
    return names if is_plain and len(names) <= MOST_TYPED else []


def _vote(query: Query, bench: Bench) -> dict[str, Any]:
    if query.view is None:
        return {"why": "It has no label until the first tick."}
    found, census = query.view.explanation(query), query.view.census
    inks, links = Inks(bench.model, census), query.links
    total = found.tally.sum()
    names = bench.roll.names([link.example for link in links[:MOST_NEIGHBOURS]])
    tally = [
        (inks.of(label), weight, weight / total)
        for label, weight in zip(census.classes, found.tally.tolist(), strict=True)
        if weight
    ]
    return {
        "why": why(query, found),
        "tally": sorted(tally, key=lambda one: -one[1]),
        "links": [
            (name, inks.of(link.example.label), link)
            for name, link in zip(names, links, strict=False)
        ],
        "more_links": max(len(links) - MOST_NEIGHBOURS, 0),
    }


def why(query: Query, found: Explanation) -> str:
    assert query.view is not None
    census, usual = query.view.census, query.view.winners[query]
    words = {"winner": brief(usual)}
    if found.reason == "threshold":
        positive = census.classes[query.view.survey.voters.positive]
        share, cut = query.probabilities[positive], query.view.settings.threshold
        words |= {"positive": brief(positive), "share": brief(share), "cut": brief(cut)}
    text = REASONS[found.reason].format(**words)
    if query.ambiguous:
        rivals = " or ".join(brief(census.classes[at]) for at in found.contenders)
        text += f" It is ambiguous: {rivals} could win."
    if query.label != usual:
        text = f"Its own rule chose {brief(query.label)}. By the usual one: {text}"
    if census.classes and query.truth is not None and query.label != query.truth:
        text += f" That is wrong: it is {brief(query.truth)}."
    return text
