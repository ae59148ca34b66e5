from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

import knnlab
from knnlab.knn.prototypes import select
from knnlab.knn.search import Index
from knnlab.knn.settings import Settings
from knnlab.knn.votes import Voters

SETTINGS = [
    Settings(k=1),
    Settings(k=3, distance="manhattan", distance_ties="first"),
    Settings(k=2, kernel="triangular", distance="chebyshev"),
    Settings(k=3, kernel="inv", distance="cosine"),
    Settings(k=4, kernel="rank", p=0.5, vote_ties="label"),
]


def noisy(rows, seed, lattice=False):
    rng = np.random.default_rng(seed)
    points = rng.integers(1, 7, (rows, 2)) / 10 if lattice else rng.uniform(0.1, 0.6, (rows, 2))
    labels = (points[:, 0] > points[:, 1]) ^ (rng.random(rows) < 0.15)
    return points, labels.astype(np.intp)


def right(points, labels, kept, settings):
    """Whether each row is classified rightly by the kept rows without itself: a fresh search."""
    voters = Voters(Index(points[kept], settings), labels[kept], 2)
    predicted = np.empty_like(labels)
    predicted[~kept] = voters.predict(points[~kept], settings).predicted
    if kept.sum() > settings.k:
        predicted[kept] = voters.predict(points[kept], settings, np.arange(kept.sum())).predicted
    return predicted == labels


def one_row_at_a_time(method, points, labels, settings):
    rows, k = np.arange(len(points)), settings.k
    if method == "reduced":
        kept = rows >= 0
        for row in rows:
            rest = kept & (rows != row)
            if rest.sum() > k:
                before, after = (right(points, labels, some, settings) for some in (kept, rest))
                kept = kept if (before & ~after)[rows != row].any() else rest
        return kept
    kept = rows < k
    while True:
        count = kept.sum()
        for row in rows[~kept]:
            kept[row] = not right(points, labels, kept, settings)[row]
        if method == "condensed" or kept.sum() == count:
            return kept


@pytest.mark.parametrize("method", ["condensed", "hart", "reduced"])
@pytest.mark.parametrize("lattice", [False, True])
@pytest.mark.parametrize("settings", SETTINGS, ids=lambda one: one.distance)
def test_trying_many_rows_at_once_equals_the_rule(method, lattice, settings):
    points, labels = noisy(150 if settings.k == 1 else 70, settings.k, lattice)
    expected = one_row_at_a_time(method, points, labels, settings)
    assert select(method, points, labels, settings).kept.tolist() == expected.tolist()


def test_hart_at_k_1_classifies_every_row_rightly():
    points, labels = noisy(3000, 0)
    kept = select("hart", points, labels, Settings(k=1)).kept
    assert kept.mean() < 0.6
    assert KNeighborsClassifier(1).fit(points[kept], labels[kept]).score(points, labels) == 1


@pytest.mark.parametrize("k", [1, 3])
def test_reduced_turns_no_row_from_right_to_wrong(k):
    points, labels = noisy(3000, 1)
    kept, settings = select("reduced", points, labels, Settings(k=k)).kept, Settings(k=k)
    before = right(points, labels, np.ones(3000, dtype=bool), settings)
    assert kept.mean() < 0.3 and right(points, labels, kept, settings)[before].all()


def test_edited_drops_what_its_neighbours_misclassify():
    points, labels = noisy(500, 2)
    expected = KNeighborsClassifier(3).fit(points, labels).predict(None) == labels
    assert select("edited", points, labels, Settings(k=3)).kept.tolist() == expected.tolist()


def test_the_steps_replay_the_selection():
    points, labels = noisy(60, 3)
    for method, start, change in ("condensed", 1, 1), ("reduced", 60, -1):
        found = select(method, points, labels, Settings(k=1))
        counts = [found.kept_after(step).sum() for step in range(len(found.steps) + 1)]
        assert counts == [start + change * step for step in range(len(counts))]
        assert found.steps.tolist() == sorted(found.steps)


def test_the_command_writes_the_rows_as_they_were_given(run):
    result = run("reduce", "penguins", "--method", "hart", "--shuffle", "-o", "kept.csv")
    kept = pd.read_csv("kept.csv")
    found = knnlab.reduce("penguins", method="hart", shuffle=True)
    assert f"hart keeps {len(kept)} of 344 rows" in result.out
    assert f"before: {found.held_out.before:.4f}, from 229" in result.out
    assert f"after:  {found.held_out.after:.4f}" in result.out
    whole = pd.read_csv(Path(knnlab.__file__).parent / "data/bundled/penguins.csv")
    expected = whole.iloc[found.table.index].reset_index(drop=True)
    pd.testing.assert_frame_equal(kept, expected, check_dtype=False)
    assert "order" in run("reduce", "iris").err and "order" not in result.err


def test_the_held_out_accuracy_is_scikit_learns():
    (points, labels), (new, truth) = noisy(300, 4), noisy(100, 5)
    train, test = (pd.DataFrame(x, columns=["a", "b"]) for x in (points, new))
    found = knnlab.reduce(train.assign(y=labels), test=test.assign(y=truth), scale="none")
    kept = found.table.index
    assert found.held_out.before == KNeighborsClassifier(1).fit(points, labels).score(new, truth)
    peer = KNeighborsClassifier(1).fit(points[kept], labels[kept])
    assert found.held_out.after == peer.score(new, truth)
    assert found.model.predict(test).prediction.tolist() == peer.predict(new).tolist()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["wave"], "regression"),
        (["iris", "--method", "fast"], "condensed, hart, reduced, edited"),
        (["iris", "-k", "101"], "there are 100"),
        (["iris", "-k", "100", "--method", "edited"], "smaller k"),
    ],
)
def test_mistakes_are_named(run, arguments, cause):
    result = run("reduce", *arguments, "-o", "kept.csv")
    assert result.code == 2 and cause in result.err and not Path("kept.csv").exists()
