"""A sieve, for points that fill many dimensions: search rounded points, then measure the few left.

A processor handles 16-bit whole numbers four times as fast as float64s, and with no error but the
first rounding. That moves each gap by at most one step of the grid, so by the triangle inequality
it moves a distance by at most E = d ** (1 / p) steps. If `count` points are within R once rounded,
they are truly within R + E, and a point that is truly as near is within R + 2E once rounded. The
sieve keeps all of those, and any point that lies off the grid.

A score is what is left of a rounded total without the part that depends on the query alone:
    p = 2:  sum((x - q) ** 2) = 2 * (sum(x * x) / 2 - sum(x * q))   + sum(q * q)
    p = 1:  sum(abs(x - q))   = 2 * (sum(x) / 2 - sum(min(x, q)))   + sum(q)
The halving rounds down, which can lose 1 from a total. Scores for p = 1 are kept trebled, and for
Chebyshev's distance the score is the distance.
"""

from typing import Any

import numpy as np
from llvmlite.binding import get_host_cpu_features

from knnlab.arrays import Floats, Ints
from knnlab.knn.methods import scan
from knnlab.knn.methods.compiling import aligned, compiled, inlined
from knnlab.knn.methods.lanes import (
    bits,
    first_bit,
    get,
    greatest,
    least,
    load,
    repeat,
    shift,
    store,
)
from knnlab.knn.methods.pairs import (
    add_products,
    keep_largest_gaps,
    larger_of_pair,
    subtract_thrice_least,
)
from knnlab.knn.methods.plain import Answer, blank_answer
from knnlab.knn.methods.rounding import OUTSIDE, Grid, Wholes, scattered
from knnlab.knn.methods.threads import share

# Points that are scored at once, against 4 queries: as many as the processor's registers can hold.
TILE = 32 if get_host_cpu_features().get("avx512f") else 16
STRETCH = 6144  # pairs that stay in the fastest cache while every query of a block passes over them
BLOCK = 256  # queries that are sifted together
HIGHEST = 2**31 - 1
CLOSED = -(2**31)  # a limit that no score is under


class Sieve:
    """Points rounded for one distance: p = 1, 2 or infinity."""

    def __init__(self, points: Floats, p: float) -> None:
        self.points, self.p = points, p
        self.grid = Grid(points, p)
        tiles, pairs = -(-len(points) // TILE), (points.shape[1] + 1) // 2

        # The tiles are shuffled. In sorted data, each point could otherwise beat all before it.
        self.first_rows = np.argsort(scattered(tiles)) * TILE
        places = np.argsort(self.first_rows)
        self.tiles = aligned(tiles * pairs * TILE, np.int32).reshape(tiles, pairs, TILE)
        self.halves = aligned(tiles * TILE, np.int32).reshape(tiles, TILE)
        self.inside = np.empty((tiles, TILE), np.uint8)

        def fill(start: int, stop: int) -> int:
            stop = min(stop, start + 1 + 2048 // pairs)
            some = points[start * TILE : stop * TILE]
            rounded, weights = self.grid.round(some, spare=-len(some) % TILE)
            self.tiles[places[start:stop]] = rounded.reshape(-1, TILE, pairs).transpose(0, 2, 1)
            self.inside[start:stop] = (weights != OUTSIDE).reshape(-1, TILE)
            weights[weights == OUTSIDE] = 2**30 if p < np.inf else 0
            self.halves[places[start:stop]] = weights.reshape(-1, TILE) >> 1
            return stop

        share(fill, tiles, points.size * 1e-9)
        self.outliers = np.flatnonzero(self.inside.ravel()[: len(points)] == 0)

    def nearest(self, queries: Floats, count: int, seconds: float) -> Answer:
        """Search, in about so many seconds. A query that keeps too many points is unsettled."""
        distances, rows = blank_answer(len(queries), count)
        room = 8 * count + 512 + len(self.outliers)
        step = 4 * max(1, min(BLOCK, 2**20 // room) // 4)

        def work(start: int, stop: int) -> int:
            block = slice(start, min(stop, start + step))
            kept, sizes = self._sift(queries[block], count, room)
            scan.among(
                self.points, kept, sizes, queries[block], self.p, (distances[block], rows[block])
            )
            return block.stop

        share(work, len(queries), seconds, multiple=4 * max(1, min(16, 2**30 // self.points.size)))
        return distances, rows

    def _sift(self, queries: Floats, count: int, room: int) -> tuple[Ints, Ints]:
        pairs, weights = self.grid.round(queries, spare=-len(queries) % 4)
        if self.p == 2:
            np.negative(pairs.view(np.int16), out=pairs.view(np.int16))
        limits = np.where(weights == OUTSIDE, np.int32(CLOSED), np.int32(HIGHEST))
        lowest = aligned(len(pairs) * ((count + 15) & -16), np.int32).reshape(len(pairs), -1)
        lowest[:] = HIGHEST
        kept = np.empty((len(pairs), room + TILE + 8), np.intp)
        sizes = np.zeros(len(pairs), np.intp)
        error = 1.001 * queries.shape[1] ** (1 / self.p)
        points = self.tiles, self.halves, self.first_rows, self.inside, self.outliers
        state = limits, lowest, kept, sizes, aligned(4 * TILE, np.int32)
        _sift(*points, pairs, weights, self.p, count, error, *state)
        return kept, sizes


@compiled
def _sift(
    tiles: Wholes,
    halves: Wholes,
    first_rows: Ints,
    inside: Any,
    outliers: Ints,
    queries: Wholes,
    weights: Wholes,
    p: float,
    count: int,
    error: float,
    limits: Wholes,
    lowest: Wholes,
    kept: Ints,
    sizes: Ints,
    scores: Wholes,
) -> None:
    """List the rows that each query must measure, in `kept`, and how many, in `sizes`.

    While sifting, `lowest` has each query's lowest scores, `limits` the score that a point must
    be under, and each entry of `kept` has its score in the bits above its row.
    """
    room = kept.shape[1] - TILE - 8 - outliers.shape[0]
    stretch = max(1, STRETCH // (tiles.shape[1] * TILE))
    for first_tile in range(0, tiles.shape[0], stretch):
        last_tile = min(first_tile + stretch, tiles.shape[0])
        for four in range(0, queries.shape[0], 4):
            tile = first_tile
            while True:
                if p == 2:
                    tile, passed = _next_euclidean(
                        tiles, halves, tile, last_tile, queries, four, limits, scores
                    )
                elif p == 1:
                    tile, passed = _next_manhattan(
                        tiles, halves, tile, last_tile, queries, four, limits, scores
                    )
                else:
                    tile, passed = _next_chebyshev(
                        tiles, halves, tile, last_tile, queries, four, limits, scores
                    )
                if not passed:
                    break
                while passed:
                    which = first_bit(passed)
                    passed &= passed - 1
                    query = four + which
                    limit, size = get(limits, query), get(sizes, query)
                    lanes = load(scores, which * TILE, TILE)
                    hopeful = bits(lanes < limit)
                    while hopeful:
                        lane = first_bit(hopeful)
                        hopeful &= hopeful - 1
                        score, row = get(scores, which * TILE + lane), get(first_rows, tile) + lane
                        if not get(inside, row):
                            continue
                        store(kept, query * kept.shape[1] + size, np.int64(score) << 32 | row)
                        size += 1
                        _insert(lowest, query, score)
                    limit = _limit(
                        get(lowest, query * lowest.shape[1] + count - 1),
                        get(weights, query),
                        p,
                        error,
                    )
                    if size > room:
                        size = _drop_beaten(kept, query, size, limit)
                        if 4 * size > 3 * room:
                            limit = np.int32(CLOSED)
                    store(limits, query, limit)
                    store(sizes, query, size)
                tile += 1

    for query in range(queries.shape[0]):
        size = _drop_beaten(kept, query, get(sizes, query), get(limits, query))
        for place in range(size):
            kept[query, place] &= 0xFFFFFFFF
        if get(limits, query) != CLOSED:
            for outlier in outliers:
                kept[query, size] = outlier
                size += 1
        store(sizes, query, size)


def _scorer(fold: Any, finish: Any) -> Any:
    """Compile the search for the next tile in which any of four queries has a point to keep."""

    @inlined
    def next_tile(
        tiles: Wholes,
        halves: Wholes,
        first_tile: int,
        last_tile: int,
        queries: Wholes,
        four: int,
        limits: Wholes,
        scores: Wholes,
    ) -> tuple[int, int]:
        pairs = queries.shape[1]
        for tile in range(first_tile, last_tile):
            a = b = c = d = load(halves, tile * TILE, TILE)
            for pair in range(pairs):
                points = load(tiles, (tile * pairs + pair) * TILE, TILE)
                a = fold(a, points, repeat(get(queries, four * pairs + pair), TILE))
                b = fold(b, points, repeat(get(queries, (four + 1) * pairs + pair), TILE))
                c = fold(c, points, repeat(get(queries, (four + 2) * pairs + pair), TILE))
                d = fold(d, points, repeat(get(queries, (four + 3) * pairs + pair), TILE))
            a, b, c, d = finish(a), finish(b), finish(c), finish(d)
            in_a, in_b = bits(a < get(limits, four)), bits(b < get(limits, four + 1))
            in_c, in_d = bits(c < get(limits, four + 2)), bits(d < get(limits, four + 3))
            if in_a | in_b | in_c | in_d:
                store(scores, 0, a)
                store(scores, TILE, b)
                store(scores, 2 * TILE, c)
                store(scores, 3 * TILE, d)
                return tile, (in_a > 0) + 2 * (in_b > 0) + 4 * (in_c > 0) + 8 * (in_d > 0)
        return last_tile, 0

    return next_tile


_unchanged = inlined(lambda scores: scores)
_next_euclidean = _scorer(add_products, _unchanged)
_next_manhattan = _scorer(subtract_thrice_least, _unchanged)
_next_chebyshev = _scorer(keep_largest_gaps, larger_of_pair)


@inlined
def _insert(lowest: Wholes, query: int, score: Any) -> None:
    """Slide a score into a query's lowest."""
    first = query * lowest.shape[1]
    before = repeat(np.int32(CLOSED), 16)
    for sixteenth in range(lowest.shape[1] >> 4):
        old = load(lowest, first + 16 * sixteenth, 16)
        store(lowest, first + 16 * sixteenth, least(greatest(shift(before, old), score), old))
        before = old


@inlined
def _limit(score: int, weight: int, p: float, error: float) -> Any:
    """A score above that of every point within 2E of a point with this one."""
    if p == 2:
        above = ((np.sqrt(2.0 * score + weight + 1) + 2 * error) ** 2 - weight) / 2
    else:
        above = score + (3 * error + 0.5 if p == 1 else 2 * error)
    return np.int32(min(above + 2, HIGHEST))


@inlined
def _drop_beaten(kept: Ints, query: int, size: int, limit: int) -> int:
    first = query * kept.shape[1]
    left = 0
    for place in range(size):
        entry = get(kept, first + place)
        store(kept, first + left, entry)
        left += entry >> 32 < limit
    return left
