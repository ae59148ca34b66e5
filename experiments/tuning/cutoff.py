"""For two classes: what each cut-off on the positive class's probability would give."""

import numpy as np
import pandas as pd

from knnlab.arrays import Flags, Floats
from knnlab.experiments.selection import merit
from knnlab.knn.equality import reaches
from knnlab.knn.metrics import matrix_scores
from knnlab.knn.roc import cutoffs

# youden is recall less the false positive rate: the point furthest above the ROC plot's diagonal.
CUTOFF_METRICS = ("f1", "youden", "accuracy", "kappa", "mcc")
CURVE_COLUMNS = ("threshold", "fpr", "recall", "precision")


def curve(is_positive: Flags, probability: Floats) -> pd.DataFrame:
    """The points of the ROC and precision-recall curves, from the highest cut-off down."""
    tried = cutoffs(is_positive, probability)
    found = matrix_scores(tried.matrices) | {"threshold": tried.thresholds}
    return pd.DataFrame({name: found[name] for name in CURVE_COLUMNS})


def best_threshold(is_positive: Flags, probability: Floats, metric: str) -> float:
    """The best cut-off, halfway to the next lower probability. Of equals, the nearest to 0.5."""
    tried = cutoffs(is_positive, probability)
    found = matrix_scores(tried.matrices)
    found["youden"] = found["recall"] - found["fpr"]
    merits = merit(found[metric], metric)
    edges = np.append(tried.thresholds.clip(max=1), 0)
    halfway = (edges[:-1] + edges[1:]) / 2
    if edges[1] == 1:  # some row is certain, so no cut-off calls every row negative
        merits, halfway = merits[1:], halfway[1:]
    best = halfway[reaches(merits, merits.max())]
    return float(best[np.abs(best - 0.5).argmin()])
