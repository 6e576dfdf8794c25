"""Times the export of a sweep of γ at slide size, against refitting SVC in `FuncAnimation`.

Both make 48 frames of 1280 × 720 pixels, and write them as a GIF or as a web page. The times are
CPU time.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
from matplotlib import rc_context
from matplotlib.animation import FuncAnimation
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn.svm import SVC

from benchmarks.solver_rows import Case
from benchmarks.table import Row, all_under, geometric_mean
from kernelstudio.commands.figure_choices import with_figure
from kernelstudio.commands.motion import Motion
from kernelstudio.commands.publish_animation import export_animation
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study

WORK = "export an animation"
FRAMES, GAMMAS = 48, (0.1, 100.0)
SWEEP, TURN = Motion("sweep", FRAMES, "gamma", GAMMAS), Motion("turn", FRAMES)
GRID = 200  # nodes along each side, which is the fewest that our own figures have


def ours(study: Study, view: str, path: Path, motion: Motion = SWEEP) -> float:
    began = process_time()
    solved = SolvedStudy.of(with_figure(study, view=view, size="slide"))
    export_animation(solved, motion, path)
    return process_time() - began


def baseline(study: Study, path: Path, frames: int = FRAMES) -> float:
    began = process_time()
    points, labels = study.dataset.points, study.dataset.labels
    left, right, bottom, top = study.limits
    xs, ys = np.meshgrid(np.linspace(left, right, GRID), np.linspace(bottom, top, GRID))
    figure = FigureCanvasAgg(Figure((12.8, 7.2), dpi=100)).figure
    axes = figure.add_subplot()

    def draw(gamma: float) -> None:
        model = SVC(C=study.settings.C, gamma=gamma).fit(points, labels)
        f = model.decision_function(np.column_stack([xs.ravel(), ys.ravel()])).reshape(xs.shape)
        axes.clear()
        axes.contourf(xs, ys, f, [-1e9, 0, 1e9], colors=["#dde8f6", "#fbe6d4"])
        axes.contour(xs, ys, f, [-1, 0, 1], colors="black", linestyles=["--", "-", "--"])
        axes.scatter(*points.T, c=labels, label="points")
        axes.scatter(*model.support_vectors_.T, s=150, fc="none", ec="k", label="support vectors")
        axes.set(title=f"γ = {gamma:.3g}", xlabel="x₁", ylabel="x₂")
        axes.legend(loc="upper right")

    film = FuncAnimation(figure, draw, np.geomspace(*GAMMAS, frames), init_func=tuple)
    if path.suffix == ".gif":
        film.save(path, writer="pillow")
    else:
        with rc_context({"animation.embed_limit": 100}):
            path.write_text(film.to_jshtml())
    return process_time() - began


def rows(quick: bool) -> Iterator[Row]:
    times, sizes = [], []
    with TemporaryDirectory() as folder:
        for shape in ("moons",) if quick else ("moons", "circles", "spirals"):
            study = Study(Case(shape, "gaussian", 1, 200).dataset()).with_space("gaussian")
            for kind in ("gif", "html"):
                path = Path(folder, f"sweep.{kind}")
                # Two frames come first, so that neither side's imports are counted.
                ours(study, "original", path, SWEEP._replace(frames=2))
                baseline(study, path, 2)
                theirs = baseline(study, path)
                case = f"200 points, {shape}, {kind.upper()}"
                times.append(Row(WORK, case, ours(study, "original", path), theirs, "s"))
                yield times[-1]
            for view, motion in (("original", SWEEP), ("all", SWEEP), ("lifted", TURN)):
                ours(study, view, path, motion)
                case, size = f"{shape}, {view} ({motion.kind})", path.stat().st_size / 1e6
                sizes.append(Row("an animation's web page", case, size, None, "MB"))
                yield sizes[-1]
    yield geometric_mean(WORK, f"48 frames of 200 points: {len(times)} cases", times, 3)
    yield all_under(sizes[0].work, f"48 frames of 200 points: {len(sizes)} cases", sizes, 5)
