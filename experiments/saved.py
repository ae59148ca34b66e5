"""`model.knn`: a zip archive of plain data, so that opening it can't run code.

`model.json` has the format's version, the settings, the recipe, the columns and the classes.
`rows.bin` has the training rows, one after another, as little-endian float64.

The preparation isn't stored. It is learned again from the same rows, which gives the same result.
"""

import io
import json
import os
import zipfile
import zlib
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from knnlab import limits
from knnlab.arrays import Floats, Ints
from knnlab.data.dataset import Dataset
from knnlab.data.levels import levels_of, places_among
from knnlab.data.preparation import Preparer
from knnlab.data.problem import Prepared
from knnlab.data.queries import Schema
from knnlab.data.recipes import Recipe, TransformerRecipe
from knnlab.data.resampling import Split
from knnlab.data.sources import bundled_as
from knnlab.knn.settings import Settings, check_k
from knnlab.knn.votes import check_threshold
from knnlab.messages import InputError, reading

VERSION = 1
USUAL_NAME = "model.knn"
DESCRIPTION, ROWS = "model.json", "rows.bin"
# What json, zipfile, NumPy and pandas raise when a file isn't what its description says.
DAMAGE = (
    *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RuntimeError),
    *(EOFError, OSError, zipfile.BadZipFile, zlib.error),
)


def is_model(data: object) -> bool:
    return isinstance(data, str | os.PathLike) and Path(data).suffix.lower() == ".knn"


def model_in(data: Any) -> Any:
    """The folder that `tune` wrote stands for its model. Anything else stands for itself."""
    if isinstance(data, str | os.PathLike) and not bundled_as(data):
        inside = Path(data, USUAL_NAME)
        return inside if os.path.lexists(inside) else data
    return data


def can_save(preparer: Preparer) -> bool:
    return not isinstance(preparer.recipe, TransformerRecipe)


def model_bytes(prepared: Prepared, settings: Settings) -> bytes:
    """The file's content. It holds the training rows and nothing of the others."""
    preparer, dataset = prepared.preparer, prepared.dataset.take(prepared.fitted_on)
    if not can_save(preparer):
        raise InputError(
            "A transformer is code, and a saved model holds none. Write the recipe as steps, "
            "or use KNNClassifier or KNNRegressor in a Pipeline."
        )
    schema = Schema.of(dataset)
    levels = {
        name: [level for level in levels_of(dataset.features[name].array) if level is not None]
        for name in schema.categories
    }
    description = {
        "version": VERSION,
        "name": dataset.name,
        "settings": asdict(settings),
        "scale": preparer.scale,
        "recipe": preparer.recipe and preparer.recipe.as_dict(),
        "weights": preparer.weights and dict(preparer.weights),
        "schema": asdict(schema),
        "levels": levels,
        "classes": None if dataset.classes is None else dataset.classes.tolist(),
        "positive": dataset.positive,
    }
    rows = _rows(dataset, levels, np.isin(prepared.fitted_on, prepared.split.train))
    members = {DESCRIPTION: json.dumps(description, indent=1, default=float).encode()}
    members[ROWS] = rows.astype("<f8").tobytes()
    _check_sizes({name: len(content) for name, content in members.items()}, "The model")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():  # with no date, so equal models are equal files
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return packed.getvalue()


def _rows(dataset: Dataset, levels: dict[str, list[str]], is_example: Any) -> Floats:
    """Each row's features, its label, its number in the table, and 1 if it votes.

    A level or a class is its place in the description's list. A gap is NaN, or -1 for a level.
    """
    features = [
        places_among(column.array, levels[name]) if name in levels else column.to_numpy()
        for name, column in dataset.features.items()
    ]
    return np.column_stack([*features, dataset.codes, dataset.rows, is_example])


def read_model(path: str | os.PathLike[str]) -> tuple[Prepared, Settings]:
    with reading(path):
        file = Path(path).expanduser().open("rb")  # noqa: SIM115
    try:
        with file, zipfile.ZipFile(file) as archive:
            _check_sizes({at.filename: at.file_size for at in archive.infolist()}, "It")
            description = json.loads(_member(archive, DESCRIPTION))
            if description["version"] > VERSION:
                raise InputError(
                    f"It is a newer kind of model than version {VERSION}, which this knnlab "
                    "reads. Upgrade knnlab."
                )
            _require(description["version"] == VERSION)
            return _restored(description, np.frombuffer(_member(archive, ROWS), "<f8"))
    except InputError as error:
        raise InputError(f"Can't open the model {path}. {error}") from None
    except DAMAGE as error:
        raise InputError(
            f"{path} is damaged, or isn't a knnlab model. Copy it again, or save it again."
        ) from error


def _check_sizes(sizes: dict[str, int], subject: str) -> None:
    most, described = limits.MAX_MODEL_BYTES, limits.MAX_MODEL_DESCRIPTION_BYTES
    if sum(sizes.values()) > most or sizes.get(DESCRIPTION, 0) > described:
        raise InputError(
            f"{subject} unpacks to more than the limit of {most / 1e6:,.0f} MB, or of "
            f"{described / 1e6:,.0f} MB for its names and levels. Use fewer rows or columns."
        )


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    # Only for these two does zipfile stop at the declared size without unpacking the rest.
    _require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
    with archive.open(member) as file:
        return file.read(member.file_size)


def _restored(saved: dict[str, Any], values: Floats) -> tuple[Prepared, Settings]:
    schema, settings = Schema.from_dict(saved["schema"]), Settings(**saved["settings"])
    *columns, codes, numbers, is_example = values.reshape(-1, len(schema.features) + 3).T
    _require(is_example.any() and np.isfinite(codes).all() and not np.isinf(values).any())
    features: dict[str, Any] = dict(zip(schema.features, columns, strict=True))
    for name in schema.categories:
        levels = saved["levels"][name]
        _require(isinstance(levels, list) and all(isinstance(level, str) for level in levels))
        features[name] = pd.Categorical.from_codes(_whole(features[name], least=-1), levels)
    classes = _classes(saved["classes"])
    _require(saved["positive"] in (None, 0, 1) and isinstance(saved["name"], str))
    dataset = Dataset(
        name=saved["name"],
        features=pd.DataFrame(features),
        target=schema.target,
        labels=codes.copy() if classes is None else classes[_whole(codes, least=0)],
        classes=classes,
        positive=None if saved["positive"] is None else int(saved["positive"]),
        rows=_whole(numbers, least=1),
        readings=schema.features,
        by_position=schema.by_position,
    )
    examples = np.flatnonzero(is_example)
    check_k(settings.k, len(examples))
    check_threshold(settings, dataset.class_count)
    recipe = None if saved["recipe"] is None else Recipe.from_dict(saved["recipe"])
    prepared = Prepared.of(dataset, Preparer(saved["scale"], recipe, saved["weights"]))
    split = Split(examples, prepared.split.test)
    return replace(prepared, split=split, examples=prepared.examples[examples]), settings


def _classes(saved: Any) -> np.ndarray | None:
    if saved is None:
        return None
    (kind,) = set(map(type, saved))
    _require(isinstance(saved, list) and kind in (str, int, float, bool))
    _require(2 <= len(set(saved)) == len(saved) <= limits.MAX_CLASSES)
    return np.array(saved, dtype=object if kind is str else None)


def _whole(values: Floats, least: int) -> Ints:
    _require(((values >= least) & (values < 2**53) & (values == np.round(values))).all())
    return values.astype(np.intp)


def _require(sound: Any) -> None:
    if not sound:
        raise ValueError("The file doesn't agree with its description.")
