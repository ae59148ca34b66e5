"""What you can set on a model: NetLogo's sliders and choosers."""

from typing import Any, Generic, TypeVar

from knnlab.agents import Query
from knnlab.data.dataset import Dataset
from knnlab.knn.settings import check_k
from knnlab.messages import InputError

Value = TypeVar("Value")


class Slider:
    """One of the model's `settings`, under its own name: `model.kernel = "inv"`.

    A finished model runs again with it. One that is part of the way goes on from its tick.
    """

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, model: Any, owner: type) -> Any:
        return self if model is None else getattr(model.settings, self.name)

    def __set__(self, model: Any, value: Any) -> None:
        settings = model.settings.but(**{self.name: value})
        is_finished = model.ticks >= min(model.k, settings.k)
        if is_finished:
            check_k(settings.k, model.count_examples)
        model.settings = settings
        if is_finished:
            model.setup()
            model.run_model()
        else:
            model.go_to(model.ticks)


class Fixed(Generic[Value]):
    """An option that made the agents, so only a new model can have another value."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, model: Any, owner: type) -> Value:
        if model is None or self.name not in vars(model):
            raise AttributeError(f"{self.name} is an option of KNNModel(...), not an attribute.")
        return vars(model)[self.name]

    def __set__(self, model: Any, value: Value) -> None:
        option = "split_seed" if self.name == "seed" else self.name
        raise InputError(f"Another {self.name} takes a new model: KNNModel({option}=...).")


class Sliders:
    """The sliders of `KNNModel`."""

    k = Slider()
    distance = Slider()
    p = Slider()
    kernel = Slider()
    distance_ties = Slider()
    vote_ties = Slider()
    threshold = Slider()

    dataset = Fixed[Dataset]()
    query_type = Fixed[type[Query]]()
    target = Fixed[str]()
    features = Fixed[list[str]]()
    ignore = Fixed[list[str]]()
    task = Fixed[str]()
    positive = Fixed[object]()
    scale = Fixed[str]()
    recipe = Fixed[object]()
    weights = Fixed[dict[str, float]]()
    folds = Fixed[int]()
    holdout = Fixed[float]()
    split_seed = Fixed[int]()
    seed = Fixed[int]()
