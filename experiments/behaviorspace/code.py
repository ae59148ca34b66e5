"""The little NetLogo code that an experiment may hold. Any other is refused by name."""

import operator
import re
from collections.abc import Callable, Collection
from typing import Any

from knnlab.data.cells import quote
from knnlab.experiments.behaviorspace.experiment import Experiment, Run
from knnlab.experiments.behaviorspace.reading import CONDITIONS, NUMBER
from knnlab.messages import InputError
from knnlab.model import KNNModel

SETUP = r"(?:random-seed ([0-9]{1,15}|behaviorspace-run-number) ?)?(?:setup)?"
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def python_name(name: str) -> str:
    """`count examples` and `Distance-Ties` become `count_examples` and `distance_ties`."""
    return re.sub("[- ]", "_", name.lower()).removesuffix("?")


def check_names(kind: str, names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if python_name(name) not in known:
            valid = ", ".join(one.replace("_", "-") for one in known)
            raise InputError(f"The model has no {kind} {quote(name)}. Choose from: {valid}.")


def check_commands(experiment: Experiment) -> None:
    for tag, code in experiment.code.items():
        allowed = {"setup": SETUP, "go": "go"}.get(tag, "")
        if tag not in CONDITIONS and not re.fullmatch(allowed, code.lower()):
            raise InputError(
                f"Can't run the NetLogo code {quote(code)}, in <{tag}>. The commands that run here "
                "are `setup` or `random-seed N setup` to set up, and `go` to go."
            )


def seed_of(experiment: Experiment, run: Run) -> int | None:
    """The seed that the setup commands give, if they give one."""
    setup = re.fullmatch(SETUP, experiment.code.get("setup", "").lower())
    if not setup or not setup[1]:
        return None
    return int(setup[1]) if setup[1].isdigit() else run.number


def condition(experiment: Experiment, tag: str, known: Collection[str]) -> Callable[[Any], bool]:
    """A test of a model, from code such as `accuracy >= 0.95`. With no code it never holds."""
    code = experiment.code.get(tag, "false")
    if code.lower() in ("true", "false"):
        return lambda model: code.lower() == "true"
    test = re.fullmatch(rf"((?:count )?\S+) ({'|'.join(COMPARISONS)}) ({NUMBER})", code)
    if not test:
        raise InputError(
            f"Can't run the NetLogo code {quote(code)}, in <{tag}>. A condition here compares a "
            "reporter with a number, as in `ticks >= 3` or `accuracy > 0.95`."
        )
    check_names("reporter", [test[1]], [name for name in known if name != "confusion_matrix"])
    return lambda model: bool(COMPARISONS[test[2]](report(model, test[1]), float(test[3])))


def report(model: KNNModel, reporter: str) -> Any:
    value = getattr(model, python_name(reporter))
    return value.tolist() if hasattr(value, "tolist") else value
