"""However a search goes about it, it finds what sorting whole numbers finds."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest

from knnlab import nearest
from knnlab.knn import search, sites
from knnlab.knn.methods import Searcher
from knnlab.knn.search import Index
from knnlab.knn.settings import Settings


def one_crowd(rng):
    """Few rows are copies, so they aren't merged at first. But every query is beside them."""
    examples = rng.integers(0, 3000, (6000, 2))
    examples[1:400:2] = 1500
    return examples, 1500 + rng.integers(-2, 3, (300, 2))


WORLDS = {
    "lattice": lambda rng: (rng.integers(0, 45, (2000, 2)), rng.integers(0, 45, (700, 2))),
    "duplicates": lambda rng: (rng.integers(0, 3, (2000, 2)), rng.integers(0, 3, (700, 2))),
    "yes and no": lambda rng: (rng.integers(0, 2, (1500, 14)), rng.integers(0, 2, (300, 14))),
    "mixed scales": lambda rng: rng.integers(0, 9, (2, 900, 3)) * [1, 10, 300],
    "one crowd": one_crowd,
}


@cache
def sorted_exactly(world, distance, leave_out=False):
    examples, queries = WORLDS[world](np.random.default_rng(0))
    queries = examples[: len(queries)] if leave_out else queries
    gaps = np.abs(queries[:, None] - examples)
    totals = {"manhattan": np.sum, "chebyshev": np.max}.get(distance)
    totals = totals(gaps, axis=2) if totals else np.sqrt((gaps**2).sum(axis=2))
    if leave_out:
        np.fill_diagonal(totals, 2**40)
    rows = np.argsort(totals, axis=1, kind="stable")[:, :60]
    return examples, queries, np.take_along_axis(totals, rows, axis=1), rows


@pytest.mark.parametrize("method", [None, "plain", "tree", "sieve", "scan", "careful_tree"])
@pytest.mark.parametrize("distance", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("world", WORLDS)
def test_every_method_gives_the_same_neighbours_and_ties(monkeypatch, world, distance, method):
    examples, queries, distances, rows = sorted_exactly(world, distance)
    usual = Searcher.nearest

    def forced(self, queries, count, to_come):
        return usual(self, queries, count, method if method in self.methods(count) else None)

    monkeypatch.setattr(Searcher, "nearest", forced)
    monkeypatch.setattr(search, "PIECE", 5000)
    for k, unit, offset in (1, 1, 0), (7, 0.1, 42000), (60, 1, 1.7e9):
        found = nearest(examples * unit + offset, queries * unit + offset, k, distance)
        assert np.array_equal(found[1], rows[:, :k])
        np.testing.assert_allclose(found[0], distances[:, :k] * unit, atol=1e-9)


@pytest.mark.parametrize("world", WORLDS)
def test_rows_are_left_out_and_the_next_distance_is_known(world):
    examples, queries, distances, rows = sorted_exactly(world, "manhattan", leave_out=True)
    index, seen = Index(examples, Settings(distance="manhattan")), 0
    for block in index.search(queries, 59, leave_out=np.arange(len(queries))):
        assert np.array_equal(block.rows, rows[block.queries, :59])
        assert np.array_equal(block.distances, distances[block.queries])
        seen += len(block)
    assert seen == len(queries)


def test_a_crowd_is_merged_once_it_gets_in_the_way():
    examples, queries = one_crowd(np.random.default_rng(0))
    index = Index(examples, Settings(), only_for=len(queries))
    assert not index.sites.merged
    index.nearest(queries, 3)
    assert index.sites.sizes.max() == 200


def test_equal_hashes_merge_only_equal_rows(monkeypatch):
    examples, queries, _, rows = sorted_exactly("duplicates", "euclidean")
    monkeypatch.setattr(sites, "_hashes", lambda points: np.zeros(len(points), np.int64))
    assert np.array_equal(nearest(examples, queries, 60)[1], rows)


@pytest.mark.parametrize("size", [1e200, 1e-200])
@pytest.mark.parametrize("distance", ["euclidean", "manhattan", "cosine"])
def test_the_size_of_the_numbers_changes_no_neighbour(size, distance):
    examples, queries = np.random.default_rng(0).normal(size=(2, 50, 3))
    expected = nearest(examples, queries, 5, distance)[1]
    assert np.array_equal(nearest(examples * size, queries * size, 5, distance)[1], expected)


def test_many_threads_may_share_an_index():
    examples, queries, _, rows = sorted_exactly("lattice", "euclidean")
    index = Index(examples, Settings())
    with ThreadPoolExecutor(12) as pool:
        ks = range(1, 61)
        for k, found in zip(ks, pool.map(lambda k: index.nearest(queries, k), ks), strict=True):
            assert np.array_equal(found[1], rows[:, :k])


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache is named the Linux way")
def test_compiled_code_is_cached_when_the_package_cant_be_written_to(tmp_path):
    (tmp_path / "__pycache__").touch()  # a file in the folder's place stops even root
    (tmp_path / "loop.py").write_text(
        "from knnlab.knn.methods.compiling import compiled\n"
        "@compiled\ndef twice(x): return 2 * x\n"
        "print(twice(2), sum(twice.stats.cache_hits.values()))"
    )
    options = {"env": os.environ | {"XDG_CACHE_HOME": str(tmp_path / "user")}, "text": True}
    command = [sys.executable, tmp_path / "loop.py"]
    assert [subprocess.check_output(command, **options) for _ in range(2)] == ["4 0\n", "4 1\n"]
    assert list((tmp_path / "user").rglob("*.nbi"))
