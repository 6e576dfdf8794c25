"""Writes a GIF a frame at a time. Pillow's own `save` would keep every frame in memory."""

import io

from PIL import GifImagePlugin, Image

from kernelstudio.formats.writers.palette import CLEAR, Palette, Pixels, changes

_KEEP = 1  # the disposal method that leaves a frame under the next one


class Gif:
    """A GIF that is written one frame at a time, and that loops for ever."""

    def __init__(self, palette: Palette) -> None:
        self._palette, self._file = palette, io.BytesIO()
        self._last: Pixels | None = None

    def add(self, picture: Image.Image, milliseconds: int) -> None:
        pixels = self._palette.indexed(picture)
        image = self._palette.image(changes(pixels, self._last))
        if self._last is None:
            self._file.writelines(GifImagePlugin.getheader(image, info={"loop": 0})[0])
        self._last = pixels
        data = GifImagePlugin.getdata(
            image, duration=milliseconds, transparency=CLEAR, disposal=_KEEP
        )
        self._file.writelines(data)
        data.clear()  # Pillow's list belongs to a class, which only a full collection frees

    def closed(self) -> bytes:
        self._file.write(b";")
        return self._file.getvalue()
