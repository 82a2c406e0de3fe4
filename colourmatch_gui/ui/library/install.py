"""The commands that work on a whole library, from any page. Their code loads on first use."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from colourmatch_gui.library.backups import copy_library
from colourmatch_gui.library.store import SUFFIX
from colourmatch_gui.ui.services.exporter import Exporter
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.shell.menus import Menus
from colourmatch_gui.ui.widgets.controls import action
from colourmatch_gui.ui.widgets.files import ask_folder, ask_save_path
from colourmatch_gui.ui.widgets.text import counted
from colourmatch_gui.workflows.shades.targets import add_jobs


def install(window: QWidget, session: Session, menus: Menus) -> None:
    new = action(window, "&New library…", partial(new_library, window, session), "Ctrl+N")
    menus.add("Library", new)
    menus.add(
        "File",
        action(window, "&Back up the library…", partial(back_up, window, session)),
        action(window, "Export the library as &tables…", partial(export_tables, window, session)),
    )
    session.recipes_found.connect(partial(_offer, window, session))


def new_library(window: QWidget, session: Session, paths: Sequence[Path] = ()) -> None:
    from colourmatch_gui.ui.new_library.wizard import NewLibraryDialog
    from colourmatch_gui.workflows.libraries.demo import is_demo, own_standards

    tried = own_standards(session.library) if is_demo(session.path) else []

    def show_proof() -> None:
        session.page_requested.emit("Library")
        session.samples_requested.emit()
        if tried:
            what, carry = counted(len(tried), "standard"), partial(add_jobs, shades=tried)
            bring = partial(session.edit, f"bringing in of {what}", carry)
            session.notify(
                f"You tried {what} of your own in the demo.", "info", {"Bring along": bring}
            )

    dialog = NewLibraryDialog(window, session, paths)
    dialog.created.connect(show_proof)
    dialog.open()


def add_samples(window: QWidget, session: Session, paths: Sequence[Path] = ()) -> None:
    from colourmatch_gui.ui.new_library.wizard import AddSamplesDialog

    dialog = AddSamplesDialog(window, session)
    dialog.open()
    if paths:
        dialog.take(paths)


def _offer(window: QWidget, session: Session, paths: list[Path]) -> None:
    files = f"{paths[0].name} has" if len(paths) == 1 else f"{len(paths)} of these files have"
    actions: dict[str, Callable[[], object]] = {
        "Build a library…": partial(new_library, window, session, paths)
    }
    if not session.library.settings.simulated:
        actions["Add to this one…"] = partial(add_samples, window, session, paths)
    session.notify(
        f"{files} amounts as well as curves. Build a library from them to match with your own "
        "colorants, and see how well it predicts your samples.",
        "info",
        actions,
    )


def back_up(window: QWidget, session: Session) -> None:
    path = session.path
    name = f"{path.stem} backup {date.today()}"
    if copy := ask_save_path(window, "Back up the library", name, {SUFFIX: "Library"}):

        def work() -> str:
            kept = copy_library(path, copy)
            return f"Backed up as {copy.name}." + (f" The old one is {kept.name}." if kept else "")

        Exporter(session, window).behind(work)


def export_tables(window: QWidget, session: Session) -> None:
    from colourmatch_gui.library.backups import free_path
    from colourmatch_gui.workflows.libraries import archive

    if parent := ask_folder(window, "Make a folder of tables in"):
        session.catch_up()
        library = session.library
        folder = free_path(parent, f"{library.settings.name} tables", "")

        def work() -> str:
            tables = archive.export_tables(library, folder)
            return f"Saved {counted(len(tables), 'table')} in {folder}."

        Exporter(session, window).behind(work)
