"""How `knnlab predict` grows: the whole command's time and peak memory, at two sizes of table."""

import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL

import numpy as np
import pandas as pd
import psutil

from knnlab.knn.methods import warm_up

rng = np.random.default_rng(0)
TWENTY = rng.normal(size=(20, 10))


def distinct(rows: int) -> np.ndarray:
    return rng.normal(size=(rows, 10)).round(6)


def twenty_points(rows: int) -> np.ndarray:
    return TWENTY.round(6)[rng.integers(20, size=rows)]


def yes_or_no(rows: int) -> np.ndarray:
    return rng.choice(["yes", "no"], (rows, 8))


# The examples at the larger size, and the classes. There is a query for every ten examples.
CASES: list[tuple[Callable[[int], np.ndarray], int, int]] = [
    (distinct, 1_000_000, 3),
    (distinct, 200_000, 3),
    (twenty_points, 200_000, 3),
    (yes_or_no, 100_000, 3),
    (distinct, 100_000, 500),
]


def predict(folder: Path, draw: Callable[[int], np.ndarray], rows: int, classes: int) -> str:
    train, queries, out = (folder / f"{name}.csv" for name in ("train", "queries", "out"))
    labels = np.char.add("class ", rng.integers(classes, size=rows).astype(str))
    pd.DataFrame(draw(rows)).add_prefix("x").assign(label=labels).to_csv(train, index=False)
    pd.DataFrame(draw(rows // 10)).add_prefix("x").to_csv(queries, index=False)
    command = [sys.executable, "-m", "knnlab", "predict", train, queries, "-o", out, "--force"]
    began, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stderr=DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.005)
    seconds = time.perf_counter() - began
    assert process.returncode == 0 and len(pd.read_csv(out)) == rows // 10
    return f"{rows:>11,} rows {seconds:5.1f} s {peak / 1e6:5.0f} MB"


if __name__ == "__main__":
    warm_up()  # fills the cache of compiled code
    with tempfile.TemporaryDirectory() as folder:
        for draw, rows, classes in CASES:
            sizes = [predict(Path(folder), draw, size, classes) for size in (rows // 10, rows)]
            print(f"{draw.__name__:<14}{classes:4} classes", *sizes, flush=True)
