"""The Lessons tab. What gives an answer away is made only when it is asked for, and allowed."""

from dataclasses import dataclass, replace
from functools import cache, partial

from knnlab.experiments.lessons import LESSONS, Part
from knnlab.experiments.summary import Figures
from knnlab.messages import InputError, check_choice, notices_to, notify, unheard
from knnlab.page.state.markup import PLOTTING, render
from knnlab.page.state.sources import FIRST_OPTIONS, ReadyWorld, Source, TableWorld
from knnlab.page.state.texts import coloured, prose

ANSWERS = ("Worked solution", "NetLogo and Python", "Common mistakes")


@dataclass(frozen=True)
class LessonPage:
    """`answers` has the HTML of each of `ANSWERS`, which is empty while it is folded."""

    name: str
    problem: str
    things_to_try: str
    answers: dict[str, str]


class Course:
    """Which lesson a visitor is reading, and what they have unfolded."""

    def __init__(self, solutions: bool) -> None:
        self.solutions = solutions
        self.turn_to(next(iter(LESSONS)))

    def turn_to(self, name: str) -> None:
        check_choice("The lesson", name, LESSONS)
        lesson, answers = LESSONS[name], dict.fromkeys(ANSWERS if self.solutions else (), "")
        self.page = LessonPage(name, prose(lesson.problem), prose(lesson.things_to_try), answers)

    def toggle(self, answer: str) -> None:
        if answer not in self.page.answers:
            raise InputError("The solutions are withheld on this server.")
        with PLOTTING:  # so that a class that asks at once has it worked only once
            text = "" if self.page.answers[answer] else _answer(self.page.name, answer)
        self.page = replace(self.page, answers=self.page.answers | {answer: text})

    def world(self) -> Source:
        """A lesson on a bundled table stays a table, so that its scale and seed can be changed."""
        lesson = LESSONS[self.page.name]
        title = f"lesson {lesson.name}" if lesson.name.isdigit() else lesson.name
        if lesson.splits_a_table:
            model = lesson.world()
            dataset = model.dataset
            table = TableWorld.of(dataset.name, {"features": dataset.features.columns.tolist()})
            return replace(
                table,
                title=title,
                settings=model.settings,
                options=FIRST_OPTIONS,
                lesson=lesson.name,
            )
        imports = "from knnlab.experiments.lessons import LESSONS"
        arguments = "" if self.solutions else "queries=False"
        code = f"{imports}\n\nmodel = LESSONS[{lesson.name!r}].world({arguments})"
        if not self.solutions:
            notify("The solutions are withheld, so the world has only the examples. Add queries.")
        make = partial(lesson.world, queries=self.solutions)
        return ReadyWorld(title, make, code, lesson=lesson.name)


@cache
def reminder(name: str) -> str:
    """A lesson's tasks, to show beside its world."""
    lesson = LESSONS[name]
    return prose(f"## Things to try\n{lesson.things_to_try}\n## {lesson.title}\n{lesson.problem}")


@cache
def _answer(name: str, answer: str) -> str:
    lesson = LESSONS[name]
    if answer == "Common mistakes":
        return prose(lesson.mistakes)
    if answer == "NetLogo and Python":
        netlogo, python = coloured(lesson.netlogo, "netlogo"), coloured(lesson.python)
        return render("listings.html", netlogo=netlogo, python=python)
    with notices_to(unheard):
        return "".join(map(_shown, lesson.solution()))


def _shown(part: Part) -> str:
    if isinstance(part, str):
        return render("part.html", text=part)
    if isinstance(part, Figures):
        return render("part.html", figures=part)
    from knnlab.experiments.report import image  # Matplotlib is slow to import

    return render("part.html", picture=image(part))
