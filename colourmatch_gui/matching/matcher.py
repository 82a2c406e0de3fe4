"""Answers targets from one library, with one model, under one set of conditions."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from colourmatch_gui.arrays import Flags, Floats, Indices
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.records import Library, Optics, Steering, Target, spelt_as
from colourmatch_gui.matching.assessment import Assessor, Recipe
from colourmatch_gui.matching.experience import Experience
from colourmatch_gui.matching.gloss import in_library_mode
from colourmatch_gui.matching.leftovers import Bucket, UsingUp
from colourmatch_gui.matching.limits import limits_of
from colourmatch_gui.matching.makings import Makings
from colourmatch_gui.matching.ranking import best_of_each_set, penalty
from colourmatch_gui.matching.search import refine, search
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.matching.steering import prices_for_cheapest, steered_space, usual_practice
from colourmatch_gui.matching.terms import Hiding, UsualWhite
from colourmatch_gui.models.adjusted import Adjusted
from colourmatch_gui.models.conditions import Conditions
from colourmatch_gui.models.forward import ForwardModel, ModelKind
from colourmatch_gui.models.held_out_errors import HeldOutErrors
from colourmatch_gui.models.recipe_space import RecipeSpace
from colourmatch_gui.models.solver import Solver, Term
from colourmatch_gui.models.training_set import TrainingSet
from colourmatch_gui.spectra.views import from_perceptual, perceptual
from colourmatch_gui.training.result import TrainingResult
from colourmatch_gui.units import share_by_weight

RECIPES_LISTED, _PAIRS_LISTED = 12, 12
# Sets less likely than this count among "other dyes", bar the first few.
_LEAST_LISTED, _ALWAYS_LISTED = 0.005, 3
_HABITS_TRIED = 30
# Besides the best of each set, so many of the best recipes as predicted are given their odds.
_CONTENDERS = 12


@dataclass(frozen=True, eq=False)
class DyeSet:
    colorants: tuple[int, ...]
    probability: float  # that the target was made from just these
    recipe: Recipe | None  # None where the steering rules them out


@dataclass(frozen=True, eq=False)
class Match:
    recipes: list[Recipe]  # best first, and never empty
    votes: Floats | None = None  # the CP-ANN's output for each colorant
    neuron: int | None = None
    dye_sets: tuple[DyeSet, ...] = ()  # likeliest first
    pairs: tuple[DyeSet, ...] = ()
    blocked_by: tuple[str, ...] = ()  # limits, of which lifting any one brings it within reach

    @property
    def in_reach(self) -> bool:
        return self.recipes[0].in_reach

    @property
    def other_dyes(self) -> float:
        return max(1 - sum(each.probability for each in self.dye_sets), 0)


@dataclass(frozen=True, eq=False)
class Matcher:
    library: Library
    experience: Experience
    kind: ModelKind
    conditions: Conditions
    buckets: tuple[Bucket, ...] = ()  # to use as much of as will pass
    solves_dye_sets: bool = True  # without a recipe for each likely set, a match is quicker
    _others: dict[object, "Matcher"] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, library: Library, experience: Experience, kind: ModelKind) -> "Matcher":
        """Over white, on the substrate and with the lots in use."""
        lots = np.array([colorant.lot for colorant in library.colorants])
        film = library.settings.steering.film / 100
        conditions = Conditions(substrate=library.settings.substrate, film_weight=film, lots=lots)
        return cls(library, experience, kind, conditions)

    @property
    def samples(self) -> TrainingSet:
        return self.experience.samples

    @property
    def trained(self) -> TrainingResult:
        return self.experience.trained

    @property
    def measured_space(self) -> RecipeSpace:
        return self.experience.measured_space

    @property
    def over_black(self) -> bool:
        return bool(self.conditions.over_black)

    @property
    def substrate(self) -> str:
        return str(self.conditions.substrate)

    @property
    def steering(self) -> Steering:
        return self.library.settings.steering

    @property
    def is_film(self) -> bool:
        return self.trained.models.km.optics is Optics.FILM

    def steered(self, steering: Steering | None) -> "Matcher":
        if steering is None or steering == self.steering:
            return self
        if steering not in self._others:
            settings = replace(self.library.settings, steering=steering)
            self._others[steering] = replace(
                self,
                library=replace(self.library, settings=settings),
                conditions=replace(self.conditions, film_weight=steering.film / 100),
            )
        return self._others[steering]

    def at_film(self, percent: float | None) -> "Matcher":
        """Only a film has a weight."""
        if percent is None or not self.is_film:
            return self
        return self.steered(replace(self.steering, film=percent))

    def under(self, backing: str = "", substrate: str | None = None) -> "Matcher":
        """The same but for these. Only a film shows its backing."""
        km, own = self.trained.models.km, (self.over_black, self.substrate)
        over_black = backing == "black" if backing and self.is_film else own[0]
        key = over_black, own[1] if substrate is None else spelt_as(km.substrates, substrate)
        if key != own and key not in self._others:
            conditions = replace(self.conditions, over_black=key[0], substrate=key[1])
            self._others[key] = replace(self, conditions=conditions)
        return self._others.get(key, self)

    def for_target(self, target: Target | None) -> "Matcher":
        """With the target's own substrate, backing and steering, where it has them."""
        if target is None:
            return self
        backing = target.reading.backing if target.reading else ""
        return self.steered(target.steering).under(backing, target.substrate)

    def standard(self, target: Target) -> Standard:
        """As it would read in the mode of the library's samples."""
        standard = Standard.at(target, self.library.terms_for(target))
        if target.reading is None:
            return standard
        return in_library_mode(
            standard, target.reading.conditions, self.experience, self.conditions
        )

    def match(self, target: Target) -> Match:
        standard = self.standard(target)
        recipes = self.recipes(standard)
        blocked_by = () if _will_do(recipes[0]) else self._blocking(recipes[0])
        # Dyes are named over white; over black, most inks look alike.
        if standard.curve is None or self.over_black:
            return Match(recipes, blocked_by=blocked_by)
        cpann, curves = self.trained.models.cpann, standard.curve[None]
        votes, neuron = cpann.predict(curves)[0], int(cpann.neuron(curves)[0])
        return Match(recipes, votes, neuron, *self._name_dyes(standard, curves), blocked_by)

    def assess(self, standard: Standard, amounts: Floats) -> list[Recipe]:
        """What to expect of each row of amounts."""
        return self.assessor.with_odds(self._predicted(standard, amounts))

    def recipes(self, standard: Standard) -> list[Recipe]:
        """Best first, less those so far behind the best that nobody would weigh them."""
        space = self.solver.space
        prices = prices_for_cheapest(space, self.library.colorants, self.steering)
        most = self.steering.most_colorants
        found = search(standard, self.solver, most, *self._past_recipes(standard), prices)
        if not len(found := found[space.admits(found)]):
            raise UserError(
                f"Recipes must total {space.total:g}, "
                "which so few colorants cannot within their maxima"
                if space.total
                else "The required colorants take more than their fastness allows"
            )
        assessed = self._predicted(standard, found)
        clear = [each for each in assessed if not each.amounts[list(space.optional)].any()]
        if any(each.passes for each in clear):
            assessed = clear
        contenders = best_of_each_set(assessed, space.is_colour, prices)[:RECIPES_LISTED]
        contenders += sorted(assessed, key=penalty)[:_CONTENDERS]
        contenders = self.assessor.with_odds(list(dict.fromkeys(contenders)))
        best, *others = best_of_each_set(contenders, space.is_colour, prices)
        limit = 2 * max(best.differences[0], standard.tolerances[0])
        others = [each for each in others if each.colours and each.differences[0] <= limit]
        recipes = [best, *others]
        if self.buckets:
            unavailable = np.array([not each.available for each in self.library.colorants])
            using_up = UsingUp(self.solver, self.assess, self.opacity, recipes, unavailable)
            recipes = [*filter(None, [using_up.best(self.buckets)]), *recipes]
        return recipes[:RECIPES_LISTED]

    def allows(self, sets: Flags) -> Flags:
        """Whether the steering lets a recipe hold just these colours."""
        space, most = self.solver.space, self.steering.most_colorants
        usable = ~(sets & (space.most == 0)).any(axis=1) & sets[:, space.required].all(axis=1)
        return np.asarray(usable & space.mixes(sets) & (sets.sum(axis=1) <= most))

    def model(self, kind: ModelKind) -> ForwardModel:
        """That model, under these conditions."""
        return Adjusted(self.trained.models.forward(kind), self.strengths, self.conditions)

    def opacity(self, amounts: Floats) -> Floats:
        """A film's contrast ratio, in percent."""
        return self.experience.opacity.predict(amounts * self.strengths, self.conditions)

    def errors(self, kind: ModelKind) -> HeldOutErrors:
        return self.experience.errors(kind, self.over_black)

    def as_if_made_today(self, amounts: Floats, curves: Floats, then: Conditions) -> Floats:
        """Measured curves, moved by as much as the lots and the dyes have changed since."""
        km = self.theory
        change = perceptual(km.predict(amounts)) - perceptual(km.predict(amounts, then))
        return from_perceptual(perceptual(curves) + change) if change.any() else curves

    @cached_property
    def strengths(self) -> Floats:
        return np.array([colorant.strength for colorant in self.library.colorants])

    @cached_property
    def theory(self) -> ForwardModel:
        """KM under these conditions and with no corrections, which is smooth and quick."""
        return Adjusted(self.trained.models.km, self.strengths, self.conditions)

    @cached_property
    def solver(self) -> Solver:
        """Raises UserError if the steering leaves no recipe."""
        space = steered_space(self.experience, self.library.colorants, self.steering)
        terms: tuple[Term, ...] = (UsualWhite.of(space), *self.demands)
        return Solver(self.model(self.kind), self.theory, space, terms=terms)

    @property
    def demands(self) -> tuple[Term, ...]:
        """What the job asks for besides its colour."""
        opacity = self.steering.opacity
        return (Hiding(opacity, self.opacity),) if opacity else ()

    @cached_property
    def assessor(self) -> Assessor:
        prices = [np.nan if each.price is None else each.price for each in self.library.colorants]
        share = share_by_weight(self.library.settings.unit, self.measured_space.total)
        surprises = self.experience.surprises(self.kind, self.over_black)
        makings = Makings(self.trained.models.posterior, surprises, self.strengths, self.conditions)
        return Assessor(
            makings,
            self.experience.habits,
            np.array(prices) * (share or np.nan),
            UsualWhite.of(usual_practice(self.experience, self.measured_space)),
            self.model(self.kind),
            self.theory,
            self.opacity if self.is_film else None,
            self.steering.opacity,
        )

    def _predicted(self, standard: Standard, amounts: Floats) -> list[Recipe]:
        return self.assessor.predicted(standard, amounts, self.model(self.kind).predict(amounts))

    def _past_recipes(self, standard: Standard) -> tuple[Floats, Floats]:
        """That of the likest sample; and a mill's for such shades, each with other dyes."""
        habits, curve = self.experience.habits, standard.curve
        if curve is None:
            curve = habits.uses.curves[standard.delta_e(habits.uses.curves)[:, 0].argmin()]
        likeness, past = habits.likeness(curve[None])[0], habits.uses.amounts
        rows = habits.likeliest(likeness, _HABITS_TRIED * habits.is_history, self._allowed_uses)
        return past[likeness.argmax()], past[rows]

    @cached_property
    def _allowed_uses(self) -> Flags:
        return self.allows(self.experience.habits.uses.present)

    def _name_dyes(
        self, standard: Standard, curves: Floats
    ) -> tuple[tuple[DyeSet, ...], tuple[DyeSet, ...]]:
        """The likeliest sets and pairs. Their odds depend on neither the model nor the steering."""
        evidence = self.experience.set_finder.weigh(curves, self.conditions)
        odds, sets = evidence.probabilities(self.trained.naming.weights)[0], evidence.sets[0]
        order = np.argsort(-odds)
        order = order[sets[order].any(axis=1)]
        likeliest = order[: max(int(np.sum(odds[order] >= _LEAST_LISTED)), _ALWAYS_LISTED)]
        pairs = order[sets[order].sum(axis=1) == 2][:_PAIRS_LISTED]
        wanted = np.union1d(likeliest, pairs)
        wanted = wanted[self.allows(sets[wanted]) & self.solves_dye_sets]
        found = self.best_with(standard, sets[wanted], evidence.amounts[0, wanted])
        offered = {at: recipe for at, recipe in zip(wanted.tolist(), found, strict=True) if recipe}
        recipes = dict(zip(offered, self.assessor.with_odds([*offered.values()]), strict=True))

        def listed(places: Indices) -> tuple[DyeSet, ...]:
            return tuple(
                DyeSet(tuple(np.flatnonzero(sets[at]).tolist()), float(odds[at]), recipes.get(at))
                for at in places.tolist()
            )

        return listed(likeliest), listed(pairs)

    def best_with(self, standard: Standard, sets: Flags, start: Floats) -> list[Recipe | None]:
        """As predicted. None where a set's best recipe may not be offered."""
        if not len(sets):
            return []
        space = self.solver.space
        found = refine(standard, self.solver, space.varying(sets), start)
        solved, admitted = self._predicted(standard, found), space.admits(found)
        rows = np.arange(len(found)).reshape(-1, len(sets)).T.tolist()
        best = (min(own, key=lambda at: penalty(solved[at])) for own in rows)

        def is_shunned(recipe: Recipe) -> bool:
            return bool(recipe.usage and recipe.usage.is_shunned and not len(space.required))

        return [solved[at] if admitted[at] and not is_shunned(solved[at]) else None for at in best]

    def _blocking(self, nearest: Recipe) -> tuple[str, ...]:
        """Each limit is lifted in turn, and tried on the nearest recipe and the unsteered one."""
        standard, limits = nearest.standard, list(limits_of(self.library, self.steering))
        if not limits:
            return self._blocking_groups(standard)
        free = self.steered(Steering(max(self.steering.most_colorants, Steering.most_colorants)))
        if not _will_do(best := free.recipes(standard)[0]):
            return self._blocking_groups(standard)
        if len(limits) == 1:
            return (limits[0][0],)
        starts = np.array([nearest.amounts, best.amounts])

        def reaches(steering: Steering) -> bool:
            with suppress(UserError):  # such as for a banned dye that has no price
                lifted = self.steered(steering)
                sets = (starts > 0) & self.samples.is_colour
                allowed = lifted.allows(sets)
                found = lifted.best_with(standard, sets[allowed], starts[allowed])
                return any(each and _will_do(each) for each in found)
            return False

        return tuple(words for words, without in limits if reaches(without))

    def _blocking_groups(self, standard: Standard) -> tuple[str, ...]:
        """Groups belong to the colorants, so no steering lifts them."""
        if len({each.group for each in self.library.colorants} - {""}) < 2 or self.steering.group:
            return ()
        colorants = tuple(replace(each, group="") for each in self.library.colorants)
        mixed = replace(self, library=replace(self.library, colorants=colorants))
        return ("keeping to one group",) * _will_do(mixed.recipes(standard)[0])


def _will_do(recipe: Recipe) -> bool:
    return recipe.in_reach and not recipe.too_sheer
