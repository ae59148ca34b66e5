"""What the lessons share: the two small sets of examples, the course's tie rule, and scoring."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import pandas as pd

from knnlab.experiments.summary import Figures, number
from knnlab.model import KNNModel

SET_A = pd.DataFrame(
    [
        (1, 0.5, 0, "NO"),
        (-1, -1, 0, "SI"),
        (1, 0, -1, "SI"),
        (0, 0, 1, "NO"),
        (1, -0.5, -0.5, "NO"),
    ],
    columns=["x", "y", "z", "class"],
)
SET_B = pd.DataFrame(
    [(1, 2, 1), (3, 1, 1), (2, 1, 1), (0, 1, 0), (1, 1, 0), (0, 0, 1)], columns=["x", "y", "class"]
)

# The earlier row takes a tied place, and the nearest voter settles a tied vote.
COURSE_RULE: dict[str, Any] = {"distance_ties": "first", "vote_ties": "nearest"}
WEIGHTED = "inv_floor"  # a neighbour weighs 1 over its distance, and 1000 at most


def mesh(low: int, high: int, steps: int, dimensions: int) -> list[tuple[float, ...]]:
    """The points of a cube, with `steps` to each unit. The first coordinate changes slowest."""
    # Dividing is exact to the last digit. Adding 0.1 again and again is not.
    axis = [i / steps for i in range(low * steps, high * steps + 1)]
    return list(product(axis, repeat=dimensions))


def world_of(examples: pd.DataFrame, queries: Any, truth: Any = None, **settings: Any) -> KNNModel:
    """A model whose examples are a table's rows, with the class last, under the course's rule."""
    points, labels = examples.iloc[:, :-1], examples.iloc[:, -1]
    options = {"task": "classification", **COURSE_RULE, **settings}
    return KNNModel.from_arrays(points, labels, queries, truth, **options)


def scores(world: Callable[..., KNNModel], ks: list[int]) -> Iterator[Figures]:
    """Two-class matrices and metrics at each k: under the course's rule, then knnlab's default."""
    metrics = ["accuracy", "precision", "recall", "specificity", "f1"]
    header = ["k", "TN", "FP", "FN", "TP", *metrics, "ambiguous"]
    for title, rule in ("The course's rule", "first"), ("Tied examples share", "share"):
        model, rows = world(distance_ties=rule), []
        for k in ks:
            model.go_to(k)
            cells = map(str, model.confusion_matrix.ravel())
            values = (number(getattr(model, metric), places=6) for metric in metrics)
            rows.append([str(k), *cells, *values, str(model.count_ambiguous)])
        yield Figures(f"{title} (distance_ties = {rule})", header, rows)
