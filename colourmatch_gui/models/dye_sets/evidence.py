"""Which dyes a curve was made from: the CP-ANN's vote, joined with the physics and with habit.

Sets of one to four colours are shortlisted, and each is fitted to the curve. Its misfit is judged
against the errors that the model makes on similar samples. A multinomial logit weighs the clues in
`CLUES`, with one more choice for "other dyes", and `calibrate` fits its weights so that the
probabilities come true.

    P(set) ∝ exp(weights · clues)
    log likelihood = −(ν + bands) / 2 · log(1 + χ² / ν)      χ² is the best fit's whitened misfit
    Occam's factor = −½ log det(I + JᵀJ / looseness)         J is its slopes by each amount's range

The second is Student's t, and the third is Laplace's approximation to the share of amounts that
fit. The shortlist's sizes, ν, the starting weights, and the small numbers that keep each log finite
were set by judgement.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from colourmatch_gui.arrays import Flags, Floats
from colourmatch_gui.models.conditions import Conditions
from colourmatch_gui.models.dye_sets.habits import Habits
from colourmatch_gui.models.held_out_errors import HeldOutErrors
from colourmatch_gui.models.networks.cpann import CpAnn
from colourmatch_gui.models.screening import Screen, fit_all_colorants
from colourmatch_gui.models.solver import Precision, Solver, curve_misfit

# How many sets of each size are fitted, and how many more from the samples most like the curve.
_SHORTLIST, _FROM_SAMPLES = {1: 2, 2: 12, 3: 10, 4: 3}, 14
_SCREENING_EFFORT = 1000
# Fits that stop sooner name the measured watercolours' pairs less well, by up to two points.
_TO_NAME = Precision(0.002, 0.005, 10)
# Of Student's t, whose long tails keep a curve that no set explains from making one of them
# certain.
_DEGREES_OF_FREEDOM = 6
# Each clue with the weight that it starts from, for a library too small to learn its own.
CLUES = {
    "log likelihood of the best amounts": 0.4,
    "log share of all amounts that fit as well (Occam's factor)": 0.4,
    "log share of the least colour": 0.6,
    "how unusual the amounts are": -0.1,
    "the CP-ANN's vote for these colours": 0.1,
    "its vote against the others": 0.1,
    **{f"has {size} colours": 0.0 for size in _SHORTLIST},
    "used for shades like this": 0.3,
    "used at all": 0.0,
    "used on this substrate": 0.0,
    "its rarest pair has been used": 0.3,
    "its dyes are used for shades like this": 0.3,
    "other dyes": -12.0,
    "other dyes, by the best set's log likelihood": 0.1,
    "other dyes, by the best set's Occam's factor": 0.4,
}
USUAL_WEIGHTS = np.array(list(CLUES.values()))
# How far a weight may be expected to lie from that.
_WEIGHT_SPREADS = np.array(
    [5 if clue.startswith("has") or clue == "other dyes" else 0.6 for clue in CLUES]
)


class SetEvidence(NamedTuple):
    """For each curve, its shortlist. The last place, which holds no colours, is "other dyes"."""

    sets: Flags  # (curves, places, colorants)
    amounts: Floats  # (curves, places, colorants), fitted to the curve
    clues: Floats  # (curves, places, clues)
    listed: Flags  # (curves, places): False where a short list leaves a place empty

    def scores(self, weights: Floats) -> Floats:
        return np.where(self.listed, self.clues @ weights, -np.inf)

    def probabilities(self, weights: Floats) -> Floats:
        return np.asarray(softmax(self.scores(weights), axis=1))

    def places_of(self, truth: Flags) -> Flags:
        """(curves, places): where each true set stands; last, if it is not on the list."""
        right = (self.sets == truth[:, None]).all(axis=2) & self.listed
        right[:, -1] = ~right[:, :-1].any(axis=1)
        return np.asarray(right)

    def take(self, rows: Flags) -> "SetEvidence":
        return SetEvidence(self.sets[rows], self.amounts[rows], self.clues[rows], self.listed[rows])


@dataclass(frozen=True, eq=False)
class SetFinder:
    solver: Solver  # over the samples' own range, whatever the steering
    cpann: CpAnn
    errors: HeldOutErrors
    habits: Habits

    def weigh(self, curves: Floats, conditions: Conditions) -> SetEvidence:
        """`conditions` are those of each curve, or of them all."""
        whitening, habits = self.errors.whitening(curves), self.habits
        likeness = habits.likeness(curves)
        sets, starts, listed = self._shortlist(curves, conditions, whitening, likeness)
        owner, members = np.nonzero(listed)[0], sets[listed]
        exact = replace(self.solver, conditions=conditions.take(owner))
        space, misfit = exact.space, curve_misfit(curves, owner, whitening)
        fitted = exact.solve(misfit, space.varying(members), starts[listed], _TO_NAME)

        shares = fitted.amounts / habits.uses.largest * members
        depth = shares.sum(axis=1) + 1e-6
        slots = np.argsort(~members, axis=1, kind="stable")[:, : max(_SHORTLIST)]
        # Each amount might have been anything up to the depth of the whole recipe.
        ranges = np.take_along_axis(members * habits.uses.largest, slots, 1) * depth[:, None]
        slopes = exact.slopes(misfit, fitted.amounts, slots, np.arange(len(owner)))
        slopes *= ranges[..., None]
        curvature = slopes @ slopes.swapaxes(1, 2) + np.eye(slots.shape[1])
        freedom, bands = _DEGREES_OF_FREEDOM, curves.shape[1]
        # Where the misfit is larger than usual, the amounts are that much less sure.
        looseness = ((freedom + fitted.cost) / (freedom + bands))[:, None, None]
        curvature = (curvature - np.eye(slots.shape[1])) / looseness + np.eye(slots.shape[1])
        votes = self.cpann.predict(curves)[owner]
        own = [
            -(freedom + bands) / 2 * np.log1p(fitted.cost / freedom),
            -np.linalg.slogdet(curvature)[1] / 2,
            np.log(np.min(shares, axis=1, where=members, initial=np.inf) / depth + 0.003),
            habits.how_unusual(fitted.amounts, members),
            np.sum(np.log(votes + 0.02) * members, axis=1),
            np.sum(np.log(1.02 - votes) * ~members, axis=1),
            *(members.sum(axis=1) == size for size in _SHORTLIST),
        ]
        clues, amounts = np.zeros((*listed.shape, len(CLUES))), np.zeros(starts.shape)
        clues[listed, : len(own)], amounts[listed] = np.column_stack(own), fitted.amounts
        substrates = np.broadcast_to(conditions.substrate, len(curves))
        for at in range(len(curves) if habits.is_history else 0):
            clues[at, :-1, len(own) : -3] = habits.clues(
                likeness[at], substrates[at], sets[at, :-1]
            )
        best = np.where(listed, clues[..., 0] + clues[..., 1], -np.inf).argmax(axis=1)
        clues[:, -1, -3], clues[:, -1, -2:] = 1, clues[np.arange(len(curves)), best, :2]
        listed[:, -1] = True
        return SetEvidence(sets, amounts, clues, listed)

    def _shortlist(
        self, curves: Floats, conditions: Conditions, whitening: Floats, likeness: Floats
    ) -> tuple[Flags, Floats, Flags]:
        """The sets, amounts to start them from, and which places they fill."""
        rough = replace(self.solver, model=self.solver.guide, conditions=conditions)
        space, each = rough.space, np.arange(len(curves))
        plain = np.broadcast_to(100 * np.eye(curves.shape[1]), whitening.shape)
        past = self.habits.uses
        likest = past.amounts[likeness.argmax(axis=1)]
        anchors = fit_all_colorants(rough, curve_misfit(curves, each, plain), likest)
        screens = Screen.about(rough, curve_misfit(curves, each, whitening), anchors)
        places = sum(_SHORTLIST.values()) + _FROM_SAMPLES + 1
        sets = np.zeros((len(curves), places, len(space.roles)), dtype=bool)
        starts, small = np.zeros(sets.shape), self.habits.sizes <= max(_SHORTLIST)
        for at, screen in enumerate(screens):
            found: dict[tuple[int, ...], Floats] = {}
            for size, count in _SHORTLIST.items():
                if size <= len(space.colours):
                    colours, amounts = screen.best(size, count, _SCREENING_EFFORT)
                    found.update(zip(map(tuple, colours.tolist()), amounts, strict=True))
            for amounts in past.amounts[self.habits.likeliest(likeness[at], _FROM_SAMPLES, small)]:
                found[tuple(np.flatnonzero((amounts > 0) & space.is_colour).tolist())] = amounts
            for place, (members, amounts) in enumerate(found.items()):
                sets[at, place, list(members)], starts[at, place] = True, amounts
        return sets, starts, np.asarray(sets.any(axis=2))


def calibrate(evidence: SetEvidence, right: Flags, counts_as: Floats) -> Floats:
    """The weights under which the `right` places were likeliest."""

    def surprise(steps: Floats) -> tuple[float, Floats]:
        logs = log_softmax(evidence.scores(USUAL_WEIGHTS + steps * _WEIGHT_SPREADS), axis=1)
        slope = np.tensordot((np.exp(logs) - right) * counts_as[:, None], evidence.clues, 2)
        cost = float(steps @ steps / 2 - counts_as @ logs[right])
        return cost, steps + slope * _WEIGHT_SPREADS

    found = minimize(
        surprise, np.zeros(len(CLUES)), jac=True, method="BFGS", options={"gtol": 0.01}
    )
    return np.asarray(USUAL_WEIGHTS + found.x * _WEIGHT_SPREADS)
