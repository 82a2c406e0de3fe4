"""The one rule that names a job's recipe.

The approved version; else the correction of the latest trial; else the chosen recipe; else the best
prediction. What was measured is shown as it was measured.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from colourmatch_gui.errors import UserError
from colourmatch_gui.library.amounts import recipe_in_words
from colourmatch_gui.library.approval import approved_trial, in_play, proposal_stands
from colourmatch_gui.library.records import Library, Status, Target, Trial
from colourmatch_gui.library.teaching import film_of, is_whole, trial_name
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.models.training_set import amounts_array
from colourmatch_gui.weighing.doses import FEWEST_STEPS
from colourmatch_gui.workflows.shades.book import same_shades
from colourmatch_gui.workflows.shades.offers import (
    APPROVED,
    CARRIED_OVER,
    CHOSEN,
    PROPOSED,
    Offer,
    Recommendation,
    offers_for,
)
from colourmatch_gui.workflows.shades.remaking import remade
from colourmatch_gui.workflows.shades.trials import (
    as_weighed,
    corrector_for,
    curve_of,
    made_today,
    terms_given,
    verdict_on,
    why_unusable,
)


def own_offers(matcher: Matcher, library: Library, target: Target) -> Iterator[Offer]:
    """What the job's own history gives, in the rule's order. `matcher` is that of the target."""
    approved = approved_trial(library, target)
    if approved and is_whole(library, approved):
        yield as_made(matcher, library, target, approved, APPROVED)
    corrector = corrector_for(matcher, library, target)
    usable = [it for it in library.trials_of(target) if not why_unusable(matcher, library, it)]
    # An approval leaves nothing to correct, until another trial is made.
    if corrector and usable[-1] in in_play(library, target):
        yield from _corrections(corrector, library, target, usable[-1])
    elif approved and is_whole(library, approved):
        corrector = from_approved(matcher, library, target, approved)
    if target.chosen is None:
        return
    amounts = amounts_array(library.colorants, [target.chosen.amounts])
    origin = PROPOSED if proposal_stands(library, target) else CHOSEN
    for trial in reversed(usable):
        # A sheet rounds what was chosen.
        if np.allclose(as_weighed(library, trial), amounts[0], rtol=0.5 / FEWEST_STEPS, atol=0):
            if trial is not approved:
                yield as_made(matcher, library, target, trial, origin)
            return
    advisor = corrector or matcher
    yield Offer(advisor.assess(advisor.standard(target), amounts)[0], advisor, origin)


def _corrections(
    corrector: Corrector, library: Library, target: Target, trial: Trial
) -> list[Offer]:
    """They lead even if none is needed or none will do, so each says when that is so."""
    offers = offers_for(corrector, target)[1]
    if passed_trial(library, target) is trial:
        remark = f"Trial {trial.number} passed, so it needs no correction."
        return [each._replace(remark=remark) for each in offers]
    if any(each.recipe.passes for each in offers):
        way_on = "Another correction in the list is."
    else:
        way_on = _fresh_start(corrector, target)
    warning = f"This correction of trial {trial.number} is not predicted to pass. {way_on}".strip()
    return [each if each.recipe.passes else each._replace(warning=warning) for each in offers]


def _fresh_start(corrector: Corrector, target: Target) -> str:
    """Whether other colorants would do, judged by the library and then with the trials too."""
    matcher = corrector.matcher
    if not (fresh := [each for each in matcher.match(target).recipes if each.passes]):
        return ""
    again = corrector.assess(corrector.standard(target), np.array([it.amounts for it in fresh]))
    if sure := [each for each in again if each.passes]:
        return f"Start afresh with {recipe_in_words(matcher.library, sure[0].amounts)}, which is."
    return "Fresh recipes that seem to pass do not allow for how the trials came out."


def passed_trial(library: Library, target: Target) -> Trial | None:
    """The latest measured trial, if it passed and has been neither approved nor rejected."""
    for trial in [each for each in in_play(library, target) if each.reading][-1:]:
        found = verdict_on(library, target, trial)
        if found and found.passed and trial.status in (Status.OPEN, Status.SUBMITTED):
            return trial
    return None


def carried_over(matcher: Matcher, library: Library, target: Target) -> Offer | None:
    """For a job with no trials, the colorants that were approved on another substrate.

    How that trial came out is left aside. On a real dyehouse's history, carrying a dip's miss to
    another cloth made the median miss 1.4 where it had been 1.0.
    """
    if library.history_of(target.id):
        return None
    for other in same_shades(library, target):
        trial = approved_trial(library, other)
        if not (trial and is_whole(library, trial)) or trial.substrate == matcher.substrate:
            continue
        start = as_weighed(library, trial)[None]
        colours, standard = (start > 0) & matcher.samples.is_colour, matcher.standard(target)
        if matcher.allows(colours)[0] and (best := matcher.best_with(standard, colours, start)[0]):
            on = trial.substrate or "another substrate"
            remark = f"The colorants of trial {trial.number}, which was approved on {on}."
            recipe = matcher.assess(standard, best.amounts[None])[0]
            return Offer(recipe, matcher, CARRIED_OVER, remark=remark)
    return None


def standing_offer(matcher: Matcher, library: Library, target: Target) -> Offer:
    matcher = matcher.for_target(target)
    return next(own_offers(matcher, library, target), None) or offers_for(matcher, target)[1][0]


def next_to_try(matcher: Matcher, library: Library, target: Target) -> Offer | None:
    """The job's recipe or, once it is approved, any that has been proposed in its place."""
    if approved_trial(library, target) is None:
        return standing_offer(matcher, library, target)
    if not proposal_stands(library, target):
        return None
    _, *others = own_offers(matcher.for_target(target), library, target)
    proposed = [each for each in others if each.origin == PROPOSED and not each.trial]
    return next(iter(proposed or others), None)


def from_approved(matcher: Matcher, library: Library, target: Target, trial: Trial) -> Corrector:
    """What predicts other recipes, allowing for how the approved one came out."""
    corrector = corrector_for(matcher, replace(library, trials=(trial,)), target)
    if corrector is None:  # it was approved by eye, so its prediction is all that is known
        corrector = Corrector(matcher, *made_today(matcher, library, [trial]))
    return replace(corrector, proven=trial_name(target, trial))


def as_made(matcher: Matcher, library: Library, target: Target, trial: Trial, origin: str) -> Offer:
    """On today's terms, as all that stands beside it is. Its remark gives any earlier ones."""
    advisor = corrector_for(matcher, library, target, ending_with=trial) or matcher
    standard, curve = advisor.standard(target), curve_of(trial)
    if curve is None:
        raise UserError(f"Trial {trial.number} has no reading")
    assessor = matcher.at_film(film_of(trial)).assessor
    (recipe,) = assessor.assess(standard, as_weighed(library, trial)[None], curve[None])
    remark = _earlier_terms(library, target, trial)
    today = remade(matcher, library, target, trial)
    return Offer(recipe.without_odds(), advisor, origin, trial=trial, remark=remark, today=today)


def _earlier_terms(library: Library, target: Target, trial: Trial) -> str:
    given, today = terms_given(library, target, trial), library.terms_for(target)
    if given == today or not (found := verdict_on(library, target, trial)):
        return ""
    limit, was = found.profile.tolerances[0], "approved" if trial.version else "judged"
    return (
        f"It was {was} on other terms, those of {given.name} ({found.profile.summary}), "
        f"at {found.delta_e[0]:.2f} with a tolerance of {limit:g}. "
        "The figures shown are on today’s terms."
    )


def standing_recipe(matcher: Matcher, library: Library, target: Target) -> Recommendation:
    return standing_offer(matcher, library, target).recommended_for(target).lightened


def for_another_process(
    matcher: Matcher, library: Library, targets: Sequence[Target]
) -> tuple[Matcher, Library, Sequence[Target]]:
    """Without the records that matching these targets never reads, which are slow to send."""
    histories = library.histories_of([each.id for each in targets])
    trials = tuple(trial for each in histories for trial in each if not trial.bulk)
    bare = replace(matcher.library, samples=(), targets=tuple(targets), trials=trials, bin=())
    return replace(matcher, library=bare), bare, targets
