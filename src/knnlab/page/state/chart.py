"""Small charts as SVG, which take a millisecond to make and can be clicked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knnlab.page.state.markup import render

LEFT, RIGHT, TOP, BOTTOM = 50, 10, 8, 36  # margins, in the chart's own units


@dataclass(frozen=True)
class Axis:
    name: str
    least: float
    most: float
    whole: bool = False

    @classmethod
    def over(cls, name: str, values: ArrayLike) -> "Axis":
        """An axis with a little room around these values."""
        known = np.asarray(values, dtype=float)
        known = known[np.isfinite(known)]
        least, most = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
        room = (most - least) / 20 or abs(most) / 20 or 0.05
        return cls(name, least - room, most + room)

    def ticks(self) -> list[tuple[float, str]]:
        from matplotlib.ticker import MaxNLocator

        locator = MaxNLocator(6, steps=[1, 2, 5, 10], integer=self.whole, min_n_ticks=1)
        values = np.asarray(locator.tick_values(self.least, self.most)).tolist()
        return [(one, _short(one)) for one in values if self.least <= one <= self.most]

    def share(self, values: ArrayLike) -> Any:
        return (np.asarray(values, dtype=float) - self.least) / (self.most - self.least)


def _short(value: float) -> str:
    if 1e4 <= abs(value) < 1e9:
        return f"{value / 1e6:g}M" if abs(value) >= 1e6 else f"{value / 1e3:g}k"
    return f"{round(value, 12) + 0.0:g}"


class Chart:
    """Marks are added in the order that they are drawn."""

    def __init__(self, title: str, x: Axis, y: Axis, size: tuple[int, int] = (360, 240)) -> None:
        self.title, self.x, self.y, (self.width, self.height) = title, x, y, size
        self.box = LEFT, TOP, self.width - RIGHT, self.height - BOTTOM
        self.marks: list[tuple[str, dict[str, Any]]] = []
        self.legend: list[dict[str, str]] = []
        self.targets: list[tuple[int, float, float]] = []

    def across(self, values: ArrayLike) -> Any:
        return (LEFT + self.x.share(values) * (self.box[2] - LEFT)).round(1)

    def down(self, values: ArrayLike) -> Any:
        return (self.box[3] - self.y.share(values) * (self.box[3] - TOP)).round(1)

    def line(self, x: ArrayLike, y: ArrayLike, colour: str, name: str = "", dash: str = "") -> None:
        path = "M" + "L".join(self._pairs(x, y))
        if len(path) > 1:
            self._path(path + "h0", colour, 2 if name else 1, dash)
        if name:
            self.legend.append({"name": name, "colour": colour, "dash": dash})

    def dots(
        self, x: ArrayLike, y: ArrayLike, colour: str, size: float, opacity: float = 1
    ) -> None:
        """One path of round-capped strokes with no length, which is far lighter than circles."""
        path = "".join(f"M{pair}h0" for pair in dict.fromkeys(self._pairs(x, y)))
        self._path(path, colour, size, "", opacity)

    def pick_k(self, ks: Sequence[int], chosen: int) -> None:
        """Mark one k, and let a click choose another: it lands on a shape whose id is k-N."""
        self.line([chosen, chosen], [self.y.least, self.y.most], "#1f2933")
        middles = self.across(ks)
        edges = [LEFT, *((middles[1:] + middles[:-1]) / 2).tolist(), self.box[2]]
        self.targets = [(k, edges[at], edges[at + 1] - edges[at]) for at, k in enumerate(ks)]

    def svg(self) -> str:
        return render("chart.html", chart=self)

    def _pairs(self, x: ArrayLike, y: ArrayLike) -> list[str]:
        points = np.column_stack([self.across(x), self.down(y)])
        return [f"{a} {b}" for a, b in points[np.isfinite(points).all(axis=1)].tolist()]

    def _path(self, path: str, colour: str, width: float, dash: str, opacity: float = 1) -> None:
        style = {"stroke-width": width, "stroke-dasharray": dash or None, "opacity": opacity}
        self.marks.append((path, {"stroke": colour, **style}))


def k_axis(ks: Sequence[int]) -> Axis:
    return Axis("k", min(ks) - 0.5, max(ks) + 0.5, whole=True)


def clicked_k(element_id: object) -> int | None:
    """The k of the shape that a click landed on, if it has one."""
    digits = str(element_id).removeprefix("k-")
    return int(digits) if digits.isdecimal() and len(digits) < 10 else None
