"""One confirmation for all the readings that have found their waiting trials."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from colourmatch_gui.errors import UserError
from colourmatch_gui.library.records import Library
from colourmatch_gui.library.teaching import trial_name
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.services.session_dialog import SessionDialog
from colourmatch_gui.ui.widgets.controls import button, column, open_at, row
from colourmatch_gui.ui.widgets.table import Column, Table
from colourmatch_gui.ui.widgets.text import counted, label
from colourmatch_gui.workflows.importing.files import Imported
from colourmatch_gui.workflows.libraries.ranges import OtherRanges
from colourmatch_gui.workflows.libraries.workspace import Workspace
from colourmatch_gui.workflows.quality.comparison import compare, shade_of
from colourmatch_gui.workflows.shades.filing import (
    NEAR,
    Filing,
    file_readings,
    filings_across,
    is_convincing,
    left_unfiled,
)


class FilingDialog(SessionDialog):
    def __init__(
        self, parent: QWidget, session: Session, found: Sequence[tuple[Workspace, Filing]]
    ) -> None:
        super().__init__(parent, session, "File these readings?")
        open_at(self, 900, 440)
        filings = [filing for _, filing in found]
        self._ranges = ranges = {filing.trial: workspace for workspace, filing in found}
        matchers = {session.workspace: session.trainer.matcher()}
        convincing = {
            filing.trial
            for workspace, filing in found
            if is_convincing(filing, workspace.library, matchers.get(workspace))
        }
        self._filings, self._ticked = filings, set(convincing)
        compared = {
            it.trial: compare(
                shade_of(it.target), it.reading, ranges[it.trial].library.terms_for(it.target)
            )
            for it in filings
        }
        columns: list[Column[Filing]] = [
            Column("File", lambda it: it.trial in self._ticked, edit=self._tick),
            Column("Reading", lambda it: it.reading.name, stretch=True),
            Column("Goes under", lambda it: trial_name(it.target, it.trial), stretch=True),
            Column("Known by", lambda it: it.clue),
            Column(
                "From prediction",
                lambda it: it.miss,
                1,
                tone=lambda it: (
                    "warning" if it.miss > NEAR or it.trial not in convincing else "text"
                ),
                help="ΔE. A large one may mean a slip in weighing, or another sample",
            ),
            Column("From standard", lambda it: compared[it.trial].delta_e[0], 2),
            Column(
                "Verdict",
                lambda it: ". ".join(
                    filter(None, [compared[it.trial].verdict, compared[it.trial].caution])
                ),
                tone=lambda it: "good" if compared[it.trial].passed else "bad",
            ),
        ]
        if set(ranges.values()) != {session.workspace}:
            columns.insert(3, Column("Range", lambda it: ranges[it.trial].library.settings.name))
        self.table = Table(columns)
        self.table.set_rows(filings)
        advice = (
            "These look like trials that await a reading. Any that is not ticked becomes a target."
        )
        if len(convincing) < len(filings):
            advice += (
                " A reading that is known only by its colour starts unticked if it is further from "
                "the prediction than such a trial should be."
            )
        self.save = button("", self._save, "primary")
        self.save.setDefault(True)
        footer = row(None, button("Cancel", self.reject), self.save)
        self.setLayout(column(label(advice, wrap=True), self.table, footer, margin=16, gap=10))
        self._count()

    @property
    def ticked(self) -> list[Filing]:
        return [each for each in self._filings if each.trial in self._ticked]

    def rests_on(self, before: Library) -> bool:
        return False  # filing refuses a trial that has changed

    def dispose(self) -> None:
        """Whoever opened it still has to read it."""

    def _tick(self, filing: Filing, ticked: bool) -> None:
        (self._ticked.add if ticked else self._ticked.discard)(filing.trial)
        self.table.viewport().update()
        self._count()

    def _count(self) -> None:
        count = len(self._ticked)
        self.save.setText(f"File {counted(count, 'reading')}" if count else "Add as targets")

    def _save(self) -> None:
        by_range: dict[Workspace, list[Filing]] = {}
        for each in self.ticked:
            by_range.setdefault(self._ranges[each.trial], []).append(each)
        own = by_range.pop(self.session.workspace, [])
        what = counted(len(own), "reading")
        if own and not self.session.edit(f"filing of {what}", partial(file_readings, filings=own)):
            return
        for workspace, filings in by_range.items():
            try:
                workspace.edit("", partial(file_readings, filings=filings))
            except UserError as error:
                name = workspace.library.settings.name
                self.session.notify(f"The readings for {name} become targets instead. {error}")
                self._ticked -= {each.trial for each in filings}
        self.accept()


def file_under_trials(
    parent: QWidget, session: Session, imported: Imported
) -> tuple[int, Imported] | None:
    """How many were filed, in any range, and what is left. None if the user would rather not."""
    workspaces, filed = [session.workspace], []
    try:
        workspaces += OtherRanges().beside(session.workspace)
    except UserError as error:
        session.notify(str(error))
    if found := filings_across(workspaces, imported.possible_trials):
        dialog = FilingDialog(parent, session, found)
        agreed, filed = dialog.exec(), dialog.ticked
        dialog.deleteLater()
        if not agreed:
            return None
    for each in workspaces:
        imported = replace(imported, shades=left_unfiled(each.library, imported.shades, filed))
    return len(filed), imported
