"""Every job in the book, and the ways to narrow them down."""

import math
from functools import partial
from operator import attrgetter

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox

from colourmatch_gui.library.jobs import Job, Stage
from colourmatch_gui.library.lists import with_ids
from colourmatch_gui.library.records import Library, Target
from colourmatch_gui.ui.services.listing import Listing
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.spectra.job_swatches import JobSwatches
from colourmatch_gui.ui.widgets.controls import Card, button, row, search_box
from colourmatch_gui.ui.widgets.table import Column, Table
from colourmatch_gui.ui.widgets.tasks import TaskRunner
from colourmatch_gui.ui.widgets.text import counted, label, menu_text
from colourmatch_gui.ui.widgets.theme import Tone
from colourmatch_gui.workflows.libraries.ranges import OtherRanges
from colourmatch_gui.workflows.shades import book
from colourmatch_gui.workflows.shades.targets import rename_target

_FILTERS = (
    None,
    Stage.IN_THE_LAB,
    Stage.AWAITING_READING,
    Stage.AWAITING_CUSTOMER,
    Stage.APPROVED,
    Stage.PROPOSED,
    Stage.NEW,
)
# The list is narrow, and a cell's tooltip has the full words.
_IN_BRIEF = {
    Stage.AWAITING_READING: "To measure",
    Stage.AWAITING_CUSTOMER: "Submitted",
    Stage.PROPOSED: "Proposed",
}
_KEY = attrgetter("range_id", "id")
_TONES: dict[Stage, Tone] = {Stage.APPROVED: "good", Stage.NEW: "muted"}


class JobList(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._others = session, OtherRanges()
        self._path, self._listing = session.path, Listing(self, session)
        self.listed = self._listing.ready
        self._swatches = JobSwatches(lambda: self.table.rows_in_view())
        self._libraries: dict[str, Library] = {}  # by their ranges' ids, as are the next
        self._jobs: dict[str, list[Job]] = {}
        self.ranges: dict[str, str] = {}  # their names, by their ids
        self._near: Target | None = None
        self._distances: dict[tuple[str, str], float] = {}
        self.runner = TaskRunner(self)
        self.runner.failed.connect(session.notify)
        self.table: Table[Job] = Table(
            self._columns(),
            key=_KEY,
            empty_text="No shade to show.",
        )
        self.table.refused.connect(session.notify)
        self.search = search_box(lambda _: self._search(), "Name, customer, number, lot, dye…")
        self.filter = QComboBox()
        self.filter.setAccessibleName("Which shades to show")
        self.filter.addItems([each.capitalize() if each else "All shades" for each in _FILTERS])
        self.filter.currentIndexChanged.connect(lambda: self._search())
        self.near = button("", lambda: self.sort_near(None), "quiet", "close", "Back to all")
        self.near.hide()
        self.count = label(tone="muted")
        self.footer = row(self.count, self.near, None, gap=6)
        self.body.addLayout(row(self.search, self.filter))
        self.body.addWidget(self.table, 1)
        self.body.addLayout(self.footer)

    @property
    def is_empty(self) -> bool:
        return not any(self._jobs.values())

    @property
    def selected_ids(self) -> list[str]:
        """Those of the open range."""
        own = self._session.workspace.range_id
        return [each.id for each in self.table.selected_rows() if each.range_id == own]

    @property
    def selected(self) -> list[Target]:
        ids = self.selected_ids
        targets = {each.id: each for each in with_ids(self._session.library.targets, ids)}
        return [targets[each] for each in ids if each in targets]

    def refresh(self) -> None:
        self._forget_search()
        own = self._session.workspace
        workspaces = sorted([own, *self._others.beside(own)], key=lambda it: it.range_id)
        self.ranges = {each.range_id: each.library.settings.name for each in workspaces}
        self._libraries = {each.range_id: each.library for each in workspaces}
        self._jobs = {each.range_id: book.shades_in(self._listing.of(each)) for each in workspaces}
        self._narrow()
        if self._near and any(_KEY(it) not in self._distances for it in self.table.rows):
            self.sort_near(self._near)

    def sort_near(self, wanted: Target | None) -> None:
        libraries, profile = self._libraries, self._session.profile

        def distances(_: object) -> dict[tuple[str, str], float]:
            return {
                (range_id, key): distance
                for range_id, library in libraries.items()
                if wanted
                for key, distance in book.distances_from(wanted, library, profile).items()
            }

        def show(found: dict[tuple[str, str], float]) -> None:
            self._near, self._distances = wanted, found
            self.near.setText(f" Near {menu_text(wanted.name, 18)}" if wanted else "")
            self.near.setVisible(wanted is not None)
            self._narrow()

        self.runner.run(distances, show)

    def _forget_search(self) -> None:
        """It goes on through the ranges of one file, which the list shows together."""
        if self._path != self._session.path:
            self._path, self._jobs, self._near = self._session.path, {}, None
            self.runner.cancel()
            self.near.hide()
            self.show_all()

    def show_all(self) -> None:
        with QSignalBlocker(self.filter):
            self.filter.setCurrentIndex(0)
        self.search.clear()
        self._narrow()

    def _search(self) -> None:
        """Something that was found is selected, so that the job on show is among the rows."""
        self._narrow()
        own = (
            _KEY(it) for it in self.table.rows if it.range_id == self._session.workspace.range_id
        )
        narrowed = self.search.text() or self.filter.currentIndex()
        if narrowed and not self.table.selected_rows() and (first := next(own, None)):
            self.table.select([first])

    def _narrow(self) -> None:
        selected, stage = self.selected_ids, _FILTERS[self.filter.currentIndex()]
        jobs: list[Job] = []
        for key, own in self._jobs.items():
            library = self._libraries[key]
            substrate, dyes = library.settings.substrate, library.colorants
            jobs += book.searched(own, self.search.text(), stage, substrate, dyes)
        if self._near:
            jobs.sort(key=lambda job: self._distances.get(_KEY(job), math.inf))
        self.table.set_rows(jobs, self._columns())
        self.count.setText(counted(book.shades_among(jobs), "shade"))
        if selected != self.selected_ids:
            self.table.selection_changed.emit()

    def _columns(self) -> list[Column[Job]]:
        profile, libraries = self._session.profile, self._libraries
        columns: list[Column[Job]] = [
            Column(
                "Name",
                attrgetter("name"),
                swatch=lambda job: self._swatches.of(job, libraries[job.range_id], profile),
                edit=self._rename,
                stretch=True,
                width=90,
            ),
            Column("Customer", attrgetter("customer"), edit=partial(self._set, "customer")),
            Column("Number", attrgetter("number"), edit=partial(self._set, "number")),
        ]
        if self._near:
            columns.insert(1, Column("ΔE", lambda job: self._distances.get(_KEY(job)), 1))
        named = (job.substrate for jobs in self._jobs.values() for job in jobs)
        if any(each.settings.substrate for each in libraries.values()) or any(named):
            columns.append(
                Column("Substrate", lambda job: book.substrate_of(libraries[job.range_id], job))
            )
        if len(self.ranges) > 1:
            columns.append(Column("Range", lambda job: self.ranges[job.range_id], width=90))
        return [
            *columns,
            Column(
                "Status",
                lambda job: job.stages[0].capitalize(),
                text=lambda job: _IN_BRIEF.get(job.stages[0], job.stages[0].capitalize()),
                tone=lambda job: _TONES.get(job.stages[0], "text"),
                tip=lambda job: ", ".join(job.stages).capitalize(),
            ),
            Column(
                "Date",
                lambda job: job.date,
                text=lambda job: f"{job.date:%Y-%m-%d}" if job.date else "",
                spare=1,
            ),
        ]

    def _rename(self, job: Job, name: str) -> None:
        self._session.edit("renaming", partial(rename_target, target_id=job.id, name=name))

    def _set(self, detail: str, job: Job, text: str) -> None:
        change = partial(book.set_details, ids=[job.id], details={detail: text})
        self._session.edit(f"change of {detail}", change)
