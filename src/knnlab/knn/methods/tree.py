"""A k-d tree, for points that fill few dimensions.

A leaf holds 32 points and a node holds the boxes round its 8 children, both column by column, so
lanes measure a whole leaf or a whole node at once. Node i has the children 8i + 1 to 8i + 8.

A box's total is never more than that of a point inside it, even after rounding: both add up the
columns in the same order, and rounding never makes a larger number smaller than a lesser one.
"""

from typing import Any

import numpy as np

from knnlab.arrays import Floats, Ints
from knnlab.knn.methods import best
from knnlab.knn.methods.compiling import aligned, compiled, inlined
from knnlab.knn.methods.halving import LEAF, Halving
from knnlab.knn.methods.lanes import (
    bits,
    counting,
    first_bit,
    get,
    greatest,
    least,
    load,
    lowest,
    magnitude,
    repeat,
    store,
    where,
)
from knnlab.knn.methods.plain import Answer, blank_answer
from knnlab.knn.methods.powers import distance, grown
from knnlab.knn.methods.threads import share
from knnlab.knn.methods.underestimates import power_below

PATIENCE = 2**20  # columns of leaves and nodes that a walk reads before it returns to Python
CACHE = 2**16  # numbers that stay in the processor's cache, in whatever order they are read


class Tree:
    """The tree of some points, which serves every distance."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        self.halving = Halving(points)
        leaves, columns = -(-len(points) // LEAF), points.shape[1]
        self.first_leaf = 1
        while 7 * self.first_leaf + 1 < leaves:
            self.first_leaf = 8 * self.first_leaf + 1
        self.leaves = aligned(leaves * columns * LEAF, np.float64)

        # For each node and column, 8 lows and then 8 highs. An unused box is inside out.
        nodes = (self.first_leaf + leaves + 6) // 8
        self.boxes = aligned(nodes * columns * 16, np.float64)
        self.boxes.reshape(-1, 2, 8)[:] = [[np.inf], [-np.inf]]

        def fill(start: int, stop: int) -> None:
            _fill(points, self.halving.rows, self.leaves, self.boxes, self.first_leaf, start, stop)

        share(fill, leaves, points.size * 2e-9)
        _enclose(self.boxes, nodes, columns)

    def nearest(
        self, queries: Floats, count: int, p: float, careful: bool, seconds: float
    ) -> Answer:
        """Search, in about so many seconds. Being careful suits any p and values of any size."""
        answer = blank_answer(len(queries), count)
        worth_sorting = self.points.size > CACHE and len(queries) > 256
        order = self.halving.by_leaf(queries) if worth_sorting else np.arange(len(queries))

        def work(start: int, stop: int) -> int:
            return start + self._walk(queries, order[start:stop], p, careful, answer)[0]

        share(work, len(queries), seconds)
        return answer

    def reads(self, queries: Floats, count: int, p: float) -> float:
        """How many leaves and nodes a search reads for a query, on a trial of a few."""
        sample = queries[:: -(-len(queries) // 8)].copy()
        sample.flags.writeable = False
        answer = blank_answer(len(sample), count)
        done, reads = self._walk(sample, np.arange(len(sample)), p, False, answer)
        return reads / done

    def _walk(
        self, queries: Floats, order: Ints, p: float, careful: bool, answer: Answer
    ) -> tuple[int, int]:
        tree = self.points, self.halving.rows, self.leaves, self.boxes, self.first_leaf
        room = *best.room(answer[1].shape[1]), aligned(LEAF + 8 * 12, np.float64)
        return _walk(*tree, queries, order, p, p if careful else None, *room, *answer)


@compiled
def _fill(
    points: Floats,
    rows: Ints,
    leaves: Floats,
    boxes: Floats,
    first_leaf: int,
    start: int,
    stop: int,
) -> None:
    """Copy points to their leaves, and measure the leaves' boxes. Spare places are at infinity."""
    count, columns = points.shape
    for leaf in range(start, stop):
        size = min(LEAF, count - leaf * LEAF)
        for lane in range(LEAF):
            row = get(rows, leaf * LEAF + min(lane, size - 1))
            for column in range(columns):
                value = get(points, row * columns + column)
                store(leaves, (leaf * columns + column) * LEAF + lane, value)
        for column in range(columns):
            place = (leaf * columns + column) * LEAF
            values = load(leaves, place, LEAF)
            _set_box(boxes, first_leaf + leaf, columns, column, values, values)
            for lane in range(size, LEAF):
                store(leaves, place + lane, np.inf)


@compiled
def _enclose(boxes: Floats, nodes: int, columns: int) -> None:
    """Give each node's parent the box round that node's children."""
    for node in range(nodes - 1, 0, -1):
        for column in range(columns):
            place = (node * columns + column) * 16
            lows, highs = load(boxes, place, 8), load(boxes, place + 8, 8)
            _set_box(boxes, node, columns, column, lows, highs)


@inlined
def _set_box(boxes: Floats, node: int, columns: int, column: int, lows: Any, highs: Any) -> None:
    place = ((node - 1) // 8 * columns + column) * 16 + (node - 1) % 8
    store(boxes, place, lowest(lows))
    store(boxes, place + 8, -lowest(highs * -1.0))


@compiled
def _walk(
    points: Floats,
    point_rows: Ints,
    leaves: Floats,
    boxes: Floats,
    first_leaf: int,
    queries: Floats,
    order: Ints,
    p: float,
    careful_p: float | None,
    totals: Floats,
    rows: Ints,
    pending: Floats,
    distances: Floats,
    found: Ints,
) -> tuple[int, int]:
    """Answer queries until patience runs out. Return how many, and the leaves and nodes read.

    `pending` holds the totals of the last leaf's points, and then those of the unvisited children
    at each depth. When `careful_p` is set, the lists hold distances in place of totals. Numba
    compiles only the branches that it needs when `careful_p` is None.
    """
    columns, count = queries.shape[1], found.shape[1]
    reads = done = 0
    while done < order.shape[0] and reads * columns < PATIENCE:
        query = get(order, done)
        best.clear(totals, rows, count)
        worst = np.inf
        node, parent, top = 0, 0, LEAF - 8
        while top >= LEAF or node == 0:
            reads += 1
            if node < first_leaf:
                top += 8
                store(pending, top, _to_boxes(boxes, node, queries, query, p, careful_p))
                parent = node
            else:
                leaf = node - first_leaf
                measured = _to_points(leaves, leaf, queries, query, p, careful_p)
                store(pending, 0, measured)
                hopeful = bits(measured < worst)
                while hopeful:
                    lane = first_bit(hopeful)
                    hopeful &= hopeful - 1
                    total, row = get(pending, lane), get(point_rows, leaf * LEAF + lane)
                    if careful_p is not None:
                        total = distance(points, row, queries, query, careful_p)
                        if total >= worst:
                            continue
                    before, worst = worst, best.add(totals, rows, count, total, row, worst)
                    if count <= best.SHORT or worst < before:
                        hopeful &= bits(measured < worst)

            # Go to the nearest unvisited child that could hold a better point, climbing if none.
            while top >= LEAF:
                children = load(pending, top, 8)
                nearest = lowest(children)
                if nearest < worst:
                    child = first_bit(bits(children <= nearest))
                    store(pending, top, where(counting(8) == child, np.inf, children))
                    node = 8 * parent + 1 + child
                    break
                node, top, parent = -1, top - 8, (parent - 1) >> 3

        power = p if careful_p is None else 1.0
        best.report(totals, rows, power, points, queries, query, (distances, found))
        done += 1
    return done, reads


def _measurer(gaps_at: Any, width: int) -> Any:
    """Compile the measuring of one leaf's points, or of one node's boxes."""

    @inlined
    def measure(
        table: Floats, entry: int, queries: Floats, query: int, p: float, careful_p: float | None
    ) -> Any:
        columns = queries.shape[1]
        totals = repeat(0.0, width)
        power = p if careful_p is None else np.inf
        for column in range(columns):
            gaps = gaps_at(table, entry * columns + column, get(queries, query * columns + column))
            totals = grown(totals, gaps, power)
        if careful_p is None:
            return totals

        # Just under the distance. In units of the largest gap, no power can overflow.
        largest, totals = totals, repeat(0.0, width)
        unit = repeat(1.0, width) / greatest(largest, 1e-300)
        for column in range(columns):
            gaps = gaps_at(table, entry * columns + column, get(queries, query * columns + column))
            totals = totals + power_below(magnitude(gaps) * unit, p)
        return largest * greatest(power_below(totals, 1 / p), 1 - 1e-9)

    return measure


@inlined
def _point_gaps(leaves: Floats, place: int, value: float) -> Any:
    return load(leaves, place * LEAF, LEAF) - value


@inlined
def _box_gaps(boxes: Floats, place: int, value: float) -> Any:
    lows, highs = load(boxes, place * 16, 8), load(boxes, place * 16 + 8, 8)
    return greatest(lows, least(highs, value)) - value


_to_points = _measurer(_point_gaps, LEAF)
_to_boxes = _measurer(_box_gaps, 8)
