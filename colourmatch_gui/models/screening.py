"""Scores every combination of colorants in one linear step.

Near a given curve, Kubelka-Munk is close to linear in the amounts. So one fit x₀ with all the
colorants, with its residuals r and slopes J, tells how well each combination can do. With A = JᵀJ
and b = Jᵀ(J x₀ − r), amounts x have the misfit xᵀA x − 2 bᵀx, plus a constant. For a combination
S that is least where A_SS x = b_S. Those amounts, brought within bounds, start the solver.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations
from math import comb

import numpy as np

from colourmatch_gui.arrays import Floats, Indices
from colourmatch_gui.models.recipe_space import RecipeSpace
from colourmatch_gui.models.solver import ROUGHLY, Misfit, Solver

# Every set of three from 45 colours.
_THOROUGH = 15_000


def fit_all_colorants(solver: Solver, misfit: Misfit, near: Floats) -> Floats:
    """Each problem starts from the colours of a recipe that is `near` its curve."""
    space = solver.space
    start = np.where(space.is_colour, near, space.usual)
    chosen = np.repeat(space.choose(space.colours[None]), len(near), axis=0)
    return solver.solve(misfit, chosen, start, ROUGHLY).amounts


@cache
def _combinations(count: int, size: int) -> Indices:
    return np.array(list(combinations(range(count), size)), dtype=int).reshape(
        comb(count, size), size
    )


@dataclass(frozen=True, eq=False)
class Screen:
    """The normal equations of one target, over all colorants."""

    space: RecipeSpace
    curvature: Floats
    pull: Floats

    @classmethod
    def about(cls, solver: Solver, misfit: Misfit, anchors: Floats) -> list["Screen"]:
        """One for each problem."""
        problems, every = np.arange(len(anchors)), np.indices(anchors.shape)[1]
        slopes = solver.slopes(misfit, anchors, every, problems)
        wanted = (anchors[:, None] @ slopes)[:, 0] - solver.evaluate(misfit, anchors, problems)[1]
        return [
            cls(solver.space, own @ own.T, own @ aim)
            for own, aim in zip(slopes, wanted, strict=True)
        ]

    def best(self, size: int, count: int, effort: int = _THOROUGH) -> tuple[Indices, Floats]:
        """The most promising combinations of `size` colours, and amounts to start them from.

        Each holds the colours that are required. Where there are more combinations than `effort`,
        the best of the next size down are grown by one colour instead.
        """
        required, colours = self.space.required, self.space.colours
        optional = colours[self.space.least[colours] <= 0]
        if comb(len(optional), size - len(required)) <= effort:
            picks = optional[_combinations(len(optional), size - len(required))]
            candidates = np.hstack([np.tile(required, (len(picks), 1)), picks])
        else:
            parents = self.best(size - 1, effort // (2 * len(optional)) + 1, effort)[0]
            grown = np.column_stack(
                [np.repeat(parents, len(optional), axis=0), np.tile(optional, len(parents))]
            )
            grown.sort(axis=1)
            grown = grown[np.diff(grown, axis=1).all(axis=1)]
            numbers = grown @ len(self.pull) ** np.arange(size)
            candidates = grown[np.unique(numbers, return_index=True)[1]]

        slots = np.vstack([candidates.T, np.tile(self.space.extras[:, None], len(candidates))])
        curvature = self.curvature.ravel()[slots[:, None] * len(self.pull) + slots]
        pull = self.pull[slots]
        amounts = _solved(curvature, pull).clip(self.space.least[slots], self.space.most[slots])
        cost = np.sum(amounts * (np.einsum("ijn,jn->in", curvature, amounts) - 2 * pull), axis=0)
        kept = np.argpartition(cost, min(count, len(cost)) - 1)[:count]
        kept = kept[np.argsort(cost[kept])]
        start = np.zeros((len(kept), len(self.pull)))
        start[np.arange(len(kept)), slots[:, kept]] = amounts[:, kept]
        return candidates[kept], start


def _solved(matrices: Floats, sides: Floats) -> Floats:
    """Gaussian elimination of many tiny positive systems, which lie along the last axis.

    LAPACK takes them one at a time, and is ten times slower.
    """
    matrices, found = matrices.copy(), sides.copy()
    for at in range(len(found)):
        matrices[at, at] += 1e-7 * matrices[at, at] + 1e-12  # two dyes may be all but the same
    for at in range(len(found) - 1):
        factors = matrices[at + 1 :, at] / matrices[at, at]
        matrices[at + 1 :, at + 1 :] -= factors[:, None] * matrices[at, at + 1 :]
        found[at + 1 :] -= factors * found[at]
    for at in reversed(range(len(found))):
        found[at] /= matrices[at, at]
        found[:at] -= matrices[:at, at] * found[at]
    return found
