"""What there is to read: the Info page, and the source of the agents and the model."""

from functools import cache
from importlib import import_module
from importlib.resources import files
from inspect import getsource

from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

SOURCES = {
    f"{name.replace('.', '/')}.py": f"knnlab.{name}"
    for name in (
        "agents.query",
        "agents.example",
        "model.knn_model",
        "model.reporters",
        "model.world",
        "agents.view",
        "agents.survey",
        "experiments.batch",
    )
}


def coloured(code: str, language: str = "python") -> str:
    formatter = HtmlFormatter(noclasses=True, nobackground=True, style="friendly")
    return str(highlight(code, get_lexer_by_name(language), formatter))


def prose(markdown: str) -> str:
    return str(MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown))


@cache
def info() -> str:
    return prose((files("knnlab.page") / "static" / "info.md").read_text("utf-8"))


@cache
def source(name: str) -> str:
    return coloured(getsource(import_module(SOURCES[name])))
