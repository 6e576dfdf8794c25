import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from kernelstudio import i18n

# Words and numbers are the same on every machine, in the programs that tests start too.
os.environ.update(LANGUAGE="en", LC_ALL="C.UTF-8")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# Test workers already fill the cores, and small matrices gain nothing from more threads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def english_again():
    yield
    if i18n.language() != "en":
        i18n.set_language("en")


@pytest.fixture
def public_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data files are not beside the checkout")
    return folder
