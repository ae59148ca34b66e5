import contextlib
import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.preprocessing import StandardScaler

import knnlab
from knnlab import InputError, limits
from knnlab.data.catalogue import bundled_table

# Written by the first release. It must open in every later one, so never write it again.
VERSION_1 = Path(__file__).with_name("version1.knn")
QUERIES = pd.DataFrame({"x": [0, 6, None], "paint": ["red", "navy", "blue"], "z": [9, 9, 9]})


def members():
    with zipfile.ZipFile(VERSION_1) as archive:
        return json.loads(archive.read("model.json")), archive.read("rows.bin")


def packed(path, description, rows):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model.json", json.dumps(description))
        archive.writestr("rows.bin", rows)
    return path


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("models") / "model.knn"


def test_version_1_opens():
    """The examples are at (0, 1), (0.2, 1), (0.4, 0) and (2, 0): no, no, yes and yes."""
    found = knnlab.load(VERSION_1).predict(QUERIES)
    # The queries are at (0, 1), (1.2, 0) and (0.3, 0). The last has 0.1 to yes and 1.1 to no.
    assert found.prediction.tolist() == ["no", "yes", "yes"]
    assert found.prob_yes.tolist() == pytest.approx([0, 1, 11 / 12])


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ("penguins", {"kernel": "gaussian", "p": np.inf, "scale": "minmax"}),
        (
            "titanic",
            {"threshold": np.float32(0.25), "positive": 0, "weights": {"sex": 3, "Age": 0}},
        ),
        ("ames", {"recipe": "ames", "kernel": "inv"}),
        ("golf", {"distance_ties": "first", "distance": "cosine"}),
    ],
)
def test_predictions_survive_saving(tmp_path, data, options):
    model, queries = knnlab.fit(data, **options), bundled_table(data).cells.head(200)
    model.save(tmp_path / "m.knn")
    again = knnlab.load(tmp_path / "m.knn").predict(queries)
    pd.testing.assert_frame_equal(again, model.predict(queries), check_exact=True)


@pytest.mark.parametrize(
    "labels", [["007", "7"], [True, False], [10, 30], [0.5, 2.0], ["sí", "=1"]]
)
def test_labels_come_back_as_given(tmp_path, labels):
    knnlab.fit([[0], [1]], labels, k=1, task="classification").save(tmp_path / "m.knn")
    found = knnlab.predict(tmp_path / "m.knn", [[0], [1]]).prediction.tolist()
    assert found == labels and list(map(type, found)) == list(map(type, labels))


def test_a_reduced_model_keeps_the_scale_of_all_its_rows(tmp_path):
    model, queries = knnlab.reduce("iris", method="hart").model, bundled_table("iris").cells
    model.save(tmp_path / "m.knn")
    assert knnlab.load(tmp_path / "m.knn").predict(queries).equals(model.predict(queries))


def test_the_command_reads_new_rows_as_it_read_the_training_rows(run):
    Path("a.csv").write_text("day;size;y\n25/01/2026;1,5;a\n01/03/2026;2,5;b\n03/01/2026;1,5;c\n")
    Path("new.csv").write_text("size;day\n1,500;02/01/2026\n")
    knnlab.fit("a.csv", k=1).save("model.knn")
    assert pd.read_csv(io.StringIO(run("predict", "model.knn", "new.csv").out)).prediction[0] == "c"
    assert "0.5,0.0,0.5" in run("predict", "model.knn", "new.csv", "-k", 2).out
    assert "Leave scale out" in run("predict", "model.knn", "new.csv", "--scale", "none").err
    assert "is an input" in run("predict", "model.knn", "new.csv", "-o", "model.knn", "--force").err


def test_saving_replaces_nothing_and_holds_no_code(tmp_path):
    knnlab.fit("golf").save(tmp_path / "m.knn")
    with pytest.raises(InputError, match="already exists"):
        knnlab.fit("golf").save(tmp_path / "m.knn")
    with pytest.raises(InputError, match="transformer is code"):
        knnlab.fit("iris", recipe=StandardScaler()).save(tmp_path / "other.knn")


def test_a_pickle_is_never_run(tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    (tmp_path / "a.knn").write_bytes(pickle.dumps(Touch()))
    packed(tmp_path / "b.knn", members()[0], pickle.dumps(Touch()))
    for name in ("a.knn", "b.knn"):
        with pytest.raises(InputError, match="damaged"):
            knnlab.load(tmp_path / name)
    assert not (tmp_path / "ran").exists()


def test_a_models_recipe_cant_name_a_file(scratch):
    description, rows = members()
    with pytest.raises(InputError, match="damaged"):
        knnlab.load(packed(scratch, description | {"recipe": "ames"}, rows))


def test_a_newer_model_says_so(scratch):
    with pytest.raises(InputError, match="newer.*Upgrade"):
        knnlab.load(packed(scratch, {"version": 2}, b""))


def test_a_model_past_the_limit_is_not_unpacked(scratch, monkeypatch):
    packed(scratch, members()[0], bytes(2_000_000))
    monkeypatch.setattr(limits, "MAX_MODEL_BYTES", 1_000_000)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(InputError, match="limit of 1 MB"):
        knnlab.load(scratch)


@given(st.integers(0, VERSION_1.stat().st_size), st.binary(max_size=3), st.booleans())
def test_damaged_bytes_give_the_same_answer_or_our_error(scratch, at, noise, cut):
    content = VERSION_1.read_bytes()
    scratch.write_bytes(content[:at] + noise + (b"" if cut else content[at + len(noise) :]))
    with contextlib.suppress(InputError):
        assert knnlab.load(scratch).predict(QUERIES).prob_yes[2] == pytest.approx(11 / 12)


def places(value):
    """Every container in a description, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


SCALARS = st.none() | st.booleans() | st.integers(-1, 3) | st.floats() | st.text("xa1", max_size=2)
JSON = SCALARS | st.lists(SCALARS, max_size=3) | st.dictionaries(st.text("xz"), SCALARS, max_size=2)


@settings(max_examples=300)
@given(st.data(), JSON, st.floats())
def test_any_description_and_rows_give_an_answer_or_our_error(scratch, data, value, number):
    description, rows = members()
    rows = np.frombuffer(rows).copy()
    if data.draw(st.integers(0, 3)):
        spots = list(places(description))
        container, key = spots[data.draw(st.integers(0, len(spots) - 1))]
        container[key] = value
    else:
        rows[data.draw(st.integers(0, len(rows) - 1))] = number
    with contextlib.suppress(InputError):
        assert len(knnlab.load(packed(scratch, description, rows.tobytes())).predict(QUERIES)) == 3


def test_the_command_saves_prototypes_as_a_model_and_explains_from_it(run):
    Path("data.csv").write_text("x,label\n0,a\n1,a\n2,a\n10,b\n11,b\n12,b\n")
    Path("new.csv").write_text("x\n4\n6\n")
    assert run("reduce", "data.csv", "--scale", "none", "-o", "kept.knn").code == 0
    assert knnlab.predict("kept.knn", "new.csv").prediction.tolist() == ["a", "b"]
    distances, neighbours, *_ = knnlab.explain("kept.knn", "new.csv")
    assert distances.rows == [["e1", "a", "4", "6"], ["e4", "b", "6", "4"]]
    assert neighbours.rows == [["q1", "e1"], ["q2", "e4"]]
