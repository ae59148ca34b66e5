"""Copy as Python: a script that makes the result on the screen."""

from dataclasses import asdict

from knnlab.data.cells import listing
from knnlab.data.table import Table
from knnlab.knn.settings import Settings
from knnlab.model import KNNModel
from knnlab.page.state.bench import Bench
from knnlab.page.state.edits import Add, Ask
from knnlab.page.state.scoreboard import has_no_truths
from knnlab.page.state.sources import TableWorld


def script(bench: Bench) -> str:
    """Python that builds the model on the screen, and prints its result."""
    model = bench.model
    run = "model.run_model()" if model.ticks == model.k else f"model.go_to({model.ticks})"
    return "\n".join(
        [*_needs(bench), "import knnlab", "", *_building(bench), run, "", *_printing(model), ""]
    )


def _needs(bench: Bench) -> list[str]:
    source, edits = bench.source, bench.edits
    tables = [source.data] if isinstance(source, TableWorld) else []
    tables += [one.table for one in [source.asked, *edits] if isinstance(one, Ask)]
    names = [table.name for table in tables if isinstance(table, Table)]
    return [f"# Run this beside {listing(names)}, from you or from your teacher."] if names else []


def _building(bench: Bench) -> list[str]:
    source, usual = bench.source, asdict(Settings())
    settings = {name: value for name, value in asdict(bench.settings).items() if value is not None}
    asked = source.asked
    if isinstance(source, TableWorld) and not bench.edits:
        own = {
            name: value for name, value in settings.items() if name == "k" or value != usual[name]
        }
        adding = [f"model.add_queries({asked.table.name!r})"] if asked else []
        return [source.call(own | bench.options), *adding]
    lines = [source.call(bench.options) if isinstance(source, TableWorld) else source.code]
    if bench.edits:
        only_added = all(isinstance(edit, Add) for edit in bench.edits)
        first = (
            "" if only_added else f"agent.{bench.roll.keyed_by}: agent for agent in model.agents"
        )
        lines += ["", "# Your edits", f"agents = {{{first}}}"]
        lines += asked.code() if asked else []
        lines += [line for edit in bench.edits for line in edit.code()]
    return [*lines, "", *(f"model.{name} = {value!r}" for name, value in settings.items())]


def _printing(model: KNNModel) -> list[str]:
    shown = ("classes", "confusion_matrix", "accuracy") if model.known_classes else ("rmse",)
    lines = [] if has_no_truths(model) else [f"print(model.{name})" for name in shown]
    if any(query.truth is None for query in model.queries):
        lines += [
            "unscored = [query for query in model.queries if query.truth is None]",
            "for number, query in enumerate(unscored, 1):",
            '    print(f"query {number}:", query.label, "(ambiguous)" if query.ambiguous else "")',
        ]
    return lines
