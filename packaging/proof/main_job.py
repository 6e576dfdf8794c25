"""Does the main job as a user would: clicks points into a new study and exports a PDF.

The study inside that PDF must hold those points, solved.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from screen import (
    PATIENCE,
    click,
    enter,
    find,
    press,
    press_until,
    virtual_screen,
    wait_for,
    wait_until_closed,
    xdotool,
)

Click = tuple[int, int, int]  # right, down, and the mouse button

MAIN_WINDOW = ". Kernel Studio$"
QUESTION = "^Kernel Studio$"
MANUAL = "^Kernel Studio manual$"
# XOR, but not symmetric, so that a mirrored or rotated picture would not pass.
CLICKS = ((-110, -100, 1), (110, 120, 1), (90, -120, 3), (-90, 90, 3))
PIXEL_TOLERANCE = 1.5  # a click and a point's rounding may each be half a pixel out


def summon(key: str, title: str) -> str:
    """Presses a key in the main window, and gives the keyboard to the window that opens."""
    press_until(key, MAIN_WINDOW, f"the window {title}", lambda: find(title))
    return enter(title)


def click_points() -> None:
    enter(MAIN_WINDOW)
    press("ctrl+n")  # the points' own view covers the middle of the window
    window = enter("^Untitled")
    place_first_point(window, CLICKS[0])
    for each in CLICKS[1:]:
        click(window, *each)


def place_first_point(window: str, where: Click) -> None:
    """Clicks until a point appears, since a click before the first picture places nothing.

    Extra clicks do no harm, because they land on the point that is already there.
    """

    def is_placed() -> str:
        click(window, *where)
        return find(r"\*" + ".*" + MAIN_WINDOW)

    wait_for("the first point", is_placed)


def export_pdf(pdf: Path, name_file: Callable[[Path], None]) -> None:
    """Exports a PDF and checks the study in it. `name_file` answers the system's file dialog."""
    summon("ctrl+e", "^Export figure")
    press("alt+f", "p", "d", "alt+s")
    enter("^Save figure")
    name_file(pdf)
    wait_for("the PDF", pdf.exists)
    wait_until_closed("^Export figure")
    enter(MAIN_WINDOW)

    study = pdf.with_name("attached.json")
    subprocess.run(["pdfdetach", "-save", "1", "-o", study, pdf], check=True)
    check_study(json.loads(study.read_bytes()), CLICKS)
    text = subprocess.check_output(["pdftotext", pdf, "-"], encoding="utf-8")
    assert "4 support vectors" in " ".join(text.split()), text
    print("The PDF carries the clicked points and their multipliers.")


def read_manual() -> None:
    """Opens the manual and closes it. Its window appears only if its contents page was found."""
    summon("F1", MANUAL)
    press("ctrl+w")
    wait_until_closed(MANUAL)
    print("Help opens the manual.")


def check_study(study: dict, clicks: Sequence[Click]) -> None:
    dataset = study["dataset"]
    labels = [2 * each - 1 for each in dataset["classes"]]
    assert labels == [1 if button == 1 else -1 for _, _, button in clicks], dataset

    # As complex numbers, the screen is the plane times one positive scale, shifted, with y flipped.
    points = [complex(x1, x2) for x1, x2 in dataset["points"]]
    pixels = [complex(x, -y) for x, y, _ in clicks]
    scale = abs(pixels[1] - pixels[0]) / abs(points[1] - points[0])
    for point, pixel in zip(points, pixels, strict=True):
        miss = abs(pixels[0] + scale * (point - points[0]) - pixel)
        assert miss <= PIXEL_TOLERANCE, f"{point} is not where the click at {pixel} put it"

    multipliers = study["multipliers"]
    balance = sum(each * label for each, label in zip(multipliers, labels, strict=True))
    assert min(multipliers) > 0 and abs(balance) < 1e-9, f"{multipliers} do not solve XOR"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, default=Path("/"), help="what COMMAND sees as /")
    parser.add_argument("--dialogs", help="the program that must show the file dialog")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="it opens the window")
    options = parser.parse_args()

    def name_file(path: Path) -> None:
        if options.dialogs:
            owner = xdotool("getwindowfocus", "getwindowpid")
            assert Path("/proc", owner, "exe").resolve().name == options.dialogs, owner
        press("ctrl+a")
        xdotool("type", Path("/", path.relative_to(options.root)))
        press("Return")

    with tempfile.TemporaryDirectory(dir=options.root / "tmp") as name, virtual_screen() as display:
        home = Path(name)
        home.chmod(0o777)  # the command may run as another user
        environment = {
            "DISPLAY": display,
            "HOME": Path("/", home.relative_to(options.root)),
            "LANG": "C.UTF-8",
            "PATH": "/usr/sbin:/usr/bin",
        }
        with (home / "log").open("w") as log:
            app = subprocess.Popen(options.command, env=environment, stdout=log, stderr=log)
        try:
            click_points()
            export_pdf(home / "figure.pdf", name_file)
            read_manual()
            summon("ctrl+q", QUESTION)
            press("alt+d")  # Don't save
            assert app.wait(PATIENCE) == 0
            assert "Traceback" not in (home / "log").read_text()
        except BaseException:
            app.kill()  # unshare ignores a gentler signal
            print((home / "log").read_text(), file=sys.stderr)
            raise


if __name__ == "__main__":
    main()
