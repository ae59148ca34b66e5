"""The steps that work on categories, and those that work on any column."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from knnlab import limits
from knnlab.data.cells import cell_text, quote
from knnlab.data.levels import Level, levels_of, places_among
from knnlab.data.recipes.number_steps import Step
from knnlab.data.recipes.sheet import Action, Column, Sheet
from knnlab.messages import InputError


def merge(step: Step, sheet: Sheet) -> Action:
    names = sheet.select(step["merge"], text=True)
    merged = {name: {sheet.level(name, level) for level in step["levels"]} for name in names}
    return partial(_merge, merged, cell_text(step["into"]))


def _merge(merged: dict[str, set[str]], into: str, sheet: Sheet) -> None:
    for name, levels in merged.items():
        column = sheet.columns[name]
        values = column.categories()
        renamed = [into if level in levels else level for level in values.categories]
        reference = into if column.reference in levels else column.reference
        values = _renamed(values, [*renamed, None])
        sheet.columns[name] = replace(column, values=values, reference=reference)


def _renamed(values: pd.Categorical, names: list[Level]) -> pd.Categorical:
    """`names` has a new name for each category, and lastly one for a gap."""
    return pd.Categorical(names).take(values.codes.astype(np.intp) % len(names))


def reference(step: Step, sheet: Sheet) -> Action:
    names = sheet.select(step["reference"], text=True)
    return partial(_refer, {name: sheet.level(name, step["level"]) for name in names})


def _refer(levels: dict[str, str], sheet: Sheet) -> None:
    for name, level in levels.items():
        column = sheet.columns[name]
        sheet.columns[name] = replace(column, values=column.categories(), reference=level)


def dummies(step: Step, sheet: Sheet) -> Action:
    seen, kept = {}, {}
    for name in sheet.select(step["dummies"], text=True):
        column = sheet.columns[name]
        seen[name] = levels = [at for at in levels_of(column.categories()) if at is not None]
        if len(levels) > limits.MAX_LEVELS:
            raise InputError(
                f"Column {quote(name)} has {len(levels):,} levels, and the limit is "
                f"{limits.MAX_LEVELS:,}. Merge some, or leave the column out."
            )
        if step.get("keep_reference"):
            kept[name] = levels
        elif column.reference is None:
            kept[name] = levels[1:]
        else:
            kept[name] = [level for level in levels if level != column.reference]
    sheet.make_room(sum(map(len, kept.values())) - len(kept))
    return Dummies(seen, kept)


@dataclass(frozen=True)
class Dummies:
    """For each column, the levels that the training rows have, and those that get a dummy."""

    seen: dict[str, list[str]]
    kept: dict[str, list[str]]

    def __call__(self, sheet: Sheet) -> None:
        for name, levels in self.kept.items():
            column = sheet.columns.pop(name)
            values = column.categories()
            marks = (places_among(values, levels) == np.arange(len(levels))[:, None]).astype(float)
            marks[:, values.codes < 0] = np.nan
            for level, mark in zip(levels, marks, strict=True):
                sheet.add(f"{name}_{level}", Column(mark, column.sources))
            sheet.dummied.append(name)

    def unseen(self, sheet: Sheet) -> list[tuple[str, Level]]:
        return [
            (name, level)
            for name, seen in self.seen.items()
            for level in levels_of(sheet.columns[name].categories())
            if level is not None and level not in seen
        ]


def impute(step: Step, sheet: Sheet) -> Action:
    names = sheet.select(step["impute"])
    return partial(_fill, {name: _filler(step, name, sheet.columns[name]) for name in names})


def _filler(step: Step, name: str, column: Column) -> Any:
    """What a column's gaps take. None if it has no value to learn from."""
    from sklearn.impute import SimpleImputer

    if "value" in step:
        if not column.is_text and isinstance(step["value"], str):
            raise InputError(f"{quote(name)} holds numbers, so its value can't be text.")
        return cell_text(step["value"]) if column.is_text else float(step["value"])
    if column.is_text:
        levels = [level for level in levels_of(column.values) if level is not None]
        places = places_among(column.values, levels)
        return levels[np.bincount(places[places >= 0]).argmax()] if levels else None
    known = np.sort(column.values[np.isfinite(column.values)])
    imputer = SimpleImputer(strategy=step.get("using", "median"))
    return imputer.fit(known[:, None]).statistics_[0] if len(known) else None


def _fill(fillers: dict[str, Any], sheet: Sheet) -> None:
    for name, filler in fillers.items():
        column = sheet.columns[name]
        if filler is None:
            continue
        if column.is_text:
            values: Any = _renamed(column.values, [*column.values.categories, filler])
        else:
            values = np.where(np.isnan(column.values), filler, column.values)
        sheet.columns[name] = replace(column, values=values)


def drop(step: Step, sheet: Sheet) -> Action:
    return partial(_drop, sheet.select(step["drop"]))


def _drop(names: list[str], sheet: Sheet) -> None:
    for name in names:
        del sheet.columns[name]
