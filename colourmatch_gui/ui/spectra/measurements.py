"""Every measurement in the library: its curves, its colour and its row in the table."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from colourmatch_gui.arrays import Floats
from colourmatch_gui.colorimetry.profile import light_label
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.spectra.curve_plots import MOST_IN_FRONT, CurvePlots
from colourmatch_gui.ui.spectra.entries import TargetRow
from colourmatch_gui.ui.spectra.target_edits import rename, rename_and_delete
from colourmatch_gui.ui.widgets.controls import Card, column, search_box, splitter
from colourmatch_gui.ui.widgets.plane import Plane
from colourmatch_gui.ui.widgets.swatch import SwatchPair
from colourmatch_gui.ui.widgets.table import Column, Table
from colourmatch_gui.ui.widgets.text import ElidedLabel, counted
from colourmatch_gui.workflows.quality.comparison import unlike_conditions

_LEAST_VIEW = ((-25.0, -25.0), (25.0, 25.0))


class Measurements(QWidget):
    selection_shown = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._entries: Sequence[TargetRow] = ()
        self._listed: Sequence[TargetRow] = ()
        self.plots = CurvePlots()
        self.plots.scope.changed.connect(self._show_selection)
        self.table = Table(self._columns(), key=lambda entry: entry.id)
        self.table.refused.connect(session.notify)
        self.table.selection_changed.connect(self._selection_changed)
        self.search = search_box(self._filter)
        self.search.setFixedWidth(180)
        self.count = ElidedLabel(tone="muted")
        self.caution = ElidedLabel(tone="warning")
        self.swatches = SwatchPair()
        self.swatches.setFixedHeight(40)
        self.plane = Plane("a*", "b*", ("red", "yellow", "green", "blue"))
        self.plane.picked.connect(lambda at: self.table.select([self._listed[at].id]))
        self._terms = ElidedLabel(tone="muted")
        self.rename, self.delete = rename_and_delete(session, self.table)
        listing = Card("Measurements", self.table, self.caution, tools=[self.search])
        listing.header.insertWidget(1, self.count)
        colour = Card("Colour", self.swatches, self.plane, tools=[self._terms])
        lower = splitter("spectra-lower", {listing: 940, colour: 340})
        self.setLayout(column(splitter("spectra", {self.plots: 280, lower: 350}, vertical=True)))

    def show_entries(self, entries: Sequence[TargetRow]) -> None:
        self._entries, profile = entries, self._session.profile
        self._terms.setText(f"{light_label(profile.main_light)}/{profile.observer}°")
        self.table.set_rows(entries, self._columns())
        self._show_listed()

    def _columns(self) -> list[Column[TargetRow]]:
        def figure(title: str, part: str, at: int, digits: int = 2) -> Column[TargetRow]:
            return Column(title, lambda entry: getattr(entry, part)[at], digits)

        details: list[Column[TargetRow]] = [
            Column("Conditions", lambda entry: entry.conditions),
            Column("Date", lambda entry: entry.target.reading and entry.target.reading.measured_at),
            Column("Standard", _standard_name),
        ]
        return [
            Column(
                "Name",
                lambda entry: entry.name,
                swatch=lambda entry: entry.swatch,
                edit=partial(rename, self._session),
                stretch=True,
                width=180,
            ),
            *(figure(title, "lab", at) for at, title in enumerate(("L*", "a*", "b*"))),
            figure("C*", "lch", 1),
            figure("h°", "lch", 2, 1),
            *(each for each in details if any(map(each.value, self._entries))),
        ]

    def _filter(self, search: str) -> None:
        self.table.set_filter(search)
        self._show_listed()

    def _show_listed(self) -> None:
        listed = self._listed = self.table.rows
        points = _points(listed)
        self.plane.set_points(
            points, [each.swatch.hex for each in listed], [each.name for each in listed]
        )
        self.plane.frame(np.vstack([points, _LEAST_VIEW]))
        self._show_selection()

    def _selection_changed(self) -> None:
        self._show_selection()
        if current := self.table.current_row():
            self._session.set_current_target(current.id)

    def _show_selection(self) -> None:
        selected, listed = self.table.selected_rows(), self._listed
        self.plots.show_entries(listed, selected)
        self.plane.set_ringed(_points(selected if len(selected) < len(listed) else selected[:1]))
        self.swatches.set_swatches(*(each.swatch for each in (selected or listed)[:MOST_IN_FRONT]))
        held = len(self._session.library.targets)
        count = counted(held, "target")
        count = count if len(listed) == held else f"{len(listed):,} of {count}"
        count += ". Find older ones on the Shades page" * (len(self._entries) < held)
        self.count.setText(count + (f", {len(selected)} selected" if len(selected) > 1 else ""))
        unlike = unlike_conditions(
            [each.target.reading for each in selected if each.target.reading]
        )
        self.caution.setText(f"The selected curves were measured in unlike ways: {unlike}.")
        self.caution.setVisible(bool(unlike))
        self.selection_shown.emit()


def _points(entries: Sequence[TargetRow]) -> Floats:
    return np.array([entry.lab for entry in entries]).reshape(-1, 3)[:, 1:]


def _standard_name(entry: TargetRow) -> str:
    if entry.standard:
        return entry.standard.name
    return entry.target.reading.standard if entry.target.reading else ""
