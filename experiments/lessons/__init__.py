"""A course on k-NN in nine lessons: eight problems and an assignment.

Each lesson has one source, which the command and the page both show: `<name>.md` holds its words,
and `<name>.py` works it.
"""

from knnlab.experiments.lessons.lesson import LESSONS, Lesson, Part

__all__ = ["LESSONS", "Lesson", "Part"]
