"""Making a trial's recipe again, with lots that may be weaker or of another hue.

With f the model on the perceptual scale, y the trial's curve, w the amounts that have its strength
and x those that are weighed, the batch is predicted as y + f(x, today's lots) − f(w, its own lots).
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.colorimetry.profile import light_label
from colourmatch_gui.library.records import Library, Steering, Target, Trial
from colourmatch_gui.library.teaching import film_of
from colourmatch_gui.matching.correction import Corrector
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.matching.standard import Standard
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.workflows.quality.comparison import Comparison, compare, shade_of
from colourmatch_gui.workflows.shades.trials import (
    curve_of,
    equivalent,
    in_todays_lots,
    lots_of,
    moved,
    terms_given,
)

# Of the tolerance. A smaller change is lost among those of weighing and measuring.
_UNSEEN = 0.1


class Departure(NamedTuple):
    curve: Floats  # as predicted
    from_trial: Comparison
    from_standard: Comparison
    fails: bool  # where the trial passed, or else by more than a tolerance from the trial

    @property
    def worst(self) -> float:
        return max(self.from_trial.delta_e)

    @property
    def in_words(self) -> str:
        """Under the light where it moves most."""
        at = int(np.argmax(self.from_trial.delta_e))
        looks = self.from_trial.words and f" ({self.from_trial.words})"
        if at:
            looks = f" under {light_label(self.from_trial.profile.lights[at])}"
        standard = self.from_standard.delta_e[min(at, len(self.from_standard.delta_e) - 1)]
        return f"ΔE {self.worst:.2f} from it{looks}, and {standard:.2f} from the standard"


def _in_todays_hues(matcher: Matcher, library: Library, trial: Trial, curve: Floats) -> Floats:
    then = replace(matcher.conditions, lots=lots_of(library, trial))
    return matcher.as_if_made_today(equivalent(matcher, library, trial), curve, then)


def to_repeat(matcher: Matcher, library: Library, target: Target, trial: Trial) -> Floats:
    """The amounts of today's lots that come nearest to the trial, with its own colorants."""
    amounts, curve = in_todays_lots(matcher, library, trial), curve_of(trial)
    # The job's limits are for new recipes.
    free = matcher.steered(Steering(film=film_of(trial)))
    if curve is None or np.allclose(_in_todays_hues(free, library, trial, curve), curve):
        return amounts
    if not (unchanged := departure(free, library, target, trial, amounts)):
        return amounts
    standard = Standard.at_curve(curve, terms_given(library, target, trial))
    shaded = Corrector(free, amounts[None], unchanged.curve[None]).adjusted(standard).amounts
    left = departure(free, library, target, trial, shaded)
    return amounts if left and left.worst > unchanged.worst else shaded


def departure(
    matcher: Matcher,
    library: Library,
    target: Target,
    trial: Trial,
    amounts: Floats,
    factor: float = 1,
) -> Departure | None:
    """None if these amounts of today's lots repeat the trial, with its colours times `factor`."""
    if (curve := curve_of(trial)) is None:
        return None
    matcher, terms = matcher.at_film(film_of(trial)), terms_given(library, target, trial)
    wanted = equivalent(matcher, library, trial, factor)
    predicted = moved(matcher, _in_todays_hues(matcher, library, trial, curve), wanted, amounts)
    was, now = Reading("", BANDS, curve), Reading("", BANDS, predicted)
    apart = compare(was, now, terms)
    if all(it <= _UNSEEN * most for it, most in zip(apart.delta_e, terms.tolerances, strict=True)):
        return None
    before, after = (compare(shade_of(target), each, terms) for each in (was, now))
    return Departure(predicted, apart, after, not (after if before.passed else apart).passed)


class Remade(NamedTuple):
    amounts: Floats  # of today's lots
    departure: Departure | None  # if even those do not repeat the trial


def remade(matcher: Matcher, library: Library, target: Target, trial: Trial) -> Remade:
    amounts = to_repeat(matcher, library, target, trial)
    return Remade(amounts, departure(matcher, library, target, trial, amounts))
