"""How soon the page redraws in Chromium, and how it bears a class: python benchmarks/page.py.

A redraw is timed inside the browser, from the key or the mouse button to the painted canvas.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from sklearn.datasets import make_moons

from knnlab import KNNModel

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "page"))
from driving import LAPTOP, Visitor, chromium, serving  # noqa: E402

CLASS = 30

# Notes the time from each key, click or drop until the next scene is in the canvas's pixels.
STOPWATCH = """() => {
    const canvas = document.querySelector("canvas");
    const count = () => JSON.parse(canvas.dataset.drawn).count;
    let began = null, before;
    window.times = [];
    for (const name of ["keydown", "pointerup", "step"]) {
        addEventListener(name, (event) => { began = event.timeStamp; before = count(); }, true);
    }
    new MutationObserver(() => {
        if (began === null || count() === before) return;
        canvas.getContext("2d").getImageData(0, 0, 1, 1);
        times.push(performance.now() - began);
        began = null;
    }).observe(canvas, { attributeFilter: ["data-drawn"] });
}"""
PRESS_AT = """([name, moment]) => void setTimeout(() => {
    dispatchEvent(new Event("step"));
    [...document.querySelectorAll("button")].find((one) => one.textContent === name).click();
}, moment - Date.now())"""


def report(title: str, times: list[float], target: str = "") -> None:
    median, high, most = np.percentile(times, [50, 95, 100])
    figures = f"median {median:4.0f} ms, 95% {high:4.0f}, slowest {most:4.0f}, n = {len(times)}"
    print(f"{title:<46} {figures}  {target}", flush=True)


def move_k(visitor: Visitor, first: int, last: int) -> list[float]:
    """Each step up asks for more neighbours than the model has found, so each one searches."""
    visitor.enter("k =", first)
    visitor.choose("distance", "chebyshev")  # there and back, to forget the search
    visitor.choose("distance", "euclidean" if last > 10 else "manhattan")
    time.sleep(0.5)
    visitor.page.evaluate("window.times = []")
    for _ in range(first, last):
        time.sleep(0.2)
        with visitor.redrawing():
            visitor.slider("k").press("ArrowRight")
    return visitor.page.evaluate("times")


def one_visitor(browser, folder: Path) -> None:
    points, labels = make_moons(750, noise=0.3, random_state=0)
    table = folder / "moons750.csv"
    pd.DataFrame(points, columns=["x", "y"]).assign(label=labels).to_csv(table, index=False)
    with serving(table) as server:
        visitor = Visitor(browser.new_context(viewport=LAPTOP), server.address)
        visitor.page.evaluate(STOPWATCH)
        assert visitor.drawn["counts"][0] == 500
        for example in list(KNNModel(table, task="classification").examples)[:25]:
            place = points[example.row - 1]
            time.sleep(0.2)
            visitor.drag(place, place * 0.8 + 0.2)
        report("drop an example, among 500", visitor.page.evaluate("times"), "(target 100)")

        visitor.choose("dataset", "iris")
        report("move k from 1 to 50, iris", move_k(visitor, 1, 50), "(target 100)")

        visitor.tab("Lessons")
        visitor.press("The assignment: learning a diamond")
        visitor.press("Load into the world")
        visitor.wait_for(counts=[121, 40401, 0])
        times = [one for _ in range(3) for one in move_k(visitor, 1, 10)]
        report("move k from 1 to 10, 40,401 queries", times, "(target 200)")


def a_class(browser) -> None:
    with serving() as server:
        process = psutil.Process(server.pid)
        memory = process.memory_info
        context = browser.new_context(viewport=LAPTOP)
        Visitor(context, server.address).page.goto("about:blank")
        time.sleep(3)  # the server loads its compiled search
        before = memory().rss
        visitors = [Visitor(context, server.address) for _ in range(CLASS)]
        for visitor in visitors:
            visitor.page.evaluate(STOPWATCH)
        for title, spread in ("at the same instant", 0), ("within one second", 1000):
            for visitor in visitors:
                visitor.press("setup")
                visitor.page.evaluate("window.times = []")
            used = sum(process.cpu_times()[:2])
            for tick in range(1, 6):
                moment = time.time() * 1000 + 1000
                for turn, visitor in enumerate(visitors):
                    visitor.page.evaluate(PRESS_AT, ["go once", moment + spread * turn / CLASS])
                time.sleep(3)
                for visitor in visitors:
                    visitor.wait_for(ticks=tick)
            times = [one for visitor in visitors for one in visitor.page.evaluate("times")]
            report(f"{CLASS} visitors step {title}", times)
            used = sum(process.cpu_times()[:2]) - used
            print(f"  The server's own work: {1e3 * used / len(times):.0f} ms a step.")
        errors = sum(len(one.errors) + one.page.get_by_role("alert").count() for one in visitors)
        each = (memory().rss - before) / CLASS / 1e6
        context.close()
    errors += len(server.complaints.splitlines())
    print(f"Errors: {errors}. The server: {before / 1e6:.0f} MB, and {each:.1f} MB a visitor.")


if __name__ == "__main__":
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        one_visitor(browser, Path(folder))
        a_class(browser)
