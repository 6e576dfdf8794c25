import io

import numpy as np
import pytest
from PIL import Image, ImageSequence

from kernelstudio.formats.writers.gif import Gif
from kernelstudio.formats.writers.palette import Palette


@pytest.mark.parametrize("seed", range(8))
def test_a_flat_area_keeps_its_exact_colour_among_many_that_are_close_to_it(seed):
    random = np.random.default_rng(seed)
    flat = random.integers(20, 235, 3) if seed else np.full(3, 255)
    frames = np.broadcast_to(flat, (3, 60, 60, 3)).copy()
    for index, frame in enumerate(frames):  # a band of noise moves down the picture
        frame[20 * index : 20 * index + 20] += random.integers(-12, 13, (20, 60, 3))
    frames = frames.clip(0, 255)
    pictures = [Image.fromarray(frame.astype(np.uint8)) for frame in frames]
    gif = Gif(Palette(pictures))
    for picture in pictures:
        gif.add(picture, 70)
    with Image.open(io.BytesIO(gif.closed())) as read:
        shown = np.array([each.convert("RGB") for each in ImageSequence.Iterator(read)], dtype=int)
        assert (read.info["loop"], read.info["duration"]) == (0, 70)
    assert (shown[(frames == flat).all(axis=3)] == flat).all()
    assert np.abs(shown - frames).max() < 12
