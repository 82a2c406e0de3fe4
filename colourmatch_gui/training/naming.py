"""Calibrates the odds on sets of dyes, and scores them on samples that no model had seen."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Flags, Floats, Indices
from colourmatch_gui.models.conditions import Conditions
from colourmatch_gui.models.dye_sets.evidence import SetEvidence, SetFinder, calibrate
from colourmatch_gui.models.dye_sets.habits import Habits
from colourmatch_gui.models.forward import ModelKind
from colourmatch_gui.models.held_out_errors import FEWEST_MIXTURES, HeldOutErrors
from colourmatch_gui.models.recipe_space import RecipeSpace
from colourmatch_gui.models.solver import Solver
from colourmatch_gui.models.training_set import TrainingSet
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.views import from_perceptual, perceptual
from colourmatch_gui.training.fitting import FittedModels
from colourmatch_gui.training.result import Naming

# So many samples settle a share to within about 2.5 points. They are shared among the cores in
# parts.
_MOST_CHECKED, _CHECKED_AT_ONCE = 400, 100
# A designed library's samples say nothing of how many dyes a customer's shade will hold, and no
# library holds one made with other dyes. Made-up curves stand in for those: of each size so many,
# and last those of other dyes. The numbers are a judgement of what customers send.
_MADE_UP = {1: 10, 2: 20, 3: 70, 4: 20}
_OF_OTHER_DYES = 30
# Another maker's dye of the same hue has its peak about so many nm away.
_OTHER_DYES_SHIFT = (6, 25)
_UNLISTED = 99


class Split(NamedTuple):
    """Models, the rows that they were fitted to, and rows that they have not seen."""

    models: FittedModels
    known: Flags
    unseen: Flags


def set_finder(
    known: TrainingSet, models: FittedModels, kind: ModelKind, errors: HeldOutErrors
) -> SetFinder:
    space = RecipeSpace.measured(known)
    roomy = replace(space, most=np.where(space.is_colour, 1.5, 1) * space.most)
    solver = Solver(models.forward(kind), models.km, roomy)
    return SetFinder(solver, models.cpann, errors, Habits.of(known))


def check_naming(
    samples: TrainingSet,
    splits: Sequence[Split],
    finder: SetFinder,
    best: ModelKind,
    error_rows: Indices,
    pool: Executor,
) -> Naming:
    """`finder` is the one that will be used, and `error_rows` are the rows of its errors."""
    unseen = np.any([np.zeros(len(samples), bool), *(each.unseen for each in splits)], axis=0)
    rows = np.flatnonzero(unseen & ~samples.over_black & (samples.colour_count > 0))
    rows = np.random.default_rng(0).permutation(rows)[:_MOST_CHECKED]
    parts = [
        own[start : start + _CHECKED_AT_ONCE]
        for own in (rows[each.unseen[rows]] for each in splits)
        for start in range(0, len(own), _CHECKED_AT_ONCE)
    ]

    def weigh(own: Indices) -> SetEvidence:
        models, known, _ = next(each for each in splits if each.unseen[own[0]])
        errors = finder.errors.take(known[error_rows])
        return set_finder(samples.take(known), models, best, errors).weigh(
            samples.curves[own], samples.conditions.take(own)
        )

    curves, conditions, made_from = _made_up(samples, finder)
    made_up = pool.submit(finder.weigh, curves, conditions)
    weighed = [*pool.map(weigh, parts), made_up.result()]
    rows = np.concatenate([rows[:0], *parts])
    evidence = SetEvidence(*map(np.concatenate, zip(*weighed, strict=True)))
    right = evidence.places_of(np.vstack([samples.present[rows], made_from]))
    # However many samples a designed library has, they are only one kind of question among others.
    counts_as = np.ones(len(right))
    if not finder.habits.is_history:
        counts_as[: len(rows)] = min(len(curves) / max(len(rows), 1), 1)
    weights = calibrate(evidence, right, counts_as)

    # Each half of the shades is scored with weights from the other, so that those too are held out.
    half = np.full(len(right), -1)
    half[: len(rows)] = np.unique(samples.shade[rows], return_inverse=True)[1] % 2
    if samples.shades_among(rows[samples.colour_count[rows] > 1]) < FEWEST_MIXTURES:
        rows, half[:] = rows[:0], -1
    probabilities = np.zeros(right.shape)
    for own in filter(np.any, (half == 0, half == 1)):
        others = calibrate(evidence.take(~own), right[~own], counts_as[~own])
        probabilities[own] = evidence.take(own).probabilities(others)
    return _scored(weights, rows, evidence.sets, probabilities, right)


def _scored(
    weights: Floats, rows: Indices, sets: Flags, probabilities: Floats, right: Flags
) -> Naming:
    checked = np.s_[: len(rows), :-1]
    sets, probabilities, right = sets[checked], probabilities[checked], right[checked]
    of_truth = np.sum(probabilities * right, axis=1, keepdims=True)
    place = np.where(right.any(axis=1), np.sum(probabilities > of_truth, axis=1), _UNLISTED)
    pairs = np.where(sets.sum(axis=2) == 2, probabilities + 1e-300, 0)
    first_pair = np.arange(len(rows)), pairs.argmax(axis=1)
    given_a_pair = pairs[first_pair] / (pairs.sum(axis=1) + 1e-300)
    return Naming(weights, rows, place, probabilities.max(axis=1), right[first_pair], given_a_pair)


def _made_up(samples: TrainingSet, finder: SetFinder) -> tuple[Floats, Conditions, Flags]:
    """Curves, their conditions, and their colours, which are none for those of other dyes."""
    rng, space, past = np.random.default_rng(0), finder.solver.space, finder.habits.uses
    sizes = np.repeat(list(_MADE_UP), list(_MADE_UP.values()))
    sizes = np.append(sizes[: 0 if finder.habits.is_history else None], [3] * _OF_OTHER_DYES)
    like = past.take(rng.integers(len(past), size=len(sizes)))
    amounts = like.amounts.copy()
    remixed = 0 if finder.habits.is_history else len(sizes)
    for recipe, size in zip(amounts[:remixed], sizes.tolist(), strict=False):
        depth = (recipe / samples.largest) @ space.is_colour
        colours = rng.permutation(space.colours)[:size]
        recipe[space.is_colour] = 0
        recipe[colours] = depth * rng.dirichlet([2] * len(colours)) * samples.largest[colours]
    curves = finder.solver.model.predict(space.complete(amounts), like.conditions)
    if len(finder.errors):
        near = finder.errors.nearest(curves, 30)[0]
        picked = rng.integers(near.shape[1], size=len(near))
        errors = finder.errors.errors[near[np.arange(len(near)), picked]]
        curves = from_perceptual(perceptual(curves) + errors * rng.choice([-1, 1], (len(near), 1)))
    made_from = (amounts > 0) & space.is_colour
    for at in range(len(curves) - _OF_OTHER_DYES, len(curves)):
        shift = rng.uniform(*_OTHER_DYES_SHIFT) * rng.choice([-1, 1])
        curves[at], made_from[at] = np.interp(BANDS + shift, BANDS, curves[at]), False
    return curves, like.conditions, made_from
