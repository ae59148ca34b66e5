"""The simulation: `KNNModel`, its world and its reporters."""

from knnlab.model.blank import BlankModel
from knnlab.model.knn_model import KNNModel

__all__ = ["BlankModel", "KNNModel"]
