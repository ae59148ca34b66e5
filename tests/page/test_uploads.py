"""Awkward tables and too much work, as the page's state meets them."""

import io
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import knnlab
from knnlab import limits
from knnlab.page.state import files
from knnlab.page.state.script import script
from knnlab.page.state.sources import Offer
from knnlab.page.state.visit import Visit


def uploaded(text, **columns):
    visit = Visit(Offer())
    visit.do(visit.start_draft)
    visit.do(visit.receive, "table.csv", text.encode())
    visit.do(visit.draft.choose, **columns)
    visit.do(visit.load_draft)
    return visit


def predictions(visit):
    text = files.predictions_csv(visit.bench)
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


@pytest.mark.parametrize(
    "labels",
    [("no", "sí"), ("true", "false"), ("10", "30"), ("007", "008"), ("+", "-"), ("None", "some")],
)
def test_labels_come_back_as_given(labels):
    rows = "".join(f"{at % 2 * 100 + at}.5,{labels[at % 2]}\n" for at in range(24))
    found = predictions(uploaded(f"x,label\n{rows}"))
    assert found.prediction.tolist() == [labels[float(x) > 100] for x in found.x]


def test_an_identifier_and_a_gap_get_their_notices():
    rows = "".join(f"{at + 1},{'?' if at == 3 else at % 7},{'ab'[at // 10]}\n" for at in range(20))
    visit = uploaded(f"id,x,label\n{rows}21,1,NA\n")
    said = " ".join(visit.screen.notices)
    assert "identifier: 'id'" in said and "NA" in said
    assert visit.bench.model.space.ndims == 1 and len(visit.bench.model.agents) == 20


def test_a_table_with_no_header_loses_no_row():
    visit = uploaded("".join(f"{at}.5,{at % 3},{at % 2}\n" for at in range(30)))
    assert len(visit.bench.model.agents) == 30


def test_very_many_ties():
    model = uploaded("x,label\n" + "0,a\n" * 1800 + "0,b\n" * 1200).bench.model
    query = next(iter(model.queries))
    assert query.probabilities == pytest.approx({"a": 0.6, "b": 0.4}) and query.label == "a"


@pytest.mark.parametrize(
    ("rows", "k", "message"),
    [(limits.MAX_PAGE_AGENTS + 1, 5, "rows"), (9_000, 2_000, "neighbours in all")],
)
def test_too_much_work_is_refused_and_the_world_stays(rows, k, message):
    visit = uploaded("x,label\n" + "".join(f"{at}.5,{'ab'[at % 2]}\n" for at in range(rows)))
    if not visit.error:
        visit.do(visit.bench.adjust, k=k)
    assert f"{message}, and the page's limit is" in visit.screen.error
    assert visit.bench.model.ticks == visit.bench.model.k == 5


def test_a_tables_notices_are_given_once():
    visit = uploaded(
        "id,x,label\n" + "".join(f"{at},{at % 7},{'ab'[at % 2]}\n" for at in range(30))
    )
    assert len(visit.screen.notices) == 1
    visit.do(visit.bench.rebuild, split_seed=1)
    assert visit.screen.notices == []


def test_one_method_of_selection_goes_on_from_another():
    visit = Visit(Offer())
    visit.do(visit.choose, "moons")
    visit.do(visit.step_prototypes, "edited", False)
    visit.do(visit.replay.step, 200)
    left = visit.bench.model.count_examples
    visit.do(visit.step_prototypes, "hart", False)
    assert len(visit.replay.keys) == left < 200


@pytest.mark.parametrize(
    "text",
    [
        "x,label\n1.5,a\n2.5,b\n160cm,a\n",
        "id,Set,x,label\n"
        + "".join(f"{at},{'test' if at % 3 else 'train'},{at % 7},{at % 2}\n" for at in range(30)),
        "x,label\n1,a\n2,a\n",
        "x,label\n1,Aa\n2,aa\n",
        "label\na\nb\n",
    ],
)
def test_messages_name_the_pages_controls(text):
    screen = uploaded(text).screen
    said = screen.error + " ".join(screen.notices)
    assert "“" in said and "--" not in said


def test_a_refused_file_leaves_nothing_to_load():
    visit = Visit(Offer())
    visit.do(visit.start_draft)
    visit.do(visit.receive, "empty.csv", b"")
    assert "empty" in visit.error and not visit.screen.form.names


@pytest.fixture
def question(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("e.csv").write_text("name,colour,x,pet\nA,red,1,cat\nB,red,2,cat\nC,blue,8,dog\n")
    Path("q.csv").write_text("name,colour,x,pet\nP,green,1,DOG\nQ,blue,9,dog\nR,red,0,\n")
    return Visit(Offer.of("e.csv", {"k": 1, "scale": "none"}, "q.csv"))


def test_a_teachers_queries_keep_their_truths_names_and_levels(question):
    assert question.bench.model.confusion_matrix.tolist() == [[0, 0], [1, 1]]
    assert question.scene.about["names"] == list("ABCPQR")
    assert predictions(question).iloc[0].tolist()[:5] == ["P", "green", "1.0", "dog", "cat"]


def test_a_teachers_queries_outlast_a_new_scale_and_reach_the_script(question):
    question.do(question.hand.choose, 4)
    question.do(question.hand.place, "blue, 7")
    question.do(question.bench.rebuild, scale="minmax")
    names = {}
    assert script(question.bench).startswith("# Run this beside 'e.csv', 'q.csv'")
    exec(script(question.bench), names)
    for model in question.bench.model, names["model"]:
        assert model.confusion_matrix.tolist() == [[0, 0], [0, 2]]
    question.do(question.bench.undo_all)
    assert question.bench.model.confusion_matrix.tolist() == [[0, 0], [1, 1]]


def test_work_in_the_empty_world_comes_back_from_its_files():
    visit = Visit(Offer())
    visit.do(visit.choose, "empty world")
    for label, place in zip("aabbb", [(1, 1), (2, 3), (5, 1), (6, 4), (8, 8)], strict=True):
        visit.do(visit.hand.dip, label)
        visit.do(visit.hand.click, place)
    visit.do(visit.hand.take, "query")
    visit.do(visit.hand.click, (3, 1))
    examples, queries = files.examples_csv(visit.bench), files.predictions_csv(visit.bench)
    visit.do(visit.start_draft)
    visit.do(visit.receive, "examples.csv", examples.encode())
    visit.do(visit.draft.keep_all, True)
    visit.do(visit.load_draft)
    visit.do(visit.start_draft)
    visit.do(visit.receive, "predictions.csv", queries.encode())
    visit.do(visit.ask_draft)
    assert files.predictions_csv(visit.bench) == queries
    assert next(iter(visit.bench.model.queries)).reach == pytest.approx(5**0.5)
    visit.do(visit.bench.undo)
    assert visit.bench.model.count_queries == 0


def test_a_saved_world_comes_back_with_its_columns_and_gaps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("e.csv").write_text("room,x,grade\n1,1,1\n2,2,1\n3,8,2\n3,9,3\n")
    Path("q.csv").write_text("room,x\n3,\n1,5\n")
    options = {"k": 3, "categories": "room", "task": "classification"}
    visit = Visit(Offer.of("e.csv", options, "q.csv"))
    saved = files.examples_csv(visit.bench), files.predictions_csv(visit.bench)
    for text, use in zip(saved, (visit.load_draft, visit.ask_draft), strict=True):
        visit.do(visit.start_draft)
        visit.do(visit.receive, "saved.csv", text.encode())
        visit.do(use)
    assert visit.bench.source.title == "saved.csv"
    assert files.predictions_csv(visit.bench) == saved[1]
    assert predictions(visit).x.tolist() == ["", "5.0"]


def test_k_is_changed_in_one_place_in_the_script():
    visit = Visit(Offer())
    visit.do(visit.hand.take, "example")
    visit.do(visit.hand.click, (5, 1.5))
    text, names = script(visit.bench), {}
    assert ", 5.0, 1.5], 'setosa')" in text
    exec(text.replace("model.k = 5", "model.k = 45"), names)
    visit.do(visit.bench.adjust, k=45)
    assert (names["model"].ticks, names["model"].log_loss) == (45, visit.bench.model.log_loss)


def test_leave_one_out_on_the_page():
    visit = Visit(Offer())
    visit.do(visit.sweeper.change, loo=True)
    visit.do(visit.sweeper.start)
    visit.sweeper.thread.join()
    pd.testing.assert_frame_equal(
        visit.sweeper.found.results, knnlab.sweep("iris", loo=True).results
    )


def test_a_class_called_blue_is_drawn_blue():
    amber, blue = uploaded("x,c\n" + "1,amber\n2,blue\n" * 6).scene.about["inks"][:2]
    assert blue["colour"] == "#0072B2" != amber["colour"]


def test_a_questions_settings_stay_with_it(question):
    question.do(question.choose, "penguins")
    assert question.bench.options == Visit(Offer()).bench.options
    question.do(question.choose, "e.csv")
    assert (question.bench.options["scale"], question.bench.model.count_queries) == ("none", 3)


def test_with_no_solutions_a_question_waits_for_go(question):
    visit = Visit(replace(question.offer, solutions=False))
    for title in "iris", "e.csv":
        visit.do(visit.choose, title)
    assert (visit.screen.ticks, visit.screen.panel.chart) == (0, "")
