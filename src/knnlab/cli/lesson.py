"""`knnlab lesson`."""

import io
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from knnlab.cli.options import Force, option, taking
from knnlab.cli.terminal import deliver, say, tell
from knnlab.messages import InputError, check_choice


@taking(
    option(str, "--titanic", "FILE", "For lesson 7: your own Titanic table."),
    option(str, "--golf", "FILE", "For lesson 7: your own golf table."),
    option(str, "--iris", "FILE", "For lesson 7: your own iris table."),
)
def lesson(
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="1 to 8, or assignment. Default: list them.")
    ] = None,
    code: Annotated[bool, Option("--code", help="Show the NetLogo and the Python too.")] = False,
    python: Annotated[bool, Option("--python", help="Print only the Python, to run.")] = False,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="For lesson 8: save the plot as a PNG.")
    ] = None,
    force: Force = False,
    **tables: Any,
) -> None:
    """State one of the course's problems, and work it.

    Example: knnlab lesson 1 --code
    """
    from knnlab.experiments.lessons import LESSONS

    if name is None:
        for key, one in LESSONS.items():
            say(f"{key:<11} {one.title}")
        return
    check_choice("The lesson", name, LESSONS)
    if python:
        deliver(LESSONS[name].python, None)
        return

    from knnlab.data.writing import check_file
    from knnlab.experiments.summary import Figures

    if plot is not None:
        check_file(plot, force=force, inputs=tables.values())
    chosen = LESSONS[name]
    parts = chosen.solution(**{key: file for key, file in tables.items() if file is not None})
    plots = [part for part in parts if not isinstance(part, str | Figures)]
    if plot is not None:
        _save(plots, plot)
    say(f"{chosen.title}\n\n{_plain(chosen.problem)}")
    if code:
        _section("NetLogo", chosen.netlogo)
        _section("Python", chosen.python)
    _section("Solution", "\n\n".join(str(part) for part in parts if part not in plots))
    _section("Common mistakes", _plain(chosen.mistakes))
    _section("Things to try (`knnlab serve` has the world)", _plain(chosen.things_to_try))
    if plots:
        tell(f"Wrote {plot}." if plot else "This lesson has a plot. Save it with --plot plot.png.")


def _section(title: str, text: str) -> None:
    say(f"\n{title}\n{'-' * len(title)}\n{text.rstrip()}")


def _plain(markdown: str) -> str:
    return markdown.replace("**", "")


def _save(plots: list[Any], path: Path) -> None:
    from knnlab.data.writing import write_file

    if not plots:
        raise InputError("This lesson has no plot. Leave --plot out.")
    if path.suffix.lower() != ".png":
        raise InputError(f"The plot is a PNG, so {path} needs a name that ends in .png.")
    picture = io.BytesIO()
    plots[0].savefig(picture, format="png", dpi=150)
    write_file(path, picture.getvalue())
