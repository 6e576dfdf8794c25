import pytest
from PySide6.QtCore import QCoreApplication

from kernelstudio.errors import InputError
from kernelstudio.gui.state.background import Background


def refuse(progress):
    progress(0.5)
    raise InputError("too many")


@pytest.mark.parametrize(
    ("then", "expected"),
    [
        (lambda background: None, [0.5, "too many"]),
        (Background.cancel, []),
        (lambda background: background.submit(lambda progress: "newer"), [0.5, "newer"]),
    ],
)
def test_a_refusal_on_its_way_is_dropped_once_its_job_is_unwanted(
    synchronous, monkeypatch, then, expected
):
    monkeypatch.setattr("kernelstudio.gui.state.scheduler.REPORT_INTERVAL", -1)
    background, heard = Background(), []
    for signal in (background.finished, background.refused, background.progressed):
        signal.connect(heard.append)
    background.submit(refuse)
    then(background)
    QCoreApplication.processEvents()
    assert heard == expected


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_what_a_job_posts_is_done_unless_the_job_is_cancelled(qapp, synchronous, is_cancelled):
    background, done = Background(), []
    background.submit(lambda progress: background.post(lambda: done.append("posted")))
    assert not done
    if is_cancelled:
        background.cancel()
    qapp.processEvents()
    assert done == ([] if is_cancelled else ["posted"])
