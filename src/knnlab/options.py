"""Options arrive as keywords, and are dealt out to the small frozen objects that check them."""

from collections.abc import Mapping
from dataclasses import fields
from difflib import get_close_matches
from typing import Any

from knnlab.messages import InputError

Options = dict[str, Any]

# What scikit-learn and tidymodels call some of them.
OTHER_NAMES = {"n_neighbors": "k", "neighbors": "k", "weight_func": "kernel", "n_jobs": "jobs"}


def deal(options: Mapping[str, Any], *kinds: Any) -> list[Options]:
    """For each dataclass in `kinds`, the options that are its fields. None means "not given"."""
    hands = [[field.name for field in fields(kind)] for kind in kinds]
    known = sorted({name for hand in hands for name in hand})
    for name in options:
        if name not in known:
            offered = [one for one in known if one != "reserved"]  # knnlab sets that one itself
            close = get_close_matches(OTHER_NAMES.get(name, name.lower()), offered, n=1)
            advice = f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(offered)}."
            raise InputError(f"There is no option {name!r} here. {advice}")
    given = {name: value for name, value in options.items() if value is not None}
    return [{name: given[name] for name in hand if name in given} for hand in hands]
