"""The levels of a column of categories. None stands for a gap."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from knnlab.arrays import Ints
from knnlab.data.cells import quote
from knnlab.messages import notify

Level = str | None


def levels_of(column: pd.Categorical) -> list[Level]:
    """The levels that occur, in sorted order, then None if there is a gap."""
    names = column.categories.tolist()
    counts = np.bincount(column.codes.astype(np.intp) + 1, minlength=len(names) + 1)
    levels = sorted(name for name, count in zip(names, counts[1:], strict=True) if count)
    return [*levels, None] if counts[0] else levels


def places_among(column: pd.Categorical, levels: Sequence[Level]) -> Ints:
    """Each row's place among the levels, or -1."""
    place = {level: at for at, level in enumerate(levels)}
    of_code = [place.get(name, -1) for name in [*column.categories.tolist(), None]]
    return np.array(of_code)[column.codes]


def notify_of_unseen(unseen: list[tuple[str, Level]], consequence: str) -> None:
    """One notice for all the pairs of column and level that no example has."""
    if unseen:
        named = [
            f"a gap in {name}" if at is None else f"{name} = {quote(at)}" for name, at in unseen[:5]
        ]
        more = f" and {len(unseen) - 5} more" if len(unseen) > 5 else ""
        notify(f"No example has {', '.join(named)}{more}. {consequence}")
