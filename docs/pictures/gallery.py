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
from kernelstudio.study import Scene, Study

HERE = Path(__file__).parent
QUESTIONS = {
    "li-hang-3": "Draw the widest-margin line, and ring the support vectors.",
    "li-hang-5": "Draw the margins. Which points could go without moving them?",
}


def run_the_pages_commands() -> None:
    page = (HERE.parent / "gallery.md").read_text(encoding="utf-8")
    for line in re.findall(r"^kernelstudio (export .*)", page, re.MULTILINE):
        *words, name = shlex.split(line)
        if main([*words, str(HERE / name)]):
            raise SystemExit(f"{name} was not made")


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
    Image.fromarray(np.hstack(pages)).save(HERE / "worksheet.png", optimize=True)


def remake_gallery() -> None:
    run_the_pages_commands()
    worksheet()
