"""Checks that a study holds the clicked points, solved: check_clicks.py STUDY "X Y BUTTON"..."""

import json
import sys
from pathlib import Path

PIXEL_TOLERANCE = 1.5  # a click and a point's rounding may each be half a pixel out

study = json.loads(Path(sys.argv[1]).read_bytes())
clicks = [tuple(map(int, click.split())) for click in sys.argv[2:]]
labels = [label for _, _, label in study["points"]]
if labels != [1 if button == 1 else -1 for _, _, button in clicks]:
    sys.exit(f"The study has other points than were clicked: {study['points']}")

# As complex numbers, the screen is the plane times one positive scale, shifted, with y flipped.
points = [complex(x1, x2) for x1, x2, _ in study["points"]]
pixels = [complex(x, -y) for x, y, _ in clicks]
scale = abs(pixels[1] - pixels[0]) / abs(points[1] - points[0])
for point, pixel in zip(points, pixels, strict=True):
    if abs(pixels[0] + scale * (point - points[0]) - pixel) > PIXEL_TOLERANCE:
        sys.exit(f"The point {point} is not where the click at {pixel} put it.")

multipliers = study["multipliers"]
balance = sum(each * label for each, label in zip(multipliers, labels, strict=True))
if min(multipliers) <= 0 or abs(balance) > 1e-9:
    sys.exit(f"These multipliers do not solve XOR: {multipliers}")
print(f"The PDF carries the {len(points)} clicked points and their multipliers.")
