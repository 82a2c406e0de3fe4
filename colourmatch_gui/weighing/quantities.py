"""From a recipe to what is put on the balance, and back to the recipe that those weights make."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.bench import Auxiliary, Bench
from colourmatch_gui.library.records import Library, Role, Work
from colourmatch_gui.units import Per, find_unit, with_unit
from colourmatch_gui.weighing.batches import NEARLY, Basis, BatchKind, batch_kind
from colourmatch_gui.weighing.doses import (
    FEWEST_STEPS,
    Dose,
    Weighing,
    in_floor_units,
    is_measurable,
    plain,
    to_step,
)

ON_TOP = "The auxiliaries go on top of the batch size."
_WEAKEST_DILUTION = 10_000
_LARGEST = 1e9


class _NoRoom(UserError):
    """What is to go in comes to more than the batch."""


def weigh(library: Library, total: float | None, amounts: Floats, bench: Bench) -> Weighing:
    """`total` is what the library's recipes all add up to, if they do."""
    kind = batch_kind(library, total)
    size = size_on(kind, bench)
    _check_recipe(amounts)
    if kind.basis is Basis.MIX and kind.whole:
        _check_sum(amounts, kind.whole, kind, library.settings.unit)
    if kind.basis is Basis.MIX and not kind.rest:
        whole = kind.whole or total or float(amounts.sum())
        kind, amounts = replace(kind, whole=whole), amounts * whole / amounts.sum()
    batch = _Batch(library, kind, size, amounts, bench)
    for largest in np.argsort(-amounts)[: np.count_nonzero(amounts)].tolist():
        with suppress(_NoRoom):
            return batch.weighed()
        # Dilutions take up room, and the largest amount needs its own the least.
        batch = replace(batch, undiluted=(*batch.undiluted, largest))
    return batch.weighed()


def size_on(kind: BatchKind, bench: Bench) -> float:
    """The size of the batch, as far as the bench can measure it."""
    size = kind.usual if bench.batch is None else bench.batch
    check_sizes(size, bench)
    if kind.basis not in (Basis.MIX, Basis.RESIN):
        return size
    if not (size := to_step(size, bench.balance if kind.unit == "g" else bench.pipette)):
        raise UserError("The batch rounds to nothing; make a larger one")
    return size


def colorant_doses(library: Library, kind: BatchKind, needed: Floats, bench: Bench) -> list[Dose]:
    """How to measure out these grams, or mL, of each colorant on their own."""
    bench = replace(bench, dilute=bench.dilute and bool(kind.rest))
    batch = _Batch(library, replace(kind, whole=1), 1, needed, bench)
    return [batch.colorant(at) for at in np.flatnonzero(needed).tolist()]


def auxiliaries_on_top(
    library: Library, kind: BatchKind, amounts: Floats, size: float, bench: Bench
) -> list[Dose]:
    """For this much of a mix whose recipe is the whole of it. Other batches have none on top."""
    if kind.basis is not Basis.MIX or kind.rest:
        return []
    return auxiliary_doses(library, kind, amounts, size, bench)


def auxiliary_doses(
    library: Library, kind: BatchKind, amounts: Floats, size: float, bench: Bench
) -> list[Dose]:
    _check_recipe(amounts)
    kind = replace(kind, whole=kind.whole or float(amounts.sum()))
    return list(map(_Batch(library, kind, size, amounts, bench).auxiliary, bench.auxiliaries))


def check_sizes(size: float, bench: Bench) -> None:
    sizes = {"batch": size, "balance's step": bench.balance, "pipette's step": bench.pipette}
    sizes["liquor ratio"] = bench.liquor_ratio
    for name, value in (
        *sizes.items(),
        *(("strength of a stock", strength) for _, strength in bench.stocks),
        *((f"amount of {each.name}", each.amount) for each in bench.auxiliaries),
    ):
        if not 1e-6 <= value <= _LARGEST:
            raise UserError(f"The {name} must be above zero, and at most {_LARGEST:,.0f}")


def _check_recipe(amounts: Floats) -> None:
    if not (np.isfinite(amounts).all() and (amounts >= 0).all() and amounts.any()):
        raise UserError("The recipe has nothing to weigh")


def _check_sum(amounts: Floats, whole: float, kind: BatchKind, unit: str) -> None:
    excess = amounts.sum() / whole - 1
    if excess > 1e-9 if kind.rest else abs(excess) > NEARLY:
        raise UserError(
            f"The recipe comes to {with_unit(amounts.sum(), unit)}, "
            f"but the whole is {with_unit(whole, unit)}"
        )


@dataclass(frozen=True, eq=False)
class _Batch:
    library: Library
    kind: BatchKind
    size: float
    amounts: Floats
    bench: Bench
    undiluted: tuple[int, ...] = ()

    def weighed(self) -> Weighing:
        kind, carrier = self.kind, self._carrier
        colorants = [self.colorant(at) for at in np.flatnonzero(self.amounts).tolist()]
        auxiliaries = [self.auxiliary(each) for each in self.bench.auxiliaries]
        for dose in (*colorants, *auxiliaries):
            if not dose.quantity:
                raise UserError(f"{dose.name} rounds to nothing; {self._remedy(dose)}")
        rest = []
        if kind.basis is Basis.MIX and not kind.rest:
            last = int(self.amounts.argmax()) if carrier is None else carrier
            colorants = [dose for dose in colorants if dose.colorant != last]
            colorants.append(self._making_up(self.colorant(last), colorants))
        elif kind.rest:
            rest = [self._rest([*colorants, *auxiliaries])]
        doses = (*colorants, *auxiliaries, *(dose for dose in rest if dose.quantity))

        held = np.zeros(len(self.amounts))
        for dose in colorants:
            held[dose.colorant] += dose.quantity * dose.strength
            if carrier is not None:
                held[carrier] += dose.quantity * (1 - dose.strength)
        made = np.round(held / self._per_unit, 12)
        return Weighing(
            self._title,
            tuple(
                dose if dose.colorant is None else replace(dose, amount=float(made[dose.colorant]))
                for dose in doses
            ),
            self._total(doses),
            made,
            self._notes(doses),
            tuple(
                f"{dose.name} is too little to measure within 2%; {self._remedy(dose)}."
                for dose in (*colorants, *auxiliaries)
                if dose.too_small
            ),
            carrier,
        )

    @property
    def _per_unit(self) -> float:
        assert self.kind.whole
        return self.size / self.kind.whole

    @property
    def _bath(self) -> float:
        return self.size * (self.bench.liquor_ratio if self.kind.basis is Basis.GOODS else 1)

    @property
    def _carrier(self) -> int | None:
        """The listed base, or else white, that makes up a mix, if there is enough of it."""
        if self.kind.basis is not Basis.MIX or self.kind.rest:
            return None
        ample = self.amounts * self._per_unit >= 10 * FEWEST_STEPS * self._step(self.kind.measure)
        roles = [colorant.role for colorant in self.library.colorants]
        found = [at for at, role in enumerate(roles) if role is not Role.COLOUR and ample[at]]
        return max(found, key=lambda at: (roles[at] is Role.BASE, self.amounts[at]), default=None)

    @property
    def _diluent(self) -> str:
        carrier = self._carrier
        return self.kind.rest.lower() if carrier is None else self.library.colorants[carrier].name

    def _step(self, unit: str) -> float:
        return self.bench.balance if unit == "g" else self.bench.pipette

    def _dose(self, name: str, quantity: float, unit: str) -> Dose:
        return Dose(name, to_step(quantity, self._step(unit)), unit, self._step(unit))

    def colorant(self, at: int) -> Dose:
        colorant, needed = self.library.colorants[at], float(self.amounts[at]) * self._per_unit
        stock = dict(self.bench.stocks).get(colorant.id) if self.kind.takes_stocks else None
        if stock:
            dose = self._from_stock(colorant.name, needed, stock)
        else:
            dose = self._dose(colorant.name, needed, self.kind.measure)
        may_dilute = self.bench.dilute and self._diluent and at not in self.undiluted
        if may_dilute and not is_measurable(needed / dose.strength, dose.step):
            dose = self._diluted(dose, needed)
        return replace(dose, colorant=at, amount_unit=self.library.settings.unit)

    def _diluted(self, neat: Dose, needed: float) -> Dose:
        """The least dilution, in tens, that gives enough to measure."""
        unit = "mL" if self.kind.in_water else neat.unit
        dissolved = unit != neat.unit
        times = 100 if dissolved else 10
        most, quantity = _WEAKEST_DILUTION * (100 if dissolved else 1), needed / neat.strength
        while times < most and not is_measurable(quantity * times, self._step(unit)):
            times *= 10
        dose = self._dose(neat.name, quantity * times, unit)
        strength, taken = neat.strength / times, max(100 * neat.step, 1)
        form = f"solution, {plain(1000 * strength)} g/L"
        if not self.kind.takes_stocks:
            form = f"dilution, 1 in {times}"
        source = f"{plain(taken)} {neat.unit} of {'the stock' if neat.form else neat.name}"
        if self.kind.in_water:
            making = f"make {source} up to {plain(taken * times)} mL with water"
        else:
            making = f"mix {source} with {plain(taken * (times - 1))} {unit} of {self._diluent}"
        return replace(
            dose, form=form, strength=strength, preparation=f"{neat.name}, {form}: {making}."
        )

    def auxiliary(self, auxiliary: Auxiliary) -> Dose:
        name, amount, unit = auxiliary.name, auxiliary.amount, auxiliary.unit
        if unit not in (*self.kind.auxiliary_units, self.library.settings.unit):
            raise UserError(
                f"{name} is given in {unit or 'no unit'}, but this batch takes auxiliaries in "
                + " or ".join(self.kind.auxiliary_units)
            )
        per_unit, measure = self._per_unit, self.kind.measure
        if (known := find_unit(unit)) and known.per in (Per.MIX, Per.GOODS, Per.LIQUOR):
            against = self._bath if known.per is Per.LIQUOR else self.size
            per_unit, measure = against / known.in_one, known.measure
        if auxiliary.stock and self.kind.in_water and measure == "g":
            dose = self._from_stock(name, amount * per_unit, auxiliary.stock)
        else:
            dose = self._dose(name, amount * per_unit, measure)
        return replace(dose, amount=amount, amount_unit=unit)

    def _from_stock(self, name: str, grams: float, stock: float) -> Dose:
        dose = self._dose(name, grams * 1000 / stock, "mL")
        return replace(dose, form=f"stock, {plain(stock)} g/L", strength=stock / 1000)

    def _rest(self, others: list[Dose]) -> Dose:
        if self.kind.basis is Basis.RESIN:
            carried = sum(dose.quantity * (1 - dose.strength) for dose in others)
            if carried > self.size:
                raise _NoRoom("The dilutions hold more resin than the batch")
            return self._dose(self.kind.rest, self.size - carried, "g")
        if not self.kind.in_water:
            return self._making_up(self._dose(self.kind.rest, 0, "g"), others)
        water = self._making_up(self._dose(self.kind.rest, 0, "mL"), others)
        return replace(water, form=f"to make {in_floor_units(self._bath, 'mL')}")

    def _making_up(self, dose: Dose, others: list[Dose]) -> Dose:
        taken = sum(each.quantity for each in others if each.unit == dose.unit)
        left = to_step(self._bath - taken, dose.step)
        if left < 0:
            advice = "; use stronger stocks" * any(each.form for each in others)
            raise _NoRoom(
                f"What goes in comes to {plain(taken)} {dose.unit}, "
                f"more than the whole {plain(self._bath)} {dose.unit}{advice}"
            )
        return replace(dose, quantity=left)

    def _remedy(self, dose: Dose) -> str:
        may_dilute = dose.colorant is not None and self._diluent and not self.bench.dilute
        tool = "balance" if dose.unit == "g" else "pipette"
        return f"{'dilute it, ' if may_dilute else ''}make a larger batch or use a finer {tool}"

    def _total(self, doses: tuple[Dose, ...]) -> Dose:
        if self.kind.in_water:
            return self._dose("Total volume", self._bath, "mL")
        return self._dose("Total", sum(dose.quantity for dose in doses), self.kind.measure)

    @property
    def _title(self) -> str:
        kind, size = self.kind, plain(self.size)
        if kind.unit == "×":
            return f"{size} × the library’s amounts"
        title = f"{kind.name}: {in_floor_units(self.size, kind.unit)}"
        if kind.basis is Basis.GOODS:
            title += f", liquor ratio 1:{plain(self.bench.liquor_ratio)}"
        return title

    def _notes(self, doses: tuple[Dose, ...]) -> tuple[str, ...]:
        kind, notes = self.kind, [dose.preparation for dose in doses if dose.preparation]
        if notes and not kind.in_water:
            notes.append(f"The {self._diluent} in a dilution is already taken off its own line.")
        if not self.bench.auxiliaries:
            dyes = self.library.settings.work in (Work.PRINT, Work.DYEING)
            notes.append(f"{'Dyes' if dyes else 'Colorants'} only: no auxiliaries are listed.")
        elif kind.basis is Basis.MIX and not kind.rest:
            notes.append(ON_TOP)
        if kind.in_water and any(dose.unit == "g" for dose in doses):
            notes.append("Solids take up some room: dissolve them, then add water to the mark.")
        if kind.basis is Basis.MULTIPLE:
            notes.append(
                "The library lists no base. Scale whatever else its samples were made with "
                "as these amounts are scaled."
            )
        return tuple(notes)
