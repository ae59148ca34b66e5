"""`knnlab reduce`."""

from typing import Annotated, Any

from typer import Option

import knnlab
from knnlab.cli import options as shared
from knnlab.cli.options import Data, Force, OutFile, option, taking
from knnlab.cli.terminal import deliver, progress_bar, say, tell


@taking(
    *shared.COLUMNS,
    *shared.PREPARATION,
    option(int, "-k", "K", "How many neighbours vote. Default: 1, or 3 for edited."),
    *shared.MODEL[1:],
    *shared.HOLDOUT,
    shared.SEED,
)
def reduce(
    data: Data,
    method: Annotated[
        str, Option(metavar="NAME", help="condensed, hart, reduced or edited.")
    ] = "hart",
    shuffle: Annotated[bool, Option("--shuffle", help="Visit the rows in random order.")] = False,
    out: OutFile = None,
    force: Force = False,
    **options: Any,
) -> None:
    """Keep the few rows that classify about as well as all of them.

    -o writes them as a table, or as a saved model if the name ends in .knn.

    Example: knnlab reduce penguins --method hart --shuffle -o prototypes.csv
    """
    from knnlab.data.writing import check_file, csv_text
    from knnlab.experiments.saved import is_model

    if out is not None:
        check_file(out, force=force, inputs=[data, *options.values()])
    with progress_bar("Reducing") as progress:
        found = knnlab.reduce(data, method=method, shuffle=shuffle, progress=progress, **options)
    if is_model(out):
        found.model.save(str(out), force=force)
        tell(f"Wrote {out}.")
    elif out is not None:
        deliver(csv_text(found.table), out)
    kept, trial = len(found.table), found.held_out
    say(f"{method} keeps {kept:,} of {found.total:,} rows ({kept / found.total:.1%}).")
    if kept <= 50:
        say(f"Rows kept: {', '.join(str(place + 1) for place in sorted(found.table.index))}.")
    say(f"\nAccuracy on {trial.queries:,} rows that were held out of the selection")
    say(f"  before: {trial.before:.4f}, from {trial.examples:,} examples")
    say(f"  after:  {trial.after:.4f}, from {trial.kept:,}")
    if trial.after_alone != trial.after:
        say(f"          {trial.after_alone:.4f} if those are scaled afresh, as their own table")
