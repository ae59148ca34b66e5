"""What a visitor can take away: tables of the agents, and a script that makes the same result."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from knnlab.data.writing import csv_text
from knnlab.experiments.predict import with_answers
from knnlab.knn.settings import Settings
from knnlab.messages import InputError
from knnlab.page.state.bench import Bench
from knnlab.page.state.roll import known_label
from knnlab.page.state.scoreboard import has_no_truths
from knnlab.page.state.sources import TableWorld, keywords


def table_rows(bench: Bench, agents: list[Any]) -> pd.DataFrame:
    """The agents' features. A cell that no edit has touched is the table's own, gap or not."""
    model, dataset = bench.model, bench.model.dataset
    points = np.reshape([agent.position for agent in agents], (-1, model.space.ndims))
    now, rows = bench.roll.units.frame(points), pd.Index(dataset.rows)
    if set(now.columns) != set(dataset.features.columns) or not rows.is_unique:
        return now
    now = now[dataset.features.columns]
    at = rows.get_indexer([agent.row or 0 for agent in agents])
    given = dataset.features.iloc[at].reset_index(drop=True)
    at_first = bench.roll.units.frame(model.preparation.transform(given))

    def filled(column: pd.Series, name: str) -> pd.Series:
        """With what only a query's own table knows: its name, or a level that no example has."""
        if not bench.roll.asked:
            return column
        pairs = zip(column, agents, strict=True)
        cells = [bench.roll.given(one, name) if pd.isna(cell) else cell for cell, one in pairs]
        return pd.Series(cells, dtype=object)

    for name in now.columns:
        untouched = (at >= 0) & (now[name].to_numpy() == at_first[name].to_numpy())
        untouched |= (at >= 0) & now[name].isna().to_numpy()  # a level that no example has
        now[name] = np.where(untouched, np.asarray(given[name]), now[name])
        if name in bench.roll.units.categories:
            now[name] = filled(now[name], name)
        if getattr(dataset.readings.get(name), "kind", "") == "date":
            now[name] = pd.to_datetime(now[name], unit="D", errors="coerce").dt.round("s")
    for name in reversed(dataset.identifiers):
        names = dataset.others[name].astype(object).iloc[at].reset_index(drop=True)
        now.insert(0, name, filled(names.where(at >= 0), name))
    return now


def _labelled(bench: Bench, agents: list[Any]) -> pd.DataFrame:
    frame, target = table_rows(bench, agents), bench.model.dataset.target
    labels = pd.Series([known_label(agent) for agent in agents], dtype=object)
    frame.insert(frame.shape[1], target, labels, allow_duplicates=True)
    return frame


def examples_csv(bench: Bench) -> str:
    return csv_text(_labelled(bench, bench.census.examples))


def predictions_csv(bench: Bench) -> str:
    """As `knnlab predict` writes them, at the current tick."""
    if (view := bench.model.view) is None:
        raise InputError("At tick 0 no query has a label. Press go, then download.")
    queries, classes = view.census.queries, view.census.classes
    chosen = pd.Series([query.label for query in queries], dtype=object)
    names = np.array(classes, dtype=object) if classes else None
    answered = with_answers(_labelled(bench, queries), view.votes, names)
    return csv_text(answered.assign(prediction=chosen))  # a query may have a rule of its own


def script(bench: Bench) -> str:
    """Python that builds the model on the screen, and prints its result."""
    model, source, usual = bench.model, bench.source, asdict(Settings())
    settings = {
        name: value
        for name, value in asdict(model.settings).items()
        if name == "k" or value != usual[name]
    }
    lines = ["import knnlab"]
    asked = source.asked if isinstance(source, TableWorld) else None
    if isinstance(source, TableWorld) and not bench.edits:
        lines += ["", source.call(settings | bench.options)]
        lines += [f"model.add_queries({asked.table.name!r})"] if asked else []
        lines += ["model.run_model()" if model.ticks == model.k else f"model.go_to({model.ticks})"]
    else:
        lines += ["from knnlab.knn.settings import Settings", ""]
        lines += [source.call(bench.options) if isinstance(source, TableWorld) else source.code]
        if bench.edits:
            lines += ["", "# Your edits. Positions are in the model's space, after any scaling."]
            lines += [f"agents = {{agent.{bench.roll.keyed_by}: agent for agent in model.agents}}"]
            lines += asked.code() if asked else []
            lines += [line for edit in bench.edits for line in edit.code()]
        lines += ["", f"model.settings = Settings({', '.join(keywords(settings))})"]
        lines += [f"model.go_to({model.ticks})"]
    lines.append("")
    if not has_no_truths(model):
        shown = ("classes", "confusion_matrix", "accuracy") if model.known_classes else ("rmse",)
        lines += [f"print(model.{name})" for name in shown]
    if any(query.truth is None for query in bench.census.queries):
        lines += ["for query in model.queries.select(lambda query: query.truth is None):"]
        lines += ['    print(query.label, "(ambiguous)" if query.ambiguous else "")']
    return "\n".join([*lines, ""])
