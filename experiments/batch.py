"""A batch run: Mesa's BehaviorSpace.

`mesa.batch_run` builds a model for every combination of the parameters and runs it to its end.
An experiment of your own needs no more than this:

>>> parameters = {"k": [1, 5, 9], "split_seed": range(3)}
>>> runs = mesa.batch_run(KNNModel, parameters, display_progress=False)
>>> len(runs), runs[-1]["k"], runs[-1]["accuracy"] > 0.8
(9, 9, True)

`batch` goes further, to give just what a sweep gives. One tick is one more neighbour, so a single
run up to the largest k measures every smaller k too.
"""

from dataclasses import asdict
from typing import Any

import mesa

from knnlab.agents import Query
from knnlab.data.resampling import Split
from knnlab.experiments.results import Sweep
from knnlab.experiments.scoring import Scored, score_votes
from knnlab.experiments.study import Study
from knnlab.knn.votes import Votes
from knnlab.messages import Progress
from knnlab.model import KNNModel


class RecordedModel(KNNModel):
    """A model that collects every query's answer at each tick."""

    reporters = ("ticks", "votes")


def batch(
    data: Any,
    labels: Any = None,
    *,
    query_type: type[Query] = Query,
    progress: Progress | None = None,
    **options: Any,
) -> Sweep:
    """What `sweep` gives, from real agents. So `query_type` may bring a rule of its own."""
    study = Study.of(data, labels, **options)
    splits, scored = study.problem.splits, []
    for split in splits:
        scored.append(run_split(study, split, query_type))
        if progress:
            progress(len(scored) / len(splits))
    return Sweep(study, scored)


def run_split(study: Study, split: Split, query_type: type[Query]) -> Scored:
    """Leave-one-out takes a model for each row. Any other resample takes one."""
    turns = map(split.leaving_out, range(len(split.test))) if split.loo else [split]
    votes = Votes.joined((run_models(study, turn, query_type) for turn in turns), axis=1)
    return score_votes(study.problem.dataset, split, [votes])


def run_models(study: Study, split: Split, query_type: type[Query]) -> Votes:
    """The votes of one resample's queries under each setting of the grid."""
    prepared, ks = study.problem.prepared(split), {settings.k for settings in study.grid}
    rows = []
    for longest in (settings for settings in study.grid if settings.k == max(ks)):
        rows += mesa.batch_run(
            RecordedModel,
            parameters={"dataset": [prepared], "query_type": [query_type], **asdict(longest)},
            max_steps=max(ks),
            data_collection_period=1,
            display_progress=False,
        )
    return Votes.joined((row["votes"][None] for row in rows if row["ticks"] in ks), axis=0)


if __name__ == "__main__":
    results = batch("iris", k=range(1, 11), folds=5).results
    print(results[results.metric == "accuracy"].to_string(index=False))
