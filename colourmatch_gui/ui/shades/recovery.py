"""Going back to a backup, and salvaging a damaged library."""

from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from colourmatch_gui.errors import UserError
from colourmatch_gui.library.backups import daily_backups, free_path, restore
from colourmatch_gui.library.salvage import salvage
from colourmatch_gui.library.store import SUFFIX
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.widgets.controls import button, column, open_at, row
from colourmatch_gui.ui.widgets.files import ask_files
from colourmatch_gui.ui.widgets.message import agrees, show_message
from colourmatch_gui.ui.widgets.table import Column, Table
from colourmatch_gui.ui.widgets.text import label
from colourmatch_gui.workflows.libraries.ranges import held_in_words, remove_range


def ask_to_restore(window: QWidget, session: Session, path: Path) -> None:
    dialog, problem = QDialog(window), label(tone="bad", wrap=True)
    dialog.setWindowTitle(f"Restore {path.name}")
    open_at(dialog, 560, 400)
    backups = list(daily_backups(path).items())
    column_of_days: Column[tuple[date, Path]] = Column(
        "As it was at the start of", lambda it: f"{it[0]:%Y-%m-%d, %A}", stretch=True
    )
    table = Table([column_of_days], multiple=False, empty_text="It has no daily backups yet.")
    table.set_rows(backups)
    table.select(map(id, backups[:1]))

    def go_back_to(chosen: list[Path]) -> None:
        try:
            kept = restore(chosen[0], path) if chosen else None
        except UserError as error:
            problem.setText(str(error))
            return
        if chosen and session.open(path):
            dialog.accept()
            session.notify(
                f"Restored {path.name}." + (f" What it held is now {kept.name}." if kept else ""),
                "warning",
            )

    other = button(
        "Another file…", lambda: go_back_to(ask_files(dialog, "Backup", "Libraries", [SUFFIX]))
    )
    go = button("Restore", lambda: go_back_to([it[1] for it in table.selected_rows()]), "primary")
    go.setEnabled(bool(backups))
    advice = (
        "Everyone who shares the library goes back with it. What it holds now is kept beside it."
    )
    footer = row(other, None, button("Cancel", dialog.reject), go)
    dialog.setLayout(column(label(advice, wrap=True), table, problem, footer, margin=16, gap=10))
    dialog.exec()
    dialog.deleteLater()


def ask_to_remove_range(window: QWidget, session: Session) -> None:
    name = session.library.settings.name
    advice = (
        f"“{name}” leaves this library for everyone, with its {held_in_words(session.workspace)}. "
        "It is kept as a library of its own among the backups, and can be brought in again."
    )
    agreed = agrees(window, "Remove a dye range", advice, "Remove")
    try:
        kept = remove_range(session.path, session.workspace.range_id) if agreed else None
    except UserError as error:
        session.notify(str(error))
        return
    if kept and session.open(session.path):
        session.notify(f"Removed “{name}”. It is now the library {kept}.", "warning")


def salvage_and_open(window: QWidget, session: Session, path: Path) -> None:
    out = free_path(path.parent, f"{path.stem} salvaged")
    try:
        found = salvage(path, out)
    except UserError as error:
        session.notify(str(error))
        return
    session.open(out)
    text = f"{found.in_words} They are now in {out}. {path.name} is left as it was."
    show_message(window, "Salvaged", text, "\n".join(found.lost))
