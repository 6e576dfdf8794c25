"""Writes finished pictures as one HTML file, which shows them in turn and needs no network."""

import base64
import io
from collections.abc import Iterator, Sequence
from html import escape
from itertools import chain
from typing import Literal, NamedTuple

from kernelstudio.formats.study.embedding import PAGE_START
from kernelstudio.i18n import language, tr
from kernelstudio.locations import resource

# The browser then refuses anything that is not inside the file.
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


class Picture(NamedTuple):
    png: bytes
    words: str  # plain text that says what it shows, for screen readers
    milliseconds: int = 0  # how long it stays while an animation plays


def web_page(
    title: str,
    pictures: Sequence[Picture],
    kind: Literal["lecture", "animation", "turn"] = "lecture",
    sides: Sequence[Picture] = (),
    pivot: int = 0,
) -> bytes:
    """Returns a web page that shows the pictures in turn.

    A lecture's pictures are its pages. The other kinds have a play button, and their pictures are
    drawn over the first, so they may be transparent where they equal it. `sides` show the picture
    at the index `pivot` as the camera goes round it.
    """
    style, script = (
        resource("player", name).read_text(encoding="utf-8") for name in ("player.css", "player.js")
    )
    hint = {
        "lecture": tr("Use the arrow keys, or swipe, to change the page."),
        "animation": tr(
            "Drag the slider, or use the arrow keys, to change the frame. Press Space to play or"
            " pause."
        ),
        "turn": tr("To rotate the picture, drag it or use the arrow keys."),
    }[kind]
    if sides:
        hint = tr(
            "To rotate frame {number}, drag the picture, or hold Shift and press an arrow key."
        ).format(number=pivot + 1)
    play, pause, previous, following, name = map(
        escape, (tr("Play"), tr("Pause"), tr("Step back"), tr("Step forward"), tr("Picture"))
    )
    start = f"""{PAGE_START}
<html lang="{language().replace("_", "-")}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>
{style}</style>
</head>
<body>
<canvas id="picture" role="img"></canvas>
<nav>
<button id="play" data-play="{play}" data-pause="{pause}"{" hidden" * (kind == "lecture")}>\
{play}</button>
<button id="previous" aria-label="{previous}" title="{previous}">‹</button>
<input id="slider" type="range" max="{len(pictures) - 1}" value="0" aria-label="{name}">
<button id="next" aria-label="{following}" title="{following}">›</button>
<span id="count"></span>
</nav>
<p>{escape(hint)}</p>
<div id="words" aria-live="polite"></div>
<div id="frames" hidden{" data-turns" * (kind == "turn")}>"""
    between = f'</div>\n<div id="sides" hidden data-pivot="{pivot}">'
    end = f"</div>\n<script>\n{script}</script>\n</body>\n</html>\n"
    page = io.BytesIO()  # filled piece by piece, so that the pictures are not copied twice
    page.writelines(
        map(str.encode, chain([start], _images(pictures), [between], _images(sides), [end]))
    )
    return page.getvalue()


def _images(pictures: Sequence[Picture]) -> Iterator[str]:
    return (
        f'\n<img alt="{escape(words)}" data-ms="{milliseconds}" '
        f'src="data:image/png;base64,{base64.b64encode(png).decode()}">'
        for png, words, milliseconds in pictures
    )
