"""The smallest additions that pass, and the nearest that a vessel has room for.

Here the solver's unknowns are the additions themselves, and not the recipe that they make.
"""

from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.library.records import Role
from colourmatch_gui.matching.assessment import Recipe
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.models.conditions import Conditions
from colourmatch_gui.models.forward import ForwardModel
from colourmatch_gui.models.recipe_space import RecipeSpace
from colourmatch_gui.models.solver import CLOSELY, Solver, Term
from colourmatch_gui.weighing.additions import (
    MOST_GROWTH,
    after_adding,
    growth_from,
    has_diluent,
    to_add,
)
from colourmatch_gui.weighing.batches import Basis, BatchKind

_MOST_WEIGHINGS = 4
# Adding as much again as the batch holds counts as this many tolerances of ΔE.
_BULK = 4.0
_PATIENTLY = CLOSELY._replace(steps=25)  # the misfit is steep, so steps are short


@dataclass(frozen=True, eq=False)
class _AfterAdding:
    model: ForwardModel
    kind: BatchKind
    held: Floats

    def predict(self, amounts: Floats, conditions: Conditions | None = None) -> Floats:
        return self.model.predict(after_adding(self.kind, self.held, amounts), conditions)


def _term_after_adding(term: Term, kind: BatchKind, held: Floats, amounts: Floats) -> Floats:
    return term(after_adding(kind, held, amounts))


def _bulk(amounts: Floats) -> Floats:
    return np.asarray(_BULK * amounts.sum(axis=-1, keepdims=True))


@dataclass(frozen=True, eq=False)
class FewAdditions:
    corrector: Corrector
    kind: BatchKind
    closest: Recipe  # that additions can make, with no limit on the vessel

    def nearest(self, growth: float) -> Recipe:
        """With the batch at no more than `growth` times its size."""
        if self._closest_growth <= growth:
            return self.closest
        found = self._solved(self._solver(growth))
        return min(found, key=lambda pair: pair[1].spent, default=(0, self.closest))[1]

    def smallest(self, growth: float) -> Recipe | None:
        """Of those that pass, the one with the fewest weighings, and then the least added."""
        solver = self._solver(min(growth, self._closest_growth))
        found = self._solved(replace(solver, terms=(*solver.terms, _bulk)))
        passing = [(np.count_nonzero(added), added.sum(), it) for added, it in found if it.passes]
        return min(passing, key=lambda each: each[:2])[2] if passing else None

    @property
    def _held(self) -> Floats:
        return np.asarray(self.corrector.amounts[-1])

    @property
    def _closest_growth(self) -> float:
        return to_add(self.kind, self._held, self.closest.amounts, 1)[2]

    def _solver(self, growth: float) -> Solver:
        base, held, kind = self.corrector.solver, self._held, self.kind
        own = (held > 0) | (self.closest.amounts > 0)
        room = base.space.most * own / (kind.whole or held.sum())
        most = MOST_GROWTH * np.append(room, has_diluent(kind))
        none = np.zeros(len(most))
        # Where the colorants go on top, only the diluent counts toward the batch's size.
        grows = growth_from(kind, np.eye(len(most))) > 1
        roles = tuple(Role.COLOUR if each else Role.BASE for each in grows)
        cap = None if kind.basis is Basis.GOODS else max(growth - 1, 1e-9)
        models = (_AfterAdding(each, kind, held) for each in (base.model, base.guide))
        space = RecipeSpace(roles, none, most, none, None, cap)
        terms = tuple(partial(_term_after_adding, each, kind, held) for each in base.terms)
        return Solver(next(models), next(models), space, terms=terms)

    def _solved(self, solver: Solver) -> list[tuple[Floats, Recipe]]:
        """Every choice of a few things to add, with the recipe that it makes."""
        most, held, standard = solver.space.most, self._held, self.closest.standard
        chosen = np.array(
            [
                np.isin(np.arange(len(most)), each)
                for count in range(1, _MOST_WEIGHINGS + 1)
                for each in combinations(np.flatnonzero(most), count)
            ]
        )
        colorants, diluent, _ = to_add(self.kind, held, self.closest.amounts, 1)
        start = solver.space.complete(chosen * np.append(colorants, diluent) / 2)
        added = solver.solve(standard.passing_misfit, chosen, start, _PATIENTLY).amounts
        made = after_adding(self.kind, held, added)
        limits = np.maximum(self.corrector.solver.space.most, held) * (1 + 1e-9)
        if not (kept := (made <= limits).all(axis=1) & added.any(axis=1)).any():
            return []
        return list(zip(added[kept], self.corrector.assess(standard, made[kept]), strict=True))
