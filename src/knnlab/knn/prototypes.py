"""Prototype selection: choose the few examples that classify about as well as all of them.

The rules speak of one row at a time. But a row that comes or goes changes only the votes of the
rows that can see it, so many rows are tried at once, and only those few votes are taken again.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from knnlab.arrays import Flags, Floats, Ints
from knnlab.knn.jury import Jury
from knnlab.knn.settings import Settings, check_k
from knnlab.messages import InputError, Progress, check_choice

MOST_AT_ONCE = 256  # rows tried together
MOST_PAIRS = 2**22  # distances held while trying them


@dataclass(frozen=True)
class Selection:
    """Which rows were kept before any step, and the row that each step added or dropped."""

    start: Flags
    steps: Ints

    def kept_after(self, steps: int) -> Flags:
        kept = self.start.copy()
        kept[self.steps[:steps]] ^= True
        return kept

    @property
    def kept(self) -> Flags:
        return self.kept_after(len(self.steps))


def condensed(jury: Jury) -> Iterator[int]:
    """In one pass, add each row that the rows kept so far misclassify."""
    waiting = np.flatnonzero(~jury.kept)
    while len(waiting):
        jury.progress(1 - len(waiting) / len(jury.kept))
        rows = waiting[:MOST_AT_ONCE]
        right, horizon = jury.judge(rows)
        wrong = np.flatnonzero(~right)
        # A verdict stands until a row that is added before it comes into its sight.
        seen = jury.sight(rows, horizon, rows[wrong]) & (wrong[:, None] < np.arange(len(rows)))
        done = _before_first(seen.any(axis=0))
        added = rows[wrong[wrong < done]]
        jury.kept[added] = True
        yield from added.tolist()
        waiting = waiting[done:]


def hart(jury: Jury) -> Iterator[int]:
    """Repeat that pass until it adds nothing."""
    while added := list(condensed(jury)):
        yield from added


def reduced(jury: Jury) -> Iterator[int]:
    """In order, drop each row whose going turns no other row from right to wrong."""
    everyone, k = np.arange(len(jury.kept)), jury.settings.k
    right, horizon = jury.judge(everyone)
    start, size = 0, 1
    # Each kept row needs k others to be judged by.
    while start < len(everyone) and (spare := int(jury.kept.sum()) - k - 1):
        jury.progress(start / len(everyone))
        tried = everyone[start : start + min(size, spare, 1 + MOST_PAIRS // len(everyone))]
        watched = jury.sight(everyone, horizon, tried)
        tried = tried[: _before_first(_shares_with_earlier(watched))]
        whose, watchers = np.nonzero(watched[: len(tried)])

        jury.kept[tried] = False
        now_right, now_horizon = jury.judge(watchers)
        jury.kept[tried] = True

        # A trial is fair if its watchers, looking further now, see no other row that was tried.
        crowded = jury.sight(watchers, now_horizon, tried).sum(axis=0) > 1
        done = int(whose[crowded].min(initial=len(tried)))
        goes = np.arange(len(tried)) < done
        goes[whose[right[watchers] & ~now_right]] = False
        jury.kept[tried[goes]] = False
        moved = goes[whose]
        right[watchers[moved]], horizon[watchers[moved]] = now_right[moved], now_horizon[moved]
        yield from tried[goes].tolist()
        start += done
        size = min(done + done // 2 + 1, MOST_AT_ONCE)  # alone, a row always has a fair trial


def edited(jury: Jury) -> Iterator[int]:
    """Drop every row that its own k neighbours misclassify (Wilson, 1972)."""
    right, _ = jury.judge(np.arange(len(jury.kept)))
    yield from np.flatnonzero(~right).tolist()


METHODS = {"condensed": condensed, "hart": hart, "reduced": reduced, "edited": edited}
ADDING = ("condensed", "hart")  # these start from the first k rows, and the others from all


def select(
    method: str,
    points: Floats,
    labels: Ints,
    settings: Settings,
    origin: Floats | float = 0.0,
    progress: Progress | None = None,
) -> Selection:
    """Run one of `METHODS` on rows whose labels are class numbers, from 0.

    >>> points, labels = np.array([[0.0], [1], [2], [8], [9]]), np.array([0, 0, 0, 1, 1])
    >>> select("hart", points, labels, Settings(k=1)).kept.tolist()
    [True, False, False, True, False]
    """
    check_choice("method", method, METHODS)
    if labels.dtype.kind == "f":
        raise InputError("Prototype selection needs classes, but this is a regression.")
    if settings.threshold is not None:
        raise InputError("Prototype selection takes no threshold. Leave it out.")
    check_k(settings.k, len(points))
    if method not in ADDING and settings.k == len(points):
        raise InputError(
            f"{method} judges each row by k = {settings.k} others, but there are only "
            f"{len(points)} rows. Use a smaller k."
        )
    start = np.arange(len(points)) < (settings.k if method in ADDING else len(points))
    jury = Jury(points, labels, start.copy(), settings, origin, progress)
    return Selection(start, np.fromiter(METHODS[method](jury), dtype=np.intp))


def _shares_with_earlier(watched: Flags) -> Flags:
    """Which of the rows that are tried have a watcher in common with an earlier one."""
    whose, watchers = np.nonzero(watched)
    repeated = np.ones(len(watchers), dtype=bool)
    repeated[np.unique(watchers, return_index=True)[1]] = False
    return np.bincount(whose[repeated], minlength=len(watched)) > 0


def _before_first(marks: Flags | np.bool_) -> int:
    return int(marks.argmax()) if marks.any() else marks.size
