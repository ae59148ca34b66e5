"""`knnlab predict` and `knnlab refit`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import knnlab
from knnlab.cli import options as shared
from knnlab.cli.options import Data, Force, OutFile, option, taking
from knnlab.cli.terminal import deliver, printable, tell
from knnlab.messages import InputError


@taking(
    *shared.COLUMNS,
    *shared.PREPARATION,
    option(str, "-k", "K", "How many neighbours vote. Default: 5. With --explain, also 1,3,5."),
    *shared.MODEL[1:],
    shared.THRESHOLD,
)
def predict(
    train: Annotated[str, Argument(metavar="TRAIN", help="A table, bundled name or model.knn.")],
    queries: Annotated[str, Argument(metavar="QUERIES", help="A table of the rows to label.")],
    explain: Annotated[
        bool, Option("--explain", help="Show the tables of a hand solution, not a CSV.")
    ] = False,
    out: OutFile = None,
    force: Force = False,
    **options: Any,
) -> None:
    """Label new rows, as CSV.

    If the name after -o ends in .xlsx, they are written as a workbook.

    Example: knnlab predict penguins new_birds.csv -k 7 -o labelled.csv
    """
    from knnlab.data.kinds import Habits
    from knnlab.data.workbook import workbook_bytes
    from knnlab.data.writing import check_file, csv_text, is_workbook_name
    from knnlab.experiments.grid import values_of_k
    from knnlab.experiments.saved import is_model, model_in

    if out is not None:
        check_file(
            out,
            force=force,
            inputs=[model_in(train), queries, options["recipe"]],
            workbook=not explain,
        )
    if is_model(out):
        raise InputError(f"predict writes rows, and {out} would be a model. See `knnlab refit`.")
    if explain:
        tables = knnlab.explain(train, queries, **options)
        deliver(printable(f"{tables}\n"), out)
        return
    if options["k"] is not None:
        options["k"], *more = values_of_k(options["k"])
        if more:
            raise InputError("predict takes one k. For several, use --explain or `knnlab sweep`.")
    model = knnlab.fit(train, **options)
    if is_workbook_name(out):
        deliver(workbook_bytes(model.predict(queries, typed=True)), out)
        return
    answered = model.predict(queries)
    deliver(csv_text(answered), out)
    if Habits(answered, separator=",").marks == {","}:
        tell("This CSV mixes your decimal commas with points. -o FILE.xlsx avoids that.")


@taking(
    option(int, "-k", "K", "Another k than the model's."),
    shared.THRESHOLD,
    option(str, "--positive", "LABEL", "The class that the threshold is for."),
)
def refit(
    model: Annotated[str, Argument(metavar="MODEL", help="A saved model.")],
    data: Data,
    out: Annotated[Path, Option("-o", "--out", metavar="FILE", help="Write the new model here.")],
    force: Force = False,
    **settings: Any,
) -> None:
    """Give a saved model other examples. Its columns, weights and other settings stay.

    Example: knnlab refit results/model.knn penguins -o all_rows.knn
    """
    from knnlab.data.writing import check_file
    from knnlab.experiments.saved import is_model, model_in

    path = model_in(model)
    if not is_model(path):
        raise InputError(f"refit starts from a saved model, such as model.knn, not {model}.")
    check_file(out, force=force, inputs=[path, data])
    refitted = knnlab.fit(path, **settings).refit(data)
    refitted.save(out, force=force)
    tell(f"Wrote {out}, with {len(refitted.training):,} examples.")
