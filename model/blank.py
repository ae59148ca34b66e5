"""A world with no table: you place every agent."""

from typing import Any

import pandas as pd

from knnlab.data.labels import label_order
from knnlab.model.knn_model import KNNModel

SPARE_CLASSES = ("a", "b")


class BlankModel(KNNModel):
    """An empty plane, from 0 to 10 in x and y. Its classes are the labels that are in use."""

    def __init__(self, k: int = 3, **options: Any) -> None:
        # Two examples name the columns and frame the space, and then leave.
        corners = pd.DataFrame({"x": [0, 10], "y": [0, 10], "label": SPARE_CLASSES})
        super().__init__(corners, k=1, holdout=0, scale="none", **options)
        self.remove_all_agents()
        self.k = k

    @property
    def known_classes(self) -> list[Any]:
        """While fewer than two are in use, a and b make up the number."""
        examples, queries = self.space.breeds()
        used = {*(one.label for one in examples), *(one.truth for one in queries)} - {None}
        spare = [label for label in SPARE_CLASSES if label not in used]
        return sorted([*used, *spare[: max(2 - len(used), 0)]], key=label_order)
