"""One visitor's laboratory. Every request goes through `Visit.do`."""

import logging
from collections.abc import Callable
from dataclasses import replace
from threading import RLock
from typing import Any

from knnlab.data.catalogue import BUNDLED
from knnlab.knn.settings import Settings
from knnlab.messages import NO_MEMORY, InputError, check_choice, notices_to, notify, unheard
from knnlab.page.state.bench import Bench
from knnlab.page.state.camera import Camera
from knnlab.page.state.course import Course
from knnlab.page.state.edits import Edit
from knnlab.page.state.hand import Hand
from knnlab.page.state.player import Player
from knnlab.page.state.replay import Replay
from knnlab.page.state.scene import Painter, Scene
from knnlab.page.state.screen import Screen, Screens
from knnlab.page.state.script import script
from knnlab.page.state.sources import EMPTY, FIRST_OPTIONS, Offer, Source, TableWorld
from knnlab.page.state.sweeper import Sweeper
from knnlab.page.state.uploads import Draft
from knnlab.page.state.wording import in_page_words

FAULT = "That didn't work, through a fault in knnlab. The server's terminal has the details."


class Visit:
    """Holds the parts together, and tells the page what to show after each request.

    Attributes:
        worlds: What the dataset menu offers beside the bundled names.
        panel: The one that is open under the matrix. Empty for the first.
        uploaded: The title of the upload among them.
        refusals: How many requests have failed. A control that sees it rise takes its value again.
    """

    scene: Scene
    screen: Screen

    def __init__(self, offer: Offer) -> None:
        self.offer, self.error, self.refusals = offer, "", 0
        self.notices: list[str] = []
        with notices_to(self._hear):
            self.bench = Bench(offer.first)
        if offer.first.asked:
            self.notices.clear()  # they were for the teacher, who had them in the terminal
        self._withhold_answers()
        self.camera = Camera(self.bench)
        self.hand = Hand(self.bench, self.camera)
        self.sweeper = Sweeper(self.bench, self.carry_on)
        self.worlds: dict[str, Source] = {offer.first.title: offer.first, EMPTY.title: EMPTY}
        self.player = Player(self.carry_on)
        self.course = Course(offer.solutions)
        self.panel, self.script, self.uploaded = "", "", ""
        self.replay: Replay | None = None
        self.draft: Draft | None = None
        self.on_scene: Callable[[Scene], object] = unheard
        self.on_screen: Callable[[Screen], object] = unheard
        self.on_gift: Callable[[dict[str, str]], object] = unheard
        self._left: dict[str, tuple[Source, list[Edit]]] = {}
        self._lock = RLock()
        self._painter, self._screens = Painter(self.camera, self.hand), Screens()
        self._show()

    def do(self, request: Callable[..., object], *arguments: Any, **keywords: Any) -> None:
        """Carry out a request of the visitor's. What it has to say replaces the last message."""

        def afresh() -> None:
            self.error, self.notices[:] = "", []
            chosen = self.hand.chosen
            request(*arguments, **keywords)
            if self.hand.chosen != chosen:
                self.panel = "" if self.hand.chosen is None else "inspector"

        self.carry_on(afresh)

    def carry_on(self, request: Callable[[], object]) -> None:
        """The same, but the last message stays: for work that goes on by itself."""
        with self._lock, notices_to(self._hear):
            self._guarded(request)
            if not self._guarded(self._show):
                self.screen = replace(self.screen, error=self.error, refusals=self.refusals)
            self.on_screen(self.screen)

    def close(self) -> None:
        """The visitor has left."""
        self.on_scene = self.on_screen = self.on_gift = unheard
        self.player.pause()
        self.sweeper.cancel()

    @property
    def menu(self) -> list[str]:
        return list(dict.fromkeys([*BUNDLED, *self.worlds, self.bench.source.title]))

    def choose(self, title: str) -> None:
        """Open a world from the menu, with the edits that it had when it was left."""
        check_choice("The dataset", title, self.menu)
        if title != self.bench.source.title:
            source, edits = self._left.get(title) or (self.worlds.get(title), [])
            self.open(source or TableWorld.of(title), edits)

    def open(self, source: Source, edits: list[Edit] | None = None) -> None:
        """From table to table the settings stay. Any other world brings its own."""
        bench, settings, options = self.bench, None, None
        left = bench.source, bench.edits
        if isinstance(source, TableWorld):
            kept = isinstance(bench.source, TableWorld) and not bench.source.settings
            usual = replace(bench.settings, threshold=None) if kept else Settings()
            settings = source.settings or usual
            options = source.options or (bench.options if kept else FIRST_OPTIONS)
            if not (source.options or options["holdout"]):  # that was for the last table alone
                options = options | {"holdout": FIRST_OPTIONS["holdout"]}
        bench.open(source, settings, edits, options)
        self._withhold_answers()
        if left[0].title != source.title:
            self._left[left[0].title] = left
        self.player.pause()
        self.camera.follow()
        self.hand.let_go()
        self.replay, self.panel = None, ""

    def load_lesson(self) -> None:
        world = self.course.world()
        self.open(world)
        self.worlds[world.title] = world

    def start_draft(self) -> None:
        self.draft = Draft(self.bench)

    def receive(self, name: str, content: bytes) -> None:
        if self.draft is not None:
            self.draft.receive(name, content)

    def load_draft(self) -> None:
        if self.draft is not None:
            world = self.draft.world()
            self.open(world)
            if self.draft.is_upload:
                self._forget_upload(world)
            self.draft = None

    def ask_draft(self) -> None:
        """Add the uploaded rows to the world that is open, as queries."""
        if self.draft is not None and self.draft.table is not None:
            self.hand.ask(self.draft.table)
            self.camera.fit()
            self.draft = None

    def close_dialogs(self) -> None:
        self.draft, self.script = None, ""

    def open_panel(self, name: str) -> None:
        self.panel = name

    def light(self, observed: Any, predicted: Any) -> None:
        self.do(self.hand.light, observed, predicted)

    def hear_canvas(self, message: dict[str, Any]) -> None:
        """Act on a message from the canvas: the name of what happened, and its details."""
        hand, camera, name = self.hand, self.camera, message.get("name")
        looking: dict[Any, Any] = {
            "resize": camera.resize,
            "pan": camera.move_to,
            "fit": camera.fit,
        }
        acting: dict[Any, Any] = {
            "click": hand.click,
            "choose": hand.choose,
            "drop": hand.drop,
            "delete": hand.delete,
            "undo": self.bench.undo,
            "copied": lambda: notify("The script is on the clipboard."),
        }
        if name in looking:
            self.carry_on(lambda: looking[name](*message["details"]))
        elif name in acting:
            self.do(lambda: acting[name](*message["details"]))

    def copy_script(self) -> None:
        self.script = script(self.bench)
        self.on_gift({"text": self.script})

    def give(self, name: str, make: Callable[[], str]) -> None:
        """Have the browser save a file."""
        self.on_gift({"name": name, "text": make()})

    def setup(self) -> None:
        self.player.pause()
        self.bench.setup()

    def go_once(self) -> None:
        self.player.pause()
        self.bench.go_once()

    def go(self) -> None:
        """NetLogo's forever button. After a finished run it starts again."""
        if self.player.playing == "go":
            self.player.pause()
            return
        if self.bench.model.ticks >= self.bench.last_tick:
            self.bench.setup()
        self.player.play(
            "go", self.bench.go_once, lambda: self.bench.model.ticks >= self.bench.last_tick
        )

    def step_prototypes(self, method: str, shuffle: bool) -> None:
        self.player.pause()
        replay = self.replay
        if replay and not replay.is_over and (replay.method, replay.shuffle) == (method, shuffle):
            replay.step()
            return
        # After a finished method, another goes on from the examples that are left.
        if replay and replay.is_live and (replay.method == method or not replay.is_over):
            self.bench.undo()
        self.replay = Replay(self.bench, method, shuffle)

    def play_prototypes(self, method: str, shuffle: bool) -> None:
        if self.player.playing == "prototypes" and self.replay and self.replay.method == method:
            self.player.pause()
            return
        self.step_prototypes(method, shuffle)
        if replay := self.replay:
            self.player.play(
                "prototypes", lambda: replay.step(replay.stride), lambda: replay.is_over
            )

    def _withhold_answers(self) -> None:
        """With no solutions, a teacher's question waits for go."""
        if not self.offer.solutions and self.bench.source.asked:
            self.bench.setup()

    def _forget_upload(self, newer: Source) -> None:
        """A visitor holds one upload at a time."""
        if self.uploaded:
            self.worlds.pop(self.uploaded, None)
            self._left.pop(self.uploaded, None)
        self.worlds = {self.offer.first.title: self.offer.first, EMPTY.title: EMPTY} | self.worlds
        self.worlds[newer.title], self.uploaded = newer, newer.title

    def _hear(self, notice: str) -> None:
        if (notice := in_page_words(notice)) not in self.notices:
            self.notices.append(notice)

    def _show(self) -> None:
        self.camera.follow()
        self.scene = self._painter.scene(self.replay)
        self.on_scene(self.scene)  # the world is on its way while the rest is worked out
        self.screen = self._screens.of(self)

    def _guarded(self, request: Callable[[], object]) -> bool:
        """Whether it worked. If not, the visitor gets a sentence, and never a traceback."""
        try:
            request()
        except InputError as error:
            self.error = in_page_words(str(error))
        except MemoryError:
            self.error = NO_MEMORY
        except Exception:
            logging.getLogger("knnlab").exception("A request from the page failed.")
            self.error = FAULT
        else:
            return True
        self.refusals += 1
        return False
