"""Problem 3: the list version of k-NN, checked against the agents."""

from collections.abc import Iterator

from knnlab.experiments.lessons import Part
from knnlab.experiments.lessons.course import SET_B, WEIGHTED, mesh, world_of
from knnlab.experiments.summary import Figures
from knnlab.model import KNNModel
from knnlab.netlogo import df
from knnlab.netlogo.textbook import Point, knn, weighted_knn

EXAMPLES = [[row[:-1], row[-1]] for row in df.data(SET_B)]
QUERIES: list[Point] = [[0.5, 1], [0, 0], [0.5, 0.5]]
KS = [1, 3, 5]


def world() -> KNNModel:
    return world_of(SET_B, QUERIES, k=5, kernel=WEIGHTED)


def solve() -> Iterator[Part]:
    # Each `yield` hands over one thing to show: a sentence, or a table of `Figures`.
    for classify, kernel in (knn, "rectangular"), (weighted_knn, WEIGHTED):
        rows = [[str(query), *(str(classify(EXAMPLES, query, k)) for k in KS)] for query in QUERIES]
        yield Figures(classify.__name__, ["query", *(f"k = {k}" for k in KS)], rows)

        model = world_of(SET_B, mesh(0, 3, 5, dimensions=2), k=3, kernel=kernel)
        model.run_model()
        agreed = sum(one.label == classify(EXAMPLES, one.position, 3) for one in model.queries)
        yield f"At k = 3 the agents agree with it on {agreed} of {model.count_queries} grid points."


if __name__ == "__main__":
    print(*solve(), sep="\n\n")
