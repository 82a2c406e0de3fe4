"""From a measured trial to the next recipe.

The colorants' strengths s are fitted to all the trials, by `fit_strengths`. With f the model on the
perceptual scale, and the last trial's amounts x₀ and curve y₀, amounts x are then predicted as

    f(s · x) + y₀ − f(s · x₀)

So the strengths give the right slopes, and the prediction passes through what was measured. The
constants were set by judgement.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from colourmatch_gui.arrays import Flags, Floats
from colourmatch_gui.colorimetry.difference import in_words
from colourmatch_gui.colorimetry.lab import to_lab
from colourmatch_gui.library.records import Target
from colourmatch_gui.matching.assessment import Recipe
from colourmatch_gui.matching.film import best_film
from colourmatch_gui.matching.matcher import Match, Matcher
from colourmatch_gui.matching.ranking import best_of_each_set
from colourmatch_gui.matching.search import refine
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.models.adjusted import Adjusted, fit_strengths
from colourmatch_gui.models.solver import Solver
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.reading import MeasuringConditions
from colourmatch_gui.spectra.views import from_perceptual, perceptual

# How far strengths are expected to drift between the library and the day, as a log.
_DRIFT = 0.2
# Past these, a slip in weighing or a mixed-up sample is likelier than a drift.
_WILD_STRENGTH, _WILD_SHAPE = 1.9, 0.012
_UNSTATED = MeasuringConditions()
_PLAIN = np.eye(len(BANDS))[None] / _WILD_SHAPE


@dataclass(frozen=True, eq=False)
class Corrector:
    """Fits the colorants' strengths to the trials, then moves the model onto the last one."""

    matcher: Matcher
    amounts: Floats  # (trials, colorants) as weighed, oldest first
    curves: Floats
    mode: MeasuringConditions = _UNSTATED  # that the last was read in
    proven: str = ""  # its name, if it is another shade's proven recipe rather than a trial
    last: str = "the last trial"  # what to call it, since a sheet for the next one quotes it

    def standard(self, target: Target) -> Standard:
        """A trial that was read as its standard was is set beside it as they stand."""
        reading = target.reading
        if reading and self.mode.specular and not self.mode.clashes(reading.conditions):
            return Standard.at(target, self.matcher.library.terms_for(target))
        return self.matcher.standard(target)

    def adjusted(self, standard: Standard) -> Recipe:
        """The last trial's own colorants, in new amounts."""
        found = refine(standard, self.solver, self._own, self._start[None])
        return self.ranked(standard, found)[0]

    def correct(self, target: Target) -> Match:
        """The trial's own colorants come first, unless only another one brings it within reach."""
        standard, space, own = self.standard(target), self.solver.space, self._own
        recipes = [self.adjusted(standard)]
        if np.sum(own[0, space.colours]) < self.matcher.library.settings.steering.most_colorants:
            shaded = own | space.choose(space.colours[:, None])
            shaded = np.where(space.mixes(shaded)[:, None], shaded, own)
            found = self.ranked(
                standard, refine(standard, self.solver, shaded, self._start * shaded)
            )
            others = [
                recipe for recipe in found if recipe.amounts[~own[0] & space.is_colour].any()
            ][:3]
            near_enough = recipes[0].differences[0] < standard.tolerances[0] / 3
            improves = others and others[0].differences[0] < recipes[0].differences[0] / 2
            recipes = [*others, *recipes] if improves and not near_enough else [*recipes, *others]
        return Match(recipes)

    def assess(self, standard: Standard, amounts: Floats) -> list[Recipe]:
        """A correction has no chance of passing: the held-out errors are those of first tries."""
        assessor, curves = self.matcher.assessor, self.solver.model.predict(amounts)
        makings = replace(assessor.makings, proven=self.amounts[-1:])
        recipes = replace(assessor, makings=makings).assess(standard, amounts, curves)
        return recipes if self.proven else [each.without_odds() for each in recipes]

    def ranked(self, standard: Standard, amounts: Floats) -> list[Recipe]:
        """Those that keep the job's limits, unless the trial's own colorants cannot."""
        admitted = self.solver.space.admits(amounts)
        found = self.assess(standard, amounts[admitted] if admitted.any() else amounts)
        return best_of_each_set(found, self.matcher.samples.is_colour)

    @cached_property
    def solver(self) -> Solver:
        base = self.matcher.solver
        model = Adjusted(base.model, self._strengths)
        offset = perceptual(self.curves[-1]) - perceptual(model.predict(self.amounts[-1]))
        guide = Adjusted(self.matcher.theory, self._strengths)
        # The trial has settled how much white there is, so practice no longer comes into it.
        optional = tuple(at for at in base.space.optional if not self.amounts[-1, at])
        space = replace(base.space, optional=optional)
        return Solver(replace(model, offset=offset), guide, space, terms=self.matcher.demands)

    @cached_property
    def doubt(self) -> str:
        """Why the last trial seems not to have come from its recipe; empty if it may well have."""
        amounts, curve, matcher = self.amounts[-1], self.curves[-1], self.matcher
        made = self.proven or self.last
        # Weighing errors must not pass for scatter here, so every band counts alike.
        strengths = fit_strengths(
            matcher.solver.model,
            amounts[None],
            curve[None],
            _PLAIN,
            (amounts > 0) & matcher.samples.is_colour,
            1,
        )
        left = perceptual(curve) - perceptual(matcher.solver.model.predict(amounts * strengths))
        errors = matcher.errors(matcher.kind).errors
        usual = np.quantile(np.sqrt(np.mean(errors**2, axis=1)), 0.9) if len(errors) else 0.02
        if np.sqrt(np.mean(left**2)) > max(_WILD_SHAPE, 1.5 * usual):
            looks = (
                in_words(to_lab(matcher.solver.model.predict(amounts)), to_lab(curve))
                or "of another curve shape"
            )
            return (
                f"As measured, {made} is {looks} than its recipe can explain. "
                "Check that it is the right sample and the right colorants."
            )
        worst = int(np.argmax(np.abs(np.log(strengths)) * (amounts > 0)))
        if abs(np.log(strengths[worst])) > np.log(_WILD_STRENGTH):
            return (
                f"In {made}, {matcher.library.colorants[worst].name} behaves like "
                f"{strengths[worst]:.2g} times the amount stated. Check the weighing."
            )
        return ""

    def film_note(self, standard: Standard) -> str:
        """Where the film's weight alone would explain why the last trial missed."""
        amounts, curve, matcher = self.amounts[-1], self.curves[-1], self.matcher
        if self.proven or not matcher.is_film:
            return ""
        made = Standard.at_curve(curve, standard.profile)
        film = best_film(matcher, made, amounts)
        expected = matcher.model(matcher.kind).predict(amounts)
        at_that = matcher.model(matcher.kind).predict(
            amounts, replace(matcher.conditions, film_weight=film / 100)
        )
        before, after = made.delta_e(np.array([expected, at_that]))[:, 0]
        excess = film / matcher.steering.film - 1
        if after > before / 2 or before < standard.tolerances[0] / 2:
            return ""
        redrawn = from_perceptual(perceptual(curve) + perceptual(expected) - perceptual(at_that))
        is_right = standard.delta_e(redrawn)[0] <= standard.tolerances[0]
        return (
            f"The trial looks {abs(excess):.0%} {'heavy' if excess > 0 else 'light'} in film weight"
            f"{', and at the right weight its recipe would be on shade' * bool(is_right)}. "
            "Check the drawdown before changing the recipe."
        )

    @cached_property
    def _start(self) -> Floats:
        """A recipe with no base left has no slope toward a weaker one, so it gets some back."""
        amounts, filler = self.amounts[-1], self.solver.space.filler
        return np.asarray(amounts if filler is None or amounts[filler] > 1e-6 else 0.9 * amounts)

    @cached_property
    def _own(self) -> Flags:
        space = self.solver.space
        return space.varying((self.amounts[-1:] > 0) | (space.least > 0))

    @cached_property
    def _strengths(self) -> Floats:
        matcher = self.matcher
        whitening = matcher.errors(matcher.kind).whitening(self.curves)
        used = self.amounts.any(axis=0) & matcher.samples.is_colour
        strengths = fit_strengths(
            matcher.solver.model, self.amounts, self.curves, whitening, used, _DRIFT
        )
        if self.proven and used.any():
            # What its dyes had in common was the cloth's or the bath's, so holds for another dye.
            strengths[~used & matcher.samples.is_colour] = np.exp(np.log(strengths[used]).mean())
        return strengths
