"""Reading files and pasted cells behind the window, and asking only what cannot be known."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from colourmatch_gui.formats.account import in_lines
from colourmatch_gui.formats.options import NO_OPTIONS, without_options
from colourmatch_gui.formats.read import SUFFIXES
from colourmatch_gui.library.lists import ids_in
from colourmatch_gui.library.records import Library
from colourmatch_gui.ui.preview.questions import Answered, preview, settle
from colourmatch_gui.ui.services.session import Level, Notice, Session
from colourmatch_gui.ui.services.stand_in import settle_library
from colourmatch_gui.ui.widgets.files import ask_files, ask_folder
from colourmatch_gui.ui.widgets.message import show_message
from colourmatch_gui.ui.widgets.tasks import Job, TaskRunner
from colourmatch_gui.ui.widgets.text import counted
from colourmatch_gui.workflows.importing.files import Imported, Source, import_files
from colourmatch_gui.workflows.shades.targets import add_targets, as_targets, ids_of

Done: TypeAlias = Callable[[Imported], object]
_ONE_LINE = 130  # characters


class _Request(NamedTuple):
    sources: Sequence[Source]
    done: Done
    chosen: Answered
    # The library as an earlier reading of the same files left it, which this one replaces.
    instead_of: Library | None = None


class Importer(QObject):
    """Requests wait their turn, so that a second drop does not cost the first."""

    finished = Signal()

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.runner = TaskRunner(self)
        self._session, self._parent = session, parent
        self._waiting: deque[_Request] = deque()
        self._finishing = False
        self._history: list[Sequence[Source]] = []  # the sources of each import so far
        self.runner.cancelled.connect(self._waiting.clear)
        self.runner.failed.connect(session.notify)
        session.opened.connect(self.runner.cancel)

    @property
    def busy(self) -> bool:
        return self.runner.busy or self._finishing

    def read(self, source: Sequence[Path] | str, done: Done) -> None:
        """Reads, asks any questions and reports any problems. `done` gets what was read, if any."""
        self._queue(_Request([source] if isinstance(source, str) else source, done, {}))

    def add_targets(self, source: Sequence[Path] | str) -> None:
        self.read(source, self.keep_as_targets)

    def ask_for_files(self) -> None:
        if paths := ask_files(self._parent, "Import measurements", "Measurements", SUFFIXES):
            self.add_targets(paths)

    def ask_to_preview(self) -> None:
        paths = ask_files(self._parent, "Import with a preview", "Measurements", SUFFIXES)
        self._review(_Request(paths, self.keep_as_targets, dict.fromkeys(paths)), paths)

    def ask_for_folder(self) -> None:
        if folder := ask_folder(self._parent, "Import every measurement in a folder"):
            self.add_targets([folder])

    def keep_as_targets(self, imported: Imported) -> bool:
        """Less any that are filed under the trials that await them. False if they were not kept."""
        # Imported here because it is slow to load, and the first paint does without it.
        from colourmatch_gui.ui.services.filing import file_under_trials

        session = self._session
        if not settle_library(self._parent, session):
            return False
        if (found := file_under_trials(self._parent, session, imported)) is None:
            return False
        filed, imported = found
        if not imported.shades:
            session.notify(_summary(filed, 0, 0), "info")
        incoming, held = as_targets(imported, session.profile), len(session.library.targets)
        old = set(ids_of(session.library, incoming))
        grown = add_targets(session.library, incoming)
        added = len(grown.targets) - held
        if added:
            before = session.library
            # The library differs from `before` only if another window has changed it.
            if not session.edit(
                f"import of {counted(added, 'target')}",
                lambda library: grown if library is before else add_targets(library, incoming),
            ):
                return False
        if ids := ids_of(session.library, incoming):
            if not filed:  # which would take the user away from the trials
                session.set_current_target(next((it for it in ids if it not in old), ids[0]))
                session.targets_imported.emit(ids)
            session.notify(_summary(filed, added, len(old.intersection(ids))), "info")
        for assumption in imported.assumptions(session.profile):
            session.notify(assumption, "warning")
        if imported.recipe_tables:
            session.recipes_found.emit(imported.recipe_tables)
        return True

    def _queue(self, request: _Request) -> None:
        self._waiting.append(request)
        self._start_next()

    def _start_next(self) -> None:
        if self._waiting and not self.busy:
            request = self._waiting.popleft()

            def work(job: Job) -> Imported:
                return import_files(request.sources, progress=job.report, chosen=request.chosen)

            self.runner.run(work, partial(self._finish, request))

    def _finish(self, request: _Request, imported: Imported) -> None:
        session, self._finishing = self._session, True
        try:
            if answers := settle(self._parent, imported.problems, request.chosen, NO_OPTIONS):
                self._waiting.appendleft(request._replace(chosen=request.chosen | answers))
                return
            if imported.shades and session.library is request.instead_of:
                session.undo()
            before = session.library
            if imported.shades:
                request.done(imported)
            changed = None if session.library is before else session.library
            self._history.append(request.sources)
            self.finished.emit()
            self._report(request._replace(instead_of=changed), imported, before)
        finally:
            self._finishing = False
            self._start_next()

    def _review(self, request: _Request, tables: Sequence[Source]) -> None:
        answers: Answered = {}
        for each in tables:
            options = request.chosen.get(each) or NO_OPTIONS
            answer = preview(self._parent, [each], options, as_samples=False)
            answers |= answer if answer[each] else {}
        if answers:
            self._queue(request._replace(chosen=request.chosen | answers))

    def _report(self, request: _Request, imported: Imported, before: Library) -> None:
        """Everything that was not taken, with the way to put it right."""
        problems = [without_options(str(error)) for _, error in imported.problems]
        lines = [*problems, *map(without_options, in_lines(imported.remarks))]
        if not lines:
            return
        actions: dict[str, Callable[[], object]] = {}
        # What has gone into a trial cannot be taken back by reading its file again.
        if imported.to_review and (request.done == self.keep_as_targets or not imported.shades):
            actions["Preview…"] = partial(self._review, request, imported.to_review)
        text = lines[0]
        if len(problems) > 1:
            text = f"{counted(len(problems), 'file')} could not be read, among them {text}"
        if cut := len(text) > _ONE_LINE and not problems:
            text = f"{text[:_ONE_LINE]}…"
        if len(lines) > 1 or cut:
            text += f" (and {len(lines) - 1:,} more)" * (len(lines) > 1)
            title = "What the import left out or assumed"
            actions["Show all"] = partial(show_message, self._parent, title, "", "\n".join(lines))
        level: Level = "problem" if problems else "warning" if imported.remarks.faults else "info"
        applies = self._while_unchanged() if level == "info" else self._while_unmended(before)
        level = "warning" if level == "info" and not actions else level
        self._session.notice.emit(Notice(text, level, actions, applies))

    def _while_unchanged(self) -> Callable[[], bool]:
        """What was merely not used matters only until the next import or edit."""
        library, count = self._session.library, len(self._history)
        return lambda: self._session.library is library and len(self._history) == count

    def _while_unmended(self, before: Library) -> Callable[[], bool]:
        """A fault matters until its files are read again, or all that they brought is removed."""
        sources, count = set(self._history[-1]), len(self._history)
        added = _target_ids(self._session.library) - _target_ids(before)

        def applies() -> bool:
            removed = added and added.isdisjoint(_target_ids(self._session.library))
            return not removed and bool(sources.difference(*self._history[count:]))

        return applies


def _target_ids(library: Library) -> set[str]:
    return set(ids_in(library.targets))


def _summary(filed: int, added: int, repeated: int) -> str:
    filing = f"Filed {counted(filed, 'reading')}." if filed else ""
    if not added:
        return filing or "Already in this library, so nothing was added."
    rest = f", leaving out {repeated} already here" if repeated else ""
    return f"{filing} Added {counted(added, 'target')}{rest}.".strip()
