"""One update of the perceptron as a figure."""

from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.learning.progress import Progress
from kernelstudio.tools.perceptron.maths import replay, two_class_solution
from kernelstudio.tools.perceptron.steps.figure import PerceptronStep, draw_history, step
from kernelstudio.tools.printing import SavedTool


def step_painter(shown: PerceptronStep) -> Painter:
    return sketch_painter(
        shown.sketch,
        f"{shown.state}\n{shown.update}",
        lambda axes, style: draw_history(axes, style, shown.replay, shown.position),
    )


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    solved = saved.solved
    solution, is_separable = two_class_solution(solved), solved.separability.in_feature_space
    run = replay(solution.dataset, solution.kernel, is_separable, progress)
    position = min(saved.state["step"], run.updates)
    return step_painter(step(run, position, solved.rows, saved.area, progress))
