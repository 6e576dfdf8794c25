from dataclasses import replace

import pytest

from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.study import Scene, Study
from tests.gui.lessons.conftest import at_a_window

XOR, BOOK = (Study.of_preset(PresetChoice(name)).fitted() for name in ("xor", "li-hang-3"))
SCENES = (
    Scene(XOR, "one", view="original"),
    Scene(BOOK, "two", "dual", "points", "original", tool_fills=True),
    Scene(XOR.with_space("linear"), "three", view="support"),
)


@pytest.fixture
def you(qtbot, synchronous):
    """A user at a window with three scenes."""
    yield from at_a_window(qtbot, replace(BOOK, scenes=SCENES), "original")
