"""NetLogo's forever button: it repeats a step in the background, at the speed of the slider."""

from collections.abc import Callable
from threading import Event, Thread

SLOWEST = 2.0  # seconds between steps at speed 0. Each 2 of speed halves it
FASTEST = 10

Step = Callable[[], object]


class Player:
    """Plays one thing at a time.

    Args:
        report: Runs a function as a request of the visitor's, so that the page is redrawn.

    Attributes:
        playing: The name of what is playing, or empty.
    """

    def __init__(self, report: Callable[[Step], None]) -> None:
        self.report, self.speed, self.playing = report, 6, ""
        self.thread: Thread | None = None
        self._paused = Event()

    def set_speed(self, speed: int) -> None:
        self.speed = min(max(int(speed), 0), FASTEST)

    def pause(self) -> None:
        self._paused.set()
        self.playing = ""

    def play(self, name: str, step: Step, is_over: Callable[[], bool]) -> None:
        self.pause()
        paused = self._paused = Event()
        self.playing = name

        def frame() -> None:
            if paused.is_set():  # while this frame waited for its turn
                return
            goes_on = False
            try:
                if not is_over():
                    step()
                goes_on = not is_over()
            finally:
                if not goes_on:
                    self.pause()

        def loop() -> None:
            while not paused.wait(SLOWEST / 2 ** (self.speed / 2) * (self.speed < FASTEST) + 0.01):
                self.report(frame)

        self.thread = Thread(target=loop, daemon=True)
        self.thread.start()
