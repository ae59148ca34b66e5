"""Using a model on next month's rows, and choosing one where a class is rare."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

import knnlab
from knnlab.experiments import summary
from knnlab.experiments.tuning import words


def loans(rows=200, seed=0):
    rng = np.random.default_rng(seed)
    amount = rng.integers(1000, 9000, rows)
    late = amount + rng.normal(0, 3000, rows) > 9500
    return pd.DataFrame(
        {
            "plan": rng.choice(["Basic", "Gold"], rows),
            "postcode": rng.choice(["04109", "10115"], rows),
            "branch": rng.choice([101, 102, 300], rows),
            "amount": amount,
            "status": np.where(late, "Default", "Paid"),
        }
    )


@pytest.fixture(scope="module")
def model():
    return knnlab.fit(loans(), categories="branch", kernel="inv", positive="Default")


def test_the_result_keeps_a_frames_index(model):
    new = loans(30, seed=1)
    some = new[new.plan == "Gold"][::-1]
    pd.testing.assert_frame_equal(model.predict(some), model.predict(new).loc[some.index])


def test_a_row_of_totals_is_no_query(model):
    new = loans(30, seed=1)
    total = pd.DataFrame({"plan": ["Total"], "amount": [new.amount.sum()]})
    found = model.predict(pd.concat([new, total]))
    assert found.prob_Default.tolist() == model.predict(new).prob_Default.tolist()


def test_levels_are_known_in_another_spelling(model, tmp_path):
    new = loans(30, seed=1)
    saved_again = new.assign(
        plan=new.plan.str.upper(), postcode=new.postcode.astype(int), branch=new.branch * 1.0
    )
    saved_again.to_csv(tmp_path / "new.csv", index=False)
    found = model.predict(tmp_path / "new.csv")
    assert found.prob_Default.tolist() == model.predict(new).prob_Default.tolist()


def test_levels_that_the_examples_keep_apart_stay_apart():
    examples = {"code": ["aa", "Aa"], "label": ["low", "high"]}
    found = knnlab.predict(examples, {"code": ["aa", "Aa", "AA"]}, k=1)
    assert found.ambiguous.tolist() == [False, False, True]


def test_amounts_in_thousands_get_a_notice(model, caplog):
    new = loans(30, seed=1)
    model.predict(new)
    assert "units" not in caplog.text
    model.predict(new.assign(amount=new.amount / 1000))
    assert "far outside the examples in 'amount'" in caplog.text


def test_other_settings_and_other_examples(model):
    new, more = loans(30, seed=1), loans(300, seed=2)
    found = model.predict(new, threshold=0.2)
    assert (found.prediction == "Default").tolist() == (found.prob_Default >= 0.2).tolist()
    afresh = knnlab.predict(
        more, new, categories="branch", kernel="inv", positive="Default", threshold=0.2
    )
    pd.testing.assert_frame_equal(model.refit(more, threshold=0.2).predict(new), afresh)


def test_tunes_folder_stands_for_its_model(run):
    run("tune", "iris", "-k", 3, "--shuffles", 0, "--out", "tuned")
    assert (
        run("predict", "tuned", "iris").out == run("predict", "tuned/model.knn", "iris").out != ""
    )


def test_f1_counts_the_folds_that_find_nothing():
    found = knnlab.tune(loans(400), k=5, kernel="rectangular", positive="Default", shuffles=0)
    folds = [
        f1_score(fold.observed, fold.prediction, pos_label="Default")
        for _, fold in found.cv_predictions.groupby("resample")
    ]
    assert min(folds) == 0 < max(folds)
    assert found.summary["cv"]["f1"] == pytest.approx(np.mean(folds))
    assert "use --positive &#39;Default&#39; --choose-threshold f1" in found.report()


def test_a_score_from_few_folds_cant_win():
    found = knnlab.sweep(loans(), k="1..40", positive="Default", metric="precision")
    rows = found.results.query("metric == 'precision'").set_index("k")
    assert rows.n[rows["mean"].idxmax()] < rows.n.max() == rows.n[found.best.k]
    assert " of 10)" in str(summary.scores_by_k(found))


FLAGS = [(True, False), (1.0, 0.0), ("Yes", "No"), ("TRUE", "FALSE")]


@pytest.mark.parametrize("new", FLAGS)
@pytest.mark.parametrize("old", FLAGS)
def test_yes_and_no_are_known_in_any_spelling(old, new):
    found = knnlab.predict({"secured": old, "risk": ["low", "high"]}, {"secured": new}, k=1)
    assert found.prediction.tolist() == ["low", "high"] and not found.ambiguous.any()


def test_the_command_refits_and_tells_of_its_cut_off_and_of_commas(run):
    knnlab.fit(loans(), positive="Default", threshold=0.4).save("old.knn")
    loans(300, seed=2).to_csv("all.csv", index=False)
    new = loans(30, seed=1).eval("amount = amount + 0.5")
    new.to_csv("new.csv", index=False, sep=";", decimal=",")
    refitted = run("refit", "old.knn", "all.csv", "--threshold", 0.2, "-o", "all.knn")
    assert "300 examples" in refitted.err
    for name in "rows.knn", "book.xlsx#Scored":
        assert run("predict", "all.knn", "new.csv", "-o", name).code == 2
    done = run("predict", "all.knn", "new.csv", "-o", "out.csv")
    afresh = knnlab.predict("all.csv", new, positive="Default", threshold=0.2)
    assert pd.read_csv("out.csv").prediction.tolist() == afresh.prediction.tolist()
    assert (
        "'Default'. It is predicted from a probability of 0.2 up" in done.err
        and "decimal commas" in done.err
    )


def test_a_sweep_says_that_it_neglects_the_rare_class():
    table = loans()
    rare = (table.status == "Default").sum()
    said = " ".join(summary.remarks(knnlab.sweep(table, k=99)))
    assert f"finds 0 of the {rare} rows" in said and f"accuracy {1 - rare / 200:.4f}" in said


def test_one_row_may_be_a_dict_or_a_series(model):
    new = loans(3, seed=1)
    expected = model.predict(new).prob_Default[1]
    for row in new.iloc[1], new.iloc[1].to_dict():
        assert model.predict(row).prob_Default.tolist() == [expected]


def test_a_recipe_tells_of_lost_zeros_and_of_uneven_columns(caplog):
    table = {"count": [0, 0, 1, 5, None], "amount": [1e3, 5e3, 2e3, 9e3, 4e3], "c": list("aabbb")}
    steps = [{"derive": "count", "formula": "log(count)"}, {"impute": "*"}]
    knnlab.fit(table, recipe={"steps": steps})
    assert "no result in 2 rows" in caplog.text and "'amount' varies over 100" in caplog.text
    caplog.clear()
    knnlab.fit(table, recipe={"steps": [{"impute": "*"}, {"normalise": "*"}]})
    assert not caplog.text


def test_the_reports_cut_offs_give_their_recalls():
    options = {"k": 25, "kernel": "gaussian", "positive": "Default", "shuffles": 0}
    found = knnlab.tune(loans(400), threshold=0.15, **options)
    cv, table = found.cv_predictions, words.cut_offs(found)
    late, rows = cv.observed == "Default", [list(map(float, row)) for row in table.rows]
    assert len(rows) > 3 and rows[table.marked][0] == 0.15
    for threshold, recall, _, f1, _ in rows:
        called = cv.prob_Default >= threshold
        assert (called[late].mean(), f1_score(late, called)) == pytest.approx(
            (recall, f1), abs=1e-4
        )
    assert "recall" in words.answer(found)


def test_na_among_codes_and_none_stay_levels(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("region,cover,c\nNA,None,a\nEMEA,Full,b\nEMEA,Full,b\nEMEA,None,c\n")
    knnlab.fit(path, k=1, recipe={"steps": [{"impute": "*"}, {"dummies": "*"}]}).save(
        tmp_path / "m.knn"
    )
    for queries in path, pd.read_csv(path):  # pandas makes gaps of both
        assert knnlab.predict(tmp_path / "m.knn", queries).prediction.tolist() == list("abbc")


def test_the_labels_own_column_is_no_feature():
    table = loans()
    assert knnlab.sweep(table, table.status, k=3).results.equals(knnlab.sweep(table, k=3).results)


def test_typed_queries_have_their_dates(tmp_path):
    (tmp_path / "new.csv").write_text("day\n03/04/2026\n25/04/2026\n")
    model = knnlab.fit({"day": ["2026-04-01", "2026-04-30"], "c": ["a", "b"]}, k=1)
    found = model.predict(tmp_path / "new.csv", typed=True)
    assert found.day.tolist() == [pd.Timestamp(2026, 4, 3), pd.Timestamp(2026, 4, 25)]


def test_a_saved_models_threshold_may_be_for_the_other_class(run):
    knnlab.fit(loans(), threshold=0.9).save("paid.knn")
    loans(30, seed=1).to_csv("new.csv", index=False)
    assert "The positive class is 'Paid'" in run("predict", "paid.knn", "new.csv").err
    for options in {}, {"threshold": 0.1}:
        pd.testing.assert_frame_equal(
            knnlab.predict("paid.knn", "new.csv", positive="Default", **options),
            knnlab.predict(loans(), "new.csv", positive="Default", **options),
        )
