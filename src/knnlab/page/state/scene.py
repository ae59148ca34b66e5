"""All that the canvas draws, as numbers. Positions are in the units of the axes."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from knnlab.agents import Query
from knnlab.arrays import Flags, Floats, Ints
from knnlab.data.cells import counted
from knnlab.page.state.camera import Camera
from knnlab.page.state.edits import Remove
from knnlab.page.state.ground import Ground
from knnlab.page.state.hand import Hand
from knnlab.page.state.inks import Inks
from knnlab.page.state.replay import Replay
from knnlab.page.state.roll import Absent, Key

WRONG, AMBIGUOUS, LIT, DIMMED = 1, 2, 4, 8  # the bits of an agent's marks
MOST_LINKS = 300
MOST_NAMED = 30  # in a larger world, names would hide the agents
KINDS = {"date": " (days since 1970)", "time": " (days)"}


@dataclass(frozen=True)
class Scene:
    """The arrays list the examples, then the queries, then the examples that have faded.

    Attributes:
        places: float64 x, y and `unique_id` of each agent.
        looks: uint16 ink and marks of each agent.
        ground: Red, green, blue and opacity of each patch.
    """

    about: dict[str, Any]
    places: bytes
    looks: bytes
    ground: bytes


class Painter:
    """Makes scenes, and keeps the ground from one to the next if nothing has moved."""

    def __init__(self, camera: Camera, hand: Hand) -> None:
        self.bench, self.camera, self.hand = camera.bench, camera, hand
        self.ground: Ground | None = None
        self.count = 0

    def scene(self, replay: Replay | None) -> Scene:
        model, census, camera = self.bench.model, self.bench.census, self.camera
        inks, faded = Inks(model, census), self._faded()
        if model.view is None:
            self.ground = None
        elif not (self.ground and self.ground.serves(camera, model.view)):
            self.ground = Ground.under(camera, model.view)

        gone = list(faded.values())
        gone_points = np.reshape([one.position for one in gone], (-1, model.space.ndims))
        gone_labels = [one.label for one in gone]
        places = np.vstack([camera.places(), camera.placed(gone_points, gone_labels)])
        present: list[Any] = [*census.examples, *census.queries]
        agents = [*present, *gone]
        numbers = np.array([agent.unique_id for agent in agents], dtype=np.intp)
        labels = [query.label for query in census.queries]
        ink = np.concatenate([inks.places(some) for some in (census.labels, labels, gone_labels)])
        marks = np.zeros(len(agents), dtype=np.intp)
        queries = slice(len(census.examples), len(census.examples) + len(labels))
        marks[queries] = self._marks(inks, labels, ink[queries])

        is_curve = camera.plane.is_line and not census.classes
        ground, chosen = self.ground, self.hand.agent
        latest = replay.latest if replay and replay.is_live else None
        stressed = None if latest is None else faded.get(latest) or self.bench.roll.find(latest)
        self.count += 1
        about = {
            "count": self.count,  # so that even a drop that was refused is answered
            **self._axes(inks),
            "counts": [len(census.examples), len(census.queries), len(gone)],
            "inks": [asdict(ink) for ink in inks.all],
            "span": inks.span,
            "target": model.dataset.target,
            "tool": self.hand.tool,
            "ticks": model.ticks,
            "k": model.k,
            "patches": ground and {"shape": ground.shape, "window": ground.window.tolist()},
            "names": self.bench.roll.names(present) if len(present) <= MOST_NAMED else [],
            "hatched": bool(ground and ground.votes.ambiguous.any()),
            "curve": ground.curve() if ground and is_curve else None,
            "chosen": None if chosen is None else chosen.unique_id,
            "stressed": stressed and stressed.unique_id,
            **self._reach(places, numbers),
            "summary": (
                f"The world at tick {model.ticks}: {counted(len(census.examples), 'example')} and "
                f"{len(labels):,} {'query' if len(labels) == 1 else 'queries'}."
            ),
        }
        return Scene(
            about,
            np.column_stack([places, numbers]).astype("<f8").tobytes(),
            np.column_stack([ink, marks]).astype("<u2").tobytes(),
            ground.pixels(inks) if ground and not is_curve else b"",
        )

    def _faded(self) -> dict[Key, Absent]:
        drops = [edit for edit in self.bench.edits if isinstance(edit, Remove) and edit.method]
        return {key: absent for edit in drops for key, absent in edit.absent.items()}

    def _axes(self, inks: Inks) -> dict[str, Any]:
        camera, dataset = self.camera, self.bench.model.dataset
        names, is_line = list(camera.plane.names), camera.plane.is_line
        if is_line:
            names[1] = dataset.target
        kinds = [getattr(dataset.readings.get(name), "kind", "") for name in names]
        return {
            "axes": [name + KINDS.get(kind, "") for name, kind in zip(names, kinds, strict=True)],
            "lanes": is_line and bool(inks.classes),
            "window": camera.window.tolist(),
            "framings": camera.framings,
        }

    def _marks(self, inks: Inks, labels: list[Any], predicted: Ints) -> Ints:
        model = self.bench.model
        if model.view is None:
            return np.zeros(len(labels), dtype=np.intp)
        truths = [query.truth for query in model.view.census.queries]
        if inks.span is not None:
            error = np.abs(np.array(labels, dtype=float) - np.array(truths, dtype=float))
            return WRONG * (error > 2 * model.rmse)
        observed, unknown = inks.places(truths), len(inks.classes)
        wrong: Flags = (observed != predicted) & (observed != unknown) & (predicted != unknown)
        marks = WRONG * wrong + AMBIGUOUS * model.view.votes.ambiguous
        if self.hand.lit:
            row, column = inks.places(self.hand.lit)
            marks += np.where((observed == row) & (predicted == column), LIT, DIMMED)
        return marks

    def _reach(self, places: Floats, numbers: Ints) -> dict[str, Any]:
        """The chosen query's links, each as (agent, strength, share), and the outline around it."""
        query, plane, window = self.hand.agent, self.camera.plane, self.camera.window
        if not isinstance(query, Query) or not (links := query.links):
            return {"links": [], "reach": []}
        strongest = max(link.weight * link.share for link in links) or 1.0
        at = {number: place for place, number in enumerate(numbers.tolist())}
        drawn = [
            (at[link.example.unique_id], link.weight * link.share / strongest, link.share)
            for link in links[:MOST_LINKS]
        ]
        settings, reach = self.bench.settings, links[-1].distance
        if not plane.is_line:
            far = 4 * float(np.abs((window.T - plane.centre) / plane.spread).max())
            outline = plane.outline(query.position, reach, settings, far).tolist()
        elif settings.distance == "cosine":
            outline = []
        else:
            x, half = places[at[query.unique_id], 0], reach * plane.spread[0]
            low, high = window[1] + np.ptp(window[1]) * np.array([-3, 3])
            outline = [[x - half, low], [x + half, low], [x + half, high], [x - half, high]]
        return {"links": drawn, "reach": outline}
