"""Recipes and predicted curves as files, for the window and the command line alike."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from colourmatch_gui.colorimetry.profile import light_label
from colourmatch_gui.formats.write import (
    SPECTRA_SUFFIXES,
    TABLE_SUFFIXES,
    checked_suffix,
    spectra_table,
    write_spectra,
    write_table,
)
from colourmatch_gui.library.records import Library, Target
from colourmatch_gui.library.teaching import film_of, trial_name
from colourmatch_gui.matching.assessment import Recipe
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.workflows.shades.made_with import MadeWith, made_with
from colourmatch_gui.workflows.shades.offers import Offer, Recommendation, matcher_of
from colourmatch_gui.workflows.shades.predictions import Prediction, predict

SIMULATED = "Simulated data: the library's samples were computed, not measured"


class ExportTable(NamedTuple):
    header: list[str]
    rows: list[list[Any]]


def note_for(library: Library) -> str:
    return SIMULATED if library.settings.simulated else ""


def heading_for(matcher: Matcher) -> str:
    """What holds for all of a matcher's results: the substrate, the lots, simulated samples."""
    return f"{made_with(matcher).in_words} {note_for(matcher.library)}".strip()


def write_recipes(path: Path, library: Library, recipes: Sequence[Recommendation]) -> None:
    """A row for each recipe and a column for each colorant, which reads back as recipes."""
    settings = library.settings
    titles = list(dict.fromkeys(title for each in recipes for title in _differences(each.recipe)))
    header = [
        "name",
        *(f"{colorant.name} ({settings.unit})" for colorant in library.colorants),
        *("status", "result"),
        *titles,
        *("metamerism", "chance of passing", "cost", "notes"),
    ]

    def rounded(value: float | None, digits: int = 2) -> float | None:
        return None if value is None else round(value, digits)

    rows = [
        [
            name,
            *recipe.amounts.tolist(),
            origin.lower() or "predicted",
            outcome,
            *(rounded(_differences(recipe).get(title)) for title in titles),
            *(rounded(recipe.metamerism), rounded(recipe.chance), rounded(recipe.cost, 4)),
            " ".join([recipe.miss and f"{recipe.miss.capitalize()}.", *notes]).strip(),
        ]
        for name, recipe, notes, _, origin, outcome, _ in recipes
    ]
    conditions = [each.made_with for each in recipes]
    backings = {"backing": [each.backing for each in conditions]}
    opacities = (each.recipe.opacity for each in recipes)
    backings["opacity"] = ["" if each is None else f"{each:.1f}" for each in opacities]
    table = _with_columns(ExportTable(header, rows), _columns_of(conditions) | backings)
    write_table(path, *table, note_for(library))


def _differences(recipe: Recipe) -> dict[str, float]:
    """By the titles of their columns, since each customer may have another formula."""
    formula = recipe.standard.profile.formula.label
    return {f"ΔE {formula} {light_label(light)}": it for light, it in recipe.delta_e.items()}


def write_predictions(
    path: Path, matcher: Matcher, predictions: Sequence[Prediction], beside: Sequence[Reading] = ()
) -> None:
    """The predicted curves, after any measured ones, with their cautions, substrate and lots."""
    readings, note = [*beside, *(each.reading for each in predictions)], heading_for(matcher)
    if beside or checked_suffix(path, SPECTRA_SUFFIXES) not in TABLE_SUFFIXES:
        # Only a table of predictions alone has columns for them; elsewhere they head the file.
        cautions = (
            f"{it.reading.name}: {' '.join(it.cautions)}" for it in predictions if it.cautions
        )
        write_spectra(path, readings, " ".join([note, *cautions]).strip())
        return
    columns = _columns_of([each.made_with for each in predictions])
    columns["notes"] = [" ".join(each.cautions) for each in predictions]
    note = note_for(matcher.library)
    write_table(path, *_with_columns(ExportTable(*spectra_table(readings, note)), columns), note)


def write_offer(path: Path, target: Target, offer: Offer) -> None:
    """The target's curve, if it has one, and the curve predicted for the offer as its batch."""
    advisor = offer.advisor
    if offer.trial:
        advisor = matcher_of(advisor).at_film(film_of(offer.trial))
    found = predict(advisor, f"{target.name}, predicted", offer.recipe.amounts)
    if (trial := offer.trial) and trial.reading:
        measured = trial.reading._replace(name=trial_name(target, trial))
        found = found._replace(reading=measured, cautions=offer.cautions)
    standard = []
    if target.reading:
        standard = [target.reading._replace(name=target.name, standard="")]
        found = found._replace(reading=found.reading._replace(standard=target.name))
    write_predictions(path, matcher_of(advisor), [found], standard)


def _columns_of(conditions: Sequence[MadeWith]) -> dict[str, list[str]]:
    return {
        "substrate": [each.substrate for each in conditions],
        "film": [f"{each.film:g}" if each.film else "" for each in conditions],
        "dye lots": [each.lots_in_words for each in conditions],
    }


def _with_columns(table: ExportTable, columns: dict[str, list[str]]) -> ExportTable:
    """Adds those that have anything in them."""
    kept = {title: cells for title, cells in columns.items() if any(cells)}
    rows = [[*row, *cells] for row, *cells in zip(table.rows, *kept.values(), strict=True)]
    return ExportTable([*table.header, *kept], rows)
