"""Inputs that k-NN tools are known to get wrong, through the command and through Python.

`0:a` is a row with x = 0 and label a.
"""

import io
import re
from base64 import b64decode
from itertools import permutations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import knnlab
from knnlab import InputError
from knnlab.messages import notices_to


def table(rows, labelled=True):
    lines = [row.replace(":", ",") for row in rows.split()]
    names = list("xyzw"[: lines[0].count(",") + (not labelled)]) + ["label"] * labelled
    return "\n".join([",".join(names), *lines, ""])


def flags(options):
    return [
        f"-{k}{v}" if len(k) == 1 else f"--{k.replace('_', '-')}={v}" for k, v in options.items()
    ]


@pytest.fixture(params=["command", "python"])
def predict(request, run):
    """Label the queries. Gives the answers, with labels as text, and the notices in `attrs`."""

    def predict(train, queries, **options):
        Path("train.csv").write_text(train if "\n" in train else table(train), encoding="utf-8")
        Path("new.csv").write_text(queries if "\n" in queries else table(queries, labelled=False))
        options, notices = {"k": 1, "scale": "none", "task": "classification"} | options, []
        if request.param == "python":
            with notices_to(notices.append):
                found = knnlab.predict("train.csv", "new.csv", **options)
            found["prediction"] = found.prediction.astype(str)
        else:
            result = run("predict", "train.csv", "new.csv", *flags(options))
            if result.code:
                assert (result.code, result.out) == (2, "")
                raise InputError(result.err)
            text = io.StringIO(result.out)
            found = pd.read_csv(text, dtype={"prediction": str}, keep_default_na=False)
            notices = result.err.splitlines()
        found.attrs["notices"] = notices
        return found

    return predict


@pytest.fixture(params=["command", "python"])
def sweep(request, run):
    """Gives the confusion counts as (values of k, classes, classes)."""

    def sweep(rows, loo=False, **options):
        Path("data.csv").write_text(table(rows))
        options = {"scale": "none"} | options
        if request.param == "python":
            return knnlab.sweep("data.csv", loo=loo, **options).matrices
        result = run("sweep", "data.csv", *flags(options), *["--loo"] * loo, "--out=out", "--force")
        if result.code:
            assert result.code == 2 and not Path("out").exists()
            raise InputError(result.err)
        cells = pd.read_csv("out/confusion.csv")
        return cells["count"].to_numpy().reshape(-1, *[cells.observed.nunique()] * 2)

    return sweep


@pytest.mark.parametrize(("near", "far"), [("b", "a"), ("a", "b"), ("z", "A")])
def test_label_names_dont_decide(predict, near, far):
    row = predict(f"1:{near} 2:{far}", "0", k=2).iloc[0]
    assert (row.prediction, row.ambiguous, row[f"prob_{far}"]) == (near, True, 0.5)


def test_row_order_doesnt_decide(predict):
    for rows in set(permutations(["-1:a", "1:b", "1:b"])):
        row = predict(" ".join(rows), "0").iloc[0]
        assert (row.prediction, row.prob_b) == ("b", pytest.approx(2 / 3))


@pytest.mark.parametrize("scale", ["none", "standard", "minmax"])
@pytest.mark.parametrize(
    ("rows", "query"), [("0.1:a 0.3:b", "0.2"), ("42.054034:a 42.054036:b", "42.054035")]
)
def test_rounding_doesnt_decide(predict, rows, query, scale):
    row = predict(rows, query, scale=scale).iloc[0]
    assert (row.ambiguous, row.prob_a, row.prob_b) == (True, 0.5, 0.5)


def test_a_sweep_equals_single_runs(predict, sweep):
    rows = "1,0:a 0,1:b -1,0:b 0,-1:a"
    Path("test.csv").write_text(table("0,0:b"))
    for k, matrix in enumerate(sweep(rows, k="1..4", test="test.csv"), start=1):
        row = predict(rows, "0,0", k=k).iloc[0]
        assert (row.prediction, row.prob_a, row.ambiguous) == ("a", 0.5, True)
        assert matrix.tolist() == [[0, 0], [1, 0]]


def test_very_many_ties(predict):
    row = predict("0:a " * 1200 + "0:b " * 800, "0", k=3).iloc[0]
    assert (row.prediction, row.prob_a) == ("a", pytest.approx(0.6))


def test_leave_one_out_doesnt_find_itself(sweep):
    assert sweep("0:a 0:b 5:b", loo=True, k=1, distance_ties="first").tolist() == [[[0, 1], [2, 0]]]
    assert sweep("0:a 0:b 5:b 6:b", loo=True, k=1).tolist() == [[[0, 1], [1, 2]]]


def test_zero_distance(predict):
    found = predict("0:10 0:20 1:99", "0", k=2, kernel="inv", task="regression")
    assert float(found.prediction[0]) == pytest.approx(15)


def test_weights_dont_vanish(predict):
    row = predict("1:b -1:b 1:b 9:a", "0", k=2, kernel="triweight").iloc[0]
    assert (row.prediction, row.prob_b) == ("b", 1)


@pytest.mark.parametrize("columns", [1, 3, 70])
def test_large_offsets(predict, columns):
    def line(value):
        return ",".join([str(value)] * columns)

    header = ",".join(f"c{at}" for at in range(columns))
    train = f"{header},label\n{line(1700000000)},a\n{line(1700000003)},b\n"
    row = predict(train, f"{header}\n{line(1700000002)}\n").iloc[0]
    assert (row.prediction, row.ambiguous) == ("b", False)


def test_minkowski_below_1(predict):
    assert predict("1,1:a 3,0:b", "0,0", p=0.5).prediction[0] == "b"


def test_k_too_large_for_a_fold(sweep):
    rows = " ".join(f"{x}:{'ab'[x % 2]}" for x in range(10))
    with pytest.raises(InputError, match="8 is the most"):
        sweep(rows, folds=5, k="1..9")
    assert len(sweep(rows, folds=5)) == 8


@pytest.mark.parametrize("queries", ["x,y\n0,0\n,9\n9,9\n", "x,y\n0,0\nNA,9\n9,9\n"])
def test_a_gap_in_a_query(predict, queries):
    assert predict("0,0:a 9,9:b", queries).prediction.tolist() == ["a", "b", "b"]


def test_a_gap_in_a_query_of_one_column(predict):
    assert predict("0:a 8:b 9:b", "x\n0\n\n9\n").prediction.tolist() == ["a", "b", "b"]


def test_an_unseen_category(predict):
    found = predict("red,0:a blue,5:b", "pink,4 pink,1")
    assert found.prediction.tolist() == ["b", "a"]
    assert sum("pink" in notice for notice in found.attrs["notices"]) == 1


def test_a_constant_column(predict):
    assert predict("0,7:a 10,7:b", "1,8", scale="standard").prediction[0] == "a"


def test_a_class_missing_from_a_fold(sweep):
    (matrix,) = sweep("0:a 1:a 5:b 6:b 20:c", loo=True, k=1)
    assert matrix.shape == (3, 3) and np.trace(matrix) / matrix.sum() == 0.8


@pytest.mark.parametrize(
    "labels",
    ["no sí", "true false", "TRUE FALSE", "10 30", "007 7", "+ -", "None Some", "1.50 2.5"],
)
def test_labels_come_back_as_given(predict, labels):
    first, second = labels.split()
    assert predict(f"0:{first} 5:{second}", "1 4").prediction.tolist() == [first, second]


def test_na_is_a_gap_and_the_notice_says_so(predict):
    found = predict("0:a 1:NA 5:b", "1")
    assert found.prediction[0] == "a"
    assert any("1 row" in notice and "'NA' is a gap" in notice for notice in found.attrs["notices"])


def test_an_identifier_is_left_out(predict):
    rows = "".join(f"{n},{n % 2 + (n > 10) / 10},{'ab'[n > 10]}\n" for n in range(1, 21))
    found = predict("id,x,label\n" + rows, "id,x\n1,0.1\n")
    assert found.prediction[0] == "b" and "identifier: 'id'" in found.attrs["notices"][0]
    assert predict("id,x,label\n" + rows, "id,x\n1,0.1\n", features="id,x").prediction[0] == "a"


def test_a_stray_word_among_numbers(predict):
    assert predict("1.5:a 2.5:a ?:b 4:a", "2.6", k=1).prob_b[0] == 0.5  # the gap is at the median
    with pytest.raises(InputError, match="Row 3 of column 'x' holds 'tres'"):
        predict("1.5:a 2.5:a tres:b 4:a", "2.6")


def test_query_columns_are_matched_by_name(predict):
    assert predict("0,9:a 9,0:b", "Y,x\n9,0\n").prediction[0] == "a"
    with pytest.raises(InputError, match="no column 'y'"):
        predict("0,9:a 9,0:b", "x,z\n0,9\n")


def test_no_row_of_a_file_without_a_header_is_lost(run, public):
    result = run("sweep", public / "optdigits.tra", "-k", 1, "--folds", 2)
    assert "3,823 rows" in result.out and "--no-header" in result.err


def test_markup_and_formulas_stay_text(run):
    labels = ["<b>x</b>", "=1+1", "$a^$", "-5", "-"]
    Path("train.csv").write_text(table(" ".join(f"{i}:{labels[i // 2]}" for i in range(10))))
    Path("new.csv").write_text(table("0 2 4 6 8", labelled=False))
    lines = run("predict", "train.csv", "new.csv", "-k", 1).out.splitlines()
    assert [line.split(",")[1] for line in lines[1:]] == ["<b>x</b>", "'=1+1", "$a^$", "-5", "-"]
    assert run("sweep", "train.csv", "--folds", 2, "--out", "out").code == 0
    report = Path("out/report.html").read_text(encoding="utf-8")
    plots = [b64decode(plot) for plot in re.findall('base64,([^"]+)', report)]
    drawn = {text for plot in plots for text in ElementTree.fromstring(plot).itertext()}
    assert "<b>" not in report and set(labels) <= drawn
    assert ",=1+1" not in Path("out/confusion.csv").read_text()


@pytest.mark.parametrize(
    ("train", "cause"),
    [("0:a inf:b", "infinity"), ("0:a 1:a", "only one class"), ("x,label\n", "no rows")],
)
def test_tables_that_cant_be_learned_from(predict, train, cause):
    with pytest.raises(InputError, match=cause):
        predict(train, "0")
