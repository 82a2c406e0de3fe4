"""Renaming and deleting targets, from any table that lists them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence

from colourmatch_gui.library.jobs import Job
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.spectra.entries import TargetRow
from colourmatch_gui.ui.widgets.controls import action
from colourmatch_gui.ui.widgets.table import Table
from colourmatch_gui.ui.widgets.text import counted
from colourmatch_gui.workflows.shades.targets import delete_targets, rename_target


def rename(session: Session, entry: TargetRow | Job, name: str) -> None:
    session.edit("renaming", partial(rename_target, target_id=entry.id, name=name))


def delete(session: Session, ids: list[str]) -> None:
    trials, what = len(session.library.trials), counted(len(ids), "target")
    if ids and session.edit(f"deletion of {what}", partial(delete_targets, ids=ids)):
        if lost := trials - len(session.library.trials):
            what += f" and {counted(lost, 'trial')}"
        session.notify(
            f"Deleted {what}. Edit › Undo takes this back, and so does File › Bin.", "info"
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
        lambda: delete(session, [it.id for it in table.selected_rows()]),
        QKeySequence.StandardKey.Delete,
    )
    deleting.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    return action(table, "Re&name", start_renaming, "F2"), deleting
