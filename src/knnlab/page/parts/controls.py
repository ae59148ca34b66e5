"""The left of the Interface tab: the buttons, the sliders and the choosers."""

from typing import Any

import solara

from knnlab.data.preparation import SCALES
from knnlab.knn.prototypes import METHODS
from knnlab.knn.settings import DISTANCE_TIES, DISTANCES, KERNELS, VOTE_TIES
from knnlab.options import Options
from knnlab.page.parts.fields import Button, Entry, check, choice, div, download, fold, slider, tag
from knnlab.page.state import files
from knnlab.page.state.screen import Controls, Screen
from knnlab.page.state.typed import typed_number, typed_share, typed_whole
from knnlab.page.state.visit import Visit


def controls(visit: Visit, screen: Screen) -> Any:
    now = screen.controls
    return div(
        "knn-side knn-stack",
        Data(visit, now.dataset, now.menu, screen.refusals),
        Run(visit, now.playing == "go", now.speed),
        div("knn-ticks", f"ticks: {screen.ticks}", role="status"),
        Reach(visit, now.settings.k, now.most_k, screen.refusals),
        Vote(visit, now.without_k(), screen.refusals),
        Prototypes(visit, now.playing == "prototypes") if now.has_classes else None,
        Downloads(visit),
    )


@solara.component
def Data(visit: Visit, dataset: str, menu: list[str], refusals: int) -> Any:
    return div(
        "knn-stack",
        choice("dataset", dataset, menu, lambda title: visit.do(visit.choose, title)),
        Button("Upload, or choose columns…", lambda: visit.do(visit.start_draft)),
    )


@solara.component
def Run(visit: Visit, going: bool, speed: int) -> Any:
    return div(
        "knn-stack",
        div(
            "knn-row",
            Button("setup", lambda: visit.do(visit.setup), "knn-netlogo"),
            Button("go once", lambda: visit.do(visit.go_once), "knn-netlogo"),
            Button("go", lambda: visit.do(visit.go), "knn-netlogo", pressed=going),
        ),
        slider("speed", speed, (0, 10, 1), lambda new: visit.do(visit.player.set_speed, new)),
    )


@solara.component
def Reach(visit: Visit, k: int, most_k: int, refusals: int) -> Any:
    def typed(text: str) -> None:
        visit.do(lambda: visit.bench.adjust(k=typed_whole("k", text)))

    return div(
        "knn-row knn-k",
        slider("k", k, (1, most_k, 1), lambda new: visit.do(visit.bench.adjust, k=new)),
        Entry("k =", str(k), typed, refusals),
    )


@solara.component
def Vote(visit: Visit, now: Controls, refusals: int) -> Any:
    settings, bench = now.settings, visit.bench

    def setting(name: str, items: tuple[str, ...]) -> Any:
        def chosen(value: str) -> None:
            visit.do(bench.adjust, **{name: value})

        return choice(name.replace("_", " "), getattr(settings, name), items, chosen)

    def typed_p(text: str) -> None:
        visit.do(lambda: bench.adjust(p=typed_number("p", text)))

    power = None if settings.p is None else Entry("p", f"{settings.p:g}", typed_p, refusals)
    scale, *split = _table_options(visit, now.options, refusals) if now.options else [None]
    return div(
        "knn-stack",
        div("knn-row knn-k", setting("distance", DISTANCES), power),
        setting("kernel", KERNELS),
        scale,
        fold(
            "Ties and split" if split else "Ties",
            div(
                "knn-row", setting("distance_ties", DISTANCE_TIES), setting("vote_ties", VOTE_TIES)
            ),
            *split,
        ),
    )


def _table_options(visit: Visit, options: Options, refusals: int) -> list[Any]:
    rebuild = visit.bench.rebuild

    def set_share(text: str) -> None:
        rebuild(holdout=typed_share("The test share", text))

    def set_seed(text: str) -> None:
        rebuild(split_seed=typed_whole("The seed", text))

    share, seed = f"{options['holdout']:.3g}", str(options["split_seed"])
    return [
        choice("scale", options["scale"], SCALES, lambda new: visit.do(rebuild, scale=new)),
        div(
            "knn-row",
            Entry("test share", share, lambda text: visit.do(set_share, text), refusals),
            Entry("seed", seed, lambda text: visit.do(set_seed, text), refusals),
        ),
    ]


@solara.component
def Prototypes(visit: Visit, playing: bool) -> Any:
    method, set_method = solara.use_state("hart")
    shuffle, set_shuffle = solara.use_state(False)
    return fold(
        "Prototypes",
        tag("p", "knn-note", "Keep only the examples that matter. Undo brings the rest back."),
        choice("method", method, list(METHODS), set_method),
        check("shuffle the rows first", shuffle, set_shuffle),
        div(
            "knn-row",
            Button("step", lambda: visit.do(visit.step_prototypes, method, shuffle), "knn-netlogo"),
            Button(
                "watch",
                lambda: visit.do(visit.play_prototypes, method, shuffle),
                "knn-netlogo",
                pressed=playing,
            ),
        ),
    )


@solara.component
def Downloads(visit: Visit) -> Any:
    def table(name: str, make: Any) -> Any:
        file = f"{name}.csv"
        return download(file, lambda: visit.do(visit.give, file, lambda: make(visit.bench)))

    return div(
        "knn-stack knn-last",
        div(
            "knn-row",
            table("predictions", files.predictions_csv),
            table("examples", files.examples_csv),
        ),
        Button("Copy as Python", lambda: visit.do(visit.copy_script)),
    )
