"""Turns what the colourist allows into a space of recipes, or says why nothing is left."""

from dataclasses import replace

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.sheets.cells import folded
from colourmatch_gui.library.fastness import checked, depths_meeting
from colourmatch_gui.library.records import Colorant, Fastness, Optics, Role, Steering
from colourmatch_gui.matching.experience import Experience
from colourmatch_gui.models.recipe_space import RecipeSpace
from colourmatch_gui.spectra.reading import FILM_WEIGHTS

MOST_COLORANTS = 6


def steered_space(
    experience: Experience, colorants: tuple[Colorant, ...], steering: Steering
) -> RecipeSpace:
    is_film = experience.trained.models.km.optics is Optics.FILM
    check_figures(steering, is_film)
    samples, measured = experience.samples, experience.measured_space
    # A required colour must be there in earnest: no weaker than its weakest sample.
    weakest = np.where(samples.amounts > 0, samples.amounts, np.inf).min(axis=0)
    least, most, doses, depths = np.zeros((4, len(colorants)))
    for at, colorant in enumerate(colorants):
        bound = steering.bound_on(colorant.id)
        required = colorant.id in steering.required and colorant.role is Role.COLOUR
        doses[at], most[at], depths[at] = _fast_range(colorant, steering)
        if at != measured.filler:
            doses[at] = max(doses[at], steering.smallest_dose or 0)
        if obstacle := _obstacle(colorant, steering, bool(measured.most[at]), doses[at], most[at]):
            if required or bound.least:
                raise UserError(f"{colorant.name} is required, but it {obstacle}")
            most[at] = doses[at] = 0
            continue
        # Samples that all hold one amount of a white say nothing of any other.
        if measured.least[at] == measured.most[at] and not bound.least:
            most[at] = min(most[at], measured.most[at])
        if bound.most is not None:
            most[at] = min(most[at], bound.most)
        usual = min(weakest[at], most[at] / 50) if required else min(measured.least[at], most[at])
        least[at] = usual if bound.least is None or (required and not bound.least) else bound.least

    space = replace(measured, least=least, most=most, most_colour=steering.most_in_total)
    groups = tuple(folded(it.group) * (it.role is Role.COLOUR) for it in colorants)
    space = usual_practice(experience, space)
    space = replace(
        space,
        doses=doses,
        depths=depths if np.isfinite(depths[space.colours]).any() else None,
        fill=_fill(space, colorants, steering),
        groups=groups if len(set(groups) - {""}) > 1 else (),
    )
    _check_colours(space, colorants, steering)
    _check_totals(space)
    return space


def usual_practice(experience: Experience, space: RecipeSpace) -> RecipeSpace:
    """An ink is as transparent as its colour allows, whatever its samples were."""
    is_film, filler = experience.trained.models.km.optics is Optics.FILM, space.filler
    if not is_film or filler is None or space.roles[filler] is not Role.BASE:
        return space
    whites = [at for at in space.extras.tolist() if space.roles[at] is Role.WHITE]
    usual = np.where(np.isin(np.arange(len(space.roles)), whites), 0, space.usual)
    optional = tuple(at for at in whites if not space.least[at])
    return replace(space, usual=usual, optional=optional, practice=None)


def prices_for_cheapest(
    space: RecipeSpace, colorants: tuple[Colorant, ...], steering: Steering
) -> Floats | None:
    """None unless the cheapest is asked for. A white or base with no price counts as free."""
    if not steering.cheapest:
        return None
    if unpriced := [colorants[at].name for at in space.colours if colorants[at].price is None]:
        raise UserError(f"The cheapest needs prices; price or ban {', '.join(unpriced)}")
    return np.array([each.price or 0.0 for each in colorants])


def check_figures(steering: Steering, is_film: bool) -> None:
    if not 1 <= steering.most_colorants <= MOST_COLORANTS:
        raise UserError(f"A recipe can have from 1 to {MOST_COLORANTS} colorants")
    amounts = [it for bound in steering.bounds for it in (bound.least, bound.most)]
    if any(each and each < 0 for each in (*amounts, steering.smallest_dose)):
        raise UserError("An amount cannot be negative")
    if not is_film and (steering.opacity is not None or steering.film != Steering.film):
        raise UserError("Only a library of films has an opacity or a film weight")
    if not 0 <= (steering.opacity or 0) <= 100:
        raise UserError("Opacity goes from 0 to 100%")
    if not FILM_WEIGHTS[0] <= steering.film <= FILM_WEIGHTS[1]:
        raise UserError("Film weight goes from {} to {}% of the usual".format(*FILM_WEIGHTS))


def _fast_range(colorant: Colorant, steering: Steering) -> tuple[float, float, float]:
    """Its least and most, and the most of all colours, at which it is fast enough.

    Light fastness goes by the dye's own amount, and washing and rubbing by the whole depth.
    """
    least, most, depth = 0.0, colorant.maximum, np.inf
    for wanted in steering.fastness if colorant.role is Role.COLOUR else ():
        palest, deepest = depths_meeting(colorant, checked(wanted)) or (np.inf, 0)
        least, most = max(least, palest), min(most, deepest)
        if wanted.test is not Fastness.LIGHT:
            depth = min(depth, deepest)
    return least, most, depth


def _obstacle(
    colorant: Colorant, steering: Steering, has_samples: bool, dose: float, most: float
) -> str:
    bound = steering.bound_on(colorant.id)
    if colorant.id in steering.banned:
        return "is also banned"
    if not colorant.available or colorant.maximum <= 0:
        return "is not available"
    if not has_samples:
        return "has no samples"
    if colorant.role is Role.COLOUR and folded(steering.group) not in ("", folded(colorant.group)):
        return f"is not in the group {steering.group}"
    if dose == np.inf:
        return "is not graded as fast enough"
    most = most if bound.most is None else min(most, bound.most)
    if (bound.least or 0) > most or not most:
        return f"may be no more than {most:g}"
    return f"may be no more than {most:g}, and its smallest dose is {dose:g}" * bool(dose > most)


def _fill(
    space: RecipeSpace, colorants: tuple[Colorant, ...], steering: Steering
) -> tuple[float, float] | None:
    if space.filler is None or not space.total:
        return None
    bound = steering.bound_on(colorants[space.filler].id)
    if bound.least is None and bound.most is None:
        return None
    return bound.least or 0, space.total if bound.most is None else bound.most


def _check_colours(space: RecipeSpace, colorants: tuple[Colorant, ...], steering: Steering) -> None:
    groups = sorted({each.group for each in colorants} - {""})
    if folded(steering.group) not in ("", *map(folded, groups)):
        known = f"; the groups are {', '.join(groups)}" * bool(groups)
        raise UserError(f"No colorant is in the group “{steering.group}”{known}")
    if not len(space.colours):
        why = "banned, unavailable or not graded as fast enough"
        raise UserError(
            f"Every colorant is {why if steering.fastness else 'banned or unavailable'}; "
            "allow at least one"
        )
    if (count := len(space.required)) > steering.most_colorants:
        raise UserError(
            f"{count} colorants are required, but a recipe may have only {steering.most_colorants}"
        )
    if not space.mixes(space.least[None] > 0)[0]:
        names = " and ".join(colorants[at].name for at in space.required if colorants[at].group)
        raise UserError(f"{names} are required, but their groups are not mixed")
    prices_for_cheapest(space, colorants, steering)


def _check_totals(space: RecipeSpace) -> None:
    floors = np.where(space.least > 0, space.floor, 0)
    taken, cap = floors @ space.is_colour, space.most_colour
    if cap is not None and (taken > cap or cap <= 0):
        raise UserError(
            f"The cap on the total must be at least {taken:.3g}, which the required colorants take"
            if taken
            else "The cap on the total must be above zero"
        )
    if not space.total:
        return
    if space.filler is not None:
        floors[space.filler] = space.fill[0] if space.fill else 0
    if floors.sum() > space.total * (1 + 1e-9):
        raise UserError(
            f"The least amounts come to {floors.sum():g}, but recipes must total {space.total:g}"
        )
    others = space.most[space.extras].sum() + (space.fill[1] if space.fill else 0)
    if space.is_full and others + (cap or np.inf) < space.total:
        raise UserError(
            f"Recipes must total {space.total:g} and too little base is allowed, "
            "so the cap cannot be met"
        )
