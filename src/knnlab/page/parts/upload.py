"""The dialog where a visitor gives a table, and chooses its columns."""

from collections.abc import Callable
from typing import Any

import solara
import traitlets
from ipyvuetify.extra import FileInput

from knnlab import limits
from knnlab.data.files import check_upload_size
from knnlab.data.preparation import SCALES
from knnlab.page.parts.fields import Button, Entry, check, choice, div, tag
from knnlab.page.state.screen import TableForm
from knnlab.page.state.uploads import Draft
from knnlab.page.state.visit import Visit

BY_TARGET = "judged by the target"


class FileWidget(FileInput):
    """Asks the browser for a file only once its size is known to be within the limit."""

    # Without its icon, which is a button, the label around it names the input itself.
    template = traitlets.Unicode(
        FileInput.template.default_value.replace("<v-file-input", '<v-file-input prepend-icon=""')
    ).tag(sync=True)
    chosen: Callable[[str, int], bool]
    arrived: Callable[[str, bytes], object]

    @traitlets.observe("file_info")
    def _fetch(self, _: object) -> None:
        self.content = bytearray()
        if not self.file_info:
            return
        name, size = self.file_info[0]["name"], self.file_info[0]["size"]
        if not self.chosen(name, size):
            self.clear()
        elif size:
            piece = {"file_index": 0, "offset": 0, "length": size, "id": self.version}
            self.send({"method": "read", "args": [piece]})
        else:
            self._deliver()

    def vue_upload(self, piece: dict[str, Any], buffers: list[bytes]) -> None:
        """The browser calls this with each piece of the file, in order."""
        if self.file_info and piece["offset"] == len(self.content) <= limits.MAX_UPLOAD_BYTES:
            self.content += buffers[0]
            if len(self.content) >= self.file_info[0]["size"]:
                self._deliver()

    def _deliver(self) -> None:
        content, self.content = bytes(self.content), bytearray()
        self.arrived(self.file_info[0]["name"], content)
        self.clear()  # so that the same file can be chosen again


@solara.component
def FileZone(visit: Visit) -> Any:
    picker = FileWidget.element(multiple=False, show_progress=False)

    def chosen(name: str, size: int) -> bool:
        visit.do(check_upload_size, name, size)
        return not visit.error

    def connect() -> None:
        widget: Any = solara.get_widget(picker)
        widget.chosen = chosen
        widget.arrived = lambda name, content: visit.do(visit.receive, name, content)

    solara.use_effect(connect, [visit])
    kinds = f"CSV, TSV, xlsx or Parquet, up to {limits.MAX_UPLOAD_BYTES / 1e6:.0f} MB"
    words = tag("strong", "", "Choose a file, or drop it here"), tag("span", "knn-note", kinds)
    return tag("label", "knn-zone", *words, picker)


@solara.component
def TableDialog(visit: Visit, form: TableForm, refusals: int) -> Any:
    return div(
        "knn-stack",
        FileZone(visit),
        _columns(visit, form, refusals) if form.names else None,
        div(
            "knn-row knn-actions",
            div("knn-note knn-spacer", "Loading discards your edits." if form.loses_edits else ""),
            Button("Cancel", lambda: visit.do(visit.close_dialogs)),
            Button("Add as queries", lambda: visit.do(visit.ask_draft)) if form.is_upload else None,
            Button(
                "Load",
                lambda: visit.do(visit.load_draft),
                "knn-button knn-primary",
                disabled=not form.names,
            ),
        ),
    )


def _columns(visit: Visit, form: TableForm, refusals: int) -> Any:
    now, sheet = form.columns, form.sheets[0] if len(form.sheets) > 1 else None

    def tell(request: Callable[..., None], *arguments: Any, **keywords: Any) -> None:
        if visit.draft:  # the dialog may have closed meanwhile
            visit.do(request, visit.draft, *arguments, **keywords)

    def several(option: str, default: str) -> Any:
        return choice(
            option,
            now.get(option, []),
            [name for name in form.names if name != now["target"]],
            lambda names: tell(Draft.choose, **{option: names}),
            multiple=True,
            placeholder=default,
        )

    def read_sheet(name: str) -> None:
        tell(Draft.read_again, False, name)

    def read_first_row(no_header: bool) -> None:
        tell(Draft.read_again, no_header, sheet)

    return div(
        "knn-stack",
        tag("h3", "", f"{form.name}: {form.rows:,} rows, {len(form.names):,} columns"),
        choice("sheet", sheet, sorted(form.sheets), read_sheet)
        if sheet and form.is_upload
        else None,
        div(
            "knn-row",
            choice("target", now["target"], form.names, lambda new: tell(Draft.choose, target=new)),
            choice(
                "task",
                now.get("task", BY_TARGET),
                [BY_TARGET, "classification", "regression"],
                lambda task: tell(Draft.choose, task=None if task == BY_TARGET else task),
            ),
            Entry(
                "positive class",
                str(now.get("positive", "")),
                lambda text: tell(Draft.choose, positive=text.strip()),
                refusals,
                placeholder="the last of two",
            ),
        ),
        choice("scale the numbers", form.scale, SCALES, lambda new: tell(Draft.set_scale, new)),
        several("features", "every other column but the identifiers"),
        several("categories", "columns of numbers that are codes, such as postcodes"),
        check("the first row is data", "no_header" in now, read_first_row)
        if form.is_upload
        else None,
        check(
            "every row is an example: hold none out as queries",
            form.all_examples,
            lambda wanted: tell(Draft.keep_all, wanted),
        ),
    )
