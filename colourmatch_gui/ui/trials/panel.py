"""The current target's trials, and what can be done with them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from colourmatch_gui.colorimetry.profile import DIFFERENCES
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.read import SUFFIXES
from colourmatch_gui.library.lists import find
from colourmatch_gui.library.records import Status, Target, Trial
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.ui.services.exporter import Exporter
from colourmatch_gui.ui.services.importer import Importer
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.trials.additions import open_additions
from colourmatch_gui.ui.trials.columns import TrialRow, trial_columns, trial_rows
from colourmatch_gui.ui.trials.record import NO_MODELS, record_trial
from colourmatch_gui.ui.trials.report_dialog import ReportDialog
from colourmatch_gui.ui.trials.status_dialog import StatusDialog
from colourmatch_gui.ui.trials.weigh import open_reprint, open_weigh_sheet
from colourmatch_gui.ui.widgets.controls import (
    action,
    action_button,
    button,
    column,
    row,
    separator,
)
from colourmatch_gui.ui.widgets.files import ask_files
from colourmatch_gui.ui.widgets.table import Table
from colourmatch_gui.ui.widgets.text import counted, label, number
from colourmatch_gui.workflows.importing.files import Imported
from colourmatch_gui.workflows.shades import trials
from colourmatch_gui.workflows.shades.remaking import to_repeat

_EMPTY = "No trials yet. Saving or printing a weigh sheet makes one; then add its measurement."
_NO_LOTS = "No production lots yet. Saving or printing a repeat order makes one."


class TrialsPanel(QWidget):
    def __init__(self, session: Session, production: bool = False) -> None:
        """It lists either the lab's trials or the production lots."""
        super().__init__()
        self._session, self._production = session, production
        self.importer, self._exporter = Importer(session, self), Exporter(session, self)
        self.table: Table[TrialRow] = Table(
            trial_columns([], session.profile.lights, self._comment, production),
            key=lambda row: row.trial.id,
            empty_text=_NO_LOTS if production else _EMPTY,
        )
        self.summary = label(tone="muted", wrap=True)
        # However long it is, it leaves room for the table.
        self.summary.setMaximumHeight(4 * self.summary.fontMetrics().lineSpacing())
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._newest: tuple[str, bool] | None = None

        def guarded(text: str, command: Callable[[Target], object]) -> QAction:
            return action(self, text, partial(self._attempt, command))

        self.measure = guarded("Add &measurement…", self._measure)
        self.amend = guarded("&Change what was weighed…", self._amend)
        self.weigh = guarded("&Weigh sheet again…", self._weigh)
        self.additions = guarded("A&dditions to this batch…", self._additions)
        self.export = guarded("Standard and trials as &QTX…", self._export)
        self.submit = guarded("C&ustomer’s report…", self._submit)
        self.report = guarded("PDF &report…", self._report)
        self.lab_report = guarded("PDF report with reci&pes…", partial(self._report, recipes=True))
        self.marks = [
            action(self, f"Mark {status}…", partial(self._mark, status))
            for status in (Status.SUBMITTED, Status.APPROVED, Status.REJECTED)
        ]
        self.delete = action(self, "D&elete", self._delete, QKeySequence.StandardKey.Delete)
        self.delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        more = [self.weigh, self.additions, self.amend, separator(self), self.submit, self.report]
        more += [self.lab_report, self.export, separator(self), self.delete]
        self.table.addActions([self.measure, *self.marks, separator(self), *more])
        marks, others = QMenu(self), QMenu(self)
        marks.addActions(self.marks)
        others.addActions(more)
        self._menus = (button("Mark", marks), button("More", others))
        tools = row(action_button(self.measure), *self._menus, None, gap=6)
        self.setLayout(column(self.table, self.summary, tools, gap=4))

        self.table.refused.connect(session.notify)
        self.table.selection_changed.connect(self._show_selection)
        for signal in (session.opened, session.changed, session.current_target_changed):
            signal.connect(self.refresh)
        session.trainer.changed.connect(self.refresh)
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        library, target = self._session.library, self._session.current_target
        modelled, lights, rows = self._session.trainer.modelled, self._session.profile.lights, []
        if target:
            own = (library.production_of if self._production else library.trials_of)(target)
            rows = trial_rows(library, target, own, modelled.held_aside() if modelled else {})
            lights = (target.stated.light,) if target.stated else library.terms_for(target).lights
        self.table.set_rows(rows, trial_columns(rows, lights, self._comment, self._production))
        newest = (rows[-1].trial.id, bool(rows[-1].comparison)) if rows else None
        if newest and (newest != self._newest or not self.table.selected_rows()):
            self.table.select([newest[0]], quietly=True)
        self._newest = newest
        self._show_selection()

    @property
    def _selected(self) -> list[Trial]:
        return sorted((row.trial for row in self.table.selected_rows()), key=lambda it: it.number)

    def _show_selection(self) -> None:
        rows = self.table.selected_rows()
        one = rows[0] if len(rows) == 1 else None
        self.measure.setEnabled(bool(one if self._production else self._session.current_target))
        self.weigh.setEnabled(one is not None)
        for each in (self.additions, self.amend):
            each.setEnabled(bool(one and one.comparison))
        for each in (self.export, self.submit, self.report, self.lab_report):
            each.setEnabled(any(row.comparison for row in rows))
        for each in (*self.marks, self.delete):
            each.setEnabled(bool(rows))
        for menu in self._menus:
            menu.setEnabled(bool(rows))
        self.summary.setText(_summary(one) if one else f"{len(rows)} trials selected" * bool(rows))

    def _attempt(self, command: Callable[[Target], object]) -> None:
        try:
            if target := self._session.current_target:
                command(target)
        except UserError as error:
            self._session.notify(str(error))

    @property
    def _matcher(self) -> Matcher:
        trainer = self._session.trainer
        matcher = trainer.matcher(target=self._session.current_target)
        if matcher is None or not trainer.current:
            raise UserError(NO_MODELS)
        return matcher

    def _measure(self, target: Target) -> None:
        lot = self._selected[0] if self._production else None

        def record(imported: Imported) -> None:
            if latest := find(self._session.library.targets, target.id):
                record_trial(self, self._session, latest, imported.readings, None, lot)

        if paths := ask_files(self, "Add the trial’s measurement", "Measurements", SUFFIXES):
            self.importer.read(paths, record)

    def _amend(self, target: Target) -> None:
        (trial,) = self._selected
        assert trial.reading
        trials.as_weighed(self._session.library, trial)  # refuses one with a deleted colorant
        record_trial(self, self._session, target, [trial.reading], None, trial)

    def _weigh(self, target: Target) -> None:
        (trial,), library, matcher = self._selected, self._session.library, self._matcher
        if trial.version or trial.bulk:
            open_reprint(self, self._session, matcher, target, trial)
            return
        matcher = matcher.at_film(trial.film)
        amounts = to_repeat(matcher, library, target, trial)
        advisor = trials.corrector_for(matcher, library, target) or matcher
        open_weigh_sheet(self, self._session, target, amounts, advisor, again=trial)

    def _additions(self, target: Target) -> None:
        (trial,), library, matcher = self._selected, self._session.library, self._matcher
        if not (corrector := trials.corrector_for(matcher, library, target, ending_with=trial)):
            raise UserError(f"Trial {trial.number} {trials.why_unusable(matcher, library, trial)}")
        open_additions(self, self._session, target, trial, corrector)

    def _export(self, target: Target) -> None:
        readings = trials.submission(target, self._selected)
        self._exporter.save_curves(f"{target.name} trials", readings, (".qtx",))

    def _submit(self, _: Target) -> None:
        ReportDialog(self, self._session, self._selected).open()

    def _report(self, target: Target, recipes: bool = False) -> None:
        judged = trials.judged_trials(self._session.library, target, self._selected)
        self._exporter.save_report(judged, with_recipes=recipes)

    def _mark(self, status: Status) -> None:
        StatusDialog(self, self._session, self._selected, status).open()

    def _comment(self, trial: Trial, text: str) -> None:
        self._session.edit("comment", partial(trials.set_comment, trial_id=trial.id, comment=text))

    def _delete(self) -> None:
        ids = [trial.id for trial in self._selected]
        what = counted(len(ids), "lot" if self._production else "trial")
        if self._session.edit(f"deletion of {what}", partial(trials.delete_trials, ids=ids)):
            self._session.notify(f"Deleted {what}. File › Bin keeps what is deleted.", "info")


def _summary(row: TrialRow) -> str:
    """What the narrow columns have no room for."""
    parts = [row.doubt_in_words]
    if found := row.comparison:
        parts += [found.verdict + f": {found.words}" * bool(found.words), found.caution]
        shift = found.shift.lightness, found.shift.chroma, found.shift.hue
        figures = (
            f"{title} {number(it, 1, True)}" for title, it in zip(DIFFERENCES, shift, strict=True)
        )
        strength = f"Strength {found.strength:.0f}%" if found.strength else ""
        parts += [row.other_terms, "  ".join(figures), strength]
    parts += [row.recipe, f"{row.date:%Y-%m-%d}", row.trial.comment]
    return "  ·  ".join(filter(None, parts))
