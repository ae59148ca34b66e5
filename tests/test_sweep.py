"""Sweeps, with their preparation and resampling, against scikit-learn and UCI's table."""

import base64
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, LeaveOneOut, StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, OneHotEncoder, StandardScaler

import knnlab
from knnlab import InputError
from knnlab.data.loading import load_dataset
from knnlab.data.resampling import Resampling
from knnlab.experiments.grid import values_of_k
from knnlab.experiments.selection import selected
from knnlab.messages import notices_to


def means(found, metric):
    return found.results.query("metric == @metric")["mean"].to_numpy()


def test_a_sweep_equals_grid_search():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 4)) * [1, 10, 100, 0.1]
    y = (X[:, 0] + rng.normal(size=300) > 0).astype(int)
    cv, ks = StratifiedKFold(5, shuffle=True, random_state=0), range(1, 12)
    names = {"accuracy": "accuracy", "f1": "f1", "roc_auc": "roc_auc", "mcc": "matthews_corrcoef"}
    pipeline = make_pipeline(StandardScaler(), KNeighborsClassifier())
    grid = {"kneighborsclassifier__n_neighbors": ks}
    peer = GridSearchCV(pipeline, grid, cv=cv, scoring=names, refit=False).fit(X, y).cv_results_
    for splits in (cv, list(cv.split(X, y))):
        found = knnlab.sweep(X, y, k=ks, cv=splits, vote_ties="label")
        for metric in names:
            assert means(found, metric) == pytest.approx(peer[f"mean_test_{metric}"])
        errors = found.results.query("metric == 'accuracy'").std_err.to_numpy()
        assert errors == pytest.approx(peer["std_test_accuracy"] / np.sqrt(5 - 1))


class SampleScaler(StandardScaler):
    def transform(self, X):
        return super().transform(X) * np.sqrt(1 - 1 / self.n_samples_seen_)


@pytest.mark.parametrize("distance", ["euclidean", "manhattan", "chebyshev", "cosine"])
@pytest.mark.parametrize(
    ("scale", "scaler"),
    [("standard", SampleScaler), ("minmax", MinMaxScaler), ("none", FunctionTransformer)],
)
def test_leave_one_out_learns_the_preparation_without_the_row(scale, scaler, distance):
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(40, 3)) * [1, 3, 9], columns=["a", "b", "c"])
    table.loc[[3, 8, 20], "a"] = np.nan
    table.loc[5, "b"] = 60
    table["colour"] = ["red"] * 20 + ["blue"] * 19 + ["rare"]
    y = rng.normal(size=40)
    preparation = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), scaler()), ["a", "b", "c"]),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["colour"]),
    )
    if distance == "chebyshev":  # dummies would tie, and scikit-learn settles ties by chance
        table["colour"] = "red"
    peer = make_pipeline(preparation, KNeighborsRegressor(3, metric=distance))
    expected = np.abs(cross_val_predict(peer, table, y, cv=LeaveOneOut()) - y).mean()
    found = knnlab.sweep(table, y, k="1..3", loo=True, scale=scale, distance=distance)
    assert means(found, "mae")[2] == pytest.approx(expected, rel=1e-9)
    assert set(found.results.n) == {1}


@pytest.mark.parametrize("scale", ["standard", "minmax", "none"])
@pytest.mark.parametrize("data", ["titanic", "penguins", "iris"])
def test_leave_one_out_equals_a_fold_for_each_row(data, scale):
    dataset = load_dataset(data)
    dataset = dataset.take(np.random.default_rng(0).permutation(len(dataset))[:120])
    options = {"k": "1..9", "kernel": "optimal,triangular", "scale": scale}
    pooled = knnlab.sweep(dataset, loo=True, **options)
    one_by_one = knnlab.sweep(dataset, cv=LeaveOneOut(), **options)
    assert pooled.matrices.tolist() == one_by_one.matrices.tolist()
    assert pooled.ambiguous.tolist() == one_by_one.ambiguous.tolist()
    assert means(pooled, "log_loss") == pytest.approx(means(one_by_one, "log_loss"), rel=1e-6)


def test_optdigits_gives_ucis_table(run, public):
    rule = "--no-header --scale none --distance-ties first --vote-ties label -k 1..11"
    files = public / "optdigits.tra", "--test", public / "optdigits.tes"
    assert run("sweep", *files, *rule.split(), "--out", "out").code == 0
    cells = pd.read_csv("out/confusion.csv")
    right = cells.query("observed == predicted").groupby("k")["count"].sum().tolist()
    assert right == [1761, 1750, 1758, 1754, 1759, 1757, 1755, 1755, 1756, 1753, 1759]
    assert cells["count"].sum() == 11 * 1797


def test_telco_is_swept_as_it_comes(run, public):
    done = run("sweep", public / "Telco-Customer-Churn.csv", "--holdout", 500, "-k", "25")
    assert done.code == 0
    assert "customerID" in done.err
    assert "from 19 columns and 7,043 rows" in done.out


@pytest.mark.parametrize("scale", ["standard", "minmax", "none"])
def test_named_folds_give_the_same_digits_in_any_row_order(scale):
    dataset = load_dataset("titanic")
    table = dataset.features.assign(fold=np.arange(len(dataset)) % 3, y=dataset.labels)
    first, second = (
        knnlab.sweep(rows, fold_column="fold", k="1..5", kernel="inv", scale=scale)
        for rows in (table, table.sample(frac=1, random_state=0))
    )
    assert first.matrices.tolist() == second.matrices.tolist()
    assert first.scores == pytest.approx(second.scores, rel=1e-12)


def test_folds_and_holdouts_keep_each_class_in_proportion():
    dataset = load_dataset(np.arange(103.0), ["a"] * 70 + ["b"] * 30 + ["c"] * 3)
    splits = Resampling(folds=10, repeats=2).splits(dataset)
    for repeat in (splits[:10], splits[10:]):
        assert sorted(np.concatenate([split.test for split in repeat])) == list(range(103))
        counts = np.array([np.bincount(dataset.codes[one.test], minlength=3) for one in repeat])
        assert (counts[:, :2] == [7, 3]).all()
        assert counts[:, 2].max() == 1
    assert splits[0].test.tolist() != splits[10].test.tolist()
    for split in Resampling(holdout=0.2, repeats=20).splits(dataset):
        assert (len(split.test), len(split.train)) == (21, 82)
        counts = np.bincount(dataset.codes[split.test], minlength=3)
        assert (np.abs(counts - np.array([70, 30, 3]) * 21 / 103) < 1).all()


def test_selection_prefers_the_larger_k_and_never_an_undefined_score():
    ks = np.array([1, 2, 3, 4, 5])
    scores = np.array([[0.8, 0.8, 0.79, 0.5, np.nan], [0.9, 0.9, 0.85, 0.5, np.nan]])
    assert ks[selected(ks, scores, "accuracy")] == 2
    assert ks[selected(ks, scores, "accuracy", "one-se")] == 3
    assert ks[selected(ks, scores, "rmse")] == 4
    with pytest.raises(InputError, match="f1 is undefined"):
        selected(ks, scores * np.nan, "f1")


def test_each_repeat_wins_as_its_own_seed_would():
    found = knnlab.sweep("iris", k="1..9", folds=3, repeats=4, seed=2)
    alone = [knnlab.sweep("iris", k="1..9", folds=3, seed=seed).best for seed in range(2, 6)]
    assert found.wins == {best: alone.count(best) for best in alone}


def test_defaults_shrink_to_the_data_with_a_notice():
    notices = []
    with notices_to(notices.append):
        found = knnlab.sweep([[0], [1], [2], [7], [8], [9]], list("aaabbb"), task="classification")
    assert [settings.k for settings in found.grid] == [1, 2, 3, 4, 5]
    assert [("6 folds" in notice, "up to 5" in notice) for notice in notices] == [
        (True, False),
        (False, True),
    ]


@pytest.mark.parametrize("options", [{"folds": 3}, {"loo": True}])
def test_progress_rises_to_one(options):
    shares = []
    knnlab.sweep("golf", k="1..4", kernel="inv,cos", p=[1, 2], progress=shares.append, **options)
    assert shares == sorted(shares)
    assert shares[0] < 0.5
    assert shares[-1] == pytest.approx(1)


@given(st.text() | st.text("0123456789.,- "))
def test_any_range_of_k_gives_values_or_our_error(text):
    try:
        ks = values_of_k(text)
    except InputError:
        return
    assert ks == sorted(set(ks))
    assert ks[0] >= 1


@pytest.mark.parametrize("command", ["sweep", "batch"])
def test_the_commands_print_and_write_the_same_findings(run, command):
    done = run(command, "iris", "-k", "1,3,5", "--folds", 3, "--repeats", 2, "--out", "out")
    found = knnlab.sweep("iris", k=[1, 3, 5], folds=3, repeats=2)
    errors = found.confusion_matrix()[1, 2] + found.confusion_matrix()[2, 1]
    assert done.code == 0
    assert (
        f"Best: k = {found.best.k}, with accuracy {means(found, 'accuracy').max():.4f}" in done.out
    )
    assert f"Most confused: versicolor and virginica, {errors} times." in done.out
    assert f"Ambiguous: {found.ambiguous[found.best_place]} of 300 predictions." in done.out
    assert "How often each k won, in 2 repeats" in done.out

    results, confusion = pd.read_csv("out/results.csv"), pd.read_csv("out/confusion.csv")
    assert ",".join(results) == "k,kernel,distance,p,metric,mean,std_err,n"
    assert ",".join(confusion) == "k,kernel,distance,p,observed,predicted,count"
    assert results["mean"].to_numpy() == pytest.approx(found.results["mean"], rel=1e-12)
    assert confusion["count"].tolist() == found.matrices.ravel().tolist()
    report = Path("out/report.html").read_text(encoding="utf-8")
    pictures = [base64.b64decode(code) for code in re.findall('base64,([^"]*)"', report)]
    assert [b"error (1" in picture for picture in pictures] == [True, False, False]
    assert b"versicolor" in pictures[1]
    assert "http" not in report


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("nowhere.csv", "nowhere.csv"),
        ("iris -k 0..3", "k must be a whole number"),
        ("iris -k 9..3", "runs backwards"),
        ("iris -k five", "Can't read 'five' as k"),
        ("iris -k 1..999999999999", "100,000 values"),
        ("iris -k 1..136", "135 is the most"),
        ("iris --kernel box", "kernel can't be 'box'"),
        ("iris --distance manhattan -p 3", "minkowski"),
        ("iris -p two", "p must be a number"),
        ("iris --scale big", "scale can't be 'big'"),
        ("iris --folds 1", "folds must be"),
        ("iris --folds 151", "151 folds need 151 rows"),
        ("iris --folds 5 --loo", "not folds and loo"),
        ("iris --loo --repeats 2", "loo always gives the same split"),
        ("iris --holdout 150", "leaves no examples"),
        ("iris --holdout 1.5", "holdout must be"),
        ("iris --seed -1", "seed must be"),
        ("iris --metric rmse", "can't be 'rmse'"),
        ("iris --threshold 0.3", "needs two classes"),
        ("iris --fold-column nope", "nope"),
        ("iris --speed 3", "--speed"),
    ],
)
def test_a_mistake_exits_2_and_writes_nothing(run, tmp_path, arguments, cause):
    done = run("sweep", *arguments.split(), "--out", "out")
    assert (done.code, done.out, list(tmp_path.iterdir())) == (2, "", [])
    assert cause in done.err


def test_a_zero_row_under_cosine_is_named_by_its_row_in_the_table():
    rows = [[1, 2], [2, 1], [3, 3], [1, 5], [0, 0], [4, 1]]
    for seed in range(4):
        with pytest.raises(InputError, match="row 5 is all zeros"):
            knnlab.sweep(
                rows, list("ababab"), k=1, folds=2, seed=seed, scale="none", distance="cosine"
            )


def test_predict_keeps_the_queries_own_columns(run):
    Path("train.csv").write_text("x,y\n0,a\n1,a\n5,b\n6,b\n")
    Path("new.csv").write_text("note,x,prediction\nfirst,0.50,old\nsecond,3,old\n")
    done = run("predict", "train.csv", "new.csv", "-k", 2)
    assert done.out.splitlines() == [
        "note,x,prediction_given,prediction,ambiguous,prob_a,prob_b",
        "first,0.50,old,a,false,1.0,0.0",
        "second,3,old,a,true,0.5,0.5",
    ]
