"""Using up leftovers. What a bucket brings is a lower bound on each amount of the recipe.

With a share t of a bucket b, the recipe x ≥ t · b is solved to pass. The largest t is found by
halving, since a recipe that can take a share can take any smaller one. The constants were set by
judgement.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Flags, Floats, labels
from colourmatch_gui.matching.assessment import Recipe, Share, judged
from colourmatch_gui.matching.ranking import penalty
from colourmatch_gui.matching.search import just_passing
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.models.solver import Solver

# Of each tolerance. At its very edge, half of all makings would fail.
_SPENT = 0.8
_STEPS = 100  # in which a bucket's largest share is tried
_SETS_TRIED = 4
# A top-up under this share of what the buckets bring is only rounding.
_NEGLIGIBLE = 0.006


class Bucket(NamedTuple):
    name: str
    amounts: Floats
    most: float = 1.0  # the share of the batch that it could make
    id: str = ""  # of the library's leftover, if it is one
    kilograms: float = 0  # as its table states; 0 if it does not


class _Passing(NamedTuple):
    """The recipes that hold these shares and are near enough."""

    shares: tuple[Share, ...]
    chosen: Flags
    amounts: Floats


@dataclass(frozen=True, eq=False)
class UsingUp:
    solver: Solver
    assess: Callable[[Standard, Floats], list[Recipe]]
    opacity: Callable[[Floats], Floats]
    recipes: list[Recipe]  # made of fresh colorants, best first
    unavailable: Flags  # colorants that a bucket may bring, though no more can be added

    def best(self, buckets: Sequence[Bucket]) -> Recipe | None:
        """The bucket that goes furthest, then each other on top. None if none can be used."""
        if not self.recipes[0].in_reach:
            return None
        alone = [(found, it) for it in buckets if (found := self._with_most(it, ()))]
        alone.sort(key=lambda pair: -pair[0].leftover)
        best = alone[0][0] if alone else None
        for _, bucket in alone[1:]:
            best = best and (self._with_most(bucket, best.leftovers) or best)
        return best

    def _with_most(self, bucket: Bucket, taken: tuple[Share, ...]) -> Recipe | None:
        most = min(bucket.most, 1 - sum(each.share for each in taken))
        space, fresh = self.solver.space, self.recipes[0]
        others = np.array([each.amounts for each in self.recipes[:_SETS_TRIED]])
        # Topped up with nothing, with the colours of a good recipe, or with any one colour.
        added = np.vstack([0 * others[0], others, space.choose(space.colours[:, None])]) > 0
        start = np.vstack([fresh.amounts, others, np.tile(fresh.amounts, (len(space.colours), 1))])
        best, low, high, step = None, 0, _STEPS + 1, _STEPS
        while high - low > 1 and most > 1e-9:
            share = round(most * step / _STEPS, 12)
            shares = (*taken, Share(bucket.name, share, share * bucket.amounts, bucket.id))
            if found := self._holding(shares, added, start):
                # Colours that failed with this share would fail with a larger one.
                best, added, start, low = found, found.chosen, found.amounts, step
            else:
                high = step
            step = (low + high) // 2
        return best and self._best_of(best)

    def _best_of(self, passing: _Passing) -> Recipe:
        """Among those with the fewest things to add."""
        brought = sum(each.amounts for each in passing.shares)
        order = np.argsort(np.sum(passing.amounts > brought, axis=1), kind="stable")
        simplest = self.assess(self.recipes[0].standard, passing.amounts[order[:_SETS_TRIED]])
        return replace(min(simplest, key=penalty), leftovers=passing.shares)

    def _holding(self, shares: tuple[Share, ...], added: Flags, start: Floats) -> _Passing | None:
        space, fresh = self.solver.space, self.recipes[0]
        standard, brought = fresh.standard, np.sum([each.amounts for each in shares], axis=0)
        least, fill = np.maximum(space.least, brought), space.fill
        most = np.where(self.unavailable, brought, space.most)
        # White would hide more of a leftover, but the ink would no longer be transparent.
        unneeded = [at for at in space.optional if not fresh.amounts[at]]
        most[unneeded] = brought[unneeded]
        if space.total and space.filler is not None:
            lowest, highest = fill or (0, space.total)
            fill, most[space.filler] = (max(lowest, brought[space.filler]), highest), space.total
        if (least > most * (1 + 1e-9)).any():
            return None
        optional = tuple(at for at in space.optional if not brought[at])
        room = replace(space, least=least, most=most, fill=fill, optional=optional)

        chosen = room.varying(added | (least > 0))
        distinct = np.unique(labels(chosen), return_index=True)[1]
        chosen, start = chosen[distinct], start[distinct]
        found = just_passing(standard, replace(self.solver, space=room), chosen, start)
        found = room.complete(np.where(found < (1 + _NEGLIGIBLE) * brought, least, found))
        found = found.round(12)
        if not len(rows := np.flatnonzero(room.admits(found))):
            return None
        allowed = np.maximum(_SPENT * standard.tolerances, fresh.differences)
        curves = self.solver.model.predict(found[rows])
        near = (standard.delta_e(curves) <= allowed)[:, : len(standard.lights)].all(axis=1)
        if fresh.passes:
            near &= judged(standard, curves)[1]
        if fresh.passes and fresh.least_opacity:
            near &= self.opacity(found[rows]) >= fresh.least_opacity
        rows = rows[near]
        return _Passing(shares, chosen[rows % len(chosen)], found[rows]) if len(rows) else None
