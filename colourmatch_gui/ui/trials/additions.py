"""The sheet of additions to a batch that is already made."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.records import Target, Trial
from colourmatch_gui.library.teaching import trial_title
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.ui.services.session import Session
from colourmatch_gui.ui.trials.bench_form import BatchSize, StepChoice
from colourmatch_gui.ui.trials.sheet_dialog import SheetDialog
from colourmatch_gui.ui.widgets.controls import Segments, column, row
from colourmatch_gui.ui.widgets.number_field import NumberField
from colourmatch_gui.ui.widgets.text import NameLabel, label, number, set_tone, tooltip
from colourmatch_gui.weighing.additions import (
    has_diluent,
    what_is_left,
)
from colourmatch_gui.weighing.batches import Basis
from colourmatch_gui.workflows.shades.offers import offers_for
from colourmatch_gui.workflows.shades.sheets import Sheet, TopUp, top_up
from colourmatch_gui.workflows.shades.trials import bench_for_additions

_ADVICE = {
    Basis.GOODS: "The additions are on the weight of the goods.",
    Basis.RESIN: "Give the resin alone that is in what is left of the batch.",
    Basis.MULTIPLE: "Give the size on the weigh sheet, or half of it if half of the batch is left.",
}
_BUCKET = "Give what is in the bucket now, not what was first made."


CLOSEST, SMALLEST, OWN = "Closest", "Smallest", "Your own"


class AdditionsForm(QWidget):
    changed = Signal()

    def __init__(self, additions: TopUp, bench: Bench) -> None:
        super().__init__()
        self._additions, self._bench, kind = additions, bench, additions.kind
        cloth, name = kind.basis is Basis.GOODS, what_is_left(kind)
        # Some paste has been used since the sheet, and a guess would make every addition wrong.
        self.batch = BatchSize(
            replace(kind, name=name), bench.batch if cloth else None, self.changed.emit
        )
        self.vessel = BatchSize(replace(kind, name="Vessel"), None, self.changed.emit)
        self.vessel.quantity.setPlaceholderText("Any size")
        self.balance = StepChoice("g", bench.balance, self.changed.emit)
        self.pipette = StepChoice("mL", bench.pipette, self.changed.emit)
        form = QFormLayout(verticalSpacing=8, horizontalSpacing=14)
        form.addRow(name, self.batch)
        if kind.basis in (Basis.MIX, Basis.LIQUOR):
            form.addRow("The vessel holds", self.vessel)
        if kind.measure == "g":
            form.addRow("Balance reads to", self.balance)
        if kind.in_water or kind.measure == "mL":
            form.addRow("Pipette reads to", self.pipette)

        self.choice, self.outlook = Segments([CLOSEST, SMALLEST, OWN]), label(wrap=True)
        self.choice.buttons[SMALLEST].setToolTip(tooltip("The fewest weighings that pass"))
        self.choice.changed.connect(lambda: self.changed.emit())
        self.quantities: dict[int, NumberField] = {}  # by colorant, and the diluent after them
        advice = label(_ADVICE.get(kind.basis, _BUCKET), "muted", wrap=True)
        self.setLayout(column(form, advice, self.choice, self._lines(), self.outlook, None, gap=10))

    def _lines(self) -> QFormLayout:
        corrector, kind = self._additions.corrector, self._additions.kind
        names = corrector.matcher.library.colorant_names
        used = corrector.amounts[-1] + self._additions.result.amounts
        lines = {at: (names[at], kind.measure) for at in np.flatnonzero(used).tolist()}
        if has_diluent(kind) and kind.rest:
            lines[len(names)] = kind.rest, kind.unit
        form = QFormLayout(verticalSpacing=4, horizontalSpacing=14)
        for at, (name, unit) in lines.items():
            self.quantities[at] = field = NumberField(name, None)
            field.setPlaceholderText("0")
            field.textEdited.connect(self._typed)
            line = row(NameLabel(name), field, label(unit, "muted"))
            line.setStretch(0, 1)
            form.addRow(line)
        return form

    def _typed(self) -> None:
        self.choice.set_current(OWN)
        self.changed.emit()

    def plan(self) -> Sheet:
        """Raises UserError for what cannot be weighed."""
        self.outlook.clear()
        additions, size = self._additions, self.batch.value
        vessel = None if self.vessel.quantity.is_empty else self.vessel.value
        balance, pipette = self.balance.currentData(), self.pipette.currentData()
        bench = replace(self._bench, balance=balance, pipette=pipette)
        quantities = np.zeros(len(additions.result.amounts) + 1)
        if self.choice.current == OWN:
            for at, field in self.quantities.items():
                quantities[at] = 0 if field.is_empty else field.value
            sheet = additions.as_typed(quantities, size, bench, vessel)
        else:
            way = additions.smallest if self.choice.current == SMALLEST else additions.sheet
            sheet = way(size, bench, vessel)
            for dose in sheet.weighing.doses:
                if not dose.is_auxiliary:
                    at = -1 if dose.colorant is None else dose.colorant
                    quantities[at] += dose.quantity * dose.strength
            for at, field in self.quantities.items():
                field.show_value(round(quantities[at], 6) or None)
        predicted = sheet.predicted
        self.outlook.setText(
            f"ΔE {number(predicted.delta_e[0])}. {predicted.verdict}, as predicted."
        )
        set_tone(self.outlook, "text" if predicted.passed else "bad")
        return sheet


def open_additions(
    parent: QWidget, session: Session, target: Target, trial: Trial, corrector: Corrector
) -> SheetDialog:
    """`corrector` ends with the trial. Raises UserError where there is nothing to add."""
    additions = top_up(corrector, target, offers_for(corrector, target)[1][0].recipe)
    form = AdditionsForm(additions, bench_for_additions(session.library, trial))

    def plan() -> Sheet:
        return replace(form.plan(), bulk=trial.bulk)

    dialog = SheetDialog(parent, session, target, f"Additions to {trial_title(trial)}", form, plan)
    form.changed.connect(dialog.refresh)
    dialog.open()
    form.batch.start_typing()
    return dialog
