"""Finds samples that cannot have come from their recipes, and what they behave like.

A sample's error is first put over the one that KM's posterior expected of it, so that little is
asked of a new cloth or of the top of a ladder. It is then split into a shift of one amount (a score
test) and a shape that no amount explains, and each is set against what is usual in the library.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats, Indices, matrix_powers
from colourmatch_gui.colorimetry.difference import delta_e
from colourmatch_gui.colorimetry.lab import to_lab
from colourmatch_gui.colorimetry.profile import Formula
from colourmatch_gui.models.conditions import Conditions
from colourmatch_gui.models.held_out_errors import HeldOutErrors
from colourmatch_gui.models.kubelka_munk.fitting import Posterior
from colourmatch_gui.models.kubelka_munk.scatter import likely_errors
from colourmatch_gui.models.robust import robust_weights
from colourmatch_gui.models.solver import Solver, curve_misfit
from colourmatch_gui.models.training_set import TrainingSet
from colourmatch_gui.spectra.views import from_perceptual, perceptual
from colourmatch_gui.training.result import Yardstick

FEWEST_TO_JUDGE = 12
# These three bound the time.
_DRAWS, _MOST_EXAMINED, _SWAPS_TRIED = 80, 60, 8
# An amount that is off by less than this, as a log, is not named as the slip.
_LEAST_SLIP = 0.12
# In robust standard deviations, just past the worst of the 2,860 sound prints of two simulators.
_WRONG_AMOUNT, _WRONG_SHAPE = 5.2, 8
_VISIBLE = 0.8  # ΔE00
# A trial is made to find out how the plant differs from the library, so it is doubted only past
# a drift of this much in each log amount. At `_WRONG_AMOUNT`, that is nearly twice or half.
_DRIFT = 0.13
_NORMAL_SPREAD = 1.48  # the standard deviation of a normal variable, over its median size


class Expected(NamedTuple):
    """For each row, the error that the posterior expects."""

    difference: Floats  # its mean ΔE
    whitening: Floats  # (rows, bands, bands): a matrix that divides by it
    shifts: Floats  # (rows, slots, bands): the whitened slope by the log of each colour's amount

    @classmethod
    def of(cls, posterior: Posterior, samples: TrainingSet, slots: int) -> "Expected":
        """`slots` is at least the most colorants in any row."""
        rows, witness = samples.witnesses()
        slopes = posterior.slopes(samples.amounts[rows], samples.conditions.take(rows))
        covariance = posterior.covariance(slopes)
        sizes = likely_errors(covariance, samples.curves[rows], _DRAWS)[1]
        whitening = matrix_powers(covariance, -0.5).astype(np.float32)
        shifts = (slopes.by_amount * samples.is_colour[slopes.slots, None]) @ whitening
        shifts = np.pad(shifts, ((0, 0), (0, slots - shifts.shape[1]), (0, 0)))
        return cls(sizes.mean(axis=1), whitening, shifts).take(witness)

    def take(self, rows: Indices) -> "Expected":
        return Expected(*(each[rows] for each in self))

    def whitened(self, errors: Floats) -> Floats:
        return np.asarray((errors[:, None].astype(np.float32) @ self.whitening)[:, 0])


def yardstick_of(errors: Floats, expected: Expected) -> Yardstick:
    surprises, shifts = expected.whitened(errors), expected.shifts
    tamed = surprises * robust_weights(surprises, least=0.01)[:, None]
    scatter = tamed.T @ tamed / len(tamed)
    # Few samples cannot fill out the scatter in every direction.
    scatter += np.eye(len(scatter)) * (np.trace(scatter) / len(tamed) + 1e-4)
    whitening = matrix_powers(scatter, -0.5)
    amounts, shapes = _split(surprises @ whitening, shifts @ whitening, 0)
    middle = float(np.median(shapes))
    return Yardstick(
        whitening,
        max(_NORMAL_SPREAD * float(np.median(np.abs(amounts[shifts.any(axis=2)]))), 0.5),
        middle,
        max(_NORMAL_SPREAD * float(np.median(np.abs(shapes - middle))), 0.25),
    )


def _split(errors: Floats, shifts: Floats, drift: float) -> tuple[Floats, Floats]:
    """Each colour's shift in standard deviations, and the log of the squares that none explain."""
    curvature, pull = shifts @ shifts.swapaxes(1, 2), shifts @ errors[..., None]
    inverse = np.linalg.inv(curvature + np.eye(shifts.shape[1]))
    left = errors - ((inverse @ pull).swapaxes(1, 2) @ shifts)[:, 0]
    loosened = np.linalg.inv(np.eye(shifts.shape[1]) + drift**2 * curvature)
    spreads = np.sqrt(np.diagonal(loosened @ curvature, axis1=1, axis2=2) + 1e-9)
    return (loosened @ pull)[..., 0] / spreads, np.log(np.sum(left**2, axis=1) + 1e-6)


def severities(
    yardstick: Yardstick, unseen: TrainingSet, errors: Floats, expected: Expected
) -> Floats:
    """Above 1, a sample is doubted."""
    whitened = (
        expected.whitened(errors) @ yardstick.whitening,
        expected.shifts @ yardstick.whitening,
    )
    trials = unseen.is_trial
    (strict, shapes), lenient = _split(*whitened, 0), _split(*whitened, _DRIFT)[0]
    amounts = np.where(trials[:, None], lenient, strict / yardstick.amount_spread)
    shapes = (shapes - yardstick.shape_middle) / yardstick.shape_spread / _WRONG_SHAPE
    # A large drift changes the curve's shape too, by more than the slopes allow for.
    shapes[trials] /= 2
    predicted = from_perceptual(perceptual(unseen.curves) - errors)
    visible = delta_e(to_lab(unseen.curves), to_lab(predicted), Formula.CIEDE2000) > _VISIBLE
    severity = np.maximum(np.abs(amounts).max(axis=1) / _WRONG_AMOUNT * visible, shapes)
    return np.asarray(severity * (unseen.colour_count > 0))


def likelier_recipes(
    samples: TrainingSet, rows: Indices, errors: HeldOutErrors, solver: Solver
) -> Floats:
    """For the first of these doubted rows, the recipe that each behaves like; else NaN."""
    likelier = np.full((len(rows), len(samples.roles)), np.nan)
    for at, row in enumerate(rows[:_MOST_EXAMINED].tolist()):
        conditions = samples.conditions.take(row)
        likelier[at] = _likelier(
            samples.amounts[row], samples.curves[row], conditions, errors, solver
        )
    return likelier


def _likelier(
    stated: Floats, curve: Floats, conditions: Conditions, errors: HeldOutErrors, solver: Solver
) -> Floats:
    """The recipe, at most one colour from the stated one, that explains the curve; else NaN."""
    space = solver.space
    options = [stated]
    for out in np.flatnonzero((stated > 0) & space.is_colour):
        for other in space.colours[stated[space.colours] == 0]:
            swapped = stated.copy()
            swapped[[out, other]] = 0, stated[out] / space.most[out] * space.most[other]
            options.append(swapped)
    start, owner = np.array(options), np.zeros(len(options), dtype=int)
    exact = replace(solver, space=replace(space, most=3 * space.most), conditions=conditions)
    plain = curve_misfit(curve[None], owner, 100 * np.eye(len(curve))[None])
    near = replace(exact, model=exact.guide).solve(plain, start > 0, start)
    kept = np.union1d(0, np.argsort(near.cost)[:_SWAPS_TRIED])
    misfit = curve_misfit(curve[None], owner, errors.whitening(curve[None]))
    fitted = exact.solve(misfit, start[kept] > 0, near.amounts[kept])
    # A wrong weight is the commoner slip, so another dye must do clearly better.
    best = int(np.argmin(np.where(kept == 0, 1, 1.5) * (fitted.cost + 5)))
    amounts = fitted.amounts[best]
    shift = np.abs(np.log((amounts + 1e-12) / (stated + 1e-12))) * space.is_colour
    if fitted.cost[best] > 8 * len(curve) or shift.max() < _LEAST_SLIP:
        return np.full(len(stated), np.nan)
    return space.complete(np.where(shift >= min(2 * _LEAST_SLIP, shift.max()), amounts, stated))
