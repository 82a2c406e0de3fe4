"""Replacing a dye in every approved recipe that uses it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.errors import UserError
from colourmatch_gui.library.approval import approved_trial
from colourmatch_gui.library.lists import in_passing, with_ids
from colourmatch_gui.library.records import Library, Status, Target, Trial
from colourmatch_gui.matching.assessment import Recipe
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.matching.search import refine
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.workflows.libraries.changes import same_job
from colourmatch_gui.workflows.libraries.workspace import Outdated
from colourmatch_gui.workflows.shades.answers import choose
from colourmatch_gui.workflows.shades.offers import Offer
from colourmatch_gui.workflows.shades.standing import from_approved
from colourmatch_gui.workflows.shades.trials import (
    as_weighed,
    curve_of,
    in_todays_lots,
)


class Replacement(NamedTuple):
    target_id: str
    name: str
    old: Floats  # as approved
    new: Recipe | None  # against the approved dyeing; None if nothing comes within tolerance
    cost_change: float | None  # as a share of the old recipe's
    notes: list[str]


def approved_by_colorant(library: Library) -> dict[str, list[str]]:
    """By each colorant's id, the ids of the targets whose approved recipes hold it."""
    standing: dict[str, tuple[int, list[str]]] = {}
    for trial in chain.from_iterable(in_passing(library.trials)):
        if trial.status is Status.APPROVED and not trial.bulk:
            version = trial.version, list(trial.recipe.amounts)
            standing[trial.target_id] = max(version, standing.get(trial.target_id, version))
    users: dict[str, list[str]] = {}
    for target_id, (_, colorant_ids) in standing.items():
        for each in colorant_ids:
            users.setdefault(each, []).append(target_id)
    return users


def shades_using(library: Library, colorant_id: str) -> list[Target]:
    return with_ids(library.targets, approved_by_colorant(library).get(colorant_id, []))


def replacements(
    matcher: Matcher,
    library: Library,
    targets: Sequence[Target],
    found: Callable[[Replacement], object],
    colorant_id: str,
) -> None:
    """A job's limits hold, bar those on amounts. It may have as many colours as it had before."""
    for target in targets:
        trial = approved_trial(library, target)
        assert trial
        colours = np.count_nonzero(as_weighed(library, trial)[matcher.samples.is_colour])
        usual = library.steering_for(target)
        steering = replace(
            usual,
            most_colorants=max(usual.most_colorants, int(colours)),
            required=frozenset(),
            banned=usual.banned | {colorant_id},
            most_in_total=None,
            bounds=(),
            cheapest=False,
        )
        own = matcher.for_target(replace(target, steering=steering))
        found(_replacement(own, library, target, trial))


def accept(then: Library, chosen: Sequence[Replacement], library: Library) -> Library:
    """Each is kept as a proposal. The approved recipe stands until a trial of it is approved."""
    if not all(same_job(then, library, each.target_id) for each in chosen):
        raise Outdated
    for each in chosen:
        library = choose(library, each.target_id, each.new)
    return library


def _replacement(matcher: Matcher, library: Library, target: Target, trial: Trial) -> Replacement:
    old, curve = in_todays_lots(matcher, library, trial), curve_of(trial)
    assert curve is not None
    standard = Standard.at_curve(curve, library.terms_for(target))
    corrector = from_approved(matcher, library, target, trial)
    cannot = Replacement(target.id, target.name, as_weighed(library, trial), None, None, [])
    try:
        # The plain search finds the dyes, and the approved dyeing then sets their amounts.
        start = np.array([each.amounts for each in matcher.recipes(standard)])
        solved = refine(standard, corrector.solver, matcher.solver.space.varying(start > 0), start)
    except UserError as error:
        return cannot._replace(notes=[f"{error}."])
    best = corrector.ranked(standard, solved)[0]
    if not best.in_reach:
        miss = f"{best.miss or 'off shade'}, at ΔE {best.differences[0]:.1f}"
        return cannot._replace(notes=[f"The nearest recipe is {miss}."])
    offer, old_cost = Offer(best, corrector), matcher.assess(standard, old[None])[0].cost
    change = best.cost / old_cost - 1 if old_cost and best.cost is not None else None
    notes = [f"{offer.verdict.words}.", *offer.cautions, *offer.history[1:]]
    return cannot._replace(new=replace(best, likely_curves=None), cost_change=change, notes=notes)
