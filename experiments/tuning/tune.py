"""The whole workflow. Every choice is made on the training rows; the test rows are scored once."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np

from knnlab.data.problem import Prepared, Problem
from knnlab.data.queries import Schema
from knnlab.data.writing import Place, check_folder
from knnlab.experiments import summary
from knnlab.experiments.predict import Predictor
from knnlab.experiments.results import Sweep
from knnlab.experiments.scoring import score_votes, split_votes
from knnlab.experiments.selection import merit, standing, summarised
from knnlab.experiments.study import Study
from knnlab.experiments.sweep import run
from knnlab.experiments.tuning import tables
from knnlab.experiments.tuning.cutoff import best_threshold
from knnlab.experiments.tuning.importance import importance
from knnlab.experiments.tuning.outcome import FILES, Tuning
from knnlab.experiments.tuning.plan import Plan
from knnlab.knn import metrics
from knnlab.knn.equality import reaches
from knnlab.knn.settings import Settings
from knnlab.knn.votes import Votes
from knnlab.messages import Progress, overhearing, unheard


def tune(
    data: Any,
    labels: Any = None,
    *,
    out: Place | None = None,
    force: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Tuning:
    """Set test rows aside, cross-validate on the rest, select, refit, test and explain.

    Args:
        data: A bundled name, a file, a DataFrame or an array.
        labels: One for each row, where `data` has no target column.
        out: A folder for the results, the report and the model. `force` replaces earlier ones.
        options: As on the command line: `k`, `recipe`, `select`, `weigh_columns`, and so on.

    >>> found = tune("wave", k="1..20")
    >>> found.test["rmse"] < found.baseline["rmse"]
    True
    """
    if out is not None:
        inputs = [data, options.get("test"), options.get("recipe")]
        check_folder(out, FILES, force=force, inputs=inputs)
    with overhearing() as notices:
        found = _carry_out(Plan.of(data, labels, **options), progress or unheard)
    found.summary["notices"] = notices
    if progress:
        progress(1)
    if out is not None:
        found.save(out, force=force)
    return found


def _carry_out(plan: Plan, progress: Progress) -> Tuning:
    def stage(start: float, end: float) -> Progress:
        return lambda share: progress(start + share * (end - start))

    preparer, weighing = plan.study.problem.preparer, None
    found = run(plan.study, stage(0, 0.25 if plan.aims.weigh_columns else 0.7), plan.workers)
    if plan.aims.weigh_columns:
        found, weights, weighing = _weighed(plan, found, stage(0.25, 0.5), stage(0.5, 0.7))
        preparer = replace(preparer, weights=weights)
    settings, held_out = _cut_off(plan, found.study, found.best)

    prepared = Prepared.of(plan.dataset, preparer, plan.split)
    prepared.preparation.notify_unseen(plan.dataset.features.take(plan.split.test))
    model = Predictor.of(prepared, settings)
    with prepared.naming_rows():
        votes = model.voters.predict(prepared.queries, settings)
    cv_predictions = tables.cv_predictions(found.study.problem, held_out)
    test_predictions = tables.predictions(plan.dataset, plan.split.test, votes)
    return Tuning(
        summary=_summary(plan, found, settings, held_out, votes) | {"weighing": weighing},
        model=model,
        results=found.results,
        by_resample=found.by_resample,
        confusion=found.confusion,
        cv_predictions=cv_predictions,
        test_predictions=test_predictions,
        curves=tables.curves(plan.dataset, cv=cv_predictions, test=test_predictions),
        weights=tables.weights(preparer.weights),
        importance=importance(model, plan.study.metric, plan.shuffling, plan.seed, stage(0.7, 1)),
    )


def _weighed(
    plan: Plan, equal: Sweep, learning: Progress, sweeping: Progress
) -> tuple[Sweep, dict[str, float] | None, dict[str, Any]]:
    """The better sweep, the weights for the final model, and how the two sweeps compared.

    Each fold learns its own weights from its own examples, so its score isn't flattered.
    """
    problem, metric = plan.study.problem, plan.study.metric
    weights = _learned(replace(problem, splits=[]))
    comparison = {"kept": False, "equal": _best_mean(equal), "weighted": None}
    if weights is None:
        return equal, None, comparison
    each = []
    for own in plan.workers.map(_learned, plan.study.parts):
        each.append(own)
        learning(len(each) / len(problem.splits))
    weighted = run(replace(plan.study, weights=each), sweeping, plan.workers)
    comparison["weighted"] = _best_mean(weighted)
    if reaches(*merit(np.array([comparison["equal"], comparison["weighted"]]), metric)):
        return equal, None, comparison
    return weighted, weights, comparison | {"kept": True}


def _learned(part: Problem) -> dict[str, float] | None:
    """The weights from a part's one resample or, if it has none, from all of its rows."""
    from knnlab.experiments.tuning.weights import learn_weights  # SciPy is slow to import

    return learn_weights(Prepared.of(part.dataset, part.preparer, *part.splits))


def _best_mean(found: Sweep) -> float:
    mean, _, count = summarised(found.scores_of(found.study.metric))
    return float(mean[standing(mean, count, found.study.metric).argmax()])


def _cut_off(plan: Plan, study: Study, settings: Settings) -> tuple[Settings, list[Votes]]:
    """The settings with any chosen cut-off, and their votes on each resample's queries."""
    held_out = list(plan.workers.map(partial(_votes, settings), study.parts))
    if not plan.aims.choose_threshold:
        return settings, held_out
    training, splits = study.problem.dataset, study.problem.splits
    observed = training.codes[np.concatenate([split.test for split in splits])]
    probability = Votes.joined(held_out, axis=0).probabilities[:, training.positive]
    chosen = best_threshold(observed == training.positive, probability, plan.aims.choose_threshold)
    settings = replace(settings, threshold=chosen)
    return settings, list(plan.workers.map(partial(_votes, settings), study.parts))


def _votes(settings: Settings, part: Problem) -> Votes:
    (votes,) = split_votes(part, part.splits[0], [settings])
    return votes[0]


def _summary(
    plan: Plan, found: Sweep, settings: Settings, held_out: list[Votes], votes: Votes
) -> dict[str, Any]:
    dataset, training, splits = plan.dataset, found.dataset, found.study.problem.splits
    pairs = zip(splits, held_out, strict=True)
    scores = [score_votes(training, split, [some[None]]).scores[0] for split, some in pairs]
    mean, std_err, count = summarised(np.stack(scores))
    observed, recipe = dataset.codes[plan.split.test], found.study.problem.preparer.recipe
    test = metrics.scores(observed, votes, dataset.positive)
    baseline = metrics.scores(observed, _no_skill(plan), dataset.positive)
    return {
        "best": asdict(settings),
        "metric": found.study.metric,
        "test": {name: float(test[name]) for name in found.metrics},
        "baseline": {name: float(baseline[name]) for name in found.metrics},
        "cv": dict(zip(found.metrics, mean.tolist(), strict=True)),
        "cv_std_err": dict(zip(found.metrics, std_err.tolist(), strict=True)),
        "cv_n": dict(zip(found.metrics, count.tolist(), strict=True)),
        "data": dataset.name,
        "target": dataset.target,
        "features": dataset.features.columns.tolist(),
        "kinds": [reading.kind for reading in Schema.of(dataset).features.values()],
        "gaps": dataset.features.isna().sum().tolist(),
        "classes": found.classes,
        "positive": dataset.positive_class,
        "recipe": recipe and recipe.name,
        "recipe_steps": getattr(recipe, "steps", []),
        "training_rows": len(training),
        "test_rows": len(observed),
        "resampling": summary.resampling(splits),
        "select": found.study.select,
        "choose_threshold": plan.aims.choose_threshold,
        "importance_on": plan.shuffling.importance_on,
        "seed": int(plan.seed),
    }


def _no_skill(plan: Plan) -> Votes:
    """The same answer for every test row: the training rows' mean, or their commonest class."""
    known, count = plan.dataset.codes[plan.split.train], len(plan.split.test)
    never = np.zeros(count, dtype=bool)
    if plan.dataset.classes is None:
        return Votes(np.full(count, known.mean()), np.empty((count, 0)), never)
    shares = np.bincount(known, minlength=plan.dataset.class_count) / len(known)
    return Votes(np.full(count, shares.argmax()), np.tile(shares, (count, 1)), never)
