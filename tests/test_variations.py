import numpy as np
import pytest
from sklearn.svm import SVC

from kernelstudio import variations
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.models.catalogue import MODELS
from kernelstudio.learning.progress import unwatched
from kernelstudio.learning.settings import SPACES, Settings
from kernelstudio.solved_study import SolvedStudy
from kernelstudio.study import Study
from kernelstudio.variations import (
    PanelSolver,
    has_changes,
    names_that_vary,
    panels_of,
    usual_grid,
    usual_variation,
)


@pytest.mark.parametrize("model", MODELS)
def test_the_usual_values_always_apply_and_include_the_present_settings(model):
    for space in SPACES:
        usual = Settings(model, space, formula="a * x1" if SPACES[space].is_typed else "")
        ends = ({p.name: p.limits[end] for p in usual.parameters} for end in (0, 1))
        for settings in (usual, *(usual.with_values(**values) for values in ends)):
            alone = ((usual_variation(n, settings),) for n in names_that_vary(settings, None))
            for vary in (usual_grid(settings), *alone):
                panels = panels_of(settings, vary)
                assert len(panels) > 1
                assert sum(has_changes(settings, each) for each in panels) == 1


def test_a_panel_agrees_with_libsvm_and_starts_from_its_own_last_solution(monkeypatch):
    starts, train = [], variations.train

    def watched(dataset, settings, *, previous, progress):
        starts.append(previous)
        return train(dataset, settings, previous=previous, progress=progress)

    monkeypatch.setattr(variations, "train", watched)
    study = Study.of_preset(PresetChoice("moons", {"count": 60}))
    solver = PanelSolver({"C": 30, "gamma": 4})
    first = solver(SolvedStudy.of(study), unwatched)
    solver(SolvedStudy.of(study), unwatched)  # as for a zoom, which needs no solve
    dataset = study.dataset.removed([0])
    second = solver(SolvedStudy.of(study.with_dataset(dataset)), unwatched)
    assert starts == [None, first.trained]
    points = np.array(dataset.points)
    libsvm = SVC(C=30, gamma=4, tol=1e-9).fit(points, dataset.labels)
    assert second.fit.decision == pytest.approx(libsvm.decision_function(points), abs=1e-4)
