"""The main window: the frame that holds the pages."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QApplication,
    QMainWindow,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from colourmatch_gui.colorimetry.lab import weights
from colourmatch_gui.library.store import SUFFIX
from colourmatch_gui.ui.services.importer import Importer
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.services.watcher import Watcher
from colourmatch_gui.ui.shell.header import Header, Rail
from colourmatch_gui.ui.shell.manual import Manual
from colourmatch_gui.ui.shell.menus import Menus
from colourmatch_gui.ui.shell.notices import NoticeBar
from colourmatch_gui.ui.shell.page import Page
from colourmatch_gui.ui.shell.pages import PAGES, PageEntry
from colourmatch_gui.ui.widgets.controls import GAP, action, column, open_at, row
from colourmatch_gui.ui.widgets.empty import EmptyState
from colourmatch_gui.ui.widgets.files import accept_as_copy, dropped_paths
from colourmatch_gui.ui.widgets.preferences import preferences, remember_library, remembered
from colourmatch_gui.ui.widgets.tasks import Job, TaskRunner
from colourmatch_gui.ui.widgets.theme import theme


class MainWindow(QMainWindow):
    loaded = Signal()  # the first page is up

    def __init__(self, session: Session, entries: Sequence[PageEntry] = PAGES) -> None:
        super().__init__()
        theme().dress(self)
        self.session = session
        session.setParent(self)
        self.pages: dict[str, Page] = {}  # those built so far
        self._entries = {entry.title: entry for entry in entries}
        last_page = str(preferences().value("page", ""))
        self.page_title = last_page if last_page in self._entries else entries[0].title
        self._loader = TaskRunner(self)
        Watcher(session, self)
        self.importer = Importer(session, self)
        self.menus = Menus(self, session)
        self.menus.fill(self.importer, self.paste, self.show_manual)
        self.header = Header(session, self.menus, self.importer)
        self.rail = Rail(entries, self.show_page)
        self.rail.set_current(self.page_title)
        self.notices = NoticeBar(self)
        self._stack = QStackedWidget()
        # A page asks for more room before it is filled, and would push the window off the screen.
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(1000, 500)
        self._stack.addWidget(EmptyState("ColourMatch", "Opening the library…", icon_name="app"))
        work = column(self.notices, self._stack, gap=0)
        work.setStretchFactor(self._stack, 1)
        work.setContentsMargins(0, 0, GAP, GAP)
        centre = QWidget()
        centre.setLayout(column(self.header, row(self.rail, work, gap=0), gap=0))
        self.setCentralWidget(centre)
        self.setAcceptDrops(True)
        for place, title in enumerate(self._entries, 1):
            show = partial(self.show_page, title)
            self.menus.add("View", action(self, title, show, f"Ctrl+{place}"))
        session.notice.connect(self.notices.add)
        session.changed.connect(self.notices.drop_outdated)
        self.importer.finished.connect(self.notices.drop_outdated)
        session.page_requested.connect(self.show_page)
        session.import_requested.connect(self.importer.ask_for_files)
        session.opened.connect(self._library_opened)
        session.changed.connect(self._name_window)
        session.changed_elsewhere.connect(self._say_changed)
        self._library_opened()
        if not self.restoreGeometry(remembered("geometry")):
            open_at(self, 1440, 860)
        # So that no button wears the focus ring before the keyboard is used.
        self.setFocus()

    def load_pages(self, files: Sequence[Path] = ()) -> None:
        """Loads colour science behind the painted window, then opens the first page and files."""
        profile, first = self.session.profile, self._entries[self.page_title]

        def build(_: object) -> None:
            self._page(self.page_title)
            QTimer.singleShot(1, self, show)  # lets input through between the two

        def show() -> None:
            self.show_page(self.page_title)
            self.install_pages()
            self.open_paths(files)
            self.loaded.emit()

        def load(_: Job) -> None:
            for light in profile.lights:
                weights(light, profile.observer)
            # The pages' modules make no widgets as they load, so any thread can load them.
            for name in filter(
                None, (first.page, *(entry.install for entry in self._entries.values()))
            ):
                resolve_name(name)

        self._loader.run(load, build)

    def prepare_pages(self) -> None:
        """Builds the pages that have not been opened, one at a time, so that each opens at once."""

        def build(_: object) -> None:
            self._page(entry.title)
            self.prepare_pages()

        if waiting := [each for each in self._entries.values() if each.title not in self.pages]:
            entry = waiting[0]
            self._loader.run(lambda _: resolve_name(entry.page), build)

    def install_pages(self) -> None:
        for entry in self._entries.values():
            if entry.install:
                resolve_name(entry.install)(self, self.session, self.menus)

    def _page(self, title: str) -> Page:
        if title not in self.pages:
            self.pages[title] = page = resolve_name(self._entries[title].page)(self.session)
            self._stack.addWidget(page)
        return self.pages[title]

    def show_page(self, title: str) -> Page:
        self.page_title, page = title, self._page(title)
        self._stack.setCurrentWidget(page)
        self.rail.set_current(title)
        self.menus.show_page(page)
        self.header.export_button.setEnabled(self.menus.export.isEnabled())
        return page

    def show_manual(self) -> None:
        entry = self._entries[self.page_title]
        Manual(self, entry.manual or entry.title.lower()).show()

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Opens a library if there is one among them, and imports the rest into it."""
        libraries = [path for path in paths if path.suffix.lower() == SUFFIX]
        if libraries and not self.session.open(libraries[0]):
            return
        if others := [path for path in paths if path not in libraries]:
            self.importer.add_targets(others)

    def paste(self) -> None:
        clipboard, page = QApplication.clipboard(), self.pages.get(self.page_title)
        if paths := dropped_paths(clipboard.mimeData()):
            self.open_paths(paths)
        elif not clipboard.text().strip():
            self.session.notify("There is nothing to paste. Copy some cells first.", "info")
        elif not (page and page.paste(clipboard.text())):
            self.importer.add_targets(clipboard.text())

    def _library_opened(self) -> None:
        # The next start tries again for the library that was wanted.
        if self.session.stands_in_for is None:
            remember_library(self.session.path)
            preferences().setValue("range", self.session.workspace.range_id)
        self.notices.clear()
        self._name_window()

    def _say_changed(self) -> None:
        self.session.notify("Took in changes from another window or program.", "info")

    def _name_window(self) -> None:
        settings = self.session.library.settings
        self.setWindowTitle(f"{settings.name} – ColourMatch")
        self.setProperty("simulated", settings.simulated)  # saved plots say so

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event.mimeData()):
            accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_as_copy(event)
        self.open_paths(dropped_paths(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        settings = preferences()
        settings.setValue("geometry", self.saveGeometry())
        settings.setValue("page", self.page_title)
        for each in self.findChildren(QSplitter):
            if each.objectName():
                settings.setValue(f"splitters/{each.objectName()}", each.saveState())
        self.hide()
        for runner in self.findChildren(TaskRunner):
            runner.close()
        super().closeEvent(event)
