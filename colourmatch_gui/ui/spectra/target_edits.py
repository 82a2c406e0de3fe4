"""Renaming and deleting targets, from any table that lists them."""

from functools import partial
from itertools import chain

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from colourmatch_gui.library.jobs import Job
from colourmatch_gui.library.lists import with_ids
from colourmatch_gui.library.records import Library
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.spectra.entries import TargetRow
from colourmatch_gui.ui.widgets.controls import action
from colourmatch_gui.ui.widgets.message import agrees
from colourmatch_gui.ui.widgets.table import Table
from colourmatch_gui.ui.widgets.text import counted
from colourmatch_gui.words import plural
from colourmatch_gui.workflows.libraries.assembly_summary import listed
from colourmatch_gui.workflows.libraries.bin import count_trials, counts_in_words
from colourmatch_gui.workflows.libraries.changes import same_job
from colourmatch_gui.workflows.libraries.workspace import Outdated
from colourmatch_gui.workflows.shades.targets import delete_targets, rename_target


def rename(session: Session, entry: TargetRow | Job, name: str) -> None:
    session.edit("renaming", partial(rename_target, target_id=entry.id, name=name))


def delete(parent: QWidget, session: Session, ids: list[str]) -> None:
    """It asks first if an approved recipe would go too."""
    library, what = session.library, counted(len(ids), "target")
    trials = list(chain.from_iterable(library.histories_of(ids)))
    everything = counts_in_words({"target": len(ids)} | count_trials(trials))
    if approved := with_ids(library.targets, {it.target_id for it in trials if it.version}):
        names = listed([each.name for each in approved])
        question = (
            f"This also deletes the approved {plural(len(approved), 'recipe')} of {names}. "
            f"To go to the bin: {everything}."
        )
        if not agrees(parent, f"Delete {what}?", question, "Delete"):
            return

    def change(now: Library) -> Library:
        if not all(same_job(library, now, each) for each in ids if now is not library):
            raise Outdated
        return delete_targets(now, ids)

    if ids and session.edit(f"deletion of {what}", change):
        session.notify(
            f"Deleted {everything}. Edit › Undo takes this back, and so does File › Bin.", "info"
        )


def rename_and_delete(
    session: Session, table: Table[TargetRow] | Table[Job]
) -> tuple[QAction, QAction]:
    """For a table whose first column is the name."""

    def start_renaming() -> None:
        name = table.currentIndex().siblingAtColumn(0)
        table.setCurrentIndex(name)
        table.edit(name)

    deleting = action(
        table,
        "&Delete",
        lambda: delete(table, session, [it.id for it in table.selected_rows()]),
        QKeySequence.StandardKey.Delete,
    )
    deleting.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    return action(table, "Re&name", start_renaming, "F2"), deleting
