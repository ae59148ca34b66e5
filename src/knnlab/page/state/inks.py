"""The colour and shape of each label."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np

from knnlab.agents.survey import Census
from knnlab.arrays import Floats, Ints
from knnlab.data.cells import cell_text
from knnlab.model import KNNModel
from knnlab.palette import COLOURS

CLASS_COLOURS = (*COLOURS[:6], "#882255", "#999933", "#332288", "#444444")
NAMED_COLOURS = {
    name: colour
    for names, colour in {
        "blue azul": "#0072B2",
        "orange naranja": "#E69F00",
        "green verde": "#009E73",
        "pink rosa": "#CC79A7",
        "red rojo": "#CC3311",
        "yellow amarillo": "#D4C300",
        "purple morado": "#882255",
        "black negro": "#444444",
    }.items()
    for name in names.split()
}
# SVG paths around (0, 0). Their count shares no factor with the colours', so 70 classes differ.
SHAPES = (
    "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0Z",
    "M-.9-.9H.9V.9H-.9Z",
    "M0-1.25L1.15.85H-1.15Z",
    "M0-1.25L1.25 0L0 1.25L-1.25 0Z",
    "M0 1.25L1.15-.85H-1.15Z",
    "M-.45-1.2H.45V-.45H1.2V.45H.45V1.2H-.45V.45H-1.2V-.45H-.45Z",
    "M0-1.4L.45-.55L1.35-.4L.7.25L.85 1.15L0 .75L-.85 1.15L-.7.25L-1.35-.4L-.45-.55Z",
)
SHADES = 64  # of the colour scale for numbers


@dataclass(frozen=True)
class Ink:
    colour: str
    shape: str = SHAPES[0]
    name: str = ""


UNLABELLED = Ink("#7b8794")


class Inks:
    """The inks of a model as it is now. The last one is for a query with no label.

    Attributes:
        span: In a regression, the numbers at the two ends of the colour scale.
    """

    def __init__(self, model: KNNModel, census: Census) -> None:
        # The data's own classes come first, so that a new class changes no colour.
        self.classes = list(dict.fromkeys([*model.known_classes, *census.classes, *model.classes]))
        self.span: tuple[float, float] | None = None
        if self.classes:
            self.all = class_inks(self.classes)
        else:
            from matplotlib import colormaps

            shades = colormaps["viridis"](np.linspace(0, 0.95, SHADES), bytes=True)
            self.all = [Ink("#" + bytes(shade[:3]).hex()) for shade in shades]
            labels = census.labels or [0.0]
            self.span = float(min(labels)), float(max(labels))
        self.all.append(UNLABELLED)

    def places(self, labels: Sequence[Any] | Floats) -> Ints:
        """Where each label's ink is in `all`."""
        if self.span is None:
            place = {label: at for at, label in enumerate([*self.classes, None])}
            if unscored := set(labels) - set(place):  # invented by a rule of the user's own
                place |= dict.fromkeys(unscored, len(self.classes))
            return np.fromiter(map(place.__getitem__, labels), np.intp, len(labels))
        least, most = self.span
        shade = (np.array(labels, dtype=np.float64) - least) / (most - least or 1) * (SHADES - 1)
        return np.nan_to_num(shade.clip(0, SHADES - 1).round(), nan=SHADES).astype(np.intp)

    def of(self, label: Any) -> Ink:
        return self.all[int(self.places([label])[0])]

    def rgb(self) -> Floats:
        return np.array([list(bytes.fromhex(ink.colour[1:])) for ink in self.all], dtype=np.float64)


def class_inks(classes: Sequence[Any]) -> list[Ink]:
    """A class that is called red is drawn red. The others take the remaining colours in turn."""
    names = list(map(cell_text, classes))
    own = [NAMED_COLOURS.get(name.lower()) for name in names]
    spare = cycle([colour for colour in CLASS_COLOURS if colour not in own])
    return list(map(Ink, (colour or next(spare) for colour in own), cycle(SHAPES), names))
