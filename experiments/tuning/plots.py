"""The plots of the tuning report."""

import math

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from knnlab.experiments.plots import NUMBERS, draw_against_k, new_axes, plain
from knnlab.experiments.tuning.outcome import Tuning
from knnlab.experiments.tuning.words import MOST_COLUMNS_SHOWN
from knnlab.palette import COLOURS

SETS = {"cv": ("cross-validated", COLOURS[1]), "test": ("test", COLOURS[0])}


def chosen_metric(found: Tuning) -> Figure:
    figure, axes = new_axes(9, 3.8)
    draw_against_k(axes, found.results, found.summary["metric"], found.best)
    figure.legend(frameon=False, loc="outside upper left", ncols=5, fontsize="small")
    return figure


def other_metrics(found: Tuning) -> Figure | None:
    """A small panel for each of the other metrics that is defined."""
    defined = set(found.results.dropna(subset="mean")["metric"])
    names = [name for name in found.test if name in defined and name != found.summary["metric"]]
    if found.summary["choose_threshold"]:  # the others would be by majority vote, unlike the model
        names = [name for name in names if name in ("roc_auc", "log_loss")]
    if not names:
        return None
    across = 3 if len(names) <= 9 else 4
    down = math.ceil(len(names) / across)
    figure = Figure(figsize=(9, 2.1 * down))
    # Fixed margins: a layout engine would draw every panel twice.
    gaps = {"left": 0.07, "right": 0.99, "top": 1 - 0.14 / down, "bottom": 0.2 / down}
    grid = figure.add_gridspec(down, across, wspace=0.36, hspace=0.55, **gaps)
    for at, name in enumerate(names):
        axes = figure.add_subplot(grid[at])
        draw_against_k(axes, found.results, name, found.best, small=True)
    return figure


def bars(
    names: pd.Series, values: pd.Series, label: str, spread: pd.Series | None = None
) -> Figure:
    """A bar for each of the first columns, from the top down."""
    count = min(len(names), MOST_COLUMNS_SHOWN)
    figure, axes = new_axes(5.2, 0.9 + 0.26 * count)
    errors = None if spread is None else spread[:count].fillna(0)
    lengths = values[:count].fillna(0)
    axes.barh(range(count), lengths, xerr=errors, color=COLOURS[0], error_kw={"linewidth": 1})
    axes.set_yticks(range(count), [plain(name, most=30) for name in names[:count]], size=9)
    axes.set(xlabel=label, ylim=(count - 0.4, -0.6))
    axes.locator_params(axis="x", nbins=5)
    axes.xaxis.set_major_formatter(NUMBERS)
    axes.axvline(0, color="black", linewidth=0.8)
    return figure


def predicted_against_observed(found: Tuning) -> Figure:
    figure, axes = new_axes(5.6, 5.2)
    observed, predicted = found.test_predictions["observed"], found.test_predictions["prediction"]
    many = len(observed) > 2000  # then a picture is smaller than a shape for each point
    size, alpha = (2, 0.25) if many else (4, 0.5)
    axes.plot(
        observed, predicted, "o", color=COLOURS[0], ms=size, alpha=alpha, mew=0, rasterized=many
    )
    ends = [min(observed.min(), predicted.min()), max(observed.max(), predicted.max())]
    axes.plot(ends, ends, "k--", linewidth=1)
    target = plain(found.summary["target"], most=40)
    axes.set(xlabel=f"observed {target}", ylabel=f"predicted {target}")
    axes.locator_params(nbins=5)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(NUMBERS)
    return figure


def curve(found: Tuning, across: str, up: str) -> Figure:
    """One of the curves, with a ring where the model's own cut-off puts it on the test rows."""
    figure, axes = new_axes(4.3, 4.1)
    for name, points in found.curves.groupby("rows", sort=False):
        label, colour = SETS[name]
        style = "default" if across == "fpr" else "steps-pre"
        axes.plot(points[across], points[up], color=colour, label=label, drawstyle=style)
    share = np.mean(found.test_predictions["observed"] == found.summary["positive"])
    axes.plot([0, 1], [0, 1] if across == "fpr" else [share] * 2, "k--", lw=1, label="no skill")
    axes.plot(found.test[across], found.test[up], "ko", fillstyle="none", ms=10, label="cut-off")
    name = "false positive rate" if across == "fpr" else across
    axes.set(xlabel=name, ylabel=up, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    axes.legend(frameon=False, fontsize="small", loc="lower right" if across == "fpr" else "best")
    return figure
