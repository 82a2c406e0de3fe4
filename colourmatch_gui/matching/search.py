"""Finds the most promising recipes for a target, in three ever closer stages.

1. `screening` scores every combination of each size, on KM's slopes near the target.
2. The best of those, and a mill's own sets for such shades, are solved roughly on KM.
3. The finalists are solved on the library's best model, on shade and again balanced.

The counts below were set by judgement. Half as many sets in the second stage gave the same first
recipes on a real dyehouse's standards, but worse ones after them.
"""

from dataclasses import replace

import numpy as np

from colourmatch_gui.arrays import Flags, Floats, Indices, labels
from colourmatch_gui.matching.rounding import tidy
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.matching.terms import UsualWhite
from colourmatch_gui.matching.thrift import cheapened
from colourmatch_gui.models.recipe_space import RecipeSpace
from colourmatch_gui.models.screening import Screen, fit_all_colorants
from colourmatch_gui.models.solver import ROUGHLY, Precision, Solver

# How much the other lights count: to be on shade under the main light, or to pass under all.
# Sorting takes a weight between the two.
ON_SHADE, BALANCED, _SCREENING = 0.08, 0.8, 0.3
_SOLVED_BY_KM = 120  # of each size
# So many sets are refined, and so many more of each size.
_FINALISTS, _OF_EACH_SIZE = 12, 2
# In tolerances: what one more colour must gain for its set to count as another recipe.
_WORTH_A_COLOUR = 0.15
# So many habitual sets are refined, of those that KM brings within so many tolerances.
_HABITUAL, _HOPEFUL = 12, 2
# For the cheapest: how many sets of each size are priced, how many cheapened, how many settled.
_PRICED, _CHEAP, _LEADERS = 2000, 30, 12
_NEARLY = 1.05  # in tolerances: a recipe that may yet pass once it has settled
_TO_SORT, _TO_REFINE = ROUGHLY._replace(steps=4), Precision(5e-3, 1e-4, 6)
_TO_PASS = Precision(0.05, 0.02, 10)  # a recipe near the edge of a tolerance costs about 1


def search(
    standard: Standard,
    solver: Solver,
    most_colours: int,
    likest: Floats,
    habitual: Floats,
    prices: Floats | None = None,
) -> Floats:
    """The most promising amounts, a row for each recipe.

    The screening starts from the `likest` sample's recipe. The colours of the `habitual` recipes
    are tried, whatever it makes of them.
    Given `prices`, cheap sets are carried through each stage beside the close ones.
    """
    space, rough = solver.space, replace(solver, model=solver.guide)
    anchored, loose = standard.misfit(np.full(1, _SCREENING)), replace(rough, space=space.loosened)
    (screen,) = Screen.about(loose, anchored, fit_all_colorants(loose, anchored, likest[None]))
    groups = space.by_group()
    screened = [
        _screened(replace(screen, space=group), size, _SOLVED_BY_KM // len(groups) + 1, prices)
        for group in groups
        for size in range(max(len(space.required), 1), min(most_colours, len(group.colours)) + 1)
    ]
    chosen = np.vstack([space.varying(habitual > 0), *(space.choose(it) for it, _ in screened)])
    start = np.vstack([habitual, *(amounts for _, amounts in screened)])
    misfit = standard.misfit(np.full(len(chosen), _SCREENING))
    solved = rough.solve(misfit, chosen, start, _TO_SORT)

    used, missed = (solved.amounts > 0) & space.is_colour, standard.delta_e(solved.curves)
    hopeful = missed[: len(habitual), 0] < _HOPEFUL * standard.tolerances[0]
    kept = np.union1d(_finalists(used, np.sqrt(solved.cost)), np.flatnonzero(hopeful)[:_HABITUAL])
    # A set that left a colour out stands for the smaller set too, and might take it up again.
    smaller = chosen & (used | ~space.is_colour)
    twice = kept[(smaller != chosen)[kept].any(axis=1) & used[kept].any(axis=1)]
    sets = np.vstack([chosen[kept], smaller[twice]])
    found = refine(standard, solver, sets, solved.amounts[np.append(kept, twice)])
    if prices is None:
        return found
    costs = solved.amounts @ prices
    worst = (missed / standard.tolerances)[:, : len(standard.lights)].max(axis=1)
    cheap = [np.flatnonzero(worst < limit) for limit in (1, _HOPEFUL)]
    kept = np.union1d(*(it[np.argsort(costs[it])[:_CHEAP]] for it in cheap))
    if not len(kept):
        return found
    return np.vstack(
        [found, _cheapest(standard, solver, prices, chosen[kept], solved.amounts[kept])]
    )


def _cheapest(
    standard: Standard, solver: Solver, prices: Floats, chosen: Flags, start: Floats
) -> Floats:
    space = solver.space
    # Less white with less of each colour is always cheaper, and hides less.
    white, least = UsualWhite.of(space), space.least.copy()
    least[white.whites] = np.maximum(least[white.whites], white.usual / 2)
    thrifty = replace(solver, space=replace(space, least=least))
    sets, start = _with_and_without_white(space, chosen, start)
    spare, spent = cheapened(standard, thrifty, prices, sets, start, rounds=2)
    leaders = np.lexsort((spare @ prices, spent > _NEARLY))[:_LEADERS]
    spare[leaders] = cheapened(standard, thrifty, prices, sets[leaders], spare[leaders], 3)[0]
    return tidy(spare, space)


def _screened(
    screen: Screen, size: int, count: int, prices: Floats | None
) -> tuple[Indices, Floats]:
    if prices is None:
        return screen.best(size, count)
    sets, start = screen.best(size, _PRICED)
    misfit = np.sum(start * (start @ screen.curvature - 2 * screen.pull), axis=1)
    hopeful = np.flatnonzero(misfit < misfit[0] + (_HOPEFUL * _SCREENING) ** 2 * 2)
    cheap = hopeful[np.argsort(start[hopeful] @ prices)[:count]]
    kept = np.union1d(np.arange(len(sets))[:count], cheap)
    return sets[kept], start[kept]


def _finalists(used: Flags, misfit: Floats) -> Indices:
    """The best of each size, and the best of those that are not a simpler one plus a trace."""
    order = np.argsort(misfit)
    # A combination that left a colour out is the same as a smaller one.
    order = order[np.sort(np.unique(labels(used[order]), return_index=True)[1])]
    used, misfit = used[order], misfit[order]
    size = used.sum(axis=1)
    holds = (used.astype(np.float32) @ used.T == size) & (size[:, None] > size)
    distinct = ~(holds & (misfit < misfit[:, None] + _WORTH_A_COLOUR)).any(axis=1)
    by_size = [order[size == each][:_OF_EACH_SIZE] for each in np.unique(size)]
    return np.unique(np.concatenate([order[distinct][:_FINALISTS], *by_size]))


def refine(standard: Standard, solver: Solver, chosen: Flags, start: Floats) -> Floats:
    """Each combination solved on shade and, for a target with a curve, then again balanced."""
    chosen, start = _with_and_without_white(solver.space, chosen, start)
    weights = (ON_SHADE, BALANCED) if len(standard.lights) > 1 else (ON_SHADE,)
    misfit = standard.misfit(np.repeat(weights, len(chosen)))
    twice = (len(weights), 1)
    return tidy(
        solver.solve(misfit, np.tile(chosen, twice), np.tile(start, twice), _TO_REFINE).amounts,
        solver.space,
    )


def just_passing(standard: Standard, solver: Solver, chosen: Flags, start: Floats) -> Floats:
    """Each combination solved to pass under every light, leaving the rest to the solver's terms."""
    chosen, start = _with_and_without_white(solver.space, chosen, start)
    return tidy(
        solver.solve(standard.passing_misfit, chosen, start, _TO_PASS).amounts, solver.space
    )


def _with_and_without_white(
    space: RecipeSpace, chosen: Flags, start: Floats
) -> tuple[Flags, Floats]:
    if not space.optional:
        return chosen, start
    without = chosen & ~np.isin(np.arange(len(space.roles)), space.optional)
    return np.vstack([without, chosen]), np.vstack([start, start])
