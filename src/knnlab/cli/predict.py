"""`knnlab predict`."""

from typing import Annotated, Any

from typer import Argument

import knnlab
from knnlab.cli import options as shared
from knnlab.cli.options import Force, OutFile, taking
from knnlab.cli.terminal import deliver


@taking(*shared.COLUMNS, *shared.PREPARATION, *shared.MODEL, shared.THRESHOLD)
def predict(
    train: Annotated[str, Argument(metavar="TRAIN", help="A labelled table, or a bundled name.")],
    queries: Annotated[str, Argument(metavar="QUERIES", help="A table of the rows to label.")],
    out: OutFile = None,
    force: Force = False,
    **options: Any,
) -> None:
    """Label new rows, as CSV.

    Example: knnlab predict penguins new_birds.csv -k 7 -o labelled.csv
    """
    from knnlab.data.writing import check_file, csv_text

    if out is not None:
        check_file(out, force=force, inputs=[train, queries])
    deliver(csv_text(knnlab.predict(train, queries, **options)), out)
