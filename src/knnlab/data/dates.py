"""Dates and times of day as numbers of days. A date counts from 1 January 1970."""

from collections.abc import Callable

import pandas as pd

from knnlab.data.cells import cell_error

MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?"
WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
DAY = "[0-9]{1,2}(?:st|nd|rd|th)?"
YEAR = "(?:[0-9]{4}|[0-9]{2})"
CLOCK = "[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?(?: ?[ap]m)?"
ZONE = "(?: ?(?:z|utc|gmt|[+-][0-9]{2}(?::?[0-9]{2})?))?"
YEAR_LAST = rf"[0-9]{{1,2}}[-/.][0-9]{{1,2}}[-/.]{YEAR}"
SHAPES = (
    "[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}",
    "[12][0-9]{3}[-/](?:0[1-9]|1[0-2])",
    "(?:0?[1-9]|1[0-2])/[12][0-9]{3}",
    YEAR_LAST,
    f"{DAY}[-/. ]*(?:of )?{MONTH}[-/, ]*{YEAR}",
    f"{MONTH}[- ]+{DAY}[-, ]+{YEAR}",
    f"{MONTH}[- ]+[0-9]{{4}}",
    f"[0-9]{{4}}[- ]{MONTH}[- ]{DAY}",
)
# The parser would make a date of "May" or "3", so a cell must first have the shape of one.
DATE = f"(?i:{WEEKDAY}(?:{'|'.join(SHAPES)})(?:(?:t|,? +| at ){CLOCK}{ZONE})?)"
TIME = f"(?i:{CLOCK})"


def proven_orders(text: pd.Series) -> set[str]:
    """Which of "day" and "month" comes first, as far as cells like 25/12/2026 prove it."""
    return {order for order, cells in _proofs(text).items() if cells.any()}


def _proofs(text: pd.Series) -> dict[str, pd.Series]:
    over_12 = "(?:1[3-9]|[23][0-9])"
    return {
        "day": text.str.match(f"(?i:{WEEKDAY}){over_12}[-/.][0-9]{{1,2}}[-/.]{YEAR}"),
        "month": text.str.match(f"(?i:{WEEKDAY})[0-9]{{1,2}}[-/.]{over_12}[-/.]{YEAR}"),
    }


def date_order(text: pd.Series, usual: Callable[[], str]) -> str:
    """Whether a column of dates puts the "day" or the "month" first, or "" if neither matters."""
    proven = proven_orders(text)
    if len(proven) == 2:
        rarer = min(_proofs(text).values(), key=lambda cells: cells.sum())
        raise cell_error(
            text,
            rarer,
            "but other rows have the day and month the other way "
            "round. Write the dates year first, as in 2026-04-03.",
        )
    doubtful = _is_year_last(text)
    if proven or not doubtful.any():
        return "".join(proven)
    order = usual()
    if not order and not to_days(text, "day").equals(to_days(text, "month")):
        raise cell_error(
            text,
            doubtful,
            "and nothing in the table says whether the day or the "
            "month comes first. Write the dates year first, as in 2026-04-03.",
        )
    return order


def _is_year_last(text: pd.Series) -> pd.Series:
    return text.str.match(f"(?i:{WEEKDAY}){YEAR_LAST}")


def to_days(text: pd.Series, order: str) -> pd.Series:
    """Read cells that match DATE. One that is no real date, such as 30 February, is an error."""
    day, month = (r"\2", r"\3") if order == "day" else (r"\3", r"\2")
    parts = rf"^((?i:{WEEKDAY}))([0-9]{{1,2}})[-/.]([0-9]{{1,2}})[-/.]"
    # Year first, the parser has no choice left to make.
    iso = text.str.replace(rf"{parts}([0-9]{{4}})", rf"\4-{month}-{day}", regex=True)
    for century, years in (("19", "69|[7-9][0-9]"), ("20", "[0-9]{2}")):
        iso = iso.str.replace(rf"{parts}({years})", rf"{century}\4-{month}-{day}", regex=True)
    days = days_of(pd.to_datetime(iso, format="mixed", errors="coerce", utc=True))
    _check_real(text, days, "date")
    return days


def to_day_fractions(text: pd.Series) -> pd.Series:
    """Read cells that match TIME. Hours may pass 24, as a duration's do."""
    parts = text.str.replace(",", ".").str.extract(r"(\d+):(\d+):?([\d.]+)?")
    hours, minutes, seconds = (parts[place].astype(float) for place in range(3))
    half = text.str.lower().str[-2:]
    hours = hours.mask(half.isin(["am", "pm"]), hours % 12 + 12 * (half == "pm"))
    return ((hours * 3600 + minutes * 60 + seconds.fillna(0)) / 86400).rename(text.name)


def days_of(moments: pd.Series) -> pd.Series:
    """A column of pandas' own dates or durations, in days."""
    if moments.dtype.kind == "M":
        moments = pd.to_datetime(moments, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
    return moments.dt.total_seconds().astype(float) / 86400


def dates_of(days: pd.Series) -> pd.Series:
    """The other way round, to the second."""
    return pd.to_datetime((days * 86400).round(), unit="s", errors="coerce")


def _check_real(text: pd.Series, days: pd.Series, kind: str) -> None:
    unreal = text.notna() & days.isna()
    if unreal.any():
        raise cell_error(text, unreal, f"which is not a real {kind}. Correct it.")
