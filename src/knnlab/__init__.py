"""See, learn and tune k-nearest neighbours."""

from importlib import import_module
from typing import Any

# Each name is imported when first used, so that `knnlab --help` doesn't wait for Mesa.
_HOMES = {
    "BlankModel": "knnlab.model",
    "Example": "knnlab.agents",
    "InputError": "knnlab.messages",
    "KNNClassifier": "knnlab.estimators",
    "KNNModel": "knnlab.model",
    "KNNRegressor": "knnlab.estimators",
    "Laboratory": "knnlab.page.parts.laboratory",
    "Query": "knnlab.agents",
    "batch": "knnlab.experiments.batch",
    "explain": "knnlab.experiments.worked",
    "fit": "knnlab.experiments.predict",
    "load": "knnlab.experiments.predict",
    "nearest": "knnlab.knn.search",
    "predict": "knnlab.experiments.predict",
    "reduce": "knnlab.experiments.reduce",
    "run_experiment": "knnlab.experiments.behaviorspace",
    "reopen": "knnlab.experiments.tuning.outcome",
    "sweep": "knnlab.experiments.sweep",
    "tune": "knnlab.experiments.tuning.tune",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'knnlab' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
