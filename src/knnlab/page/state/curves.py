"""The plots beside the world: the elbow, the ROC curve, and predicted against observed."""

from dataclasses import dataclass, replace

import numpy as np

from knnlab.agents.survey import Census
from knnlab.arrays import Floats
from knnlab.knn import metrics, roc
from knnlab.knn.settings import Settings
from knnlab.model import KNNModel
from knnlab.page.state import work
from knnlab.page.state.bench import Bench
from knnlab.page.state.chart import Axis, Chart, k_axis
from knnlab.palette import COLOURS

USUAL_MOST_K = 50
MOST_NEIGHBOURS = 500_000  # that the elbow plot may ask for
MOST_BALLOTS = 5_000_000
MOST_SEARCH = 3_000_000_000
MOST_TRAINING_ROWS = 5_000
MOST_DOTS = 3_000
GREY = "#9aa5b1"


def most_k(model: KNNModel) -> int:
    """Where the slider ends. A larger k can be typed."""
    return max(min(model.count_examples, USUAL_MOST_K), model.k)


@dataclass(frozen=True, eq=False)
class Elbow:
    """The error at each k, from one search for the examples and one for the queries.

    Attributes:
        stride: 1, unless there are so many examples that only each nth one is tried.
    """

    census: Census
    settings: Settings
    truths: list[object]
    training: Floats
    test: Floats
    stride: int

    @classmethod
    def of(cls, bench: Bench, last: "Elbow | None") -> "Elbow":
        """The elbow of the bench. It is `last`, if nothing but k has changed."""
        census = bench.census
        count, columns = census.example_points.shape
        rows = min(
            MOST_TRAINING_ROWS, MOST_SEARCH // work.search_cost(count, columns, bench.settings)
        )
        stride = 1 + (count - 1) // max(rows, 1)
        tried = count // stride + len(census.queries)
        afforded = min(MOST_NEIGHBOURS, MOST_BALLOTS // max(len(census.classes), 1)) // tried
        settings = replace(bench.settings, k=max(min(most_k(bench.model), count, afforded), 1))
        truths = [query.truth for query in census.queries]
        unchanged = last and (last.settings, last.truths) == (settings, truths)
        if last and unchanged and last.census.same_as(census):
            return last
        voters, ks = census.voters(settings), range(1, settings.k + 1)

        def errors(points: Floats, labels: list[object]) -> Floats:
            if not labels:
                return np.full(len(ks), np.nan)
            blocks = voters.index.search(points, settings.k)
            predicted = voters.vote(blocks, len(points), settings, ks).predicted
            if census.classes:
                return np.asarray((predicted != census.codes(labels)).mean(axis=1))
            return metrics.number_scores(census.codes(labels), predicted)["rmse"]

        known = [at for at, truth in enumerate(truths) if truth is not None]
        training = errors(census.example_points[::stride], census.labels[::stride])
        test = errors(census.query_points[known], [truths[at] for at in known])
        return cls(census, settings, truths, training, test, stride)

    def chart(self, k: int) -> Chart:
        ks = range(1, self.settings.k + 1)
        name = "error" if self.census.classes else "rmse"
        y = Axis.over(name, [0, 0.05 * (name == "error"), *self.training, *self.test])
        chart = Chart("Training and test error against k", k_axis(ks), y, (360, 260))
        sample = "" if self.stride == 1 else f" (1 in {self.stride})"
        chart.line(ks, self.training, COLOURS[0], f"training{sample}", dash="5 4")
        chart.line(ks, self.test, COLOURS[5], "test")
        if k in ks:
            chart.dots([k], self.training[[k - 1]], COLOURS[0], 8)
            chart.dots([k], self.test[[k - 1]], COLOURS[5], 8)
        chart.pick_k(ks, k)
        return chart


def roc_chart(model: KNNModel) -> Chart:
    """Every cut-off's rates, and a dot for the model's own."""
    x, y = Axis("false positive rate", -0.03, 1.03), Axis("recall", -0.03, 1.03)
    chart = Chart("ROC curve", x, y, (360, 205))
    chart.line([0, 1], [0, 1], GREY, dash="4 4")
    if (outcome := model.outcome) and len(outcome.observed):
        positive = 1 if outcome.positive is None else outcome.positive
        found = roc.cutoffs(outcome.observed == positive, outcome.votes.probabilities[:, positive])
        rates = metrics.matrix_scores(found.matrices)
        some = np.unique(np.linspace(0, len(found.matrices) - 1, MOST_DOTS).round().astype(int))
        chart.line(rates["fpr"][some], rates["recall"][some], COLOURS[0], "every cut-off")
        chart.dots([model.fpr], [model.recall], COLOURS[5], 12)
    return chart


def fit_chart(model: KNNModel) -> Chart:
    """Predicted against observed. A perfect model is on the diagonal."""
    observed = predicted = np.zeros(0)
    if model.outcome:
        stride = 1 + len(model.outcome.observed) // MOST_DOTS
        observed = model.outcome.observed[::stride]
        predicted = model.outcome.votes.predicted[::stride]
    x = Axis.over("observed", np.concatenate([observed, predicted]))
    chart = Chart("Predicted against observed", x, replace(x, name="predicted"), (360, 210))
    chart.line([x.least, x.most], [x.least, x.most], GREY, dash="4 4")
    chart.dots(observed, predicted, COLOURS[0], 6 if len(observed) < 200 else 3.5, 0.75)
    return chart
