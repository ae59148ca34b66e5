"""The searches that `search.py` times, and their data."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.datasets import load_sample_image

KINDS = ("uniform", "clustered", "lattice", "photo")
POWERS = {"euclidean": 2, "cosine": 2, "manhattan": 1, "chebyshev": np.inf}

# Columns, examples and queries. Wide data gets fewer queries, so that the peers finish in time.
SHAPES = [
    (2, 1_000, 1_000),
    (2, 1_000_000, 50_000),
    (3, 30_000, 30_000),
    (3, 1_000_000, 50_000),
    (8, 1_000, 1_000),
    (8, 100_000, 3_000),
    (16, 10_000, 3_000),
    (16, 1_000_000, 300),
    (64, 1_000, 1_000),
    (64, 50_000, 1_000),
    (784, 1_000, 1_000),
    (784, 10_000, 500),
]
OTHER_SHAPES = [(3, 30_000, 10_000), (16, 10_000, 500), (64, 5_000, 200)]
OTHER_DISTANCES = ["manhattan", "chebyshev", "cosine", "minkowski-3", "minkowski-1.5"]


@dataclass(frozen=True)
class Case:
    distance: str
    kind: str
    columns: int
    examples: int
    queries: int
    ks: tuple[int, ...]

    def name(self, k: int) -> str:
        return (
            f"{self.distance} {self.kind} d={self.columns} n={self.examples} m={self.queries} k={k}"
        )

    @property
    def p(self) -> float:
        return POWERS.get(self.distance) or float(self.distance.partition("-")[2])

    def data(self) -> tuple[np.ndarray, np.ndarray]:
        """Examples and queries, drawn alike."""
        rng = np.random.default_rng(0)
        shape = self.examples + self.queries, self.columns
        if self.kind == "uniform":
            points = rng.random(shape)
        elif self.kind == "clustered":
            cluster = rng.integers(50, size=shape[0])
            centres, widths = rng.normal(size=(50, self.columns)), rng.uniform(0.02, 0.3, (50, 1))
            points = centres[cluster] + widths[cluster] * rng.normal(size=shape)
        elif self.kind == "lattice":  # about one example a point, so many copies and many ties
            side = max(2, round(self.examples ** (1 / self.columns)))
            points = 1.0 + rng.integers(side, size=shape)
        else:
            points = _patches(rng, *shape)
        return points[: self.examples], points[self.examples :]


def _patches(rng: np.random.Generator, count: int, columns: int) -> np.ndarray:
    """Real data: patches of scikit-learn's two photographs, with their copies and correlations."""
    photos = np.hstack([load_sample_image(name) for name in ("china.jpg", "flower.jpg")])
    window = {2: (1, 1, 2), 3: (1, 1, 3), 8: (2, 4, 1), 16: (4, 4, 1), 64: (8, 8, 1)}
    patches = sliding_window_view(photos, window.get(columns, (28, 28, 1)))
    places = patches.shape[:3]
    chosen = rng.choice(np.prod(places), count, replace=count > np.prod(places))
    return 1.0 + patches[np.unravel_index(chosen, places)].reshape(count, columns)


CASES = [Case("euclidean", kind, *shape, (1, 10, 100)) for shape in SHAPES for kind in KINDS] + [
    Case(distance, kind, *shape, (10,))
    for distance in OTHER_DISTANCES
    for shape in OTHER_SHAPES
    for kind in KINDS
]
