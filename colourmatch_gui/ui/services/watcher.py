"""Notices when another program saves to the open library, or a large one is damaged."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from colourmatch_gui.errors import UserError
from colourmatch_gui.library.backups import back_up_daily
from colourmatch_gui.library.database import Damaged
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.widgets.tasks import Job, TaskRunner

_EVERY_MS = 300
_CHECK_EVERY_MS = 6000  # by when the start is over
_AFTER_A_FAILURE_MS = 10_000  # so that the notice of it can be dismissed


class Watcher(QObject):
    """Asks the file, as network drives send no word; and from a worker, as they can be slow."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._runner = session, TaskRunner(self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._look)
        self._timer.start(_EVERY_MS)
        self._checker = TaskRunner(self)
        self._checked: tuple[Path, date] | None = None
        checks = QTimer(self, interval=_CHECK_EVERY_MS)
        checks.timeout.connect(self._check)
        checks.start()

    def _check(self) -> None:
        """A large book is checked whole only by its daily backup, too slow to leave to an edit."""
        workspace = self._session.workspace

        def back_up(_: Job) -> Damaged | None:
            try:
                back_up_daily(workspace.path, date.today())
            except UserError as error:  # any other is told by the first edit
                return error if isinstance(error, Damaged) else None
            return None

        today = workspace.path, date.today()
        if not (workspace.is_read_whole or self._checked == today):
            self._checked = today
            self._checker.run(back_up, partial(self._tell, workspace.path))

    def _tell(self, path: Path, damage: Damaged | None) -> None:
        if damage:
            self._session.tell(damage, path)

    def _look(self) -> None:
        workspace = self._session.workspace
        self._runner.run(lambda _: workspace.is_behind(), self._heard)

    def _heard(self, behind: bool) -> None:
        self._timer.start(_EVERY_MS)
        if behind and not self._session.catch_up():
            self._timer.start(_AFTER_A_FAILURE_MS)
