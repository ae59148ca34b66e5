"""What there is to read: the Info page, and the source of the agents and the model."""

from functools import cache
from importlib import import_module
from importlib.resources import files
from inspect import getsource

from markdown_it import MarkdownIt
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import RegexLexer
from pygments.lexers import PythonLexer
from pygments.token import Comment, Keyword, Number, String, Text

SOURCES = {
    f"{name.replace('.', '/')}.py": f"knnlab.{name}"
    for name in (
        "agents.query",
        "agents.example",
        "model.knn_model",
        "model.reporters",
        "model.outcome",
        "model.sliders",
        "model.world",
        "agents.view",
        "agents.survey",
        "experiments.batch",
    )
}


class NetLogoLexer(RegexLexer):
    tokens = {
        "root": [
            (r";.*", Comment),
            (r'"[^"]*"', String),
            (r"(to|to-report|end|report|let|set|if|ifelse|foreach|repeat|while)(?=\s)", Keyword),
            (r"-?[\d.]+(?=[\s\])]|$)", Number),
            (r'[^\s;"\[\]()]+|[\s\S]', Text),
        ]
    }


def coloured(code: str, language: str = "python") -> str:
    formatter = HtmlFormatter(
        cssclass="knn-source", noclasses=True, nobackground=True, style="friendly"
    )
    lexer = NetLogoLexer() if language == "netlogo" else PythonLexer()
    return Markup(highlight(code, lexer, formatter))


def prose(markdown: str) -> str:
    return str(MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown))


@cache
def info() -> str:
    return prose((files("knnlab.page") / "static" / "info.md").read_text("utf-8"))


@cache
def source(name: str) -> str:
    return coloured(getsource(import_module(SOURCES[name])))
