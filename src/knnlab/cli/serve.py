"""`knnlab serve`."""

from typing import Annotated, Any

from typer import Argument, Option

from knnlab.cli import options as shared
from knnlab.cli.options import option, taking
from knnlab.cli.terminal import tell


@taking(
    *shared.COLUMNS,
    shared.SCALE,
    *shared.MODEL,
    option(float, "--holdout", "SHARE", "The share of rows that are queries. Default: a third."),
)
def serve(
    data: Annotated[
        str, Argument(metavar="[DATA]", help="A table's file, or a bundled name, to open on.")
    ] = "iris",
    queries: Annotated[
        str | None, Option(metavar="FILE", help="Ask about these rows. All of DATA are examples.")
    ] = None,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Listen here. 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="Listen on this port. 0 takes a free one.")
    ] = 8765,
    no_open: Annotated[bool, Option("--no-open", help="Don't open a browser.")] = False,
    no_solutions: Annotated[
        bool, Option("--no-solutions", help="Withhold the lessons' solutions.")
    ] = False,
    **options: Any,
) -> None:
    """Open the laboratory in a browser. Each visitor gets a model of their own.

    Example: knnlab serve penguins --host 0.0.0.0 --no-solutions
    """
    from knnlab.page.listening import address_of, addresses_for_others, listen

    with listen(host, port) as listener:
        from knnlab.page.state.sources import Offer

        offer = Offer.of(data, options, queries, solutions=not no_solutions)

        from knnlab.page.serving import run

        def ready() -> None:
            import webbrowser
            from threading import Thread

            address = address_of(listener)
            tell(f"The laboratory is at {address} (Ctrl-C stops it).")
            if others := addresses_for_others(listener):
                tell(f"On other machines, open {' or '.join(others)}")
            if not no_open:  # in a thread, since a text browser would keep the server waiting
                Thread(target=webbrowser.open, args=[address], daemon=True).start()

        run(offer, listener, ready)
