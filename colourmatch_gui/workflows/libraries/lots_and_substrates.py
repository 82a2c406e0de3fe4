"""Keeping a library up with the plant: another substrate, a new lot of a dye.

Either comes in as samples, which the models learn from as they do from any other.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from colourmatch_gui.arrays import Floats
from colourmatch_gui.colorimetry.difference import delta_e, in_words
from colourmatch_gui.colorimetry.lab import to_lab
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.recipe_table import RecipeTable
from colourmatch_gui.library.records import Colorant, Library, Sample, spelt_as
from colourmatch_gui.matching.matcher import Matcher
from colourmatch_gui.models.adjusted import fit_strengths
from colourmatch_gui.models.conditions import Conditions
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.workflows.importing.draft import Draft
from colourmatch_gui.workflows.importing.recipe_tables import amounts_in, colorant_named
from colourmatch_gui.workflows.libraries.assembly import assembly_for
from colourmatch_gui.workflows.libraries.assembly_summary import newcomers
from colourmatch_gui.workflows.libraries.building import samples_in
from colourmatch_gui.workflows.libraries.editing import (
    change_settings,
    in_library_terms,
    start_lot,
    with_samples,
)

_LOT_SPREAD = 1.0  # of log strength: so wide that the print alone decides
_UNNAMED = "the first samples’ substrate"


def prints_for(library: Library, draft: Draft) -> RecipeTable:
    """In the library's unit, and of its colorants only."""
    assembly = assembly_for(library, draft)
    for name in newcomers(assembly):
        colorant_named(library, name)  # raises, and lists those that it knows
    return assembly.table


def samples_of(matcher: Matcher, table: RecipeTable) -> tuple[Sample, ...]:
    return samples_in(replace(table, amounts=amounts_in(matcher, table)), matcher.library.colorants)


def add_substrate(library: Library, name: str, samples: tuple[Sample, ...]) -> Library:
    """From its blank, its first dyeings or both, made with today's lots. It is put in use."""
    if not (name := name.strip()):
        raise UserError("The substrate needs a name")
    if spelt_as(library.substrates, name) in library.substrates:
        raise UserError(f"There is already a substrate called “{name}”")
    added = [replace(each, substrate=name) for each in in_library_terms(library, samples)]
    return change_settings(with_samples(library, (*library.samples, *added)), substrate=name)


def delete_substrate(library: Library, name: str) -> Library:
    """Its samples go. Trials that were made on it stay, as a record, and still teach."""
    kept = tuple(each for each in library.samples if each.substrate != name)
    if not any(each.amounts for each in kept):
        raise UserError(f"Every sample was made on {name}, so it cannot be deleted")
    if library.settings.substrate == name:
        library = change_settings(library, substrate="")
    return with_samples(library, kept)


def error_as_usual(matcher: Matcher, table: RecipeTable) -> float:
    """The prints' mean ΔE from what they would be on the substrate in use."""
    conditions = _as_made(matcher, table)
    predicted = matcher.model(matcher.kind).predict(amounts_in(matcher, table), conditions)
    return _error(matcher, on_bands(table.readings), predicted)


def _as_made(matcher: Matcher, table: RecipeTable) -> Conditions:
    """Each print over its own backing and at its own film weight, as it will be learnt."""
    films = np.array([(each.film or 100) / 100 for each in table.readings])
    over_black = np.array(table.backings) == "black"
    return replace(matcher.conditions, over_black=over_black, film_weight=films)


class Lot(NamedTuple):
    colorant: Colorant
    strength: float  # against the lot that the first samples were made with
    hue: str  # how the print still differs, such as "bluer"; empty if that cannot be seen
    prints: tuple[Sample, ...]
    one_of_several: bool  # the library has other substrates than theirs

    @property
    def in_words(self) -> str:
        """What it means for recipes."""
        was, now = round(self.colorant.strength, 2), round(self.strength, 2)
        name, change = self.colorant.name, round(100 * (was / now - 1))
        amount = f"{abs(change)}% {'more' if change > 0 else 'less'}" if change else "as much"
        hue = (
            f"At that strength it is still {self.hue}, which recipes allow for too."
            if self.hue
            else ""
        )
        substrate = self.prints[0].substrate
        where = f"Judged on {substrate or _UNNAMED}. " * bool(substrate or self.one_of_several)
        return (
            f"{where}This lot of {name} has {now:.0%} of the strength of the one that the "
            f"samples were made with. Recipes will take about {amount} of it "
            f"{'than' if change else 'as'} of the lot in use. {hue}"
        ).strip()


class WhichSubstrate(UserError):
    """A substrate that takes more dye would pass for a stronger lot, so it is never guessed."""


def substrates_in(library: Library) -> dict[str, str]:
    """Each one's name, which is empty for that of samples that name none, and what to call it."""
    unnamed = any(not each.substrate for each in library.samples)
    return {name: name or _UNNAMED for name in (*[""] * unnamed, *library.substrates)}


def _made_on(library: Library, table: RecipeTable, told: str | None) -> str:
    known, specimen = substrates_in(library), library.settings.work.specimen
    stated = {spelt_as(known, each.substrate) for each in table.readings if each.substrate}
    if told is not None:
        stated.add(spelt_as(known, told))
    if len(stated) > 1:
        names = " and ".join(sorted(each or _UNNAMED for each in stated))
        raise UserError(f"A lot is judged on one substrate, but {names} are named")
    if not stated and len(known) > 1:
        raise WhichSubstrate(f"Say which substrate the {specimen} was made on")
    (name,) = stated or known
    if name not in known:
        raise UserError(
            f"The library has no substrate “{name}”. Make the {specimen} on one that it has"
        )
    return name


def assess_lot(matcher: Matcher, table: RecipeTable, substrate: str | None = None) -> Lot:
    """From prints of one colorant alone. `substrate` is needed if they name none of several."""
    matcher = matcher.under(substrate=_made_on(matcher.library, table, substrate))
    library, amounts = matcher.library, amounts_in(matcher, table)
    over_white = np.array(table.backings) != "black"
    free = amounts[over_white].any(axis=0) & matcher.samples.is_colour
    if free.sum() != 1:
        specimen = library.settings.work.specimen
        raise UserError(
            f"A lot is judged from a {specimen} of its colorant alone, one lot at a time"
        )
    rows = over_white & amounts[:, free].any(axis=1)
    amounts, curves = amounts[rows], on_bands(table.readings)[rows]
    best, colorant = matcher.trained.best, library.colorants[int(free.argmax())]
    # Every band counts alike. By the library's own errors, a change of hue would outweigh the rest.
    model = replace(matcher, conditions=_as_made(matcher, table).take(rows)).model(best)
    plain = 500 * np.eye(curves.shape[1])[None]
    factors = fit_strengths(model, amounts, curves, plain, free, _LOT_SPREAD)
    fitted = model.predict(amounts * factors)
    prints = (each for each in samples_of(matcher, table) if colorant.id in each.amounts)
    return Lot(
        colorant,
        round(colorant.strength * float(factors[free][0]), 3),
        in_words(to_lab(fitted[0]), to_lab(curves[0])),
        tuple(replace(each, substrate=matcher.substrate) for each in prints),
        len(substrates_in(library)) > 1,
    )


def use_lot(library: Library, lot: Lot) -> Library:
    library = start_lot(library, lot.colorant.id, lot.strength)
    return replace(library, samples=(*library.samples, *in_library_terms(library, lot.prints)))


def _error(matcher: Matcher, measured: Floats, predicted: Floats) -> float:
    profile = matcher.library.settings.profile
    one, other = to_lab(np.array([measured, predicted]), profile.main_light, profile.observer)
    return float(delta_e(one, other, profile.formula).mean())
