"""What analysts' and teachers' own sheets hold, that would spoil a model in silence."""

import io
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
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
        ("Alumno", ["Ana", "Bo", "Cy"], True),
        ("day", ["D2", "D1", "D3", "D4"], True),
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
    refused = run("reduce", "iris", "-o", "out.xlsx")
    assert refused.code == 2 and "out.csv" in refused.err and not Path("out.xlsx").exists()


def test_the_report_tells_of_copies_and_of_how_columns_were_read():
    clean, doubled = (knnlab.tune(pd.concat([houses()] * n), k=3, shuffles=0) for n in (1, 2))
    assert "identical to a training row" in doubled.report()
    assert "identical" not in clean.report() and "<td>state</td><td>category</td>" in clean.report()


def test_a_class_that_is_never_predicted_is_named():
    table = houses().assign(price=["a", "b"] * 58 + ["rare"] * 4)
    assert "predicted as &#39;rare&#39;" in knnlab.tune(table, k=25, shuffles=0).report()


@pytest.mark.parametrize(
    ("name", "values", "is_feature"),
    [
        ("Set", ["Train", "Train", "Test"] * 40, False),
        ("Fold", [1, 2, 3, 4] * 30, False),
        ("fold", ["Fold01", "Fold02"] * 60, False),
        ("fold", ["helix"] * 100 + ["sheet"] * 20, True),
        ("travels by", ["train", "car"] * 60, True),
    ],
)
def test_columns_that_divide_the_rows_are_no_features(name, values, is_feature):
    table = houses()
    table.insert(0, name, values)
    assert (name in load_dataset(table).features) == is_feature


def test_a_misspelt_label_is_pointed_out(caplog):
    table = houses()
    load_dataset(table, columns=Columns(target="state"))
    assert "misspelt" not in caplog.text
    table.loc[7, "state"] = "Godo"
    load_dataset(table, columns=Columns(target="state"))
    assert "Only one or two rows have the label 'Godo'" in caplog.text


@pytest.mark.parametrize(
    "text",
    ["Title\n\nx,label\n1.5,a\n\n2.5,b\ntres,a\n", "Title,\n,\nx,label\n1.5,a\n,\n2.5,b\ntres,a\n"],
)
def test_an_error_gives_the_row_that_the_user_sees(tmp_path, text):
    (tmp_path / "t.csv").write_text(text)
    rows = [line.partition(",")[::2] for line in text.splitlines()]
    pd.DataFrame(rows).to_excel(tmp_path / "t.xlsx", header=False, index=False)
    for name in "t.csv", "t.xlsx":
        with pytest.raises(InputError, match="Row 3 of column 'x'.* it is row 7"):
            load_dataset(tmp_path / name)


def test_any_sheet_can_be_named(run):
    with pd.ExcelWriter("book.xlsx") as book:
        houses().describe().to_excel(book, sheet_name="Summary")
        houses().to_excel(book, sheet_name="Sold", index=False)
        houses(9).drop(columns="price").to_excel(book, sheet_name="New #1", index=False)
    done = run("predict", "book.xlsx#sold", "book.xlsx#New #1")
    expected = knnlab.predict(houses(), houses(9).drop(columns="price")).prediction
    assert pd.read_csv(io.StringIO(done.out)).prediction.tolist() == pytest.approx(
        expected.tolist()
    )
    told = run("sweep", "book.xlsx").err
    assert "Read the sheet 'Sold'" in told and "'book.xlsx#Sold'" in told
    assert "Its sheets are 'Summary', 'Sold'" in run("sweep", "book.xlsx#Bought").err
    refused = run("predict", "book.xlsx#Sold", "book.xlsx#New #1", "-o", "book.xlsx", "--force")
    assert "is an input" in refused.err


def test_predictions_in_a_workbook_have_their_types(run):
    Path("old.csv").write_text("size;kind\n1,5;007\n2.000,5;=1+1\n")
    Path("new.csv").write_text(
        "day;account;size;note\n2026-04-03;12345678901234567;1.999;=A1\n;1;2,5;\a\n"
    )
    assert run("predict", "old.csv", "new.csv", "-k", 1, "-o", "out.xlsx").code == 0
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [row[:6] for row in sheet.values] == [
        ("day", "account", "size", "note", "prediction", "ambiguous"),
        (datetime(2026, 4, 3), "12345678901234567", 1999, "=A1", "=1+1", False),
        (None, "1", 2.5, " ", "007", False),
    ]
    assert "f" not in {cell.data_type for row in sheet for cell in row}


def test_a_postcode_is_read_as_the_sheet_shows_it(tmp_path):
    book = openpyxl.Workbook()
    for row in ["postcode", "rent"], [1067, 5.5], [10115, 9.5]:
        book.active.append(row)
    for cell in book.active["A"]:
        cell.number_format = "00000"
    book.save(tmp_path / "t.xlsx")
    assert load_dataset(tmp_path / "t.xlsx").features.postcode.tolist() == ["01067", "10115"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("rows", [3, 40])
@pytest.mark.parametrize(
    "footer",
    [
        ["Total", "", "Source: lettings"],
        ["Total", "Confidential"],
        ["", "Prices exclude tax", "Jo"],
        ["Note:"],
    ],
)
def test_totals_and_notes_are_neither_examples_nor_queries(tmp_path, suffix, rows, footer):
    table = houses(rows)
    sums = table.drop(columns="state").sum().tolist()
    below = [[text or None, *(sums if text == "Total" else [None] * 3)] for text in footer]
    saved = pd.concat([table, pd.DataFrame(below, columns=table.columns)])
    path = tmp_path / f"t.{suffix}"
    (saved.to_csv if suffix == "csv" else saved.to_excel)(path, index=False)
    assert load_dataset(path).labels.tolist() == table.price.tolist()
    assert len(knnlab.predict(houses(), path)) == rows


@pytest.mark.parametrize("state", ["Good", "Ruined", "Very good"])
def test_a_last_query_with_one_cell_is_still_a_query(state):
    queries = pd.concat([houses(9), pd.DataFrame({"state": [state]})])
    assert len(knnlab.predict(houses(), queries)) == 10


@pytest.mark.parametrize("x", [[1, 2, 3], [1, 3, 2], [1, 1, 1, 1, 4]])
def test_a_class_called_average_stays(x):
    labels = ["Poor", "Good", "Poor", "Good"][: len(x) - 1] + ["Average"]
    assert len(load_dataset({"x": x, "grade": labels})) == len(x)


def test_a_columns_name_may_hold_a_comma(run):
    houses().rename(columns={"area": "area, m2"}).to_csv("t.csv", index=False)
    for options in ["--features", "area, m2", "--features", "rooms"], ["--features=rooms,area,m2"]:
        assert "from 2 columns" in run("sweep", "t.csv", "-k", 1, *options).out
