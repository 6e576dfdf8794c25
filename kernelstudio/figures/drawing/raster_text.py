"""Turns a line of plain text into pixels in one call to FreeType.

Agg's `draw_text` prepares the font again for every letter, and takes four times as long.
"""

import numpy as np
from matplotlib.backends import backend_agg
from matplotlib.font_manager import FontProperties, fontManager, get_font
from numpy.typing import NDArray

_UNITS = 64  # of FreeType's lengths in a pixel


def inked_line(
    text: str, font: FontProperties, dpi: float, border: int, height: int
) -> NDArray[np.uint8]:
    """Returns how much of each pixel the text covers, from 0 to 255, with the top row first.

    The baseline starts `border` pixels from the left edge and from the bottom edge. At least as
    many are blank after the text.
    """
    face = get_font(fontManager._find_fonts_by_props(font))
    face.set_size(font.get_size_in_points(), dpi)
    flags = backend_agg.get_hinting_flag()
    space = round(face.load_char(ord(" "), flags).horiAdvance / _UNITS)
    # The image starts where the first glyph does, and a space starts on a whole pixel. There is one
    # at each end, because some scripts run from right to left.
    face.set_text(f" {text} ", flags=flags)
    face.draw_glyphs_to_bitmap()
    image = np.pad(face.get_image(), ((height, height), (border, space + 2 * border)))
    baseline = height + 1 + (face.get_width_height()[1] - face.get_descent()) // _UNITS
    return image[baseline + border - height : baseline + border, space:]
