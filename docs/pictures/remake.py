"""Remakes every picture in the README and the manual, by driving the real window."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw, ImageOps, ImageQt
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest

from benchmarks.real_window import close, launch, settle
from docs.pictures.gallery import remake_gallery, save_small
from docs.pictures.walkthroughs import WALKTHROUGHS
from kernelstudio.commands.examples import EXAMPLES, OPENING
from kernelstudio.formats.writers.gif import Gif
from kernelstudio.formats.writers.palette import Palette
from kernelstudio.gui.state.document import Document
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.window.language import choose_language
from kernelstudio.gui.window.main_window import MainWindow
from kernelstudio.i18n import LANGUAGES
from kernelstudio.study import Study

HERE = Path(__file__).parent
FILM_SIZE, FRAME_MS = (1180, 660), 60
WINDOW_SIZE = 1240, 660  # small, so that a screenshot needs little shrinking to fit a page
TOOL_MS = 2500  # for a tool's own background work
CATCH_UP_MS = 300  # the formula and the table wait for the pictures
POINTER = np.array([(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)])
LEFT = Qt.MouseButton.LeftButton


def photograph(widget) -> Image.Image:
    return ImageQt.fromqpixmap(widget.grab()).convert("RGB")


def cropped_to(*widgets) -> Image.Image:
    """One picture of the smallest part of their window that holds all these widgets."""
    window, area = widgets[0].window(), QRect()
    for widget in widgets:
        area |= QRect(widget.mapTo(window, QPoint()), widget.size())
    return ImageOps.expand(ImageQt.fromqpixmap(window.grab(area)).convert("RGB"), 1, "silver")


def idle(milliseconds: int) -> None:
    for _ in range(milliseconds // 10):
        QTest.qWait(5)
        time.sleep(0.005)  # qWait holds the interpreter, which the other threads need


def catch_up(window) -> None:
    settle(window)
    idle(CATCH_UP_MS)


def show(window, study: Study) -> None:
    window.document.reset(study)
    catch_up(window)


def drag(window, canvas, start: QPoint, offsets) -> list[Image.Image]:
    frames = []
    QTest.mousePress(canvas, LEFT, pos=start)
    for across, down in offsets:
        position = start + QPoint(round(across), round(down))
        QTest.mouseMove(canvas, position)
        catch_up(window)
        frames.append(photograph(window))
        outline = POINTER + canvas.mapTo(window, position).toTuple()
        ImageDraw.Draw(frames[-1]).polygon(outline.ravel().tolist(), "black", "white")
    QTest.mouseRelease(canvas, LEFT, pos=position)
    settle(window)
    return frames


def drag_a_support_vector(window, reach: tuple[int, int]) -> list[Image.Image]:
    canvas, classifier = window.views.original, window.bench.live.solved.classifier
    across, up = canvas.view.pixel_positions()[classifier.multipliers.argmax()]
    turn = np.linspace(0, 2 * np.pi, 26)
    path = zip(reach[0] * np.sin(turn), reach[1] * (1 - np.cos(turn)), strict=True)
    return drag(window, canvas, QPoint(round(across), round(canvas.height() - up)), path)


def film(window) -> None:
    window.resize(*FILM_SIZE)
    show(window, EXAMPLES["lifting-circles"].study())
    frames = drag_a_support_vector(window, (45, 22))
    swing = np.sin(np.linspace(0, np.pi, 22))
    lifted = window.views.lifted
    frames += drag(window, lifted, lifted.rect().center(), np.outer(swing, (-110, 35)))
    show(window, EXAMPLES["moons"].study())
    frames += drag_a_support_vector(window, (50, -30))
    gif = Gif(Palette(frames[::6]))
    for frame in frames:
        gif.add(frame, FRAME_MS)
    (HERE / "studio.gif").write_bytes(gif.closed())


def tools(window) -> None:
    show(window, EXAMPLES["widest-margin"].study())
    window.open_tool("perceptron")
    idle(TOOL_MS)
    save_small(cropped_to(window.views, window.dock), HERE / "tools.png")
    window.open_tool("")


def new_window() -> MainWindow:
    window = MainWindow(Document(Workbench(OPENING.study())))
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(*WINDOW_SIZE)
    window.show()
    catch_up(window)
    return window


def walk_through(language: str) -> None:
    """Takes the screenshots of the three walk-throughs in this language."""
    choose_language(language)
    pictures = HERE if language == "en" else HERE / language
    pictures.mkdir(exist_ok=True)
    for follow in WALKTHROUGHS.values():
        window = new_window()

        def look(name: str, *widgets, window=window) -> None:
            catch_up(window)
            while window.dock.name and not window.dock.page.is_settled:
                idle(CATCH_UP_MS)
            idle(TOOL_MS)  # an export's preview and file are made in the background too
            if name:
                save_small(cropped_to(*widgets), pictures / f"{name}.png")

        with TemporaryDirectory() as folder:
            follow(window, look, Path(folder))
        close(window)


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    os.environ["LANGUAGE"] = "en"
    remake_gallery()
    window = launch()
    catch_up(window)
    save_small(photograph(window), HERE / "window.png")
    window.welcome.dismiss.click()
    tools(window)
    film(window)
    for language in LANGUAGES:
        walk_through(language)
    close(window)


if __name__ == "__main__":
    main()
