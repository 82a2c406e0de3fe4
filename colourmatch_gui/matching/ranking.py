"""Puts recipes in the order that a colourist would.

A recipe's penalty is a weighted sum of what counts against it, less its chance of passing. No
published scale exists to take the weights from: all were set by judgement, and are checked by the
accuracy benchmarks, which print the first recipe in a simulator.
"""

from math import inf

import numpy as np

from colourmatch_gui.arrays import Flags, Floats
from colourmatch_gui.matching.assessment import Recipe

# What each thing costs a recipe. A certain pass is worth 2, which sets the scale: a colourist would
# give up five points of chance to save a colorant, and a quarter to pass under every light.
_OUT_OF_REACH = 100
_OVER_THE_METAMERISM_LIMIT = 10
_FAILING, _EACH_FAILED_LIGHT = 0.5, 0.2
_CERTAIN_PASS = 2
_EACH_COLOUR = 0.1
# For each tolerance of ΔE: as predicted under the main light and the worst other, and as expected.
_MAIN_LIGHT, _OTHER_LIGHTS, _EXPECTED = 0.4, 0.3, 0.2
# For each factor of e by which the mill has used other dyes more often for such shades.
_UNFAMILIAR = 0.2
# For white away from the library's practice, and for each point of opacity that is lacking.
_UNUSUAL_WHITE, _EACH_POINT_SHORT = 2.0, 0.3
# For each tolerance that errors in strength would move it. This is what puts black in a grey.
_TOUCHY = 0.4
# A recipe that takes more of a tolerance than this is too near the edge to count as the cheapest.
# On simulated prints, counting those too made 10% of the cheapest recipes fail, against 6.5%.
_BRINK = 0.95


def penalty(recipe: Recipe) -> float:
    """Lower is better."""
    tolerances = recipe.standard.tolerances
    main, *others = recipe.differences / tolerances
    unfamiliar = -_UNFAMILIAR * recipe.usage.favour if recipe.usage else 0
    rest = _OTHER_LIGHTS * max(others, default=0) + _EACH_COLOUR * recipe.colours + unfamiliar
    rest += _UNUSUAL_WHITE * recipe.unusual + _TOUCHY * recipe.touchiness
    short = max((recipe.least_opacity or 0) - (recipe.opacity or 0), 0)
    if not recipe.in_reach or short:  # so coming nearer is almost all that counts
        return float(_OUT_OF_REACH + main + _EACH_POINT_SHORT * short + rest / 4)
    return float(
        _OVER_THE_METAMERISM_LIMIT * recipe.too_metameric
        + _FAILING * (not recipe.passes)
        + _EACH_FAILED_LIGHT * len(recipe.failing_lights)
        - _CERTAIN_PASS * (recipe.chance or 0)
        + _MAIN_LIGHT * main
        + _EXPECTED * min(recipe.expected / tolerances[0], 20)
        + rest
    )


def best_of_each_set(
    recipes: list[Recipe], is_colour: Flags, prices: Floats | None = None
) -> list[Recipe]:
    """Best first, less those in which a colour does not earn its place.

    Given `prices`, those that pass with a little to spare come first, from the cheapest up.
    """

    def order(recipe: Recipe) -> tuple[float, float]:
        if prices is None or not recipe.passes or recipe.spent > _BRINK:
            return inf, penalty(recipe)
        return float(recipe.amounts @ prices), penalty(recipe)

    # What the mill shuns remains only where the steering leaves no other mixture.
    usual = [each for each in recipes if not (each.usage and each.usage.is_shunned)]
    recipes = usual if any(each.colours > 1 for each in usual) else recipes
    recipes = sorted(recipes, key=order)
    held = np.array([each.amounts > 0 for each in recipes]) & is_colour
    holds_more = np.asarray((held[:, None] & ~held).any(axis=2)).tolist()
    kept: list[int] = []
    for at in range(len(recipes)):
        if all(holds_more[better][at] for better in kept):
            kept.append(at)
    return [recipes[at] for at in kept]
