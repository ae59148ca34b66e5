"""Problem 7: a tour of the DF library."""

from collections.abc import Iterator

import pandas as pd

from knnlab import netlogo as nl
from knnlab.experiments.lessons import Part
from knnlab.experiments.summary import Figures
from knnlab.model import KNNModel
from knnlab.netlogo import df


def world() -> KNNModel:
    return KNNModel("titanic", features=["Age", "Fare"])


def solve(titanic: str = "titanic", golf: str = "golf", iris: str = "iris") -> Iterator[Part]:
    nl.random_seed(7)
    yield from scaling(df.load(titanic))
    yield from encoding(df.load(golf))
    yield from computing(df.load(iris))


def scaling(titanic: pd.DataFrame) -> Iterator[Part]:
    sample = df.n_of(6, titanic[["Survived", "Age", "Fare"]].dropna())
    yield table(f"Titanic: 6 of {df.shape(titanic)[0]} passengers", sample)
    for name in "Age", "Fare":
        sample = df.normalize(name, df.scale(name, 0, 1, sample))
    sample = df.move_col("#-row", 0, df.enum(sample))
    sample = df.move_col("Survived", df.shape(sample)[1] - 1, sample)
    yield table("Scaled, normalised, numbered, and with the class last", sample)


def encoding(golf: pd.DataFrame) -> Iterator[Part]:
    yield "Golf: " + df.summary(golf)
    outlook, windy = golf[["Outlook"]].drop_duplicates(), golf[["Windy"]].drop_duplicates()
    yield table("Cat2NumDep", df.Cat2NumDep("Outlook", outlook))
    yield table("Cat2NumIndep", df.Cat2NumIndep("Outlook", outlook))
    yield table("Bin2NumDep", df.Bin2NumDep("Windy", windy))
    yield table("Bin2NumIndep", df.Bin2NumIndep("Windy", windy))
    calm = df.filter(lambda row: row["Humidity"] == "Normal" and not row["Windy"], golf)
    yield table("Calm days of normal humidity", calm)
    for value in df.col_values("Outlook", golf):
        days = df.rem_col("Outlook", df.filter_col("Outlook", value, golf))
        yield table(f"Outlook is {value}", days)


def computing(iris: pd.DataFrame) -> Iterator[Part]:
    # By position, because the names in the course's own file are mixed up.
    iris = iris.set_axis(["sepal-l", "sepal-w", "petal-l", "petal-w", "class"], axis=1)
    by_length = df.sort_col("petal-l", iris)
    yield table("Iris: the shortest petals", df.first(3, by_length))
    yield table("The longest", df.last(3, by_length))

    widest = df.first(3, df.sort_by(lambda a, b: a["sepal-w"] > b["sepal-w"], iris))
    widest = df.add_col("prize", ["gold", "silver", "bronze"], widest)
    widest = df.add_calc_col("petal-area", lambda row: row["petal-l"] * row["petal-w"], widest)
    yield table("The widest sepals, with an added and a computed column", widest)

    ratios = df.map(lambda row: row["sepal-l"] / row["sepal-w"], iris)
    yield f"map: on average a sepal is {nl.mean(ratios):.2f} times as long as it is wide."
    lines: list[str] = []
    df.foreach(widest, lambda row: lines.append(f"{row['prize']} for {row['sepal-w']} cm"))
    yield f"foreach: {', '.join(lines)}."


def table(title: str, frame: pd.DataFrame) -> Figures:
    return Figures(
        title, df.header(frame), [nl.map(nl.word, row) for row in df.data(frame.round(3))]
    )


if __name__ == "__main__":
    print(*solve(), sep="\n\n")
