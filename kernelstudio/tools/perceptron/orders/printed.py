"""The perceptron's boundaries for many random orders, as a figure."""

from dataclasses import replace

from kernelstudio.figures.original.sketch import Sketch
from kernelstudio.figures.original.sketch_view import sketch_painter
from kernelstudio.figures.view import Painter
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Solution, solve
from kernelstudio.tools.perceptron.maths import two_class_solution
from kernelstudio.tools.perceptron.orders.figure import Orders, check_size, orders, overlay, summary
from kernelstudio.tools.printing import SavedTool


def many_orders(solution: Solution, seed: int, progress: Progress) -> Orders:
    settings = replace(solution.settings, model="hard")
    return orders(solve(solution.dataset, settings, progress=progress), seed, progress)


def orders_painter(found: Orders, sketch: Sketch) -> Painter:
    return sketch_painter(sketch, summary(found))


def from_scene(saved: SavedTool, progress: Progress) -> Painter:
    solution = two_class_solution(saved.solved)
    check_size(len(solution.dataset))
    found = many_orders(solution, saved.state["seed"], progress)
    return orders_painter(found, overlay(found, saved.area, progress))
