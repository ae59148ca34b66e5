"""One lesson: its words, its Python, and the solution that running that Python gives."""

import inspect
import re
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module, resources
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeAlias

from knnlab.messages import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from knnlab.experiments.summary import Figures
    from knnlab.model import KNNModel

# A piece of a solution: a paragraph of plain text, a table or a plot.
Part: TypeAlias = "str | Figures | Figure"


@dataclass(frozen=True)
class Lesson:
    """`problem`, `mistakes` and `things_to_try` are Markdown. `netlogo` and `python` are code.

    Only `title`, `problem`, `things_to_try` and `world(queries=False)` give no answer away.
    """

    name: str

    @property
    def title(self) -> str:
        return self._sections["title"]

    @property
    def problem(self) -> str:
        return self._sections["Problem"]

    @property
    def netlogo(self) -> str:
        return self._sections["NetLogo"].removeprefix("```netlogo").removesuffix("```").strip()

    @property
    def mistakes(self) -> str:
        return self._sections["Common mistakes"]

    @property
    def things_to_try(self) -> str:
        return self._sections["Things to try"]

    @property
    def python(self) -> str:
        """The source that `solution` runs, as one script.

        Lesson 3's task is to write `textbook`, so that file takes the place of its import.
        """
        source = inspect.getsource(self._module)
        if self.name != "3":
            return source
        textbook = inspect.getsource(import_module("knnlab.netlogo.textbook"))
        return textbook + "\n\n" + re.sub(r"(?m)^from knnlab.netlogo.textbook .*\n", "", source)

    def solution(self, **tables: Any) -> list[Part]:
        """Work the lesson. `tables` are a student's own files, where the lesson takes any."""
        takes = inspect.signature(self._module.solve).parameters
        if unknown := set(tables) - set(takes):
            raise InputError(f"{self.title} doesn't use a {min(unknown)} table. Leave it out.")
        return list(self._module.solve(**tables))

    @property
    def splits_a_table(self) -> bool:
        """Whether its world is a random split of a bundled table, and not points of its own."""
        return self.name in ("7", "8")

    def world(self, queries: bool = True) -> "KNNModel":
        """A new model of the lesson's examples, queries and settings, at tick 0."""
        model = self._module.world()
        if not queries:
            for query in reversed(list(model.queries)):  # Mesa removes the newest fastest
                query.remove()
        return model

    @property
    def _stem(self) -> str:
        return f"problem{self.name}" if self.name.isdigit() else self.name

    @property
    def _module(self) -> ModuleType:
        return import_module(f"{__package__}.{self._stem}")

    @cached_property
    def _sections(self) -> dict[str, str]:
        text = (resources.files(__package__) / f"{self._stem}.md").read_text(encoding="utf-8")
        title, *rest = (piece.strip() for piece in re.split(r"(?m)^## (.+)$", text))
        return {"title": title.removeprefix("# "), **dict(zip(rest[::2], rest[1::2], strict=True))}


LESSONS = {name: Lesson(name) for name in [*"12345678", "assignment"]}
