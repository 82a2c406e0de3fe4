"""The list of targets, with how near each can be matched."""

from functools import partial
from operator import attrgetter

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent

from colourmatch_gui.library.jobs import Job
from colourmatch_gui.library.lists import find, ids_in, with_ids
from colourmatch_gui.library.records import Target
from colourmatch_gui.ui.match.all_targets import AllTargets
from colourmatch_gui.ui.match.colour_dialog import ColourDialog
from colourmatch_gui.ui.services.listing import Listing
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.services.stand_in import settle_library
from colourmatch_gui.ui.spectra.entries import entries_of
from colourmatch_gui.ui.spectra.job_swatches import JobSwatches
from colourmatch_gui.ui.spectra.target_edits import rename, rename_and_delete
from colourmatch_gui.ui.widgets.controls import Card, button, icon_button, search_box
from colourmatch_gui.ui.widgets.files import accept_as_copy, dropped_paths
from colourmatch_gui.ui.widgets.table import Column, Table
from colourmatch_gui.ui.widgets.tasks import TaskProgress
from colourmatch_gui.ui.widgets.text import counted, label, number
from colourmatch_gui.ui.widgets.theme import Tone
from colourmatch_gui.workflows.shades.book import repeated_shades, substrate_of

_NARROWEST = 220  # any less, and even short names are cut
_FOR_A_SUBSTRATE = 60
_MARKS: dict[str, tuple[str, Tone]] = {
    "approved": ("✓ ", "good"),
    "in reach": ("", "muted"),
    "metameric": ("≈ ", "warning"),
    "unavailable": ("! ", "warning"),
    "out of reach": ("✕ ", "bad"),
}


class TargetList(Card):
    trial_dropped = Signal(object, list)  # a target, and the Paths dropped on it

    def __init__(self, session: Session, all_targets: AllTargets) -> None:
        typed = icon_button("add", "Type a colour: Lab, LCh or hex", self.type_colour)
        super().__init__("Targets", tools=[typed])
        self._session, self._all_targets = session, all_targets
        self._shown: list[Job] = []
        self._repeated: set[int] = set()
        self._listing = Listing(self, session)
        self._listing.ready.connect(self.refresh)
        swatches = JobSwatches(lambda: self.table.rows_in_view())
        columns: list[Column[Job]] = [
            Column(
                "Name",
                attrgetter("name"),
                text=self._title,
                swatch=lambda job: swatches.of(job, session.library, session.profile),
                tip=self._described,
                edit=partial(rename, session),
                stretch=True,
                width=90,
            ),
            Column(
                "ΔE",
                self._difference,
                2,
                text=self._marked,
                tone=self._tone,
                tip=self._tip,
                width=66,
                help=(
                    "Of its recipe, under the main light. ✓ is approved; ≈ fails under another "
                    "light; ! needs a colorant that is not available; ✕ is out of reach."
                ),
            ),
        ]
        self.table: Table[Job] = Table(columns, key=attrgetter("id"))
        self.table.selection_changed.connect(self._selected)
        self.table.refused.connect(session.notify)
        self.table.addActions(rename_and_delete(session, self.table))
        self.search = search_box(lambda _: self._search())
        self.match_all = button("Match all", all_targets.match_all)
        self.summary = label(tone="muted", wrap=True)
        self.progress = TaskProgress(all_targets.runner, "Matching…", narrow=True)
        for part in (self.search, self.table, self.summary, self.match_all, self.progress):
            self.body.addWidget(part)
        self.setMinimumWidth(_NARROWEST)
        self.setAcceptDrops(True)
        self._soon = QTimer(self, singleShot=True, interval=120)
        self._soon.timeout.connect(self._show_progress)
        all_targets.advanced.connect(lambda: self._soon.isActive() or self._soon.start())
        all_targets.runner.busy_changed.connect(self._show_progress)
        settled = QTimer(self, singleShot=True, interval=300)
        settled.timeout.connect(self._match_in_view)
        moves = self.table.verticalScrollBar().valueChanged, self.table.model().modelReset
        for signal in (*moves, all_targets.advanced, all_targets.runner.busy_changed):
            signal.connect(lambda: settled.start())
        session.opened.connect(self.search.clear)
        session.current_target_changed.connect(self._follow_current)
        session.targets_imported.connect(self.search.clear)

    def refresh(self) -> None:
        if (jobs := self._listing.of(self._session.workspace)) is not self._shown:
            self._shown, self._repeated = jobs, set(repeated_shades(jobs))
            self.setMinimumWidth(_NARROWEST + _FOR_A_SUBSTRATE * bool(self._repeated))
            self._narrow()
        self._follow_current()
        self._show_progress()

    def type_colour(self) -> None:
        if settle_library(self, self._session):
            ColourDialog(self, self._session).open()

    def _narrow(self) -> None:
        words = self.search.text().casefold().split()
        jobs = self._shown
        for word in words:
            jobs = [each for each in jobs if word in each.name.casefold()]
        self.table.empty_text = "Nothing matches the search." if words else ""
        self.table.set_rows(jobs)

    def _search(self) -> None:
        self._narrow()
        self._selected()

    def _follow_current(self) -> None:
        current = self.table.current_row()
        if current is None or current.id != self._session.current_target_id:
            self.table.select([self._session.current_target_id], quietly=True)

    def _selected(self) -> None:
        if current := self.table.current_row():
            self._session.set_current_target(current.id)

    def _match_in_view(self) -> None:
        self._all_targets.match_in_view(ids_in(self.table.rows_in_view()))

    def _show_progress(self) -> None:
        all_targets = self._all_targets
        self.table.viewport().update()
        self.match_all.setVisible(not all_targets.runner.busy and all_targets.unmatched > 0)
        missed = sum(each.outcome == "out of reach" for each in all_targets.recipes.values())
        count = counted(len(self._shown), "target")
        whose = "yours" if self._session.library.settings.simulated else "more"
        hint = f"Drop a file to add {whose}"
        self.summary.setText(f"{count}{f', {missed} out of reach' if missed else ''}\n{hint}")
        self.summary.setVisible(bool(self._shown))

    def _title(self, job: Job) -> str:
        """With its substrate, if the shade has other jobs."""
        on = substrate_of(self._session.library, job) if job.shade in self._repeated else ""
        return f"{job.name}, {on}" if on else job.name

    def _described(self, job: Job) -> str:
        entries = entries_of(
            with_ids(self._session.library.targets, [job.id]), self._session.profile
        )
        return "\n".join([self._title(job), *(each.conditions for each in entries)]).strip()

    def _difference(self, job: Job) -> float | None:
        found = self._all_targets.recipes.get(job.id)
        return float(found.recipe.differences[0]) if found else None

    def _marked(self, job: Job) -> str:
        if (found := self._all_targets.recipes.get(job.id)) is None:
            return ""
        difference = found.recipe.differences[0]
        return _MARKS[found.outcome][0] + number(difference, 2 if difference < 9.995 else 1)

    def _tone(self, job: Job) -> Tone:
        found = self._all_targets.recipes.get(job.id)
        return _MARKS[found.outcome][1] if found else "muted"

    def _tip(self, job: Job) -> str:
        found = self._all_targets.recipes.get(job.id)
        return f"{found.origin or 'Best'} recipe. {found.verdict.words}" if found else ""

    def _awaiting_trial(self, event: QDropEvent) -> Target | None:
        """The target under the pointer, if a recipe for it may have been printed."""
        spot = self.table.viewport().mapFrom(self, event.position().toPoint())
        at = self.table.indexAt(spot).row() if self.table.viewport().rect().contains(spot) else -1
        target = find(self._session.library.targets, self.table.rows[at].id) if at >= 0 else None
        tried = target and self._session.library.history_of(target.id)
        return target if target and (target.chosen or tried) else None

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.window().dragEnterEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        target = self._awaiting_trial(event)
        self.summary.setText(
            f"Drop to record a trial of {target.name}." if target else "Drop to add targets."
        )
        self._soon.start(600)

    def dropEvent(self, event: QDropEvent) -> None:
        if target := self._awaiting_trial(event):
            accept_as_copy(event)
            self._session.set_current_target(target.id)
            self.trial_dropped.emit(target, dropped_paths(event.mimeData()))
        else:
            self.window().dropEvent(event)
