"""The colours of a table of recipes."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.colorimetry.difference import delta_e
from colourmatch_gui.colorimetry.lab import to_lab
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.recipe_table import RecipeTable
from colourmatch_gui.matching import advice
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.spectra.bands import BANDS
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.workflows.importing.recipe_tables import amounts_in
from colourmatch_gui.workflows.shades.made_with import MadeWith, made_with
from colourmatch_gui.workflows.shades.offers import (
    Advisor,
    cautions_on_each,
    matcher_of,
    predicted_curve,
)

_BLOCK = 200  # recipes whose likely curves are held at once
_THREADS = 2  # about half of the work is in NumPy, which lets another thread run


class Prediction(NamedTuple):
    reading: Reading
    beyond_the_samples: str
    cautions: list[str]  # all of them, that one included
    made_with: MadeWith
    likely_worst: float | None = None  # nine makings in ten lie within this ΔE of it


def over_backing(matcher: Matcher, backing: str) -> Matcher:
    """Over white or black. With neither, the matcher keeps its own."""
    if backing == "black" and not advice.backing_of(matcher):
        name = matcher.library.settings.name
        raise UserError(f"{name} is not a library of films, so it has no black backing")
    return matcher.under(backing)


def matchers_for_rows(matcher: Matcher, table: RecipeTable) -> list[Matcher]:
    """Each over the backing, on the substrate and at the film weight that its row states."""
    count = len(table.names)
    rows = zip(
        table.backings, table.substrates or [""] * count, table.films or [None] * count, strict=True
    )
    return [
        over_backing(matcher.at_film(film), backing).under(substrate=on or None)
        for backing, on, film in rows
    ]


def predict(advisor: Advisor, name: str, amounts: Floats, backing: str = "") -> Prediction:
    """`backing` only labels the curve; the advisor says what it lies over."""
    return _predictions(advisor, [name], amounts[None], [backing])[0]


def _predictions(
    advisor: Advisor, names: Sequence[str], recipes: Floats, backings: Sequence[str]
) -> list[Prediction]:
    matcher = matcher_of(advisor)
    curves, cautions = predicted_curve(advisor, recipes), cautions_on_each(advisor, recipes)
    return [
        Prediction(
            Reading(names[at], BANDS, curves[at], backing=backings[at]),
            advice.beyond_the_samples(matcher, amounts),
            cautions[at],
            made_with(matcher, amounts),
        )
        for at, amounts in enumerate(recipes)
    ]


def predict_table(matcher: Matcher, table: RecipeTable, bounds: bool = True) -> list[Prediction]:
    """Without `bounds` it is quicker, and gives no `likely_worst`."""
    recipes, matchers = amounts_in(matcher, table), matchers_for_rows(matcher, table)
    alike = defaultdict(list)
    for at, own in enumerate(matchers):
        alike[own].append(at)

    def predicted(rows: list[int]) -> dict[int, Prediction]:
        own, amounts = matchers[rows[0]], recipes[rows]
        names, backings = ([each[at] for at in rows] for each in (table.names, table.backings))
        found = _predictions(own, names, amounts, backings)
        if bounds:
            worst = _likely_worst(own, amounts, np.array([it.reading.reflectance for it in found]))
            found = [it._replace(likely_worst=each) for it, each in zip(found, worst, strict=True)]
        return dict(zip(rows, found, strict=True))

    blocks = [
        rows[at : at + _BLOCK] for rows in alike.values() for at in range(0, len(rows), _BLOCK)
    ]
    with ThreadPoolExecutor(_THREADS) as pool:
        by_row = {at: it for block in pool.map(predicted, blocks) for at, it in block.items()}
    return [by_row[at] for at in range(len(recipes))]


def _likely_worst(matcher: Matcher, amounts: Floats, curves: Floats) -> list[float | None]:
    profile, assessor = matcher.library.settings.profile, matcher.assessor
    made = assessor.makings.likely_curves(amounts, curves)
    predicted, made = (to_lab(it, profile.main_light, profile.observer) for it in (curves, made))
    worst = np.quantile(delta_e(predicted[:, None], made, profile.formula), 0.9, axis=1).tolist()
    return [None if assessor.untested(a) else w for a, w in zip(amounts, worst, strict=True)]
