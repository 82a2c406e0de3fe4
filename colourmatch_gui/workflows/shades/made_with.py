"""Which substrate and dye lots a result is for. Every output takes its words for them from here."""

from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.library.amounts import recipe_in_words
from colourmatch_gui.library.records import Steering, Trial
from colourmatch_gui.library.teaching import film_of
from colourmatch_gui.matching.advice import backing_of
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.workflows.shades.remaking import Remade
from colourmatch_gui.workflows.shades.trials import finished_amounts


class MadeWith(NamedTuple):
    substrate: str  # empty where the samples name none
    lots: dict[str, float]  # strengths by colorant, where the lot is not that of the samples
    backing: str  # white or black for a film, and otherwise empty
    film: float | None = None  # its weight in percent, unless that is the usual

    @property
    def lots_in_words(self) -> str:
        return ", ".join(f"{name} at {strength:.0%}" for name, strength in self.lots.items())

    @property
    def in_words(self) -> str:
        """Empty where the substrate and the lots are those of the samples."""
        substrate = self.substrate and f"On {self.substrate}."
        lots = self.lots_in_words and f"Dye lots: {self.lots_in_words}."
        film = f"At {self.film:g}% film weight." if self.film else ""
        return " ".join(filter(None, [substrate, film, lots]))


def made_with(matcher: Matcher, amounts: Floats | None = None) -> MadeWith:
    """Given a recipe's amounts, it names only the lots that the recipe holds."""
    library = matcher.library
    lots = {
        colorant.name: colorant.strength
        for at, colorant in enumerate(library.colorants)
        if colorant.lot and (amounts is None or amounts[at] > 0)
    }
    return MadeWith(matcher.substrate, lots, backing_of(matcher), _unusual(matcher.steering.film))


def made_as(matcher: Matcher, trial: Trial) -> MadeWith:
    """With the dye lots of its day."""
    lots = {
        each.name: trial.lots.get(each.id, 1.0)
        for each in matcher.library.colorants
        if each.id in trial.recipe.amounts and each.id in trial.lot_numbers
    }
    return MadeWith(trial.substrate, lots, backing_of(matcher), _unusual(film_of(trial)))


def other_lots_note(matcher: Matcher, trial: Trial, today: Remade) -> str:
    """Empty unless the lots now in use call for other amounts than the trial's."""
    library = matcher.library
    if not today.departure and np.allclose(
        today.amounts, finished_amounts(matcher, library, trial)
    ):
        return ""
    recipe = recipe_in_words(library, today.amounts)
    if today.departure:
        return (
            "The dye lots have changed since, and today’s cannot repeat it. "
            f"The nearest is {recipe}, which is predicted {today.departure.in_words}."
        )
    return f"The dye lots have changed since. With today’s, it takes {recipe}."


def other_film_note(matcher: Matcher, trial: Trial) -> str:
    """Empty unless the steering asks for another film weight than the trial had."""
    made, steered = film_of(trial), matcher.steering.film
    if made == steered or not matcher.is_film:
        return ""
    return f"This recipe is for a film weight of {made:g}%, not the {steered:g}% now steered for."


def _unusual(film: float) -> float | None:
    return None if film == Steering.film else film
