"""What `match` and `correct` say of each target, as JSON or as tables."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO
from typing import Any, NamedTuple

from colourmatch_gui.cli.output import json_of, print_json, print_table, say
from colourmatch_gui.cli.weighing import json_of_sheet, print_doses
from colourmatch_gui.colorimetry.profile import light_key, light_label
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.amounts import named_amounts, recipe_in_words
from colourmatch_gui.library.bench import Bench
from colourmatch_gui.library.records import Steering, Target
from colourmatch_gui.matching.assessment import Recipe
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.matching.matcher import RECIPES_LISTED, DyeSet, Match, Matcher
from colourmatch_gui.words import percent
from colourmatch_gui.workflows.shades.answers import all_offers
from colourmatch_gui.workflows.shades.exports import heading_for, write_recipes
from colourmatch_gui.workflows.shades.made_with import made_with
from colourmatch_gui.workflows.shades.offers import (
    APPROVED,
    Advisor,
    Recommendation,
    matcher_of,
    offers_for,
)
from colourmatch_gui.workflows.shades.sheets import Sheet, top_up

_LEAST_SHOWN = 0.005  # a list of dyes that are all at 0% says nothing
_ROWS_SHOWN = 3


class Outcome(NamedTuple):
    """All that is said of one target."""

    matcher: Matcher  # under the target's own conditions
    match: Match
    best: Recommendation
    more: dict[str, Any]  # further keys of its JSON
    additions: Sheet | None = None
    smallest: Sheet | None = None  # of the additions that pass


def outcome_of(
    advisor: Advisor,
    target: Target,
    bench: Bench | None = None,
    own: bool = False,
    vessel: float | None = None,
) -> Outcome:
    """With a bench, a corrector's holds the additions to its last trial, or why there are none.

    For one of the library's `own` targets, the job's recipe comes first.
    """
    matcher = matcher_of(advisor)
    match, offers = (
        all_offers(matcher, matcher.library, target) if own else offers_for(advisor, target)
    )
    offer, best = offers[0], offers[0].recommended_for(target)
    match = replace(match, recipes=[each.recipe for each in offers[:RECIPES_LISTED]])
    names = matcher.library.colorant_names
    changes = {names[at]: change for at, change in offer.changes.items()}
    more: dict[str, Any] = {"changes": changes} if changes else {}
    if offer.why_no_chance:
        return Outcome(matcher, match, best, more | {"check_mixtures": offer.check_mixtures})
    if not (bench and isinstance(advisor, Corrector)):
        return Outcome(matcher, match, best, more)
    try:
        plan = top_up(advisor, target, offer.recipe)
        sheet = plan.sheet(bench.batch or plan.kind.usual, bench, vessel)
    except UserError as why_not:
        best = best._replace(notes=[*best.notes, f"{why_not}."])
        return Outcome(matcher, match, best, more | {"additions": None})
    best = best._replace(notes=list(dict.fromkeys([*best.notes, *sheet.weighing.cautions])))
    additions = json_of_sheet(matcher.library, sheet, "delta_e")
    try:
        smallest = plan.smallest(bench.batch or plan.kind.usual, bench, vessel)
    except UserError:
        smallest = None
    more |= {
        "additions": additions,
        "smallest_additions": smallest and json_of_sheet(matcher.library, smallest, "delta_e"),
    }
    return Outcome(matcher, match, best, more, sheet, smallest)


class Report(NamedTuple):
    """An outcome as it is printed, which is light enough to come from another process."""

    best: Recommendation
    shown: dict[str, Any] | str  # its JSON or its text

    @classmethod
    def of(cls, outcome: Outcome, usual: Matcher, as_json: bool) -> "Report":
        if as_json:
            return cls(outcome.best.lightened, _match(outcome))
        with redirect_stdout(StringIO()) as text:
            _print_match(outcome, usual)
        return cls(outcome.best.lightened, text.getvalue())


def show_matches(given: Namespace, matcher: Matcher, reports: Sequence[Report]) -> None:
    library = matcher.library
    if given.out:
        write_recipes(given.out, library, [each.best for each in reports])
    if given.json:
        print_json([each.shown for each in reports])
        return
    terms = f"{matcher.kind.label}, {library.settings.profile.summary}"
    say(f"{library.settings.name}: {terms}. {heading_for(matcher)}".strip())
    print(*(each.shown for each in reports), sep="", end="")


def _match(outcome: Outcome) -> dict[str, Any]:
    matcher, match = outcome.matcher, outcome.match
    names = matcher.library.colorant_names
    approved = outcome.best.origin == APPROVED
    votes = None if match.votes is None else dict(zip(names, match.votes.tolist(), strict=True))
    return {
        "name": outcome.best.name,
        "in_reach": match.in_reach or approved,
        "status": outcome.best.origin.lower() or "predicted",
        "model": matcher.kind,
        "simulated": matcher.library.settings.simulated,
        **json_of(outcome.best.made_with if approved else made_with(matcher)),
        "cpann": votes,
        "dye_sets": [_dye_set(matcher, each) for each in match.dye_sets],
        "pairs": [_dye_set(matcher, each) for each in match.pairs],
        "recipes": [
            json_of_recipe(matcher, it, approved and not at) for at, it in enumerate(match.recipes)
        ],
        "notes": outcome.best.notes,
        **outcome.more,
    }


def _dye_set(matcher: Matcher, dyes: DyeSet) -> dict[str, Any]:
    return {
        "colorants": [matcher.library.colorants[at].name for at in dyes.colorants],
        "probability": dyes.probability,
        "recipe": dyes.recipe and json_of_recipe(matcher, dyes.recipe),
    }


def json_of_recipe(matcher: Matcher, recipe: Recipe, approved: bool = False) -> dict[str, Any]:
    return {
        "amounts": named_amounts(matcher.library, recipe.amounts),
        "approved": approved,
        "delta_e": {light_key(light): each for light, each in recipe.delta_e.items()},
        "pass_probability": recipe.chance,
        "delta_e_90": recipe.likely_worst,
        "metamerism": recipe.metamerism,
        "curve_fit": recipe.curve_fit,
        "cost": recipe.cost,
        "opacity": recipe.opacity,
        "leftover": recipe.leftover,
        "leftovers": [{"name": each.name, "share": each.share} for each in recipe.leftovers],
        "lab": recipe.labs[0].tolist(),
        "delta_lch": [recipe.shift.lightness, recipe.shift.chroma, recipe.shift.hue],
        "strength": recipe.strength,
        "expected_delta_e": recipe.expected,
        "shades_used_for": recipe.usage and recipe.usage.shades,
        "new_combination": recipe.usage and recipe.usage.is_new,
    }


def _print_match(outcome: Outcome, usual: Matcher) -> None:
    matcher, match = outcome.matcher, outcome.match
    names, recipes = matcher.library.colorant_names, match.recipes[:_ROWS_SHOWN]
    shown = list(dict.fromkeys(light for each in recipes for light in each.delta_e))

    def listed(sets: Sequence[DyeSet]) -> str:
        return ", ".join(
            f"{' + '.join(names[at] for at in each.colorants)} {each.probability:.0%}"
            for each in sets[:_ROWS_SHOWN]
        )

    on = f", on {matcher.substrate}" * (matcher.substrate not in ("", usual.substrate))
    film = outcome.best.made_with.film or Steering.film
    if {film, matcher.steering.film} != {usual.steering.film}:
        on += f", at {film:g}% film weight"
    first = outcome.best.origin and f": the first recipe is {outcome.best.origin.lower()}"
    say(f"\n{outcome.best.name}{on}{first}")
    if match.dye_sets and match.dye_sets[0].probability >= _LEAST_SHOWN:
        say(f"  Dyes: {listed(match.dye_sets)}; other dyes {match.other_dyes:.0%}")
    if match.pairs and match.pairs[0].probability >= _LEAST_SHOWN:
        say(f"  Pairs: {listed(match.pairs)}")
    rows = [
        [
            recipe_in_words(matcher.library, recipe.amounts),
            *map(recipe.delta_e.get, shown),
            percent(recipe.chance),
            *([f"{recipe.opacity:.0f}%"] if matcher.is_film else []),
            *[recipe.cost] * matcher.steering.cheapest,
            *([recipe.usage.in_brief] if recipe.usage else []),
        ]
        for recipe in recipes
    ]
    lights = map(light_label, shown)
    more = ["Opacity"] * matcher.is_film + ["Cost"] * matcher.steering.cheapest
    print_table(["Recipe", *lights, "Pass", *more, *["Used"] * bool(recipes[0].usage)], rows, "  ")
    if changes := outcome.more.get("changes"):
        say(f"  Changes: {', '.join(f'{name} {each:+z.0f}%' for name, each in changes.items())}")
    if outcome.additions:
        weighing = outcome.additions.weighing
        say(f"  Additions. {weighing.batch}")
        print_doses(weighing, weighing.notes, "    ")
    if smallest := outcome.smallest:
        say(f"  Or the smallest additions that pass, at ΔE {smallest.predicted.delta_e[0]:.2f}:")
        print_doses(smallest.weighing, (), "    ")
    for note in outcome.best.notes:
        say(f"  {note}")
    if checks := outcome.more.get("check_mixtures"):
        say("  Check mixtures to make and add to the library:", *(f"    {it}" for it in checks))
