"""Numbers that a visitor types."""

import math

from knnlab.data.cells import quote
from knnlab.limits import MAX_MAGNITUDE
from knnlab.messages import InputError


def typed_number(what: str, text: object) -> float:
    try:
        value = float(str(text))
    except ValueError:
        value = math.nan
    if not abs(value) < MAX_MAGNITUDE:
        raise InputError(f"{what} must be a number, such as 0.5, not {quote(text)}.")
    return value


def typed_whole(what: str, text: object) -> int:
    digits = str(text).strip()
    if not digits.isdecimal() or len(digits) > 15:
        raise InputError(f"{what} must be a whole number with no sign, not {quote(text)}.")
    return int(digits)


def typed_share(what: str, text: str) -> float:
    """A share from 0 up to but not including 1, written as 0.25 or 25%."""
    digits = text.strip().removesuffix("%")
    share = typed_number(what, digits) / (100 if "%" in text else 1)
    if not 0 <= share < 1:
        raise InputError(f"{what} must be 0 or more and under 1, such as 0.25 or 25%, not {text}.")
    return share
