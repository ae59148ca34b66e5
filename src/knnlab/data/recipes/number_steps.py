"""The steps that work on numbers. Each learns from the training rows, and returns its action."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from knnlab import limits
from knnlab.arrays import Floats
from knnlab.data.cells import counted, quote
from knnlab.data.recipes.formula import Formula
from knnlab.data.recipes.sheet import Action, Column, Sheet
from knnlab.messages import InputError, notify

Step = Mapping[str, Any]


def derive(step: Step, sheet: Sheet) -> Action:
    formula = Formula.of(step["formula"])
    found = {term: sheet.find(term) for term in formula.names}
    sheet.select([name for name in found.values() if name], text=False)
    return partial(_derive, step["derive"], formula, found)


def _derive(name: str, formula: Formula, found: dict[str, str | None], sheet: Sheet) -> None:
    absent = Column(np.zeros(sheet.rows), ())
    used = {term: sheet.columns[at] if at else absent for term, at in found.items()}
    values = formula.value({term: column.values for term, column in used.items()})
    if sheet.whole:
        had_gap = np.any([np.isnan(column.values) for column in used.values()], axis=0)
        if lost := int(np.count_nonzero(np.isnan(values) & ~had_gap)):
            notify(
                f"The formula of {quote(name)} has no result in {counted(lost, 'row')}, as for "
                "log(0) or 1 / 0, so those are gaps. To keep zeros, write it as in log(x + 1)."
            )
    sheet.columns[name] = Column(np.broadcast_to(values, sheet.rows), _sources(*used.values()))


def interact(step: Step, sheet: Sheet) -> Action:
    left, right = (sheet.select(step[side], text=False) for side in ("interact", "with"))
    sheet.make_room(len(left) * len(right))
    pairs: dict[frozenset[str], tuple[str, str]] = {}
    for pair in ((one, other) for one in left for other in right if one != other):
        pairs.setdefault(frozenset(pair), pair)
    return partial(_multiply, list(pairs.values()))


def _multiply(pairs: list[tuple[str, str]], sheet: Sheet) -> None:
    for names in pairs:
        one, other = (sheet.columns[name] for name in names)
        sheet.add("_x_".join(names), Column(one.values * other.values, _sources(one, other)))


def _sources(*columns: Column) -> tuple[str, ...]:
    return tuple(dict.fromkeys(source for column in columns for source in column.sources))


def normalise(step: Step, sheet: Sheet) -> Action:
    from sklearn.preprocessing import StandardScaler

    names, values = _varying(step["normalise"], sheet)
    if not values.size:
        return partial(_scale, names, {})
    scaler = StandardScaler().fit(values)
    count = scaler.n_samples_seen_
    return _scaling(names, scaler.mean_, np.sqrt(scaler.var_ * count / (count - 1)))


def minmax(step: Step, sheet: Sheet) -> Action:
    from sklearn.preprocessing import MinMaxScaler

    names, values = _varying(step["minmax"], sheet)
    if not values.size:
        return partial(_scale, names, {})
    scaler = MinMaxScaler().fit(values)
    return _scaling(names, scaler.data_min_, scaler.data_range_)


def _varying(wanted: Any, sheet: Sheet) -> tuple[dict[str, bool], Floats]:
    """Whether each chosen column varies by more than rounding, and the values of those that do."""
    names = sheet.select(wanted, text=False)
    if not names:
        return {}, np.empty(0)
    values = np.sort(sheet.numbers(names), axis=0)  # so that row order can't change a last digit
    least, most = values[0], np.fmax.reduce(values, axis=0)
    if (large := np.fmax(-least, most) > limits.MAX_MAGNITUDE).any():
        name = quote(names[large.argmax()])
        raise InputError(f"Column {name} has numbers too large to scale. Divide it in a formula.")
    varies = most - least > np.maximum(1e-14 * np.abs(most), 1e-150)
    return dict(zip(names, varies.tolist(), strict=True)), values[:, varies]


def _scaling(names: dict[str, bool], centre: Floats, spread: Floats) -> Action:
    varying = [name for name in names if names[name]]
    return partial(_scale, names, dict(zip(varying, zip(centre, spread, strict=True), strict=True)))


def _scale(names: dict[str, bool], learned: dict[str, tuple[float, float]], sheet: Sheet) -> None:
    for name in names:
        column = sheet.columns[name]
        centre, spread = learned.get(name, (0.0, np.inf))  # a constant column adds nothing
        values, origin = ((at - centre) / spread for at in (column.values, column.origin))
        sheet.columns[name] = replace(column, values=values, origin=origin)
