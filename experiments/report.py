"""Reports as HTML that needs no other file, and the report of a sweep."""

import base64
import io
import warnings
from dataclasses import dataclass
from typing import Any

import jinja2
import matplotlib
from matplotlib.figure import Figure

from knnlab.experiments import plots, summary
from knnlab.experiments.results import Sweep
from knnlab.experiments.summary import Figures

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("knnlab.experiments"), autoescape=True, trim_blocks=True
)


@dataclass(frozen=True)
class Section:
    """A heading, then a sentence, plots and tables, in that order."""

    title: str
    text: str = ""
    plots: tuple[Figure, ...] = ()
    tables: tuple[Figures, ...] = ()


def page(title: str, answer: str, notes: list[str], sections: list[Section]) -> str:
    """A report as HTML. It leads with the answer."""
    values: dict[str, Any] = {"title": title, "answer": answer, "notes": notes}
    return TEMPLATES.get_template("report.html").render(values, sections=sections, image=image)


def image(figure: Figure) -> str:
    """A plot as an address that holds the picture itself."""
    picture = io.BytesIO()
    # Words stay text, so the browser can draw letters that Matplotlib's font lacks.
    style = matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "knnlab"})
    with style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(picture, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(picture.getvalue()).decode()


def sweep_report(found: Sweep) -> str:
    bars = " The bars span one standard error each way." if len(found.scores) > 1 else ""
    elbow = f"A small k follows the noise, and a large one blurs the pattern.{bars}"
    sections = [Section("The elbow plot", elbow, (plots.elbow(found),))]
    metrics = (summary.best_metrics(found),)
    if found.classes:
        summed = "Rows are observed classes and columns predicted ones, summed over the resamples."
        best = plots.confusion(found.confusion_matrix(), found.classes)
        sections += [
            Section("The chosen setting", summed, (best,), metrics),
            Section("The matrix as k grows", "", (plots.confusion_by_k(found),)),
        ]
    else:
        sections.append(Section("The chosen setting", tables=metrics))
    tables = filter(None, [summary.scores_by_k(found), summary.wins(found)])
    sections.append(Section("Every setting", tables=tuple(tables)))
    notes = [summary.setting(found), *summary.remarks(found)]
    return page(f"k-NN on {found.dataset.name}", summary.verdict(found), notes, sections)
