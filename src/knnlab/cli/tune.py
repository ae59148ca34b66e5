"""`knnlab tune`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import knnlab
from knnlab.cli import options as shared
from knnlab.cli.options import Data, Force, OutFolder, option, taking
from knnlab.cli.terminal import progress_bar, say, show, tell
from knnlab.knn.settings import KERNELS

if TYPE_CHECKING:
    from knnlab.experiments.tuning.outcome import Tuning

OPTIONS = (
    *shared.COLUMNS,
    *shared.PREPARATION,
    option(bool, "--weigh-columns", None, "Learn a weight for each column, in each fold."),
    option(str, "-k", "RANGE", "The values to try, as 1..100 (default) or 1,3,5."),
    option(
        str,
        "--kernel",
        "A,B",
        f"Any of {', '.join(KERNELS)}. Default: rectangular, triangular, inv and gaussian.",
    ),
    *(one for one in shared.GRID if one.name not in ("k", "kernel")),
    option(int, "--grid-size", "N", "Try only N settings, spread evenly over the grid."),
    option(str, "--split-column", "COLUMN", "Its values, train and test, divide the rows."),
    option(float, "--holdout", "SIZE", "Test on this many rows, or this share. Default: 0.25."),
    *(one for one in shared.HOLDOUT if one.name == "test"),
    *shared.FOLDS,
    shared.SEED,
    option(str, "--metric", "NAME", "Choose the setting by this. Default: roc_auc, or rmse."),
    shared.SELECT,
    shared.THRESHOLD,
    option(
        str,
        "--choose-threshold",
        "METRIC",
        "Choose the cut-off with the best cross-validated f1, youden, accuracy, kappa or mcc.",
    ),
    option(int, "--shuffles", "N", "Shuffle each column N times for its importance. Default: 30."),
    option(str, "--importance-on", "ROWS", "test (default) or training."),
    option(str, "--importance-by", "COLUMNS", "source (default) or prepared."),
    *shared.WORKERS,
)


@taking(*OPTIONS)
def tune(data: Data, out: OutFolder = None, force: Force = False, **options: Any) -> None:
    """Choose a setting by cross-validation, test it once, and save the model with a report.

    Example: knnlab tune churn --weigh-columns --out results
    """
    with progress_bar("Tuning") as progress:
        found = knnlab.tune(data, out=out, force=force, progress=progress, **options)
    show_tuning(found)
    if out is None:
        tell("To keep the model, the report and the predictions, add --out DIR.")
    else:
        tell(f"Wrote report.html, model.knn, summary.json and the tables to {out}.")


def show_tuning(found: "Tuning") -> None:
    from knnlab.experiments.summary import matrix_figures
    from knnlab.experiments.tuning import words

    say("\n".join(words.notes(found)))
    show(words.top(found))
    if weighing := words.weighing(found):
        say(f"\n{weighing}")
    if len(found.weights):
        show(words.weights(found))
    if len(found.importance):
        show(words.importance(found))
    if classes := found.summary["classes"]:
        show(
            matrix_figures("Confusion matrix of the test rows", words.tested_matrix(found), classes)
        )
    show(replace(words.scores(found), marked=None))
    say(f"\n{words.answer(found)}")
