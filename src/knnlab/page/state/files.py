"""What a visitor can take away: tables of the agents."""

from typing import Any

import numpy as np
import pandas as pd

from knnlab.data.dates import dates_of
from knnlab.data.writing import csv_text
from knnlab.experiments.predict import with_answers
from knnlab.messages import InputError, notify
from knnlab.page.state.bench import Bench
from knnlab.page.state.roll import known_label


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

    for name in now.columns:
        untouched = (at >= 0) & (now[name].to_numpy() == at_first[name].to_numpy())
        untouched |= (at >= 0) & now[name].isna().to_numpy()  # a level that no example has
        now[name] = np.where(untouched, np.asarray(given[name]), now[name])
        now[name] = _as_asked(bench, agents, name, now[name])
        if getattr(dataset.readings.get(name), "kind", "") == "date":
            now[name] = dates_of(now[name].astype(float))
    for name in reversed(dataset.identifiers):
        names = dataset.others[name].astype(object).iloc[at].reset_index(drop=True)
        now.insert(0, name, _as_asked(bench, agents, name, names.where(at >= 0)))
    return now


def _as_asked(bench: Bench, agents: list[Any], name: str, column: pd.Series) -> pd.Series:
    """With what only a query's own table knows: its name, a level that no example has, or a gap."""
    roll = bench.roll
    if not roll.asked:
        return column
    cells = column.tolist()
    for at, agent in enumerate(agents):
        if agent.unique_id in roll.asked and pd.isna(cells[at]):
            cells[at] = roll.given(agent, name)
        elif agent.unique_id in roll.asked and roll.units.is_filler(name, cells[at]):
            cells[at] = None if pd.isna(roll.given(agent, name)) else cells[at]
    return pd.Series(cells, dtype=column.dtype if column.dtype.kind == "f" else object)


def _labelled(bench: Bench, agents: list[Any]) -> pd.DataFrame:
    frame, target = table_rows(bench, agents), bench.model.dataset.target
    labels = pd.Series([known_label(agent) for agent in agents], dtype=object)
    frame.insert(frame.shape[1], target, labels, allow_duplicates=True)
    return frame


def examples_csv(bench: Bench) -> str:
    model = bench.model
    if bench.edits and (
        model.preparation.origin.any() or model.dataset.features.isna().any(axis=None)
    ):
        notify(
            "This world scales columns and fills gaps as it did before your edits. An upload "
            "learns both afresh, so answers can differ. Copy as Python keeps them exactly."
        )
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
