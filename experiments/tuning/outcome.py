"""What `tune` found: plain frames and a summary, which a folder can hold and give back."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from knnlab.data.writing import FORMULA, Place, check_folder, csv_text, write_folder
from knnlab.experiments import saved
from knnlab.experiments.predict import Predictor, load
from knnlab.experiments.selection import standing
from knnlab.knn.settings import Settings
from knnlab.messages import InputError, check_choice, notify, whole_number

VERSION = 1
FRAMES = (
    *("results", "by_resample", "confusion", "cv_predictions", "test_predictions"),
    *("importance", "weights", "curves"),
)
MODEL = saved.USUAL_NAME
FILES = ("report.html", "summary.json", MODEL, *(f"{name}.csv" for name in FRAMES))
SCORES = ("test", "baseline", "cv", "cv_std_err")
DTYPES = {"i": "int64", "u": "uint64", "f": "float64", "b": "bool"}  # any other column is text


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """A tested model, and how it was chosen. A frame that doesn't apply has no rows.

    Attributes:
        summary: What `summary.json` holds.
        model: The selected setting, refitted on all of the training rows.
        results: Each setting's mean and standard error for each metric. `by_resample` has each
            fold's value, and `confusion` each setting's matrix.
        cv_predictions: The selected setting's answer for each training row, while it was held out.
        curves: For two classes, the ROC and precision-recall curves of the cv and the test rows.
    """

    summary: dict[str, Any]
    model: Predictor | None
    results: pd.DataFrame
    by_resample: pd.DataFrame
    confusion: pd.DataFrame
    cv_predictions: pd.DataFrame
    test_predictions: pd.DataFrame
    importance: pd.DataFrame
    weights: pd.DataFrame
    curves: pd.DataFrame

    def __repr__(self) -> str:
        return f"<Tuning of {self.summary['data']}: k = {self.best.k}. See .best, .test and .top()>"

    @property
    def best(self) -> Settings:
        return Settings(**self.summary["best"])

    @property
    def test(self) -> dict[str, float]:
        """Each metric on the test rows."""
        return self.summary["test"]

    @property
    def baseline(self) -> dict[str, float]:
        """The same for a guess with no skill: the training rows' mean, or their commonest class."""
        return self.summary["baseline"]

    @property
    def resamples(self) -> int:
        return int(self.by_resample["resample"].max())

    def top(self, n: int = 10, metric: str | None = None) -> pd.DataFrame:
        """The rows of `results` for the n best settings. Of equals, the larger k comes first."""
        metric = metric or self.summary["metric"]
        check_choice("metric", metric, self.test)
        rows = self.results[self.results["metric"] == metric]
        merits = standing(rows["mean"].to_numpy(), rows["n"].to_numpy(), metric).round(12)
        order = np.lexsort((-rows["k"].to_numpy(), -merits))[: whole_number("n", n, least=1)]
        return rows.iloc[order].reset_index(drop=True)

    def report(self) -> str:
        """The report, as HTML that needs no other file."""
        from knnlab.experiments.tuning.report import tuning_report  # Matplotlib is slow to import

        return tuning_report(self)

    def save(self, folder: Place, force: bool = False) -> None:
        """Write all of the files, or none. `knnlab.reopen` reads them back."""
        check_folder(folder, FILES, force=force)
        frames = {name: getattr(self, name) for name in FRAMES}
        files: dict[str, str | bytes] = {f"{name}.csv": csv_text(frames[name]) for name in FRAMES}
        if self.model and saved.can_save(self.model.prepared.preparer):
            files[MODEL] = saved.model_bytes(self.model.prepared, self.model.settings)
        else:
            notify(f"There is no {MODEL}: a transformer is code, and a saved model holds none.")
        summary = {"version": VERSION, **self.summary, "model": MODEL in files}
        summary["columns"] = {name: _dtypes(frames[name]) for name in FRAMES}
        files["summary.json"] = json.dumps(_plain(summary), indent=1, ensure_ascii=False) + "\n"
        write_folder(folder, files | {"report.html": self.report()})
        if MODEL not in files:  # an earlier run's model would pass for this one's
            Path(folder, MODEL).unlink(missing_ok=True)


def _dtypes(frame: pd.DataFrame) -> dict[str, str]:
    """A CSV doesn't say that 007 is text, so the summary does."""
    return {
        name: "str"
        if column.hasnans and column.dtype.kind != "f"
        else DTYPES.get(column.dtype.kind, "str")
        for name, column in frame.items()
    }


def _plain(value: Any) -> Any:
    """JSON has no NaN or infinity. So an undefined score is null, and an infinite p is "inf"."""
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, float | np.floating):
        return None if math.isnan(value) else str(value) if math.isinf(value) else float(value)
    return value


def reopen(folder: Place) -> Tuning:
    """The results that `tune` wrote to a folder, with nothing run again."""
    try:
        summary = json.loads(Path(folder, "summary.json").read_bytes())
        if summary.pop("version") > VERSION:
            raise InputError(f"{folder} was written by a newer knnlab. Upgrade knnlab.")
        columns, has_model = summary.pop("columns"), summary.pop("model")
        frames = {name: _frame(Path(folder, f"{name}.csv"), columns[name]) for name in FRAMES}
        for name in SCORES:
            summary[name] = {
                at: float("nan" if by is None else by) for at, by in summary[name].items()
            }
        summary["best"]["p"] = summary["best"]["p"] and float(summary["best"]["p"])
        return Tuning(summary, load(Path(folder, MODEL)) if has_model else None, **frames)
    except InputError:
        raise
    except saved.DAMAGE as error:
        raise InputError(
            f"{folder} doesn't hold the results of knnlab tune as they were written ({error}). "
            "Name the folder that --out named."
        ) from error


def _frame(path: Path, dtypes: dict[str, str]) -> pd.DataFrame:
    frame = pd.read_csv(
        path,
        header=0,
        names=list(dtypes),
        # Before pandas 3.1, its own reading of a number can lose the last digit.
        dtype={name: "str" if kind == "float64" else kind for name, kind in dtypes.items()},
        keep_default_na=False,
        na_values=[""],
    ).astype(dtypes)
    for name in (name for name in dtypes if dtypes[name] == "str"):
        defused = frame[name].str.fullmatch(f"(?s)'(?:{FORMULA})")
        frame[name] = frame[name].mask(defused, frame[name].str[1:])
    return frame
