"""What you can set on a model: NetLogo's sliders and choosers."""

from typing import Any

from knnlab.messages import InputError


class Slider:
    """One of the model's `settings`, under its own name. `model.kernel = "inv"` applies at once."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, model: Any, owner: type) -> Any:
        return self if model is None else getattr(model.settings, self.name)

    def __set__(self, model: Any, value: Any) -> None:
        model.settings = model.settings.but(**{self.name: value})
        model.go_to(min(model.ticks, model.k, model.count_examples))


class Fixed(Slider):
    """An option that placed the agents, so only a new model can have another value."""

    def __get__(self, model: Any, owner: type) -> Any:
        raise AttributeError(f"{self.name} is an option of KNNModel(...), not an attribute.")

    def __set__(self, model: Any, value: Any) -> None:
        raise InputError(f"That takes a new model: KNNModel(..., {self.name}={value!r}).")


class Sliders:
    """The sliders of `KNNModel`."""

    k = Slider()
    distance = Slider()
    p = Slider()
    kernel = Slider()
    distance_ties = Slider()
    vote_ties = Slider()
    threshold = Slider()

    scale = Fixed()
    holdout = Fixed()
    split_seed = Fixed()
