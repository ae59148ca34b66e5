"""What a student's first scripts do to a model."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import knnlab
from knnlab import BlankModel, KNNModel
from knnlab import netlogo as nl
from knnlab.experiments.lessons import LESSONS


def finished(model):
    model.run_model()
    return model


def test_a_setting_applies_at_once():
    model = finished(KNNModel("titanic"))
    before = model.confusion_matrix.tolist()
    model.kernel, model.p = "inv_floor", 1
    expected = finished(KNNModel("titanic", kernel="inv_floor", distance="manhattan"))
    assert model.confusion_matrix.tolist() == expected.confusion_matrix.tolist() != before
    model.distance = "cosine"
    assert (model.distance, model.p, model.ticks) == ("cosine", None, 5)


@pytest.mark.parametrize("again", ["run_model", "step"])
def test_a_finished_run_takes_in_edits(again):
    model = finished(KNNModel("iris"))
    for example in model.examples:
        example.label = "setosa"
    getattr(model, again)()
    assert set(model.queries.get("label")) == {"setosa"}
    assert model.datacollector.get_model_vars_dataframe().ticks.tolist() == [1, 2, 3, 4, 5]


def test_agents_are_added_in_the_tables_units():
    model = KNNModel("penguins")
    example = next(iter(model.examples))
    row = model.dataset.features.iloc[example.row - 1]
    for values in row, dict(row[::-1]), row.tolist():
        assert model.add_query(values).position.tolist() == example.position.tolist()
    iris = KNNModel("iris")
    flower = iris.add_query([5.1, 3.5, 1.4, 0.2])
    assert finished(iris) and flower.label == "setosa"


def test_with_no_holdout_the_agents_answer_as_predict_does():
    model = KNNModel("iris", holdout=0)
    assert (model.count_examples, model.count_queries) == (150, 0)
    rows = np.random.default_rng(0).uniform([4, 2, 1, 0], [8, 4, 7, 3], (40, 4))
    model.add_queries(rows)
    assert finished(model).queries.get("label") == knnlab.predict("iris", rows).prediction.tolist()


def test_a_blank_models_classes_are_those_in_use():
    model = BlankModel(k=1)
    assert model.classes == ["a", "b"]
    for x, label in (1, "red"), (9, "blue"):
        model.add_example([x, 0], label)
        model.add_query([x, 1], "red")
    assert finished(model).classes == ["blue", "red"]
    assert model.confusion_matrix.tolist() == [[0, 0], [1, 1]]


def test_a_script_may_stand_beside_the_clone(tmp_path):
    (tmp_path / "knnlab").symlink_to(Path(__file__).parent.parent, target_is_directory=True)
    (tmp_path / "first.py").write_text("import knnlab; print(knnlab.KNNModel().count_queries)")
    done = subprocess.run([sys.executable, tmp_path / "first.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("50\n", "")


@pytest.mark.parametrize(("name", "said"), [("3", "agree with it"), ("assignment", "0.966585")])
def test_a_lessons_listing_runs_as_a_script(name, said, capsys):
    exec(LESSONS[name].python, {"__name__": "__main__"})
    assert said in capsys.readouterr().out


def test_worked_tables_print_and_use_the_tables_names():
    pupils = {"name": ["Ana", "Bo", "Cy"], "x": [1, 2, 9], "group": ["a", "a", "b"]}
    page = str(knnlab.explain(pupils, {"name": ["Di"], "x": [8]}, k=2, scale="none"))
    assert ["Di", "Cy,", "Bo"] in [line.split() for line in page.splitlines()]


def test_random_stays_under_its_limit():
    nl.random_seed(0)
    for limit, values in (3, {0, 1, 2}), (2.5, {0, 1, 2}), (-2, {0, -1}), (0, {0}):
        assert {nl.random(limit) for _ in range(100)} == values


def test_an_agent_made_by_hand_stands_at_the_origin():
    model = BlankModel()
    agents = [breed(model, "a") for breed in (knnlab.Example, knnlab.Query) * 60]
    assert not np.any([agent.position for agent in agents])


@pytest.mark.parametrize("name", ["dataset", "query_type", "holdout", "seed", "weights"])
def test_what_made_the_agents_cant_be_set(name):
    with pytest.raises(knnlab.InputError, match=f"Another {name} takes a new model"):
        setattr(KNNModel(), name, "moons")


def test_queries_with_no_label_are_counted_once(caplog):
    class Shy(knnlab.Query):
        def vote(self):
            return None if self.truth == "setosa" else super().vote()

    shy = finished(KNNModel("iris", query_type=Shy)).queries.get("truth").count("setosa")
    assert caplog.text.count(f"{shy} of the 50 queries have no label") == 1


def test_messages_spell_options_as_python_does(caplog):
    KNNModel.from_arrays([[0], [1], [5], [6]], [1, 2, 3, 3], [[2]], k=3)
    assert 'In Python: task="classification"' in caplog.text
    with pytest.raises(knnlab.InputError, match="In Python: ignore="):
        knnlab.fit({"x": ["1.5", "2.5", "tres"], "label": list("aba")})


def test_worked_tables_score_queries_that_bring_their_class_and_show_weights():
    examples, queries = {"x": [1, 2, 9], "c": list("aab")}, {"x": [0, 8, 3], "c": ["a", "a", None]}
    assert knnlab.explain(examples, queries, k=1)[-1].rows == [["a", "1", "1"], ["b", "0", "0"]]
    tables = knnlab.explain([[1], [4]], [[0]], [0.5, 9.5], k=2, kernel="inv_floor", scale="none")
    assert tables[-2].rows == [["q1", "e1: 1, e2: 0.25"]]


def test_a_finished_model_runs_again_with_a_new_setting():
    model = finished(KNNModel("iris", k=5))
    for changes in {"k": 1}, {"k": 45}, {"k": 8, "kernel": "inv", "distance": "chebyshev"}:
        for name, value in changes.items():
            setattr(model, name, value)
        ours, fresh = (
            one.datacollector.get_model_vars_dataframe().log_loss.tolist()
            for one in (model, finished(KNNModel("iris", **changes)))
        )
        assert ours == fresh
    with pytest.raises(knnlab.InputError, match="needs 101 examples"):
        model.k = 101
    assert model.k == model.ticks == 8


def test_a_few_rows_are_left_out_one_at_a_time():
    table = {"x": [1, 2, 3, 4, 4.5, 7, 8, 9], "c": list("aaaabbbb")}
    assert knnlab.sweep(table).results.equals(knnlab.sweep(table, loo=True).results)


def test_netlogos_reporters_take_a_querys_neighbours():
    class Own(knnlab.Query):
        def vote(self):
            near = nl.with_(self.neighbours, lambda example: True)
            assert nl.min_one_of(self.neighbours, lambda one: nl.distance(self, one)) in near
            return nl.first(nl.modes(nl.of(lambda example: example.label, self.neighbours)))

    own, usual = (finished(KNNModel("moons", query_type=one)) for one in (Own, knnlab.Query))
    assert own.queries.get("label") == usual.queries.get("label")


def test_a_label_in_quotes_is_the_class_that_it_spells():
    assert KNNModel("titanic", features="Age,Fare").add_example([20, 10], "1").label == 1
    assert BlankModel().add_example([0, 0], "A").label == "A"


def test_worked_tables_tell_of_gaps_and_of_a_shared_mean(caplog):
    table = {"hours": [3, 5, 2, 6, None, 9, 8, 20], "mark": [5, 7, 5, 9, 9, 10, 10, 10]}
    tables = knnlab.explain(table, {"hours": [4]}, k=3, scale="none", task="regression")
    assert tables[-1].rows == [["q1", "6.55556 (the tied share)"]]  # (5 + 7 + 23 / 3) / 3
    assert "A gap in 'hours' takes the examples' median, 6." in caplog.text


def test_lesson_threes_script_runs_the_knn_that_it_shows(run):
    script = run("lesson", 3, "--python").out.replace("nl.first(nl.modes(classes))", '"MINE"')
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "MINE" in done.stdout and "on 0 of 256" in done.stdout


def test_the_answer_keys_scores_are_the_models():
    examples, queries = {"x": [0, 2], "c": ["blue", "red"]}, {"x": [1, 2], "c": ["green", "red"]}
    key = knnlab.explain(examples, queries, k=1)[-1]
    model = KNNModel(examples, k=1, holdout=0)
    model.add_queries(queries)
    model.go()
    assert key.header[1:] == model.classes and "q1 counts as blue" in key.title
    assert [list(map(int, row[1:])) for row in key.rows] == model.confusion_matrix.tolist()
    key = knnlab.explain({"x": [0, 9], "y": [0.5, 9.5]}, {"x": [1, 8], "y": [1.5, 2.5]}, k=1)[-1]
    assert key.rows == [["rmse", "5"], ["mae", "4"]]


def test_a_few_numbers_under_the_name_class_are_classes():
    table = {"x": [0, 1, 4], "class": [1, 2, 3]}
    assert knnlab.explain(table, {"x": [0.5]}, k=2)[-1].rows == [["q1", "? (1 or 2)"]]
