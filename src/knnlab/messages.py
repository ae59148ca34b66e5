"""What knnlab tells a user: an error, which stops the work; a notice; and progress."""

import logging
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral

SWITCHES = ("force", "loo", "no-header", "shuffle", "weigh-columns")  # options that take no value
NO_MEMORY = "There isn't enough memory for this. Use fewer rows, columns or settings."

# Told the share of the work that is done, from 0 to 1. It may raise an error to cancel the work.
Progress = Callable[[float], object]


class InputError(ValueError):
    """A user's mistake. The message says what was found and what to do."""

    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)
        if hint := _in_python(" ".join(map(str, arguments))):
            self.add_note(hint)  # only a traceback shows it


def _in_python(message: str) -> str:
    """How Python spells the options that a message names.

    >>> _in_python("Use --task regression, or --force.")
    'In Python: task="regression", force=True.'
    """
    keywords = []
    for flag, task in re.findall(r" --([a-z][a-z-]+)(?: (classification|regression))?", message):
        value = f'"{task}"' if task else "True" if flag in SWITCHES else "..."
        keywords.append(f"{flag.replace('-', '_')}={value}")
    return f"In Python: {', '.join(dict.fromkeys(keywords))}." if keywords else ""


def _log(notice: str) -> None:
    logging.getLogger("knnlab").warning(f"{notice} {_in_python(notice)}".rstrip())


def check_choice(option: str, value: object, choices: Collection[str]) -> None:
    """Refuse a value that isn't one of an option's choices."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{option} can't be {value!r}. Choose from: {', '.join(choices)}.")


def whole_number(option: str, value: object, least: int) -> int:
    """The value as an int, or an error that names the option."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{option} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def check_two_classes(option: str, classes: int) -> None:
    """Refuse an option that is about the positive class. A regression has 0 classes."""
    if classes != 2:
        found = f"there are {classes}" if classes else "this is a regression"
        raise InputError(f"{option} needs two classes, but {found}. Leave it out.")


@contextmanager
def reading(path: object, advice: str = "Check the file's name.") -> Iterator[None]:
    """Turn a failure to open a user's file into an error that names it."""
    try:
        yield
    except (OSError, ValueError, RuntimeError) as error:  # the last two: odd names, such as ~nobody
        cause = getattr(error, "strerror", error)
        raise InputError(f"Can't read {path}: {cause}. {advice}") from error


def unheard(_: object) -> None:
    """A listener for when nobody is watching."""


# A context variable, so that each visitor to the page hears only their own notices.
_listener: ContextVar[Callable[[str], object]] = ContextVar("listener", default=_log)


def notify(notice: str) -> None:
    """Tell the user of a choice that was made for them. In Python it goes to the log."""
    _listener.get()(notice)


@contextmanager
def notices_to(listener: Callable[[str], object]) -> Iterator[None]:
    """Send the notices of a piece of work to `listener`, each one once."""
    heard: set[str] = set()

    def once(notice: str) -> None:
        if notice not in heard:
            heard.add(notice)
            listener(notice)

    token = _listener.set(once)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def overhearing() -> Iterator[list[str]]:
    """Keep a list of the notices of a piece of work. They still reach their listener."""
    heard: list[str] = []
    listener = _listener.get()

    def keep(notice: str) -> None:
        heard.append(notice)
        listener(notice)

    with notices_to(keep):
        yield heard
