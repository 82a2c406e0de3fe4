"""Curves that come with no wavelengths beside them: a block of bare numbers, or a cell each."""

import re

import numpy as np

from colourmatch_gui.arrays import Floats, runs_of
from colourmatch_gui.errors import UserError
from colourmatch_gui.formats.labels import first_label, title_label
from colourmatch_gui.formats.limits import MOST_CELLS, check_limit
from colourmatch_gui.formats.options import FieldRole
from colourmatch_gui.formats.sections import stepped
from colourmatch_gui.formats.sheets.cells import is_number, number
from colourmatch_gui.formats.sheets.grid import FEWEST_BANDS, Grid
from colourmatch_gui.formats.tables import headings as known
from colourmatch_gui.formats.tables.axes import Axis
from colourmatch_gui.formats.tables.columns import column_tables
from colourmatch_gui.formats.tables.records import Records, SourceSheet
from colourmatch_gui.formats.tables.roles import with_roles
from colourmatch_gui.formats.tables.rows import Bands, tables_under
from colourmatch_gui.formats.tables.table import Spectra, Table

_VALUES = (FieldRole.WAVELENGTH, FieldRole.CURVE)


def values_in_a_curve(sheet: SourceSheet, records: Records | None) -> int:
    """How many each curve would have if the user gave its wavelengths, or 0 if there is none."""
    if records and (fields := _packed_fields(sheet, records)):
        return _packed_count(records, fields[0])
    rows, columns, in_columns = _block(sheet)
    count = len(rows if in_columns else columns)
    return count if count >= FEWEST_BANDS else 0


def unmarked_tables(sheet: SourceSheet) -> list[Table]:
    """The block of numbers, on the wavelengths that the user has given."""
    if not (sheet.layout.wavelengths and values_in_a_curve(sheet, None)):
        return []
    rows, columns, in_columns = _block(sheet)
    axis = _spread(sheet.layout.wavelengths, len(rows if in_columns else columns))
    if in_columns:
        return column_tables(sheet, [Axis(columns[0] - 1, rows, axis, False, stated=False)])
    header = rows.start - 1
    bands = [Bands(columns, axis, "")]
    return tables_under(sheet, header, rows, bands, sheet.titles_above(header))


def _block(sheet: SourceSheet) -> tuple[range, list[int], bool]:
    """The rows and columns of the numbers, and whether the curves run down the columns."""
    chosen, top = sheet.layout.columns, 0 if sheet.header is None else sheet.header + 1
    values = sheet.grid.values[top:]
    finite = np.isfinite(values)
    usual = finite.sum(axis=0) > finite.any(axis=1).sum() / 2
    usual &= [not _is_count(column) and at not in chosen for at, column in enumerate(values.T)]
    longest = max(runs_of(usual), key=len, default=range(0))
    picked = (at for at, role in chosen.items() if role in _VALUES and at < len(usual))
    columns = sorted({*longest, *picked})
    full = np.flatnonzero(finite[:, columns].sum(axis=1) > len(columns) / 2).tolist()
    if full[1:] and _is_count(values[full[0], columns]):
        del full[0]
    if not full:
        return range(0), [], False
    block = np.nan_to_num(values[np.ix_(full, columns)])
    in_columns = sheet.layout.in_columns
    if in_columns is None and min(block.shape) < FEWEST_BANDS:
        in_columns = len(full) > len(columns)
    elif in_columns is None:  # a curve is smooth along its wavelengths
        in_columns = bool(np.abs(np.diff(block, axis=0)).mean() < np.abs(np.diff(block)).mean())
    return range(top + full[0], top + full[-1] + 1), columns, in_columns


def _is_count(numbers: Floats) -> bool:
    """Such as the samples' or the bands' own numbers."""
    steps = np.diff(numbers[np.isfinite(numbers)])
    return len(steps) > 0 and bool((steps == 1).all())


def _spread(ends: tuple[float, float], count: int) -> Floats:
    axis = np.linspace(*ends, count)
    # A column too many or too few would shift every wavelength without a word.
    if count < 100 and abs(2 * (axis[1] - axis[0]) - round(2 * (axis[1] - axis[0]))) > 1e-6:
        raise UserError(
            f"a curve has {count} values, which do not step evenly from {ends[0]:g} to "
            f"{ends[1]:g} nm; is a column too many or too few taken for them?"
        )
    return axis


def packed_tables(sheet: SourceSheet, records: Records) -> list[Table]:
    """Rows with a whole curve in one cell, and its first wavelength and its step in others."""
    fields = _packed_fields(sheet, records)[:1]
    starts, steps = records.find(known.FIRST_WAVELENGTH)[:1], records.find(known.STEP)[:1]
    if not fields or not ((starts and steps) or sheet.layout.wavelengths):
        return []
    records.roles.update({fields[0]: FieldRole.CURVE})
    records.roles.update(dict.fromkeys([*starts, *steps], FieldRole.CONDITION))
    records, axes, faults = with_roles(records, sheet), {}, {}
    words = list(map(_words_in, records.cells(fields[0])))
    for sample in (at for at, each in enumerate(words) if len(each) > 1):
        try:
            if starts and steps:
                start, step = (number(records.cells(at)[sample]) for at in (*starts, *steps))
                whose = f"{records.place(sample, fields[0])}: the curve"
                axes[sample] = stepped(start, step, len(words[sample]), whose)
            elif sheet.layout.wavelengths:
                axes[sample] = _spread(sheet.layout.wavelengths, len(words[sample]))
        except UserError as error:
            faults[sample] = str(error)
    if not axes:
        raise UserError(next(iter(faults.values())))
    wavelengths = np.unique(np.concatenate(list(axes.values())))
    check_limit(len(words) * len(wavelengths), MOST_CELLS, "cells")
    # The values get a grid of their own, with a cell each, on the same lines as in the sheet.
    lines = (sheet.grid.line(records.samples[sample]) - 1 for sample in axes)
    grid = Grid(zip(lines, map(words.__getitem__, axes), strict=True), sheet.grid.sheet)
    rows, columns = np.full((2, len(words), len(wavelengths)), -1)
    for row, (sample, axis) in enumerate(axes.items()):
        bands = np.searchsorted(wavelengths, axis)
        rows[sample, bands], columns[sample, bands] = row, range(len(axis))
    labels = [first_label([records.headings[fields[0]]], title_label(records.titles))] * len(words)
    spectra = Spectra(grid, rows, columns, wavelengths, labels, faults=faults)
    return [Table(records, records.samples, spectra)]


def _packed_fields(sheet: SourceSheet, records: Records) -> list[int]:
    chosen = sheet.layout.columns
    free = [at for at in records.headings if chosen.get(at, FieldRole.CURVE) is FieldRole.CURVE]
    return sorted(
        (at for at in free if _packed_count(records, at)), key=lambda at: at not in chosen
    )


def _packed_count(records: Records, at: int) -> int:
    """The length of the first curve in a field's first few cells, or 0."""
    curves = (
        words for words in map(_words_in, records.cells(at)[:5]) if all(map(is_number, words))
    )
    return next((len(words) for words in curves if len(words) >= FEWEST_BANDS), 0)


def _words_in(cell: str) -> list[str]:
    """Commas part the numbers only where nothing else does."""
    parted = re.sub(r",\s|[;|\[\](){}]", " ", cell).split()
    return parted if len(parted) > 1 else [word for word in "".join(parted).split(",") if word]
