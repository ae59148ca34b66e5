"""The reports' plots, drawn with Matplotlib."""

import math
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from knnlab.arrays import Ints
from knnlab.data.cells import cell_text
from knnlab.experiments.grid import describe
from knnlab.experiments.results import Sweep
from knnlab.knn.metrics import ratio
from knnlab.knn.settings import Settings
from knnlab.palette import COLOURS

MARKERS = "os^Dv"
LINE = ["kernel", "distance", "p"]  # settings that share these share a line
NUMBERS, STEPS = "{x:,.10g}", [1, 2, 5, 10]  # how an axis writes its ticks, and spaces them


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
    draw_against_k(axes, found.results, metric, found.best, as_error=as_error)
    figure.legend(frameon=False, loc="outside upper left", ncols=3, fontsize="small")
    return figure


def draw_against_k(
    axes: Axes,
    results: pd.DataFrame,
    metric: str,
    best: Settings,
    as_error: bool = False,
    small: bool = False,
) -> None:
    """Draw a metric's rows of `results`, with a ring around the `best` setting."""
    rows = results[results["metric"] == metric]
    lines = {
        Settings(best.k, distance, p if distance == "minkowski" else None, kernel): line
        for (kernel, distance, p), line in rows.groupby(LINE, sort=False, dropna=False)
    }
    for (one, line), colour, marker in zip(lines.items(), cycle(COLOURS), cycle(MARKERS)):
        ks, mean, std_err = (line[name].to_numpy() for name in ("k", "mean", "std_err"))
        mean = 1 - mean if as_error else mean
        name, dotted = describe(one, lines, with_k=False) or None, len(ks) <= (15 if small else 50)
        style: dict[str, Any] = {"marker": marker if dotted else None, "lw": 1 if small else 1.5}
        axes.plot(ks, mean, color=colour, markersize=3, label=name, **style)
        # One broken line for all of the bars draws far faster than a line for each.
        ends = np.column_stack([mean - std_err, mean + std_err, mean * np.nan]).ravel()
        alpha = 0.35 if dotted else 0.15 if small else 0.25
        axes.plot(ks.repeat(3), ends, color=colour, alpha=alpha, linewidth=0.6 if small else 1)
        if one.all_but_k == best.all_but_k:
            chosen = mean[ks == best.k]
    label = f"chosen: {describe(best, lines)}"
    axes.plot(best.k, chosen, "ko", fillstyle="none", ms=8 if small else 12, label=label)
    axes.xaxis.set_major_locator(
        MaxNLocator(6 if small else 12, integer=True, min_n_ticks=1, steps=STEPS)
    )
    axes.yaxis.set_major_locator(MaxNLocator(5 if small else 9, steps=STEPS))
    axes.yaxis.set_major_formatter(NUMBERS)
    axes.grid(axis="y", alpha=0.25)
    if small:
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=8)
        axes.set_title(metric, size=10, loc="left", y=1)
    else:
        axes.set(xlabel="k", ylabel=f"error (1 − {metric})" if as_error else metric)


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
    line = [at for at, one in enumerate(found.grid) if one.all_but_k == best.all_but_k]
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
