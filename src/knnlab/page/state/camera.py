"""Which plane the visitor looks at, and which part of it."""

from typing import Any

import numpy as np

from knnlab.arrays import Floats
from knnlab.limits import MAX_MAGNITUDE
from knnlab.messages import InputError, check_choice
from knnlab.model import KNNModel
from knnlab.page.state.bench import Bench
from knnlab.page.state.inks import Inks
from knnlab.page.state.plane import Plane
from knnlab.page.state.sources import EMPTY, Source

MOST_STRETCH = 6  # a cloud flatter than this is stretched, though its circles become ellipses
MOST_PIXELS = 8_000


class Camera:
    """Follows a bench from model to model.

    Attributes:
        size: The plot's width and height in pixels.
        window: (2, 2) the least and the most that each axis shows.
        framings: How often the window was set here. The canvas pans and zooms by itself between.
    """

    plane: Plane
    window: Floats

    def __init__(self, bench: Bench) -> None:
        self.bench, self.size, self.framings = bench, np.array([660.0, 500.0]), 0
        self._model: KNNModel | None = None
        self._source: Source | None = None
        self.follow()

    def follow(self) -> None:
        """Face the bench's model if it is new. The same table keeps its axes."""
        bench, units = self.bench, self.bench.roll.units
        if bench.model is self._model:
            return
        same_table = bench.source is self._source
        self._model, self._source = bench.model, bench.source
        if same_table and self.plane.columns is None:
            self.look_at_components()
        elif same_table and set(self.plane.names) <= set(units.names):
            self.look_along(*self.plane.names)
        else:
            self._face(Plane.clearest(bench.census, units))

    def look_along(self, x: str, y: str) -> None:
        units = self.bench.roll.units
        for name in x, y:
            check_choice("An axis", name, units.names)
        if x == y and len(units.names) > 1:
            raise InputError("Choose two different columns for the axes.")
        self._face(
            Plane.along(units.names.index(x), units.names.index(y), self.bench.census, units)
        )

    def set_axis(self, axis: int, name: str) -> None:
        """Put a column on one axis. If it was on the other, the two change places."""
        names = list(self.plane.names)
        names[1 - axis] = names[axis] if name == names[1 - axis] else names[1 - axis]
        names[axis] = name
        self.look_along(*names)

    def look_at_components(self) -> None:
        self._face(Plane.principal(self.bench.census))

    def use_components(self, wanted: bool) -> None:
        if wanted:
            self.look_at_components()
            return
        census, units = self.bench.census, self.bench.roll.units
        plane = Plane.clearest(census, units)
        self._face(plane if plane.columns else Plane.along(0, 1, census, units))

    def resize(self, width: float, height: float) -> None:
        self.size = pair([width, height]).clip(50, MOST_PIXELS)
        self.fit()

    def move_to(self, window: Any) -> None:
        wanted = np.array([pair(window[0]), pair(window[1])])
        if (wanted[:, 1] > wanted[:, 0]).all():
            self.window = wanted

    def fit(self) -> None:
        """Frame every agent, with a unit of distance as long on one axis as on the other."""
        places = self.places()
        if self.bench.source is EMPTY:
            places = np.vstack([places, [[0, 0], [10, 10]]])
        if not len(places):
            places = np.zeros((1, 2))
        least, most = places.min(axis=0), places.max(axis=0)
        span = np.where(most > least, most - least, self.plane.spread) * 1.12
        if not self.plane.is_line:
            per_pixel = span / self.plane.spread / self.size
            if per_pixel.max() < MOST_STRETCH * per_pixel.min():
                span = per_pixel.max() * self.size * self.plane.spread
        elif self.bench.model.known_classes:
            span[1] += 1
        middle = least / 2 + most / 2
        self.window = np.column_stack([middle - span / 2, middle + span / 2])
        self.framings += 1

    def places(self) -> Floats:
        """Where the examples, and then the queries, are on the axes."""
        census = self.bench.census
        points = np.vstack([census.example_points, census.query_points])
        labels = []
        if self.plane.is_line:
            labels = [one.label if one.truth is None else one.truth for one in census.queries]
        return self.placed(points, census.labels + labels)

    def placed(self, points: Floats, labels: list[Any]) -> Floats:
        """With one column, the height is the label: a number, or a lane for each class."""
        places = self.plane.flat(points)
        if self.plane.is_line:
            inks = Inks(self.bench.model, self.bench.census)
            if inks.span is None:
                places[:, 1] = inks.places(labels)
            else:
                places[:, 1] = np.nan_to_num(np.array(labels, dtype=float), nan=sum(inks.span) / 2)
        return places

    def _face(self, plane: Plane) -> None:
        self.plane = plane
        self.fit()


def pair(values: Any) -> Floats:
    """Two numbers from the canvas."""
    found = np.array(values, dtype=np.float64)
    if found.shape != (2,) or not (np.abs(found) < MAX_MAGNITUDE).all():
        raise InputError("That place is too far away. Press fit to come back.")
    return found
