"""Choosing a dyeing process for a sheet, and editing the processes."""

from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QGridLayout, QLineEdit, QWidget

from colourmatch_gui.errors import UserError
from colourmatch_gui.library.bench import Process, StepTable
from colourmatch_gui.library.records import Library
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.services.session_dialog import SessionDialog
from colourmatch_gui.ui.widgets.controls import button, column, icon_button, row
from colourmatch_gui.ui.widgets.number_field import NumberField
from colourmatch_gui.ui.widgets.text import label
from colourmatch_gui.weighing.batches import BATH_UNITS
from colourmatch_gui.weighing.processes import USUAL, processes_of, save_processes

_DEPTHS, _AUXILIARIES = 6, 5  # the most that the grid has room for


class ProcessBox(QWidget):
    chosen = Signal()

    def __init__(self, session: Session, current: Process | None) -> None:
        super().__init__()
        self._session, self.current = session, current
        self.box = QComboBox(minimumContentsLength=10)
        self.box.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.box.setAccessibleName("Process")
        self.box.activated.connect(self._choose)
        self.setLayout(row(self.box, icon_button("edit", "Edit the processes", self._edit), gap=2))
        self._list()

    def _list(self) -> None:
        """One that a trial was made by is offered as it was then."""
        named = {each.name: each for each in processes_of(self._session.library)}
        if self.current:
            named[self.current.name] = self.current
        self._processes = [None, *named.values()]
        self.box.clear()
        self.box.addItems(["None", *named])
        self.box.setCurrentIndex(self._processes.index(self.current))

    def _choose(self) -> None:
        self.current = self._processes[self.box.currentIndex()]
        self.chosen.emit()

    def _edit(self) -> None:
        def edited() -> None:
            name = self.current and self.current.name
            now = (each for each in processes_of(self._session.library) if each.name == name)
            self.current = next(now, None)
            self._list()
            self.chosen.emit()

        dialog = ProcessDialog(self, self._session, self.current.name if self.current else "")
        dialog.accepted.connect(edited)
        dialog.open()


class _Line(NamedTuple):
    name: QLineEdit
    unit: QComboBox
    amounts: list[NumberField]  # up to each depth, and last, above them all
    stock: NumberField


def _field(name: str) -> NumberField:
    made = NumberField(name, None)
    made.setFixedWidth(62)
    return made


class ProcessDialog(SessionDialog):
    def __init__(self, parent: QWidget, session: Session, first: str = "") -> None:
        super().__init__(parent, session, "Dyeing processes")
        self._processes, self._at = list(processes_of(session.library) or USUAL[:1]), 0
        self.which, self.name = QComboBox(minimumContentsLength=24), QLineEdit(maxLength=60)
        self.which.activated.connect(self._go_to)
        names = ("Liquor ratio", "Temperature", "Time")
        self.liquor_ratio, self.temperature, self.minutes = map(_field, names)
        form = QFormLayout(verticalSpacing=8, horizontalSpacing=14)
        tools = button("Copy", self._copy), button("Delete", self._delete)
        form.addRow("Process", row(self.which, *tools, None))
        form.addRow("Name", self.name)
        form.addRow("Liquor ratio 1:", self.liquor_ratio)
        form.addRow(
            "Run at", row(self.temperature, label("°C for"), self.minutes, label("min"), None)
        )

        self.depths = [_field("Depth") for _ in range(_DEPTHS)]
        grid = QGridLayout()
        grid.addWidget(label("All the dyes, in % owf, up to", "muted"), 0, 0, 1, 2)
        heads = [*self.depths, label("above", "muted"), label("Stock, g/L", "muted")]
        for at, head in enumerate(heads, 2):
            grid.addWidget(head, 0, at)
        self.lines = []
        for place in range(1, _AUXILIARIES + 1):
            name, unit = QLineEdit(placeholderText="Auxiliary", maxLength=80), QComboBox()
            unit.addItems(BATH_UNITS)
            amounts, stock = [_field("Amount") for _ in range(_DEPTHS + 1)], _field("Stock")
            for at, each in enumerate((name, unit, *amounts, stock)):
                grid.addWidget(each, place, at)
            self.lines.append(_Line(name, unit, amounts, stock))
        advice = (
            "The two that come with ColourMatch follow one maker’s table for reactive dyes. "
            "Put in your own range’s figures. Trials keep the process that they were made by."
        )
        self.problem = label(tone="bad", wrap=True)
        footer = row(
            self.problem, button("Cancel", self.reject), button("Save", self._save, "primary")
        )
        footer.setStretch(0, 1)
        self.setLayout(
            column(form, grid, label(advice, "muted", wrap=True), footer, margin=18, gap=14)
        )
        self._show(next((at for at, it in enumerate(self._processes) if it.name == first), 0))

    def _show(self, at: int) -> None:
        self._at, process = at, self._processes[at]
        self.which.clear()
        self.which.addItems([each.name for each in self._processes])
        self.which.setCurrentIndex(at)
        self.name.setText(process.name)
        self.liquor_ratio.show_value(process.liquor_ratio)
        self.temperature.show_value(process.temperature)
        self.minutes.show_value(process.minutes)
        for field, depth in zip_longest(self.depths, process.depths):
            field.show_value(depth)
        for line, table in zip_longest(self.lines, process.tables):
            table = table or StepTable("", BATH_UNITS[0], ())
            line.name.setText(table.name)
            line.unit.setCurrentText(table.unit)
            line.stock.show_value(table.stock)
            for field, amount in zip_longest(line.amounts[:-1], table.amounts[:-1]):
                field.show_value(amount)
            line.amounts[-1].show_value(table.amounts[-1] if table.amounts else None)

    def _read(self) -> bool:
        """Takes in the process on show. False, with the reason, if a figure is missing."""
        used = [at for at, each in enumerate(self.depths) if not each.is_empty]
        try:
            tables = tuple(
                StepTable(
                    line.name.text().strip(),
                    line.unit.currentText(),
                    tuple(line.amounts[at].value for at in (*used, -1)),
                    None if line.stock.is_empty else line.stock.value,
                )
                for line in self.lines
                if line.name.text().strip() or not all(each.is_empty for each in line.amounts)
            )
            self._processes[self._at] = Process(
                self.name.text().strip(),
                self.liquor_ratio.value,
                self.temperature.value,
                self.minutes.value,
                tuple(self.depths[at].value for at in used),
                tables,
            )
            save_processes(self.session.library, tuple(self._processes))
        except UserError as error:
            self.problem.setText(str(error))
            return False
        self.problem.clear()
        return True

    def _go_to(self, at: int) -> None:
        if self._read():
            self._show(at)
        self.which.setCurrentIndex(self._at)

    def _copy(self) -> None:
        if self._read():
            process = self._processes[self._at]
            self._processes.append(replace(process, name=f"{process.name}, copy"))
            self._show(len(self._processes) - 1)

    def _delete(self) -> None:
        if len(self._processes) == 1:
            self.problem.setText("The last process stays, to be changed or copied.")
        else:
            del self._processes[self._at]
            self._show(0)

    def rests_on(self, before: Library) -> bool:
        then, now = before.settings, self.session.library.settings
        return (then.processes, then.unit) != (now.processes, now.unit)

    def _save(self) -> None:
        if self._read():
            change = partial(save_processes, processes=tuple(self._processes))
            if self.session.edit("change of processes", change):
                self.accept()
