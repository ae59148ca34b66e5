"""Results go to standard output. Notices and progress go to standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from knnlab.experiments.summary import Figures

PATIENCE = 1.0  # seconds of work before a progress bar appears


def printable(text: str) -> str:
    """A user's text can't move the cursor, or hold a letter that the terminal can't show."""
    text = "".join(char if char.isprintable() or char == "\n" else " " for char in text)
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def say(text: str = "") -> None:
    print(printable(text))


def tell(notice: str) -> None:
    print(printable(notice), file=sys.stderr)


def show(figures: "Figures") -> None:
    say(f"\n{figures}")


def deliver(content: str | bytes, path: Path | None) -> None:
    """Write a result to its file, or to standard output. Either way, text is UTF-8."""
    from knnlab.data.writing import encoded, write_file

    if path is None:
        sys.stdout.flush()
        sys.stdout.buffer.write(encoded(content))
    else:
        write_file(path, content)
        tell(f"Wrote {path}.")


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """A function to tell of the share of work done. A bar appears once the work proves long."""
    began, bar = time.monotonic(), None

    def update(share: float) -> None:
        nonlocal bar
        if bar is None and share < 1 and time.monotonic() - began > PATIENCE:
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), redirect_stdout=False))
            bar.add_task(title, total=1)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=share)

    with ExitStack() as stack:
        yield update
