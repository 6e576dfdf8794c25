"""Installs the app under Wine, does a student's work in it, upgrades it and uninstalls it.

wine.sh runs it: windows.py PREFIX COMMAND..., where COMMAND runs a program in that Wine's root.
"""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

from main_job import MAIN_WINDOW, QUESTION, click_points, export_pdf, place_first_point, summon
from openpyxl import Workbook
from screen import PATIENCE, enter, find, press, press_until, wait_for, xdotool

CHECKOUT = Path(__file__).resolve().parents[2]
BUILD, DIST = CHECKOUT / "build/windows", CHECKOUT / "dist"
SCREENSHOTS = BUILD / "screenshots"
(INSTALLER,) = DIST.glob("*-setup.exe")
VERSION = INSTALLER.name.split("-")[1]
SIZE_LIMIT = 120_000_000

DRIVE, INSIDE = Path(sys.argv[1], "drive_c"), sys.argv[2:]
USER = DRIVE / "users/root"
APP = USER / "AppData/Local/Programs/Kernel Studio"
APP_DATA = USER / "AppData/Local/kernelstudio/kernelstudio"
CACHE = USER / "AppData/Local/kernelstudio/Cache"
MENU_ENTRY = "Microsoft/Windows/Start Menu/Programs/Kernel Studio.lnk"
LINK = USER / "AppData/Roaming" / MENU_ENTRY
WORK = USER / "Documents/机器学习 第 6 章"
STUDY = WORK / "异或 xor.kstudio"
UNINSTALL_KEY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\KernelStudio"
FILE_TYPE_KEYS = (r"Software\Classes\.kstudio", r"Software\Classes\KernelStudio.Study")
TABLE = [["密度", "含糖率", "好瓜"], [0, 0, "是"], [1, 1.5, "是"], [0, 1, "否"], [2, 0, "否"]]


def on_windows(word: str | Path) -> str:
    if isinstance(word, str):
        return word
    name = f"C:/{word.relative_to(DRIVE)}" if word.is_relative_to(DRIVE) else f"Z:{word}"
    return name.replace("/", "\\")


def run(*words: str | Path) -> subprocess.CompletedProcess[bytes]:
    command = [*INSIDE, "wine", *map(on_windows, words)]
    return subprocess.run(command, input=b"", capture_output=True, timeout=5 * PATIENCE)


def double_click(path: Path, language: str = "C") -> None:
    command = [*INSIDE, f"LC_ALL={language}.UTF-8", "wine", "start", on_windows(path)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def wait_until_idle() -> None:
    """Waits until no Windows program is running."""
    subprocess.run([*INSIDE, "wineserver", "--wait"], check=True, timeout=PATIENCE)


def registered(hive: str) -> list[bool]:
    keys = (UNINSTALL_KEY, *FILE_TYPE_KEYS)
    return [run("reg", "query", rf"{hive}\{key}").returncode == 0 for key in keys]


def screenshot(name: str) -> None:
    """Saves a screenshot once the screen stops changing, or after ten tries."""
    command, before = ["import", "-window", "root", "-trim", "-strip", "png:-"], b""
    for _ in range(10):
        if (picture := subprocess.check_output(command, stderr=subprocess.DEVNULL)) == before:
            break
        before = picture
        time.sleep(3)
    (SCREENSHOTS / f"{name}.png").write_bytes(picture)


def name_file(path: Path) -> None:
    """Pastes the path into a file dialog, because xdotool cannot type Chinese into Wine."""
    subprocess.run(
        ["xclip", "-selection", "clipboard"], input=on_windows(path).encode(), check=True
    )
    press("Home", "shift+End", "ctrl+v", "Return")


def points_in(study: Path) -> list[list[float]]:
    return json.loads(study.read_bytes())["dataset"]["points"]


def open_file(path: Path) -> None:
    summon("ctrl+o", "^Open$")
    name_file(path)
    enter(f"^{path.stem}.*{MAIN_WINDOW}")


def save_as(study: Path) -> list[list[float]]:
    summon("ctrl+shift+s", "^Save as$")
    name_file(study)
    enter(f"^{study.stem}.*{MAIN_WINDOW}")
    return points_in(study)


def leave() -> None:
    press_until("ctrl+q", MAIN_WINDOW, "the app to quit", lambda: not find(MAIN_WINDOW))
    wait_until_idle()


def check_the_files() -> None:
    print(f"  {INSTALLER.name}: {INSTALLER.stat().st_size / 1e6:.1f} MB")
    assert INSTALLER.stat().st_size < SIZE_LIMIT
    largest_icon = (BUILD / "kernelstudio/kernelstudio.ico").read_bytes().split(b"\x89PNG")[-1]
    for program in (INSTALLER, *(BUILD / "app/kernelstudio").glob("*.exe")):
        data = program.read_bytes()
        assert b'level="asInvoker"' in data, f"{program} asks for an administrator"
        assert largest_icon in data, f"{program} has no icon"
        assert f"ProductVersion\0{VERSION}".encode("utf-16-le") in data, f"{program} has no version"


def install_silently() -> None:
    assert run(INSTALLER, "/S").returncode == 0
    subprocess.run(["diff", "-rqx", "uninstall.exe", BUILD / "app/kernelstudio", APP], check=True)
    assert LINK.exists()
    assert all(registered("HKCU")) and not any(registered("HKLM"))


def click_export_and_save() -> None:
    double_click(LINK)
    click_points()
    export_pdf(WORK / "图 1.pdf", name_file)
    screenshot("app-100")
    assert save_as(STUDY) == points_in(WORK / "attached.json")


def reopen_the_pdf() -> None:
    summon("ctrl+n", "^Untitled")
    open_file(WORK / "图 1.pdf")
    assert save_as(WORK / "reopened.kstudio") == points_in(STUDY)


def open_excel_and_gbk() -> None:
    book = Workbook()
    for row in TABLE:
        book.active.append(row)
    book.save(WORK / "西瓜.xlsx")
    text = "".join(",".join(map(str, row)) + "\r\n" for row in TABLE)
    (WORK / "甜瓜.csv").write_bytes(text.encode("gbk"))
    for table in (WORK / "西瓜.xlsx", WORK / "甜瓜.csv"):
        open_file(table)
        study = WORK / f"from {table.suffix[1:]}.kstudio"
        assert [point[:2] for point in save_as(study)] == [row[:2] for row in TABLE[1:]]
        assert "含糖率" in str(json.loads(study.read_bytes()))
    leave()


def double_click_a_study_and_recover_after_a_kill() -> None:
    before = points_in(STUDY)
    # Windows looks for a file type among the user's and the machine's; Wine, only the machine's.
    for key in FILE_TYPE_KEYS:
        run("reg", "copy", rf"HKCU\{key}", rf"HKLM\{key}", "/s", "/f")
    double_click(STUDY)
    for key in FILE_TYPE_KEYS:
        run("reg", "delete", rf"HKLM\{key}", "/f")
    window = enter(f"^{STUDY.stem}")
    press("ctrl+1")
    place_first_point(window, (0, -40, 1))
    wait_for("the autosave", lambda: list(APP_DATA.glob("autosave/*.json")))
    assert run("taskkill", "/f", "/im", "kernelstudio-gui.exe").returncode == 0
    wait_until_idle()

    double_click(LINK)
    enter(QUESTION)
    press_until("alt+r", QUESTION, "the work to be restored", lambda: not find(QUESTION))
    enter(f"^{STUDY.stem}")
    press_until("ctrl+s", MAIN_WINDOW, "the study to be saved", lambda: points_in(STUDY) != before)
    assert points_in(STUDY)[: len(before)] == before


def upgrade_in_place() -> None:
    assert run(INSTALLER, "/S").returncode == 2, "it must not replace a running app"
    leave()
    (outdated := APP / "_internal/outdated.pyd").touch()
    shutil.copy(STUDY, APP)
    assert run(INSTALLER, "/S").returncode == 0
    assert not outdated.exists()
    solved = run(APP / "kernelstudio.exe", "solve", APP / STUDY.name, "--json")
    assert b'"optimal"' in solved.stdout, solved


def compile_the_solvers_loops() -> None:
    """Runs a solve that is long enough to start the compiler, and checks that it repeats."""
    solve = ["solve", "--preset=spirals", "--count=8000", "--noise=0.3", "--gamma=100", "--C=100"]
    first = run(APP / "kernelstudio.exe", *solve, "--json").stdout
    wait_for("the compiler", lambda: list(CACHE.glob("loops-*.bin")))
    assert b'"optimal"' in first and run(APP / "kernelstudio.exe", *solve, "--json").stdout == first


def use_chinese_windows_at_150_percent() -> None:
    desktop = r"HKCU\Control Panel\Desktop"
    run("reg", "add", desktop, "/v", "LogPixels", "/t", "REG_DWORD", "/d", "144", "/f")
    wait_until_idle()
    double_click(INSTALLER, "zh_CN")
    enter(title := "Kernel Studio 安装")
    screenshot("installer-150")
    # Return goes through the pages, and on the last one it starts the app.
    press_until("Return", title, "the installer to finish", lambda: not find(title))
    assert not xdotool("getwindowname", enter(MAIN_WINDOW))[0].isascii(), "it is not in Chinese"
    screenshot("app-150")
    leave()


def uninstall() -> None:
    assert not (log := (APP_DATA / "errors.log").read_text(encoding="utf-8")), log
    studies = {path: path.read_bytes() for path in (*WORK.iterdir(), APP / STUDY.name)}
    run(APP / "uninstall.exe", "/S")
    wait_until_idle()  # the uninstaller continues in a copy of itself
    assert list(APP.iterdir()) == [APP / STUDY.name]
    assert not LINK.exists() and not any(registered("HKCU"))
    assert all(path.read_bytes() == data for path, data in studies.items())


def install_and_uninstall_for_all_users() -> None:
    app, link = DRIVE / "Program Files/Kernel Studio", DRIVE / "ProgramData" / MENU_ENTRY
    (WORK / "licences").mkdir()
    shutil.copytree(WORK, taken := DRIVE / "taken")
    assert run(INSTALLER, "/S", f"/D={on_windows(taken)}").returncode == 2
    assert run(INSTALLER, "/S", "/AllUsers").returncode == 0
    assert link.exists() and all(registered("HKLM")) and not any(registered("HKCU"))
    assert VERSION.encode() in run(app / "kernelstudio.exe", "--version").stdout
    run(app / "uninstall.exe", "/S")
    wait_until_idle()
    assert not app.exists() and not link.exists() and not any(registered("HKLM"))


def main() -> None:
    shutil.rmtree(SCREENSHOTS, ignore_errors=True)
    SCREENSHOTS.mkdir()
    WORK.mkdir(parents=True)
    for step in (
        check_the_files,
        install_silently,
        click_export_and_save,
        reopen_the_pdf,
        open_excel_and_gbk,
        double_click_a_study_and_recover_after_a_kill,
        upgrade_in_place,
        compile_the_solvers_loops,
        use_chinese_windows_at_150_percent,
        uninstall,
        install_and_uninstall_for_all_users,
    ):
        print(step.__name__.replace("_", " ").capitalize() + "…", flush=True)
        try:
            step()
        except Exception:
            screenshot("failure")
            raise
    print(f"The installer works under Wine. See {SCREENSHOTS.relative_to(CHECKOUT)}.")


if __name__ == "__main__":
    main()
