"""Makes the bundled Chinese font, as a subset of Noto Sans CJK SC.

    python packaging/make_font.py /usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc

The source is Debian's `fonts-noto-cjk`. Its PostScript outlines become TrueType ones, which is
the kind that matplotlib embeds in a PDF as real text.
"""

import argparse
from collections.abc import Iterable
from contextlib import suppress
from itertools import product
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont

from kernelstudio.figures.setup.fonts import CHINESE_FAMILY, CHINESE_FILE

SOURCE_FAMILY = "Noto Sans CJK SC"
# In thousandths of an em: a tenth of a pixel in type 100 pixels high.
OUTLINE_ERROR = 1.0
# As DejaVu Sans has them, so that a line does not grow when Chinese joins it.
ASCENT, DESCENT = 928, 236
RANGES = (
    (0x20, 0xFF),  # Latin, for text beside maths, which cannot use a fallback font
    (0x2010, 0x2027),  # dashes, quotation marks and the ellipsis
    (0x3000, 0x301F),  # CJK punctuation
    (0xFF01, 0xFF5E),  # full-width forms
)


def characters() -> set[int]:
    """Returns the code points of GB2312, Big5's frequent traditional characters, and `RANGES`."""
    simplified = _decoded("gb2312", range(0xA1, 0xF8), range(0xA1, 0xFF))
    traditional = _decoded("big5", range(0xA4, 0xC7), range(0x40, 0xFF))
    return simplified | traditional | {c for low, high in RANGES for c in range(low, high + 1)}


def _decoded(encoding: str, firsts: Iterable[int], seconds: Iterable[int]) -> set[int]:
    found = set()
    for pair in product(firsts, seconds):
        with suppress(UnicodeDecodeError):
            found.add(ord(bytes(pair).decode(encoding)))
    return found


def cut(source: TTFont) -> TTFont:
    wanted, outlines = characters(), source.getGlyphSet()
    mapping = {code: name for code, name in source.getBestCmap().items() if code in wanted}
    glyphs = {}
    for name in (".notdef", *sorted(set(mapping.values()))):
        pen = TTGlyphPen(None)
        outlines[name].draw(Cu2QuPen(pen, OUTLINE_ERROR, reverse_direction=True))
        glyphs[name] = pen.glyph(dropImpliedOnCurves=True)

    builder = FontBuilder(source["head"].unitsPerEm)
    builder.updateHead(created=source["head"].created, modified=source["head"].modified)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(mapping)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(
        {name: (outlines[name].width, getattr(glyph, "xMin", 0)) for name, glyph in glyphs.items()}
    )
    builder.setupHorizontalHeader(ascent=ASCENT, descent=-DESCENT)
    kept = source["name"].getDebugName
    names = {
        "copyright": kept(0),
        # A name of its own, so that an installed Noto is never taken in its place.
        "familyName": CHINESE_FAMILY,
        "styleName": "Regular",
        "uniqueFontIdentifier": CHINESE_FILE.stem,
        "fullName": CHINESE_FAMILY,
        "psName": CHINESE_FILE.stem,
        "version": kept(5),
        "description": f"A subset of {SOURCE_FAMILY}, with TrueType outlines.",
        "licenseDescription": kept(13),
    }
    builder.setupNameTable(names, mac=False)
    builder.setupOS2(
        sTypoAscender=ASCENT,
        sTypoDescender=-DESCENT,
        usWinAscent=ASCENT,
        usWinDescent=DESCENT,
        sxHeight=source["OS/2"].sxHeight,
        sCapHeight=source["OS/2"].sCapHeight,
        ulCodePageRange1=1 << 0 | 1 << 18 | 1 << 20,  # Latin, simplified, traditional
        fsSelection=1 << 6,  # regular
        fsType=0,  # free to embed
    )
    builder.setupPost(keepGlyphNames=False)
    return builder.font


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("collection", type=Path, help="NotoSansCJK-Regular.ttc")
    fonts = TTCollection(parser.parse_args().collection, lazy=True)
    source = next(font for font in fonts if font["name"].getDebugName(1) == SOURCE_FAMILY)
    cut(source).save(CHINESE_FILE)


if __name__ == "__main__":
    main()
