import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

import knnlab
from knnlab import InputError, limits
from knnlab.data.columns import Columns
from knnlab.data.loading import load_dataset
from knnlab.data.recipes import as_recipe
from knnlab.data.recipes.formula import Formula
from knnlab.messages import notices_to

TABLE = pd.DataFrame(
    {
        "a": [1.0, 2, 3, 6],
        "b c": [10, np.nan, 20, 60],
        "size": ["S", "M", "L", "S"],
        "paint": ["red", None, "blue", "red"],
        "y": [1.5, 2.5, 3.5, 4.5],
    }
)


def cooked(columns, *steps):
    model = knnlab.fit(TABLE, k=1, target="y", recipe={"columns": columns, "steps": list(steps)})
    return dict(zip(model.preparation.names, model.prepared.examples.T.tolist(), strict=True))


@pytest.mark.parametrize(
    ("columns", "steps", "expected"),
    [
        ("a", [{"minmax": "a"}], {"a": [0, 0.2, 0.4, 1]}),
        ("a", [{"normalise": "A"}], {"a": np.array([-2, -1, 0, 3]) / (14 / 3) ** 0.5}),
        ("a", [{"derive": "a", "formula": "-a^2 + 6/(1+1)"}], {"a": [2, -1, -6, -33]}),
        ("a", [{"derive": "a", "formula": "7"}, {"normalise": "*"}], {"a": [0, 0, 0, 0]}),
        ("b c", [{"impute": "*"}], {"b c": [10, 20, 20, 60]}),
        ("b c", [{"impute": "*", "using": "mean"}], {"b c": [10, 30, 20, 60]}),
        ("b c", [{"minmax": "*"}, {"impute": "*", "value": -1}], {"b c": [0, -1, 0.2, 1]}),
        (
            "b c",
            [{"derive": "d", "formula": "1/(`b c`-10)"}, {"impute": "d"}, {"drop": "b*"}],
            {"d": [0.06, 0.06, 0.1, 0.02]},
        ),
        ("size", [{"dummies": "*"}], {"size_M": [0, 1, 0, 0], "size_S": [1, 0, 0, 1]}),
        (
            "size",
            [{"reference": "size", "level": "S"}, {"dummies": "size"}],
            {"size_L": [0, 0, 1, 0], "size_M": [0, 1, 0, 0]},
        ),
        (
            "size",
            [
                {"merge": "size", "levels": ["M", "L"], "into": "big"},
                {"dummies": "*", "keep_reference": True},
            ],
            {"size_S": [1, 0, 0, 1], "size_big": [0, 1, 1, 0]},
        ),
        ("paint", [{"impute": "*"}, {"dummies": "*"}], {"paint_red": [1, 1, 0, 1]}),
        (
            "a",
            [{"merge": "a", "levels": [2, 3, 6], "into": "more"}, {"dummies": "a"}],
            {"a_more": [0, 1, 1, 1]},
        ),
        (
            ["a", "size"],
            [{"dummies": "*"}, {"interact": "size_*", "with": "a"}, {"drop": ["a", "size_S"]}],
            {"size_M": [0, 1, 0, 0], "size_M_x_a": [0, 2, 0, 0], "size_S_x_a": [1, 0, 0, 6]},
        ),
    ],
)
def test_each_step(columns, steps, expected):
    assert cooked(columns, *steps) == {name: pytest.approx(expected[name]) for name in expected}


@pytest.mark.parametrize(
    ("columns", "steps", "message"),
    [
        (["a", "size"], [], "leaves text in 'size'"),
        ("b c", [{"normalise": "*"}], "gap.* 'b c'"),
        ("paint", [{"dummies": "*"}], "'paint_red', which comes from 'paint'"),
        ("a", [{"drop": "a"}], "no column"),
        ("a", [{"minmax": "a"}, {"drop": "b"}], "step 2 .* no column 'b'"),
        ("a", [{"drop": "z*"}], "matches none"),
        ("nope", [], "no column 'nope'"),
        (["a", "y"], [], "'y' is the target"),
        ("size", [{"reference": "size", "level": "XL"}], "no level 'XL'"),
        ("size", [{"dummies": "*"}, {"drop": "size_XL"}], "no column 'size_XL'"),
        ("size", [{"normalise": "size"}], "holds text"),
        ("a", [{"normalize": "a"}], "exactly one of the keys"),
        ("a", [{"derive": "b"}], "needs formula"),
        ("a", [{"impute": "a", "using": "mode"}], "median"),
    ],
)
def test_a_slip_is_named(columns, steps, message):
    with pytest.raises(InputError, match=message):
        cooked(columns, *steps)


@pytest.mark.parametrize(
    "formula",
    [
        "__import__('os')",
        "a.b()",
        "open(a)",
        "a if a else a",
        "[a]",
        "log(*a)",
        "log()",
        "a a",
        "()",
    ],
)
def test_a_formula_is_only_arithmetic(formula):
    with pytest.raises(InputError, match="formula"):
        Formula.of(formula)


@pytest.mark.parametrize("formula", ["-" * 60 + "a", "a+" * 900 + "a", "(" * 900 + "a" + ")" * 900])
def test_a_deep_formula_is_refused(formula):
    with pytest.raises(InputError, match="formula"):
        Formula.of(formula)
    assert Formula.of("-" * limits.MAX_FORMULA_DEPTH + "a").value({"a": np.ones(1)}) == 1


def test_a_recipe_that_would_grow_without_end_is_refused():
    grow = [{"derive": f"d{at}", "formula": "a"} for at in range(200)]
    with pytest.raises(InputError, match="limits are"):
        cooked("a", *grow, {"interact": "*", "with": "*"})
    with pytest.raises(InputError, match="at most"):
        cooked("a", *[{"minmax": "a"}] * (limits.MAX_RECIPE_STEPS + 1))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"version = 2\nnew = 1", "Upgrade"),
        (b"steps = [", "isn't TOML"),
        (b"a = " + b"[" * 5000, "isn't TOML"),
        (b"#" * (limits.MAX_RECIPE_BYTES + 1), "limit"),
        (b"step = []", "no key 'step'"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_named(tmp_path, content, message):
    (tmp_path / "r.toml").write_bytes(content)
    with pytest.raises(InputError, match=f"In r.toml: .*{message}"):
        as_recipe(tmp_path / "r.toml")


@pytest.mark.parametrize("other", [{"scale": "none"}, {"features": "Lot_Area"}])
def test_a_recipe_replaces_other_options(other):
    with pytest.raises(InputError, match="leave --"):
        knnlab.sweep("ames", recipe="ames", **other)


def test_a_fold_may_lack_a_level_that_the_recipe_names():
    steps = [
        {"reference": "size", "level": "L"},
        {"dummies": "*"},
        {"derive": "a", "formula": "a + size_M"},
        {"drop": ["size_M", "size_S"]},
    ]
    recipe = {"columns": ["a", "size"], "steps": steps}
    found = knnlab.sweep(TABLE, target="y", recipe=recipe, k=1, loo=True, metric="mae")
    # Row 2 is the only M, so it stands at 2 as a query and at 3 as an example.
    assert found.scores_of("mae").item() == pytest.approx((1.5 + 0 + 1 + 1.5) / 4)


def test_an_unseen_level_gets_one_notice():
    recipe, heard = {"columns": "size", "steps": [{"dummies": "*"}]}, []
    model = knnlab.fit(TABLE, target="y", k=1, recipe=recipe)
    with notices_to(heard.append):
        assert model.predict(pd.DataFrame({"size": ["XL"]})).prediction.tolist() == [3.5]
    assert len(heard) == 1 and "size = 'XL'" in heard[0]


def test_every_road_gives_one_answer_under_a_recipe():
    options = {"recipe": "ames", "k": 3, "holdout": 40}
    swept, batched = knnlab.sweep("ames", **options), knnlab.batch("ames", **options)
    model = knnlab.KNNModel("ames", **options)
    model.run_model()
    split, dataset = swept.study.problem.splits[0], swept.dataset
    found = knnlab.predict(dataset.take(split.train), dataset.take(split.test), recipe="ames", k=3)
    rmse = np.sqrt(np.mean((found.prediction - dataset.labels[split.test]) ** 2))
    assert model.space.ndims == 17
    assert [swept.scores[0, 0, 0], batched.scores[0, 0, 0], model.rmse] == pytest.approx([rmse] * 3)


@pytest.mark.parametrize("step", [PCA(3), SelectKBest(k=2)])
def test_a_transformer_is_fitted_inside_each_fold(step):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(90, 20)), rng.integers(2, size=90)
    recipe, cv = make_pipeline(StandardScaler(), step), KFold(3)
    theirs = cross_val_score(make_pipeline(recipe, KNeighborsClassifier(3)), X, y, cv=cv)
    ours = knnlab.sweep(X, y, recipe=recipe, k=3, cv=cv).scores_of("accuracy")[:, 0]
    assert ours == pytest.approx(theirs)


def test_a_transformer_may_be_sparse_but_must_leave_numbers():
    sparse = make_column_transformer((OneHotEncoder(), ["size"]), sparse_threshold=1)
    assert knnlab.fit(TABLE, k=1, recipe=sparse).prepared.examples.sum(axis=0).tolist() == [1, 1, 2]
    for features, message in [("a,size", "text in 'size'"), ("a,b c", "gap in 'b c'")]:
        with pytest.raises(InputError, match=message):
            knnlab.fit(TABLE, k=1, target="y", features=features, recipe=FunctionTransformer())


NAMES = st.sampled_from(["a", "b c", "size", "paint", "*", "size_*", "size_M", "d", "[*"])
VALUES = st.sampled_from(["S", "M", "red", 0, 2, 1e299, True]) | st.floats() | st.text(max_size=3)
WORDS = "a d `b c` size 0 1e308 2. + - * / ^ ** ( ) log( sqrt( exp( ²".replace(" c", "_c").split()
FORMULAS = st.lists(st.sampled_from(WORDS), max_size=6).map(
    lambda at: "".join(at).replace("_", " ")
)
STEPS = st.one_of(
    st.fixed_dictionaries({"derive": NAMES, "formula": FORMULAS | st.just("a^300 * `b c`")}),
    st.fixed_dictionaries({"merge": NAMES, "levels": st.lists(VALUES, max_size=2), "into": VALUES}),
    st.fixed_dictionaries({"reference": NAMES, "level": VALUES}),
    st.fixed_dictionaries({"impute": NAMES}, optional={"value": VALUES, "using": st.just("mean")}),
    st.fixed_dictionaries({"interact": NAMES, "with": NAMES}),
    *(st.fixed_dictionaries({verb: NAMES}) for verb in ("normalise", "minmax", "dummies", "drop")),
)
ANYTHING = st.recursive(
    VALUES | NAMES | STEPS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["steps", "columns", "version", "drop", "with"]), inner)
    ),
    max_leaves=5,
)
DATASET = load_dataset(TABLE, columns=Columns(task="regression"))


@settings(max_examples=300)
@given(st.lists(STEPS, max_size=3))
def test_any_steps_give_scores_or_our_error(steps):
    recipe = {"steps": [*steps, {"impute": "*"}, {"dummies": "*"}]}
    with contextlib.suppress(InputError):
        assert np.isfinite(
            knnlab.sweep(DATASET, recipe=recipe, k=1, folds=2).scores_of("mae")
        ).all()


@given(ANYTHING.map(lambda steps: {"steps": steps}) | ANYTHING.filter(lambda x: type(x) is dict))
def test_any_structure_gives_a_recipe_or_our_error(recipe):
    with contextlib.suppress(InputError):
        assert as_recipe(recipe).steps == recipe.get("steps", [])


@given(st.text(max_size=12) | FORMULAS)
def test_any_formula_gives_numbers_or_our_error(text):
    with contextlib.suppress(InputError):
        formula = Formula.of(text)
        assert not np.isinf(formula.value(dict.fromkeys(formula.names, np.arange(3.0)))).any()
