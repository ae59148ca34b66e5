"""`knnlab sweep` and `knnlab batch`: the same question, by two roads."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import knnlab
from knnlab.cli import behaviorspace
from knnlab.cli import options as shared
from knnlab.cli.options import Data, Force, OutFolder, option, taking
from knnlab.cli.terminal import progress_bar, say, show, tell

if TYPE_CHECKING:
    from knnlab.experiments.results import Sweep

OPTIONS = (
    *shared.COLUMNS,
    *shared.PREPARATION,
    *shared.GRID,
    shared.THRESHOLD,
    *shared.FOLDS,
    *shared.HOLDOUT,
    shared.SEED,
    option(str, "--metric", "NAME", "Choose the best k by this. Default: accuracy, or rmse."),
    shared.SELECT,
)


@taking(*OPTIONS, *shared.WORKERS)
def sweep(data: Data, out: OutFolder = None, force: Force = False, **options: Any) -> None:
    """Score many values of k, with one search for each fold.

    Example: knnlab sweep penguins -k 1..30 --kernel rectangular,inv --out results
    """
    _run(knnlab.sweep, data, out, force, options)


@taking(*OPTIONS)
def batch(
    data: Data,
    experiment: behaviorspace.File = None,
    name: behaviorspace.Name = None,
    out: OutFolder = None,
    force: Force = False,
    **options: Any,
) -> None:
    """Score many values of k by running the agents, through mesa.batch_run.

    Example: knnlab batch iris -k 1..10 --holdout 50 --repeats 20
    """
    if experiment or name:
        behaviorspace.run(data, experiment, name, out, force, options)
    else:
        _run(knnlab.batch, data, out, force, options)


def _run(
    experiment: Callable[..., "Sweep"],
    data: str,
    out: Path | None,
    force: bool,
    options: dict[str, Any],
) -> None:
    from knnlab.data.writing import check_folder
    from knnlab.experiments.results import FILES

    if out is not None:
        check_folder(out, FILES, force=force, inputs=[data, options["test"], options["recipe"]])
    with progress_bar("Sweeping") as progress:
        found = experiment(data, progress=progress, **options)
    if out is not None:
        found.save(out, force=force)
    show_sweep(found)
    if out is not None:
        tell(f"Wrote {', '.join(FILES)} to {out}.")


def show_sweep(found: "Sweep") -> None:
    from knnlab.experiments import summary

    say(summary.setting(found))
    show(summary.scores_by_k(found))
    if wins := summary.wins(found):
        show(wins)
    say(f"\n{summary.verdict(found)}")
    if found.classes:
        show(summary.best_matrix(found))
    show(summary.best_metrics(found))
    if remarks := summary.remarks(found):
        say("\n" + "\n".join(remarks))
