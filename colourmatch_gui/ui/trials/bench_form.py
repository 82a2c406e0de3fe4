"""The batch size and the rest of the bench, as far as the library's unit has a use for them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from colourmatch_gui.arrays import Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.bench import Auxiliary, Bench
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.trials.processes import ProcessBox
from colourmatch_gui.ui.widgets.controls import button, column, icon_button, row
from colourmatch_gui.ui.widgets.number_field import NumberField, as_typed
from colourmatch_gui.ui.widgets.text import NameLabel, label
from colourmatch_gui.weighing.batches import Basis, BatchKind
from colourmatch_gui.weighing.doses import BULK
from colourmatch_gui.weighing.processes import depth_of, run_as

_BALANCES = (0.0001, 0.001, 0.01, 0.05, 0.1, 0.5, 1.0, 5.0, 10.0)
_PIPETTES = (0.001, 0.01, 0.05, 0.1, 0.5, 1.0, 10.0)


class BatchSize(QWidget):
    def __init__(self, kind: BatchKind, size: float | None, changed: Callable[[], object]) -> None:
        super().__init__()
        self._sizes = kind.sizes
        unit = [*kind.sizes][-1 if size and size >= BULK else 0]
        self.quantity = NumberField(kind.name, size and size / kind.sizes[unit], changed)
        self.unit = QComboBox()
        self.unit.addItems(list(kind.sizes))
        self.unit.setCurrentText(unit)
        self.unit.setAccessibleName("Unit of the batch")
        self.unit.setEnabled(len(kind.sizes) > 1)
        self.unit.currentIndexChanged.connect(lambda: changed())
        self.setLayout(row(self.quantity, self.unit, None, gap=6))
        self.setFocusProxy(self.quantity)

    @property
    def value(self) -> float:
        return round(self.quantity.value * self._sizes[self.unit.currentText()], 9)

    def start_typing(self) -> None:
        self.setFocus()
        self.quantity.selectAll()


class StepChoice(QComboBox):
    """The last digit of a balance, in g, or of a pipette, in mL."""

    def __init__(self, unit: str, current: float, changed: Callable[[], object]) -> None:
        super().__init__()
        for step in sorted({*(_BALANCES if unit == "g" else _PIPETTES), current}):
            self.addItem(f"{as_typed(step)} {unit}", step)
        self.setCurrentText(f"{as_typed(current)} {unit}")
        self.currentIndexChanged.connect(lambda: changed())


class _AuxiliaryRow(NamedTuple):
    name: QLineEdit
    amount: NumberField
    unit: QComboBox
    stock: float | None  # which its process gave it
    line: QWidget


class BenchForm(QWidget):
    changed = Signal()

    def __init__(
        self, session: Session, kind: BatchKind, bench: Bench, recipes: Sequence[Floats]
    ) -> None:
        """With several recipes, a process sets the auxiliaries of each, so none is shown."""
        super().__init__()
        self._session, self._recipes = session, recipes
        held = zip(session.library.colorants, np.any(recipes, axis=0), strict=True)
        colorants = [each for each, is_held in held if is_held]
        self._kind, self._start, changed = kind, bench, self.changed.emit
        self.batch = BatchSize(kind, bench.batch or kind.usual, changed)
        self.liquor_ratio = NumberField("Liquor ratio", bench.liquor_ratio, changed)
        self.balance, self.pipette = (
            StepChoice("g", bench.balance, changed),
            StepChoice("mL", bench.pipette, changed),
        )
        self.dilute = QCheckBox("Dilute amounts too small to measure")
        self.dilute.setChecked(bench.dilute)
        self.dilute.toggled.connect(lambda: changed())
        form = QFormLayout(verticalSpacing=8, horizontalSpacing=14)
        form.addRow(kind.name, self.batch)
        self.process = ProcessBox(session, bench.process if kind.basis is Basis.GOODS else None)
        self.process.chosen.connect(self._run_as)
        if kind.basis is Basis.GOODS:
            form.addRow("Process", self.process)
            form.addRow("Liquor ratio 1:", self.liquor_ratio)
        if kind.in_water or kind.measure == "g":
            form.addRow("Balance reads to", self.balance)
        if kind.in_water or kind.measure == "mL":
            form.addRow("Pipette reads to", self.pipette)
        layout = column(form, self.dilute)
        self.dilute.setHidden(kind.basis is Basis.MULTIPLE)

        self.stocks: dict[str, NumberField] = {}
        if kind.takes_stocks:
            layout.addSpacing(6)
            layout.addWidget(label("Stock solutions", kind="heading"))
            for each in colorants:
                field = NumberField(
                    f"Stock of {each.name}", dict(bench.stocks).get(each.id), changed
                )
                field.setPlaceholderText("powder")
                self.stocks[each.id] = field
                layout.addLayout(row(NameLabel(each.name), None, field, label("g/L", "muted")))

        self.allow = QCheckBox("Make the mix stronger to allow for them")
        self.allow.setChecked(bench.allow_for_auxiliaries)
        self.allow.toggled.connect(lambda: changed())
        self.auxiliaries: list[_AuxiliaryRow] = []
        self._list = column(gap=4)
        for auxiliary in bench.auxiliaries:
            self._add_row(auxiliary)
        layout.addSpacing(6)
        add = button("Add", self._add_row, "quiet", "add", "Add an auxiliary, such as urea or salt")
        self._own = QWidget()
        self._own.setLayout(
            column(row(label("Auxiliaries", kind="heading"), None, add), self._list)
        )
        layout.addWidget(self._own)
        layout.addWidget(self.allow)
        layout.addStretch(1)
        self.setLayout(layout)
        self._show_what_applies()

    @property
    def bench(self) -> Bench:
        """Raises UserError for what is not a number."""
        stocks = {key: value for key, value in self._start.stocks if key not in self.stocks}
        stocks |= {key: field.value for key, field in self.stocks.items() if not field.is_empty}
        auxiliaries = []
        for name, amount, unit, stock, _ in self.auxiliaries:
            if typed := name.text().strip():
                auxiliaries.append(Auxiliary(typed, amount.value, unit.currentText(), stock))
            elif not amount.is_empty:
                raise UserError("An auxiliary needs a name")
        return replace(
            self._start,
            batch=self.batch.value,
            balance=self.balance.currentData(),
            pipette=self.pipette.currentData(),
            liquor_ratio=self.liquor_ratio.value,
            stocks=tuple(sorted(stocks.items())),
            auxiliaries=tuple(auxiliaries),
            dilute=self.dilute.isChecked(),
            allow_for_auxiliaries=self.allow.isChecked(),
            process=self.process.current,
        )

    def _run_as(self) -> None:
        """Fills in what the process gives, which can then be changed for this sheet."""
        if process := self.process.current:
            bench = run_as(self._start, process, depth_of(self._session.library, self._recipes[0]))
            with QSignalBlocker(self):
                self.liquor_ratio.show_value(bench.liquor_ratio)
                for fields in [*self.auxiliaries]:
                    self._remove(fields)
                for auxiliary in bench.auxiliaries:
                    self._add_row(auxiliary)
        self._show_what_applies()
        self.changed.emit()

    def _remove(self, fields: _AuxiliaryRow) -> None:
        self.auxiliaries.remove(fields)
        fields.line.hide()
        fields.line.deleteLater()
        self._show_what_applies()
        self.changed.emit()

    def _show_what_applies(self) -> None:
        by_depth = len(self._recipes) > 1 and self.process.current is not None
        self._own.setHidden(by_depth)
        self.liquor_ratio.setDisabled(by_depth)
        self.allow.setHidden(not (self.auxiliaries and self._kind.has_auxiliaries_on_top))

    def _add_row(self, auxiliary: Auxiliary | None = None) -> None:
        changed, units = self.changed.emit, self._kind.auxiliary_units
        name = QLineEdit(auxiliary.name if auxiliary else "", placeholderText="Name", maxLength=80)
        amount = NumberField(
            "Amount of the auxiliary", auxiliary.amount if auxiliary else None, changed
        )
        amount.setFixedWidth(60)
        unit, line = QComboBox(), QWidget()
        # One that was typed for another unit keeps its own until it is changed.
        unit.addItems(list(dict.fromkeys([*units, auxiliary.unit] if auxiliary else units)))
        unit.setCurrentText(auxiliary.unit if auxiliary else units[0])
        name.textChanged.connect(lambda: changed())
        unit.currentIndexChanged.connect(lambda: changed())
        fields = _AuxiliaryRow(name, amount, unit, auxiliary.stock if auxiliary else None, line)
        remove = icon_button("close", "Remove this auxiliary", lambda: self._remove(fields))
        line.setLayout(row(name, amount, unit, remove, gap=4))
        self.auxiliaries.append(fields)
        self._list.addWidget(line)
        if auxiliary is None:
            self._show_what_applies()
            name.setFocus()
