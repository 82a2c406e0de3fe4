"""The lines for a list of shades. A large book's first come at once, and the rest in a moment."""

from PySide6.QtCore import QObject, Signal

from colourmatch_gui.library.catalogue import first_jobs
from colourmatch_gui.library.jobs import Job
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.widgets.tasks import TaskRunner
from colourmatch_gui.workflows.libraries.workspace import Workspace

_FIRST = 50  # a screenful


class Listing(QObject):
    ready = Signal()  # to ask again

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._runner = TaskRunner(self)
        self._runner.failed.connect(session.notify)

    def of(self, workspace: Workspace) -> list[Job]:
        if workspace.is_listed:
            return workspace.jobs()
        self._runner.run(lambda _: workspace.jobs(), lambda _: self.ready.emit())
        return first_jobs(workspace.path, workspace.range_id, _FIRST)
