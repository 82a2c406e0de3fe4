"""From what was really put on the balance to the recipe that it makes, and back."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from colourmatch_gui.arrays import Flags, Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.bench import Added
from colourmatch_gui.library.records import Trial
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.weighing.batches import Basis, BatchKind
from colourmatch_gui.weighing.dilution import Dilution, dilution_by
from colourmatch_gui.weighing.doses import FEWEST_STEPS, Dose, added_doses, added_lines
from colourmatch_gui.weighing.quantities import size_on
from colourmatch_gui.workflows.shades.sheets import kind_of_batch, weigh_finished
from colourmatch_gui.workflows.shades.trials import as_weighed


@dataclass(frozen=True, eq=False)
class SheetLines:
    """A trial's sheet. Its methods take the true quantity of each line, in order."""

    matcher: Matcher
    kind: BatchKind
    doses: tuple[Dose, ...]
    # What the planned quantities make, with whatever the batch held before any additions:
    amounts: Floats
    planned_size: float
    on_top: float  # of auxiliaries
    carrier: int | None = None  # the colorant that dilutions were made with, if it is one

    @cached_property
    def planned(self) -> Floats:
        return np.array([dose.quantity for dose in self.doses])

    def with_colorant(self, at: int) -> "SheetLines":
        """With a line for one that the sheet did not ask for."""
        name = self.matcher.library.colorants[at].name
        return replace(self, doses=(*self.doses, Dose(name, 0, self.kind.measure, 0, colorant=at)))

    def size(self, quantities: Floats) -> float:
        """Of the batch, without any auxiliaries that went on top of it."""
        size = self.planned_size + self._in_size @ (quantities - self.planned)
        if size < 1e-9:
            raise UserError("These quantities leave no batch")
        return round(float(size), 9)

    def recipe(self, quantities: Floats) -> Floats:
        """More of one line, with no less of another, makes a larger batch."""
        mix = np.round(self._held(quantities) / self.size(quantities) * self._whole, 12)
        return self._dilution(quantities).finished(mix)

    def quantities_for(self, recipe: Floats, quantities: Floats) -> Floats:
        """Those that give this recipe in a batch of the same size, with the same auxiliaries."""
        needed = self._dilution(quantities).mix_for(recipe) / self._whole * self.size(quantities)
        lacking, wanted = needed - self._held(quantities), quantities.copy()
        for line, dose in enumerate(self.doses):
            if dose.colorant is not None:
                wanted[line] += lacking[dose.colorant] / dose.strength
        for line, dose in enumerate(self.doses):
            is_carrier = dose.colorant is not None and dose.colorant == self.carrier
            if self._in_size[line] and (is_carrier or self._is_rest(dose)):
                wanted[line] -= self._in_size @ (wanted - quantities)
        return np.maximum(wanted, 0)

    def kept_in(self, trial: Trial, quantities: Floats) -> Trial:
        """The trial, such that its sheet lists these quantities for the recipe that they make."""
        if np.array_equal(quantities, self.planned):
            return trial
        size = self.size(quantities)
        if trial.bench is None:
            doses = (
                replace(it, quantity=float(q)) for it, q in zip(self.doses, quantities, strict=True)
            )
            lines = [dose for dose in doses if not self._is_goods(dose)]
            added = Added(added_lines(self.matcher.library, lines), size, self._on_top(quantities))
            return replace(trial, added=added)
        ratios = quantities[self._is_auxiliary] / self.planned[self._is_auxiliary]
        auxiliaries = (
            replace(each, amount=float(f"{each.amount * ratio * self.planned_size / size:.9g}"))
            for each, ratio in zip(trial.bench.auxiliaries, ratios, strict=True)
            if ratio
        )
        return replace(
            trial, bench=replace(trial.bench, batch=size, auxiliaries=tuple(auxiliaries))
        )

    @cached_property
    def _whole(self) -> float:
        """The amount that stands for the batch."""
        return self.kind.whole or self.matcher.measured_space.total or float(self.amounts.sum())

    def _held(self, quantities: Floats) -> Floats:
        """The g or mL of each colorant in the batch."""
        held = self._dilution(self.planned).mix_for(self.amounts) / self._whole * self.planned_size
        noise = 1e-6 * held
        for dose, more in zip(self.doses, quantities - self.planned, strict=True):
            if dose.colorant is not None:
                held[dose.colorant] += more * dose.strength
                if self.carrier is not None:
                    held[self.carrier] += more * (1 - dose.strength)
        return np.where(held > noise, held, 0)

    def _on_top(self, quantities: Floats) -> float:
        return self.on_top + float((quantities - self.planned)[self._is_auxiliary].sum())

    def _dilution(self, quantities: Floats) -> Dilution:
        growth = self._on_top(quantities) / self.size(quantities)
        return dilution_by(self.matcher, self.kind, growth)

    def _is_goods(self, dose: Dose) -> bool:
        return dose.colorant is None and not dose.is_auxiliary and dose.name == self.kind.name

    def _is_rest(self, dose: Dose) -> bool:
        return dose.colorant is None and not dose.is_auxiliary and dose.name == self.kind.rest

    @cached_property
    def _is_auxiliary(self) -> Flags:
        return np.array([dose.is_auxiliary for dose in self.doses], dtype=bool)

    @cached_property
    def _in_size(self) -> Floats:
        """How much larger each unit of each line makes the batch."""
        kind, resin = self.kind, dilution_by(self.matcher, self.kind, 0).base

        def share(dose: Dose) -> float:
            if kind.basis is Basis.GOODS:
                return float(self._is_goods(dose))
            if kind.basis is Basis.MULTIPLE or (dose.is_auxiliary and kind.has_auxiliaries_on_top):
                return 0
            if kind.basis is not Basis.RESIN:
                return float(dose.unit == kind.unit)
            if kind.rest:
                return 1 if self._is_rest(dose) else 1 - dose.strength
            return float(resin is not None and dose.colorant == resin)  # listed, as a base

        return np.array(list(map(share, self.doses)), dtype=float)


def sheet_lines(matcher: Matcher, trial: Trial) -> SheetLines | None:
    """None if the trial had no sheet, or its sheet can no longer be worked out."""
    with suppress(UserError):
        kind, amounts = kind_of_batch(matcher), as_weighed(matcher.library, trial)
        if trial.bench:
            sheet = weigh_finished(matcher, amounts, trial.bench)
            if not np.allclose(sheet.amounts, amounts, rtol=0.5 / FEWEST_STEPS, atol=0):
                return None
            on_top = sum(dose.quantity for dose in sheet.doses if dose.is_auxiliary)
            size = size_on(kind, trial.bench)
            lines = SheetLines(
                matcher, kind, sheet.doses, sheet.amounts, size, on_top, sheet.carrier
            )
        elif added := trial.added:
            doses = added_doses(matcher.library, added.lines)
            lines = SheetLines(matcher, kind, doses, amounts, added.size, added.on_top)
        else:
            return None
        goods = Dose(kind.name, lines.planned_size, kind.unit, 0)
        return replace(lines, doses=(goods, *lines.doses)) if kind.basis is Basis.GOODS else lines
    return None
