import json
import operator
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import knnlab
from knnlab import InputError
from knnlab import netlogo as nl
from knnlab.netlogo import textbook

FUNCTIONS = {
    "+": operator.add,
    "-": operator.sub,
    "<": operator.lt,
    ">": operator.gt,
    "abs": abs,
    "list": lambda *values: list(values),
    "identity": lambda value: value,
    "double": lambda value: 2 * value,
    "first<": lambda a, b: a[0] < b[0],
    "first>": lambda a, b: a[0] > b[0],
    "fput-swapped": lambda items, value: nl.fput(value, items),
}


def reporter(name):
    return FUNCTIONS.get(name) or getattr(nl, name.replace("-", "_").replace("?", ""))


def argument(value):
    if not isinstance(value, dict):
        return value
    return (lambda _: value["value"]) if value["fn"] == "constant" else reporter(value["fn"])


def same(found, expected):
    """Equal, with lists as lists, and with false never standing in for 0."""
    if isinstance(expected, list):
        return (
            type(found) is list and len(found) == len(expected) and all(map(same, found, expected))
        )
    return found == expected and isinstance(found, bool) == isinstance(expected, bool)


def test_netlogos_own_cases(public):
    cases = json.loads((public / "netlogo_cases.json").read_text())
    assert (len(cases), len({case["reporter"] for case in cases})) == (240, 31)
    for case in cases:
        function, arguments = reporter(case["reporter"]), map(argument, case["args"])
        if case["expected"] == {"error": True}:
            with pytest.raises(InputError):
                function(*arguments)
        else:
            assert same(function(*arguments), case["expected"]), case


def test_true_is_not_one():
    assert same(nl.modes([True, 1, 1.0]), [1])
    assert same(nl.remove_duplicates([0, False, [1], [True]]), [0, False, [1], [True]])
    assert nl.position(True, [1, 2]) is False
    assert nl.sum([True, 2]) == 2


def test_arithmetic_rounds_as_netlogo_does():
    assert nl.map(nl.round, [0.5, 2.5, -2.5, 0.49999999999999994]) == [1, 3, -2, 0]
    assert nl.sum([0.1] * 10) == 0.9999999999999999
    assert nl.variance([1, 2, 3]) == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda: nl.item(-1, [1]),
        lambda: nl.map(operator.add, [1], [1, 2]),
        lambda: nl.filter(lambda value: value, [1]),
        lambda: nl.n_of(3, [1, 2]),
        lambda: nl.one_of([]),
    ],
)
def test_netlogo_refuses_what_python_would_allow(call):
    with pytest.raises(InputError):
        call()


def test_an_error_inside_a_reporter_is_its_own():
    with pytest.raises(TypeError, match="unsupported operand"):
        nl.map(lambda value: value - "a", [1])


def test_n_of_keeps_a_lists_order_and_follows_the_seed():
    nl.random_seed(3)
    draws = [nl.n_of(5, range(20)) for _ in range(20)]
    assert all(draw == sorted(set(draw)) and len(draw) == 5 for draw in draws)
    assert len(set(map(tuple, draws))) > 15
    nl.random_seed(3)
    assert nl.n_of(5, range(20)) == draws[0]


@pytest.fixture
def model():
    examples = [[1, 0], [0, 1], [-1, 0], [3, 4]]
    return knnlab.KNNModel.from_arrays(examples, list("abab"), [[0, 0]], k=1)


def test_reporters_on_agents(model):
    me, examples = nl.one_of(model.queries), model.examples
    rows = lambda agents: sorted(nl.of(lambda one: one.row, agents))  # noqa: E731
    assert nl.count(examples) == 4
    assert rows(nl.with_(examples, lambda one: one.label == "b")) == [2, 4]
    assert nl.distance(me, nl.last(nl.sort(examples))) == 5
    assert rows(nl.in_radius(examples, 5, me)) == [1, 2, 3, 4]
    assert rows(nl.in_radius(examples, 4.99, me)) == [1, 2, 3]
    assert rows(nl.min_n_of(3, examples, lambda one: nl.distance(me, one))) == [1, 2, 3]
    assert nl.count(nl.n_of(2, examples)) == 2
    assert nl.of(lambda one: one.truth, me) is None
    nobody = nl.with_(examples, lambda one: False)
    assert nl.one_of(nobody) is nl.min_one_of(nobody, lambda one: 0) is None

    nl.ask(nl.with_(examples, lambda one: one.row < 4), lambda one: setattr(one, "label", "b"))
    model.run_model()
    assert me.label == "b"


def test_ties_and_order_among_agents_are_random(model):
    me, examples = nl.one_of(model.queries), model.examples
    far = lambda one: nl.distance(me, one)  # noqa: E731
    firsts = Counter(nl.min_one_of(examples, far).row for _ in range(90))
    pairs = {frozenset(one.row for one in nl.min_n_of(2, examples, far)) for _ in range(60)}
    assert set(firsts) == {1, 2, 3} and min(firsts.values()) > 15 and len(pairs) == 3
    assert len({tuple(nl.of(lambda one: one.row, examples)) for _ in range(30)}) > 5


points = st.lists(st.integers(-4, 4).map(lambda i: i / 10), min_size=2, max_size=2)


@settings(max_examples=150)
@given(
    st.lists(st.tuples(points, st.sampled_from("abc")), min_size=4, max_size=12),
    st.lists(points, min_size=1, max_size=4),
    st.integers(1, 4),
    st.sampled_from(["euclidean", "manhattan"]),
    st.sampled_from([(textbook.knn, "rectangular"), (textbook.weighted_knn, "inv_floor")]),
)
def test_the_engine_agrees_with_the_textbook(pairs, queries, k, distance, rule):
    examples = [[[9, 9], "a"], [[9, 8], "b"], *map(list, pairs)]
    classify, kernel = rule
    model = knnlab.KNNModel.from_arrays(
        np.array(nl.map(nl.first, examples)),
        nl.map(nl.last, examples),
        queries,
        k=k,
        distance=distance,
        kernel=kernel,
        distance_ties="first",
    )
    model.run_model()
    expected = [classify(examples, query, k, getattr(textbook, distance)) for query in queries]
    assert [query.label for query in model.queries] == expected
