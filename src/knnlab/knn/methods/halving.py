"""Put points in the order of a k-d tree, by halving them again and again along a column.

Every aligned run of 2 ** i points is one cell of the tree, so the tree needs no pointers. The
order affects only speed: a search trusts nothing but the boxes measured afterwards.
"""

import numpy as np

from knnlab.arrays import Floats, Ints
from knnlab.knn.methods.compiling import compiled, inlined
from knnlab.knn.methods.lanes import get, store
from knnlab.knn.methods.threads import share

LEAF = 32  # points in the smallest cell
CACHED = 8192  # points that are halved all the way down while they are in the processor's cache
ROW = 2**32 - 1  # a key holds a row in these bits, and that row's value in the bits above
SECONDS = 2.5e-9  # to take one point through one halving


class Halving:
    """The order of some points, and where each cell was cut.

    Attributes:
        rows: The points' rows, leaf after leaf.
        cut_columns, cut_values: For each leaf, the cut that parts it from the leaves before.
    """

    def __init__(self, points: Floats) -> None:
        count = len(points)
        span = max(LEAF, 1 << (count - 1).bit_length())
        self.rows = np.arange(count)
        self.cut_columns = np.zeros(span // LEAF, np.intp)
        self.cut_values = np.full(span // LEAF, np.inf)
        while span > CACHED:
            self._halve(points, span, span // 2)
            span //= 2
        self._halve(points, span, LEAF)
        self.rows &= ROW

    def _halve(self, points: Floats, span: int, last_span: int) -> None:
        def work(start: int, stop: int) -> None:
            cuts = self.cut_columns, self.cut_values
            _halve_cells(points, self.rows, start, stop, span, last_span, *cuts)

        halvings = (span // last_span).bit_length() - 1
        share(work, len(points), len(points) * halvings * SECONDS, multiple=span)

    def by_leaf(self, queries: Floats) -> Ints:
        """An order for queries in which each mostly needs the leaves that the last one read."""
        keys = np.empty(len(queries), np.intp)

        def work(start: int, stop: int) -> None:
            _find_leaves(queries, start, stop, self.cut_columns, self.cut_values, keys)

        share(work, len(queries), len(queries) * 2e-8)
        keys.sort()
        keys &= ROW
        return keys


@compiled
def _halve_cells(
    points: Floats,
    keys: Ints,
    start: int,
    stop: int,
    first_span: int,
    last_span: int,
    cut_columns: Ints,
    cut_values: Floats,
) -> None:
    columns = points.shape[1]
    for cell in range(start, stop, first_span):
        span = first_span
        while span > last_span:
            for low in range(cell, min(cell + first_span, stop - span // 2), span):
                middle, high = low + span // 2, min(low + span, stop)
                column, origin, scale = _widest(points, keys, low, high)
                for place in range(low, high):
                    row = get(keys, place) & ROW
                    value = (get(points, row * columns + column) - origin) * scale
                    value = value if value < 2e9 else 2e9
                    value = value if value > -2e9 else -2e9
                    store(keys, place, np.int64(value) << 32 | row)
                _select(keys, low, middle, high)
                cut = get(points, (get(keys, middle) & ROW) * columns + column)
                store(cut_columns, middle // LEAF, column)
                store(cut_values, middle // LEAF, cut)
            span //= 2


@inlined
def _widest(points: Floats, keys: Ints, low: int, high: int) -> tuple[int, float, float]:
    """The column in which a sample of a cell is most spread, and how to fit its values to keys."""
    columns = points.shape[1]
    size = 16 if high - low <= 512 else 64
    step = (high - low) // size
    widest, widest_spread, origin = 0, -1.0, 0.0
    for column in range(columns):
        first = get(points, (get(keys, high - 1) & ROW) * columns + column)
        total = squares = 0.0
        for taken in range(size):
            gap = get(points, (get(keys, low + taken * step) & ROW) * columns + column) - first
            total += gap
            squares += gap * gap
        spread = squares - total * total / (size + 1)
        if spread > widest_spread:
            widest, widest_spread, origin = column, spread, first
    return widest, origin, 1e9 / np.sqrt(widest_spread + 1e-300)


@inlined
def _select(keys: Ints, low: int, middle: int, high: int) -> None:
    """Quickselect: move the keys that belong before `middle` there. No two keys are equal."""
    while high - low > 1:
        # The pivot is the median of three keys, drawn so that no pattern in the data matters.
        draw = (low + high) * 0x5851F42D4C957F2D
        one = low + ((draw >> 8 & 0xFFFF) * (high - low) >> 16)
        two = low + ((draw >> 24 & 0xFFFF) * (high - low) >> 16)
        three = low + ((draw >> 40 & 0xFFFF) * (high - low) >> 16)
        a, b, c = get(keys, one), get(keys, two), get(keys, three)
        chosen = two if (a < b) == (b < c) else (one if (b < a) == (a < c) else three)
        pivot = get(keys, chosen)
        store(keys, chosen, get(keys, high - 1))

        border = low
        for place in range(low, high - 1):
            key = get(keys, place)
            store(keys, place, get(keys, border))
            store(keys, border, key)
            border += key < pivot
        store(keys, high - 1, get(keys, border))
        store(keys, border, pivot)
        if border == middle:
            return
        low, high = (border + 1, high) if border < middle else (low, border)


@compiled
def _find_leaves(
    queries: Floats, start: int, stop: int, cut_columns: Ints, cut_values: Floats, keys: Ints
) -> None:
    for query in range(start, stop):
        store(keys, query, query)
    half = cut_values.shape[0] // 2
    while half:
        for query in range(start, stop):
            leaf = get(keys, query) >> 32
            value = get(queries, query * queries.shape[1] + get(cut_columns, leaf + half))
            leaf += half * (value >= get(cut_values, leaf + half))
            store(keys, query, leaf << 32 | query)
        half //= 2
