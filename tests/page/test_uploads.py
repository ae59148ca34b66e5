"""Awkward tables and too much work, as the page's state meets them."""

import io

import pandas as pd
import pytest

from knnlab import limits
from knnlab.page.state import files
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
