"""The simulation. These tests run on every Mesa that knnlab supports."""

import gc
import weakref
from collections import Counter

import mesa
import numpy as np
import pandas as pd
import pytest
from mesa.experimental.continuous_space import ContinuousSpace
from sklearn.metrics import confusion_matrix, root_mean_squared_error
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

import knnlab
from knnlab import Example, InputError, KNNModel, Query


def finished(model):
    model.run_model()
    return model


def line(**options):
    """Examples a, a, b, b at 0, 1, 5 and 6, and a query at 2."""
    examples = [[0], [1], [5], [6]]
    return KNNModel.from_arrays(examples, list("aabb"), [[2]], ["a"], **{"k": 1} | options)


def arrays(model):
    return (
        [example.position for example in model.examples],
        [example.label for example in model.examples],
        [query.position for query in model.queries],
        [query.truth for query in model.queries],
    )


def test_the_agents_are_mesas_and_start_with_no_label():
    model = KNNModel(dataset="iris", k=5, split_seed=0)
    assert isinstance(model.space, ContinuousSpace)
    assert Counter(map(type, model.agents)) == {Example: 100, Query: 50}
    assert (model.ticks, model.confusion_matrix.sum()) == (0, 0)
    assert {query.label for query in model.queries} == {None}
    assert np.isnan(model.accuracy)


def test_each_tick_is_scikit_learns_answer_for_one_more_neighbour():
    model = KNNModel("moons", k=9, vote_ties="label")
    examples, labels, queries, truth = arrays(model)
    expected = []
    for tick in range(1, 10):
        assert model.running
        model.step()
        predicted = KNeighborsClassifier(tick).fit(examples, labels).predict(queries)
        assert [query.label for query in model.queries] == predicted.tolist()
        assert {len(query.neighbours) for query in model.queries} == {tick}
        expected.append(confusion_matrix(truth, predicted).tolist())
    assert not model.running
    collected = model.datacollector.get_model_vars_dataframe()
    assert collected.ticks.tolist() == list(range(1, 10))
    assert [matrix.tolist() for matrix in collected.confusion_matrix] == expected
    assert collected.accuracy.tolist() == [np.trace(matrix) / 100 for matrix in expected]


def test_a_regression_ticks_too():
    model = finished(KNNModel("wave", k=4))
    examples, labels, queries, truth = arrays(model)
    predicted = KNeighborsRegressor(4).fit(examples, labels).predict(queries)
    assert [query.label for query in model.queries] == pytest.approx(predicted)
    assert model.rmse == pytest.approx(root_mean_squared_error(truth, predicted))


class Contrarian(Query):
    def vote(self):
        return min(self.probabilities, key=self.probabilities.get)


class Cautious(Query):
    def vote(self):
        labels = {neighbour.label for neighbour in self.neighbours}
        return labels.pop() if len(labels) == 1 else "?"


def test_a_rule_of_your_own_changes_the_result():
    usual = finished(KNNModel("moons"))
    contrary = finished(KNNModel("moons", query_type=Contrarian))
    assert contrary.confusion_matrix.tolist() == usual.confusion_matrix[:, ::-1].tolist()
    swept = knnlab.batch("moons", k=5, holdout=1 / 3, query_type=Contrarian)
    assert swept.confusion_matrix().tolist() == contrary.confusion_matrix.tolist()


def test_a_rule_may_invent_a_label():
    model = finished(line(k=3, query_type=Cautious))
    assert model.classes == ["a", "b", "?"]
    assert model.confusion_matrix[0].tolist() == [0, 0, 1]
    with pytest.raises(InputError, match="only the data's own classes"):
        knnlab.batch("moons", k=5, query_type=Cautious)


def label_after(model):
    model.go_to(model.ticks)
    return list(model.queries)[0].label


def test_examples_can_be_added_moved_relabelled_and_removed():
    model = finished(line())
    assert label_after(model) == "a"
    added = model.add_example([2.1], "c")
    assert (label_after(model), model.classes) == ("c", ["a", "b", "c"])
    added.label = "b"
    assert label_after(model) == "b"
    added.position = [1000]
    assert label_after(model) == "a"
    added.position[0] = 2
    assert label_after(model) == "b"
    added.remove()
    assert (label_after(model), model.count_examples) == ("a", 4)
    list(model.queries)[0].position = [7]
    assert (label_after(model), model.count_wrong) == ("b", 1)


def test_an_edit_between_ticks_is_seen_at_the_next():
    model = line(k=3)
    model.step()
    list(model.examples)[1].label = "b"
    assert list(finished(model).queries)[0].probabilities == pytest.approx({"a": 1 / 3, "b": 2 / 3})


def test_the_earlier_row_stays_earlier_after_a_removal():
    examples, labels = [[9], [1], [1], [1]], list("abcd")
    model = KNNModel.from_arrays(examples, labels, [[0]], k=1, distance_ties="first")
    list(model.examples)[0].remove()
    assert list(finished(model).queries)[0].label == "b"


def test_links_show_shared_places():
    examples = [[1], [-1], [2], [2], [-2], [9]]
    model = finished(KNNModel.from_arrays(examples, list("abaabb"), [[0]], k=3, kernel="inv_floor"))
    query = list(model.queries)[0]
    links = [(link.example.row, link.distance, link.weight, link.share) for link in query.links]
    assert links == [(1, 1, 1, 1), (2, 1, 1, 1), *[(row, 2, 0.5, 1 / 3) for row in (3, 4, 5)]]
    assert (query.label, query.reach, query.ambiguous) == ("a", 2, True)
    explanation = query.view.explanation(query)
    assert explanation.tally == pytest.approx([4 / 3, 7 / 6])
    assert (explanation.reason, explanation.contenders.tolist()) == ("most weight", [0, 1])


@pytest.mark.parametrize(
    ("examples", "options", "label", "reason"),
    [
        ([[1], [2]], {}, "b", "nearest voter"),
        ([[1], [2]], {"vote_ties": "label"}, "a", "first label"),
        ([[1], [-1]], {}, "a", "first label"),
        ([[1], [-1]], {"distance_ties": "first"}, "b", "earlier row"),
    ],
)
def test_a_tied_vote_says_how_it_was_settled(examples, options, label, reason):
    model = finished(KNNModel.from_arrays(examples, ["b", "a"], [[0]], k=2, **options))
    query = list(model.queries)[0]
    assert (query.label, query.view.explanation(query).reason) == (label, reason)


def test_setup_returns_to_tick_zero():
    model = finished(KNNModel("iris"))
    first = model.confusion_matrix.tolist()
    model.setup()
    assert (model.ticks, list(model.queries)[0].label, list(model.queries)[0].neighbours) == (
        0,
        None,
        [],
    )
    assert finished(model).confusion_matrix.tolist() == first
    assert len(model.datacollector.get_model_vars_dataframe()) == 5


def test_the_same_seed_gives_the_same_run():
    def run(seed):
        model = finished(KNNModel("penguins", split_seed=seed))
        return [(query.row, query.label) for query in model.queries], model.random.random()

    assert run(3) == run(3)
    assert run(3)[0] != run(4)[0]


def test_a_thousand_models_are_all_freed():
    dataset = line().dataset
    alive = weakref.WeakSet(KNNModel(dataset, k=1) for _ in range(990))
    alive |= {finished(line()) for _ in range(10)}
    gc.collect()
    assert len(alive) == 0


def test_mesas_batch_run_takes_the_model_as_it_is():
    parameters = {"dataset": "iris", "k": [1, 4], "split_seed": range(2)}
    rows = mesa.batch_run(KNNModel, parameters, display_progress=False)
    assert len(rows) == 4
    for row in rows:
        model = finished(KNNModel("iris", k=row["k"], split_seed=row["split_seed"]))
        assert (row["ticks"], row["accuracy"]) == (row["k"], model.accuracy)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("golf", {"folds": 3, "kernel": "rank", "distance": "manhattan"}),
        ("golf", {"loo": True, "distance_ties": "first"}),
        ("titanic", {"folds": 2, "kernel": "triweight"}),
        ("penguins", {"folds": 3, "distance": "cosine"}),
    ],
)
def test_sweep_batch_and_ticks_agree_for_every_k(data, options):
    swept, batched = (
        ask(data, k="1..8", seed=1, **options) for ask in (knnlab.sweep, knnlab.batch)
    )
    pd.testing.assert_frame_equal(swept.results, batched.results, rtol=1e-9)
    pd.testing.assert_frame_equal(swept.confusion, batched.confusion)
    matrices, ambiguous = 0, 0
    for fold in range(options.get("folds", 14)):
        model = finished(KNNModel(data, k=8, split_seed=1, fold=fold, **options))
        collected = model.datacollector.get_model_vars_dataframe()
        matrices += np.stack(collected.confusion_matrix)
        ambiguous += collected.count_ambiguous.to_numpy()
    assert matrices.tolist() == swept.matrices.tolist()
    assert ambiguous.tolist() == swept.ambiguous.tolist()


def test_sweep_and_batch_agree_on_a_whole_grid_for_numbers():
    options = {"k": [2, 5], "kernel": "inv,optimal", "p": [1, 3], "holdout": 40, "repeats": 2}
    swept, batched = knnlab.sweep("wave", **options), knnlab.batch("wave", **options)
    assert len(swept.grid) == 8
    pd.testing.assert_frame_equal(swept.by_resample, batched.by_resample, rtol=1e-9)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: KNNModel("iris", k=101), "k = 101 needs 101 examples, but there are 100"),
        (lambda: KNNModel("iris", folds=5, fold=5), "up to 4, not 5"),
        (lambda: KNNModel("iris", kernal="inv"), "no option 'kernal'"),
        (lambda: KNNModel("iris", seed=1), "split_seed"),
        (lambda: KNNModel("iris", K=5), "Did you mean k"),
        (lambda: line().add_example([1, 2], "a"), "2 columns with no names, but needs 1"),
        (lambda: line().add_example([np.inf], "a"), "infinity"),
        (lambda: line().sprout(Example, [1, 2], "a"), "positions of 1 numbers"),
        (lambda: line().sprout(Example, [np.nan], "a"), "finite"),
        (lambda: setattr(line(), "scale", "none"), "a new model"),
        (lambda: setattr(line(), "kernel", "square"), "Choose from"),
        (lambda: KNNModel.from_arrays([[0], [1]], ["a", "b"], [[0]], ["a", "b"], k=1), "2 labels"),
    ],
)
def test_a_mistake_is_named(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()


def voting(rule):
    return type("Own", (Query,), {"vote": rule})


def test_a_rule_of_your_own_gets_no_credit_for_the_usual_probabilities():
    assert finished(KNNModel("moons", k=1, query_type=voting(lambda _: "upper"))).roc_auc == 0.5


def test_a_beginners_slips_in_vote_are_named(caplog):
    for slip in (lambda query: query.neighbours[0]), (lambda query: ["a"]), (lambda _: ("a", 2)):
        with pytest.raises(InputError, match="vote must return one label"):
            finished(KNNModel("iris", query_type=voting(slip)))
    finished(KNNModel("iris", query_type=voting(lambda query: None)))
    assert "end with return" in caplog.text


def test_lowering_k_takes_the_model_back():
    model = finished(KNNModel("iris", k=5))
    model.k = 3
    assert (model.ticks, model.accuracy) == (3, finished(KNNModel("iris", k=3)).accuracy)
