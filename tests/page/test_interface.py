"""The Interface tab in Chromium. What it shows is compared with a model built here."""

import numpy as np
import pandas as pd
from driving import LAPTOP, matrix_of
from matplotlib.image import imread
from playwright.sync_api import expect

import knnlab
from knnlab import KNNModel


def three_examples(visitor):
    """An a at (2, 5), b's at (7, 5) and (8, 5), and a chosen query at (4, 5)."""
    visitor.choose("dataset", "empty world")
    visitor.wait_for(counts=[0, 0, 0])
    visitor.click(2, 5)
    visitor.choose("label to add", "b")
    visitor.click(7, 5)
    visitor.click(8, 5)
    visitor.press("+ query")
    visitor.click(4, 5)
    visitor.wait_for(counts=[3, 1, 0], ticks=3)


def is_blue(colour):
    return colour[2] > colour[0]


def test_setup_go_once_and_go(visitor):
    visitor.sees("ticks: 5")
    visitor.sees_matrix(matrix_of("iris", k=5))
    visitor.press("setup")
    visitor.sees("ticks: 0")
    visitor.sees_matrix(np.zeros((3, 3), int))
    visitor.sees_monitor("accuracy", "undefined")
    visitor.press("go once")
    visitor.sees("ticks: 1")
    visitor.sees_matrix(matrix_of("iris", k=1))
    with visitor.redrawing():
        visitor.slider("speed").press("End")
    visitor.press("go")
    visitor.sees("ticks: 5")
    visitor.sees_matrix(matrix_of("iris", k=5))
    expect(visitor.button("go")).to_have_attribute("aria-pressed", "false")


def test_each_control_applies_at_once(visitor):
    visitor.choose("dataset", "titanic")
    visitor.unfold("Ties and split")
    options = {"k": 5}
    for act, label, text, change in [
        (visitor.enter, "k =", 4, {"k": 4}),
        (visitor.choose, "vote ties", "label", {"vote_ties": "label"}),
        (visitor.choose, "distance ties", "first", {"distance_ties": "first"}),
        (visitor.choose, "distance", "minkowski", {"p": 3}),
        (visitor.enter, "p", 0.5, {"p": 0.5}),
        (visitor.choose, "kernel", "triangular", {"kernel": "triangular"}),
        (visitor.choose, "scale", "none", {"scale": "none"}),
        (visitor.enter, "test share", 0.5, {"holdout": 0.5}),
        (visitor.enter, "seed", 7, {"split_seed": 7}),
    ]:
        before, options = matrix_of("titanic", **options), options | change
        act(label, text)
        assert matrix_of("titanic", **options) != before, label
        visitor.sees_matrix(matrix_of("titanic", **options))
    with visitor.redrawing():
        visitor.slider("k").press("ArrowRight")
    visitor.sees("ticks: 5")
    with visitor.redrawing():
        visitor.page.locator("#k-20").click()  # on the elbow plot
    visitor.sees_matrix(matrix_of("titanic", **options | {"k": 20}))


def test_adding_dragging_relabelling_deleting_and_undoing(visitor):
    three_examples(visitor)
    visitor.sees("b wins: it has the most weight.")
    rows = visitor.page.locator(".knn-inspector .knn-links tbody tr")
    cells = [row.split() for row in rows.all_inner_texts()]
    assert [row[1] for row in cells] == ["a", "b", "b"]
    np.testing.assert_allclose([float(row[2]) for row in cells], [2, 3, 4], atol=0.05)
    assert not is_blue(visitor.colour(1, 9.5))

    visitor.press("setup")
    visitor.press("go once")
    visitor.sees("a wins")
    assert is_blue(visitor.colour(1, 9.5)) and not is_blue(visitor.colour(9, 9.5))
    visitor.drag((7, 5), (4.5, 5))
    visitor.sees("b wins")
    visitor.sees("ticks: 1")
    visitor.press("undo")
    visitor.sees("a wins")

    visitor.press("inspect")
    visitor.click(2, 5)
    visitor.pick("label", "new label…")
    visitor.enter("new label", "c")
    visitor.click(4, 5)
    visitor.sees("c wins")
    visitor.click(2, 5)
    visitor.press("delete")
    visitor.wait_for(counts=[2, 1, 0], ticks=1)
    visitor.press("undo")
    examples = pd.read_csv(visitor.download("examples.csv"))
    assert examples.iloc[:, -1].tolist() == ["c", "b", "b"]
    np.testing.assert_allclose(examples[["x", "y"]], [[2, 5], [7, 5], [8, 5]], atol=0.05)
    visitor.press("undo all")
    visitor.wait_for(counts=[0, 0, 0])


def test_the_label_that_is_shown_is_the_one_that_is_added(visitor):
    visitor.choose("dataset", "empty world")
    labels = ["red", "blue", "red", "green", "blue"]
    for x, label in enumerate(labels):
        visitor.pick("label to add", "new label…")
        expect(visitor.field("new label")).to_be_focused()
        visitor.page.keyboard.type(label)  # and no Enter
        visitor.page.mouse.click(*visitor.pixel(x, 1))
        visitor.wait_for(counts=[x + 1, 0, 0])
        expect(visitor.page.locator(".knn-inspector h3")).to_have_text(f"example e{x + 1}")
    assert pd.read_csv(visitor.download("examples.csv")).label.tolist() == labels
    visitor.sees_matrix(np.zeros((3, 3), int))  # a and b have left


def test_the_reach_has_the_distances_shape_and_grows(visitor):
    three_examples(visitor)
    visitor.choose("label to add", "a")
    visitor.enter("k =", 1)

    def covered():  # the reach pales the ground, which is all a's on this side
        ground = visitor.colour(0.3, 9.5)
        return [visitor.colour(4 - gap, 5 + gap) != ground for gap in (0.7, 1.2, 1.8, 2.6)]

    for distance, inside in ("manhattan", 1), ("euclidean", 2), ("chebyshev", 3):
        visitor.choose("distance", distance)
        assert covered() == [at < inside for at in range(4)], distance
    visitor.enter("k =", 3)
    assert all(covered())


def test_a_level_vote_is_marked(visitor):
    three_examples(visitor)
    visitor.enter("k =", 2)
    visitor.sees("The vote is tied. a wins: it has the nearest voter. It is ambiguous: a or b")
    visitor.sees_verdicts(["q1 a 0.5 yes"])
    hatched, plain = ({visitor.colour(x + step / 50, 9.5) for step in range(20)} for x in (0.5, 9))
    assert len(hatched) > 1 == len(plain)


def test_the_keyboard_alone(visitor):
    visitor.choose("dataset", "empty world")
    for key in "Enter", "n", "Shift+ArrowRight":
        visitor.key(key)
    (x, y, _), *others = pd.read_csv(visitor.download("examples.csv")).itertuples(index=False)
    assert x > 5.5 and abs(y - 5) < 0.05 and not others
    visitor.key("Delete")
    visitor.wait_for(counts=[0, 0, 0])
    visitor.key("Control+z")
    visitor.wait_for(counts=[1, 0, 0])
    with visitor.redrawing():
        visitor.button("setup").press("Space")
    visitor.sees("ticks: 0")


def test_zooming_and_panning(visitor):
    visitor.choose("dataset", "empty world")
    first = np.array(visitor.drawn["view"])
    visitor.drag((2, 2), (4, 3))
    np.testing.assert_allclose(visitor.drawn["view"], first - [[2], [1]], atol=0.05)
    with visitor.redrawing():
        visitor.page.mouse.wheel(0, -200)
    assert np.ptp(visitor.drawn["view"][0]) < 0.8 * np.ptp(first[0])
    visitor.press("Fit every agent in view")
    np.testing.assert_allclose(visitor.drawn["view"], first)


def test_a_cell_lights_its_queries_and_the_cut_off_moves(visitor):
    visitor.choose("dataset", "moons")
    model = KNNModel("moons")
    model.run_model()
    loner = max(model.queries, key=lambda query: query.position[0])
    x, y = model.dataset.features.iloc[loner.row - 1]

    def darkness():
        return -sum(sum(visitor.colour(x + step / 100, y)) for step in range(-8, 9))

    usual = darkness()
    for name, is_its_cell in (loner.truth, True), ({"upper": "lower"}.get(loner.truth, "upper"), 0):
        with visitor.redrawing():
            visitor.page.get_by_label(f"observed {name}, predicted {name}").click()
        assert darkness() > usual if is_its_cell else darkness() < usual

    visitor.press("ROC")
    for key, threshold in ("End", 1), ("Home", 0):
        with visitor.redrawing():
            visitor.slider("cut-off").press(key)
        visitor.sees_matrix(matrix_of("moons", threshold=threshold))
    visitor.press("majority")
    visitor.sees_matrix(matrix_of("moons"))


def test_the_axes_change_the_view_and_no_answer(visitor):
    visitor.sees("Neighbours come from all 4 columns")
    visitor.choose("up", "sepal_length_cm")
    least, most = visitor.drawn["view"][1]
    assert 3 < least < 4.3 and 7.9 < most < 9  # in centimetres
    with visitor.redrawing():
        visitor.page.get_by_text("PCA view").click()
    visitor.sees("on this plane itself")
    visitor.sees_matrix(matrix_of("iris"))


def test_a_regression_on_one_column_shows_its_curve(visitor):
    visitor.choose("dataset", "wave")
    visitor.sees("Predicted against observed")
    visitor.enter("k =", 133)  # every example, so the curve is flat at their mean
    model = KNNModel("wave", k=133)
    model.run_model()
    visitor.sees_monitor("rmse", f"{model.rmse:.4f}")
    mean = np.mean([example.label for example in model.examples])
    assert visitor.colour(4.7, mean) == (213, 94, 0) != visitor.colour(4.7, mean + 0.2)


def test_downloads_and_the_script_give_what_is_on_screen(visitor):
    visitor.choose("dataset", "moons")
    visitor.choose("kernel", "inv")
    model = KNNModel("moons", kernel="inv")
    model.run_model()
    saved = pd.read_csv(visitor.download("predictions.csv"))
    assert saved.prediction.tolist() == [query.label for query in model.queries]
    assert imread(visitor.download("Download the picture"), "png").shape[1] > 600

    visitor.press("+ example")
    for _ in range(3):
        visitor.click(-0.9, 0.9)
    visitor.press("Copy as Python")
    visitor.sees("The script is on the clipboard")
    names = {}
    exec(visitor.page.evaluate("navigator.clipboard.readText()"), names)
    visitor.press("Close")
    assert names["model"].confusion_matrix.tolist() != model.confusion_matrix.tolist()
    visitor.sees_matrix(names["model"].confusion_matrix)


def test_prototypes_are_chosen_step_by_step(visitor):
    visitor.choose("dataset", "moons")
    visitor.enter("k =", 1)
    visitor.unfold("Prototypes")
    visitor.press("step")
    visitor.press("step")
    visitor.wait_for(counts=[2, 100, 198])
    with visitor.redrawing():
        visitor.slider("speed").press("End")
    visitor.press("watch")
    trial = knnlab.reduce("moons", method="hart").held_out
    visitor.wait_for(counts=[trial.kept, 100, 200 - trial.kept])
    visitor.sees_monitor("accuracy", f"{trial.after:.4f}")
    visitor.press("undo")
    visitor.wait_for(counts=[200, 100, 0])


def test_it_fits_a_laptop_and_every_control_has_a_name(visitor):
    visitor.choose("dataset", "digits")
    for part in "canvas", ".knn-matrix", ".knn-side", ".knn-readouts":
        box = visitor.page.locator(part).first.bounding_box()
        assert box["x"] + box["width"] <= LAPTOP["width"]
        assert box["y"] + box["height"] <= LAPTOP["height"]
    for role in "button", "slider", "textbox", "checkbox":
        assert visitor.page.get_by_role(role).count()
        assert f"- {role}\n" not in visitor.page.locator("main").aria_snapshot()
