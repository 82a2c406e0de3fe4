"""The commands that look after the book, from any page. Their code loads on first use."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from colourmatch_gui.errors import UserError
from colourmatch_gui.library import store
from colourmatch_gui.library.lists import with_ids
from colourmatch_gui.ui.services.folder_watcher import FolderWatcher
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.shell.menus import Menus, add_choice
from colourmatch_gui.ui.widgets.controls import action
from colourmatch_gui.ui.widgets.files import ask_files, ask_folder
from colourmatch_gui.ui.widgets.text import counted, menu_text
from colourmatch_gui.workflows.libraries.ranges import bring_in_ranges
from colourmatch_gui.workflows.libraries.workspace import Workspace
from colourmatch_gui.workflows.shades.past_dips import fill_book, unfiled_dips


def install(window: QWidget, session: Session, menus: Menus) -> None:
    ranges = QMenu("&Dye ranges", window)
    ranges.aboutToShow.connect(partial(_list_ranges, window, session, ranges))
    menus.add("Library", ranges.menuAction())
    watcher = FolderWatcher(session, window)
    watch = action(window, "", partial(_watch, window, watcher))

    def name_watch() -> None:
        folder = watcher.watched and menu_text(Path(watcher.watched.folder).name)
        watch.setText(f"Stop &watching {folder}" if watcher.watched else "&Watch a folder…")

    def wanted() -> Path:
        return session.stands_in_for or session.path

    watcher.changed.connect(name_watch)
    name_watch()
    menus.add(
        "File",
        watch,
        action(window, "Bi&n…", partial(_open_bin, window, session)),
        action(window, "Re&store a backup…", lambda: _restore(window, session, wanted())),
        action(window, "Salvage a damaged librar&y…", partial(_ask_to_salvage, window, session)),
    )
    session.restore_requested.connect(partial(_restore, window, session))
    session.salvage_requested.connect(partial(_salvage, window, session))
    session.targets_imported.connect(partial(_offer_past_dips, session))


def bring_in_past_dips(session: Session) -> None:
    before = len(session.library.trials)
    if session.edit("bringing in of past dips", fill_book):
        if dips := len(session.library.trials) - before:
            session.page_requested.emit("Shades")
            session.notify(f"Filed {counted(dips, 'past dip')} under their shades.", "info")
        else:
            advice = "Add samples from a table with a “standard” column, on the Library page."
            session.notify(f"No sample that names a standard is waiting. {advice}", "warning")


def _offer_past_dips(session: Session, ids: list[str]) -> None:
    dips = unfiled_dips(session.library)
    names = {each.name.casefold() for each in with_ids(session.library.targets, ids)}
    if not names.isdisjoint(each.casefold() for each in dips):
        session.notify(
            f"The samples hold {counted(sum(map(len, dips.values())), 'past dip')} of "
            f"{counted(len(dips), 'shade')}. They can go into the shade book as trials, with "
            "the approved recipes.",
            "info",
            {"Fill the book": partial(bring_in_past_dips, session)},
        )


def _list_ranges(window: QWidget, session: Session, menu: QMenu) -> None:
    menu.clear()
    try:
        names = store.ranges_in(session.path)
    except UserError as error:
        session.notify(str(error))
        return
    for key, name in names.items():
        is_open = key == session.workspace.range_id
        add_choice(menu, name, partial(session.open, session.path, key), is_open)
    menu.addSeparator()
    menu.addAction("&Bring in another library as a range…", partial(_bring_in, window, session))
    if len(names) > 1:
        menu.addAction("&Remove the open range…", partial(_ask_to_remove, window, session))


def _ask_to_remove(window: QWidget, session: Session) -> None:
    from colourmatch_gui.ui.shades.recovery import ask_to_remove_range

    ask_to_remove_range(window, session)


def _bring_in(window: QWidget, session: Session) -> None:
    if paths := ask_files(window, "Bring in as a range", "Libraries", [store.SUFFIX]):
        try:
            first, *_ = bring_in_ranges(Workspace(session.path), paths[0])
        except UserError as error:
            session.notify(str(error))
            return
        session.open(session.path, first)


def _watch(window: QWidget, watcher: FolderWatcher) -> None:
    if watcher.watched:
        watcher.stop()
    elif folder := ask_folder(window, "Watch the folder that the instrument exports to"):
        watcher.watch(folder)


def _open_bin(window: QWidget, session: Session) -> None:
    from colourmatch_gui.ui.shades.bin_dialog import BinDialog

    BinDialog(window, session).open()


def _restore(window: QWidget, session: Session, path: Path) -> None:
    from colourmatch_gui.ui.shades.recovery import ask_to_restore

    ask_to_restore(window, session, path)


def _ask_to_salvage(window: QWidget, session: Session) -> None:
    if paths := ask_files(window, "Salvage a damaged library", "Libraries", [store.SUFFIX]):
        _salvage(window, session, paths[0])


def _salvage(window: QWidget, session: Session, path: Path) -> None:
    from colourmatch_gui.ui.shades.recovery import salvage_and_open

    salvage_and_open(window, session, path)
