"""The levels of a column of categories. None stands for a gap."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from knnlab.arrays import Ints
from knnlab.data.cells import YES, YES_OR_NO, as_text, listing, quote, tidy_text
from knnlab.messages import notify

Level = str | None


def read_categories(column: pd.Series, style: str | None) -> tuple[pd.Series, str]:
    """A column as categories, and the style of its `Reading`. With no style, the cells decide."""
    text = tidy_text(column)
    if style is None:
        style = _style_of(text, column)
    if style == "any case":
        text = text.str.lower()
    if style == "keeps NA":
        text = text.mask(as_text(column).str.strip() == "NA", "NA")
    return text.astype("category"), style


def _style_of(text: pd.Series, column: pd.Series) -> str:
    levels = pd.Series(text.dropna().unique(), dtype="str")
    folded = levels.str.lower()
    is_flag = folded.isin(YES_OR_NO).all()
    if folded.isin(["true", "false"]).all() or (is_flag and folded.duplicated().any()):
        return "any case"
    if folded.duplicated().any():
        alike = listing(sorted(levels[folded.duplicated(keep=False)], key=str.lower), 4)
        notify(
            f"Column {quote(column.name)} has levels that differ only in case: {alike}. "
            "They are kept apart; spell them alike if they are one."
        )
    codes = levels[levels.str.fullmatch("[A-Z]{2,5}")]
    if is_flag or codes.empty or not (as_text(column[text.isna()]) == "NA").any():
        return ""
    notify(
        f"Column {quote(column.name)}: beside {quote(codes.min())}, read 'NA' as a level. "
        "If it is a gap, empty those cells."
    )
    return "keeps NA"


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


def spelled_like(column: pd.Series, examples: pd.Series) -> pd.Series:
    """The column, with the examples' spelling of each level that they write in just one other way.

    A spreadsheet that is saved again may turn 04109 into 4109, 101 into 101.0, or TRUE into 1.
    """
    known = [level for level in levels_of(examples.array) if level is not None]
    is_flag = {level.lower() for level in known} <= YES_OR_NO | {"0", "1"}
    spellings = defaultdict(list)
    for level in known:
        spellings[_gist(level, is_flag)].append(level)
    alike = {new: spellings[_gist(new, is_flag)] for new in column.cat.categories.difference(known)}
    meant = {new: old[0] for new, old in alike.items() if len(old) == 1}
    if not meant:
        return column
    first, more = min(meant), f", and {len(meant) - 1} more likewise" if len(meant) > 1 else ""
    notify(f"Column {quote(column.name)}: read {quote(first)} as {quote(meant[first])}{more}.")
    return column.astype("str").replace(meant).astype("category")


def restored(column: pd.Series, examples: pd.Series) -> pd.Series:
    """pandas reads a level called None or NA as a gap. Put it back, if no example has a gap."""
    lost = examples.cat.categories.intersection(["None", "NA"])
    if len(lost) != 1 or examples.hasnans or not column.hasnans or lost[0] in column.cat.categories:
        return column
    notify(f"Column {quote(column.name)}: read its gaps as {quote(lost[0])}, which pandas drops.")
    return column.cat.add_categories(lost).fillna(lost[0])


def _gist(level: str, is_flag: bool) -> str:
    if is_flag and level.lower() in YES_OR_NO:
        return "1" if level.lower() in YES else "0"
    whole = re.fullmatch(r"0*([0-9]+?)(?:[.,]0{1,2})?", level)
    return whole[1] if whole else level.casefold()


def notify_of_unseen(unseen: list[tuple[str, Level]], consequence: str) -> None:
    """One notice for all the pairs of column and level that no example has."""
    if unseen:
        named = [
            f"a gap in {name}" if at is None else f"{name} = {quote(at)}" for name, at in unseen[:5]
        ]
        more = f" and {len(unseen) - 5} more" if len(unseen) > 5 else ""
        notify(f"No example has {', '.join(named)}{more}. {consequence}")
