import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from knnlab import InputError, KNNClassifier, KNNRegressor

X, Y = make_classification(200, 6, n_informative=4, n_classes=3, random_state=0)


@parametrize_with_checks([KNNClassifier(), KNNRegressor()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("kernel", "weights"), [("rectangular", "uniform"), ("inv", "distance")])
def test_predictions_are_scikit_learns(kernel, weights):
    ours, theirs = (
        KNNClassifier(4, kernel=kernel, p=1),
        KNeighborsClassifier(4, weights=weights, p=1),
    )
    ours, theirs = (model.fit(X[:150], Y[:150]) for model in (ours, theirs))
    assert ours.predict_proba(X[150:]) == pytest.approx(theirs.predict_proba(X[150:]))
    assert ours.predict(X[150:]).tolist() == theirs.predict(X[150:]).tolist()
    models = KNNRegressor(4, kernel=kernel), KNeighborsRegressor(4, weights=weights)
    ours, theirs = (model.fit(X[:150, 1:], X[:150, 0]).predict(X[150:, 1:]) for model in models)
    assert ours == pytest.approx(theirs)


@pytest.mark.parametrize("queries", [None, X[:9] + 0.1])
def test_kneighbors_is_scikit_learns(queries):
    ours, theirs = KNNClassifier().fit(X, Y), KNeighborsClassifier().fit(X, Y)
    assert ours.kneighbors(queries)[0] == pytest.approx(theirs.kneighbors(queries)[0])
    assert (ours.kneighbors(queries, 7, False) == theirs.kneighbors(queries, 7, False)).all()


def test_a_pipeline_is_tuned_on_a_frame():
    frame, labels = pd.DataFrame(X).add_prefix("x"), pd.Series(Y).map(dict(enumerate("cab")))

    def scores(model, name):
        pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), model)
        grid = {f"{type(model).__name__.lower()}__{name}": [1, 4, 9]}
        return GridSearchCV(pipeline, grid, cv=3).fit(frame, labels).cv_results_["mean_test_score"]

    theirs = scores(KNeighborsClassifier(), "n_neighbors")
    assert scores(KNNClassifier(), "k") == pytest.approx(theirs)
    with pytest.raises(ValueError, match="feature names"):
        KNNClassifier().fit(frame, labels).predict(frame.iloc[:, ::-1])


def test_row_order_decides_nothing():
    for order in ([0, 1, 2], [2, 1, 0]):
        model = KNNClassifier(1).fit(np.array([[-1], [1], [1]])[order], np.array([0, 1, 1])[order])
        assert model.predict_proba([[0]])[0] == pytest.approx([1 / 3, 2 / 3])


def test_a_threshold_is_for_the_second_of_two_classes():
    model = KNNClassifier(3, threshold=0.3)
    assert model.fit([[0], [1], [2]], ["no", "no", "yes"]).predict([[0]]).tolist() == ["yes"]
    with pytest.raises(InputError, match="two classes"):
        model.fit(X, Y)
