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
