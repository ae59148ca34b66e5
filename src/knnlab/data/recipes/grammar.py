"""What a recipe may say. A version's words keep their meaning in every later release."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from knnlab.data.cells import listing, quote
from knnlab.data.recipes import level_steps, number_steps
from knnlab.data.recipes.formula import Formula
from knnlab.data.recipes.number_steps import Step
from knnlab.data.recipes.sheet import Action, Sheet
from knnlab.messages import InputError

VERSION = 1


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value)


def _is_value(value: Any) -> bool:
    return _is_text(value) or (isinstance(value, int | float) and abs(value) < 1e300)


def _is_list(value: Any, of: Callable[[Any], bool]) -> bool:
    return isinstance(value, list) and bool(value) and all(map(of, value))


# The kinds of value, each under the words that an error uses for it.
TEXT, VALUE, VALUES = "text in quotes", "text in quotes, or a number", "a list in [brackets]"
NAMES, FLAG, MIDDLE = "a name in quotes, or a list of them", "true or false", '"median" or "mean"'
FITS: dict[str, Callable[[Any], bool]] = {
    TEXT: _is_text,
    VALUE: _is_value,
    VALUES: lambda value: _is_list(value, _is_value),
    NAMES: lambda value: _is_text(value) or _is_list(value, _is_text),
    FLAG: lambda value: isinstance(value, bool),
    MIDDLE: lambda value: value in ("median", "mean"),
}


@dataclass(frozen=True)
class Verb:
    """A kind of step: how it learns, and the keys that it needs and that it may have."""

    learn: Callable[[Step, Sheet], Action]
    needs: dict[str, str] = field(default_factory=dict)
    takes: dict[str, str] = field(default_factory=dict)


VERBS = {
    "derive": Verb(number_steps.derive, {"derive": TEXT, "formula": TEXT}),
    "merge": Verb(level_steps.merge, {"levels": VALUES, "into": VALUE}),
    "reference": Verb(level_steps.reference, {"level": VALUE}),
    "impute": Verb(level_steps.impute, takes={"using": MIDDLE, "value": VALUE}),
    "normalise": Verb(number_steps.normalise),
    "minmax": Verb(number_steps.minmax),
    "dummies": Verb(level_steps.dummies, takes={"keep_reference": FLAG}),
    "interact": Verb(number_steps.interact, {"with": NAMES}),
    "drop": Verb(level_steps.drop),
}


def verb_of(step: Any) -> str:
    verbs = [verb for verb in VERBS if verb in step] if isinstance(step, dict) else []
    if len(verbs) != 1:
        found = listing(step) if isinstance(step, dict) and step else "something else"
        raise InputError(
            f"A step has exactly one of the keys {', '.join(VERBS)}, "
            f'as in {{ normalise = "*" }}. This has {found}.'
        )
    return verbs[0]


def check_step(step: Any) -> None:
    """Find every slip that can be found with no table at hand."""
    name = verb_of(step)
    check_keys(step, {name: NAMES} | VERBS[name].needs, VERBS[name].takes)
    if "using" in step and "value" in step:
        raise InputError("It has both using and value. Give one or the other.")
    if name == "derive":
        Formula.of(step["formula"])


def check_keys(given: Step, needs: dict[str, str], takes: dict[str, str]) -> None:
    kinds = needs | takes
    for key, value in given.items():
        if key not in kinds:
            raise InputError(f"There is no key {quote(key)} here. Use {', '.join(kinds)}.")
        if not FITS[kinds[key]](value):
            raise InputError(f"{key} must be {kinds[key]}.")
    for key in needs:
        if key not in given:
            raise InputError(f"It needs {key}, which is {needs[key]}.")
