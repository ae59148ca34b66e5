import csv
import io
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import knnlab
from knnlab import InputError
from knnlab.experiments.behaviorspace import read_experiments, running

KS = '<steppedValueSet variable="k" first="1" step="2" last="3"/>'
KERNELS = """<enumeratedValueSet variable="kernel">
  <value value="&quot;rectangular&quot;"/><value value="&quot;inv&quot;"/></enumeratedValueSet>"""
ACCURACY = "<metric>accuracy</metric>"


def experiments(body, attributes='runMetricsEveryStep="false"'):
    return f'<experiments><experiment name="e" {attributes}>{body}</experiment></experiments>'


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="experiment.xml"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return saved


def test_netlogo_6s_sample(public):
    (fire,) = read_experiments(public / "experiment_fire_nl6.xml")
    assert [run.values["density"] for run in fire.runs()] == [40] * 10 + [0.1] * 10 + [70] * 10
    assert (fire.metrics, fire.every_step, fire.time_limit) == (["burned-trees"], True, 0)
    assert fire.code["exitCondition"] == "not any? fires"


def test_netlogo_7s_sample(public):
    found = read_experiments(public / "experiment_fire_nl7.xml")
    assert [one.name for one in found] == [f"test{n}" for n in range(1, 6)]
    assert {(len(one.runs()), one.time_limit, *one.metrics) for one in found} == {
        (1, 50, "burned-trees")
    }
    assert [one.every_step for one in found] == [False] * 4 + [True]


@pytest.mark.parametrize("name", ["experiment_sub_nl6.xml", "experiment_sub_nl7.xml"])
def test_sub_experiments_run_in_netlogos_order(public, name):
    (found,) = read_experiments(public / name)
    header, *rows = csv.reader(
        (public / "experiment_sub_expected_table.csv").read_text().splitlines()
    )
    assert ["[run number]", *found.variables, "[step]", *found.metrics] == header
    runs = [[run.number, *run.values.values(), found.time_limit] for run in found.runs()]
    assert runs == [list(map(int, row[:4])) for row in rows]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda xml: "to go\nend\n@#$#@#$#@\n" * 7 + xml + "\n@#$#@#$#@\n@#$#@#$#@\n",
        lambda xml: ("é <\r\n@#$#@#$#@\r\n" * 7) + xml + "\r\n@#$#@#$#@\r\n",
        lambda xml: f'<?xml version="1.0"?><model version="NetLogo 7.0.0"><code/>{xml}</model>',
        lambda xml: f'<?xml version="1.0"?><!DOCTYPE experiments SYSTEM "behaviorspace.dtd">{xml}',
    ],
)
def test_an_experiment_is_found_in_each_kind_of_file(saved, wrap):
    (found,) = read_experiments(saved(wrap(experiments(f"<constants>{KS}</constants>"))))
    assert [run.values for run in found.runs()] == [{"k": 1}, {"k": 3}]


def test_steps_are_decimal_and_constants_fill_sub_experiments(saved):
    stepped = '<steppedValueSet variable="p" first="0.1" step="0.1" last="0.3"/>'
    body = f"{KS}<subExperiment>{stepped}</subExperiment><subExperiment>{KS}</subExperiment>"
    (found,) = read_experiments(saved(experiments(body)))
    expected = [(k, p) for k in (1, 3) for p in (0.1, 0.2, 0.3)] + [(1, None), (3, None)]
    assert [tuple(run.values.values()) for run in found.runs()] == expected


def test_an_experiment_that_is_not_sequential_alternates(saved):
    file = saved(experiments(KS + KERNELS, 'repetitions="2" sequentialRunOrder="false"'))
    once = [(k, kernel) for kernel in ("rectangular", "inv") for k in (1, 3)]
    assert [tuple(run.values.values()) for run in read_experiments(file)[0].runs()] == once * 2


def test_the_table_has_the_models_own_figures(run, saved):
    metrics = ACCURACY + "<metric>count queries</metric><metric>confusion-matrix</metric>"
    attributes = 'repetitions="2" runMetricsEveryStep="false"'
    file = saved(experiments(f"<setup>setup</setup><go>go</go>{metrics}{KS}{KERNELS}", attributes))
    assert run("batch", "iris", "--experiment", file, "--holdout", 30, "--out", "out").code == 0
    text = Path("out/table.csv").read_text()
    assert all(line[0] == line[-1] == '"' for line in text.splitlines())
    lines = list(csv.reader(io.StringIO(text)))
    assert lines[2] == ["e"] and lines[4] == ["min-pxcor", "max-pxcor", "min-pycor", "max-pycor"]
    assert lines[6][:5] == ["[run number]", "k", "kernel", "[step]", "accuracy"]
    expected = []
    for k in 1, 3:
        for kernel in "rectangular", "inv":
            for seed in 0, 1:
                model = knnlab.KNNModel("iris", k=k, kernel=kernel, holdout=30, split_seed=seed)
                model.run_model()
                matrix = str(model.confusion_matrix.tolist()).replace(",", "")
                accuracy = str(model.accuracy).removesuffix(".0")
                expected.append([str(k), kernel, str(k), accuracy, "30", matrix])
    assert lines[7:] == [[str(number), *row] for number, row in enumerate(expected, start=1)]


@pytest.mark.parametrize(
    ("body", "attributes", "steps"),
    [
        ("", 'runMetricsEveryStep="true"', [0, 1, 2, 3, 4, 5]),
        ('<timeLimit steps="2"/>', 'runMetricsEveryStep="true"', [0, 1, 2]),
        ("", 'runMetricsEveryStep="false" timeLimit="3"', [3]),
        ("<exitCondition>ticks >= 4</exitCondition>", 'runMetricsEveryStep="false"', [4]),
        (
            "<runMetricsCondition>ticks = 2</runMetricsCondition>",
            'runMetricsEveryStep="false"',
            [2, 5],
        ),
    ],
)
def test_which_steps_are_measured(saved, body, attributes, steps):
    file = saved(experiments(ACCURACY + body, attributes))
    assert knnlab.run_experiment("iris", file).frame["[step]"].tolist() == steps


def test_a_seed_in_setup_decides_the_split(saved):
    body = "<setup>random-seed 7 ; lucky\nsetup</setup><metric>log-loss</metric>"
    file = saved(experiments(body, 'repetitions="2" runMetricsEveryStep="false"'))
    model = knnlab.KNNModel("iris", split_seed=7)
    model.run_model()
    assert knnlab.run_experiment("iris", file).frame["log-loss"].tolist() == [model.log_loss] * 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (experiments(KS.replace('"k"', '"density"')), ["'density'", "distance-ties"]),
        (experiments("<metric>burned-trees</metric>"), ["'burned-trees'", "roc-auc"]),
        (experiments("<metric>rmse</metric>"), ["'rmse'", "accuracy"]),
        (experiments("<go>repeat 2 [ go ]</go>"), ["'repeat 2 [ go ]'", "`go`"]),
        (experiments("<final>export-view</final>"), ["'export-view'"]),
        (experiments("<exitCondition>not any? fires</exitCondition>"), ["'not any? fires'"]),
        (experiments(KERNELS.replace("inv", "vni")), ["run 2", "'vni'"]),
        (experiments(KERNELS.replace("&quot;", "")), ["quotes"]),
        (experiments(KS.replace('step="2"', 'step="0"')), ["step of 0"]),
        (experiments(KS.replace('"3"', '"1e15"')), ["100,000 runs"]),
        (experiments(KS, 'repetitions="99999999"'), ["100,000 runs"]),
        (experiments("</experiment><experiment name='f'>"), ["--name", "'e', 'f'"]),
        ("<a>" * 200 + "</a>" * 200, ["100 levels"]),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', ["unsafe"]),
        ("@#$#@#$#@\n" * 11, ["no experiment"]),
        ("k,accuracy\n", ["damaged"]),
    ],
)
def test_what_cant_run_is_refused_by_name(run, saved, text, words):
    result = run("batch", "iris", "--experiment", saved(text), "--out", "out")
    assert result.code == 2 and not Path("out").exists()
    assert all(word in result.err for word in words), result.err


values = st.sampled_from(
    ["0", "1", "3", "-1", "0.5", "1e99", "true", "[]", "[1 2]", "[[1]]", "", "nobody", "1 2"]
    + [f"&quot;{word}&quot;" for word in ("", "inv", "none", "cosine", "species", "regression")]
    + ["[&quot;petal_width_cm&quot;]"]
)
variables = st.sampled_from([name.replace("_", "-") for name in running.VARIABLES])
pieces = st.one_of(
    st.builds(
        '<enumeratedValueSet variable="{}"><value value="{}"/></enumeratedValueSet>'.format,
        variables,
        values,
    ),
    st.builds(
        '<steppedValueSet variable="{}" first="{}" step="{}" last="{}"/>'.format,
        variables,
        *[values] * 3,
    ),
    st.builds(
        "<{0}>{1}</{0}>".format, st.sampled_from(["metric", "setup", "exitCondition"]), values
    ),
    st.text(max_size=8),
)


@settings(max_examples=300)
@given(st.lists(pieces, max_size=2))
def test_any_file_gives_a_result_or_our_own_error(tmp_path_factory, body):
    file = tmp_path_factory.getbasetemp() / "any.xml"
    file.write_text(experiments(ACCURACY + "".join(body)))
    with suppress(InputError):
        assert knnlab.run_experiment("iris", file).table().count("\n") > 7
