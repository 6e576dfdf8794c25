"""Removes from the lifted picture the layers that the study does not show."""

from dataclasses import replace

from kernelstudio.figures.lifted.geometry import Geometry, Marked
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study


def as_shown(solved: SolvedStudy) -> SolvedStudy:
    """Returns the solved study, without its solution if the answer is hidden."""
    trained, machine = solved.trained, solved.machine
    if not solved.study.view.hides_answer or trained is None or machine is None:
        return solved
    unsolved = replace(machine, solution=replace(machine.solution, fit=None, witness=None))
    machines = tuple(unsolved if each is machine else each for each in trained.machines)
    return replace(solved, trained=replace(trained, machines=machines))


def with_layers(geometry: Geometry, study: Study) -> Geometry:
    shows, marked = study.shows, geometry.marked
    if not shows("support"):
        marked = Marked(mistakes=marked.mistakes, blamed=marked.blamed)
    if not shows("mistakes"):
        marked = Marked(marked.on_margin, marked.inside)
    has_proof = shows("mistakes") or shows("hulls")
    sections, curves = geometry.sections.items(), geometry.curves.items()
    return replace(
        geometry,
        marked=marked,
        sections={side: each for side, each in sections if shows("margins" if side else "plane")},
        curves={side: each for side, each in curves if shows("margins" if side else "boundary")},
        stems=geometry.stems if shows("plane") else None,
        hulls=geometry.hulls if has_proof else {},
        overlap=geometry.overlap if has_proof else None,
        tint=float(shows("regions")),
        shows_sheet=shows("sheet"),
        shows_numbers=shows("numbers"),
    )
