"""The exported web page, driven by real input in headless Chromium."""

import json
import os
import shutil
import subprocess
import time
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageSequence

from kernelstudio.cli import main
from kernelstudio.formats.writers.web_page import Picture, web_page

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM or os.name != "posix", reason="it needs Chromium")

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --remote-debugging-pipe"
)
KEYS = {"End": 35, "Home": 36, "ArrowLeft": 37, "ArrowRight": 39, "PageDown": 34, " ": 32}
SHIFT = 8
TITLE = """</title><script>document.title = "run"</script> "A" & <b>B</b>"""


class Browser:
    """Drives Chromium by the DevTools protocol, which it reads from file 3 and writes to file 4."""

    def __init__(self, profile):
        flags = [*FLAGS.split(), f"--user-data-dir={profile}"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)  # it refuses to start as root otherwise
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', CHROMIUM, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.unread, self.events, self.session = b"", [], {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.call(f"{domain}.enable")

    def read(self):
        while b"\0" not in self.unread:
            data = self.process.stdout.read1()
            assert data, "Chromium has stopped"
            self.unread += data
        message, _, self.unread = self.unread.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        message = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (answer := self.read()):
            pass
        assert "result" in answer, answer
        return answer["result"]

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path, width=900, height=700):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.call("Emulation.setTouchEmulationEnabled", enabled=width < 500)
        self.events, self.context = [], {}
        self.call("Page.navigate", url=path.as_uri())
        while not self.heard("Page.loadEventFired"):
            self.read()
        # The last one is that of a frame, if the page has one.
        self.context = {
            "contextId": self.heard("Runtime.executionContextCreated")[-1]["context"]["id"]
        }

    def value(self, script):
        answer = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, **self.context
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    @property
    def words(self):
        return self.value("document.querySelector('canvas').ariaLabel")

    @property
    def picture(self):
        data = self.value("document.querySelector('canvas').toDataURL()").partition(",")[2]
        return np.array(Image.open(BytesIO(b64decode(data))).convert("RGB"))

    def wait_for(self, words):
        deadline = time.monotonic() + 60
        while self.words != words:
            assert time.monotonic() < deadline, self.words

    def box(self, name):
        return self.value(f"document.getElementById('{name}').getBoundingClientRect().toJSON()")

    def place(self, name, share):
        box = self.box(name)
        return {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}

    def drag(self, name, start=0.5, end=None):
        """Drags between two shares of the element's width, or clicks if there is no `end`."""
        steps = {"mousePressed": start, "mouseMoved": end or start, "mouseReleased": end or start}
        for kind, share in steps.items():
            place = self.place(name, share)
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def swipe(self, name, start, end):
        shares = np.linspace(start, end, 4).tolist()
        for kind, share in zip(["touchStart", *["touchMove"] * 3], shares, strict=True):
            self.call("Input.dispatchTouchEvent", type=kind, touchPoints=[self.place(name, share)])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def press(self, key, modifiers=0):
        details = {"key": key, "windowsVirtualKeyCode": KEYS[key], "modifiers": modifiers}
        self.call("Input.dispatchKeyEvent", type="keyDown", text=key.strip(key.strip()), **details)
        self.call("Input.dispatchKeyEvent", type="keyUp", **details)


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    with browser.process:
        yield browser
        browser.process.terminate()


@pytest.fixture
def browser(chromium):
    """Yields the browser, then asserts that the page had no error and fetched no other file."""
    yield chromium
    asked = [each["request"]["url"] for each in chromium.heard("Network.requestWillBeSent")]
    assert asked and all(url.startswith("data:") or url.endswith(".html") for url in asked)
    assert all(url.startswith(("data:", "file:")) for url in asked)
    assert not chromium.heard("Runtime.exceptionThrown") + chromium.heard("Log.entryAdded")


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    sweep = "--preset moons --count 30 --view original --animate gamma=0.01:100 --frames 5"
    commands = {
        "sweep.html": sweep,
        "sweep.gif": sweep,
        "turn.html": "--preset xor --lift product --animate turn --frames 8",
        "lift.html": "--preset xor --lift product --animate lift --frames 4",
    }
    for name, words in commands.items():
        figure = ["--size", "9x6", "--title", TITLE, "-o", str(folder / name)]
        assert main(["export", *words.split(), *figure]) == 0
    return folder


def test_the_slider_and_the_keys_show_the_same_frames_as_the_gif(browser, pages):
    browser.open(pages / "sweep.html")
    with Image.open(pages / "sweep.gif") as gif:
        frames = [np.array(each.convert("RGB")) for each in ImageSequence.Iterator(gif)]
    for gamma, frame in zip(("0.01", "0.1", "1", "10", "100"), frames, strict=True):
        assert browser.words == f"γ = {gamma}"
        assert np.array_equal(browser.picture, frame)
        browser.press("ArrowRight")
    assert browser.words == "γ = 100"
    browser.drag("slider", 0.98, 0.5)
    assert browser.words == "γ = 1" and np.array_equal(browser.picture, frames[2])
    for key, gamma in (("ArrowLeft", "0.1"), ("End", "100"), ("Home", "0.01")):
        browser.press(key)  # the slider has the focus, and must not take a step of its own
        assert browser.words == f"γ = {gamma}"


def test_the_button_and_the_space_bar_play_and_pause(browser, pages):
    browser.open(pages / "sweep.html")
    for toggle in (
        lambda: browser.press(" "),
        lambda: browser.drag("play"),
        lambda: browser.press(" "),
    ):
        toggle()
        assert browser.value("play.textContent") == "Pause"
        browser.wait_for("γ = 0.01" if browser.words == "γ = 100" else "γ = 100")
        toggle()
        assert browser.value("play.textContent") == "Play"
    paused = browser.words
    time.sleep(1.6)
    assert browser.words == paused


def test_a_drag_turns_the_picture_round_and_round(browser, pages):
    browser.open(pages / "turn.html")
    before = browser.picture
    browser.drag("picture", 0.25, 0.5)
    assert browser.words == "Rotated by 90°" and not np.array_equal(browser.picture, before)
    browser.drag("picture", 0.75, 0.25)
    assert browser.words == "Rotated by 270°"


def test_the_lift_can_be_turned_where_the_plane_cuts_the_sheet(browser, pages):
    browser.open(pages / "lift.html")
    browser.press("ArrowRight")
    browser.press("ArrowRight")
    front = browser.picture
    browser.drag("picture", 0.5, 0.5 + 1 / 24)
    assert not np.array_equal(browser.picture, front)
    browser.press("ArrowLeft", SHIFT)
    assert np.array_equal(browser.picture, front)


def test_a_finger_turns_the_picture_on_a_phone(browser, pages):
    browser.open(pages / "turn.html", 360, 640)
    assert browser.value("document.documentElement.scrollWidth") == 360
    browser.swipe("picture", 0.25, 0.75)
    browser.wait_for("Rotated by 180°")
    browser.swipe("slider", 0.55, 0.99)
    browser.wait_for("Rotated by 315°")


def test_the_page_fits_a_frame_and_works_there(browser, pages):
    frame = '<iframe src="turn.html" width="640" height="300" style="border: 0"></iframe>'
    (pages / "course.html").write_text(f'<!DOCTYPE html><body style="margin: 0">{frame}')
    browser.open(pages / "course.html")
    assert browser.value("[window !== top, document.documentElement.scrollHeight]") == [True, 300]
    assert browser.box("picture")["top"] >= 0 and browser.box("slider")["bottom"] <= 300
    browser.drag("next")
    browser.press("ArrowRight")
    assert browser.words == "Rotated by 90°"


def test_a_lecture_turns_its_pages_and_a_users_text_stays_text(browser, pages):
    def png(colour):
        Image.new("RGB", (320, 180), colour).save(file := BytesIO(), "PNG")
        return file.getvalue()

    pictures = [Picture(png("red"), TITLE), Picture(png("blue"), "二"), Picture(png("lime"), "")]
    (pages / "lecture.html").write_bytes(web_page(TITLE, pictures))
    browser.open(pages / "lecture.html")
    assert browser.value("document.title") == browser.words == TITLE
    assert browser.value("[document.scripts.length, play.hidden]") == [1, True]
    browser.press("PageDown")
    assert browser.words == "二" and browser.picture[0, 0].tolist() == [0, 0, 255]
    browser.drag("picture", 0.6, 0.4)
    assert browser.picture[0, 0].tolist() == [0, 255, 0]
