"""What analysts' and teachers' own sheets hold, that would spoil a model in silence."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import knnlab
from knnlab import InputError
from knnlab.data.columns import Columns
from knnlab.data.loading import load_dataset


def houses(rows=120):
    rng = np.random.default_rng(0)
    area, rooms = rng.integers(40, 200, rows), rng.integers(1, 6, rows)
    state = rng.choice(["Average", "Good"], rows)
    price = area * 1000 + rng.integers(9000, size=rows)
    return pd.DataFrame({"state": state, "area": area, "rooms": rooms, "price": price})


@pytest.mark.parametrize("words", [["Total"], ["Total", "Mean"], ["Mean", "Sum:"], [""]])
def test_rows_of_totals_are_left_out(tmp_path, words):
    table = houses()
    numbers = table.drop(columns="state")
    last = [
        [word, *(numbers.mean().round(2) if word == "Mean" else numbers.sum())] for word in words
    ]
    pd.concat([table, pd.DataFrame(last, columns=table.columns)]).to_csv(
        tmp_path / "t", index=False
    )
    assert load_dataset(tmp_path / "t").labels.tolist() == table.price.tolist()


@pytest.mark.parametrize("state", ["Average", None, "Total"])
def test_an_ordinary_last_row_stays(state):
    table = houses()
    table.loc[119] = [state, round(table.area.mean()) if state != "Total" else 41, 5, 45_000]
    assert len(load_dataset(table)) == 120


@pytest.mark.parametrize(
    ("name", "values", "is_identifier"),
    [
        ("Account Number", range(1000, 1360, 3), True),
        ("CustomerNo", range(1000, 1360, 3), True),
        ("Listing", range(1001, 1121), True),
        ("Customer ID", [*range(100), *range(20)], True),
        ("Customer", [f"c{at % 100}" for at in range(120)], True),
        ("Listing", [1001 + at * 7 % 120 for at in range(120)], True),
        ("id", [f"c{at % 24}" for at in range(25)], True),
        ("year", range(1901, 2021), False),
        ("store id", [1, 2, 3] * 40, False),
        ("Floor number", [1, 2, 3] * 40, False),
        ("name", ["Ana", "Bo", "Cy", "Di"], True),
        ("pupil", list("abcdefghijkl"), True),
        ("colour", ["red", "blue", "pink"], False),
    ],
)
def test_identifiers(name, values, is_identifier):
    table = houses(len(values)).drop(columns="state")
    table.insert(0, name, list(values))
    assert load_dataset(table).identifiers == ((name,) if is_identifier else ())


def test_a_running_number_is_left_out_beside_another_identifier_but_not_alone():
    table = houses().assign(listing=range(120), seller=[f"s{at}" for at in range(120)])
    assert load_dataset(table, None, Columns("price")).identifiers == ("seller", "listing")
    assert load_dataset(table[["listing", "price"]]).identifiers == ()


def test_postcodes_are_categories(tmp_path, caplog):
    houses().assign(zip=["02134", "10001", "90210"] * 40).to_csv(tmp_path / "t", index=False)
    features = load_dataset(tmp_path / "t", None, Columns("price", categories="rooms")).features
    assert features.zip.cat.categories.tolist() == ["02134", "10001", "90210"]
    assert features.rooms.cat.categories.tolist() == list("12345")
    assert "'zip' has codes such as '02134'" in caplog.text


def test_a_bare_number_among_percentages_is_a_doubt():
    with pytest.raises(InputError, match="Row 2 of column 'share' holds '33'"):
        load_dataset({"share": ["5%", "33", "0"], "label": list("aba")})


def test_queries_in_other_units_or_with_an_empty_column_get_a_notice(caplog):
    model = knnlab.fit({"share": ["5%", "33%", "80%"], "z": [1, 2, 4], "y": list("aba")}, k=1)
    model.predict({"share": [0.3, 0.9, 0], "z": [9, 1, 1]})
    assert not caplog.text
    model.predict({"share": [33, 5, 80], "z": [None] * 3})
    assert "outside the examples in 'share'" in caplog.text and "a gap in 'z'" in caplog.text


def test_notes_are_not_taken_for_the_target():
    with pytest.raises(InputError, match="'notes', differs in nearly every row.*--target"):
        load_dataset(houses().assign(notes=[f"seen by {at}" for at in range(120)]))


def test_a_list_option_given_twice_keeps_both(run):
    houses().to_csv("t.csv", index=False)
    done = run("tune", "t.csv", "--ignore", "state", "--ignore", "rooms", "-k", 1, "-k", "3..4")
    assert "from 1 column" in done.out and "Of 12 settings" in done.out


def test_csv_is_not_written_under_a_workbooks_name(run):
    refused = run("predict", "iris", "iris", "-o", "out.xlsx")
    assert refused.code == 2 and "out.csv" in refused.err and not Path("out.xlsx").exists()


def test_the_report_tells_of_copies_and_of_how_columns_were_read():
    clean, doubled = (knnlab.tune(pd.concat([houses()] * n), k=3, shuffles=0) for n in (1, 2))
    assert "identical to a training row" in doubled.report()
    assert "identical" not in clean.report() and "<td>state</td><td>category</td>" in clean.report()


def test_a_class_that_is_never_predicted_is_named():
    table = houses().assign(price=["a", "b"] * 58 + ["rare"] * 4)
    assert "predicted as &#39;rare&#39;" in knnlab.tune(table, k=25, shuffles=0).report()
