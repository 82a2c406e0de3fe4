"""Makes a library from a table of recipes and spectra."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.atomic import replacing
from colourmatch_gui.formats.recipe_table import RecipeTable
from colourmatch_gui.library import store
from colourmatch_gui.library.backups import set_aside
from colourmatch_gui.library.records import Colorant, Library, Role, Sample, Settings, spelt_as
from colourmatch_gui.library.roles import infer_roles
from colourmatch_gui.models.training_set import amounts_by_id, constant_total
from colourmatch_gui.spectra.bands import on_bands
from colourmatch_gui.spectra.reading import Reading

MOST_COLORANTS = 100


def library_from_table(
    table: RecipeTable,
    settings: Settings,
    backings: Sequence[Reading] = (),
    roles: Sequence[Role] = (),
) -> Library:
    """Works out each ingredient's maximum and, unless told, its role."""
    if not table.readings:
        raise UserError("has recipes but no spectra; it needs a column for each wavelength")
    if not table.amounts.any():
        raise UserError("has no amounts; it needs a column for each colorant")
    if not table.amounts[np.array(table.backings) != "black"].any():
        raise UserError(
            "has readings only over black; add those over white or, if the samples hide "
            "their ground, leave the backing unsaid"
        )
    if len(table.ingredients) > MOST_COLORANTS:
        raise UserError(
            f"has {len(table.ingredients)} colorants, and a library holds up to {MOST_COLORANTS}"
        )
    total, roles = constant_total(table.amounts), roles or roles_in(table)
    colorants = tuple(
        Colorant(name, total if total and role is not Role.COLOUR else float(largest), role)
        for name, largest, role in zip(
            table.ingredients, table.amounts.max(axis=0), roles, strict=True
        )
    )
    samples = samples_in(table, colorants)
    settings = replace(settings, substrate=main_substrate(samples))
    return Library(settings, colorants, samples, tuple(backings))


def main_substrate(samples: Sequence[Sample]) -> str:
    """The one that most were made on. Among many, a target that names none gets their average."""
    ((name, count),) = Counter(each.substrate for each in samples).most_common(1)
    return name if count > len(samples) / 2 else ""


def roles_in(table: RecipeTable) -> tuple[Role, ...]:
    over_black = np.array([reading.backing == "black" for reading in table.readings])
    fixed_total = constant_total(table.amounts) is not None
    return infer_roles(
        table.amounts, on_bands(table.readings), over_black, fixed_total, table.ingredients
    )


def samples_in(
    table: RecipeTable, colorants: tuple[Colorant, ...], substrates: Sequence[str] = ()
) -> tuple[Sample, ...]:
    """With a colorant for each column. One name, substrate and recipe make one sample.

    A substrate is spelt as among `substrates`, or else as it first is in the table.
    """
    spellings: dict[str, str] = {}
    for written in dict.fromkeys(reading.substrate for reading in table.readings):
        spellings[written] = spelt_as((*substrates, *spellings.values()), written)
    rows: dict[tuple[str, str, bytes], list[int]] = {}
    for row, (name, amounts) in enumerate(zip(table.names, table.amounts, strict=True)):
        substrate = spellings[table.readings[row].substrate]
        rows.setdefault((name, substrate, amounts.tobytes()), []).append(row)
    return tuple(
        Sample(
            name,
            amounts_by_id(colorants, table.amounts[same[0]]),
            tuple(table.readings[row] for row in same),
            substrate=substrate,
        )
        for (name, substrate, _), same in rows.items()
    )


def save_new(path: Path, library: Library, models: bytes | None = None) -> Path | None:
    """Writes a new library file. One that is in the way is kept, and its new name returned."""
    with replacing(path) as draft:
        store.create(draft, library, models)
        return set_aside(path)
