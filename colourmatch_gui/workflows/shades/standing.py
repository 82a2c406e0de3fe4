"""The one rule that names a job's recipe.

The approved version; else the correction of the latest trial; else the chosen recipe; else the best
prediction. What was measured is shown as it was measured.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from colourmatch_gui.errors import UserError
from colourmatch_gui.library.approval import approved_trial, in_play, proposal_stands
from colourmatch_gui.library.records import Library, Target, Trial
from colourmatch_gui.library.teaching import is_whole, trial_name
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.models.training_set import amounts_array
from colourmatch_gui.weighing.doses import FEWEST_STEPS
from colourmatch_gui.workflows.shades.offers import (
    APPROVED,
    CHOSEN,
    PROPOSED,
    Offer,
    Recommendation,
    offers_for,
)
from colourmatch_gui.workflows.shades.trials import (
    as_weighed,
    corrector_for,
    curve_of,
    in_todays_lots,
    terms_given,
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
        yield from offers_for(corrector, target)[1]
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
        curves = np.array([curve_of(trial)])
        corrector = Corrector(matcher, in_todays_lots(matcher, library, trial)[None], curves)
    return replace(corrector, proven=trial_name(target, trial))


def as_made(matcher: Matcher, library: Library, target: Target, trial: Trial, origin: str) -> Offer:
    """On the terms that the trial was judged on."""
    advisor = corrector_for(matcher, library, target, ending_with=trial) or matcher
    standard, curve = advisor.standard(target), curve_of(trial)
    if curve is None:
        raise UserError(f"Trial {trial.number} has no reading")
    if standard.curve is not None:
        standard = standard.at_curve(standard.curve, terms_given(library, target, trial))
    (recipe,) = matcher.assessor.assess(standard, as_weighed(library, trial)[None], curve[None])
    return Offer(recipe.without_odds(), advisor, origin, trial=trial)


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
