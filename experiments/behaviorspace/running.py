"""Running an experiment on `KNNModel`, and writing BehaviorSpace's table of it."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass, fields
from datetime import datetime
from importlib.metadata import version
from typing import Any

import pandas as pd

from knnlab.data.cells import listing, quote
from knnlab.data.problem import PROBLEM_OPTIONS
from knnlab.data.sources import as_table, bundled_as
from knnlab.data.writing import Place, defused
from knnlab.experiments.behaviorspace import code
from knnlab.experiments.behaviorspace.experiment import Experiment, Run
from knnlab.experiments.behaviorspace.reading import read_experiments
from knnlab.knn.settings import Settings
from knnlab.messages import InputError, Progress, whole_number
from knnlab.model import KNNModel
from knnlab.netlogo.values import text

# An experiment may come from someone else, so it names no files. Those are options of the command.
NOT_VARIABLES = ("recipe", "weights", "test", "cv", "no_header", "reserved", "repeats", "seed")
VARIABLES = [
    *(field.name for kind in (Settings, *PROBLEM_OPTIONS) for field in fields(kind)),
    *("fold", "split_seed", "random_seed"),
]
VARIABLES = [name for name in VARIABLES if name not in NOT_VARIABLES]


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """A row for each measurement, under BehaviorSpace's column names."""

    experiment: Experiment
    dataset: str
    bounds: list[float]
    header: list[str]
    rows: list[list[Any]]

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=self.header)

    def table(self) -> str:
        """BehaviorSpace's table format: six lines about the experiment, then the CSV."""
        lines: list[list[Any]] = [
            [f"BehaviorSpace results (knnlab {version('knnlab')})", "Table version 2.0"],
            [f"KNNModel of {self.dataset}"],
            [self.experiment.name],
            [datetime.now().astimezone().strftime("%m/%d/%Y %H:%M:%S:000 %z")],
            ["min-pxcor", "max-pxcor", "min-pycor", "max-pycor"],
            self.bounds,
            self.header,
            *self.rows,
        ]
        cells = iter(defused(pd.Series([_cell(value) for line in lines for value in line])))
        file = io.StringIO()
        writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writerows([next(cells) for _ in line] for line in lines)
        return file.getvalue()


def run_experiment(
    data: Any,
    file: Place,
    name: str | None = None,
    *,
    seed: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Results:
    """Run the file's experiment, or the one called `name`.

    `options` are those of `KNNModel`, for what the experiment doesn't set. Unless the experiment
    sets a seed, repetition r splits the data with `seed + r`, the same for every setting.
    """
    experiment = _chosen(read_experiments(file), name)
    code.check_commands(experiment)
    code.check_names("variable", experiment.variables, VARIABLES)
    given = {key: value for key, value in options.items() if value is not None}
    if both := set(given).intersection(map(code.python_name, experiment.variables)):
        raise InputError(f"The experiment sets {min(both)}, so leave that option out.")
    if not bundled_as(data):
        data = as_table(data, no_header=given.get("no_header", False))  # read it only once
    seed = whole_number("seed", seed or 0, least=0)
    runs, rows = experiment.runs(), list[list[Any]]()
    for run in runs:
        try:
            model = KNNModel(data, **given, **_parameters(experiment, run, seed))
        except InputError as error:
            raise InputError(f"In run {run.number}: {error}") from error
        rows += _measurements(experiment, run, model)
        if progress:
            progress(run.number / len(runs))
    header = ["[run number]", *experiment.variables, "[step]", *experiment.metrics]
    bounds = [*model.space.dimensions[:2].ravel().tolist(), 0, 0][:4]
    return Results(experiment, model.dataset.name, bounds, header, rows)


def _chosen(experiments: list[Experiment], name: str | None) -> Experiment:
    matches = [one for one in experiments if name in (None, one.name)]
    if len(matches) != 1:
        found = "several experiments" if matches else f"no experiment {quote(name)}"
        names = listing(one.name for one in experiments)
        raise InputError(f"The file has {found}. Choose one with --name: {names}.")
    return matches[0]


def _parameters(experiment: Experiment, run: Run, seed: int) -> dict[str, Any]:
    values = {code.python_name(key): one for key, one in run.values.items() if one is not None}
    seeds = [code.seed_of(experiment, run), values.pop("random_seed", None), seed + run.repetition]
    return {"split_seed": next(one for one in seeds if one is not None)} | values


def _measurements(experiment: Experiment, run: Run, model: KNNModel) -> Iterator[list[Any]]:
    """Step the model to its end. Step 0 is measured too, as in NetLogo, and the last always is."""
    known = [*model.reporters, "k"]
    code.check_names("reporter", experiment.metrics, known)
    should_stop = code.condition(experiment, "exitCondition", known)
    should_measure = code.condition(experiment, "runMetricsCondition", known)
    while True:
        is_last = (
            not model.running or should_stop(model) or 0 < experiment.time_limit <= model.ticks
        )
        if is_last or experiment.every_step or should_measure(model):
            metrics = [code.report(model, metric) for metric in experiment.metrics]
            yield [run.number, *run.values.values(), model.ticks, *metrics]
        if is_last:
            return
        model.step()


def _cell(value: Any) -> str:
    """Empty for a variable that a run leaves alone, and NaN for an undefined metric."""
    return "" if value is None else "NaN" if value != value else text(value)
