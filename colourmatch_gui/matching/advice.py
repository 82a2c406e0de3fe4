"""What to bear in mind about a match, in a colourist's words."""

from functools import partial
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from colourmatch_gui.arrays import Flags, Floats
from colourmatch_gui.colorimetry.profile import light_label
from colourmatch_gui.library.amounts import recipe_in_words
from colourmatch_gui.matching.assessment import Recipe
from colourmatch_gui.matching.limits import limits_of
from colourmatch_gui.matching.matcher import Match, Matcher
from colourmatch_gui.matching.rounding import tidy
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.models.forward import ModelKind
from colourmatch_gui.spectra.views import k_over_s
from colourmatch_gui.units import with_unit
from colourmatch_gui.words import plural

TAUGHT_BY_KM = "The CP-ANN learnt unmeasured pairs from KM’s predictions."
NO_TINT = "Never measured in a tint with white, so its strength is a guess"
PLAN_TINTS = "Plan samples, on the Library page, gives the tints to make."
# An amount within this share of the largest sample's is that amount, bar rounding.
_ROUNDING = 0.005
# How far past the heaviest sample, as a share, the colours may go together without a caution.
_OVERLOAD = 0.15
# Depth gained for each share of colorant added, below which more is waste.
_PLATEAU = 0.3
# The chance of passing that earns a green verdict.
_LIKELY = 2 / 3
# In tolerances. With no chance to go by, a recipe that is expected to miss by more is not praised.
_UNSURE = 2


class Verdict(NamedTuple):
    words: str
    tone: Literal["good", "text", "warning", "bad"]


def verdict(recipe: Recipe) -> Verdict:
    """What to expect of making it, which may be worse than its prediction."""
    if not recipe.in_reach:
        return Verdict(f"Off shade: {recipe.miss or 'just outside the tolerance'}", "bad")
    if lights := recipe.failing_lights:
        named = " and ".join(map(light_label, lights))
        return Verdict(f"On shade, but fails under {named}", "warning")
    if recipe.too_metameric:
        return Verdict("On shade, but over the metamerism limit", "warning")
    if over := recipe.over_limits:
        return Verdict(f"On shade, but over the limit on {' and '.join(over)}", "warning")
    if recipe.too_sheer:
        return Verdict(f"On shade, but under {recipe.least_opacity:g}% opacity", "warning")
    if recipe.chance is None and recipe.expected > _UNSURE * recipe.standard.tolerances[0]:
        return Verdict(f"Unsure: it may be ΔE {recipe.expected:.0f} off", "warning")
    if recipe.chance is None:
        return Verdict("Predicted within tolerance", "text")
    if recipe.chance >= _LIKELY:
        return Verdict("Likely to pass", "good")
    outlook = "May pass" if recipe.chance >= 1 - _LIKELY else "Will likely need correcting"
    # A figure inside the tolerance would seem to gainsay a chance that another light holds down.
    if recipe.chance < 1 - _LIKELY and recipe.expected <= recipe.standard.tolerances[0]:
        return Verdict("May well fail under another light", "warning")
    return Verdict(f"{outlook}: expect ΔE {recipe.expected:.1f}", "warning")


def usage_in_words(matcher: Matcher, recipe: Recipe) -> str:
    """Empty unless the library is a mill's history."""
    if (usage := recipe.usage) is None or recipe.colours < 2:
        return ""
    if usage.is_new:
        together, names = matcher.experience.habits.together, matcher.library.colorant_names
        colours = np.flatnonzero((recipe.amounts > 0) & matcher.samples.is_colour).tolist()
        one, other = min(combinations(colours, 2), key=lambda pair: together[pair])
        return f"New combination: {names[one]} and {names[other]} have never been mixed."
    if not usage.shades:
        return "A new set, though every two of these have been mixed."
    shades = f"{usage.shades:,} {plural(usage.shades, 'shade')}"
    return f"Used together for {shades}, {usage.at_this_depth:,} at about this depth."


def mode_note(matcher: Matcher, standard: Standard) -> str:
    """For a standard that was read with the specular otherwise than the library's samples."""
    if not standard.gloss_doubt:
        return ""
    mode = matcher.experience.mode.specular
    if not mode:
        return (
            "The standard was read SCE, and the library does not say how it was read. About "
            f"{100 * standard.gloss:.1f}% of gloss was added, which its colorants explain best."
        )
    verb = "added to" if mode == "SCI" else "taken off"
    return (
        f"The standard was brought to {mode}, as the library was read: about "
        f"{100 * abs(standard.gloss):.1f}% of gloss was {verb} it. Read it in {mode} to be sure."
    )


def substrate_note(matcher: Matcher) -> str:
    name, known = str(matcher.conditions.substrate), matcher.trained.models.km.substrates
    if name in known:
        return ""
    subject = f"{name} is a new substrate" if name else "No substrate is named"
    return f"{subject}, so this is for an average one."


def unavailable_note(matcher: Matcher, amounts: Floats) -> str:
    held = zip(matcher.library.colorants, amounts, strict=True)
    names = [each.name for each, amount in held if amount > 0 and not each.available]
    return f"{' and '.join(names)} {'are' if names[1:] else 'is'} not available." if names else ""


def out_of_reach(matcher: Matcher, match: Match) -> str:
    """Empty for a target in reach."""
    nearest = match.recipes[0]
    if match.in_reach and not nearest.too_sheer:
        return ""
    steered = any(limits_of(matcher.library, matcher.steering))
    miss = f"is {nearest.miss or 'just outside the tolerance'}"
    if match.in_reach:
        miss = f"has an opacity of {nearest.opacity:.1f}%"
    lifted = f" It is in reach without {', or without '.join(match.blocked_by)}."
    return (
        f"Out of reach{' within your limits' * steered}: the nearest recipe {miss}."
        f"{lifted * bool(match.blocked_by)}"
    )


def leftover_note(matcher: Matcher, recipe: Recipe) -> str:
    """Empty unless there were leftovers to use."""
    if not recipe.leftovers:
        return "This recipe can take none of the leftovers." * bool(matcher.buckets)
    used = " and ".join(f"{each.share:.0%} of it is {each.name}" for each in recipe.leftovers)
    fresh = recipe_in_words(matcher.library, recipe.fresh)
    return f"For the batch, {used}." + f" Fresh: {fresh}." * bool(recipe.fresh.any())


def beyond_the_samples(matcher: Matcher, amounts: Floats) -> str:
    """Why no sample supports the prediction for these amounts; empty if they lie among them."""
    space, unit = matcher.measured_space, matcher.library.settings.unit
    if space.total and amounts.any() and abs(amounts.sum() / space.total - 1) > _ROUNDING:
        total, usual = (with_unit(each, unit) for each in (amounts.sum(), space.total))
        return f"Comes to {total}, but the samples come to {usual}"
    if beyond := _past_their_samples(matcher, amounts):
        names = " and ".join(matcher.library.colorants[at].name for at in beyond)
        return f"More {names} than in any sample"
    if matcher.experience.overload(amounts) > _OVERLOAD:
        return "Together, the colorants are heavier than in any measured sample"
    return ""


def _past_their_samples(matcher: Matcher, amounts: Floats) -> list[int]:
    space = matcher.measured_space
    return list(np.flatnonzero(space.is_colour & (amounts > (1 + _ROUNDING) * space.most)))


def recipe_cautions(matcher: Matcher, recipes: Floats) -> list[list[str]]:
    """For each row of amounts."""
    return list(map(partial(_cautions, matcher), recipes, _on_plateau(matcher, recipes)))


def _cautions(matcher: Matcher, amounts: Floats, on_plateau: Flags) -> list[str]:
    colorants, unit = matcher.library.colorants, matcher.library.settings.unit
    space, cautions = matcher.measured_space, []
    if beyond := beyond_the_samples(matcher, amounts):
        ends = (
            f" {colorants[at].name} was measured up to {with_unit(space.most[at], unit)}."
            for at in _past_their_samples(matcher, amounts)
        )
        cautions.append(f"{beyond}.{''.join(ends)}")
    if len(untinted := np.flatnonzero(matcher.experience.untinted & (amounts > 0))):
        names = ", ".join(colorants[at].name for at in untinted.tolist())
        cautions.append(f"{NO_TINT}: {names}. {PLAN_TINTS}")
    spent = [colorants[at].name for at in np.flatnonzero(on_plateau).tolist()]
    # With no base to give way to it, a colorant alone is the whole recipe at any amount.
    if spent and not (space.total and space.filler is None):
        state = "are on their plateaus" if len(spent) > 1 else "is on its plateau"
        cautions.append(f"{' and '.join(spent)} {state}, where more adds little depth.")
    return cautions


def why_no_chance(matcher: Matcher, recipe: Recipe) -> str:
    why = matcher.assessor.why_no_chance(recipe.standard, recipe.amounts)
    return f"The chance of passing is unknown: {why}."


def _on_plateau(matcher: Matcher, recipes: Floats) -> Flags:
    """Whether a tenth less of each colour, on its own, would be nearly as deep at its peak."""
    space = matcher.measured_space
    held = (recipes > 0) & space.is_colour
    alone = np.eye(held.shape[1])[np.nonzero(held)[1]] * recipes[held][:, None]
    ladder = space.with_usual_ground(np.multiply.outer([0, 1 / 1.1, 1], alone))
    undyed, *dyed = k_over_s(matcher.theory.predict(ladder))
    depths = np.maximum(np.array(dyed) - undyed, 1e-9)
    weaker, stronger = depths[:, np.arange(len(alone)), depths[1].argmax(axis=1)]
    held[np.nonzero(held)] = np.log(stronger / weaker) / np.log(1.1) < _PLATEAU
    return held


def check_mixtures(matcher: Matcher, recipe: Recipe) -> list[str]:
    """Prints that would show how these colorants mix: the recipe, a paler one, its pairs."""
    space = matcher.measured_space
    colours = np.flatnonzero((recipe.amounts > 0) & space.is_colour)
    shares = [np.ones(len(space.roles)), np.where(space.is_colour, 0.25, 1)]
    for pair in list(combinations(colours, 2))[:3] if len(colours) > 2 else ():
        shares.append(np.isin(np.arange(len(space.roles)), pair) | ~space.is_colour)
    mixtures = tidy(recipe.amounts * np.array(shares), space)
    return [recipe_in_words(matcher.library, amounts) for amounts in mixtures]


def dye_notes(matcher: Matcher, match: Match) -> list[str]:
    """Each follows from the odds on show, so that none can contradict them."""
    if not match.dye_sets:
        return []
    names, notes, (first, *others) = matcher.library.colorant_names, [], match.dye_sets
    if match.other_dyes > 0.5:
        notes.append("This curve was probably made with other colorants.")
    elif others and others[0].probability > first.probability / 4:
        one, other = set(first.colorants), set(others[0].colorants)
        if len(one - other) == len(other - one) == 1:
            pair = f"{names[min(one - other)]} and {names[min(other - one)]}"
            notes.append(f"{pair} cannot be told apart in this shade.")
    if not len(matcher.trained.naming.rows):
        notes.append("Too few measured mixtures to check these odds.")
    if matcher.trained.models.predicted_pairs:
        notes.append(TAUGHT_BY_KM)
    return notes


def backing_of(matcher: Matcher) -> str:
    """What its predictions lie over; empty unless they are of films."""
    if not matcher.is_film:
        return ""
    return "black" if matcher.over_black else "white"


def model_note(matcher: Matcher) -> str:
    if matcher.kind is not ModelKind.KM and not matcher.experience.habits.has_mixtures:
        return "With no measured mixtures, the network has nothing to learn about mixing."
    return ""
