"""Which column is the target, which are features, and which only name a row."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pandas as pd

from knnlab.data.cells import cell_text, listing, quote
from knnlab.data.header import name_key
from knnlab.messages import InputError, check_choice

ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|index|idx)|id[ _.-].*|row[ _.]?(id|n|no|num|number|names?)?|#"
    r"|unnamed(_\d+|: \d+)?|\.\.\.1|(customer|passenger|user|patient|student|sample|record)id)"
    r"|.*[a-z](Id|ID)|(Id|ID|id)[A-Z][a-z].*"
)
# These may also be measures, so it takes more to make them identifiers.
NUMBER_NAME = re.compile(
    r"(?i:(.*[ _.-])?(no|nr|num|number|ref|reference|key|serial|sample)\.?|.*#)|.*[a-z](No|Number)"
)
TEXT_NAME = re.compile(
    r"(?i)(.*[ _.-]|first|last|full|sur)?name|student|pupil|person|patient|customer|client"
    r"|example|point|case|nombre|alumn[oa]|estudiante|persona|paciente|cliente|ejemplo|punto"
)
FOLD_NAME = re.compile(r"(?i)((cv|k)[ _.-]?)?fold([ _.-]?(id|no|number))?")
SIDES = frozenset({"train", "training", "test", "testing", "valid", "validation", "val"})
AXIS_NAME = re.compile(r"(?i)[a-z]\d*|.*(year|month|week|day|hour|time|step|period|age)s?")


@dataclass(frozen=True)
class Columns:
    """The options that choose columns. A list of names may also be given as "a,b".

    Attributes:
        target: By default, the last column that no other option names.
        features: By default, every other column but the identifiers.
        categories: Columns of numbers that are codes, such as postcodes.
        positive: Of two classes, the one that precision and recall are about.
        reserved: Columns that other options name, such as the folds. They go to `Dataset.others`.
    """

    target: str | None = None
    features: Sequence[str] | None = None
    ignore: Sequence[str] | None = ()
    categories: Sequence[str] | None = ()
    task: str | None = None
    positive: object = None
    no_header: bool = False
    reserved: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.task is not None:
            check_choice("--task", self.task, ("classification", "regression"))
        for option in ("features", "ignore", "categories"):
            names = getattr(self, option)
            if names is not None and not isinstance(names, str):
                if not isinstance(names, Iterable):
                    raise InputError(f"{option} takes the names of columns, not {quote(names)}.")
                object.__setattr__(self, option, tuple(names))


def matching(wanted: object, names: Sequence[str]) -> str | None:
    """The column that a name means: the same name or, failing that, the same in another case."""
    wanted = cell_text(wanted)
    if wanted in names:
        return wanted
    alike = [name for name in names if name_key(name) == name_key(wanted)]
    if len(alike) > 1:
        raise InputError(f"{quote(wanted)} could be any of {listing(alike)}. Give the exact name.")
    return alike[0] if alike else None


def find_column(wanted: object, names: Sequence[str], table: str) -> str:
    """Like `matching`, but the column must be there."""
    name = matching(wanted, names) or matching(f"x{wanted}", names)
    if name is None:
        close = get_close_matches(cell_text(wanted), names, n=1)
        hint = f"Did you mean {quote(close[0])}? " if close else ""
        raise InputError(
            f"{table} has no column {quote(wanted)}. {hint}Its columns are {listing(names, 30)}."
        )
    return name


def find_columns(wanted: Iterable[str] | None, names: Sequence[str], table: str) -> list[str]:
    """The columns that an option lists, each once."""
    if isinstance(wanted, str):
        wanted = _names_in(wanted, names)
    return list(dict.fromkeys(find_column(name, names, table) for name in wanted or ()))


def _names_in(text: str, names: Sequence[str]) -> list[str]:
    """Commas part the names, except where they are inside a column's own.

    >>> _names_in("age, Amount, USD,plan", ["Amount, USD", "age", "plan"])
    ['age', 'Amount, USD', 'plan']
    """
    parts, found = text.split(","), []
    with_commas = {name_key(name) for name in names if "," in name}
    longest = max((name.count(",") + 1 for name in with_commas), default=1)
    while parts:
        sizes = range(min(longest, len(parts)), 1, -1)
        size = next((n for n in sizes if name_key(",".join(parts[:n])) in with_commas), 1)
        found.append(",".join(parts[:size]).strip())
        del parts[:size]
    return [name for name in found if name]


def is_identifier(features: pd.DataFrame, name: str, kind: str) -> bool:
    """Whether a column of this kind only names the rows."""
    is_id = bool(ID_NAME.fullmatch(name))
    if kind == "category":
        rows, distinct = features[name].count(), len(features[name].cat.categories)
        is_named = is_id or TEXT_NAME.fullmatch(name)
        enough = 2 if is_named else 4 if _are_numbered(features[name]) else 10
    elif kind == "number" and (is_id or NUMBER_NAME.fullmatch(name)):
        values = features[name].dropna()
        rows, distinct = len(values), values.nunique() * (values % 1 == 0).all()
        enough = 1 if is_id else 20
    else:
        return False
    # Some rows may have been entered twice.
    mostly = rows >= 20 and distinct >= rows * (0.4 if is_id else 0.75)
    return bool(distinct == rows >= enough or mostly)


def _are_numbered(column: pd.Series) -> bool:
    """Whether a few levels are one word with a running number, as D1, D2 and D3 are."""
    levels = column.cat.categories
    if not 0 < len(levels) < 10:
        return False
    stem = levels[0].rstrip("0123456789")
    return set(levels) == {f"{stem}{number + 1}" for number in range(len(levels))}


def divides_rows(features: pd.DataFrame, name: str, kind: str) -> bool:
    """Whether a column says train or test, or numbers the folds of a cross-validation."""
    if kind == "category":
        levels = features[name].cat.categories
        if 1 < len(levels) <= len(SIDES) and SIDES.issuperset(levels.str.lower()):
            return True
    if not FOLD_NAME.fullmatch(name):
        return False
    sizes = features[name].value_counts()  # a protein's fold isn't dealt out evenly
    return bool(len(sizes) > 1 and sizes.min() >= max(2, 0.7 * sizes.max()))


def counts_rows(column: pd.Series) -> bool:
    """Whether a long column counts up by 1, in any order, and isn't named for an axis or time."""
    if len(column) < 100 or column.dtype.kind != "f" or AXIS_NAME.fullmatch(str(column.name)):
        return False
    return bool((np.diff(np.sort(column.to_numpy())) == 1).mean() > 0.9)
