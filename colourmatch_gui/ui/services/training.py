"""Keeps the open library's models up to date, behind the window."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from colourmatch_gui.library import store
from colourmatch_gui.library.records import Library, Target
from colourmatch_gui.models.forward import ModelKind
from colourmatch_gui.ui.widgets.tasks import Job, TaskRunner
from colourmatch_gui.workflows.libraries.workspace import Workspace

if TYPE_CHECKING:
    from colourmatch_gui.matching.experience import Experience
    from colourmatch_gui.matching.matcher import Matcher
    from colourmatch_gui.workflows.libraries.trained_library import TrainedLibrary

OUT_OF_DATE = "Out of date: the library has changed since these models were trained."


class TrainingService(QObject):
    """The models' code is slow to load, so it is imported where it is used, off the first paint."""

    changed = Signal()  # `modelled`, `current` or `problem`

    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self.modelled: TrainedLibrary | None = None
        self.current = False  # whether `modelled` was trained on the library as it now stands
        self.problem = ""  # why training ended with no models
        self.runner = TaskRunner(self)
        self._workspace, self._started = workspace, False
        self._experience: Experience | None = None  # of `modelled`
        self._matchers: dict[ModelKind | None, Matcher] = {}
        self.runner.failed.connect(self._stopped)
        self.runner.broke.connect(lambda: self._stopped("Training ended unexpectedly"))
        self.runner.cancelled.connect(lambda: self._stopped("Training was cancelled"))

    def start(self) -> None:
        """For any page that needs models to call. From then on they follow the library."""
        if not self._started:
            self._started = True
            self.train()

    def matcher(
        self, kind: ModelKind | None = None, target: Target | None = None
    ) -> "Matcher | None":
        """Under the library's present settings, with the best model unless told.

        It predicts over the backing of `target`. It is the same object until something that bears
        on a match changes.
        """
        library = self._workspace.library
        if self.modelled is None or not self.modelled.can_serve(library):
            return None
        known = self._matchers.get(kind)
        if not (
            known and known.trained is self.modelled.trained and _alike(known.library, library)
        ):
            known = self._matchers[kind] = self.modelled.matcher(kind, library, self._experience)
        return known.for_target(target)

    def library_changed(self, before: Library) -> None:
        """The session calls this first, so that no page takes stale models for current."""
        if self._started:
            from colourmatch_gui.workflows.libraries.trained_library import may_change_models

            if may_change_models(before, self._workspace.library):
                self.train()

    def library_opened(self, workspace: Workspace) -> None:
        self._workspace, self.modelled, self.current = workspace, None, False
        self._matchers.clear()
        if self._started:
            self.train()

    def train(self, afresh: bool = False) -> None:
        """Unless `afresh`, the models stored in the library serve if they are still current."""
        workspace, library, known = self._workspace, self._workspace.library, self.modelled

        def models(job: Job) -> tuple["TrainedLibrary", bytes]:
            from colourmatch_gui.models.training_set import training_set
            from colourmatch_gui.workflows.libraries.trained_library import (
                decoded_training,
                encoded_training,
                from_stored,
            )
            from colourmatch_gui.workflows.subprocess_work import run_in_subprocess

            samples = training_set(library)
            if not afresh:
                stored = partial(store.load_models, workspace.path, workspace.range_id)
                same = known and known.following(library, samples)
                if served := same or from_stored(library, samples, stored()):
                    return served, b""
            report = partial(job.report, text="Training…")
            report(0)
            work = partial(encoded_training, samples, library.settings)
            trained = decoded_training(library, samples, run_in_subprocess(work, report, job.check))
            return trained, trained.encoded()

        def work(job: Job) -> tuple["TrainedLibrary", "Experience", bytes]:
            modelled, encoded = models(job)
            return modelled, modelled.experience(), encoded

        def done(result: tuple["TrainedLibrary", "Experience", bytes]) -> None:
            from colourmatch_gui.workflows.libraries.trained_library import keep_models

            (self.modelled, self._experience, encoded), self.current = result, True
            self._matchers.clear()
            if encoded:
                keep_models(workspace, encoded)
            self.changed.emit()

        self.current, self.problem = self.current and afresh, ""
        self.runner.run(work, done)
        self.changed.emit()

    def _stopped(self, problem: str) -> None:
        self.problem = problem
        self.changed.emit()


def _alike(one: Library, other: Library) -> bool:
    settings = replace(one.settings, bench=other.settings.bench)
    return (settings, one.colorants) == (other.settings, other.colorants)
