"""A lamp's spectrum: wavelengths and relative power, in two columns or two rows."""

from collections.abc import Sequence
from itertools import chain, pairwise, zip_longest
from pathlib import Path

import numpy as np

from colourmatch_gui.colorimetry.profile import LAMP_BANDS, LIGHTS, imported_lamp, light_label
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.sheets.cells import is_number, number
from colourmatch_gui.formats.source_file import SourceFile
from colourmatch_gui.formats.tables.headings import band_in
from colourmatch_gui.spectra.bands import BANDS

_WIDEST_STEP = 10  # nm; a coarser table would miss a lamp's lines


def read_lamp(path: Path) -> str:
    """As a light that is named after the file."""
    source = SourceFile(path)
    taken = path.stem.upper() in {name.upper() for it in LIGHTS for name in (it, light_label(it))}
    for sheet in source.sheets:
        rows = [sheet.grid.row(at) for at in range(len(sheet.grid))]
        for lines in (rows, list(zip_longest(*rows, fillvalue=""))):
            for wavelengths, values in chain(pairwise(lines), pairwise(lines[::-1])):
                if bad := _bad_cell(wavelengths, values):
                    raise UserError(f"{path.name}: {bad}")
                if power := _power(wavelengths, values):
                    return imported_lamp(path.stem + " (own)" * taken, power)
    raise UserError(
        f"{path.name}: has no lamp; give its power beside each wavelength from 400 to 700 nm, "
        f"in steps of {_WIDEST_STEP} nm or less"
    )


def _bad_cell(headings: Sequence[str], cells: Sequence[str]) -> str:
    """What is wrong with a table that is mostly a lamp's. A skipped cell might be its peak."""
    pairs = list(zip(headings, cells, strict=False))
    good = [at for at, (it, cell) in enumerate(pairs) if _is_band(it) and is_number(cell)]
    if len(good) < len(BANDS) // 2:
        return ""
    for at, (heading, cell) in enumerate(pairs):
        inside = good[0] < at < good[-1]
        if _is_band(heading) and not is_number(cell) and (cell.strip() or inside):
            what = f"“{cell}”, which is not a number" if cell.strip() else "missing"
            return f"the power at {band_in(heading)[0]:g} nm is {what}"
        if inside and is_number(cell) and not _is_band(heading):
            return f"“{heading}”, beside the power {cell}, is not a wavelength"
    return ""


def _is_band(heading: str) -> bool:
    return 300 <= band_in(heading)[0] <= 1100


def _power(headings: Sequence[str], cells: Sequence[str]) -> list[float]:
    """The mean in each of LAMP_BANDS, so that a narrow line counts in full. Empty if it is none."""
    pairs = zip(headings, cells, strict=False)
    known = sorted(
        (band_in(it)[0], number(cell)) for it, cell in pairs if _is_band(it) and is_number(cell)
    )
    if len(known) < len(BANDS):
        return []
    wavelengths, power = np.array(known).T
    covers = wavelengths[0] <= BANDS[0] and wavelengths[-1] >= BANDS[-1]
    if not covers or np.diff(wavelengths).max() > _WIDEST_STEP or power.max() <= 0:
        return []
    # A table that is no finer than the bands has been averaged already.
    spread = np.linspace(-2.4, 2.4, 25) * (np.median(np.diff(wavelengths)) < LAMP_BANDS.step)
    fine = np.interp(np.add.outer(LAMP_BANDS, spread), wavelengths, power.clip(0) / power.max())
    return list(fine.mean(axis=1))
