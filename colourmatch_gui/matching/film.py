"""Solving for the weight of a film."""

from dataclasses import replace

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.matching.standard import Standard

_WEIGHTS = np.arange(25.0, 401)  # in percent of the usual
_ROUNDS = 4  # by judgement; with the amounts fixed, one is enough


def best_film(matcher: Matcher, standard: Standard, amounts: Floats) -> float:
    """The weight, to one percent, at which this recipe comes nearest under the main light."""
    conditions = replace(matcher.conditions, film_weight=_WEIGHTS / 100)
    curves = matcher.model(matcher.kind).predict(np.tile(amounts, (len(_WEIGHTS), 1)), conditions)
    return float(_WEIGHTS[standard.delta_e(curves)[:, 0].argmin()])


def at_solved_film(matcher: Matcher, standard: Standard) -> Matcher:
    """The recipe and the weight are solved by turns, until the weight has nothing to add."""
    for _ in range(_ROUNDS):
        best = matcher.recipes(standard)[0]
        if best.differences[0] < standard.tolerances[0] / 4:
            break
        matcher = matcher.at_film(best_film(matcher, standard, best.amounts))
    return matcher
