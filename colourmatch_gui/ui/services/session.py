"""What the pages share: the open library, the current target and a way to speak to the user."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from PySide6.QtCore import QObject, Signal

from colourmatch_gui.colorimetry.profile import Profile
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.database import Damaged
from colourmatch_gui.library.lists import find, ids_in
from colourmatch_gui.library.records import Library, Target
from colourmatch_gui.ui.services.training import TrainingService
from colourmatch_gui.workflows.libraries.changes import is_opened_afresh
from colourmatch_gui.workflows.libraries.workspace import Edit, Outdated, Workspace

Level: TypeAlias = Literal["info", "warning", "problem"]


class Notice(NamedTuple):
    text: str
    level: Level
    actions: dict[str, Callable[[], object]]  # buttons, by their text
    applies: Callable[[], bool] = lambda: True  # once it does not, it goes away by itself


class Session(QObject):
    opened = Signal()  # another library
    changed = Signal(object)  # an edit, undo or redo; carries the Library as it was before
    changed_elsewhere = Signal(object)  # the same, just before it, if another program made it
    current_target_changed = Signal()
    notice = Signal(object)
    page_requested = Signal(str)  # a page's title
    samples_requested = Signal()  # on the Library page
    import_requested = Signal()  # asks the user for files of targets
    targets_imported = Signal(list)  # their ids, whether new or already there
    salvage_requested = Signal(object)  # the Path of a damaged library
    restore_requested = Signal(object)
    recipes_found = Signal(list)  # the Paths of imported files that hold recipes

    def __init__(self, workspace: Workspace, stands_in_for: Path | None = None) -> None:
        super().__init__()
        self.workspace = workspace
        self.stands_in_for = stands_in_for  # the library that was wanted, if it would not open
        self.outdated_dialogs: set[QObject] = set()  # while there are any, nothing can be saved
        self.trainer = TrainingService(self, workspace)
        self.current_target_id: str | None = None
        self._keep_a_current_target()

    @property
    def library(self) -> Library:
        return self.workspace.library

    @property
    def path(self) -> Path:
        return self.workspace.path

    @property
    def profile(self) -> Profile:
        return self.library.settings.profile

    @property
    def current_target(self) -> Target | None:
        return find(self.library.targets, self.current_target_id)

    def set_current_target(self, target_id: str | None) -> None:
        if target_id != self.current_target_id:
            self.current_target_id = target_id
            self.current_target_changed.emit()

    def notify(
        self,
        text: str,
        level: Level = "problem",
        actions: dict[str, Callable[[], object]] | None = None,
    ) -> None:
        """Information with no buttons goes away by itself; the rest stays until dismissed."""
        self.notice.emit(Notice(text, level, actions or {}))

    def open(self, path: Path, range_id: str = "") -> bool:
        try:
            workspace = Workspace(path.absolute(), range_id)
        except UserError as error:
            self.tell(error, path.absolute())
            return False
        self.move_to(workspace)
        return True

    def move_to(self, workspace: Workspace) -> None:
        """Opens a library that has been read already, which a worker can do."""
        self.workspace, self.stands_in_for = workspace, None
        self.current_target_id = None
        self._keep_a_current_target()
        self.trainer.library_opened(workspace)
        self.opened.emit()
        self.current_target_changed.emit()

    def edit(self, label: str, change: Edit) -> bool:
        """Saves a change at once. `label` completes "Undo …". False if it was refused.

        It is refused if another program has changed what is on show, even a moment ago.
        """
        target_id = self.current_target_id
        if not self._attempt(partial(self.workspace.confirm, target_id), elsewhere=True):
            return False
        if self.outdated_dialogs:
            self.notify(str(Outdated()))
            return False
        return self._attempt(partial(self.workspace.edit, label, change, target_id))

    def catch_up(self) -> bool:
        """Takes in what other programs have saved. False if that could not be read."""
        return self._attempt(self.workspace.catch_up, elsewhere=True)

    def still_holds(self, library: Library) -> bool:
        """Whether something made from `library` may go into a file. If not, it says why."""
        if (holds := self.catch_up()) and self.library is not library:
            self.notify(str(Outdated()))
            return False
        return holds

    def undo(self) -> None:
        if self.workspace.undo_steps and self.catch_up():
            self._attempt(self.workspace.undo)

    def redo(self) -> None:
        if self.workspace.redo_steps and self.catch_up():
            self._attempt(self.workspace.redo)

    def ways_out_for(self, path: Path) -> dict[str, Callable[[], object]]:
        """The buttons of a notice about a damaged library."""
        return {
            "Salvage…": partial(self.salvage_requested.emit, path),
            "Restore a backup…": partial(self.restore_requested.emit, path),
        }

    def tell(self, error: UserError, path: Path) -> None:
        self.notify(
            str(error), actions=self.ways_out_for(path) if isinstance(error, Damaged) else {}
        )

    def _attempt(self, step: Callable[[], object], elsewhere: bool = False) -> bool:
        before, current = self.library, self.current_target_id
        try:
            step()
        except UserError as error:
            # A refused step can have changed the library only by taking in another's work.
            elsewhere = True
            self.tell(error, self.path)
            return False
        finally:
            if why := self.workspace.why_no_backup:
                self.workspace.why_no_backup = ""
                self.notify(why, "warning")
            if is_opened_afresh(before, self.library):
                self.changed_elsewhere.emit(before)
                self.move_to(self.workspace)
            elif self.library is not before:
                self._keep_a_current_target(before.targets)
                self.trainer.library_changed(before)
                if elsewhere:
                    self.changed_elsewhere.emit(before)
                self.changed.emit(before)
                if self.current_target_id != current:
                    self.current_target_changed.emit()
        return True

    def _keep_a_current_target(self, before: Sequence[Target] = ()) -> None:
        """When the current target goes, the one that takes its place in the list follows it."""
        targets, gone = self.library.targets, self.current_target_id
        if self.current_target is None:
            place = ids_in(before).index(gone) if gone and find(before, gone) else 0
            self.current_target_id = targets[min(place, len(targets) - 1)].id if targets else None
