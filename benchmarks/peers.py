"""Other libraries' exact searches. Each builds its index and returns the function that searches it.

They keep their default thread counts, which like knnlab's follow OMP_NUM_THREADS, and get whichever
documented options make them faster here. faiss measures in float32.
"""

from collections.abc import Callable

import faiss
import numpy as np
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree
from sklearn.neighbors import NearestNeighbors

from knnlab.knn.methods.threads import cores

Search = Callable[[np.ndarray, int], np.ndarray]  # queries and k, to distances


def sklearn_tree(examples: np.ndarray, p: float) -> Search:
    index = NearestNeighbors(algorithm="kd_tree", p=p, n_jobs=cores()).fit(examples)
    return lambda queries, k: index.kneighbors(queries, k)[0]


def sklearn_brute(examples: np.ndarray, p: float) -> Search:
    index = NearestNeighbors(algorithm="brute", p=p).fit(examples)
    return lambda queries, k: index.kneighbors(queries, k)[0]


def ckdtree(examples: np.ndarray, p: float) -> Search:
    index = cKDTree(examples, balanced_tree=False)
    return lambda queries, k: index.query(queries, k, p=p, workers=cores())[0]


def pykdtree(examples: np.ndarray, p: float) -> Search:
    index = KDTree(examples)
    return lambda queries, k: index.query(queries, k)[0]


def faiss_flat(examples: np.ndarray, p: float) -> Search:
    metrics = {1: faiss.METRIC_L1, 2: faiss.METRIC_L2, np.inf: faiss.METRIC_Linf}
    index = faiss.IndexFlat(examples.shape[1], metrics.get(p, faiss.METRIC_Lp))
    index.metric_arg = p
    index.add(examples.astype(np.float32))
    root = 1 if p == np.inf else 1 / p
    return lambda queries, k: index.search(queries.astype(np.float32), k)[0] ** root


def peers_for(columns: int, p: float) -> list[Callable[[np.ndarray, float], Search]]:
    """The peers that can take a case. scikit-learn itself uses no tree above 15 columns."""
    peers = [ckdtree, faiss_flat, sklearn_brute]
    if p == 2 and columns < 128:
        peers.insert(0, pykdtree)
    if columns <= 15:
        peers.append(sklearn_tree)
    return peers
