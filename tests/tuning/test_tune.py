"""`tune` against R's figures, scikit-learn's, and its promise about the test rows."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import knnlab
from knnlab import InputError
from knnlab.data.catalogue import bundled_table
from knnlab.experiments.selection import selected
from knnlab.experiments.tuning.outcome import FILES, FRAMES

PARTITION = {"split_column": "split", "fold_column": "fold"}
AMES = {"recipe": "ames", **PARTITION}
TELCO_STEPS = [{"impute": "*"}, {"dummies": "*"}, {"normalise": "*"}]


def test_the_chapters_command_gives_its_figures(run, reference):
    words = "tune ames --recipe ames --split-column split --fold-column fold -k 13 --kernel inv"
    assert run(*words.split(), "--out", "out").code == 0
    assert {path.name for path in Path("out").iterdir()} == set(FILES)
    summary = json.loads(Path("out/summary.json").read_text())
    test = summary["test"]
    assert (summary["best"]["k"], summary["best"]["kernel"]) == (13, "inv")
    assert summary["cv"]["rmse"] == pytest.approx(45318.18, abs=6)
    assert summary["cv_std_err"]["rmse"] == pytest.approx(1069.74, abs=6)
    assert (test["rmse"], test["mae"]) == pytest.approx((48365.79, 31870.34), abs=10)
    assert "{mape:.1f} {rsq:.2f} {ccc:.2f}".format(**test) == "18.6 0.64 0.78"
    ours = pd.read_csv("out/test_predictions.csv")
    theirs = pd.read_csv(reference / "ames/test_predictions_k13_inv.csv")
    assert ours.row.tolist() == theirs.row.tolist()
    untied = theirs.boundary_tie == 0
    np.testing.assert_allclose(ours.prediction[untied], theirs.pred[untied], rtol=1e-6)


def test_the_thirteen_printed_settings_and_what_one_se_picks(reference):
    theirs = pd.read_csv(reference / "ames/cv.csv").rename(columns={"K": "k"})
    grid = {"k": sorted(set(theirs.k)), "kernel": sorted(set(theirs.kernel))}
    found = knnlab.tune("ames", **AMES, **grid, shuffles=0)
    both = theirs.merge(found.results, on=["k", "kernel", "metric"], suffixes=("_r", ""))
    rmse = both[both.metric == "rmse"]
    assert len(rmse) == 13
    np.testing.assert_allclose(rmse["mean"], rmse.mean_r, atol=15, rtol=0)
    for metric, picked in ("mape", (17, "gaussian")), ("rmse", (42, "inv")):
        folds = found.by_resample.merge(rmse[["k", "kernel"]]).query("metric == @metric")
        scores = folds.pivot(index="resample", columns=["k", "kernel"], values="value")
        ks = scores.columns.get_level_values("k").to_numpy()
        assert scores.columns[selected(ks, scores.to_numpy(), metric, "one-se")] == picked


def test_importance_on_training_rows_is_the_chapters(reference):
    options = {"importance_on": "training", "importance_by": "prepared"}
    found = knnlab.tune("ames", **AMES, k=13, kernel="inv", **options).importance
    theirs = pd.read_csv(reference / "ames/importance_on_training_rows.csv", index_col="variable")
    ours = found.set_index("column").importance
    assert set(ours.index) == set(theirs.index)
    # Each is a mean of 30 random shuffles, so two of them differ by about a quarter of a deviation.
    assert ((ours - theirs.importance).abs() / theirs.stdev).max() < 1.1


def test_telco_matches_rs_roc_auc(public, reference):
    table = pd.read_csv(public / "Telco-Customer-Churn.csv", na_values=" ")
    table = table.join(bundled_table("churn").frame()[["split", "fold"]])
    cv, test = (pd.read_csv(reference / f"telco/{name}.csv") for name in ("cv", "test_metrics"))
    for one in cv.merge(test).query("metric == 'roc_auc'").itertuples():
        options = {"recipe": {"steps": TELCO_STEPS}, "k": one.K, "kernel": one.kernel}
        found = knnlab.tune(table, **PARTITION, **options, shuffles=0)
        assert found.summary["cv"]["roc_auc"] == pytest.approx(one.mean, abs=0.002)
        assert found.test["roc_auc"] == pytest.approx(one.value, abs=0.002)
    rows = found.test_predictions
    assert rows.customerID.tolist() == table.customerID[rows.row - 1].tolist()


def test_weights_beat_the_chapter_on_its_own_columns():
    columns = "Gr_Liv_Area,TotRms_AbvGrd,Exter_Cond,Bsmt_Cond,Year_Sold,Year_Remod_Add"
    found = knnlab.tune("ames", features=columns, weigh_columns=True, shuffles=0, **PARTITION)
    assert found.test["rmse"] <= 43_500


def made_up(rows=400, seed=0, useful=True):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(rows, 12)), columns=list("abcdefghijkl"))
    signal = table.c * table.h if useful else 0
    return table.assign(y=signal + rng.normal(0, 0.3, rows))


@pytest.mark.parametrize("task", ["regression", "classification"])
def test_the_test_rows_change_nothing_that_was_fitted_or_selected(task, tmp_path):
    table = made_up().assign(side=["train"] * 300 + ["test"] * 100, kind=list("pq") * 200)
    other = table.copy()
    other.loc[300:, [*"abcdefghijkl", "y"]] = made_up(seed=1).loc[300:] * 50
    other.loc[300:, "kind"], other.loc[300:320, "c"] = "new", np.nan
    options = {"split_column": "side", "target": "y", "weigh_columns": True, "folds": 3}
    if task == "classification":
        table, other = (one.assign(y=one.y > 0) for one in (table, other))
        options["choose_threshold"] = "f1"
    first, second = (knnlab.tune(one, k="1..20", shuffles=0, **options) for one in (table, other))
    assert first.best == second.best and first.test != second.test and len(first.weights)
    for name in "results", "by_resample", "cv_predictions", "weights":
        assert getattr(first, name).equals(getattr(second, name)), name
    first.model.save(tmp_path / "first.knn")
    second.model.save(tmp_path / "second.knn")
    assert (tmp_path / "first.knn").read_bytes() == (tmp_path / "second.knn").read_bytes()


@pytest.mark.parametrize("seed", [11, 12, 13])
def test_weights_find_two_useful_columns_among_ten_noisy_ones(seed):
    found = knnlab.tune(made_up(seed=seed), weigh_columns=True, k="1..30", folds=3, shuffles=5)
    weights = found.weights.set_index("column").weight
    assert set(weights.index[:2]) == set(found.importance.column[:2]) == {"c", "h"}
    assert weights.iloc[2] < weights.iloc[1] / 3
    assert found.test["rmse"] < 0.6 * found.baseline["rmse"]


@pytest.mark.parametrize("seed", [11, 12, 13])
@pytest.mark.parametrize("classes", [False, True])
def test_weights_claim_nothing_on_pure_noise(seed, classes):
    table = made_up(seed=seed, useful=False)
    table = table.assign(y=table.y > 0) if classes else table
    found = knnlab.tune(table, weigh_columns=True, k="1..30", folds=3, shuffles=0)
    assert found.weights.empty and not found.summary["weighing"]["kept"]


def test_the_cut_off_and_the_curves_are_scikit_learns():
    found = knnlab.tune("titanic", k=25, kernel="gaussian", choose_threshold="f1", shuffles=0)
    positive = found.summary["positive"]
    cv, test = found.cv_predictions, found.test_predictions
    is_positive, probability = cv.observed == positive, cv[f"prob_{positive}"]
    precision, recall, _ = metrics.precision_recall_curve(is_positive, probability.round(9))
    best_f1 = (2 * precision * recall / (precision + recall + 1e-300)).max()
    assert metrics.f1_score(is_positive, cv.prediction == positive) == pytest.approx(best_f1)
    curve = found.curves.query("rows == 'test'")
    area = metrics.roc_auc_score(test.observed == positive, test[f"prob_{positive}"].round(9))
    assert metrics.auc(curve.fpr, curve.recall) == pytest.approx(area)
    assert found.test["roc_auc"] == pytest.approx(area)


def test_grid_size_spreads_its_points():
    found = knnlab.tune("wave", k="10..80", kernel="rectangular,inv,cos", grid_size=12, shuffles=0)
    tried = found.results[["k", "kernel"]].drop_duplicates()
    assert tried.kernel.value_counts().tolist() == [4, 4, 4]
    assert np.diff([10, *sorted(tried.k), 80]).max() <= 12


@pytest.mark.parametrize("data", ["golf", "penguins", "wave", "moons"])
def test_results_reopen_whole(data, tmp_path):
    found = knnlab.tune(data, out=tmp_path / "out", shuffles=2)
    again = knnlab.reopen(tmp_path / "out")
    assert again.best == found.best and again.top(3).equals(found.top(3))
    np.testing.assert_equal(again.test, found.test)
    for name in FRAMES:
        ours, read = getattr(found, name), getattr(again, name)
        pd.testing.assert_frame_equal(ours, read, check_dtype=False, check_exact=True)
    assert again.model.predict(data).equals(found.model.predict(data))
    assert again.report() == (tmp_path / "out/report.html").read_text(encoding="utf-8")


def test_a_users_text_stays_text_in_the_report():
    table = made_up(60).rename(columns={"c": "<i>$c^$</i>"})
    table["y"] = np.where(table.y > 0, "<b>x</b>", "$a^$")
    report = knnlab.tune(table, k="1..5", shuffles=2).report()
    assert "&lt;b&gt;x&lt;/b&gt;" in report and "<b>x" not in report and "<i>$" not in report


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"split_column": "island"}, "says train or test"),
        ({"choose_threshold": "f1"}, "needs two classes"),
        ({"metric": "rmse"}, "accuracy"),
        ({"k": "1..500"}, "-k 1.."),
        ({"holdout": 0.2, "split_column": "sex"}, "Choose one way"),
    ],
)
def test_a_slip_is_named(options, message):
    with pytest.raises(InputError, match=message):
        knnlab.tune("penguins", **options)
