"""The `knnlab` command. Each command imports what it needs as it runs, so `--help` is quick."""

import os
import sys
from collections.abc import Sequence

import typer

from knnlab.cli import datasets, lesson, predict, reduce, serve, sweep, tune
from knnlab.cli.terminal import tell
from knnlab.messages import NO_MEMORY, InputError, notices_to

app = typer.Typer(
    help="See, learn and tune k-nearest neighbours.\n\nExample: knnlab sweep penguins",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(serve.serve)
app.command()(predict.predict)
app.command()(sweep.sweep)
app.command()(sweep.batch)
app.command()(tune.tune)
app.command()(predict.refit)
app.command()(reduce.reduce)
app.command()(lesson.lesson)
app.command()(datasets.datasets)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command, and exit. A user's mistake is a message and exit code 2."""
    try:
        with notices_to(tell):
            try:
                app(arguments, prog_name="knnlab")
            finally:
                sys.stdout.flush()
    except InputError as error:
        tell(f"Error: {error}")
        sys.exit(2)
    except MemoryError:
        tell(f"Error: {NO_MEMORY}")
        sys.exit(2)
    except BrokenPipeError:  # the reader has left, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
