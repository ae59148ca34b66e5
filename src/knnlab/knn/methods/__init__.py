"""Exact nearest-neighbour search. `Searcher` picks the fastest of several methods."""

from knnlab.knn.methods.searcher import Searcher, warm_up

__all__ = ["Searcher", "warm_up"]
