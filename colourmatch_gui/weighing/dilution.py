"""What auxiliaries do to a recipe when they go on top of it, as a reducer does in an ink."""

from dataclasses import dataclass

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.records import Optics, Role
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.weighing.batches import Basis, BatchKind
from colourmatch_gui.weighing.quantities import auxiliary_doses


@dataclass(frozen=True)
class Dilution:
    """Turns the mix into the finished batch, and back. Auxiliaries count as so much more base."""

    growth: float = 0.0  # their weight, as a share of the mix or of the resin
    base: int | None = None
    whole: float | None = None  # what stands for the mix or the resin; None for a recipe's own sum
    adds_up: bool = True  # whether a recipe comes to that whole, as a mix does

    def finished(self, mix: Floats) -> Floats:
        if not self.growth:
            return mix
        return np.round((mix + self._added(mix)) / (1 + self.growth), 12)

    def mix_for(self, finished: Floats) -> Floats:
        """The mix that gives it or, where it has too little base to give up, the strongest one."""
        if not self.growth:
            return finished
        mix = finished * (1 + self.growth) - self._added(finished)
        mix = np.maximum(mix.round(9), 0)
        total = self.whole or (finished if self.base is not None else mix).sum()
        return np.asarray(mix * total / mix.sum()) if self.adds_up else mix

    def _added(self, amounts: Floats) -> Floats:
        is_base = np.arange(len(amounts)) == self.base
        return np.asarray(is_base * self.growth * (self.whole or amounts.sum()))


def dilution_by(matcher: Matcher, kind: BatchKind, growth: float) -> Dilution:
    """Where auxiliaries take the place of thickener or water, they dilute nothing."""
    if not kind.has_auxiliaries_on_top:
        return Dilution()
    space = matcher.measured_space
    bases = [at for at, role in enumerate(space.roles) if role is Role.BASE and space.most[at]]
    base = max(bases, key=lambda at: space.usual[at], default=None)
    if kind.basis is Basis.RESIN:
        return Dilution(growth, base, kind.whole, adds_up=False)
    # A layer that hides takes its colour from the proportions of its pigments alone.
    if base is None and matcher.trained.models.km.optics is Optics.OPAQUE:
        return Dilution()
    return Dilution(growth, base, space.total)


def dilution_on(
    matcher: Matcher, kind: BatchKind, amounts: Floats, size: float, bench: Bench
) -> Dilution:
    """By the bench's auxiliaries, as they are weighed for a batch of this size."""
    doses = auxiliary_doses(matcher.library, kind, amounts, size, bench)
    return dilution_by(matcher, kind, sum(dose.quantity for dose in doses) / size)
