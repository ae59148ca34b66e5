"""The reports' plots, drawn with Matplotlib."""

import math
from collections.abc import Sequence
from itertools import cycle, groupby
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from knnlab.arrays import Ints
from knnlab.data.cells import cell_text
from knnlab.experiments.grid import describe
from knnlab.experiments.results import Sweep
from knnlab.experiments.selection import summarised
from knnlab.knn.metrics import ratio
from knnlab.palette import COLOURS

MARKERS = "os^Dv"


def plain(value: object, most: int = 24) -> str:
    """A user's text for a plot: short, on one line, and never read as a formula."""
    text = "".join(letter if letter.isprintable() else " " for letter in cell_text(value))
    return (text if len(text) <= most else text[: most - 1] + "…").replace("$", r"\$")


def new_axes(width: float = 7.5, height: float = 3.8) -> tuple[Figure, Axes]:
    """A figure of our own, not pyplot's, so that no window opens and nothing is kept."""
    figure = Figure(figsize=(width, height), layout="constrained")
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def against_k(found: Sweep, metric: str, as_error: bool = False) -> Figure:
    """A metric against k with its standard error, and a line for each kernel and distance."""
    figure, axes = new_axes()
    mean, std_err, _ = summarised(found.scores_of(metric))
    mean = 1 - mean if as_error else mean
    lines = groupby(enumerate(found.grid), lambda at: (at[1].kernel, at[1].distance, at[1].p))
    for (_, line), colour, marker in zip(lines, cycle(COLOURS), cycle(MARKERS)):
        places, settings = map(list, zip(*line, strict=True))
        ks, name = [one.k for one in settings], describe(settings[0], found.grid, with_k=False)
        axes.plot(ks, mean[places], color=colour, marker=marker, markersize=3, label=name or None)
        low, high = mean[places] - std_err[places], mean[places] + std_err[places]
        axes.vlines(ks, low, high, color=colour, alpha=0.35, linewidth=1)
    chosen = f"chosen: {describe(found.best, found.grid)}"
    axes.plot(found.best.k, mean[found.best_place], "ko", fillstyle="none", ms=12, label=chosen)
    axes.set(xlabel="k", ylabel=f"error (1 − {metric})" if as_error else metric)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.grid(axis="y", alpha=0.25)
    figure.legend(frameon=False, loc="outside upper left", ncols=3, fontsize="small")
    return figure


def elbow(found: Sweep) -> Figure:
    metric = found.study.metric
    return against_k(found, metric, as_error=metric == "accuracy")


def confusion(matrix: Ints, classes: Sequence[Any]) -> Figure:
    """One matrix, shaded by each cell's share of its row."""
    side = min(3 + 0.4 * len(classes), 8)
    figure, axes = new_axes(side + 0.6, side)
    _draw_matrix(axes, matrix, left=0, top=0, font=10 if len(classes) <= 15 else None)
    ticks = range(0, len(classes), math.ceil(len(classes) / 40))
    names = [plain(classes[at]) for at in ticks]
    slant: dict[str, Any] = {"rotation": 35, "ha": "right"} if len("".join(names)) > 30 else {}
    axes.set_xticks(ticks, names, **slant)
    axes.set_yticks(ticks, names)
    axes.set(xlabel="predicted", ylabel="observed")
    axes.spines[:].set_visible(False)
    return figure


def confusion_by_k(found: Sweep, most: int = 30) -> Figure:
    """Small matrices side by side, for the values of k that share the best setting's kernel."""
    best, size = found.best, len(found.classes)
    line = [
        at
        for at, one in enumerate(found.grid)
        if (one.kernel, one.distance, one.p) == (best.kernel, best.distance, best.p)
    ]
    shown = sorted({*line[:: math.ceil(len(line) / most)], found.best_place})
    across, pitch = 5, size * 1.3
    down = math.ceil(len(shown) / across)
    figure, axes = new_axes(7.5, 1.5 * down)
    for turn, at in enumerate(shown):  # on one set of axes, which draws many times faster
        left, top = turn % across * pitch, turn // across * pitch
        _draw_matrix(axes, found.matrices[at], left, top, font=8 if size <= 4 else None)
        weight = "bold" if at == found.best_place else "normal"
        axes.text(left - 0.5, top - 0.5 - size / 20, f"k = {found.grid[at].k}", weight=weight)
    axes.set(xlim=(-0.5, across * pitch - 0.5), ylim=((down - 1) * pitch + size, -0.5 - size / 4))
    axes.set_axis_off()
    return figure


def _draw_matrix(axes: Axes, matrix: Ints, left: float, top: float, font: int | None) -> None:
    # The root makes a few errors visible beside many right answers.
    shade = np.sqrt(np.nan_to_num(ratio(matrix, matrix.sum(axis=1, keepdims=True))))
    box = (left - 0.5, left + len(matrix) - 0.5, top + len(matrix) - 0.5, top - 0.5)
    axes.imshow(shade, cmap="Blues", vmin=0, vmax=1.1, extent=box, interpolation="none")
    if font:
        for (row, column), count in np.ndenumerate(matrix):
            colour = "white" if shade[row, column] > 0.66 else "black"
            place = left + column, top + row
            axes.text(*place, str(count), ha="center", va="center", color=colour, size=font)
