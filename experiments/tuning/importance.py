"""Permutation importance: how much worse the model scores when one column is shuffled."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from knnlab.arrays import Floats, Ints
from knnlab.data.cells import quote
from knnlab.experiments.predict import Predictor
from knnlab.knn import metrics
from knnlab.knn.votes import Votes
from knnlab.messages import InputError, Progress, check_choice, notify, whole_number

SHUFFLES, FEWEST_SHUFFLES, FEWEST_ROWS = 30, 5, 200
BUDGET = 1e12  # the most work that is done unasked, in the units of `_affordable`
HELD = 2**21  # coordinates, or probabilities, held at once


@dataclass(frozen=True)
class Shuffling:
    """The options of importance.

    Attributes:
        shuffles: Of each column. By default 30, or fewer for a large table. 0 skips importance.
        importance_on: The `test` rows, or the `training` rows, where each row finds itself.
        importance_by: `source` columns, each with all its dummies, or `prepared` columns.
    """

    shuffles: int | None = None
    importance_on: str = "test"
    importance_by: str = "source"

    def __post_init__(self) -> None:
        if self.shuffles is not None:
            whole_number("shuffles", self.shuffles, least=0)
        check_choice("importance_on", self.importance_on, ("test", "training"))
        check_choice("importance_by", self.importance_by, ("source", "prepared"))


def importance(
    model: Predictor,
    metric: str,
    shuffling: Shuffling,
    seed: int = 0,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """A row for each column, the most important first. `std_dev` is the spread over shuffles."""
    prepared, rng = model.prepared, np.random.default_rng([seed, 2])
    rows = prepared.split.test if shuffling.importance_on == "test" else prepared.split.train
    by_source = shuffling.importance_by == "source"
    names = prepared.dataset.features.columns.tolist() if by_source else model.preparation.names
    shuffles, count = shuffling.shuffles, len(rows)
    if shuffles is None:
        shuffles, count = _affordable(model, len(names), len(rows))
    shuffler = Shuffler(model, metric, np.sort(rng.permutation(rows)[:count]), by_source)
    found = []
    for column, name in enumerate(names if shuffles else []):
        try:
            losses = shuffler.losses(column, shuffles, rng)
        except InputError as error:  # such as a recipe's log(a - b), once a is shuffled
            notify(f"{quote(name)} has no importance, because once it is shuffled: {error}")
            losses = np.array([np.nan])
        spread = losses.std(ddof=1) if len(losses) > 1 else np.nan
        found.append((name, metric, losses.mean(), spread, shuffles, count))
        if progress:
            progress(len(found) / len(names))
    header = ["column", "metric", "importance", "std_dev", "shuffles", "rows"]
    frame = pd.DataFrame(found, columns=header)
    return frame.sort_values("importance", ascending=False, kind="stable", ignore_index=True)


def _affordable(model: Predictor, columns: int, rows: int) -> tuple[int, int]:
    """How many shuffles, of how many rows, fit the budget. Sizes decide, and never the clock."""
    examples, width = model.prepared.examples.shape
    voting = model.settings.k * (10 + model.voters.classes) * 1000
    each = BUDGET / columns / ((examples + 5000) * (width + 4) + voting)
    if each >= SHUFFLES * rows:
        return SHUFFLES, rows
    shuffles = max(FEWEST_SHUFFLES, int(each / rows))
    count = min(rows, max(FEWEST_ROWS, int(each / shuffles)))
    if shuffles * count > 10 * each:
        notify(f"Importance would be slow for {columns:,} columns. To have it, use --shuffles 5.")
        return 0, 1
    notify(
        f"The table is large, so importance has {shuffles} shuffles of {count:,} rows. "
        "--shuffles N uses every row."
    )
    return shuffles, count


class Shuffler:
    """Some labelled rows, and the model's score on them before any shuffle."""

    def __init__(self, model: Predictor, metric: str, rows: Ints, by_source: bool) -> None:
        self.model, self.metric, self.by_source = model, metric, by_source
        dataset = model.prepared.dataset
        self.features, self.observed = dataset.features.take(rows), dataset.codes[rows]
        self.points = model.preparation.transform(self.features)
        self.votes = model.voters.predict(self.points, model.settings)
        self.score = self._score(self.votes[None])

    def losses(self, column: int, shuffles: int, rng: np.random.Generator) -> Floats:
        """How much worse the score is after each shuffle of a column."""
        count = len(self.points)
        step = max(1, HELD // (count * self.model.voters.ballots.entries))
        scores = []
        for done in range(0, shuffles, step):
            donors = np.array([rng.permutation(count) for _ in range(min(step, shuffles - done))])
            scores.append(self._score(self._shuffled(column, donors)))
        rise = np.concatenate(scores) - self.score
        return (rise if self.metric in metrics.SMALLER_IS_BETTER else -rise) + 0.0

    def _shuffled(self, column: int, donors: Ints) -> Votes:
        """The votes when each row has its donor's value: (shuffles, rows)."""
        values = self.features.iloc[:, column] if self.by_source else self.points[:, column]
        codes, distinct = pd.factorize(values, use_na_sentinel=False)
        holder = np.empty(len(distinct), dtype=np.intp)
        holder[codes] = np.arange(len(codes))
        # A row often meets the same value twice, or keeps its own. Each new pair is asked once.
        changed = codes[donors] != codes
        pairs = (np.arange(len(codes)) * len(distinct) + codes[donors])[changed]
        pairs, again = np.unique(pairs, return_inverse=True)
        rows, lenders = pairs // len(distinct), holder[pairs % len(distinct)]
        step = max(1, HELD // max(self.points.shape[1], self.features.shape[1]))
        pieces = [slice(start, start + step) for start in range(0, len(pairs), step)]
        answers = [self._asked(column, rows[some], lenders[some]) for some in pieces]
        places = np.tile(np.arange(len(codes)), (len(donors), 1))
        places[changed] = len(codes) + again
        return Votes.joined([self.votes, *answers], axis=0)[places]

    def _asked(self, column: int, rows: Ints, lenders: Ints) -> Votes:
        if self.by_source:
            features = self.features.take(rows)
            features.isetitem(column, self.features.iloc[:, column].array.take(lenders))
            points = self.model.preparation.transform(features)
        else:
            points = self.points[rows]
            points[:, column] = self.points[lenders, column]
        if np.array_equal(points, self.points[rows]):  # the model makes no use of the column
            return self.votes[rows]
        return self.model.voters.predict(points, self.model.settings)

    def _score(self, votes: Votes) -> Floats:
        positive = self.model.prepared.dataset.positive
        return metrics.scores(self.observed, votes, positive)[self.metric]
