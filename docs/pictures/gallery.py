"""Remakes the gallery's figures. The worksheet needs `pdftoppm`, from Poppler."""

import re
import shlex
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageOps

from kernelstudio.cli import main
from kernelstudio.commands.examples import EXAMPLES
from kernelstudio.commands.publish_scenes import export_scenes, key_path
from kernelstudio.formats.writers.palette import Palette
from kernelstudio.study import Scene, Study

HERE = Path(__file__).parent
WIDEST = 1400  # pixels
QUESTIONS = {
    "li-hang-3": "Draw the line with the widest margin, and circle the support vectors.",
    "li-hang-5": "Draw the margin lines. Which points are not support vectors?",
}


def save_small(picture: Image.Image, path: Path) -> None:
    """Saves a PNG with a palette and a limited width, because every package includes the manual."""
    picture = picture.convert("RGB")
    picture.thumbnail((WIDEST, picture.height), Image.Resampling.LANCZOS)
    palette = Palette([picture])
    palette.image(palette.indexed(picture)).save(path, optimize=True)


def run_the_pages_commands() -> None:
    page = (HERE.parent / "gallery.md").read_text(encoding="utf-8")
    for line in re.findall(r"^kernelstudio (export .*)", page, re.MULTILINE):
        *words, name = shlex.split(line)
        if main([*words, str(HERE / name)]):
            raise SystemExit(f"{name} was not made")
        if name.endswith(".png"):
            with Image.open(HERE / name) as figure:
                save_small(figure, HERE / name)


def first_page(pdf: Path) -> Image.Image:
    subprocess.run(["pdftoppm", "-png", "-r", "90", "-singlefile", pdf, pdf], check=True)
    with Image.open(f"{pdf}.png") as page:
        return ImageOps.expand(page.convert("RGB"), 1, "silver")


def worksheet() -> None:
    scenes = tuple(Scene(EXAMPLES[name].study(), text) for name, text in QUESTIONS.items())
    with TemporaryDirectory() as folder:
        path = Path(folder, "worksheet.pdf")
        export_scenes(Study(scenes=scenes), "worksheet", path)
        pages = [first_page(each) for each in (path, key_path(path))]
    save_small(Image.fromarray(np.hstack(pages)), HERE / "worksheet.png")


def remake_gallery() -> None:
    run_the_pages_commands()
    worksheet()
