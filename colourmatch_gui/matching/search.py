"""Finds the most promising recipes for a target."""

from dataclasses import replace

import numpy as np

from colourmatch_gui.arrays import Flags, Floats, Indices, labels
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.matching.terms import UsualWhite
from colourmatch_gui.matching.thrift import cheapened
from colourmatch_gui.models.recipe_space import RecipeSpace
from colourmatch_gui.models.screening import Screen, fit_all_colorants
from colourmatch_gui.models.solver import ROUGHLY, Precision, Solver

# How much the other lights count: to be on shade under the main light, or to pass under all.
ON_SHADE, BALANCED, _SCREENING = 0.08, 0.8, 0.3
_SOLVED_BY_KM = 120  # of each size
# A balance, a pipette or a dilution is good to about one part in a few hundred.
_DIGITS = 3
# So many habitual sets are refined, of those that KM brings within so many tolerances.
_HABITUAL, _HOPEFUL = 12, 2
# For the cheapest: so many sets of each size are priced, and so many of all are refined.
_PRICED, _CHEAP, _LEADERS = 2000, 30, 12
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
    """The most promising amounts: screened linearly, solved by KM, refined by the model.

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
    finalists = [
        _finalists(used, np.sqrt(solved.cost)),
        # The other lights must not hide a recipe that would bring the target within reach.
        np.argsort(missed[:, 0])[:3],
        np.flatnonzero(missed[: len(habitual), 0] < _HOPEFUL * standard.tolerances[0])[:_HABITUAL],
    ]
    kept = np.unique(np.concatenate(finalists))
    found = refine(standard, solver, chosen[kept], solved.amounts[kept])
    if prices is None:
        return found
    costs = solved.amounts @ prices
    worst = (missed / standard.tolerances)[:, : len(standard.lights)].max(axis=1)
    cheap = [np.flatnonzero(worst < limit) for limit in (1, _HOPEFUL)]
    kept = np.unique(np.concatenate([it[np.argsort(costs[it])[:_CHEAP]] for it in cheap]))
    if not len(kept):
        return found
    # Less white with less of each colour is always cheaper, and hides less.
    white, least = UsualWhite.of(space), space.least.copy()
    least[white.whites] = np.maximum(least[white.whites], white.usual / 2)
    thrifty = replace(solver, space=replace(space, least=least))
    sets, start = _with_and_without_white(space, chosen[kept], solved.amounts[kept])
    spare, losses = cheapened(standard, thrifty, prices, sets, start, rounds=2)
    leaders = np.argsort(losses)[:_LEADERS]
    spare[leaders] = cheapened(standard, thrifty, prices, sets[leaders], spare[leaders], 3)[0]
    return np.vstack([found, tidy(spare, space)])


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
    """The very best, the best of each size, and those that are not a simpler one plus a trace."""
    order = np.argsort(misfit)
    # A combination that left a colour out is the same as a smaller one.
    order = order[np.sort(np.unique(labels(used[order]), return_index=True)[1])]
    used, misfit = used[order], misfit[order]
    size = used.sum(axis=1)
    holds = (used.astype(np.float32) @ used.T == size) & (size[:, None] > size)
    distinct = ~(holds & (misfit < misfit[:, None] + 0.15)).any(axis=1)
    by_size = [order[size == each][:2] for each in np.unique(size)]
    return np.unique(np.concatenate([order[:8], order[distinct][:12], *by_size]))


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


def tidy(amounts: Floats, space: RecipeSpace) -> Floats:
    """Rounded to what can be weighed, so that what is predicted is what is read."""
    amounts = np.where((amounts > 1e-5 * space.most) | (space.floor > 0), amounts, 0)
    scale = 10.0 ** (_DIGITS - 1 - np.floor(np.log10(np.where(amounts > 0, amounts, 1))))

    def rounded(steps: Floats) -> Floats:
        figures = np.where(amounts > 0, np.clip(steps / scale, space.floor, space.most), 0)
        if not space.total:
            return figures
        # The filler takes up the difference. At the end of its range, the largest free amount does.
        free = (amounts > space.floor) & (amounts < space.most)
        takers = np.argmax(amounts + space.total * free, axis=1)
        if (filler := space.filler) is not None:
            at_end = np.isclose(amounts[:, filler, None], space.fill or [0]).any(axis=1)
            figures[:, filler], free[:, filler] = amounts[:, filler], False
            takers = np.where(at_end, np.argmax(amounts + space.total * free, axis=1), filler)
        figures[np.arange(len(figures)), takers] += (amounts - figures).sum(axis=1)
        return np.maximum(figures, 0)

    nearest, down = rounded(np.round(amounts * scale)), rounded(np.floor(amounts * scale + 1e-6))
    # Rounding down keeps within a cap.
    kept = np.where(space.admits(nearest)[:, None], nearest, down)
    return np.round(space.complete(kept), 12)
