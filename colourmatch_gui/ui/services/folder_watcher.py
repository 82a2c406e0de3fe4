"""Takes in what the instrument's software exports to the watched folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from colourmatch_gui.formats.account import in_lines
from colourmatch_gui.formats.options import without_options
from colourmatch_gui.ui.services.importer import Importer
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.widgets.tasks import TaskRunner
from colourmatch_gui.ui.widgets.text import counted
from colourmatch_gui.workflows.importing.files import Imported
from colourmatch_gui.workflows.shades.watched_folder import WatchedFolder

_EVERY_MS = 1000  # and so, how long a file must have stopped growing


class FolderWatcher(QObject):
    changed = Signal()  # `watched`

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._importer = session, Importer(session, window)
        self.runner, self.watched = TaskRunner(self), WatchedFolder.remembered()
        self.runner.failed.connect(session.notify)
        self._news: Imported | None = None
        self._timer = QTimer(self, interval=_EVERY_MS)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def watch(self, folder: Path) -> None:
        def started(watched: WatchedFolder) -> None:
            self.watched = watched
            watched.remember()
            self._session.notify(f"New readings in {folder} now come in by themselves.", "info")
            self.changed.emit()

        self.runner.run(lambda _: WatchedFolder.from_now(folder), started)

    def stop(self) -> None:
        self.runner.cancel()
        self.watched = self._news = None
        WatchedFolder.forget()
        self.changed.emit()

    def _tick(self) -> None:
        """News waits for any dialog to close, so that it changes nothing under the user's hands."""
        watched = self.watched
        if watched is None or self.runner.busy or QApplication.activeModalWidget():
            return
        if self._news is None:
            self.runner.run(lambda _: watched.look(), self._heard)
            return
        news, self._news = self._news, None
        problems = [*(str(error) for _, error in news.problems), *in_lines(news.remarks.faults)]
        for problem in problems:
            self._session.notify(without_options(problem))
        if news.shades:
            self._bring_in(news)
        watched.remember()

    def _bring_in(self, news: Imported) -> None:
        """The folder gives each reading only once, so those that are turned down stay on offer."""
        if not self._importer.keep_as_targets(news):
            count = counted(len(news.shades), "new reading")
            again: dict[str, Callable[[], object]] = {"Bring in": partial(self._bring_in, news)}
            self._session.notify(f"Left in the watched folder: {count}.", "warning", again)

    def _heard(self, news: Imported | None) -> None:
        self._news = news
        if news:
            self._tick()
