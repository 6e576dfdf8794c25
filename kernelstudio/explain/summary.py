"""The line under an exported figure: the settings that made it, and what came of them."""

from kernelstudio.explain.verdict import verdict
from kernelstudio.i18n import tr
from kernelstudio.learning.models.perceptron import UPDATE_LIMIT
from kernelstudio.learning.settings import Settings
from kernelstudio.numerals import short
from kernelstudio.scene import Scene


def summary(scene: Scene) -> str:
    settings, outcome = scene.study.settings, verdict(scene)
    parameters = (each for each in settings.parameters if each is not UPDATE_LIMIT)
    values = (f"{tr(each.label)} = {short(settings.values[each.name], 4)}" for each in parameters)
    model = tr(settings.model_kind.title)
    parts = (model, _space(settings), *values, outcome.headline, *outcome.figures, scene.refusal)
    return " · ".join(filter(None, parts))


def _space(settings: Settings) -> str:
    if settings.kind.is_typed:
        return f"{'z' if settings.is_lift else 'κ(x, z)'} = {settings.formula}"
    title = tr(settings.kind.title)
    return title if settings.is_lift else tr("{name} kernel").format(name=title)
