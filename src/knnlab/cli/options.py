"""The options that commands share. Each has the same name as its keyword in Python."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from knnlab.knn.settings import DISTANCES, KERNELS

Command = Callable[..., None]

Data = Annotated[
    str,
    Argument(
        metavar="DATA",
        help="A file, such as a.csv or a.xlsx#Sheet2, or a name from `knnlab datasets`.",
    ),
]
OutFolder = Annotated[Path | None, Option("--out", metavar="DIR", help="Write the results here.")]
OutFile = Annotated[
    Path | None, Option("-o", "--out", metavar="FILE", help="Write here, not to the terminal.")
]
Force = Annotated[bool, Option("--force", help="Replace existing output.")]


def option(kind: Any, flag: str, metavar: str | None, help: str) -> inspect.Parameter:
    """An option whose value is None unless given, so that the default stays in one place."""
    kind = list[str] if metavar in ("A,B", "RANGE") else kind  # these may be given twice
    return inspect.Parameter(
        flag.lstrip("-").replace("-", "_"),
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[kind | None, Option(flag, metavar=metavar, help=help)],
    )


def taking(*options: inspect.Parameter) -> Callable[[Command], Command]:
    """Give a command these options. They reach it as its `**options`."""

    def decorate(command: Command) -> Command:
        own = inspect.signature(command).parameters.values()
        named = [parameter for parameter in own if parameter.kind != parameter.VAR_KEYWORD]

        @wraps(command)
        def joining(**given: Any) -> None:
            command(
                **{at: ",".join(by) if isinstance(by, list) else by for at, by in given.items()}
            )

        joining.__signature__ = inspect.Signature([*named, *options])  # type: ignore[attr-defined]
        return joining

    return decorate


COLUMNS = (
    option(str, "--target", "COLUMN", "The column to predict. Default: the last one."),
    option(str, "--features", "A,B", "Use only these columns."),
    option(str, "--ignore", "A,B", "Leave these columns out."),
    option(str, "--categories", "A,B", "Read these columns of numbers as categories."),
    option(str, "--task", "TASK", "classification or regression. Default: judged by the target."),
    option(str, "--positive", "LABEL", "Of two classes, the positive one. Default: the last."),
    option(bool, "--no-header", None, "The first row is data."),
)
SCALE = option(str, "--scale", "SCALE", "standard (default), minmax or none.")
PREPARATION = (
    SCALE,
    option(str, "--recipe", "FILE", "Prepare the columns by these steps instead. Bundled: ames."),
)
TIES = (
    option(str, "--distance-ties", "RULE", "Equally distant examples share (default), or first."),
    option(str, "--vote-ties", "RULE", "A tied vote goes to the nearest (default), or by label."),
)
THRESHOLD = option(float, "--threshold", "P", "Predict the positive class from this probability.")
MODEL = (
    option(int, "-k", "K", "How many neighbours vote. Default: 5."),
    option(str, "--distance", "NAME", f"{', '.join(DISTANCES)}. Default: the first."),
    option(float, "-p", "P", "The power of the minkowski distance."),
    option(str, "--kernel", "NAME", f"{', '.join(KERNELS)}. Default: the first."),
    *TIES,
)
GRID = (
    option(str, "-k", "RANGE", "The values to try, as 1..25 (default) or 1,3,5."),
    option(str, "--distance", "A,B", f"Any of {', '.join(DISTANCES)}. Default: the first."),
    option(str, "-p", "A,B", "Powers for the minkowski distance."),
    option(str, "--kernel", "A,B", f"Any of {', '.join(KERNELS)}. Default: the first."),
    *TIES,
)
FOLDS = (
    option(int, "--folds", "N", "Cross-validate on N folds, stratified by class. Default: 10."),
    option(str, "--fold-column", "COLUMN", "Take the folds from this column."),
    option(bool, "--loo", None, "Leave one row out at a time."),
    option(int, "--repeats", "N", "Draw the random resamples N times."),
)
HOLDOUT = (
    option(float, "--holdout", "SIZE", "Test on this many rows, or this share of them."),
    option(str, "--test", "FILE", "Test on the rows of this table."),
)
SEED = option(int, "--seed", "N", "Decides the random resamples. Default: 0.")
SELECT = option(str, "--select", "RULE", "best (default), or one-se for the largest k near it.")
WORKERS = (
    option(int, "--jobs", "N", "Work on the folds in N processes. -1 is one for each core."),
    option(str, "--scheduler", "ADDRESS", "Work on the folds on this Dask cluster."),
)
