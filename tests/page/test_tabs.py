"""Uploads and the other tabs, in Chromium."""

import inspect
import io

import pandas as pd
import pytest
from driving import Visitor, matrix_of
from playwright.sync_api import expect

import knnlab
from knnlab.data.catalogue import bundled_table
from knnlab.experiments.lessons import LESSONS

UPLOAD = "Upload, or choose columns…"


def test_a_spanish_upload_gives_the_clean_tables_result(visitor):
    table = bundled_table("penguins").frame().rename(columns={"species": "pingüino"})
    saved = table.to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n")
    visitor.press(UPLOAD)
    visitor.upload("aves.csv", saved.encode("cp1252"))
    visitor.sees("aves.csv: 344 rows")
    visitor.choose("target", "pingüino")
    visitor.choose("features", "bill_length_mm")
    with visitor.redrawing():
        visitor.page.get_by_role("option", name="body_mass_g").click()
    visitor.page.get_by_text("Your table").click()
    visitor.press("Load")
    visitor.sees_matrix(matrix_of("penguins", features="bill_length_mm,body_mass_g"))


def test_a_sheet_is_chosen_and_used_whole(visitor):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for name in "golf", "iris":
            bundled_table(name).frame().to_excel(writer, sheet_name=name, index=False)
    visitor.press(UPLOAD)
    visitor.upload("two.xlsx", book.getvalue())
    visitor.sees("two.xlsx: 14 rows")
    visitor.choose("sheet", "iris")
    with visitor.redrawing():
        visitor.page.get_by_text("every row is an example").click()
    visitor.press("Load")
    visitor.wait_for(counts=[150, 0, 0])
    visitor.choose("dataset", "moons")
    visitor.wait_for(counts=[200, 100, 0])


def test_bad_uploads_and_settings_get_a_message_and_keep_the_world(visitor):
    visitor.press("+ example")
    visitor.click(3, 2)
    visitor.type("k =", 500)
    visitor.sees("k = 500 needs 500 examples, but there are 101")
    expect(visitor.field("k =")).to_have_value("5")
    visitor.press(UPLOAD)
    for content, message in (b"", "empty"), (b"PK\3\4 cut short", "damaged"):
        visitor.upload("bad.csv", content)
        expect(visitor.page.get_by_role("alert")).to_contain_text(message)
    for at, (rows, message) in enumerate(
        [
            ("1.5,a\n2.5,b\ntres,a\n4,b", "'tres'"),
            ("1,a\ninf,b\n3,a", "inf"),
            ("1,a\n2,a\n3,a", "one class"),
            ("", "row"),
        ]
    ):
        visitor.upload(f"bad{at}.csv", f"x,label\n{rows}\n".encode())
        visitor.sees(f"bad{at}.csv: ")
        visitor.press("Load")
        expect(visitor.page.get_by_role("alert")).to_contain_text(message)
    visitor.press("Cancel")
    visitor.wait_for(counts=[101, 50, 0], ticks=5)


def test_a_users_text_stays_text(visitor):
    labels = ["<b>x</b>", "=1+1", "$a^$", "{{ 6*7 }}"]
    rows = "".join(f"{at},{at % 5},{labels[at // 10]}\n" for at in range(40))
    visitor.press(UPLOAD)
    visitor.upload("<u>.csv", f"<i>y</i>,z,label\n{rows}".encode())
    visitor.sees("<u>.csv: 40 rows")
    visitor.press("Load")
    visitor.key("p")
    for text in *labels, "<i>y</i>":
        visitor.sees(text)
    assert visitor.page.locator("main b, main u, .knn-values i").count() == 0
    assert "'=1+1" in visitor.download("predictions.csv").read_text()


def test_a_sweep_is_run_browsed_downloaded_and_cancelled(visitor):
    visitor.tab("Experiments")
    visitor.enter("values of k", "1..9")
    visitor.enter("folds", 5)
    visitor.press("run")
    found = knnlab.sweep("iris", k="1..9", folds=5)
    visitor.sees(f"Best: k = {found.best.k},")
    visitor.sees_matrix(found.confusion_matrix())
    with visitor.redrawing():
        visitor.slider("setting").press("Home")
    visitor.sees_matrix(found.confusion_matrix(k=1))
    pd.testing.assert_frame_equal(pd.read_csv(visitor.download("results.csv")), found.results)
    assert f"Best: k = {found.best.k}," in visitor.download("report.html").read_text(
        encoding="utf-8"
    )
    visitor.press("Use in the world")
    visitor.tab("Interface")
    visitor.sees("ticks: 1")

    visitor.choose("dataset", "churn")
    visitor.tab("Experiments")
    visitor.enter("values of k", "1..300")
    visitor.enter("repeats", 1000)
    visitor.button("run").click()
    visitor.sees("the page's limit is 100")
    visitor.enter("repeats", 15)
    visitor.press("run")
    visitor.page.wait_for_function("document.querySelector('progress')?.value > 0")
    visitor.button("cancel").click()
    visitor.sees("The sweep was cancelled.")


def test_each_lesson_unfolds_and_loads(visitor):
    for lesson in LESSONS.values():
        visitor.tab("Lessons")
        visitor.press(lesson.title)
        assert visitor.page.locator(".knn-answer .knn-prose").count() == 0
        visitor.press("NetLogo and Python")
        shown = visitor.page.locator(".knn-listings pre")
        expect(shown).to_have_text([lesson.netlogo, lesson.python])
        visitor.press("Worked solution")
        expect(visitor.page.locator(".knn-answer table, .knn-answer pre").first).to_be_visible()
        visitor.press("Load into the world")
        model = lesson.world()
        model.run_model()
        visitor.wait_for(counts=[model.count_examples, model.count_queries, 0], ticks=model.k)
        if model.confusion_matrix.any():
            visitor.sees_matrix(model.confusion_matrix)
        else:
            labels = visitor.page.locator(".knn-verdicts .knn-named")
            expect(labels).to_have_text([str(query.label) for query in model.queries])
        expect(visitor.page.locator(".knn-panel")).to_contain_text(lesson.title)


def test_info_and_code(visitor):
    visitor.tab("Info")
    visitor.sees("Things to notice")
    visitor.tab("Code")
    expect(visitor.page.locator(".knn-code")).to_contain_text(inspect.getsource(knnlab.Query))


def test_two_visitors_have_a_model_each(visitor, context, server):
    other = Visitor(context, server.address)
    visitor.press("setup")
    other.press(UPLOAD)
    other.upload("mine.csv", b"x,label\n" + b"1,a\n2,b\n" * 6)
    other.sees("mine.csv: 12 rows")
    other.press("Load")
    visitor.press("go once")
    other.wait_for(counts=[8, 4, 0], ticks=5)
    visitor.wait_for(counts=[100, 50, 0], ticks=1)
    assert "mine.csv" not in visitor.page.content()
    other.page.close()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # ipywidgets', about its own internals
def test_the_component_acts_on_your_own_model():
    model = knnlab.KNNModel("moons", k=3)
    widgets = [knnlab.Laboratory(model)]
    assert model.ticks == 3
    while getattr(widgets[0], "children", None) != ["setup"]:
        widgets += getattr(widgets.pop(0), "children", [])
    widgets[0].fire_event("click", {})
    assert model.ticks == 0


def load(visitor, name):
    visitor.tab("Lessons")
    visitor.press(LESSONS[name].title)
    visitor.press("Load into the world")


def test_the_lessons_things_to_try_can_be_done(visitor):
    load(visitor, "1")
    for name in "query q1", "example e4", "query q1":  # on one spot, since z is hidden
        visitor.click(0, 0)
        expect(visitor.page.locator(".knn-inspector h3")).to_have_text(name)

    load(visitor, "6")
    visitor.choose("label to add", "SI")
    visitor.click(0.5, 0.5)
    visitor.enter("position", "1, 1, 1")
    visitor.press("undo")  # one undo for one move, though the box loses the cursor meanwhile
    expect(visitor.field("position")).not_to_have_value("1, 1, 1")
    visitor.enter("position", "(0, 0, 0)")
    model = LESSONS["6"].world()
    model.add_example([0, 0, 0], "SI")
    model.run_model()
    visitor.sees_matrix(model.confusion_matrix)

    load(visitor, "8")
    visitor.tab("Experiments")
    visitor.press("run")
    visitor.sees("manhattan distance; inv_floor kernel")


def test_a_narrow_window_keeps_the_world_and_every_tab(visitor):
    with visitor.redrawing():
        visitor.page.set_viewport_size({"width": 420, "height": 800})
    assert visitor.drawn["box"][2] > 280
    assert visitor.page.evaluate("document.documentElement.scrollWidth") <= 420
    visitor.tab("Code")
