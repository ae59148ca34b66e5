"""`knnlab batch --experiment`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import knnlab
from knnlab.cli.terminal import deliver, progress_bar
from knnlab.messages import InputError

TABLE = "table.csv"

File = Annotated[
    Path | None,
    Option("--experiment", metavar="FILE", help="Run a NetLogo file's BehaviorSpace experiment."),
]
Name = Annotated[
    str | None, Option("--name", metavar="NAME", help="Which, if the file has several.")
]


def run(
    data: str,
    file: Path | None,
    name: str | None,
    out: Path | None,
    force: bool,
    options: dict[str, Any],
) -> None:
    """Write the experiment's table to the folder `out`, or to standard output."""
    from knnlab.data.writing import check_folder

    if file is None:
        raise InputError("--name chooses among the experiments of --experiment. Give that too.")
    if out is not None:
        check_folder(out, [TABLE], force=force, inputs=[data, file, *options.values()])
    for option, kind in ("k", int), ("p", float):  # in a batch these are text, for their lists
        with suppress(TypeError, ValueError):
            options[option] = kind(options[option])
    with progress_bar("Running") as progress:
        results = knnlab.run_experiment(data, file, name, progress=progress, **options)
    deliver(results.table(), out and out / TABLE)
