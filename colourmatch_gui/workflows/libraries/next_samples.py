"""The samples that a library should be given next, and what they should gain."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Flags, Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.sheets.cells import folded
from colourmatch_gui.formats.tables.recipe_text import parse_recipe
from colourmatch_gui.library.records import Colorant, Steering
from colourmatch_gui.library.store import MOST_READ_WHOLE
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.models import sample_designs as designs
from colourmatch_gui.models.kubelka_munk.fitting import Posterior
from colourmatch_gui.training.planning import most_teaching
from colourmatch_gui.words import percent, plural
from colourmatch_gui.workflows.libraries.planning import (
    FOR_EACH_COLORANT,
    TINT,
    Plan,
    check_count,
    colorants_from,
)

USUAL_COUNT, _MOST = 12, 200
_ORDERS, _MOST_OWN, _CANDIDATES = 100, 60, 400


class Order(NamedTuple):
    standard: Standard
    amounts: Floats


def plan_next(matcher: Matcher, count: int | None = None, only_for: Sequence[str] = ()) -> Plan:
    """On the matcher's substrate, with the lots in use.

    `only_for` names colorants, one of which each sample must hold; a new one has its maximum too.
    """
    known = {folded(each.name): each for each in matcher.library.colorants}
    named = [known[folded(text)] for text in only_for if folded(text) in known]
    if unknown := [text for text in only_for if folded(text) not in known]:
        parts = [part for text in unknown for part in parse_recipe(text)]
        if again := [part.name for part in parts if folded(part.name) in known] + [
            it.name for it in named
        ]:
            raise UserError(f"The library has {again[0]}; plan for it by name, apart from new ones")
        return _for_new(matcher, colorants_from(parts, matcher.library.settings.unit, {}), count)
    wanted = np.array([not named or each in named for each in matcher.library.colorants])
    if not (wanted & _usable(matcher)).any():
        raise UserError("No colour that is available, and has samples, is left to plan for")
    return _by_the_posterior(matcher, wanted, count)


def _usable(matcher: Matcher) -> Flags:
    in_stock = np.array([each.available and each.maximum > 0 for each in matcher.library.colorants])
    return np.asarray(in_stock & matcher.samples.present.any(axis=0))


def _maxima(matcher: Matcher) -> Floats:
    return np.array([each.maximum for each in matcher.library.colorants], dtype=float)


def _plan(matcher: Matcher, amounts: Floats, outlook: str = "") -> Plan:
    backings = ("white", "black") * bool(matcher.samples.over_black.any())
    total = matcher.measured_space.total
    return Plan(matcher.library, amounts.round(9), total, backings, matcher.substrate, outlook)


def _for_new(matcher: Matcher, new: list[Colorant], count: int | None) -> Plan:
    """Nothing is known of them yet, so they go into mixtures as in a first plan."""
    count = (FOR_EACH_COLORANT + 2) * len(new) if count is None else count
    check_count(count, 2 * len(new), _MOST)
    colorants, space = (*matcher.library.colorants, *new), matcher.measured_space
    most, is_new = (
        np.array([it.maximum for it in colorants]),
        np.array([it in new for it in colorants]),
    )
    usable = np.append(_usable(matcher), is_new[-len(new) :])
    may_mix = designs.may_mix([each.group for each in colorants]) & usable
    alone = np.eye(len(colorants))[is_new]
    mixtures = designs.balanced_mixtures(may_mix, count - 2 * len(new), is_new)
    amounts = designs.rounded(np.vstack([alone, TINT * alone, mixtures]) * most, most)
    none = np.zeros(len(new))
    roles, usual = tuple(each.role for each in colorants), np.append(space.usual, none)
    least, limits = np.append(space.least, none), np.append(space.most, most[is_new])
    space = replace(space, roles=roles, least=least, most=limits, usual=usual)
    plan = _plan(matcher, space.with_usual_ground(amounts))
    return replace(plan, library=replace(matcher.library, colorants=colorants))


def _by_the_posterior(matcher: Matcher, wanted: Flags, count: int | None) -> Plan:
    space, most, rng = matcher.measured_space, _maxima(matcher), np.random.default_rng(0)
    samples, profile = matcher.samples, matcher.library.settings.profile
    if samples.untinted.any() and not space.total:  # masstones show no total, but tints have one
        space = replace(space, total=float(space.most.max()))
    # These come first, however little the linear view makes of them.
    needed = TINT * np.diag(most)[samples.untinted & wanted & _usable(matcher)]
    if matcher.substrate not in matcher.trained.models.km.substrates:
        needed = np.vstack([np.zeros(len(most)), needed])
    count = max(USUAL_COUNT, len(needed)) if count is None else count
    check_count(count, 1, _MOST)

    own, typical = _own_orders(matcher, wanted), _typical(matcher, wanted, _ORDERS, rng)
    typical = space.with_usual_ground(typical)
    orders = np.array([each.amounts for each in own] * (_ORDERS // max(len(own), 1)) + [*typical])
    offered = np.vstack([orders * space.is_colour, _typical(matcher, wanted, _CANDIDATES, rng)])
    offered = rng.permutation(np.unique(designs.rounded(offered, most), axis=0))[:_CANDIDATES]
    candidates = space.with_usual_ground(np.vstack([designs.rounded(needed, most), offered]))
    chosen, before, after = most_teaching(
        matcher.trained.models.posterior,
        samples,
        matcher.conditions,
        profile,
        orders * matcher.strengths,
        candidates * matcher.strengths,
        count,
        len(needed),
    )
    curves = matcher.model(matcher.kind).predict(typical)
    judged = own or [
        Order(Standard.at_curve(curve, profile), amounts)
        for curve, amounts in zip(curves, typical, strict=True)
    ]
    now, then = (percent(_passing(matcher, each, judged)) for each in (before, after))
    whose = f"the library’s {len(own)} {plural(len(own), 'shade')}" if own else "typical shades"
    change = f"from {now} to {then}" if (samples.colour_count > 1).any() else f"to about {then}"
    more = f"{len(chosen)} more {plural(len(chosen), 'sample')}"
    outlook = f"{more} should lift first-time passes {change}, for {whose}."
    if now == then:
        outlook = f"{more} would leave first-time passes at {now}, for {whose}."
    return replace(_plan(matcher, candidates[chosen], outlook), total=space.total)


def _own_orders(matcher: Matcher, wanted: Flags) -> list[Order]:
    """First recipes for the latest targets on this substrate that are in reach."""
    library = matcher.library
    plain = replace(library, settings=replace(library.settings, steering=Steering()))
    matcher = replace(matcher, library=plain)
    latest = library.targets[-MOST_READ_WHOLE:]
    targets = [it for it in latest if library.substrate_of(it) == matcher.substrate]
    recipes = (matcher.recipes(matcher.standard(each))[0] for each in targets[-_MOST_OWN:])
    return [
        Order(each.standard, each.amounts)
        for each in recipes
        if each.in_reach and (each.amounts[wanted & matcher.samples.is_colour]).any()
    ]


def _typical(matcher: Matcher, wanted: Flags, count: int, rng: np.random.Generator) -> Floats:
    """Amounts of colours: like the mill's own recipes, or else any three that may be mixed."""
    habits, usable, most = matcher.experience.habits, _usable(matcher), _maxima(matcher)
    past = habits.uses.present
    like = habits.recency * past[:, wanted].any(axis=1) * ~past[:, ~usable].any(axis=1)
    like *= habits.uses.colour_count > 1
    if habits.is_history and like.any():
        rows = rng.choice(len(like), count, p=like / like.sum())
        varied = np.exp(rng.normal(0, 0.3, (count, len(most))))
        return np.asarray(np.minimum(habits.uses.amounts[rows] * past[rows] * varied, most))
    may_mix = designs.may_mix([each.group for each in matcher.library.colorants]) & usable
    shares = (designs.balanced_mixtures(may_mix, count, wanted & usable) > 0) * rng.gamma(
        2, size=(count, len(most))
    )
    depths = designs.PALEST ** rng.random((count, 1))
    return np.asarray(shares / shares.sum(axis=1, keepdims=True) * depths * most)


def _passing(matcher: Matcher, posterior: Posterior, orders: list[Order]) -> float:
    amounts = np.array([each.amounts for each in orders])
    makings = replace(matcher.assessor.makings, posterior=posterior)
    made = makings.likely_curves(amounts, matcher.model(matcher.kind).predict(amounts))
    passes = [
        (standard.delta_e(curves) <= standard.tolerances)[:, : len(standard.lights)].all(axis=1)
        for (standard, _), curves in zip(orders, made, strict=True)
    ]
    return float(np.mean(passes))
