"""The Shades page: find a shade, its approved recipe and its history."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.read import SUFFIXES
from colourmatch_gui.library.approval import approved_trial
from colourmatch_gui.library.lists import with_ids
from colourmatch_gui.ui.services.exporter import Exporter
from colourmatch_gui.ui.services.importer import Importer
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.shades.install import bring_in_past_dips
from colourmatch_gui.ui.shades.job_card import JobCard
from colourmatch_gui.ui.shades.job_list import JobList
from colourmatch_gui.ui.shades.replace_dialog import ReplaceDialog
from colourmatch_gui.ui.shades.tray_dialog import TrayDialog
from colourmatch_gui.ui.shell.page import Page
from colourmatch_gui.ui.spectra.target_edits import delete
from colourmatch_gui.ui.trials.processes import ProcessDialog
from colourmatch_gui.ui.trials.record import NO_MODELS
from colourmatch_gui.ui.trials.repeat_order import open_repeat_order
from colourmatch_gui.ui.trials.report_dialog import ReportDialog
from colourmatch_gui.ui.widgets.controls import (
    Card,
    action,
    action_button,
    button,
    column,
    separator,
    splitter,
)
from colourmatch_gui.ui.widgets.empty import EmptyState
from colourmatch_gui.ui.widgets.files import ask_files
from colourmatch_gui.ui.widgets.message import ask_text
from colourmatch_gui.ui.widgets.tasks import TaskProgress, TaskRunner
from colourmatch_gui.ui.widgets.text import menu_text
from colourmatch_gui.workflows.importing.files import Imported
from colourmatch_gui.workflows.shades.book import job_for, set_details
from colourmatch_gui.workflows.shades.submission import latest_measured
from colourmatch_gui.workflows.shades.targets import add_jobs, as_targets
from colourmatch_gui.workflows.shades.tray import tray_of

_EMPTY = "Each standard that you bring in is kept here, with its trials and its approved recipe."


class ShadesPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.runner, self._importer = TaskRunner(self), Importer(session, self)
        self.runner.failed.connect(session.notify)
        self.repeat = action(self, "&Repeat order…", self._repeat, "Ctrl+P")
        self.report = action(self, "C&ustomer’s report…", self._report)
        self.tray = action(self, "&Tray sheet…", self._tray)
        self.match = action(self, "&Match", lambda: session.page_requested.emit("Match"))
        self.list, self.job = (
            JobList(session),
            JobCard(session, [self.repeat, self.report, self.match]),
        )
        self._ranges = QMenu("Match with another ran&ge", self)
        self._ranges.aboutToShow.connect(self._list_ranges)
        deleting = action(self, "&Delete", self._delete, QKeySequence.StandardKey.Delete)
        deleting.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self._for_selected = [
            action(self, "Set the &customer…", self._ask_customer),
            action(self, "Find shades &near this one", self._near_this),
            self._ranges.menuAction(),
            deleting,
        ]
        self._past = action(self, "Bring in the &past dips", partial(bring_in_past_dips, session))
        self._for_book = [
            action(self, "Find shades near a m&easurement…", self._ask_near),
            action(self, "Replace a d&ye…", self._replace),
            action(self, "Dyeing pr&ocesses…", lambda: ProcessDialog(self, session).open()),
            self._past,
        ]
        self._find = action(self, "&Find", self.list.search.setFocus, QKeySequence.StandardKey.Find)
        save = partial(Exporter(session, self).save_table, "Shades", self.list.table)
        self._exports = [action(self, "This &list…", save)]
        more = QMenu(self)
        more.addActions([*self._for_selected, separator(self), *self._for_book])
        self.list.table.addActions([self.repeat, self.tray, self.report, *self._for_selected])
        for tool in (
            *map(TaskProgress, (self.runner, self.list.runner)),
            action_button(self.tray),
            button("More", more),
        ):
            self.list.footer.addWidget(tool)

        bring = button("Import measurements…", session.import_requested.emit, "primary")
        empty = EmptyState(
            "No shades yet", _EMPTY, bring, action_button(self._past), icon_name="shades"
        )
        self._views = QStackedWidget()
        self._views.addWidget(splitter("shades", {self.list: 590, self.job: 690}))
        self._views.addWidget(Card("", empty))
        self.setLayout(column(self._views))
        self.list.table.selection_changed.connect(self._selected)
        self.list.listed.connect(self._refresh_if_seen)
        session.current_target_changed.connect(self._follow_current)
        session.targets_imported.connect(self._reveal_current)
        session.trainer.changed.connect(self._show_job)
        session.trainer.start()

    def refresh(self) -> None:
        try:
            self.list.refresh()
        except UserError as error:  # from another range of the file
            self.session.notify(str(error))
        self._views.setCurrentIndex(int(self.list.is_empty))
        self._follow_current()

    def menu_actions(self) -> dict[str, list[QAction]]:
        return {"Edit": [self._find, self.repeat, self.tray, self.report, *self._for_book]}

    def export_actions(self) -> list[QAction]:
        return self._exports

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._reveal_current()

    def _follow_current(self) -> None:
        session = self.session
        if self.isVisible() and session.current_target_id not in self.list.selected_ids:
            key = session.workspace.range_id, session.current_target_id
            self.list.table.select([key], quietly=True)
        self._show_job()

    def _reveal_current(self) -> None:
        """A search gives way to a job that was imported, or picked on another page."""
        self._follow_current()
        if self.isVisible() and not self.list.selected_ids:
            self.list.show_all()
            self._follow_current()

    def _selected(self) -> None:
        job, session = self.list.table.current_row(), self.session
        if job and job.range_id != session.workspace.range_id and not self.list.selected_ids:
            session.open(session.path, job.range_id)
        if job and job.range_id == session.workspace.range_id:
            session.set_current_target(job.id)
        self._show_job()

    def _show_job(self) -> None:
        if not self.isVisible():
            return
        library, target = self.session.library, self.session.current_target
        self.job.setVisible(target is not None)
        self.job.refresh()
        approved = target and approved_trial(library, target)
        self.repeat.setEnabled(bool(approved and self.session.trainer.matcher()))
        selected = set(self.list.selected_ids)
        tried = (it.id for it in self.list.table.selected_rows() if it.trials and it.id in selected)
        targets = (with_ids(library.targets, [each]) for each in tried)
        self.report.setEnabled(any(latest_measured(library, each) for each in targets))
        self.tray.setEnabled(bool(selected) and self.session.trainer.current)
        for each in self._for_selected:
            each.setEnabled(bool(selected))
        self._ranges.menuAction().setVisible(len(self.list.ranges) > 1)

    def _repeat(self) -> None:
        if target := self.session.current_target:
            open_repeat_order(self, self.session, target)

    def _report(self) -> None:
        trials = latest_measured(self.session.library, self.list.selected)
        ReportDialog(self, self.session, trials).open()

    def _tray(self) -> None:
        session, targets = self.session, self.list.selected
        if matcher := session.trainer.matcher():
            work = partial(tray_of, matcher, session.library, targets)
            self.runner.run(lambda _: work(), partial(TrayDialog.open_on, self, session))

    def _replace(self) -> None:
        matcher = self.session.trainer.matcher()
        if matcher and self.session.trainer.current:
            ReplaceDialog(self, self.session, matcher).open()
        else:
            self.session.notify(NO_MODELS)

    def _ask_customer(self) -> None:
        ids = self.list.selected_ids

        def set_to(name: str) -> None:
            self.session.edit(
                "change of customer", partial(set_details, ids=ids, details={"customer": name})
            )

        prompt = "Their name. A customer’s profile of that name gives the lights and tolerances."
        ask_text(self, "Customer", prompt, set_to)

    def _near_this(self) -> None:
        self.list.sort_near(self.session.current_target)

    def _ask_near(self) -> None:
        def sort(imported: Imported) -> None:
            self.list.sort_near(as_targets(imported, self.session.profile)[0])

        if paths := ask_files(self, "Find shades near", "Measurements", SUFFIXES):
            self._importer.read(paths, sort)

    def _list_ranges(self) -> None:
        self._ranges.clear()
        for key, name in self.list.ranges.items():
            if key != self.session.workspace.range_id:
                self._ranges.addAction(menu_text(name), partial(self._match_with, key))

    def _match_with(self, range_id: str) -> None:
        session = self.session
        shades = [replace(each, substrate=None) for each in self.list.selected]
        opened = session.open(session.path, range_id)
        if opened and session.edit("new job", partial(add_jobs, shades=shades)):
            session.set_current_target((job_for(session.library, shades[0]) or shades[0]).id)
            session.page_requested.emit("Match")

    def _delete(self) -> None:
        delete(self, self.session, self.list.selected_ids)
