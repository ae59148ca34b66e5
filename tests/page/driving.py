"""Driving the page in Chromium, as a user would. The tests and the benchmark share this."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from knnlab import KNNModel

LAPTOP = {"width": 1366, "height": 768}
DRAWN = "JSON.parse(document.querySelector('canvas')?.dataset.drawn ?? '{}')"
expect.set_options(timeout=15_000)


def matrix_of(dataset, **options):
    """What the page should show."""
    model = KNNModel(dataset, **options)
    model.run_model()
    return model.confusion_matrix.tolist()


@contextmanager
def serving(*arguments, command=("-m", "knnlab", "serve")):
    """A server on a free port of this machine. It has its `address`, and is stopped afterwards."""
    words = [sys.executable, *command, *map(str, arguments), "--port", "0", "--no-open"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(words, text=True, **pipes) as server:
        try:
            said = ""
            while "http://" not in said:
                said += (line := server.stderr.readline())
                assert line, said
            server.address = re.search(r"http://\S+", said)[0]
            yield server
        finally:
            server.terminate()
            server.complaints = "".join(server.communicate(timeout=20))


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        names = "chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path
        path = next(filter(None, map(shutil.which, names)), None)
        if path is None:
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop("There is no Chromium. To get one, run: playwright install chromium")
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


class Visitor:
    """One open page. It notes every address that the page asks for, and every script error."""

    def __init__(self, context, address):
        self.page, self.requests, self.errors = context.new_page(), [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", lambda socket: self.requests.append(socket.url))
        self.page.on("pageerror", lambda error: self.errors.append(error.message))
        self.page.set_default_timeout(15_000)
        self.page.goto(address, timeout=60_000)
        self.canvas = self.page.locator("canvas")
        self.page.wait_for_function(f"{DRAWN}.count > 1", timeout=60_000)  # the canvas has its size

    @property
    def drawn(self):
        return json.loads(self.canvas.get_attribute("data-drawn"))

    @contextmanager
    def redrawing(self):
        """Wait, afterwards, until the server has answered with a scene, and finished."""
        count = self.drawn["count"]
        yield
        self.page.wait_for_function(f"{DRAWN}.count > {count} && !app.kernelBusy")

    def wait_for(self, **facts):
        """Wait until the canvas has drawn a scene with these `ticks`, `k` or `counts`."""
        self.page.wait_for_function(
            f"facts => Object.keys(facts).every(key => `${{{DRAWN}[key]}}` == `${{facts[key]}}`)",
            arg=facts,
        )

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        with self.redrawing():
            self.button(name).click()

    def tab(self, name):
        self.button(name).click()
        expect(self.button(name)).to_have_attribute("aria-pressed", "true")

    def unfold(self, title):
        self.page.locator("summary", has_text=title).click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def pick(self, label, option):
        self.page.locator(".v-select", has=self.field(label)).click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def choose(self, label, option):
        with self.redrawing():
            self.pick(label, option)

    def type(self, label, text):
        self.field(label).fill(str(text))
        self.field(label).press("Enter")

    def enter(self, label, text):
        with self.redrawing():
            self.type(label, text)

    def slider(self, label):
        return self.page.get_by_role("slider", name=label, exact=True)

    def pixel(self, x, y):
        """Where a place on the axes is on the page."""
        drawn, corner = self.drawn, self.canvas.bounding_box()
        ((x0, x1), (y0, y1)), (left, top, width, height) = drawn["view"], drawn["box"]
        across, down = (x - x0) / (x1 - x0) * width, (y1 - y) / (y1 - y0) * height
        return corner["x"] + left + across, corner["y"] + top + down

    def colour(self, x, y):
        """The red, green and blue that the canvas shows at a place on the axes."""
        read = """(canvas, [x, y]) => {
            const { left, top } = canvas.getBoundingClientRect();
            return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
        }"""
        return tuple(self.canvas.evaluate(read, list(self.pixel(x, y)))[:3])

    def click(self, x, y):
        with self.redrawing():
            self.page.mouse.click(*self.pixel(x, y))

    def hold(self, start, end):
        """Drag from one place to another, and don't let go yet."""
        start, end = self.pixel(*start), self.pixel(*end)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)

    def drag(self, start, end):
        with self.redrawing():
            self.hold(start, end)
            self.page.mouse.up()

    def key(self, key):
        with self.redrawing():
            self.canvas.press(key)

    def download(self, name):
        with self.page.expect_download() as started:
            self.button(name).click()
        return started.value.path()

    def upload(self, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        picker = self.page.get_by_label("Choose a file")
        with self.redrawing():
            picker.set_input_files(file)
        expect(picker).to_have_value("")  # it is cleared once the file has been read

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def sees_matrix(self, matrix):
        counts = [f"{count:,}" for row in matrix for count in row]
        expect(self.page.locator(".knn-cell:visible")).to_have_text(counts)

    def sees_monitor(self, name, text):
        expect(self.page.locator(f"[data-monitor={name}]:visible")).to_have_text(text)

    def sees_verdicts(self, rows):
        shown = self.page.locator(".knn-verdicts tbody tr")
        expect(shown).to_have_text(rows, use_inner_text=True)
