"""A recipe of steps: reading it, fitting it to training rows, and applying it to any rows."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from knnlab import limits
from knnlab.arrays import Floats, Labels
from knnlab.data.cells import listing, quote
from knnlab.data.levels import Level, notify_of_unseen
from knnlab.data.recipes import grammar
from knnlab.data.recipes.level_steps import Dummies
from knnlab.data.recipes.sheet import Action, Sheet
from knnlab.messages import InputError, notify, reading

BUNDLED = {path.stem: path for path in Path(__file__).parent.glob("*.toml")}


@dataclass(frozen=True, eq=False)
class Recipe:
    """Checked steps, and the columns that they start from. None means all of the features."""

    name: str
    columns: list[str] | None
    steps: list[dict[str, Any]]

    @classmethod
    def from_dict(cls, given: dict[str, Any], name: str = "the recipe") -> Self:
        """`given` is what the TOML file holds. With no version, it is version 1."""
        rest = dict(given)
        version, steps = rest.pop("version", 1), rest.pop("steps", [])
        with _naming(name):
            if type(version) is not int or version < 1:
                raise InputError("version must be a whole number, 1 or more.")
            if version > grammar.VERSION:
                raise InputError(
                    f"It is a newer kind of recipe than version {grammar.VERSION}, which this "
                    "knnlab reads. Upgrade knnlab."
                )
            others = dict.fromkeys(("version", "steps"), "")
            grammar.check_keys(rest, {}, {"columns": grammar.NAMES} | others)
            if not isinstance(steps, list) or len(steps) > limits.MAX_RECIPE_STEPS:
                raise InputError(f"steps must be a list of at most {limits.MAX_RECIPE_STEPS}.")
        for number, step in enumerate(steps, 1):
            with _naming(f"step {number} of {name}"):
                grammar.check_step(step)
        columns = rest.get("columns")
        return cls(name, [columns] if isinstance(columns, str) else columns, deepcopy(steps))

    def as_dict(self) -> dict[str, Any]:
        columns = {} if self.columns is None else {"columns": self.columns}
        return {"version": grammar.VERSION, **columns, "steps": self.steps}

    @np.errstate(all="ignore")
    def check(self, features: pd.DataFrame) -> None:
        """Try the steps on a whole table, to find slips before the work. Nothing is kept."""
        sheet = Sheet.of(features, whole=True)
        names = self._fit(sheet).names
        variances = sheet.numbers(names).var(axis=0)
        varying = np.flatnonzero(variances)
        if len(varying) > 1 and variances.max() > 100**2 * variances[varying].min() > 0:
            widest, narrowest = (names[varying[at]] for at in variances[varying].argsort()[[-1, 0]])
            notify(
                f"After the recipe, {quote(widest)} varies over 100 times as much as "
                f"{quote(narrowest)}, and outweighs it. A normalise step would even them out."
            )

    def fit(self, features: pd.DataFrame, labels: Labels | None = None) -> "FittedRecipe":
        return self._fit(Sheet.of(features))

    @np.errstate(all="ignore")
    def _fit(self, sheet: Sheet) -> "FittedRecipe":
        actions = []
        for number, step in enumerate(self.steps, 1):
            with _naming(f"step {number} of {self.name}"):
                actions.append(grammar.VERBS[grammar.verb_of(step)].learn(step, sheet))
                actions[-1](sheet)
        _points(sheet)
        columns = sheet.columns.values()
        origin = np.array([column.origin for column in columns])
        return FittedRecipe(actions, list(sheet.columns), [at.sources for at in columns], origin)


@dataclass(frozen=True, eq=False)
class FittedRecipe:
    """What each step learned from the training rows. It is a `Preparation`."""

    actions: list[Action]
    names: list[str]
    sources: list[tuple[str, ...]]
    origin: Floats

    @np.errstate(all="ignore")
    def transform(self, features: pd.DataFrame) -> Floats:
        sheet = Sheet.of(features)
        for action in self.actions:
            action(sheet)
        return _points(sheet)

    @np.errstate(all="ignore")
    def notify_unseen(self, features: pd.DataFrame) -> None:
        sheet = Sheet.of(features)
        unseen: list[tuple[str, Level]] = []
        for action in self.actions:
            if isinstance(action, Dummies):
                unseen += action.unseen(sheet)
            action(sheet)
        notify_of_unseen(unseen, "Such a value is 0 in each of its column's dummies.")


def _points(sheet: Sheet) -> Floats:
    """The columns as coordinates. Nothing runs after a recipe, so it must leave only numbers."""
    names = list(sheet.columns)
    if not names:
        raise InputError("The recipe leaves no column to measure distances in. Keep one.")
    if texts := [name for name in names if sheet.columns[name].is_text]:
        raise InputError(
            f"The recipe leaves text in {listing(texts)}. Add a dummies step, or a drop step."
        )
    points = np.ascontiguousarray(sheet.numbers(names))
    if not np.isfinite(points).all():
        name = names[np.isfinite(points).all(axis=0).argmin()]
        sources = sheet.columns[name].sources
        made = f", which comes from {listing(sources)}" if set(sources) - {name} else ""
        raise InputError(
            f"The recipe leaves a gap, or a result that is no number, in column {quote(name)}"
            f"{made}. Correct the formula that makes it, or add an impute step after it."
        )
    if (large := (np.abs(points) > limits.MAX_MAGNITUDE).any(axis=0)).any():
        raise InputError(
            f"The recipe leaves numbers beyond {limits.MAX_MAGNITUDE:g} in column "
            f"{quote(names[large.argmax()])}. Divide it in a formula."
        )
    return points


def read_recipe(given: object) -> Recipe:
    """A recipe from a bundled name, a TOML file or a dict. A file called ames is ./ames."""
    if isinstance(given, dict):
        return Recipe.from_dict(given)
    if not isinstance(given, str | os.PathLike):
        raise InputError(
            "A recipe is a file, a bundled name, a dict or a scikit-learn transformer, "
            f"not {type(given).__name__}."
        )
    path = BUNDLED[given] if isinstance(given, str) and given in BUNDLED else Path(given)
    advice = f"Check the file's name, or use a bundled one: {', '.join(BUNDLED)}."
    with reading(f"the recipe {path}", advice), path.expanduser().open("rb") as file:
        content = file.read(limits.MAX_RECIPE_BYTES + 1)
    with _naming(path.name):
        if len(content) > limits.MAX_RECIPE_BYTES:
            raise InputError(f"It is over the limit of {limits.MAX_RECIPE_BYTES:,} bytes.")
        try:
            parsed = tomllib.loads(content.decode("utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise InputError(f"It isn't TOML in UTF-8: {error}.") from None
    return Recipe.from_dict(parsed, path.name)


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"In {place}: {error}") from None
