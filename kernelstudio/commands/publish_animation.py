"""Writes an animation as a GIF, as a PDF with a page for each frame, or as a web page."""

import io
import math
import warnings
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image

from kernelstudio.commands import publish
from kernelstudio.commands.animations import animation_of
from kernelstudio.commands.motion import Motion, kind_of
from kernelstudio.figures.export import page
from kernelstudio.figures.export.frame_canvas import FrameCanvas
from kernelstudio.figures.export.reel import SIDES, Animation, Reel, Shot
from kernelstudio.figures.setup import rc_params
from kernelstudio.figures.setup.fonts import load_fallbacks, missing_font_note, names_in
from kernelstudio.figures.theme import LIGHT
from kernelstudio.formats.atomic import write_atomically
from kernelstudio.formats.writers.gif import Gif
from kernelstudio.formats.writers.palette import CLEAR, Palette, Pixels, changes
from kernelstudio.formats.writers.web_page import Picture, web_page
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import FigureOptions

MOST_PIXELS = 1280 * 720  # in a frame; more would make the file too large to send or to load


def export_animation(
    solved: SolvedStudy, motion: Motion, path: Path, embed_study: bool | None = None
) -> None:
    """Animates the figure that the study's own options describe. Raises InputError if it cannot."""
    recording = Recording.of(kind_of(path), embed_study)
    with rc_params.defaults():
        Reel(partial(animation_of, solved, motion), recording).record()
    write_atomically(path, recording.data)
    if note := missing_font_note(load_fallbacks(names_in(solved.study))):
        warnings.warn(note, stacklevel=3)


def frame_size(options: FigureOptions) -> tuple[int, int]:
    """Returns a frame's size in pixels: that of a PNG, reduced if it would be too large."""
    width, height = page.pixels(options)
    shrinking = min(1.0, math.sqrt(MOST_PIXELS / (width * height)))
    return round(shrinking * width), round(shrinking * height)


class Recording:
    """A `Recorder` that makes a file. Its `data` are ready once the reel has finished."""

    kind: str
    data: bytes

    def __init__(self, embed_study: bool | None) -> None:
        self._embed_study = embed_study

    @staticmethod
    def of(kind: str, embed_study: bool | None) -> "Recording":
        kinds = {each.kind: each for each in (_GifRecording, _PdfRecording, _PageRecording)}
        return kinds[kind](embed_study)

    def prepare(self, animation: Animation, can_turn: bool) -> list[Shot]:
        self._animation, self._study = animation, publish.drawn_study(animation.solved)
        self._options = self._study.view.figure
        return [Shot(index) for index in range(animation.count)]

    def sample(self, figure: Figure) -> None:
        pass

    def begin(self) -> None:
        raise NotImplementedError

    def add(self, figure: Figure, shot: Shot, words: str) -> None:
        raise NotImplementedError

    def closed(self) -> bytes:
        raise NotImplementedError

    def finish(self) -> None:
        data, study = self.closed(), self._study
        self.data = publish.with_study(data, self.kind, self._options, study, self._embed_study)


class _PdfRecording(Recording):
    kind = "pdf"

    def begin(self) -> None:
        self._book = publish.PdfBook()

    def add(self, figure: Figure, shot: Shot, words: str) -> None:
        with publish.rendering(self._study):
            self._book.add(figure)

    def closed(self) -> bytes:
        with publish.rendering(self._study):
            return self._book.closed()


class _PixelRecording(Recording):
    """A recording of pixels. Its frames share a palette, so a colour is the same in all of them."""

    def __init__(self, embed_study: bool | None) -> None:
        super().__init__(embed_study)
        self._samples: list[Image.Image] = []
        self._canvas: FrameCanvas | None = None

    def start(self) -> None:
        raise NotImplementedError

    def keep(self, picture: Image.Image, shot: Shot, words: str) -> None:
        raise NotImplementedError

    def sample(self, figure: Figure) -> None:
        self._samples.append(self._drawn(figure))

    def begin(self) -> None:
        self._palette = Palette(self._samples)
        self.start()

    def add(self, figure: Figure, shot: Shot, words: str) -> None:
        self.keep(self._drawn(figure), shot, words)

    def _drawn(self, figure: Figure) -> Image.Image:
        if self._canvas is None:
            width, height = frame_size(self._options)
            figure.set_dpi(width / figure.get_figwidth())
            publish.fit_pixels(figure, (width, height), figure.dpi)
            figure.set_facecolor(LIGHT.paper)  # as a frame must cover the one before it
            self._canvas = FrameCanvas(figure)
        self._canvas.draw()
        size = self._canvas.get_width_height()
        return Image.frombytes("RGB", size, self._canvas.buffer_rgba(), "raw", "RGBX")


class _GifRecording(_PixelRecording):
    kind = "gif"

    def start(self) -> None:
        self._gif = Gif(self._palette)

    def keep(self, picture: Image.Image, shot: Shot, words: str) -> None:
        self._gif.add(picture, self._animation.milliseconds(shot.frame))

    def closed(self) -> bytes:
        return self._gif.closed()


class _PageRecording(_PixelRecording):
    kind = "html"

    def prepare(self, animation: Animation, can_turn: bool) -> list[Shot]:
        """Lists the frames, with rotated views of one 3-D frame unless the animation is a turn."""
        sides = range(1, SIDES) if can_turn and not animation.goes_round else ()
        turned = [Shot(animation.pivot, 360 * side / SIDES) for side in sides]
        return super().prepare(animation, can_turn) + turned

    def start(self) -> None:
        self._first: Pixels | None = None
        self._pictures: list[Picture] = []

    def keep(self, picture: Image.Image, shot: Shot, words: str) -> None:
        pixels, png = self._palette.indexed(picture), io.BytesIO()
        self._palette.image(changes(pixels, self._first)).save(png, "PNG", transparency=CLEAR)
        self._first = pixels if self._first is None else self._first
        milliseconds = self._animation.milliseconds(shot.frame)
        self._pictures.append(Picture(png.getvalue(), words, milliseconds))

    def closed(self) -> bytes:
        animation, pictures = self._animation, self._pictures
        return web_page(
            self._study.annotations.title or publish.APP_NAME,
            pictures[: animation.count],
            "turn" if animation.goes_round else "animation",
            pictures[animation.count :],
            animation.pivot,
        )
