"""Tables with a row for each sample and wavelength."""

from collections.abc import Sequence

import numpy as np

from colourmatch_gui.arrays import Indices
from colourmatch_gui.formats.labels import Quantity, first_label, label_in, title_label
from colourmatch_gui.formats.limits import MOST_CELLS, check_curves, check_limit
from colourmatch_gui.formats.options import FieldRole
from colourmatch_gui.formats.sheets.grid import Grid
from colourmatch_gui.formats.tables import headings as known
from colourmatch_gui.formats.tables.axes import Axis
from colourmatch_gui.formats.tables.records import Records, SourceSheet
from colourmatch_gui.formats.tables.roles import with_roles
from colourmatch_gui.formats.tables.table import Spectra, Table, backings_of


def is_long(grid: Grid, axis: Axis) -> bool:
    if len(np.unique(axis.wavelengths)) < 0.75 * len(axis.rows):
        return True
    # One sample alone, its name repeated beside each wavelength.
    names = (set(grid.cells(axis.rows, at)) for at in range(min(axis.column, 5)))
    return any(len(name) == 1 and name != {""} for name in names)


def long_tables(
    sheet: SourceSheet, axis: Axis, columns: list[int], top: int, shifted: dict[int, str]
) -> list[Table]:
    """The rows may be sorted by sample or by wavelength."""
    grid, rows, chosen = sheet.grid, axis.rows, sheet.layout.columns
    header = _header(sheet, axis, columns[0], top)
    headings = grid.row(header)
    picked = [at for at in columns if chosen.get(at) is FieldRole.CURVE]
    columns = [at for at in columns if at not in chosen]
    valued = [at for at in columns if label_in(headings[at]).quantity] or [
        at
        for at in columns
        if not headings[at]
        or not (known.is_measured(headings[at]) or known.describes_sample(headings[at]))
    ]
    if not (valued := sorted([*valued, *picked])):
        return []
    fields = {at: it for at, it in enumerate(headings) if at != axis.column and at not in valued}
    titles = sheet.titles_above(rows.start if header < 0 else header, top)
    every = with_roles(Records(grid, rows, fields, titles), sheet)
    above = ""
    named = [above := name or above for name in every.names]  # a name may be typed only once
    keys = [named, backings_of(every)[0], *map(every.condition, known.CONDITIONS.values())]
    keys += [every.stated(role) for role in (FieldRole.STANDARD, FieldRole.SUBSTRATE)] * (
        not any(named)
    )
    wavelengths, band = np.unique(axis.wavelengths, return_inverse=True)
    curve = _curve_numbers(list(zip(*filter(None, keys), strict=True)), band)
    firsts = np.unique(curve, return_index=True)[1]
    check_curves(len(firsts))
    check_limit(len(firsts) * len(wavelengths), MOST_CELLS, "cells")
    cells = np.full((len(firsts), len(wavelengths)), -1)
    cells[curve, band] = rows
    faults = {int(curve[row]): fault for row, fault in shifted.items()}
    # Beside the curve, a column that is the same at every wavelength holds an amount.
    varying = [at for at in valued if len(np.unique(grid.values[rows, at])) > len(firsts)]
    kept = sorted({*varying, *picked}) or valued[-1:]
    fields |= {at: headings[at] for at in valued if at not in kept}
    samples, fields = (firsts + rows.start).tolist(), dict(sorted(fields.items()))
    records = with_roles(Records(grid, samples, fields, titles, header=header), sheet)
    roles = {axis.column: FieldRole.WAVELENGTH} | dict.fromkeys(kept, FieldRole.CURVE)
    tables = []
    for at in kept:
        label = first_label([headings[at]], sheet.label or title_label(titles))
        label = label._replace(quantity=Quantity.REFLECTANCE) if at in picked else label
        names = records.names
        if len(kept) > 1 and not label_in(headings[at]).quantity:
            names = [f"{name} {headings[at]}".strip() for name in names]
        labels, words = [label] * len(firsts), headings[at]
        spectra = Spectra(grid, cells, np.array(at), wavelengths, labels, words, names, faults)
        tables.append(Table(records, rows, spectra, roles))
    return tables


def _header(sheet: SourceSheet, axis: Axis, first_values: int, top: int) -> int:
    """The row above the list, or the one above that if it is a row of units; or else -1."""
    grid, row = sheet.grid, axis.rows.start - 1
    if sheet.header is not None:
        return sheet.header
    if row < top or grid.widths[row] <= max(axis.column, first_values):
        return -1
    over = known.WAVELENGTH.match(known.plain(grid.row(row - 1)[axis.column]))
    return row - 1 if over and row > top else row


def _curve_numbers(keys: Sequence[tuple[str, ...]], bands: Indices) -> Indices:
    """Which curve each row is part of. A wavelength that comes again starts a repeat reading."""
    curves: dict[tuple[tuple[str, ...], int], int] = {}
    seen: dict[tuple[tuple[str, ...], int], int] = {}
    numbers = []
    for point in zip(keys, bands.tolist(), strict=True):
        seen[point] = repeat = seen.get(point, 0) + 1
        numbers.append(curves.setdefault((point[0], repeat), len(curves)))
    return np.array(numbers)
