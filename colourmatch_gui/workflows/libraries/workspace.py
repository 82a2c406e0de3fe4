"""The open library. Every edit is saved at once and can be undone.

Other programs may write to the same file. Their changes are taken in before each edit, and an edit
is refused if they alter what it was worked out from.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple, TypeAlias

from colourmatch_gui.errors import UserError
from colourmatch_gui.library import store
from colourmatch_gui.library.approval import check_lock
from colourmatch_gui.library.backups import back_up_daily
from colourmatch_gui.library.database import ChangedElsewhere, Damaged
from colourmatch_gui.library.jobs import Job
from colourmatch_gui.library.lists import Shelved, changes_between, shelved_like
from colourmatch_gui.library.records import Deleted, Library
from colourmatch_gui.workflows.libraries.changes import (
    is_opened_afresh,
    same_basis,
    sharing_unchanged,
    taken_back,
)
from colourmatch_gui.workflows.libraries.listing import Jobs

Edit: TypeAlias = Callable[[Library], Library]

_MOST_UNDO_STEPS = 100


class Outdated(UserError):
    def __init__(self) -> None:
        super().__init__(
            "Another window or program has just changed the library, so nothing was saved; "
            "look again, then try again"
        )


class Step(NamedTuple):
    label: str  # completes "Undo …"
    before: Library
    after: Library


class Workspace:
    def __init__(self, path: Path, range_id: str = "") -> None:
        self.path, self.range_id = path, range_id
        self._file = store.RangeFile(path, range_id)
        self.library = self._file.read()
        self._jobs = Jobs(range_id)
        self.undo_steps: list[Step] = []
        self.redo_steps: list[Step] = []
        self.why_no_backup = ""  # if today's could not be made
        self._backed_up: date | None = None

    def jobs(self) -> list[Job]:
        """The line of each target. Any thread may ask."""
        return self._jobs.of(self.library)

    @property
    def is_listed(self) -> bool:
        """Whether `jobs` will be quick."""
        return self.is_read_whole or self._jobs.is_read

    @property
    def is_read_whole(self) -> bool:
        return not isinstance(self.library.targets, Shelved)

    def is_behind(self) -> bool:
        """Whether the file must be read again. Any thread may ask.

        A file that cannot be read just now holds nothing newer that can be known.
        """
        try:
            return self._file.is_behind()
        except UserError as error:
            return isinstance(error, Damaged)

    def catch_up(self) -> bool:
        """Takes in what other programs have saved. True if there was any."""
        before = self.library
        if self.is_behind():
            read = self._file.read(before)
            if is_opened_afresh(before, read):
                self.library, self.undo_steps, self.redo_steps = read, [], []
            else:
                self.library = sharing_unchanged(before, read)
        return self.library is not before

    def confirm(self, target_id: str | None = None) -> None:
        """Catches up, and raises Outdated if that changes any result, or any for this target."""
        before = self.library
        if self.catch_up() and not same_basis(before, self.library, target_id):
            raise Outdated

    def edit(self, label: str, change: Edit, target_id: str | None = None) -> None:
        """Applies and saves a change, unless `confirm` finds that it rests on an older state."""
        while True:
            self.confirm(target_id)
            before = self.library
            if (after := change(before)) is before:
                return
            after = replace(
                after,
                targets=shelved_like(before.targets, after.targets),
                trials=shelved_like(before.trials, after.trials),
            )
            check_lock(before, after)
            if self._saved(_binning(before, after)):
                break
        self.undo_steps = [*self.undo_steps, Step(label, before, self.library)][-_MOST_UNDO_STEPS:]
        self.redo_steps = []

    def undo(self) -> None:
        self._take_step(self.undo_steps, self.redo_steps)

    def redo(self) -> None:
        self._take_step(self.redo_steps, self.undo_steps)

    def _take_step(self, steps: list[Step], way_back: list[Step]) -> None:
        """Takes back that one edit, and leaves all that others have done since."""
        label, before, after = steps[-1]
        while True:
            self.catch_up()
            now = self.library
            if is_opened_afresh(after, now):
                raise Outdated
            if (back := taken_back(before, after, now)) is None:
                steps.pop()
                raise UserError(
                    f"The {label} stays, because another window has since changed the same things"
                )
            if self._saved(back):
                break
        steps.pop()
        way_back.append(Step(label, now, back))

    def _saved(self, library: Library) -> bool:
        """False if another program got in between the check and the saving."""
        today, problem = date.today(), ""
        if self._backed_up != today:
            try:
                back_up_daily(self.path, today)
            except Damaged:
                raise
            except UserError as error:
                problem = f"Today’s backup was not made. {error}"
        try:
            self._file.write(self.library, library)
        except ChangedElsewhere:
            return False
        # Only now, since what stops the edit too is tried again with it, and is told once.
        self.library, self._backed_up, self.why_no_backup = library, today, problem
        return True


def _binning(before: Library, after: Library) -> Library:
    """With whatever the edit deleted in the bin."""
    names = ("colorants", "samples", "targets", "trials")
    gone = [tuple(changes_between(getattr(before, it), getattr(after, it))[1]) for it in names]
    if not any(gone):
        return after
    colorants, samples, targets, trials = gone
    deleted = Deleted(before.settings.unit, colorants, samples, targets, trials)
    return replace(after, bin=(*after.bin, deleted))
