"""The Spectra page: its two views, and what can be done with the selected measurements."""

from collections.abc import Sequence
from functools import cached_property

from PySide6.QtGui import QAction, QKeySequence, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from colourmatch_gui.colorimetry.profile import Profile
from colourmatch_gui.library.lists import ids_in, with_ids
from colourmatch_gui.library.lookups import kin_of
from colourmatch_gui.library.records import Target
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.shell.page import Page
from colourmatch_gui.ui.spectra.average_dialog import NO_REPEATS, AverageDialog
from colourmatch_gui.ui.spectra.entries import TargetRow, entries_of
from colourmatch_gui.ui.spectra.exports import Exports
from colourmatch_gui.ui.spectra.measurements import Measurements
from colourmatch_gui.ui.spectra.pass_or_fail import PassOrFail
from colourmatch_gui.ui.widgets.controls import (
    Card,
    Segments,
    action,
    action_button,
    button,
    column,
    row,
    separator,
)
from colourmatch_gui.ui.widgets.empty import EmptyState
from colourmatch_gui.workflows.shades.targets import means_of

CURVES, PASS_OR_FAIL = "Curves", "Pass or fail"
_MOST_SHOWN = 5000


class SpectraPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: tuple[Sequence[Target], Profile] | None = None
        self._entries: list[TargetRow] = []
        self._quality_stale = True
        self._carried = ""  # the batch last carried from the curves to its verdict
        self.measurements = Measurements(session)
        self.exports = Exports(self, session, self.measurements.table, lambda: self.quality.table)
        self.view = Segments([CURVES, PASS_OR_FAIL])
        self.view.changed.connect(self._view_chosen)
        self.match = action(self, "&Match this", self._match, "Ctrl+M")
        self.use_as_standard = action(self, "Use as &standard", self._use_as_standard)
        self.average = action(self, "&Average repeats…", self._average)
        self._find = action(self, "&Find", self._focus_search, QKeySequence.StandardKey.Find)
        self._edits = [self.average, self.measurements.rename, self.measurements.delete]
        self._uses = [self.match, self.use_as_standard, separator(self)]
        self.measurements.table.addActions([*self._uses, *self._edits])
        self.measurements.selection_shown.connect(self._enable_actions)

        self._tools = QWidget()
        self._tools.setLayout(
            row(
                action_button(self.average),
                action_button(self.use_as_standard),
                action_button(self.match, "primary"),
                gap=6,
            )
        )
        self._views = QStackedWidget()
        self._views.addWidget(self.measurements)
        self._content = QWidget()
        self._content.setLayout(column(row(self.view, None, self._tools), self._views))
        advice = (
            "Drop spectrophotometer files or a folder on this window, "
            "or copy cells in a spreadsheet and paste them here."
        )
        bring = button("Import measurements…", session.import_requested.emit, "primary")
        self._empty = Card(
            "", EmptyState("No measurements yet", advice, bring, icon_name="spectra")
        )
        self.setLayout(column(self._content, self._empty))
        session.current_target_changed.connect(self._follow_current_target)
        session.targets_imported.connect(self._show_imported)

    @cached_property
    def quality(self) -> PassOrFail:
        """Built when first shown, so that the page opens sooner."""
        self._views.addWidget(view := PassOrFail(self.session))
        return view

    def refresh(self) -> None:
        targets, profile = self.session.library.targets, self.session.profile
        if self._shown and self._shown[0] is targets and self._shown[1] == profile:
            return
        self._shown, self._entries = (targets, profile), entries_of(self._to_show(), profile)
        self._quality_stale = True
        self._content.setVisible(bool(targets))
        self._empty.setVisible(not targets)
        self.measurements.show_entries(self._entries)
        self._follow_current_target()
        self._show_view(self.view.current)

    def _to_show(self) -> Sequence[Target]:
        """Of a large book the latest, and the current target with its batches."""
        library, current = self.session.library, self.session.current_target
        if self.session.workspace.is_read_whole or not current:
            return library.targets
        ids = ids_in(library.targets)[-_MOST_SHOWN:] + ids_in(kin_of(library, [current]))
        return with_ids(library.targets, ids)

    def menu_actions(self) -> dict[str, list[QAction]]:
        return {"Edit": [self._find, *self._uses, *self._edits]}

    def export_actions(self) -> list[QAction]:
        return self.exports.actions

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._entries and self.session.current_target_id not in ids_in(self._entries):
            self._shown = None
            self.refresh()
        self._follow_current_target()

    def _follow_current_target(self) -> None:
        current = self.session.current_target_id
        table = self.measurements.table
        if self.isVisible() and all(entry.id != current for entry in table.selected_rows()):
            table.select([current])

    def _show_imported(self, ids: list[str]) -> None:
        self.measurements.search.clear()
        self._follow_current_target()
        if self.isVisible() and self.view.current == PASS_OR_FAIL:
            new = set(ids)
            batches = [entry.id for entry in self._entries if entry.standard and entry.id in new]
            if batches:
                self.quality.use_standard("", batches[:1])
            else:
                self.quality.show_new_batches(ids)

    def _show_view(self, name: str) -> None:
        self.view.set_current(name)
        if name == PASS_OR_FAIL and self._quality_stale:
            self._quality_stale = False
            self.quality.show_entries(self._entries)
        self._views.setCurrentWidget(self.measurements if name == CURVES else self.quality)
        self._tools.setVisible(name == CURVES)
        self._enable_actions()

    def _view_chosen(self, name: str) -> None:
        self._show_view(name)
        current = self.measurements.table.current_row()
        # Only once for each batch, or a look at the curves would lose the standard chosen since.
        if name == PASS_OR_FAIL and current and current.standard and current.id != self._carried:
            self._carried = current.id
            self.quality.use_standard("", [current.id])

    def _enable_actions(self) -> None:
        on_curves = self.view.current == CURVES
        selected = self.measurements.table.selected_rows() if on_curves else []
        for each in (*self._uses, *self._edits):
            each.setEnabled(bool(selected))
        self.exports.enable(judging=not on_curves)

    def _focus_search(self) -> None:
        view = self.measurements if self.view.current == CURVES else self.quality
        view.search.setFocus()
        view.search.selectAll()

    def _match(self) -> None:
        if current := self.measurements.table.current_row():
            self.session.set_current_target(current.id)
            self.session.page_requested.emit("Match")

    def _use_as_standard(self) -> None:
        if standard := self.measurements.table.current_row():
            others = [
                each.id for each in self.measurements.table.selected_rows() if each is not standard
            ]
            self._show_view(PASS_OR_FAIL)
            self.quality.use_standard(standard.id, others)

    def _average(self) -> None:
        table = self.measurements.table
        entries = selected if len(selected := table.selected_rows()) > 1 else table.rows
        targets = [entry.target for entry in entries]
        if means := means_of(self.session.library, targets, as_one_shade=entries is selected):
            AverageDialog(self, self.session, means).open()
        else:
            self.session.notify(NO_REPEATS, "warning")
