"""The decision regions: what the model's own voters would tell a query on each patch."""

from dataclasses import dataclass

import numpy as np

from knnlab.agents.view import View
from knnlab.arrays import Floats
from knnlab.knn.votes import Votes
from knnlab.page.state import work
from knnlab.page.state.camera import Camera
from knnlab.page.state.inks import Inks

PATCH = 5  # pixels on a side, unless that is more work than a redraw can afford
MOST_PATCHES = 20_000
MOST_NEIGHBOURS = 250_000
MOST_BALLOTS = 2_000_000
MOST_CELLS = 1_000_000
MOST_SEARCH = 1_000_000_000
SEE_THROUGH = 110  # the opacity of an ambiguous patch, under which the canvas draws hatching


@dataclass(frozen=True, eq=False)
class Ground:
    """The votes of a grid of patches, row by row from the top. With one column it is one row."""

    view: View
    window: Floats
    places: Floats
    shape: tuple[int, int]
    votes: Votes

    @classmethod
    def under(cls, camera: Camera, view: View) -> "Ground":
        across, down = _shape(camera, view)
        (left, right), (bottom, top) = camera.window
        x = left + (np.arange(across) + 0.5) / across * (right - left)
        y = top - (np.arange(down) + 0.5) / down * (top - bottom)
        places = np.column_stack([np.tile(x, down), np.repeat(y, across)])
        points = camera.plane.lifted(places)
        if view.settings.distance == "cosine":
            points[~points.any(axis=1), 0] = 1  # the origin has no direction, so lend it one
        votes = view.survey.voters.predict(points, view.settings)
        return cls(view, camera.window, places, (across, down), votes)

    def serves(self, camera: Camera, view: View) -> bool:
        return self.view is view and self.window is camera.window

    def pixels(self, inks: Inks) -> bytes:
        """Red, green, blue and opacity for each patch. A surer vote is a deeper colour."""
        votes, classes = self.votes, self.view.census.classes
        if classes:
            places = inks.places(classes)[votes.predicted]
            share = votes.probabilities[np.arange(len(places)), votes.predicted]
            depth = 0.1 + 0.2 * share[:, None] ** 2
        else:
            places, depth = inks.places(votes.predicted), np.array(0.35)
        pixels = np.empty((len(places), 4), dtype=np.uint8)
        pixels[:, :3] = 255 - (255 - inks.rgb()[places]) * depth
        pixels[:, 3] = np.where(votes.ambiguous, SEE_THROUGH, 255)
        return pixels.tobytes()

    def curve(self) -> list[list[float]]:
        """The fitted curve of a regression on one column."""
        return np.column_stack([self.places[:, 0], self.votes.predicted]).tolist()


def _shape(camera: Camera, view: View) -> tuple[int, int]:
    """How many patches across and down. It depends on k, so that it stays put during a run."""
    examples, columns = view.census.example_points.shape
    k = max(min(camera.bench.model.k, examples), view.settings.k)
    most = min(
        MOST_PATCHES,
        MOST_NEIGHBOURS / k,
        MOST_BALLOTS / (k * max(len(view.census.classes), 2)),
        MOST_CELLS / columns,
        MOST_SEARCH / work.search_cost(examples, columns, view.settings),
    )
    if camera.plane.is_line:
        return int(np.clip(most, 2, camera.size[0])), 1
    side = max(PATCH, np.ceil(np.sqrt(camera.size.prod() / most)))
    across, down = np.ceil(camera.size / side).astype(int).tolist()
    return across, down
