"""Reading experiments from a .nlogo file, a .nlogox file, or an XML file of their own."""

import io
import json
import re
from fractions import Fraction
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from knnlab import limits
from knnlab.data.cells import quote
from knnlab.data.nesting import check_depth
from knnlab.data.writing import Place
from knnlab.experiments.behaviorspace.experiment import Experiment, ValueSets
from knnlab.messages import InputError, reading

SECTION_BREAK = rb"(?m)^@#\$#@#\$#@\s*$"
EXPERIMENTS_SECTION = 7
CODE = ("preExperiment", "setup", "go", "postRun", "final", "postExperiment")
CONDITIONS = ("exitCondition", "runMetricsCondition")
NUMBER = r"-?(?:[0-9]{1,20}\.?[0-9]{0,20}|\.[0-9]{1,20})(?:[eE][-+]?[0-9]{1,2})?"
TOKEN = r'"(?:[^"\\]|\\.)*"|[\[\]]|[^\s\[\]]+'


def read_experiments(path: Place) -> list[Experiment]:
    """Every experiment in a NetLogo 6 or 7 file."""
    with reading(path), Path(path).expanduser().open("rb") as file:
        content = file.read(limits.MAX_EXPERIMENT_BYTES + 1)
    try:
        return _experiments(content)
    except InputError as error:
        raise InputError(f"Can't read {path}: {error}") from error


def _experiments(content: bytes) -> list[Experiment]:
    if len(content) > limits.MAX_EXPERIMENT_BYTES:
        raise InputError(f"it is over the limit of {limits.MAX_EXPERIMENT_BYTES / 1e6:.0f} MB.")
    sections = re.split(SECTION_BREAK, content)
    if len(sections) > EXPERIMENTS_SECTION:
        content = sections[EXPERIMENTS_SECTION].strip() or b"<experiments/>"
    check_depth(io.BytesIO(content))
    root = ElementTree.fromstring(content)
    found = [_experiment(element) for element in root.iter("experiment")]
    if not found:
        raise InputError("it has no experiment. Make one in NetLogo, under Tools > BehaviorSpace.")
    if sum(experiment.count for experiment in found) > limits.MAX_RUNS:
        raise _too_many()
    return found


def _experiment(element: Element) -> Experiment:
    limit = element.find("timeLimit")  # an element in NetLogo 6, and an attribute in 7
    steps = element.get("timeLimit", "0") if limit is None else limit.get("steps", "0")
    code = {tag: _uncommented(element.findtext(tag, "")) for tag in (*CODE, *CONDITIONS)}
    metrics = (_uncommented(metric.text or "") for metric in element.iter("metric"))
    tags = [child.tag for child in element.iter() if child.tag.endswith("ValueSet")]
    if unknown := set(tags) - {"steppedValueSet", "enumeratedValueSet"}:
        raise InputError(f"{min(unknown)} is no kind of value set that NetLogo writes.")
    if sum(map(_size, element.iter("steppedValueSet"))) > limits.MAX_RUNS:
        raise _too_many()
    return Experiment(
        name=element.get("name", "experiment"),
        repetitions=_whole("repetitions", element.get("repetitions", "1"), least=1),
        sequential=element.get("sequentialRunOrder", "true") == "true",
        every_step=element.get("runMetricsEveryStep", "true") == "true",
        time_limit=_whole("the time limit", steps, least=0),
        metrics=[metric for metric in metrics if metric],
        constants=_value_sets([*element, *element.findall("constants/*")]),
        sub_experiments=[_value_sets(list(sub)) for sub in element.iter("subExperiment")],
        code={tag: text for tag, text in code.items() if text},
    )


def _value_sets(elements: list[Element]) -> ValueSets:
    sets: ValueSets = {}
    for element in (one for one in elements if one.tag.endswith("ValueSet")):
        name = element.get("variable", "")
        if element.tag == "steppedValueSet":
            first, step = (_number(element.get(key, "")) for key in ("first", "step"))
            values = [_plain(first + step * steps) for steps in range(_size(element))]
        else:
            values = [literal(value.get("value", "")) for value in element.iter("value")]
        if name in sets or not values:
            raise InputError(f"variable {quote(name)} needs exactly one set of values.")
        sets[name] = values
    return sets


def _size(stepped: Element) -> int:
    """In fractions, so that 0.1 to 0.3 in steps of 0.1 reaches 0.3."""
    first, step, last = (_number(stepped.get(key, "")) for key in ("first", "step", "last"))
    if not step:
        raise InputError(f"variable {quote(stepped.get('variable'))} has a step of 0.")
    return max((last - first) // step + 1, 0)


def literal(text: str) -> Any:
    """The value of a NetLogo literal: a number, a string, true, false, or a list of those.

    >>> literal('[1.0 0.5 "inv" true]')
    [1, 0.5, 'inv', True]
    """
    tokens = re.findall(TOKEN, text)
    if len(tokens) == 1:
        return _single(tokens[0])
    if tokens[:1] + tokens[-1:] != ["[", "]"]:
        raise InputError(f"{quote(text)} is not a number, a string in quotes, true or false.")
    return [_single(token) for token in tokens[1:-1]]


def _single(token: str) -> Any:
    if token.lower() in ("true", "false"):
        return token.lower() == "true"
    if re.fullmatch(r'"(?:[^"\\]|\\["\\nrt])*"', token):
        return json.loads(token, strict=False)
    return _plain(_number(token))


def _number(text: str) -> Fraction:
    if not re.fullmatch(NUMBER, text.strip()):
        raise InputError(f"{quote(text)} is not a number. A string needs quotes round it.")
    return Fraction(text)


def _plain(number: Fraction) -> int | float:
    return int(number) if number.denominator == 1 else float(number)


def _whole(what: str, text: str, least: int) -> int:
    if not re.fullmatch("[0-9]{1,15}", text) or int(text) < least:
        raise InputError(f"{what} must be a whole number, {least} or more, not {quote(text)}.")
    return int(text)


def _uncommented(code: str) -> str:
    return " ".join(re.sub(";.*", "", code).split())


def _too_many() -> InputError:
    return InputError(f"it asks for more than the limit of {limits.MAX_RUNS:,} runs. Use fewer.")
