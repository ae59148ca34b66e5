import statistics

import pandas as pd
import pytest

from knnlab import InputError
from knnlab import netlogo as nl
from knnlab.netlogo import df

ROWS = [["b", 3, True], ["a", 1, False], ["c", 3, True], ["a", 9, True]]


@pytest.fixture
def frame():
    frame = pd.DataFrame(ROWS, columns=["kind", "size", "ok"])
    before = frame.copy()
    yield frame
    pd.testing.assert_frame_equal(frame, before)  # nothing changes the frame that it is given


def test_the_courses_own_files(public):
    iris, golf, titanic = (df.load(public / n) for n in ("iris.txt", "PlayGolf.txt", "titanic.csv"))
    assert [df.shape(one) for one in (iris, golf, titanic)] == [[150, 5], [14, 5], [887, 8]]
    assert df.data(iris)[0] == [5.1, 3.5, 1.4, 0.2, "Iris-setosa"]
    assert nl.word(df.data(golf)[1]) == "[Rainy Hot High true false]"
    assert df.col("Fare", titanic)[:2] == [7.25, 71.2833]


def test_saving_and_loading(frame, tmp_path):
    df.save(frame, tmp_path / "saved.csv")
    assert nl.word(df.data(df.load(tmp_path / "saved.csv"))) == nl.word(ROWS)
    with pytest.raises(InputError, match="already exists"):
        df.save(frame, tmp_path / "saved.csv")
    (tmp_path / "case.txt").write_text("x;ok\n1;TRUE\n2;False\n3;true\n")
    assert nl.word(df.col("ok", df.load(tmp_path / "case.txt"))) == "[true false true]"


def test_showing(frame, capsys):
    assert df.pp(frame).split() == ["kind", "size", "ok", *(str(v) for row in ROWS for v in row)]
    df.print(frame)
    df.show(df.first(1, frame))
    assert capsys.readouterr().out == df.pp(frame) + "\n[kind size ok]\n[b 3 true]\n"
    assert df.summary(frame).splitlines() == [
        "4 rows, 3 columns",
        "kind: b 1, a 2, c 1",
        "size: min 1, max 9, mean 4, deviation 3.4641, variance 12",
        "ok: true 3, false 1",
    ]


def test_parts(frame):
    assert (df.header(frame), df.data(frame)) == (["kind", "size", "ok"], ROWS)
    assert (df.col("size", frame), df.col_values("kind", frame)) == ([3, 1, 3, 9], list("bac"))
    assert df.value("size", ROWS[3], frame) == 9
    assert (df.data(df.first(1, frame)), df.data(df.last(2, frame))) == (ROWS[:1], ROWS[2:])
    assert df.data(df.last(0, frame)) == []
    numbers = df.col("#-row", df.n_of(10, df.enum(df.load("iris"))))
    assert numbers == sorted(set(numbers)) and len(numbers) == 10


def test_columns(frame):
    assert df.header(df.ren_col("size", "n", frame)) == ["kind", "n", "ok"]
    assert df.header(df.rem_col("size", frame)) == ["kind", "ok"]
    assert df.header(df.move_col("kind", 1, frame)) == ["size", "kind", "ok"]
    assert df.header(df.move_col("kind", 2, frame)) == ["size", "ok", "kind"]
    assert df.data(df.add_col("new", "wxyz", frame))[1] == ["a", 1, False, "x"]
    assert df.col("twice", df.add_calc_col("twice", lambda r: 2 * r[1], frame)) == [6, 2, 6, 18]
    assert df.col("#-row", df.enum(frame)) == [1, 2, 3, 4]


def test_rows(frame):
    assert df.data(df.filter(lambda row: row["size"] == 3, frame)) == [ROWS[0], ROWS[2]]
    assert df.col("size", df.filter_col("kind", "a", frame)) == [1, 9]
    assert df.shape(df.filter_col("size", True, frame)) == [0, 3]
    assert df.map(nl.first, frame) == list("baca")
    seen = []
    df.foreach(frame, seen.append)
    assert seen == ROWS
    assert df.col("kind", df.sort_col("size", frame)) == list("abca")
    assert df.col("kind", df.sort_by(lambda a, b: a[1] > b[1], frame)) == list("abca")


@pytest.mark.parametrize(("share", "size"), [(0.29, 29), (2 / 3, 66), (0, 0), (1, 100)])
def test_split_shuffles_and_rounds_down(share, size):
    nl.random_seed(0)
    first, second = df.split(share, pd.DataFrame({"n": range(100)}))
    both = df.col("n", first) + df.col("n", second)
    assert len(first) == size and sorted(both) == list(range(100)) != both


def test_encodings(frame):
    dependent, independent = df.Cat2NumDep("kind", frame), df.Cat2NumIndep("kind", frame)
    assert df.header(dependent)[3:] == ["kind-b", "kind-a", "kind-c"]
    assert [row[3:] for row in df.data(dependent)] == [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 0]]
    assert df.header(independent)[3:] == ["kind-b", "kind-a"]
    assert [row[3:] for row in df.data(independent)] == [[1, 0], [0, 1], [-1, -1], [0, 1]]
    assert df.col("ok-bin", df.Bin2NumDep("ok", frame)) == [1, 0, 1, 1]
    assert df.col("ok-bin", df.Bin2NumIndep("ok", frame)) == [1, -1, 1, 1]


def test_scaling(frame):
    assert df.col("size-scale", df.scale("size", -1, 1, frame)) == [-0.5, -1, -0.5, 1]
    assert df.col("size-scale", df.scale("size", 2, 5, df.first(1, frame))) == [2]
    scores = df.col("size-norm", df.normalize("size", frame))
    assert scores == pytest.approx([(x - 4) / statistics.stdev([3, 1, 3, 9]) for x in (3, 1, 3, 9)])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda frame: df.first(5, frame), "5 rows out of 4"),
        (lambda frame: df.n_of(5, frame), "5 rows out of 4"),
        (lambda frame: df.col("sise", frame), "Did you mean 'size'"),
        (lambda frame: df.add_col("ok", [1] * 4, frame), "already has"),
        (lambda frame: df.add_col("new", [1], frame), "4 rows"),
        (lambda frame: df.normalize("kind", frame), "numbers"),
        (lambda frame: df.Bin2NumDep("kind", frame), "more than two"),
        (lambda frame: df.map(lambda row: row["no"], frame), "no column 'no'"),
    ],
)
def test_mistakes_are_named(frame, call, message):
    with pytest.raises(InputError, match=message):
        call(frame)


def test_gaps_are_skipped_or_refused_and_never_spoil_an_order():
    titanic = df.load("titanic")
    ages, known = df.col("Age", titanic), titanic.Age.dropna()
    assert nl.sort(ages) == sorted(known) and nl.median(ages) == known.median()
    assert nl.mean(ages) == pytest.approx(known.mean())
    assert f"gaps {len(ages) - len(known)}" in df.summary(titanic)
    with pytest.raises(InputError, match="A gap can't be put in order"):
        df.sort_by(lambda a, b: a["Age"] > b["Age"], titanic)
    with pytest.raises(InputError, match="A gap can't be put in order"):
        nl.sort_by(lambda a, b: a < b, ages)
    assert df.sort_by(lambda a, b: a["Survived"] > b["Survived"], titanic).Survived[0] == 1
    with pytest.raises(InputError, match="The frame is the last argument"):
        df.first(titanic, 2)
