"""Every search method gives the plain one's distances, bit for bit, and the plain one is right."""

from decimal import Decimal, localcontext

import numpy as np
import pytest

from knnlab.knn.methods import Searcher, plain, product

POWERS = [2, 1, np.inf, 3, 0.5, 2.5, 400]


def clusters(rng, shape):
    return rng.normal(size=(5, shape[1]))[rng.integers(5, size=shape[0])] + rng.normal(
        0, 1e-6, shape
    )


def with_outliers(rng, shape):
    return rng.normal(size=shape) * np.where(rng.random((shape[0], 1)) < 0.01, 1e7, 1)


DATA = {
    "uniform": lambda rng, shape: rng.random(shape),
    "lattice": lambda rng, shape: rng.integers(3, size=shape) / 1,
    "decimal lattice": lambda rng, shape: rng.integers(12, size=shape) / 10,
    "duplicates": lambda rng, shape: rng.random((9, shape[1]))[rng.integers(9, size=shape[0])],
    "one point": lambda rng, shape: np.full(shape, 0.1),
    "sorted": lambda rng, shape: np.sort(rng.random(shape), axis=0),
    "large offset": lambda rng, shape: 1e12 + rng.random(shape),
    "mixed scales": lambda rng, shape: rng.normal(size=shape) * np.logspace(-9, 9, shape[1]),
    "tight clusters": clusters,
    "outliers": with_outliers,
    "huge": lambda rng, shape: rng.normal(size=shape) * 1e200,
    "tiny": lambda rng, shape: rng.normal(size=shape) * 1e-200,
    "subnormal": lambda rng, shape: rng.integers(999, size=shape) * 5e-324,
    "every size": lambda rng, shape: (
        rng.normal(size=shape) * np.logspace(-300, 300, shape[0])[:, None]
    ),
    "beyond float64": lambda rng, shape: rng.uniform(-1, 1, shape) * 1.7e308,
}


def drawn(kind, points, queries, columns):
    """Points, and queries of which a few are points too."""
    rng = np.random.default_rng(columns)
    rows = DATA[kind](rng, (points + queries, columns))
    asked = rng.permutation(len(rows))[:queries]
    return np.delete(rows, asked[3:], axis=0)[:points], rows[asked]


def assert_every_method_agrees(points, queries, counts, p):
    every = plain.measure(points.T[:, None, :], queries.T[:, :, None], p)
    searcher = Searcher(points, p)
    for count in counts:
        for method in searcher.methods(count):
            distances, rows = searcher.nearest(queries, count, method)
            assert np.array_equal(distances, np.sort(every)[:, :count]), (method, count)
            assert np.array_equal(distances, np.take_along_axis(every, rows, 1)), (method, count)
            assert np.diff(np.sort(rows), prepend=-1).all(), (method, count)


@pytest.mark.parametrize("p", POWERS)
@pytest.mark.parametrize("kind", DATA)
def test_methods_agree(kind, p):
    for columns in 1, 3, 19:
        assert_every_method_agrees(*drawn(kind, 700, 9, columns), [1, 8, 9, 50, 400], p)


@pytest.mark.parametrize("size", [1, 2, 7, 31, 32, 33, 255, 256, 257, 2049])
def test_methods_agree_at_the_edges_of_leaves_and_nodes(size):
    for p in 2, 1.5:
        assert_every_method_agrees(*drawn("uniform", size, 5, 2), {1, (size + 1) // 2, size}, p)


@pytest.mark.parametrize("p", [2, 1, np.inf])
@pytest.mark.parametrize("kind", ["uniform", "lattice", "outliers", "tight clusters"])
def test_methods_agree_on_wide_and_on_long_tables(kind, p):
    assert_every_method_agrees(*drawn(kind, 300, 6, 785), [5], p)
    assert_every_method_agrees(*drawn(kind, 20_000, 20, 8), [3, 2000], p)


def test_the_tree_answers_sorted_queries_in_their_own_order():
    points, queries = drawn("uniform", 40_000, 600, 2)
    searcher = Searcher(points, 2)
    by_tree, by_scan = (searcher.nearest(queries, 4, method) for method in ("tree", "scan"))
    assert np.array_equal(by_tree, by_scan)


@pytest.mark.parametrize("p", [2, 1, np.inf])
def test_the_sieve_keeps_a_point_that_rounding_moves_as_far_as_it_can(p):
    """The nearest point's gaps all round up by nearly a step, and a rival's all round down."""
    from knnlab.knn.methods.sieve import Sieve

    points = np.random.default_rng(0).normal(size=(50_000, 16))
    grid = Sieve(points, p).grid
    steps = np.repeat([[0.499], [9.501], [-8.499]], 16, axis=1)  # 9.002 and 8.998 become 10 and 8
    steps[2, 0] = -8.6
    query, points[1], points[2] = grid.centre + steps / grid.scale
    sieve = Sieve(points, p)
    assert sieve.grid.scale == grid.scale
    assert sieve.nearest(query[None], 1, seconds=0)[1].tolist() == [[1]]


@pytest.mark.parametrize("p", [2, 1, np.inf])
@pytest.mark.parametrize("kind", ["uniform", "large offset", "mixed scales"])
def test_the_filters_settle_ordinary_queries_themselves(kind, p):
    from knnlab.knn.methods.sieve import Sieve

    points, queries = drawn(kind, 3000, 20, 40)
    assert (Sieve(points, p).nearest(queries, 10, seconds=0)[1] >= 0).all()
    assert (product.nearest(points, queries, 10)[1] >= 0).all()


@pytest.mark.parametrize("p", [0.01, 0.5, 1.5, 9, 400])
def test_quick_powers_are_never_too_high(p):
    from knnlab.knn.methods.compiling import compiled
    from knnlab.knn.methods.lanes import load, store
    from knnlab.knn.methods.underestimates import power_below

    def fill(values, p):
        for place in range(0, len(values), 8):
            store(values, place, power_below(load(values, place, 8), p))

    values = np.concatenate([np.linspace(0, 2, 400_000), np.logspace(-323, 0, 80_000)])
    with np.errstate(under="ignore"):
        true = values**p
    compiled(fill)(values, float(p))
    assert (values <= true).all()
    ordinary = true[:400_000] > 1e-290
    assert (values[:400_000] >= true[:400_000] * (1 - 1e-4 * (1 + p)))[ordinary].all()


@pytest.mark.parametrize("p", POWERS)
@pytest.mark.parametrize("kind", ["uniform", "large offset", "huge", "tiny", "every size"])
def test_the_plain_method_agrees_with_decimal_arithmetic(kind, p):
    points, queries = drawn(kind, 12, 4, 3)
    distances, _ = plain.nearest(points, queries, 12, p)

    def exact(point, query):
        gaps = [abs(Decimal(a) - Decimal(b)) for a, b in zip(point, query, strict=True)]
        return (
            max(gaps) if p == np.inf else sum(gap ** Decimal(p) for gap in gaps) ** (1 / Decimal(p))
        )

    with localcontext(prec=30):
        expected = [sorted(float(exact(point, query)) for point in points) for query in queries]
    np.testing.assert_allclose(distances, expected, rtol=1e-13)
