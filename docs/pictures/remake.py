"""Remakes every picture in the README and the manual, by driving the real window."""

import os
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageQt
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from benchmarks.real_window import close, launch, settle
from docs.pictures.gallery import remake_gallery
from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.commands.publish import export_figure
from kernelstudio.formats.writers.gif import Gif
from kernelstudio.formats.writers.palette import Palette
from kernelstudio.gui.widgets.appearance import appearance
from kernelstudio.gui.window.language import choose_language
from kernelstudio.gui.window.main_window import MainWindow
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.study import Study

HERE = Path(__file__).parent
FILM_SIZE, FRAME_MS = (1180, 660), 60
TOOL_MS = 2500  # for a tool's own background work
CATCH_UP_MS = 300  # the formula and the table wait for the pictures
POINTER = np.array([(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)])
LEFT = Qt.MouseButton.LeftButton


def photograph(widget) -> Image.Image:
    return ImageQt.fromqpixmap(widget.grab()).convert("RGB")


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
    sigmoid = Study.of_preset(PresetChoice("moons", {"count": 40}), Settings(space="sigmoid"))
    studies = {
        "perceptron": EXAMPLES["widest-margin"].study(),
        "mercer": sigmoid,
    }
    pictures = []
    for name, study in studies.items():
        show(window, study)
        window.open_tool(name)
        idle(TOOL_MS)
        pictures.append(np.hstack([photograph(window.views), photograph(window.dock)]))
    window.open_tool("")
    Image.fromarray(np.hstack(pictures)).save(HERE / "tools.png", optimize=True)


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    os.environ["LANGUAGE"] = "en"
    remake_gallery()
    window = launch()
    catch_up(window)
    photograph(window).save(HERE / "window.png", optimize=True)
    export_figure(window.bench.live.solved, HERE / "figure.png")
    show(window, Study.of_preset(PresetChoice("xor"), Settings("hard", "linear")))
    photograph(window).save(HERE / "not-separable.png", optimize=True)
    tools(window)
    film(window)

    choose_language("zh_CN")
    appearance.set_theme("dark")
    chinese = MainWindow(window.document)
    chinese.setWindowState(Qt.WindowState.WindowNoState)
    chinese.resize(1366, 768)
    chinese.show()
    show(chinese, EXAMPLES["moons"].study())
    photograph(chinese).save(HERE / "dark-chinese.png", optimize=True)
    close(chinese)


if __name__ == "__main__":
    main()
