"""A study: the one immutable value that undo, files, lessons and the command line share."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from kernelstudio.display import (
    DEFAULT_LAYERS,
    FARTHEST_PLACE,
    QUESTION_LAYERS,
    Annotations,
    Layer,
    Variation,
)
from kernelstudio.errors import InputError
from kernelstudio.i18n import tr
from kernelstudio.learning.analysis.plane_fit import FittedPlane
from kernelstudio.learning.analysis.search import Search, remembered
from kernelstudio.learning.arrays import Floats
from kernelstudio.learning.data.dataset import Dataset, numbered_features
from kernelstudio.learning.data.presets import PresetChoice
from kernelstudio.learning.data.rows_to_predict import in_columns_of
from kernelstudio.learning.data.slices import Slice, SliceChoice
from kernelstudio.learning.settings import Settings
from kernelstudio.learning.training import Pair, preparation_of

# A value that a teaching tool keeps, and that a scene saves with it.
StateValue = bool | float | str | tuple[float, ...]
ViewName = Literal["original", "lifted", "support"]
LiftedAs = Literal["surface", "features"]
Colours = Literal["colour", "greyscale", "transparent"]

VIEW_NAMES: tuple[ViewName, ...] = ("original", "lifted", "support")
# Limits this many times longer one way than the other get a scale for each axis. Points that may
# have been placed by hand keep one scale for as long as a mouse could have spread them so.
UNITS_DIFFER, UNNAMED_UNITS_DIFFER = 2.5, 1000.0
# So few rows without names are an exercise in geometry, not measurements.
TYPED_UP_TO = 20
# In the rows to predict. A study file has room for these beside the largest dataset and its scenes.
NEW_VALUE_LIMIT = 2_000_000
DPI_LIMITS = (36, 2400)


class Limits(NamedTuple):
    """The part of the plane that must be visible. Equal scales may show more along one axis."""

    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, points: Floats) -> Self:
        if not len(points):
            return cls(-2.0, 2.0, -2.0, 2.0)
        columns = points.T.copy()  # NumPy reduces a long row ten times as fast as a long column
        low, high = columns.min(axis=1), columns.max(axis=1)
        span, size = high - low, float(np.abs(points).max())
        # An axis on which the points do not spread borrows its room from the other one.
        widest = float(span.max()) or 4 * size or 8.0
        least = max(1e-12 * size, 1e-100)  # any less, and a view's arithmetic underflows
        room = np.maximum(0.15 * np.where(span > 1e-9 * widest, span, widest), least)
        (left, bottom), (right, top) = (low - room).tolist(), (high + room).tolist()
        return cls(left, right, bottom, top)

    @property
    def is_usable(self) -> bool:
        has_area = self.left < self.right and self.bottom < self.top
        return has_area and max(map(abs, self)) <= FARTHEST_PLACE


class Camera(NamedTuple):
    """Where the 3-D view is seen from, in degrees."""

    elevation: float = 12.0
    azimuth: float = -60.0
    is_edge_on: bool = False  # then it turns from there into the plane, and follows it


@dataclass(frozen=True)
class FigureOptions:
    views: tuple[ViewName, ...] = VIEW_NAMES
    width: float = 30.0
    height: float = 11.5
    unit: Literal["cm", "in"] = "cm"
    dpi: int = 200
    colours: Colours = "colour"
    legend: bool = True
    caption: bool = True
    may_embed_study: bool = True  # False leaves the study out even where it is safe to share

    def __post_init__(self) -> None:
        if not self.views:
            raise InputError(tr("Choose at least one view."))
        if len(set(self.views)) < len(self.views):
            raise InputError(tr("A figure cannot show the same view twice."))
        if not (0 < self.width <= FARTHEST_PLACE and 0 < self.height <= FARTHEST_PLACE):
            raise InputError(tr("A figure's width and height must be numbers above 0."))
        low, high = DPI_LIMITS
        if not low <= self.dpi <= high:
            raise InputError(tr("The DPI must be from {low} to {high}.").format(low=low, high=high))


@dataclass(frozen=True)
class ViewOptions:
    """How a study is shown. These options are saved, but cause no solve and no undo step."""

    limits: Limits | None = None  # None fits the points
    camera: Camera = field(default_factory=Camera)
    lifted_as: LiftedAs | None = None  # None is the usual one: see Study.lifted_as
    figure: FigureOptions = field(default_factory=FigureOptions)
    slice: SliceChoice = field(default_factory=SliceChoice)
    pair: Pair | None = None  # of several machines, the one in focus; None is the hardest
    component: int = 0  # of a fit with several functions, the one that is drawn
    equal_scales: bool | None = None  # None gives each axis its own where the units differ
    layers: frozenset[Layer] = DEFAULT_LAYERS
    hides_answer: bool = False  # all that comes from the solution, whatever the layers
    vary: tuple[Variation, ...] = ()  # with one or two, a grid of panels compares their values
    fitted_plane: FittedPlane | None = None  # see SolvedStudy.with_plane


class Source(NamedTuple):
    """Where a study's points came from.

    Points that were not imported come from a preset, or were placed by hand.
    """

    is_imported: bool = False  # whether any row came from a file, the clipboard or an array
    name: str = ""  # of the table's file, without its folder; it never goes into a figure


UNKNOWN_SOURCE = Source(is_imported=True)


@dataclass(frozen=True)
class Study:
    dataset: Dataset = field(default_factory=Dataset)
    settings: Settings = field(default_factory=Settings)
    view: ViewOptions = field(default_factory=ViewOptions)
    preset: PresetChoice | None = None  # where the points came from, before any hand edits
    # The names of the settings and parameters that the user set. The app changes none of these.
    chosen: frozenset[str] = frozenset()
    searches: tuple[Search, ...] = ()  # the last few by which the user chose settings
    annotations: Annotations = field(default_factory=Annotations)
    scenes: tuple["Scene", ...] = ()  # their own studies have none
    source: Source = field(default_factory=Source)
    new_rows: Dataset | None = None  # with no label, for the model to predict
    # The λ that the user saw. The solver starts there, so where λ is not unique it comes back.
    multipliers: tuple[float, ...] | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        """Checks the rows to predict, and resets a slice along a column that is gone."""
        if self.new_rows is not None:
            if (count := self.new_rows.points.size) > NEW_VALUE_LIMIT:
                message = tr("{count:,} values are too many: the limit is {limit:,}.")
                raise InputError(message.format(count=count, limit=NEW_VALUE_LIMIT))
            # They came from a file or the clipboard.
            object.__setattr__(self, "source", self.source._replace(is_imported=True))
        view = self.view
        if view.slice.columns and max(view.slice.columns) >= self.dataset.dimension:
            object.__setattr__(self, "view", replace(view, slice=view.slice._replace(columns=None)))

    @classmethod
    def of_preset(cls, choice: PresetChoice, settings: Settings | None = None) -> Self:
        return cls(choice.dataset(), settings or Settings(), preset=choice)

    @classmethod
    def of_table(
        cls, dataset: Dataset, settings: Settings, view: ViewOptions | None = None, name: str = ""
    ) -> Self:
        """A study of imported rows. Its axes get scales of their own where the units differ."""
        study = cls(dataset, settings, view or ViewOptions(), source=Source(True, name))
        left, right, bottom, top = study.limits
        shorter, longer = sorted((right - left, top - bottom))
        if (
            len(dataset) > TYPED_UP_TO
            and study.has_equal_scales
            and longer > UNITS_DIFFER * shorter
        ):
            return replace(study, view=replace(study.view, equal_scales=False))
        return study

    @cached_property
    def slice(self) -> Slice:
        fitted, preparation = self.view.fitted_plane, preparation_of(self.dataset, self.settings)
        return Slice.of(preparation, self.view.slice, fitted.axes if fitted else None)

    @cached_property
    def places(self) -> Floats:
        """The position of each point in the original-space view."""
        return self.slice.own_places

    @cached_property
    def rows_to_predict(self) -> Dataset | None:
        """`new_rows`, with the columns that the dataset has now."""
        return None if self.new_rows is None else in_columns_of(self.new_rows, self.dataset)

    @cached_property
    def new_places(self) -> Floats | None:
        """The position of each row to predict, in the original-space view.

        It is NaN if the row has no feature, or has a category value that an axis lacks.
        """
        if (rows := self.rows_to_predict) is None:
            return None
        preparation = self.slice.preparation
        places = self.slice.places(preparation.filled(rows.points))
        has_a_feature = ~np.isnan(rows.points[:, preparation.feature_columns]).all(1, keepdims=True)
        ends = [len(kind.words) if kind.has_words else np.inf for kind in self.slice.types]
        return np.where((places < ends) & has_a_feature, places, np.nan)

    @property
    def limits(self) -> Limits:
        return self.view.limits or self._limits_of_all()

    def _limits_of_all(self) -> Limits:
        if (new := self.new_places) is None:
            return Limits.around(self.places)
        return Limits.around(np.vstack([self.places, new[np.isfinite(new).all(axis=1)]]))

    @cached_property
    def has_equal_scales(self) -> bool:
        """Whether both axes have the same scale.

        It depends on the limits and not on the points, so that it never changes during a drag.
        """
        if self.slice.is_line:
            return False
        if self.view.equal_scales is not None:
            return self.view.equal_scales
        dataset, (left, right, bottom, top) = self.dataset, self.limits
        is_named = dataset.feature_names != numbered_features(dataset.dimension)
        is_unnamed_plane = dataset.dimension == 2 and dataset.classes is not None and not is_named
        is_measured = self.preset is None and not (is_unnamed_plane and dataset.row_names is None)
        shorter, longer = sorted((right - left, top - bottom))
        return longer <= shorter * (UNITS_DIFFER if is_measured else UNNAMED_UNITS_DIFFER)

    @property
    def lifted_as(self) -> LiftedAs:
        """What the lifted view shows: the decision surface or the feature space.

        Unless the user chose, it is the surface for classes under a kernel with one or two inputs.
        """
        task = self.settings.task
        has_boundary = task.needs_classes and self.slice.shows_inputs
        usual: LiftedAs = "surface" if has_boundary and not self.settings.is_lift else "features"
        return self.view.lifted_as or usual

    @property
    def is_table(self) -> bool:
        """Whether the points are a file's rows, and not placed by hand or made by a preset."""
        dataset = self.dataset
        has_many_columns = self.preset is None and dataset.dimension > 2
        return bool(self.source.name) or dataset.row_names is not None or has_many_columns

    def shows(self, layer: Layer) -> bool:
        view = self.view
        return layer in view.layers and (layer in QUESTION_LAYERS or not view.hides_answer)

    def with_dataset(self, dataset: Dataset) -> Self:
        return replace(self, dataset=dataset, multipliers=None)

    def with_imported_rows(self, dataset: Dataset) -> Self:
        """The study with a dataset that has gained rows from a file or the clipboard, such as test
        rows.
        """
        return replace(self.with_dataset(dataset), source=self.source._replace(is_imported=True))

    def with_settings(self, settings: Settings, *chosen: str) -> Self:
        """The study with settings that the user chose.

        Each setting that differs, and each that `chosen` names, is recorded as the user's choice.
        """
        names = self.chosen.union(chosen, settings.differences(self.settings))
        return replace(self, settings=settings, chosen=names, multipliers=None)

    def with_suited(self, settings: Settings) -> Self:
        """The study with settings that the app or a lesson chose, and not the user."""
        names = self.chosen - settings.differences(self.settings)
        return replace(self, settings=settings, chosen=names, multipliers=None)

    def with_search(self, search: Search) -> Self:
        """The study with the settings that a search chose, and a record of that search."""
        searches = remembered(self.searches, search)
        return replace(self.with_settings(search.settings), searches=searches)

    def searches_of(self, dataset: Dataset) -> tuple[Search, ...]:
        """The recorded searches that still apply when `dataset` replaces the study's dataset."""
        return tuple(search for search in self.searches if search.unchanged(dataset)[0])

    def with_model(self, model: str) -> Self:
        return self.with_settings(replace(self.settings, model=model), "model")

    def with_space(self, space: str, formula: str | None = None) -> Self:
        """The study with another kernel or lift.

        Until the user picks a model, a lift also selects the hard margin. That is because a lift's
        heights can vary so little that C = 1 misclassifies points that are separable.
        """
        settings = replace(
            self.settings,
            space=space,
            formula=self.settings.formula if formula is None else formula,
            held_mean=None,
        )
        changed = self.with_settings(settings)
        is_default = "model" not in self.chosen and settings.task.needs_classes
        if is_default and (settings.is_lift or self.settings.is_lift):
            return changed.with_suited(
                replace(settings, model="hard" if settings.is_lift else "soft")
            )
        return changed

    def fitted(self) -> Self:
        """The same study, with the view's limits set around its points."""
        return replace(self, view=replace(self.view, limits=self._limits_of_all()))


@dataclass(frozen=True)
class Scene:
    """A study as the window showed it, with a line of text."""

    study: Study
    text: str = ""
    tool: str = ""  # the one that is open
    tab: str = ""  # by its name; the empty name is the first tab
    view: ViewName | None = None  # the only one of the main views to show
    tool_fills: bool = False  # the window, in place of the side panels
    tool_state: Mapping[str, StateValue] = field(default_factory=dict, hash=False)
