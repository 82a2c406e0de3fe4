"""What a file would give if it were read with some options, for the user to see and put right."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from colourmatch_gui.colorimetry.screen import Swatch, swatches, swatches_of_lab
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.account import Remark
from colourmatch_gui.formats.contents import Contents
from colourmatch_gui.formats.options import ReadOptions
from colourmatch_gui.formats.source_file import SourceFile
from colourmatch_gui.formats.tables.colours import Colour
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.spectra.reading import Reading
from colourmatch_gui.workflows.importing.draft import Draft, read_into
from colourmatch_gui.workflows.importing.recipe_text import written_out
from colourmatch_gui.workflows.importing.sheet_views import SheetView, sheet_views


class Outcome(NamedTuple):
    """One thing that would come in: a curve, a colour or a recipe."""

    name: str
    reading: Reading | None = None
    recipe: str = ""
    swatch: Swatch | None = None


@dataclass
class Preview:
    sheets: list[SheetView] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    problem: UserError | None = None  # with which nothing comes in
    unmarked_values: int = 0  # in each curve, if it is for the user to give their wavelengths


def preview_of(file: SourceFile, options: ReadOptions, as_samples: bool) -> Preview:
    """As the samples of a library, which need their recipes, or else as targets."""
    preview = Preview()
    try:
        contents = Contents(file, options)
        preview.sheets = sheet_views(contents)
        given = any(layout.wavelengths for layout in options.layouts.values())
        if given or not any(table.spectra for table in contents.tables):
            preview.unmarked_values = contents.unmarked_values()
        preview.outcomes = _samples(contents) if as_samples else _targets(contents)
        preview.remarks = contents.account
    except UserError as error:
        preview.problem = error
    return preview


def _samples(contents: Contents) -> list[Outcome]:
    read_into(draft := Draft(), contents)
    readings = [each.reading for each in draft.entries]
    measured = zip(draft.entries, swatches(on_bands(readings)), strict=True)
    return [
        *(Outcome(each.reading.name, each.reading, each.text, swatch) for each, swatch in measured),
        *(Outcome(name, recipe=written_out(recipe)) for name, recipe in draft.listed),
    ]


def _targets(contents: Contents) -> list[Outcome]:
    """Targets have no recipes, but those of the file are shown so that its roles can be judged."""
    recipes = {}
    with suppress(UserError):
        for each in _samples(contents) if contents.has_recipes_with_spectra() else ():
            recipes[each.reading and each.reading.reflectance.tobytes()] = each.recipe
    shades = contents.shades()
    measured = iter(swatches(on_bands([each for each in shades if isinstance(each, Reading)])))
    return [
        Outcome(each.name, each, recipes.get(each.reflectance.tobytes(), ""), next(measured))
        if isinstance(each, Reading)
        else Outcome(each.name, swatch=_swatch_of(each))
        for each in shades
    ]


def _swatch_of(colour: Colour) -> Swatch:
    return swatches_of_lab(colour.lab[None], colour.light or "D65", colour.observer or 10)[0]
