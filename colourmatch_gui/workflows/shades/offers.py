"""Matching and correcting: the recipes for a target, each with all that must be said of it."""

from dataclasses import replace
from typing import NamedTuple, TypeAlias

from colourmatch_gui.arrays import Floats
from colourmatch_gui.library.records import Target, Trial
from colourmatch_gui.matching import advice
from colourmatch_gui.matching.assessment import Recipe
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.matching.matcher import RECIPES_LISTED, Match, Matcher
from colourmatch_gui.matching.proven import proven_near
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.workflows.shades.made_with import (
    MadeWith,
    made_as,
    made_with,
    other_film_note,
    other_lots_note,
)
from colourmatch_gui.workflows.shades.remaking import Remade

# What predicts a recipe's colour: the library alone, or the library and a target's trials.
Advisor: TypeAlias = Matcher | Corrector

APPROVED, CORRECTED, CHOSEN, PROPOSED = "Approved", "Corrected", "Chosen", "Proposed"
ADJUSTED, CARRIED_OVER = "Adjusted", "Carried over"


def matcher_of(advisor: Advisor) -> Matcher:
    return advisor.matcher if isinstance(advisor, Corrector) else advisor


def predicted_curve(advisor: Advisor, amounts: Floats) -> Floats:
    """A matcher predicts whatever its steering, which limits only the search for recipes."""
    model = advisor.solver.model if isinstance(advisor, Corrector) else advisor.model(advisor.kind)
    return model.predict(amounts)


def cautions_for(advisor: Advisor, standard: Standard) -> list[str]:
    """Those that hold for any recipe that is aimed at this standard."""
    film = advisor.film_note(standard) if isinstance(advisor, Corrector) else ""
    return list(filter(None, [advice.mode_note(matcher_of(advisor), standard), film]))


def cautions_on(advisor: Advisor, amounts: Floats) -> list[str]:
    """Every reason to doubt the colour that is predicted for these amounts."""
    return cautions_on_each(advisor, amounts[None])[0]


def cautions_on_each(advisor: Advisor, recipes: Floats) -> list[list[str]]:
    matcher = matcher_of(advisor)
    doubt = advisor.doubt if isinstance(advisor, Corrector) else ""
    common = advice.model_note(matcher), advice.substrate_note(matcher)
    return [
        list(filter(None, [doubt, *own, *common, advice.unavailable_note(matcher, amounts)]))
        for amounts, own in zip(recipes, advice.recipe_cautions(matcher, recipes), strict=True)
    ]


class Recommendation(NamedTuple):
    """An offer as it goes into a file. It holds no models, so it is light to keep and to send."""

    name: str  # of the target
    recipe: Recipe
    notes: list[str]
    made_with: MadeWith
    origin: str
    outcome: str  # in a word or two
    verdict: advice.Verdict

    @property
    def lightened(self) -> "Recommendation":
        """Less what would weigh on a list of hundreds."""
        return self._replace(recipe=replace(self.recipe, likely_curves=None))


class Offer(NamedTuple):
    recipe: Recipe
    advisor: Advisor
    origin: str = ""
    match: Match | None = None  # the search that found it, if one did
    trial: Trial | None = None  # that was made to it, and whose reading it shows if it has one
    remark: str = ""  # on how it stands to the job's trials
    warning: str = ""  # on how it stands to the other offers
    today: Remade | None = None  # its trial, in the lots now in use

    @property
    def is_approved(self) -> bool:
        return bool(self.trial) and self.origin == APPROVED

    @property
    def unavailable(self) -> str:
        return advice.unavailable_note(matcher_of(self.advisor), self.recipe.amounts)

    @property
    def cannot_be_made(self) -> bool:
        departure = self.today and self.today.departure
        return bool(self.unavailable or (departure and departure.fails))

    @property
    def outcome(self) -> str:
        if self.cannot_be_made:
            return "unavailable"
        if self.is_approved:
            return "approved"
        if not self.recipe.in_reach:
            return "out of reach"
        return "in reach" if self.recipe.passes else "metameric"

    @property
    def verdict(self) -> advice.Verdict:
        words, tone = advice.verdict(self.recipe)
        if self.trial and self.is_approved:
            words, tone = f"Approved, version {self.trial.version}", "good"
        elif self.trial and self.recipe.passes:
            words, tone = "Measured within tolerance", "good"
        if self.cannot_be_made and tone != "bad":
            return advice.Verdict(f"{words}, but cannot be made now", "warning")
        return advice.Verdict(words, tone)

    @property
    def cautions(self) -> list[str]:
        if self.trial:  # doubts about a prediction say nothing of what was made
            matcher = matcher_of(self.advisor)
            lots = other_lots_note(matcher, self.trial, self.today) if self.today else ""
            film = other_film_note(matcher, self.trial)
            return list(filter(None, [self.unavailable, lots, film]))
        return [
            *filter(None, [self.warning]),
            *cautions_for(self.advisor, self.recipe.standard),
            *cautions_on(self.advisor, self.recipe.amounts),
        ]

    @property
    def proven(self) -> str:
        """The name of the proven recipe that it was adjusted from, if any."""
        return self.advisor.proven if isinstance(self.advisor, Corrector) else ""

    @property
    def is_correction(self) -> bool:
        return isinstance(self.advisor, Corrector) and not (self.proven or self.trial)

    @property
    def history(self) -> list[str]:
        """Where it came from, and how often its colours have been used together."""
        if trial := self.trial:
            shown = "As measured on" if trial.reading else "Not measured. As predicted for"
            when = f", {trial.status} {trial.status_at:%Y-%m-%d}" if trial.status_at else ""
            return list(filter(None, [f"{shown} trial {trial.number}{when}.", self.remark]))
        usage = advice.usage_in_words(matcher_of(self.advisor), self.recipe)
        return list(
            filter(None, [self.remark, self.proven and f"Adjusted from {self.proven}.", usage])
        )

    @property
    def changes(self) -> dict[int, float]:
        """By colorant, in percent of what the trial or proven recipe that it came from held."""
        if not isinstance(self.advisor, Corrector) or self.origin not in (CORRECTED, ADJUSTED):
            return {}
        pairs = enumerate(zip(self.advisor.amounts[-1], self.recipe.amounts, strict=True))
        return {at: float(100 * (new / old - 1)) for at, (old, new) in pairs if old}

    @property
    def why_no_chance(self) -> str:
        """Empty if it has a chance of passing, and for a correction, which never has."""
        if self.recipe.chance is not None or self.is_correction or self.trial:
            return ""
        return advice.why_no_chance(matcher_of(self.advisor), self.recipe)

    @property
    def check_mixtures(self) -> list[str]:
        """Samples to make, where they would give it a chance of passing."""
        wanted = self.why_no_chance and not self.recipe.standard.unlike
        return advice.check_mixtures(matcher_of(self.advisor), self.recipe) if wanted else []

    @property
    def notes(self) -> list[str]:
        """Its cautions, and what else is said of it and of its target."""
        matcher, profile = matcher_of(self.advisor), self.recipe.standard.profile
        notes = [*self.cautions, *self.history]
        notes.append(advice.leftover_note(matcher, self.recipe))
        if self.match:
            if self.recipe is self.match.recipes[0]:
                notes.insert(0, advice.out_of_reach(matcher, self.match))
            notes += advice.dye_notes(matcher, self.match)
        if self.recipe.standard.curve is None:
            if profile.summary != matcher.library.settings.profile.summary:
                notes.append(f"Judged as the colour was stated: {profile.summary}.")
        elif profile != matcher.library.settings.profile:
            notes.append(f"Judged on the terms of {profile.name}: {profile.summary}.")
        return list(filter(None, [*notes, self.why_no_chance]))

    def recommended_for(self, target: Target) -> Recommendation:
        matcher, about = matcher_of(self.advisor), (self.origin, self.outcome, self.verdict)
        conditions = made_with(matcher, self.recipe.amounts)
        if self.trial:
            conditions = made_as(matcher, self.trial)
        return Recommendation(target.name, self.recipe, self.notes, conditions, *about)

    def with_amounts(self, amounts: Floats, origin: str) -> "Offer":
        (recipe,) = self.advisor.assess(self.recipe.standard, amounts[None])
        return Offer(recipe, self.advisor, origin)


def offers_for(advisor: Advisor, target: Target) -> tuple[Match, list[Offer]]:
    """First recipes from a matcher, or next recipes from a corrector. The best comes first."""
    if isinstance(advisor, Corrector):
        match = advisor.correct(target)
        return match, [Offer(recipe, advisor, CORRECTED, match) for recipe in match.recipes]
    match = advisor.match(target)
    offers = [Offer(recipe, advisor) for recipe in match.recipes]
    if adjusted := _adjusted(advisor, match.recipes[0]):
        colours = (adjusted.recipe.amounts > 0) & advisor.samples.is_colour
        others = (
            it
            for it in offers
            if ((it.recipe.amounts > 0) != colours)[advisor.samples.is_colour].any()
        )
        offers = [adjusted, *others][:RECIPES_LISTED]
        match = replace(match, recipes=[each.recipe for each in offers])
    return match, [each._replace(match=match) for each in offers]


def _adjusted(matcher: Matcher, best: Recipe) -> Offer | None:
    """A proven recipe for a shade nearby, unless it fails where the best of the others passes."""
    if matcher.steering.cheapest or best.leftovers:
        return None
    if (corrector := proven_near(matcher, best.standard)) is None:
        return None
    recipe = corrector.adjusted(best.standard)
    as_good = len(recipe.failing_lights) <= len(best.failing_lights)
    as_good &= recipe.too_metameric <= best.too_metameric and recipe.passes >= best.passes
    as_good &= bool(matcher.solver.space.admits(recipe.amounts[None])[0])
    return Offer(recipe, corrector, ADJUSTED) if recipe.in_reach and as_good else None
