import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

import knnlab
from knnlab.experiments.lessons import LESSONS, problem4, problem6, problem8
from knnlab.experiments.summary import Figures
from knnlab.netlogo import df

# [TN, FP, FN, TP] under the course's rule and the default one, and the ambiguous count,
# from exact arithmetic.
MATRICES = {
    "5": {
        1: ([0, 18, 3, 15], [0, 18, 4, 14], 2),
        3: ([0, 18, 6, 12], [0, 18, 8, 10], 6),
        5: ([0, 18, 0, 18], [0, 18, 0, 18], 0),
    },
    "6": {
        1: ([5509, 3267, 455, 30], [5951, 2825, 477, 8], 474),
        2: ([5509, 3267, 455, 30], [5951, 2825, 477, 8], 5929),
        3: ([7549, 1227, 484, 1], [7721, 1055, 485, 0], 293),
    },
    "assignment": {3: ([37280, 0, 1350, 1771], [37280, 0, 1348, 1773], 44)},
}


@cache
def solution(name):
    return LESSONS[name].solution()


def tables(name):
    return {part.title: part.rows for part in solution(name) if isinstance(part, Figures)}


def words(name):
    return " ".join(part for part in solution(name) if isinstance(part, str))


def test_problem_1():
    found = tables("1")
    assert [row[2] for row in found["Distances (manhattan)"]] == ["1.5", "2", "2", "1", "2"]
    assert found["Neighbours"][0] == ["q1", "e4", "e4, e1", "e4, e1, 1 of (e2, e3, e5)"]
    assert found["Their labels"][1][2] == "NO, 1 of (SI, NO)"
    verdicts = [["NO", "NO", "NO"], ["NO", "? (NO or SI)", "NO"], ["NO", "NO", "NO"]]
    assert [row[1:] for row in found["Verdict"]] == verdicts


def test_the_plain_python_of_problems_1_and_5():
    assert "gives [(1.0, 'NO'), (1.5, 'NO'), (2.0, 'SI'), (2.0, 'SI'), (2.0, 'NO')]" in words("1")
    assert f"gives {MATRICES['5'][1][0]}" in words("5")


def test_problem_2():
    verdicts = [["0", "0", "1"], ["1", "0", "1"], ["? (0 or 1)", "0", "1"]]
    assert [row[1:] for row in tables("2")["Verdict"]] == verdicts
    assert re.findall(r"gives (.*?)\.", words("2")) == ["0, 1, 0", "0, 0, 0", "1, 1, 1"]


def test_problem_3():
    assert [row[1:] for row in tables("3")["knn"]] == [list("001"), list("101"), list("001")]
    assert words("3").count("256 of 256") == 2


def test_problem_4():
    line, iris = tables("4").values()
    (_, *forwards), (_, *backwards), (_, condensed, reduced) = line
    assert forwards[0] != backwards[0] and forwards[1] != backwards[1]
    assert "2.8b" in condensed and "2.8b" not in reduced
    assert iris[0] == ["condensed", "as in the file", "7", "19"]
    assert [row[3] for row in iris if row[0] == "hart"] == ["0"] * 3


@pytest.mark.parametrize("method", ["condensed", "reduced"])
@pytest.mark.parametrize("k", [1, 3])
def test_problem_4s_lists_agree_with_the_engine(method, k):
    flowers = df.load("iris").iloc[::5].sample(frac=1, random_state=0)
    kept = getattr(problem4, method)([[row[:-1], row[-1]] for row in df.data(flowers)], k)
    found = knnlab.reduce(flowers, method=method, k=k, scale="none", distance_ties="first")
    assert df.data(found.table) == [[*point, label] for point, label in kept]


@pytest.mark.parametrize("name", MATRICES)
def test_the_matrices_under_both_tie_rules(name):
    for rule, rows in enumerate(tables(name).values()):
        found = {int(row[0]): (list(map(int, row[1:5])), int(row[-1])) for row in rows}
        assert found == {k: (cells[rule], cells[2]) for k, cells in MATRICES[name].items()}
    assert rule == 1


def test_the_assignments_metrics():
    (row,), _ = tables("assignment").values()
    assert row[5:10] == ["0.966585", "1.000000", "0.567446", "1.000000", "0.724039"]


def test_plain_floats_give_the_wrong_matrix_that_problem_6_quotes():
    model = problem6.world()
    examples, queries = model.space.positions()
    nearest = np.abs(queries[:, None] - examples).sum(axis=2).argmin(axis=1)
    says = np.array([one.label == "SI" for one in model.examples])[nearest]
    truth = np.array([one.truth == "SI" for one in model.queries])
    cells = ", ".join(map(str, np.bincount(2 * truth + says)))
    assert cells in " ".join(LESSONS["6"].mistakes.split())


def test_problem_7_takes_the_students_own_files(run, public):
    files = {"titanic": "titanic.csv", "golf": "PlayGolf.txt", "iris": "iris.txt"}
    result = run("lesson", 7, *(f"--{key}={public / name}" for key, name in files.items()))
    assert result.code == 0
    assert "6 of 887 passengers" in result.out and "Iris-setosa" in result.out
    assert "6 of 1309" in str(solution("7")[0])


def test_problem_8():
    first, matrix, confused, survival, plot = solution("8")
    best, low, high, at_1 = map(float, re.findall(r"0\.\d{3}", first))
    assert round(at_1, 2) == 0.93 and round(low, 2) == round(high, 2) == 0.95 and best == high
    assert "versicolor and virginica" in confused
    assert 17 <= int(re.search(r"(\d+) different values", survival)[1]) <= 20
    assert isinstance(plot, Figure)
    at_1_and_2 = knnlab.sweep("iris", k=[1, 2], repeats=20, **problem8.OPTIONS).matrices
    assert at_1_and_2[0].tolist() == at_1_and_2[1].tolist()


@pytest.mark.parametrize("name", LESSONS)
def test_every_lesson_is_whole_and_its_listing_is_what_runs(name):
    lesson = LESSONS[name]
    assert all([lesson.title, lesson.problem, lesson.mistakes, lesson.things_to_try])
    assert lesson.netlogo.endswith("end") and "```" not in lesson.netlogo
    assert lesson.netlogo.count("[") == lesson.netlogo.count("]")
    model = lesson.world()
    assert model.ticks == 0 and model.count_queries > 0
    if name not in ("8", "assignment"):  # the slow ones
        listing = {}
        exec(lesson.python, listing)
        assert list(map(str, listing["solve"]())) == list(map(str, solution(name)))


def test_the_command(run):
    assert len(run("lesson").out.splitlines()) == 9
    shown = run("lesson", 1, "--code")
    assert all(piece in shown.out for piece in ("Verdict", "to-report", "def solve", "mistakes"))
    assert shown.err == ""
    assert run("lesson", 8, "--plot", "plot.png").code == 0
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")
    for arguments in ["9"], [1, "--golf", "golf"], [1, "--plot", "other.png"]:
        refused = run("lesson", *arguments)
        assert (refused.code, refused.out) == (2, "")


def test_a_teachers_own_exercise(run):
    Path("train.csv").write_text("x,label\n0.1,a\n0.3,b\n0.6,b\n")
    Path("new.csv").write_text("x\n0.2\n")
    options = "-k", "1,3", "--scale", "none", "--kernel", "inv_floor"
    result = run("predict", "train.csv", "new.csv", "--explain", *options)
    rows = [re.split(" {2,}", line.strip()) for line in result.out.splitlines() if "q1  " in line]
    assert rows == [
        ["q1", "1 of (e1, e2)", "e1, e2, e3"],
        ["q1", "1 of (a, b)", "a, b, b"],
        ["q1", "a: 5, b: 5", "a: 10, b: 12.5"],
        ["q1", "? (a or b)", "b"],
    ]
    assert "--scale none" in run("predict", "train.csv", "new.csv", "--explain").err
    assert run("predict", "train.csv", "new.csv", "-k", "1,3").code == 2
    assert "20 queries at most" in run("predict", "iris", "iris", "--explain").err


def test_worked_tables_for_numbers_and_for_many_examples():
    line = [[x] for x in range(100)]
    found = knnlab.explain(line, [[2.5]], [x * 1.5 for x in range(100)], k=3, scale="none")
    assert [row[0] for row in found[0].rows] == ["e2", "e3", "e4", "e5"]
    assert found[-1].rows == [["q1", "3.75 (the tied share)"]]
