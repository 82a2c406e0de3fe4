"""Everything that a colourist wants to know about a recipe before printing it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Flags, Floats
from colourmatch_gui.colorimetry.difference import (
    Components,
    components,
    delta_e,
    in_words,
    metamerism,
    metamerism_on,
    over_limits,
    shares_of_limits,
    strengths,
)
from colourmatch_gui.colorimetry.lab import to_labs
from colourmatch_gui.matching.makings import Makings
from colourmatch_gui.matching.opacity import over_both
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.matching.terms import UsualWhite
from colourmatch_gui.models.dye_sets.habits import Habits, Usage
from colourmatch_gui.models.forward import ForwardModel

# By which a colour may be off in bulk, from weighing, its lot and its uptake. Set by judgement.
_STRENGTH_ERROR = 0.05


class Share(NamedTuple):
    """The part of a batch that comes from one leftover."""

    name: str
    share: float
    amounts: Floats  # that it brings to the recipe
    id: str = ""  # of the library's leftover, if it is one


@dataclass(frozen=True, eq=False)
class Recipe:
    standard: Standard
    amounts: Floats
    colours: int  # how many, without white or base
    curve: Floats
    labs: Floats
    differences: Floats  # ΔE under each of the profile's lights
    metamerism: float | None  # the largest index; None for a target with no curve
    curve_fit: float | None  # RMS, as a fraction
    cost: float | None  # see `Assessor.prices`
    usage: Usage | None  # None unless the library is a mill's history
    # The ΔE under the main light that half of its makings should come within, and nine in ten.
    expected: float
    likely_worst: float | None = None
    chance: float | None = None  # of passing first time; None where nothing can vouch for one
    likely_curves: Callable[[], Floats] | None = None  # too large to keep for hundreds of targets
    unusual: float = 0.0  # how far its white is from the library's practice, in tolerances
    touchiness: float = 0.0  # see `Assessor._touchiness`
    backed: Floats | None = None  # a film's curves over white and over black
    opacity: float | None = None  # a film's contrast ratio, in percent
    least_opacity: float | None = None  # that was asked for
    leftovers: tuple[Share, ...] = ()

    @property
    def leftover(self) -> float:
        """The share of the batch that leftovers make."""
        return sum((each.share for each in self.leftovers), 0.0)

    @property
    def fresh(self) -> Floats:
        """The amounts that are weighed besides what the leftovers bring."""
        rest = self.amounts - sum(each.amounts for each in self.leftovers)
        return np.where(rest > 1e-9 * self.amounts, rest, 0)

    @property
    def shift(self) -> Components:
        """From the target, under the main light."""
        return components(self.standard.labs[0], self.labs[0])

    @property
    def strength(self) -> float | None:
        """In percent of the target's."""
        curve, profile = self.standard.curve, self.standard.profile
        return None if curve is None else strengths(curve[None], self.curve[None], profile)[0]

    @property
    def over_limits(self) -> list[str]:
        """The differences, such as ΔH*, that are past the customer's own limits."""
        return over_limits(self.standard.labs[0], self.labs[0], self.standard.profile)

    @property
    def too_sheer(self) -> bool:
        return self.opacity is not None and self.opacity < (self.least_opacity or 0)

    @property
    def delta_e(self) -> dict[str, float]:
        """Under each light that the target is known for."""
        return dict(zip(self.standard.lights, self.differences.tolist(), strict=False))

    @property
    def in_reach(self) -> bool:
        return bool(self.differences[0] <= self.standard.tolerances[0])

    @property
    def too_metameric(self) -> bool:
        limit = self.standard.profile.metamerism_limit
        return limit is not None and self.metamerism is not None and self.metamerism > limit

    @property
    def drift(self) -> float | None:
        """For a target with no curve, how far the recipe's own colour shifts between lights."""
        if self.standard.curve is not None:
            return None
        return float(metamerism(self.standard.labs, self.labs, self.standard.profile.formula).max())

    @cached_property
    def failing_lights(self) -> list[str]:
        limits = zip(self.delta_e.items(), self.standard.tolerances, strict=False)
        return [light for (light, difference), limit in limits if difference > limit]

    @property
    def spent(self) -> float:
        """The largest share of a tolerance that it takes, under the target's lights."""
        shares = self.differences / self.standard.tolerances
        return float(shares[: len(self.standard.lights)].max())

    @property
    def miss(self) -> str:
        """How it looks beside the target under the main light."""
        return in_words(self.standard.labs[0], self.labs[0])

    @property
    def passes(self) -> bool:
        """As predicted. Whether it will when made is its `chance`."""
        return not (self.failing_lights or self.too_metameric or self.too_sheer or self.over_limits)

    def without_odds(self) -> "Recipe":
        """Without the odds of a first try, for one that was measured or is a correction."""
        expected = float(self.differences[0])
        return replace(self, expected=expected, likely_worst=None, chance=None, likely_curves=None)

    @cached_property
    def band(self) -> Floats | None:
        """(low and high, bands): at each band, nine prints in ten fall between."""
        if self.likely_curves is None:
            return None
        return np.asarray(np.quantile(self.likely_curves(), (0.05, 0.95), axis=0))


@dataclass(frozen=True, eq=False)
class Assessor:
    makings: Makings
    habits: Habits
    prices: Floats  # what one unit of each colorant adds to the cost; NaN where unknown
    white: UsualWhite
    model: ForwardModel
    theory: ForwardModel
    opacity: Callable[[Floats], Floats] | None  # None unless they are films
    least_opacity: float | None

    def why_no_chance(self, standard: Standard, amounts: Floats) -> str:
        """Empty if a chance of passing can be given."""
        if standard.unlike:
            return f"the standard was read with {standard.unlike}"
        if self.untested(amounts):
            return "the library has no measured mixtures, and ladders say nothing about mixing"
        return ""

    def untested(self, amounts: Floats) -> bool:
        """Whether it is a mixture, in a library that has none."""
        return not self.habits.has_mixtures and self._colours_in(amounts) > 1

    def assess(self, standard: Standard, amounts: Floats, curves: Floats) -> list[Recipe]:
        return self.with_odds(self.predicted(standard, amounts, curves))

    def predicted(self, standard: Standard, amounts: Floats, curves: Floats) -> list[Recipe]:
        """Without their odds, which take far longer than all the rest."""
        labs, differences = to_labs(curves, standard.profile), standard.delta_e(curves)
        indices, fits = _metamerism(standard, labs), None
        if standard.curve is not None:
            fits = np.sqrt(np.mean((curves - standard.curve) ** 2, axis=1))
        costs = np.where(amounts > 0, amounts * self.prices, 0).sum(axis=1)
        usages: list[Usage | None] = [None] * len(amounts)
        if self.habits.is_history:
            like = curves[differences[:, 0].argmin()] if standard.curve is None else standard.curve
            usages = [*self.habits.usage(self.habits.likeness(like[None])[0], amounts)]
        unusual = np.linalg.norm(self.white(amounts), axis=1)
        touchiness, backed, opacities = self._touchiness(standard, amounts), None, None
        if self.opacity:
            backed = over_both(self.model, amounts, self.makings.conditions)
            opacities = self.opacity(amounts)
        return [
            Recipe(
                standard,
                amounts[at],
                self._colours_in(amounts[at]),
                curves[at],
                labs[at],
                differences[at],
                None if indices is None else float(indices[at]),
                None if fits is None else float(fits[at]),
                None if np.isnan(costs[at]) else float(costs[at]),
                usages[at],
                expected=float(differences[at, 0]),
                unusual=float(unusual[at]),
                touchiness=float(touchiness[at]),
                opacity=None if opacities is None else float(opacities[at]),
                backed=None if backed is None else backed[:, at],
                least_opacity=self.least_opacity,
            )
            for at in range(len(amounts))
        ]

    def with_odds(self, recipes: list[Recipe]) -> list[Recipe]:
        """For recipes of one standard."""
        if not recipes:
            return []
        standard = recipes[0].standard
        amounts = np.array([each.amounts for each in recipes])
        curves = np.array([each.curve for each in recipes])
        likely = partial(self.makings.likely_curves, gloss_doubt=standard.gloss_doubt)
        missed, passes = judged(standard, likely(amounts, curves))
        expected, worst = np.quantile(missed, (0.5, 0.9), axis=1).tolist()

        def with_own(at: int, recipe: Recipe) -> Recipe:
            if self.why_no_chance(standard, recipe.amounts):
                return replace(recipe, expected=expected[at])
            return replace(
                recipe,
                expected=expected[at],
                likely_worst=worst[at],
                chance=float(passes[at].mean()),
                likely_curves=lambda: likely(amounts[at, None], curves[at, None])[0],
            )

        return [with_own(*each) for each in enumerate(recipes)]

    def _touchiness(self, standard: Standard, amounts: Floats) -> Floats:
        """How far each recipe moves under the main light, in tolerances, if its colours all err.

        It is the root sum of squares of the moves that each colour's error makes alone. Three
        bright dyes that cancel to a grey each pull it toward a hue; a black only makes it darker.
        """
        owner, colour = np.nonzero(amounts * self._is_colour)
        erring = amounts[owner]
        erring[np.arange(len(owner)), colour] *= 1 + _STRENGTH_ERROR
        labs = to_labs(self.theory.predict(np.vstack([amounts, erring])), standard.profile)[:, 0]
        moves = delta_e(labs[owner], labs[len(amounts) :], standard.profile.formula)
        return np.asarray(
            np.sqrt(np.bincount(owner, moves**2, len(amounts))) / standard.tolerances[0]
        )

    def _colours_in(self, amounts: Floats) -> int:
        return int(np.count_nonzero(amounts[self._is_colour]))

    @cached_property
    def _is_colour(self) -> Flags:
        return self.habits.uses.is_colour


def _metamerism(standard: Standard, labs: Floats) -> Floats | None:
    if len(standard.lights) < 2:
        return None
    return np.asarray(metamerism_on(standard.labs, labs, standard.profile).max(axis=-1))


def judged(standard: Standard, curves: Floats) -> tuple[Floats, Flags]:
    """Each curve's ΔE under the main light, and whether it passes."""
    labs, limit = to_labs(curves, standard.profile), standard.profile.metamerism_limit
    differences = delta_e(standard.labs, labs, standard.profile.formula)
    passes = (differences <= standard.tolerances)[..., : len(standard.lights)].all(axis=-1)
    if limit is not None and (indices := _metamerism(standard, labs)) is not None:
        passes &= indices <= limit
    if any(standard.profile.limits):
        shares = shares_of_limits(standard.labs[0], labs[..., 0, :], standard.profile)
        passes &= (np.abs(shares) <= 1).all(axis=-1)
    return differences[..., 0], np.asarray(passes)
