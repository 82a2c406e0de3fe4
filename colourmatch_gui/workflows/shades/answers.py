"""All that is offered for one target: recipes, a correction, and shades already made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, takewhile
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.colorimetry.screen import Swatch, swatches
from colourmatch_gui.library.lists import find, with_records
from colourmatch_gui.library.records import Library, SavedRecipe, Target, Trial
from colourmatch_gui.matching.assessment import Recipe
from colourmatch_gui.matching.matcher import Match, Matcher
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.models.training_set import amounts_by_id
from colourmatch_gui.workflows.shades.hindsight import Hindsight
from colourmatch_gui.workflows.shades.offers import Offer, offers_for
from colourmatch_gui.workflows.shades.standing import carried_over, own_offers, passed_trial

_SIMILAR_LISTED = 12


class Similar(NamedTuple):
    name: str
    approved: bool
    substrate: str
    amounts: Floats  # of today's lots
    curve: Floats  # as measured
    differences: Floats
    swatch: Swatch


@dataclass(frozen=True, eq=False)
class Answer:
    target: Target
    matcher: Matcher
    match: Match
    offers: list[Offer]  # the one to show comes first
    similar: list[Similar]
    colorant_swatches: list[Swatch]
    passed: Trial | None  # and awaits its approval
    hindsight: Hindsight

    @property
    def standard(self) -> Standard:
        return self.match.recipes[0].standard

    @cached_property
    def short_names(self) -> Sequence[str]:
        """The colorants' names less a brand that they all start with, for narrow tables."""
        names = self.matcher.library.colorant_names
        words = [name.split() for name in names]
        shared = len(list(takewhile(lambda nth: len(set(nth)) == 1, zip(*words, strict=False))))
        short = [" ".join(each[shared:]) for each in words]
        return short if all(name[:3].isalpha() and len(name) > 2 for name in short) else names


def answer(matcher: Matcher, library: Library, target: Target) -> Answer:
    match, offers = all_offers(matcher, library, target)
    similar = similar_shades(matcher, match.recipes[0].standard)
    passed, hindsight = passed_trial(library, target), Hindsight.of(matcher, library, target)
    return Answer(
        target, matcher, match, offers, similar, colorant_swatches(matcher), passed, hindsight
    )


def all_offers(matcher: Matcher, library: Library, target: Target) -> tuple[Match, list[Offer]]:
    """The job's own recipes, and then the search's."""
    match, found = offers_for(matcher, target)
    own = list(own_offers(matcher, library, target))
    hindsight = Hindsight.of(matcher, library, target)
    match, found = hindsight.on_dye_sets(match), [hindsight.on_found(each) for each in found]
    if carried := carried_over(matcher, library, target):
        # It is listed once, in the lead if the search put the same colorants there.
        same = [np.array_equal(it.recipe.amounts > 0, carried.recipe.amounts > 0) for it in found]
        if same[0]:
            found[0] = found[0]._replace(origin=carried.origin, remark=carried.remark)
        else:
            found = [found[0], carried, *compress(found[1:], np.logical_not(same[1:]))]
    held = {each.recipe.amounts.tobytes() for each in own}
    return match, [*own, *(it for it in found if it.recipe.amounts.tobytes() not in held)]


def choose(library: Library, target_id: str, recipe: Recipe | None) -> Library:
    """Keeps a recipe with its target, or with None forgets the one that is kept."""
    saved = (
        SavedRecipe(amounts_by_id(library.colorants, recipe.amounts), recipe.curve)
        if recipe
        else None
    )
    target = find(library.targets, target_id)
    return replace(
        library,
        targets=with_records(library.targets, [replace(target, chosen=saved)] if target else []),
    )


def similar_shades(matcher: Matcher, standard: Standard) -> list[Similar]:
    """The measured samples and trials that are nearest under the main light."""
    samples, experience = matcher.samples, matcher.experience
    rows = np.flatnonzero(samples.over_black == matcher.over_black)
    differences = standard.delta_e(samples.curves[rows])
    nearest = np.argsort(differences[:, 0])[:_SIMILAR_LISTED]
    rows, profile = rows[nearest], standard.profile
    amounts = matcher.measured_space.complete(samples.amounts[rows] / matcher.strengths)
    patches = swatches(samples.curves[rows], profile.main_light, profile.observer)
    return [
        Similar(
            experience.names[row],
            bool(experience.approved[row]),
            str(np.asarray(samples.conditions.substrate)[row]),
            amounts[at],
            samples.curves[row],
            differences[nearest[at]],
            patches[at],
        )
        for at, row in enumerate(rows.tolist())
    ]


def colorant_swatches(matcher: Matcher) -> list[Swatch]:
    """Each at a middling depth, where its hue shows best."""
    space = matcher.measured_space
    return swatches(
        matcher.trained.models.km.predict(space.with_usual_ground(np.diag(space.most / 4)))
    )
