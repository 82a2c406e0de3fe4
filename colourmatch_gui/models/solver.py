"""Fits the amounts of many combinations at once, by bounded Levenberg-Marquardt.

Each problem has amounts x within bounds, and residuals r(x): its misfit, and then its terms. With
slopes J, a step d minimises

    |r + J d|² + λ Σᵢ (JᵀJ)ᵢᵢ dᵢ²

A step that lowers the cost |r|² is kept and λ falls; otherwise λ rises. This is the method of
Levenberg and Marquardt, with Marquardt's scaling of λ. The constants below were set by judgement.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from colourmatch_gui.arrays import Flags, Floats, Indices
from colourmatch_gui.models.conditions import Conditions
from colourmatch_gui.models.forward import ForwardModel
from colourmatch_gui.models.recipe_space import RecipeSpace
from colourmatch_gui.spectra.views import perceptual

# Curves (problems, n, bands), and which problems those are, to residuals (problems, n, any).
Misfit: TypeAlias = Callable[[Floats, Indices], Floats]
# A wish besides the colour: whole recipes (..., colorants) to residuals (..., any).
Term: TypeAlias = Callable[[Floats], Floats]

_NUDGE = 1e-6  # of a colorant's most, to take a slope
# Where the target leaves the amount of white open, this draws it toward the usual.
_PULL_TO_USUAL = 0.3
# λ at first and after a failed step; and the factors by which it falls and rises.
_FIRST_DAMPING, _CAUTIOUS, _FALL, _RISE = 1e-4, 0.02, 10, 20
# Slopes serve until an amount has changed by this share.
_SLOPES_HOLD = 0.15


def curve_misfit(curves: Floats, owner: Indices, whitening: Floats) -> Misfit:
    """The distance of each problem from its curve, `curves[owner[problem]]`, in usual errors."""
    wanted = perceptual(curves)

    def misfit(predicted: Floats, problems: Indices) -> Floats:
        rows = owner[problems]
        return (perceptual(predicted) - wanted[rows, None]) @ whitening[rows]

    return misfit


class Precision(NamedTuple):
    """A problem is solved when a step gains, or promises, less than `share` · cost + `least`."""

    share: float
    least: float
    steps: int  # or after this many

    def negligible(self, cost: Floats) -> Floats:
        return self.share * cost + self.least


CLOSELY = Precision(2e-3, 1e-4, 12)  # to a hundredth of a tolerance
ROUGHLY = Precision(0.05, 3e-3, 16)  # for a fit that only sorts combinations, or starts another


class Solutions(NamedTuple):
    amounts: Floats  # (problems, colorants)
    curves: Floats
    cost: Floats  # the sum of squared residuals


@dataclass(frozen=True)
class Solver:
    """Values come from `model` and slopes from `guide`, which is KM: near enough, and quick."""

    model: ForwardModel
    guide: ForwardModel
    space: RecipeSpace
    conditions: Conditions | None = None  # for each problem, where they are not the models' own
    terms: tuple[Term, ...] = ()

    def solve(
        self, misfit: Misfit, chosen: Flags, start: Floats, precision: Precision = CLOSELY
    ) -> Solutions:
        """Each row of `chosen` marks the colorants that one problem may vary."""
        least, most, slots = self.ranges(chosen)
        amounts, live = np.clip(start, least, most), np.arange(len(chosen))
        own, least, most = (each[live[:, None], slots] for each in (amounts, least, most))
        trace = 1e-4 * most
        curves, residuals = self.evaluate(misfit, amounts, live)
        cost, damping = _squared(residuals), np.full(len(chosen), _FIRST_DAMPING)
        slopes = np.zeros((*slots.shape, residuals.shape[1]))
        sloped_at = np.full(slots.shape, np.inf)
        for _ in range(precision.steps):
            now, lowest, highest = own[live], least[live], most[live]
            drifted = np.abs(now - sloped_at[live]) > _SLOPES_HOLD * (now + trace[live])
            if len(stale := live[drifted.any(axis=1)]):
                slopes[stale] = self.slopes(misfit, amounts[stale], slots[stale], stale)
                sloped_at[stale] = own[stale]
            step = _damped_step(
                slopes[live], residuals[live], lowest - now, highest - now, damping[live]
            )
            promised = cost[live] - _squared(residuals[live] + (step[:, None] @ slopes[live])[:, 0])
            # Colour is close to logarithmic in amount, so a straight line overshoots downward.
            moved = np.clip(np.maximum(now + step, now / 10 - trace[live]), lowest, highest)
            worthwhile = np.abs(promised) > precision.negligible(cost[live])
            if not worthwhile.any():
                break
            live, moved = live[worthwhile], moved[worthwhile]
            tried = amounts[live]
            tried[np.arange(len(live))[:, None], slots[live]] = moved
            tried_curves, tried_residuals = self.evaluate(misfit, tried, live)
            gain = cost[live] - _squared(tried_residuals)
            better = gain > 0
            kept = live[better]
            amounts[kept], own[kept], curves[kept] = (
                each[better] for each in (tried, moved, tried_curves)
            )
            residuals[kept] = tried_residuals[better]
            cost[kept] -= gain[better]
            damping[live] = np.where(
                better, damping[live] / _FALL, np.maximum(damping[live] * _RISE, _CAUTIOUS)
            )
            if not len(live := live[np.abs(gain) > precision.negligible(cost[live])]):
                break
        return Solutions(self.space.complete(amounts), curves, cost)

    def ranges(self, chosen: Flags) -> tuple[Floats, Floats, Indices]:
        """Each problem's least and most amounts, and its slots: its colorants, then unused ones."""
        least, most = self.space.floor * chosen, self.space.most * chosen
        if self.space.is_full:
            least = np.maximum(least, 1e-6 * most)  # a trace, which can be scaled up to fill
        slots = np.argsort(~chosen, axis=1, kind="stable")[:, : chosen.sum(axis=1).max(initial=1)]
        return least, most, slots

    def slopes(self, misfit: Misfit, amounts: Floats, slots: Indices, problems: Indices) -> Floats:
        """(problems, slots, residuals): how each residual moves with the colorant in each slot."""
        nudges = _NUDGE * np.maximum(self.space.most[slots], 1e-9)
        nudged = np.repeat(amounts[:, None], slots.shape[1] + 1, axis=1)
        nudged[np.arange(len(slots))[:, None], 1 + np.arange(slots.shape[1]), slots] += nudges
        residuals = self._outcome(self.guide, misfit, nudged, problems)[1]
        return np.asarray((residuals[:, 1:] - residuals[:, :1]) / nudges[..., None])

    def evaluate(self, misfit: Misfit, amounts: Floats, problems: Indices) -> tuple[Floats, Floats]:
        curves, residuals = self._outcome(self.model, misfit, amounts[:, None], problems)
        return curves[:, 0], residuals[:, 0]

    def _outcome(
        self, model: ForwardModel, misfit: Misfit, amounts: Floats, problems: Indices
    ) -> tuple[Floats, Floats]:
        """The curves and residuals of amounts (problems, n, colorants)."""
        whole, extras = self.space.complete(amounts), self.space.extras
        curves = model.predict(whole, self.conditions and self.conditions.take(problems[:, None]))
        residuals = [misfit(curves, problems)]
        if len(extras):
            unusual = (amounts[..., extras] - self.space.usual[extras]) / self.space.most[extras]
            residuals.append(_PULL_TO_USUAL * unusual)
        residuals += [term(whole) for term in self.terms]
        return curves, np.concatenate(residuals, axis=-1)


def _squared(residuals: Floats) -> Floats:
    return np.asarray(np.vecdot(residuals, residuals))


def _damped_step(
    slopes: Floats, residuals: Floats, down: Floats, up: Floats, damping: Floats
) -> Floats:
    """It holds each amount that would leave its range."""
    identity = np.eye(slopes.shape[1])
    curvature = slopes @ slopes.swapaxes(1, 2)
    curvature += identity * (damping[:, None, None] * curvature + 1e-12)
    downhill = -np.vecdot(slopes, residuals[:, None])
    held = ((down >= 0) & (downhill <= 0)) | ((up <= 0) & (downhill >= 0))
    step, rows = np.zeros_like(down), np.arange(len(down))
    for _ in range(3):
        wanted = np.where(held, step[rows], downhill[rows])[..., None]
        free = np.linalg.solve(np.where(held[..., None], identity, curvature[rows]), wanted)[..., 0]
        step[rows] = within = np.clip(free, down[rows], up[rows])
        outside = (within != free) & ~held
        if not (again := outside.any(axis=1)).any():
            break
        rows, held = rows[again], (held | outside)[again]
    return step
