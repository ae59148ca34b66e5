"""The arithmetic against exact fractions, scikit-learn and R."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from exact import exact_distance, exact_vote
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors

from knnlab import InputError, nearest
from knnlab.knn import search, votes
from knnlab.knn.equality import group_starts
from knnlab.knn.metrics import scores
from knnlab.knn.search import Index
from knnlab.knn.settings import DISTANCES, KERNELS, Settings
from knnlab.knn.votes import Voters, Votes


def predict(examples, labels, queries, classes, leave_out=None, **options):
    chosen = Settings(**options)
    voters = Voters(Index(np.array(examples, dtype=float), chosen), np.array(labels), classes)
    return voters.predict(np.array(queries, dtype=float), chosen, leave_out)


@st.composite
def tied_worlds(draw):
    distance = draw(st.sampled_from(DISTANCES))
    kernels = ["rectangular", "rank"]
    if distance in ("manhattan", "chebyshev"):
        kernels += ["inv_floor", "triangular", "inv", "biweight"]
    offset = 1 if distance == "cosine" else draw(st.sampled_from([0, 7, 42000]))
    value = st.integers(0, 3).map(lambda n: Fraction(n + offset, 10))
    point = st.tuples(*[value] * draw(st.integers(1, 3)))
    examples = draw(st.lists(point, min_size=2, max_size=10))
    labels = draw(st.lists(st.integers(0, 2), min_size=len(examples), max_size=len(examples)))
    options = {
        "k": draw(st.integers(1, len(examples))),
        "distance": distance,
        "p": 3 if distance == "minkowski" else None,
        "kernel": draw(st.sampled_from(kernels)),
        "distance_ties": draw(st.sampled_from(["share", "first"])),
        "vote_ties": draw(st.sampled_from(["nearest", "label"])),
    }
    return examples, labels, draw(st.lists(point, min_size=1, max_size=4)), options


def assert_exact(found, means, at, query, examples, labels, options):
    distances = [exact_distance(query, example, options["distance"]) for example in examples]
    rule = [options[name] for name in ("k", "kernel", "distance_ties", "vote_ties")]
    winner, shares, ambiguous = exact_vote(distances, labels, *rule)
    assert (found.predicted[at], found.ambiguous[at]) == (winner, ambiguous)
    expected = [float(shares.get(label, 0)) for label in range(3)]
    assert found.probabilities[at] == pytest.approx(expected, abs=1e-9)
    assert means.predicted[at] == pytest.approx(expected[1] + 2 * expected[2], abs=1e-9)


@settings(max_examples=400)
@given(tied_worlds())
def test_tied_data_gives_the_answers_of_exact_fractions(world):
    examples, labels, queries, options = world
    found = predict(examples, labels, queries, 3, **options)
    means = predict(examples, np.array(labels, dtype=float), queries, 0, **options)
    for at, query in enumerate(queries):
        assert_exact(found, means, at, query, examples, labels, options)


@settings(max_examples=150)
@given(tied_worlds())
def test_leaving_a_row_out_equals_removing_it(world):
    examples, labels, _, options = world
    options["k"] = min(options["k"], len(examples) - 1)
    rows = np.arange(len(examples))
    found = predict(examples, labels, examples, 3, rows, **options)
    means = predict(examples, np.array(labels, dtype=float), examples, 0, rows, **options)
    for at, query in enumerate(examples):
        rest = examples[:at] + examples[at + 1 :], labels[:at] + labels[at + 1 :]
        assert_exact(found, means, at, query, *rest, options)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("distance", DISTANCES)
def test_row_order_column_order_and_other_queries_change_nothing(kernel, distance):
    rng = np.random.default_rng(1)
    examples, queries = rng.integers(1, 6, (300, 4)) / 10, rng.integers(1, 6, (200, 4)) / 10
    labels, numbers = rng.integers(0, 3, 300), rng.normal(size=300)
    options = {"k": 7, "kernel": kernel, "distance": distance}
    options["p"] = 0.5 if distance == "minkowski" else None
    first = predict(examples, labels, queries, 3, **options)
    assert first.ambiguous.any()

    rows, columns = rng.permutation(300), [2, 0, 3, 1]
    by_rows = predict(examples[rows], labels[rows], queries, 3, **options)
    assert np.array_equal(by_rows.probabilities, first.probabilities)
    assert np.array_equal(
        predict(examples[rows], numbers[rows], queries, 0, **options).predicted,
        predict(examples, numbers, queries, 0, **options).predicted,
    )
    by_columns = predict(examples[:, columns], labels, queries[:, columns], 3, **options)
    alone = predict(examples, labels, queries[:5], 3, **options)
    for other in (by_rows, by_columns, alone):
        count = len(other.predicted)
        assert np.array_equal(other.predicted, first.predicted[:count])
        assert np.array_equal(other.ambiguous, first.ambiguous[:count])
        assert other.probabilities == pytest.approx(first.probabilities[:count], abs=1e-9)


@pytest.mark.parametrize("leave_out", [False, True])
@pytest.mark.parametrize("kernel", ["rectangular", "optimal", "gaussian"])
def test_one_search_in_small_blocks_serves_every_k(monkeypatch, kernel, leave_out):
    rng = np.random.default_rng(2)
    examples = np.vstack([rng.integers(0, 6, (200, 2)), 9 + rng.random((300, 2))])
    labels, rows = rng.integers(0, 4, 500), np.arange(500) if leave_out else None
    singles = [predict(examples, labels, examples, 4, rows, k=k, kernel=kernel) for k in (1, 4, 9)]
    monkeypatch.setattr(search, "BLOCK", 2000)
    monkeypatch.setattr(votes, "BLOCK", 100)
    voters = Voters(Index(examples, Settings()), labels, 4)
    blocks = voters.index.search(examples, 12, rows)
    swept = voters.vote(blocks, 500, Settings(kernel=kernel), [1, 4, 9])
    for at, single in enumerate(singles):
        assert np.array_equal(swept.predicted[at], single.predicted)
        assert np.array_equal(swept.ambiguous[at], single.ambiguous)
        assert swept.probabilities[at] == pytest.approx(single.probabilities, abs=1e-12)


@pytest.mark.parametrize("columns", [2, 5, 40])
@pytest.mark.parametrize("distance", DISTANCES)
def test_tie_free_data_gives_scikit_learns_answers(distance, columns):
    rng = np.random.default_rng(columns)
    examples, queries = rng.normal(size=(400, columns)), rng.normal(size=(150, columns))
    labels, numbers = rng.integers(0, 3, 400), rng.normal(size=400)
    ours = {"k": 6, "distance": distance, "p": 3 if distance == "minkowski" else None}
    theirs = {"n_neighbors": 6, "metric": distance, "p": 3 if distance == "minkowski" else 2}

    distances, rows = nearest(examples, queries, **ours)
    expected = NearestNeighbors(**theirs).fit(examples).kneighbors(queries)
    assert np.array_equal(rows, expected[1])
    assert distances == pytest.approx(expected[0], abs=1e-9)

    found = predict(examples, labels, queries, 3, vote_ties="label", **ours)
    peer = KNeighborsClassifier(**theirs).fit(examples, labels)
    assert np.array_equal(found.predicted, peer.predict(queries))
    assert found.probabilities == pytest.approx(peer.predict_proba(queries))
    means = KNeighborsRegressor(**theirs).fit(examples, numbers).predict(queries)
    assert predict(examples, numbers, queries, 0, **ours).predicted == pytest.approx(means)


def kknn_votes(reference, task, kernel, k, p):
    train, test = (pd.read_csv(reference / f"kknn/{task}_{part}.csv") for part in ("train", "test"))
    labels, truth = train.pop("y").to_numpy(), test.pop("y").to_numpy()
    classes = 3 if task == "classification" else 0
    if classes:
        labels, truth = (np.searchsorted(["a", "b", "c"], y.astype(str)) for y in (labels, truth))
    return truth, predict(train, labels, test, classes, k=k, p=p, kernel=kernel)


def test_classes_match_kknn(reference):
    expected = pd.read_csv(reference / "kknn/classification_expected.csv")
    for setting, rows in expected.groupby(["kernel", "k", "p"]):
        _, found = kknn_votes(reference, "classification", *setting)
        shares = rows[["prob_a", "prob_b", "prob_c"]].to_numpy()
        assert found.probabilities == pytest.approx(shares, abs=1e-6)
        assert (np.array(["a", "b", "c"])[found.predicted] == rows.pred)[rows.vote_tie == 0].all()


def test_numbers_match_kknn(reference):
    expected = pd.read_csv(reference / "kknn/regression_expected.csv")
    for setting, rows in expected.groupby(["kernel", "k", "p"]):
        _, found = kknn_votes(reference, "regression", *setting)
        sound = rows.weight_floor_hit.to_numpy() == 0
        assert found.predicted[sound] == pytest.approx(rows.pred.to_numpy()[sound], abs=1e-6)


OUR_NAMES = {"kap": "kappa", "spec": "specificity", "f_meas": "f1", "mn_log_loss": "log_loss"}


def test_class_metrics_match_yardstick(reference):
    expected = pd.read_csv(reference / "kknn/yardstick_classification_expected.csv")
    predictions = pd.read_csv(reference / "kknn/classification_expected.csv")
    compared = 0
    for setting, rows in expected.groupby(["kernel", "k", "p"]):
        truth, found = kknn_votes(reference, "classification", *setting)
        # kknn settles a tied vote its own way, so the metrics are of its predictions.
        theirs = predictions.groupby(["kernel", "k", "p"]).get_group(setting).pred
        predicted = np.searchsorted(["a", "b", "c"], theirs.to_numpy(dtype=str))
        three = scores(truth, Votes(predicted, found.probabilities, found.ambiguous))
        of_a = found.probabilities[:, 0]
        a_or_not = Votes(np.sign(predicted), np.column_stack([of_a, 1 - of_a]), found.ambiguous)
        two = scores(np.sign(truth), a_or_not, positive=0)
        for row in rows.itertuples():
            name = OUR_NAMES.get(row.metric, row.metric)
            ours = ("hand_till",) if name == "roc_auc" else ("multiclass", "macro")
            if name in three and row.estimator in (*ours, "binary_a_vs_rest"):
                value = (three if row.estimator in ours else two)[name]
                assert value == pytest.approx(row.value, abs=1e-6), row
                compared += 1
    assert compared == 6 * (9 + 8)


def test_number_metrics_match_yardstick(reference):
    expected = pd.read_csv(reference / "kknn/yardstick_regression_expected.csv")
    for row in expected[expected.estimator == "standard"].itertuples():
        truth, found = kknn_votes(reference, "regression", row.kernel, row.k, row.p)
        assert scores(truth, found)[row.metric] == pytest.approx(row.value, abs=1e-6), row


def test_zero_over_zero_is_undefined():
    never_positive = Votes(np.array([0, 0]), np.array([[1.0, 0], [1, 0]]), np.zeros(2, bool))
    found = scores(np.array([0, 1]), never_positive)
    assert np.isnan([found["precision"], found["mcc"]]).all()
    assert (found["recall"], found["f1"], found["fpr"], found["roc_auc"]) == (0, 0, 0, 0.5)
    assert np.isnan(scores(np.array([0, 0]), never_positive)["f1"])
    flat = Votes(np.full(3, 0.1), np.empty((3, 0)), np.zeros(3, bool))
    found = scores(np.array([0.0, 1, 2]), flat)
    assert np.isnan([found["rsq"], found["mape"]]).all()


def test_a_group_is_measured_from_its_nearest_member():
    creeping = 1 + np.arange(6)[None] * 0.6e-9
    assert group_starts(creeping, np.zeros(1)).tolist() == [[True, False] * 3]


def test_a_threshold_moves_the_prediction_and_the_doubt():
    world = [[0], [1], [2], [3]], [1, 0, 0, 0], [[0]], 2
    found = [predict(*world, k=4, threshold=t) for t in (0.2, 0.25, 0.3)]
    assert [(f.predicted[0], f.ambiguous[0]) for f in found] == [(1, False), (1, True), (0, False)]


def test_cosine_is_zero_between_parallel_rows_and_refuses_a_zero_row():
    distances, rows = nearest([[0.3, 0.9], [1, 3], [7, 21]], [[0.1, 0.3]], 3, "cosine")
    assert (distances.tolist(), rows.tolist()) == ([[0, 0, 0]], [[0, 1, 2]])
    with pytest.raises(InputError, match="Example row 2 is all zeros"):
        nearest([[1, 1], [0, 0]], [[1, 2]], 1, "cosine")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"k": 0}, "k must be a whole number"),
        ({"k": 2.5}, "k must be a whole number"),
        ({"k": 3}, "k = 3 needs 3 examples, but there are 2"),
        ({"k": 1, "p": 0}, "p must be a number above 0"),
        ({"k": 1, "p": 3, "distance": "manhattan"}, "p = 3 is for the minkowski"),
        ({"k": 1, "kernel": "box"}, "kernel can't be 'box'"),
        ({"k": 1, "threshold": 0.5}, "needs two classes, but there are 3"),
    ],
)
def test_a_bad_setting_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        predict([[0], [1]], [0, 1], [[0]], 3, **options)
