"""What a weigh sheet lists, in figures that a balance can show."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.library.bench import AddedLine
from colourmatch_gui.library.records import Library

# With this many of the balance's steps, rounding is out by 2% at most.
FEWEST_STEPS = 25
# From this many g or mL, the floor speaks of kg and L.
BULK = 10_000
_LARGER_UNITS = {"g": "kg", "mL": "L"}


@dataclass(frozen=True)
class Dose:
    """One line of a weigh sheet."""

    name: str
    quantity: float
    unit: str  # g or mL
    step: float  # of the balance or pipette
    amount: float | None = None  # what the recipe, or the list of auxiliaries, comes to
    amount_unit: str = ""
    colorant: int | None = None
    form: str = ""  # such as "stock, 10 g/L"; empty for the thing itself
    strength: float = 1.0  # the g or mL of the thing itself in each g or mL of this
    preparation: str = ""  # how to make a dilution

    @property
    def figure(self) -> str:
        """With the digits that the balance shows."""
        exponent = Decimal(repr(self.step)).normalize().as_tuple().exponent
        return f"{self.quantity:.{max(-int(exponent), 0)}f}"

    @property
    def shown(self) -> tuple[str, str]:
        """Its figure and unit as a sheet gives them."""
        figure, unit = in_floor_units(self.quantity, self.unit).split(" ", 1)
        return self.figure if unit == self.unit else figure, unit

    @property
    def is_auxiliary(self) -> bool:
        return self.colorant is None and self.amount is not None

    @property
    def too_small(self) -> bool:
        return not is_measurable(self.quantity, self.step)


@dataclass(frozen=True, eq=False)
class Weighing:
    batch: str  # such as "Paste, 500 g"
    doses: tuple[Dose, ...]
    total: Dose | None
    amounts: Floats  # the recipe that the rounded doses make
    notes: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()
    carrier: int | None = None  # the colorant that dilutions are made with, if it is one
    size: float = 0.0  # after additions: of the batch, less any auxiliaries on top of it


def added_lines(library: Library, doses: Iterable[Dose]) -> tuple[AddedLine, ...]:
    """Those that go on a balance or into a pipette, as a trial keeps them."""
    ids = [each.id for each in library.colorants]
    return tuple(
        AddedLine(
            it.name,
            it.quantity,
            it.unit,
            None if it.colorant is None else ids[it.colorant],
            it.strength,
            it.form,
            it.is_auxiliary,
        )
        for it in doses
        if it.unit in ("g", "mL")
    )


def added_doses(library: Library, lines: Iterable[AddedLine]) -> tuple[Dose, ...]:
    """Under the names that the colorants have now. Their steps and amounts were not kept."""
    places = {each.id: at for at, each in enumerate(library.colorants)}

    def dose(line: AddedLine) -> Dose:
        at = places.get(line.colorant_id or "")
        name = line.name if at is None else library.colorants[at].name
        amount = 0.0 if line.is_auxiliary else None
        return Dose(name, line.quantity, line.unit, 0, amount, "", at, line.form, line.strength)

    return tuple(map(dose, lines))


def to_step(quantity: float, step: float) -> float:
    """Halves go up, as on paper."""
    return round(math.floor(quantity / step + 0.5 + 1e-9) * step, 9)


def plain(number: float) -> str:
    return np.format_float_positional(number, 9, fractional=False, trim="-")


def in_floor_units(quantity: float, unit: str) -> str:
    """Such as "500 g" or "250 kg"."""
    if quantity < BULK or unit not in _LARGER_UNITS:
        return f"{plain(quantity)} {unit}"
    return f"{plain(quantity / 1000)} {_LARGER_UNITS[unit]}"


def is_measurable(quantity: float, step: float) -> bool:
    return quantity / step > FEWEST_STEPS - 1e-6
