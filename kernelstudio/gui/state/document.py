"""The open study as a document: its name, its file, whether it is saved, and its autosave."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from kernelstudio.gui.state.autosave import Autosave, AutosaveOrigin, stamp_of
from kernelstudio.gui.state.background import Background
from kernelstudio.gui.state.own_work import ReplacedWork, parts_of
from kernelstudio.gui.state.waiting import wait_for
from kernelstudio.gui.state.workbench import Workbench
from kernelstudio.gui.widgets.deferred import Deferred
from kernelstudio.i18n import tr
from kernelstudio.learning.progress import counted
from kernelstudio.solved_study import with_multipliers
from kernelstudio.study import Scene, Study

# Seconds from an edit to its autosave: the most that a crash can cost.
AUTOSAVE_DELAY = 1.0


@dataclass
class _Standing:
    origin: AutosaveOrigin
    clean: Study | None  # the study that can be had again without saving, if any


def _work(study: Study) -> object:
    return study.dataset, study.new_rows, study.settings, study.annotations, study.scenes


class Document(QObject):
    changed = Signal()  # the name, the file or the modified mark

    def __init__(self, bench: Workbench, lecture: "Document | None" = None) -> None:
        """Makes a document. If it plays another document's scenes, `lecture` is that document."""
        super().__init__()
        self.bench, self._lecture = bench, lecture
        # Parts of studies that need no saving, each with the study file that holds it, if one does.
        self._settled: dict[Hashable, Path | None] = {}
        self._settle(parts_of(bench.study, bench.scenes), None)
        self._spare_copies: dict[ReplacedWork, Autosave] = {}
        self._standing = _Standing(AutosaveOrigin(), self._whole)
        self._shown = (self._standing.origin, False)
        self._autosave = Autosave()
        self._has_copy = self._has_warned = self._is_closed = False
        self._writer = Background()
        self._writer.refused.connect(self._warn)
        self._next_copy = Deferred(self, self._write_copy)
        bench.study_changed.connect(self._update)
        bench.scenes_changed.connect(self._update)

    @property
    def _whole(self) -> Study:
        return replace(self.bench.study, scenes=self.bench.scenes)

    @property
    def path(self) -> Path | None:
        """The study file that Save writes to. It is never a data file or a figure."""
        return self._standing.origin.path

    @property
    def name(self) -> str:
        return self._standing.origin.name or tr("Untitled")

    @property
    def lecture(self) -> "Document":
        """The document that Save and Capture act on: the lecture being played, or else this one."""
        lecture = self._lecture
        return lecture if lecture and not lecture._is_closed else self

    @property
    def is_modified(self) -> bool:
        """Whether there is work to save. For a study with no file, changing the view is no work."""
        study, clean = self._whole, self._standing.clean
        if clean is None:
            return True
        if study.view.fitted_plane != (was := clean.view).fitted_plane:  # the app did that
            view = replace(study.view, fitted_plane=was.fitted_plane, limits=was.limits)
            study = replace(study, view=view)
        has_changed = study != clean if self.path else _work(study) != _work(clean)
        return has_changed or bool(self.replaced_work())

    def replaced_work(self, overwritten: Path | None = None) -> list[ReplacedWork]:
        """Returns the work that other points replaced, and that is in no file but `overwritten`."""

        def is_at_risk(part: Hashable) -> bool:
            if part not in self._settled:
                return True
            return overwritten is not None and self._settled[part] == overwritten

        at_risk = [(work, set(filter(is_at_risk, work.parts))) for work in self.bench.replaced_work]
        if not any(parts for _, parts in at_risk):
            return []
        held, found = parts_of(self.bench.study, self.bench.scenes), []
        for work, parts in at_risk:
            if parts - held:
                found.append(work)
                held |= parts
        return found

    def keep_as_scenes(self, replaced: Iterable[ReplacedWork]) -> None:
        """Keeps the replaced studies as scenes. Raises InputError if there is no room for them."""
        kept = (Scene(work.study, tr("Earlier work")) for work in replaced)
        self.bench.edit_scenes(tr("Capture a scene"), (*self.bench.scenes, *kept))

    @property
    def was_changed_elsewhere(self) -> bool:
        """Whether Save would write over what another window or program has put in the file."""
        _, path, stamp = self._standing.origin
        return path is not None and stamp_of(path) not in (stamp, None)

    def mark_clean(self) -> None:
        """Records that the user has saved, or does not need, the open work and all it replaced."""
        for work in self.bench.replaced_work:
            self._settle(work.parts, None)
        self._settle(parts_of(self.bench.study, self.bench.scenes), self.path)
        self._standing.clean = self._whole
        self._update()

    def _settle(self, parts: Iterable[Hashable], path: Path | None) -> None:
        self._settled.update(dict.fromkeys(parts, path))

    def reset(self, study: Study, name: str = "", path: Path | None = None) -> None:
        """Opens a study with no undo history. `path` is the study file that it was read from."""
        self._lecture, self._settled = None, {}
        self._settle(parts_of(study, study.scenes), path)
        self.bench.reset(study)
        origin = AutosaveOrigin(name, path, stamp_of(path) if path else None)
        self._stand(_Standing(origin, self._whole))

    def load(self, step: str, study: Study, name: str = "", *, is_kept: bool = True) -> None:
        """Brings in another study as one undo step. Save will then ask for a file of its own.

        `is_kept` says that it can be had again, as an example or a data file can. Even so it
        counts as modified if unsaved work now lies behind it in the history.

        Scenes stay, and so does the file that holds them: a lecture is built from several studies.
        """
        if is_kept:
            self._settle(parts_of(study), None)
        if self.bench.scenes and self.path:
            self.bench.load(step, study)
            return
        self.bench.end_gesture()
        is_clean = is_kept and not self.is_modified
        before, after = self._standing, _Standing(AutosaveOrigin(name), None)
        scenes = self.bench.scenes

        def switch(is_forward: bool) -> None:
            """Undoing the step also gives the earlier study its name and file back."""
            if is_forward and is_clean and after.clean is None:
                after.clean = replace(self.bench.study, scenes=scenes)
            self._stand(after if is_forward else before)

        self.bench.load(step, study, also=switch)

    def save(self, path: Path) -> None:
        """Saves the study to a file, without waiting for the solver.

        If it raises InputError or Cancelled, it has changed nothing.
        """
        from kernelstudio.formats.atomic import write_atomically
        from kernelstudio.formats.study.study_file import check_replaceable, dumps

        study, title = self.as_seen(), tr("Saving {name}").format(name=path.name)
        check_replaceable(path)
        data = wait_for(title, lambda progress: dumps(study, partial(counted, progress=progress)))
        wait_for(title, lambda progress: write_atomically(path, data), may_cancel=False)
        self._standing.origin = AutosaveOrigin(path.stem, path, stamp_of(path))
        self.mark_clean()

    def as_seen(self) -> Study:
        """Returns the study and its scenes, with the multipliers if they are known for it."""
        study, solved, clean = self._whole, self.bench.live.solved, self._standing.clean

        def poses_the_same(other: Study) -> bool:
            return (other.dataset, other.settings) == (study.dataset, study.settings)

        starts_alike = solved and solved.study.multipliers == study.multipliers
        if solved and solved.trained and starts_alike and poses_the_same(solved.study):
            return with_multipliers(study, solved.trained)
        # Those that it was opened with still hold while the solver is checking them.
        return study if clean and poses_the_same(clean) else replace(study, multipliers=None)

    def recover(self, autosave: Autosave, study: Study, origin: AutosaveOrigin) -> None:
        """Takes over the work of a crashed document, and its copy, so that a copy always exists."""
        self._drop_copy()
        self._autosave, self._has_copy, self._settled = autosave, True, {}
        self.bench.reset(study)
        self._stand(_Standing(origin, None))

    def close(self) -> None:
        """Deletes the autosaved copy and stops the solver, once the work is saved or given up."""
        self._is_closed = True
        self._drop_copy()
        self.bench.live.stop()

    def _drop_copy(self) -> None:
        self._next_copy.cancel()
        self._writer.stop()
        for copy in (self._autosave, *self._spare_copies.values()):
            copy.discard()

    def _stand(self, standing: _Standing) -> None:
        self._standing = standing
        self._update()

    def _update(self) -> None:
        now = (self._standing.origin, self.is_modified)
        # Not debounced, or steady editing would put the autosave off for ever.
        if (now[1] or self._has_copy) and not self._is_closed:
            self._next_copy.throttle(round(1000 * AUTOSAVE_DELAY))
        if now != self._shown:
            self._shown = now
            self.changed.emit()

    def _write_copy(self) -> None:
        """Writes the autosaved copy.

        Replaced work gets a copy of its own, which is written before the main copy loses that work.
        """
        autosave, origin = self._autosave, self._standing.origin
        self._has_copy = self.is_modified
        # The study's own file does not count, as saving the restored study would replace it.
        wanted = self.replaced_work(overwritten=self.path)
        study = self.as_seen() if self._has_copy else None
        for work in wanted:
            self._spare_copies.setdefault(work, Autosave())
        spares, spare_origin = dict(self._spare_copies), AutosaveOrigin(tr("Earlier work"))

        def write(_: object) -> None:
            for work in wanted:
                if not spares[work].path.exists():
                    spares[work].write(work.study, spare_origin)
            if study:
                autosave.write(study, origin)
            else:
                autosave.discard()
            for work in spares.keys() - wanted:
                spares[work].discard()

        self._writer.submit(write)

    def _warn(self, cause: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            message = tr("Autosave failed. Please save your work with File → Save. {cause}")
            self.bench.noticed.emit(message.format(cause=cause))
