"""What comes of making a trial's recipe again, where the batch cannot hold all that it needs.

With f the model on the perceptual scale, y the trial's curve, w the amounts that would repeat it
and x those that can be weighed, the batch is predicted as y + f(x) − f(w).
"""

from typing import NamedTuple

from colourmatch_gui.arrays import Floats
from colourmatch_gui.library.records import Library, Target, Trial
from colourmatch_gui.library.teaching import film_of
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.workflows.quality.comparison import Comparison, compare, shade_of
from colourmatch_gui.workflows.shades.trials import curve_of, equivalent, moved, terms_given

# Of the tolerance. A smaller change is lost among those of weighing and measuring.
_UNSEEN = 0.1


class Departure(NamedTuple):
    curve: Floats  # as predicted
    from_trial: Comparison
    from_standard: Comparison
    fails: bool  # where the trial passed, or else by more than a tolerance from the trial

    @property
    def in_words(self) -> str:
        looks = self.from_trial.words and f" ({self.from_trial.words})"
        return (
            f"ΔE {self.from_trial.delta_e[0]:.2f} from it{looks}, "
            f"and {self.from_standard.delta_e[0]:.2f} from the standard"
        )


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
    predicted = moved(matcher, curve, equivalent(matcher, library, trial, factor), amounts)
    was, now = Reading("", BANDS, curve), Reading("", BANDS, predicted)
    apart = compare(was, now, terms)
    if all(it <= _UNSEEN * most for it, most in zip(apart.delta_e, terms.tolerances, strict=True)):
        return None
    before, after = (compare(shade_of(target), each, terms) for each in (was, now))
    return Departure(predicted, apart, after, not (after if before.passed else apart).passed)
