"""A measurement outranks a prediction: colours that a job has tried are predicted from that trial.

The library alone would offer a failed trial's recipe again, as a likely pass.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.library.records import Library, Target, Trial
from colourmatch_gui.library.teaching import trial_name
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.matching.matcher import DyeSet, Match, Matcher
from colourmatch_gui.workflows.shades.offers import Offer
from colourmatch_gui.workflows.shades.trials import as_weighed, corrector_for, why_unusable


@dataclass(frozen=True, eq=False)
class Hindsight:
    matcher: Matcher
    target: Target
    # The latest measured trial of each set of colours.
    tried: dict[tuple[int, ...], tuple[Trial, Corrector]] = field(default_factory=dict)

    @classmethod
    def of(cls, matcher: Matcher, library: Library, target: Target) -> "Hindsight":
        usable = (it for it in library.trials_of(target) if not why_unusable(matcher, library, it))
        latest = {_colours(matcher, as_weighed(library, each)): each for each in usable}
        tried = {
            colours: (trial, corrector)
            for colours, trial in latest.items()
            if (corrector := corrector_for(matcher, library, target, ending_with=trial))
        }
        return cls(matcher, target, tried)

    def on_offer(self, offer: Offer) -> Offer:
        amounts = offer.recipe.amounts
        if (found := self.tried.get(_colours(self.matcher, amounts))) is None:
            return offer
        trial, corrector = found
        if offer.proven == trial_name(self.target, trial):
            return offer
        (recipe,) = corrector.assess(corrector.standard(self.target), amounts[None])
        recipe = replace(recipe, leftovers=offer.recipe.leftovers)
        remark = f"Predicted from trial {trial.number}, which had the same colorants."
        return offer._replace(recipe=recipe, advisor=corrector, remark=remark)

    def on_found(self, offer: Offer) -> Offer:
        """Where a trial shows that the search's amounts would fail, those that it calls for."""
        revised = self.on_offer(offer)
        corrector, recipe = revised.advisor, revised.recipe
        if revised is offer or recipe.passes or recipe.leftovers:
            return revised
        assert isinstance(corrector, Corrector)
        better = corrector.adjusted(recipe.standard)
        return revised._replace(recipe=better) if better.passes else revised

    def on_dye_sets(self, match: Match) -> Match:
        def revised(sets: Iterable[DyeSet]) -> tuple[DyeSet, ...]:
            return tuple(
                replace(it, recipe=self.on_offer(Offer(it.recipe, self.matcher)).recipe)
                if it.recipe
                else it
                for it in sets
            )

        return replace(match, dye_sets=revised(match.dye_sets), pairs=revised(match.pairs))


def _colours(matcher: Matcher, amounts: Floats) -> tuple[int, ...]:
    return tuple(np.flatnonzero(amounts * matcher.samples.is_colour).tolist())
