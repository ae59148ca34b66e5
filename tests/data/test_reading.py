"""One table, saved as people save it, must read the same. Where it can't, the reader says why."""

import csv
import gzip
import io
import zipfile
from contextlib import suppress
from datetime import date
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import knnlab
from knnlab import InputError
from knnlab.data.columns import Columns
from knnlab.data.files import read_upload
from knnlab.data.loading import load_dataset
from knnlab.data.writing import csv_text
from knnlab.experiments.grid import values_of_k
from knnlab.limits import MAX_MAGNITUDE

HEADER = ["joined", "spend", "city", "member", "plan"]
ROWS = [
    [date(2026, 4, 3), 1234.5, "Málaga", True, "básico"],
    [date(2025, 12, 25), 0.25, "New York", False, "gold"],
    [date(2024, 2, 29), None, "Málaga", False, "básico"],
    [date(2026, 1, 13), -7.0, "León", True, "gold"],
]


def saved(separator=",", ending="\n", number="{}".format, day="%Y-%m-%d", gap="", truth=str.lower):
    def cell(value):
        if isinstance(value, bool):
            return truth(str(value))
        if isinstance(value, date):
            return value.strftime(day)
        return gap if value is None else number(value) if isinstance(value, float) else value

    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, lineterminator=ending)
    writer.writerows([HEADER, *(map(cell, row) for row in ROWS)])
    return file.getvalue()


def spanish(value):
    return f"{value:,.2f}".translate(str.maketrans(",.", ".,"))


def workbook(above=(), left=0):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [*above, HEADER, *ROWS]:
        book.active.append([None] * left + row)
    book.save(file)
    return file.getvalue()


def zipped(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("table.csv", content)
    return file.getvalue()


CLEAN = saved()
FORMS = {
    "clean": CLEAN,
    **{f"separator {mark!r}": saved(mark) for mark in ";\t|"},
    "spaces": saved(" ", gap="NA"),
    "text columns": pd.DataFrame(ROWS, columns=HEADER).to_string(index=False, col_space=12),
    **{f"ending {ending!r}": saved(ending=ending) for ending in ("\r\n", "\r")},
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    "spanish": saved(";", "\r\n", spanish, "%d/%m/%Y").encode("cp1252"),
    "quoted decimal commas": saved(number=spanish),
    "thousands": saved(number="{:,.2f}".format),
    "money": saved(number=lambda value: f"(${-value})" if value < 0 else f"${value:,}"),
    **{
        day: saved(day=day) for day in ("%m/%d/%Y", "%d.%m.%y", "%d-%b-%Y", "%B %d, %Y", "%Y/%m/%d")
    },
    "timestamps": saved(day="%Y-%m-%dT00:00:00Z"),
    **{f"gap {gap}": saved(gap=gap) for gap in ("NA", "n/a", "?", "-", "NULL", " ", "#DIV/0!")},
    "TRUE": saved(truth=str.upper),
    "title": "Customers,,,,\nExported on Monday,,,,\n,,,,\n" + CLEAN,
    "bare title": "Customers\n\n" + CLEAN,
    "empty rows and columns": "".join(f",{line},,\n,,,,,,,\n" for line in CLEAN.splitlines()),
    "padding": CLEAN.replace(",", " ,  "),
    "excel's hint": "sep=;\n" + saved(";"),
    "no last newline": CLEAN.rstrip(),
    "xlsx": workbook(),
    "xlsx with a title": workbook([["Customers"], []], left=1),
    "parquet": pd.DataFrame(ROWS, columns=HEADER).to_parquet(),
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped(CLEAN),
}


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def upload(content, **columns):
    return load_dataset(read_upload("table", as_bytes(content)), columns=Columns(**columns))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(form, run):
    dataset = upload(FORMS[form], target="PLAN")
    found = dataset.features
    assert found.joined.tolist() == [(row[0] - date(1970, 1, 1)).days for row in ROWS]
    np.testing.assert_array_equal(found.spend, [1234.5, 0.25, np.nan, -7])
    assert found.city.tolist() == [row[2] for row in ROWS]
    assert found.member.tolist() == ["true", "false", "false", "true"]
    assert dataset.labels.tolist() == [row[4] for row in ROWS]

    Path("table.dat").write_bytes(as_bytes(FORMS[form]))
    Path("clean.csv").write_text(CLEAN, encoding="utf-8")
    answers = [
        run("predict", name, "clean.csv", "-k3", "--kernel=inv")
        for name in ("table.dat", "clean.csv")
    ]
    assert answers[0].code == 0 and answers[0].out == answers[1].out


def column(*cells):
    return "\n".join(["x;label", *(f"{cell};{'ab'[at % 2]}" for at, cell in enumerate(cells))])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1.234", "2,5"], [1234, 2.5]),
        (["1,234", "950"], [1234, 950]),
        (["15%", "7,5 %"], [0.15, 0.075]),
        (["03/04/1970", "13/01/1970"], [92, 12]),
        (["03/04/1970", "01/13/1970"], [62, 12]),
        (["06:00", "6:00 PM"], [0.25, 0.75]),
    ],
)
def test_the_rest_of_a_column_settles_a_doubt(cells, values):
    assert upload(column(*cells)).features.x.tolist() == values


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (column("1,234", "5,678"), "could be 1234 or 1.234"),
        (column("1,5", "2.5", "3.5"), "Row 1 .* decimal point"),
        (column("03/04/2026", "05/06/2026"), "day or the month comes first"),
        (column("13/04/2026", "04/13/2026"), "other way round"),
        (column("2026-02-30", "2026-02-03"), "not a real date"),
        (column("$5", "€6"), "one currency"),
        ("x,label\n1,Cat\n2,cat\n3,dog\n", "differ only in case"),
        ("x,y,label\n1,2,a\n3,b\n4,5,a\n", "line 3 has 2 cells"),
        ('x,label\n1,a\n2,"b\n3,a\n4,b\n', "line 3 has a quote"),
        (b"\xd0\xcf\x11\xe0 and so on", "xls"),
        (workbook()[:-30], "damaged"),
        (bytes(range(256)), "isn't text"),
        ("", "empty"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_doubt_that_nothing_settles_is_named(content, words):
    with pytest.raises(InputError, match=words):
        upload(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("label", ["€", "é", "±", "ñu", "µ²°", "“a”", "Größe"])
def test_a_few_unusual_letters_are_read_in_every_encoding(label, encoding):
    assert upload(f"x,label\n1,{label}\n2,b\n".encode(encoding)).labels[0] == label


def test_yes_beside_yes_is_one_class():
    assert upload("x,label\n1,Yes\n2,yes\n3,Yes\n4,No\n").labels.tolist() == ["Yes"] * 3 + ["No"]


def test_queries_are_read_as_the_training_table_was(tmp_path):
    (tmp_path / "train.csv").write_text(column("13/03/2026", "03/04/2026"))
    (tmp_path / "new.csv").write_text("x\n04/03/2026\n")
    assert knnlab.predict(tmp_path / "train.csv", tmp_path / "new.csv", k=1).prediction[0] == "a"


def test_telco(public):
    dataset = load_dataset(public / "Telco-Customer-Churn.csv")
    assert dataset.identifiers == ("customerID",)
    assert dataset.features.TotalCharges.isna().sum() == 11


@given(st.lists(st.floats(-MAX_MAGNITUDE, MAX_MAGNITUDE), min_size=2, max_size=6))
def test_numbers_survive_writing_and_reading(values):
    frame = pd.DataFrame({"x": values, "label": ["a", *"b" * (len(values) - 1)]})
    assert upload(csv_text(frame)).features.x.tolist() == values


def meets(content):
    """Read, prepare and predict. Only our own error may stop that."""
    with suppress(InputError):
        table = read_upload("table", content)
        table.frame()
        assert len(knnlab.predict(table, table, k=1)) == len(table)


cells = st.sampled_from(
    ["", " ", "x", "X", "id", "a", "b", "NA", "?", "-", "None", "true", "FALSE", "Yes", "yes", '"']
    + ["0", "1", "2", "007", "1.5", "1,5", "1,234", "1.234", "1e308", "-1e150", "1e-320", "inf"]
    + ["9" * 25, "5%", "$3", "(4)", "3/4/2026", "25/12/26", "2026-01-02", "0001-01-01", "10:30"]
    + ["Jan 2026", "99:99", "#", "é", "²", "=1", "\x00", "a b", '"a,b"', "sep=;"]
)


@settings(max_examples=400)
@given(
    st.integers(1, 3).flatmap(
        lambda n: st.lists(st.lists(cells, min_size=n, max_size=n), max_size=5)
    ),
    st.sampled_from(",;\t |"),
    st.sampled_from(["", "x;y;label\n", "x;label\n"]),
)
def test_any_cells_give_a_result_or_our_own_error(rows, separator, header):
    meets((header.replace(";", separator) + "\n".join(map(separator.join, rows))).encode())


@settings(max_examples=300)
@given(st.sampled_from(sorted(FORMS)), st.floats(0, 1), st.integers(0, 9), st.binary(max_size=4))
def test_any_damage_gives_a_result_or_our_own_error(form, where, lost, added):
    content = as_bytes(FORMS[form])
    at = int(where * len(content))
    meets(content[:at] + added + content[at + lost :])


@settings(max_examples=300)
@given(st.text("0123456789.,- e²٣", max_size=12) | st.text(max_size=6))
def test_any_k_gives_values_or_our_own_error(text):
    with suppress(InputError):
        values = values_of_k(text)
        assert values == sorted(set(values)) and values[0] >= 1
