"""The two things that knnlab tells a user: an error, which stops the work, and a notice."""

import logging
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class InputError(ValueError):
    """A user's mistake. The message says what was found and what to do."""


def check_choice(option: str, value: object, choices: Collection[str]) -> None:
    """Refuse a value that isn't one of an option's choices."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{option} can't be {value!r}. Choose from: {', '.join(choices)}.")


# A context variable, so that each visitor to the page hears only their own notices.
_listener: ContextVar[Callable[[str], object]] = ContextVar(
    "listener", default=logging.getLogger("knnlab").warning
)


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
