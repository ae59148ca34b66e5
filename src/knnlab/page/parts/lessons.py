"""The Lessons tab."""

from collections.abc import Callable
from typing import Any

import solara

from knnlab.experiments.lessons import LESSONS
from knnlab.page.parts.fields import Button, div, html, tag
from knnlab.page.state.course import LessonPage
from knnlab.page.state.visit import Visit

WITHHELD = "Your teacher has withheld the solutions."


@solara.component
def Lessons(visit: Visit, page: LessonPage, on_loaded: Callable[[], object]) -> Any:
    course = visit.course

    def entry(name: str) -> Any:
        title, is_open = LESSONS[name].title, name == page.name
        return Button(title, lambda: visit.do(course.turn_to, name), "knn-entry", pressed=is_open)

    def load() -> None:
        visit.do(visit.load_lesson)
        on_loaded()

    def answer(title: str, text: str) -> Any:
        state = str(bool(text)).lower()
        toggle = Button(
            title, lambda: visit.do(course.toggle, title), "knn-unfold", aria_expanded=state
        )
        return div("knn-answer", toggle, html("knn-prose", text) if text else None)

    lesson = div(
        "knn-card knn-scroll knn-lesson",
        div(
            "knn-heading",
            tag("h2", "", LESSONS[page.name].title),
            Button("Load into the world", load, "knn-button knn-primary"),
        ),
        div(
            "knn-task",
            html("knn-prose", page.problem),
            tag("aside", "", tag("h3", "", "Things to try"), html("knn-prose", page.things_to_try)),
        ),
        *(answer(title, text) for title, text in page.answers.items()),
        None if page.answers else tag("p", "knn-answer knn-note", WITHHELD),
    )
    return div("knn-two", div("knn-side knn-list", *map(entry, LESSONS)), lesson.key(page.name))
