"""After random actions nothing has raised or leaked, and what is saved reopens the same.

To try more seeds: `KERNELSTUDIO_SEEDS=100 pytest tests/gui/window/test_random_actions.py`.
"""

import os

import pytest
from PySide6.QtWidgets import QFileDialog

from kernelstudio import notation
from kernelstudio.errors import InputError
from kernelstudio.formats.opening import open_source
from kernelstudio.formats.study.study_file import dumps, loads
from kernelstudio.gui.window.main_window import MainWindow
from tests.gui.window.random_user import RandomUser

SEEDS, ACTIONS = int(os.environ.get("KERNELSTUDIO_SEEDS", "3")), 60
SECRET = 1234.5  # a value that only the files hold
AGES = (21, 35, 48, 29, "", 52, 44, 38, 61, 27, 33, 56)
ROWS = (f"P{n}x,{a},{'NS'[n % 2]},{SECRET + n % 5},{'uvw'[n % 3]}" for n, a in enumerate(AGES))
TABLES = {
    "staff.csv": "\n".join(["name,age,site,salary,class", *ROWS]),
    "plane.csv": f"x1,x2,class\n0.5,{SECRET},+1\n1.5,0.25,-1\n2.5,{SECRET},+1\n0.1,0.5,-1\n",
}


@pytest.fixture(params=range(SEEDS))
def user(request, qapp, synchronous, open_window, tmp_path, monkeypatch):
    for name, text in TABLES.items():
        (tmp_path / name).write_text(text)
    user = RandomUser(request.param, [tmp_path / name for name in TABLES])
    monkeypatch.setattr(QFileDialog, "getOpenFileName", user.file_to_open)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", user.file_to_write)
    open_window(user.random.choice(["lifting-xor", "li-hang-5", "watermelon-svr"]))
    qapp.installEventFilter(user)
    yield user
    qapp.removeEventFilter(user)
    qapp.clipboard().clear()
    notation.set_notation(notation.Notation())
    print(*user.done, sep="\n")


def test_what_is_saved_after_random_actions_reopens_the_same(user, tmp_path):
    for _ in range(ACTIONS):
        user.act()
        for document in (window.document for window in MainWindow.opened):
            study = document.as_seen()
            assert loads(dumps(study)) == study
            if document.path and not (document.is_modified or document.was_changed_elsewhere):
                assert open_source(document.path).dataset == study.dataset
                assert open_source(document.path).scenes == study.scenes

    for path, was_asked in user.written:
        if path.suffix in (".png", ".svg", ".pdf") and path.exists():
            check_figure(path, was_asked)

    window = user.window
    window.document.save(path := tmp_path / "last.kstudio")
    saved = window.bench.study, window.bench.scenes
    window.files.new.trigger()
    window.files.open_path(path)
    assert (window.bench.study, window.bench.scenes) == saved


def check_figure(path, was_asked):
    try:
        study = open_source(path)
    except InputError as error:
        assert "study" in str(error) or "项目" in str(error)
        assert not was_asked and "damaged" not in str(error)
        return
    for each in (study, *(scene.study for scene in study.scenes)):
        assert not each.source.name
        assert was_asked or not (each.view.hides_answer or SECRET in each.dataset.points)
